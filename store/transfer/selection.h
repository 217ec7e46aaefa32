/* Hands out the records of a store that pass some filters, in an order that can be appended. */
#ifndef PB_TRANSFER_SELECTION_H
#define PB_TRANSFER_SELECTION_H

#include "store/lib/select/run_filters.h"
#include "store/lib/select/select.h"

struct record_selection {
    struct filters where; /* a run must pass all of these */
    struct filters drop;  /* and none of these */
    bool amended;         /* apply amendments and renames to runs, rather than hand them out */
    bool printed_rows;    /* but leave the keys of rows as they were printed */
    enum purpose purpose;
    /* Only runs that stand for the rest: each run set's first, and amended ones. Without output or
     * corrections. */
    bool samples;
    bool (*take)(void *context, const struct record *record, struct error *error);
    void *context;
};

/*
 * For filters that the user typed: settles them, and refuses those that cannot choose whole runs in
 * any of the stores.
 */
bool record_selection_check(struct arena *arena, struct record_selection *selection,
                            struct filtered_stores stores, struct error *error);
/* The same, and notes those that leave out nothing. */
bool record_selection_settle(struct arena *arena, struct record_selection *selection,
                             struct filtered_stores stores, struct error *error);
bool records_select(struct store *store, const struct record_selection *selection,
                    struct error *error);
/* The same, to standard output as JSON Lines. `runs`, unless NULL, gets their number. */
bool records_print(struct store *store, struct record_selection selection, uint64_t *runs,
                   struct error *error);

#endif
