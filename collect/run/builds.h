/* Checks that each point can start, and takes the fingerprint of what it would run. */
#ifndef PB_RUN_BUILDS_H
#define PB_RUN_BUILDS_H

#include "collect/campaign/campaign.h"
#include "collect/run/contents.h"

/* The build of runs that could not start. No batch claims to have found it. */
#define NO_BUILD "none"

/* Of the points of a pairing that use the same files. */
struct build {
    const char *id;
    struct pairs parts;      /* each thing that counted, and its own fingerprint */
    struct strings preloads; /* resolved */
    const char *fault;       /* why it cannot start, where that need not stop the campaign */

    /* What a traced run showed, if it holds for all of these points. */
    bool proved;
    const char *preload_fault;
};

struct pairing_builds {
    struct variants variants;
    struct build *builds; /* by variant */
};

/* Set the first part, and zero the rest. */
struct builds {
    const struct campaign *campaign;
    struct arena *arena;
    bool lenient; /* nothing is an error, as for --dry-run */

    struct pairing_builds *pairings;
    struct contents contents;
};

/* Where `excused` says so of a point, as after a failed setup, what it lacks is only a fault. */
bool builds_find(struct builds *builds, bool (*excused)(void *context, size_t point), void *context,
                 struct error *error);
struct build *builds_of(const struct builds *builds, size_t point);
/* Adds them to the batch's record. */
void builds_record(const struct builds *builds, struct batch *batch);

#endif
