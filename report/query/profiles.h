/* The allocation profiles of a store: the latest one of each point. */
#ifndef PB_QUERY_PROFILES_H
#define PB_QUERY_PROFILES_H

#include "report/query/query.h"
#include "store/lib/record/allocations.h"

struct profile {
    const struct group *group;
    struct run run;
    struct size_bins bins;
    double calls; /* of all bins */
};

struct profiles {
    struct selection *selection;
    LIST_OF(struct profile);
};

/* Fails if there is none. */
bool profiles_find(struct arena *arena, struct store *store, const struct query_flags *flags,
                   struct profiles *profiles, struct error *error);

#endif
