/* Ties each group to the batches and hosts that measured it. */
#ifndef PB_PAGE_ORIGINS_H
#define PB_PAGE_ORIGINS_H

#include "report/query/machines.h"

/* One batch on one host. Runs may lack either. */
struct used_origin {
    struct origin origin;
    int64_t start;  /* may be MOMENT_UNKNOWN */
    size_t machine; /* its place among the machines */
};

/* The places of a group's origins. Groups that have the same ones share it. */
struct origin_set {
    LIST_OF(size_t);
};

struct origins {
    LIST_OF(struct used_origin);
    LIST(struct origin_set) sets;
    struct machine_list machines;
    /* Private. */
    struct names names, set_names;
    struct strbuf identity;
};

/* `origins` starts zeroed. */
void origins_find(const struct selection *selection, struct origins *origins);
/* The place of the set of one of the selection's groups, or of its parent. */
size_t origins_of(struct origins *origins, const struct group *group);
void origins_release(struct origins *origins);

#endif
