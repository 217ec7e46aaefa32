/*
 * What a store holds of each point, so that pb-collect can resume without linking HDF5.
 * `pb-store tally STORE [--where FILTER]...` prints it as JSON Lines, and nothing for a store that
 * does not exist yet. Only timed runs that are not retired count, as amended.
 */
#ifndef PB_RECORD_TALLY_H
#define PB_RECORD_TALLY_H

#include "store/lib/base/names.h"
#include "store/lib/record/record.h"

/* The runs of one point, build and host. */
struct tally_entry {
    const char *build, *host; /* either may be NULL */
    uint64_t runs[STATUS_COUNT];
    uint64_t trailing_failures; /* failed, timeout or invalid since the last ok run */
    const char *reason;         /* of the last failure, or NULL */
    const char *command;        /* likewise */
    int32_t highest_round;      /* 0 if no run has one */
    double seconds;             /* the mean wall_time of the ok runs, or 0 */
    struct strings metrics;     /* that some ok run has, itself or in a row */
    struct strings partial;     /* those among them that some other ok run lacks */
};

struct tally_point {
    struct point point;
    struct {
        LIST_OF(struct tally_entry);
    } entries; /* the one whose last run was stored last stands last */
    /* What the latest batch that covers the point found, or NULL; and that build's parts. */
    const char *build;
    struct pairs parts;
};

/* What a benchmark's stored metrics mean, so that another unit can be refused before any run. */
struct tally_benchmark {
    const char *name;
    struct meanings meanings;
};

/* A zeroed one is empty. */
struct tally {
    struct {
        LIST_OF(struct tally_point);
    } points;
    struct {
        LIST_OF(struct tally_benchmark);
    } benchmarks;
    struct names identities; /* private */
};

/* Each adds one line. */
void tally_write_point(const struct tally_point *point, struct strbuf *out);
void tally_write_benchmark(const struct tally_benchmark *benchmark, struct strbuf *out);

/* Reads all that `pb-store tally` printed. Call tally_release afterwards, also on failure. */
bool tally_read(struct arena *arena, const char *text, size_t length, struct tally *tally,
                struct error *error);
/* NULL if the store has no runs of the point that count. */
const struct tally_point *tally_find(const struct tally *tally, const struct point *point);
void tally_release(struct tally *tally);

#endif
