/* One metric of all benchmarks as a grid, with a column for each value of one key. */
#ifndef PB_VIEW_PIVOT_H
#define PB_VIEW_PIVOT_H

#include "report/view/summary/summaries.h"

#define MEAN_NAME "geomean"

/* Zeroed where the row lacks the column. */
struct pivot_entry {
    const struct group *group;
    const struct sample *sample;
    bool is_ratio;            /* then NaN says that there is none */
    struct estimate estimate; /* the median, or the ratio to the baseline */
};

struct pivot_row {
    struct pairs keys;           /* without the pivot */
    struct pivot_entry *entries; /* by column */
    size_t points;               /* that a mean is over */
};

struct pivot_rows {
    LIST_OF(struct pivot_row);
};

struct pivot {
    const struct key *key;
    const struct meaning *meaning;
    struct strings columns; /* the key's values; NULL for the groups that lack it */
    struct groups groups;
    struct pivot_rows rows, means;
    const char *compared, *baseline; /* the key whose values are rivals, and that of the ratios */
    bool has_ratios;                 /* in its rows */
    bool is_speedup;
    const char *left_out; /* of the means, or NULL */
};

struct pivots {
    LIST_OF(struct pivot);
};

/* One for each metric. */
bool pivots_find(const struct summaries *summaries, const struct key *key, struct pivots *pivots);
bool pivots_for_people(const struct summaries *summaries, const struct pivots *pivots);
/* Ratios as CSV and JSON have them, where the baseline's is 1. */
void pivots_add_exact(const struct summaries *summaries, const struct key *key,
                      const struct pivots *pivots);
/* pivot_exact.c: those after the keys. */
struct strings pivot_exact_columns(const struct summaries *summaries, const struct key *pivot);
/* A line for each number that people are shown, with its interval. */
void pivots_list_values(const struct summaries *summaries, const struct pivots *pivots);

#endif
