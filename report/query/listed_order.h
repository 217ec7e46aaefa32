/* --order: a file of the followed key's values, oldest first. */
#ifndef PB_QUERY_LISTED_ORDER_H
#define PB_QUERY_LISTED_ORDER_H

#include "report/query/history.h"

/* Puts the history's values in that order, and drops those that the file lacks, with a warning. */
bool listed_order_apply(struct arena *arena, struct history *history, const char *path,
                        struct error *error);

#endif
