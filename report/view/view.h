/*
 * Lays results out as tables, which live in the selection's arena. With `exact` that is the one
 * table of CSV and JSON, and otherwise tables for people.
 */
#ifndef PB_VIEW_VIEW_H
#define PB_VIEW_VIEW_H

#include "report/query/contrast.h"
#include "report/query/history.h"
#include "report/table/table.h"

/* Zeroed, it gives the default table: a line for each point, and a column for each metric. */
struct summary_layout {
    bool exact;
    bool full;         /* a table for each metric, with every statistic */
    bool ends;         /* of the rows that a run printed, only the first and the last */
    bool winner;       /* close with the target that won */
    const char *pivot; /* a key whose values each get a column, or NULL */
    const char *sort;  /* a key, metric or statistic, with "-" before it to descend; or NULL */
    struct strings percentiles;
};

bool view_summary(const struct selection *selection, const struct summary_layout *layout,
                  struct tables *tables, struct error *error);

struct contrast_layout {
    bool exact;
    bool worst_first; /* one table for all benchmarks, ordered by verdict */
};

void view_contrasts(const struct contrasts *contrasts, const struct contrast_layout *layout,
                    struct tables *tables);
/* "2 worse, 1 unclear, 9 same" */
const char *verdicts_counted(const struct contrasts *contrasts);
void view_history(const struct history *history, bool exact, struct tables *tables);

/* The selection has kept its runs and no values. The table reads the store when it is printed. */
bool view_runs(struct selection *selection, const struct strings *pooled, bool exact,
               struct tables *tables, struct error *error);

#endif
