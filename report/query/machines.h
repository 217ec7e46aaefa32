/* The machines on which the selected runs were made. */
#ifndef PB_QUERY_MACHINES_H
#define PB_QUERY_MACHINES_H

#include "report/query/selection/selection.h"

/* A host, for as long as its facts stayed the same. */
struct machine {
    const char *host;   /* may be NULL */
    const char *name;   /* no other has it: "node1", and "node1 (2)" after a change */
    struct pairs facts; /* the lasting ones and the campaigns'; none if nothing was recorded */
    size_t runs;
    int64_t first_start, last_start; /* may be MOMENT_UNKNOWN */
};

struct machine_list {
    LIST_OF(struct machine);
    struct strings unlike, alike; /* the facts' names, among the machines that have any */
};

/* NULL on failure. */
struct selection *machines_find(struct query query, struct machine_list *machines);

/* Its steps, for runs that are selected already. The place of an origin's machine, which may be
 * new. */
size_t machines_add(const struct selection *selection, struct machine_list *machines,
                    struct origin origin);
/* Fills in `unlike` and `alike`, once all have been added. */
void machines_part_facts(struct arena *arena, struct machine_list *machines);

#endif
