/* Turns a specification into its result, which lives in the arena and borrows from both. */
#ifndef PB_QUERY_QUERY_H
#define PB_QUERY_QUERY_H

#include "report/query/contrast/contrast.h"
#include "report/query/history/history.h"
#include "report/query/machines.h"
#include "report/query/sampled.h"
#include "store/lib/record/allocations.h"

struct sources {
    struct store *store;
    struct store *older; /* the baseline of contrasts, or NULL */
};

struct profile {
    const struct group *group;
    struct run run;
    struct size_bins bins;
    double calls; /* of all bins */
};

struct timeline {
    const struct group *group;
    const struct series *series;
    const char *unit;
};

/* Besides the selection, only the part of the specification's subject is filled in. */
struct result {
    struct selection *selection; /* has the specification, and all warnings */
    struct contrasts contrasts;
    struct history history;
    struct machine_list machines;
    struct {
        LIST_OF(struct profile);
    } profiles;
    struct {
        LIST_OF(struct timeline);
    } timelines;
    struct selected_runs runs; /* of SUBJECT_SAMPLES */
    struct curves curves;
};

/* NULL on failure. */
const struct result *query_run(struct arena *arena, struct sources sources,
                               const struct specification *spec, struct error *error);

/* Those of the specification's print names and listed values that the store does not have. */
struct strings naming_find_unknown(struct arena *arena, struct store *store,
                                   const struct specification *spec);

/* latest_run.c, for query_run. */
bool profiles_find(struct query query, struct result *result);
bool timelines_find(struct query query, struct result *result);

#endif
