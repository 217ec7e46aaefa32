/* The key columns with which every table starts. */
#ifndef PB_VIEW_KEYED_H
#define PB_VIEW_KEYED_H

#include "report/query/query.h"
#include "report/table/digits.h"

struct key_sets {
    LIST_OF(const struct pairs *);
};

/*
 * Adds a column for each key, and then the others. A key named like one of those becomes key.NAME.
 */
void add_exact_columns(struct arena *arena, struct table *table, const struct strings *keys,
                       const struct strings *others);
void fill_exact_keys(struct cell *cells, const struct strings *names, const struct pairs *keys);

/*
 * For people: adds a column for each of the keys in which the lines differ, with the target last,
 * and puts the others in the title and subtitle. Returns those that got a column.
 */
struct strings add_key_columns(const struct selection *selection, struct table *table,
                               const struct strings *names, const struct key_sets *lines);
/* Adds a line and fills in its keys. Returns its first cell after them. */
struct cell *add_keyed_line(struct arena *arena, struct table *table, const struct strings *shown,
                            const struct pairs *keys);

/* Whether they are the same but for that key. */
bool keys_agree(const struct pairs *left, const struct pairs *right, const char *except);

#endif
