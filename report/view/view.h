/* What each report shows. Tables live in the result's arena. */
#ifndef PB_VIEW_VIEW_H
#define PB_VIEW_VIEW_H

#include "report/chart/figure/figure.h"
#include "report/query/query.h"
#include "report/table/table.h"

/* Each lays out the result of one subject, as its specification says. */
typedef bool view_function(const struct result *result, struct tables *tables, struct error *error);
view_function view_summary, view_digest, view_contrasts, view_history, view_allocations,
    view_machines;
/* Their tables read the store when they are printed. */
view_function view_runs, view_samples;

/* "2 worse, 1 unclear, 9 same" */
const char *verdicts_counted(const struct contrasts *contrasts);
/* "check passed: nothing is slower by 5% or more", for the gate's exit status. */
const char *gate_outcome(const struct contrasts *contrasts, int status);
/* Sentences on what the lines do not show, and on what would settle the open ones. */
struct strings verdicts_remarks(const struct contrasts *contrasts);
/* The same after the lines' own notes, for a table that has no room for those. */
struct strings verdicts_footnotes(const struct contrasts *contrasts);
const char *contrast_name(const struct contrasts *contrasts, const struct contrast *line);
/* "the gate failed: 2 regressions stand" */
const char *history_outcome(const struct history *history);
/* Repeats the warnings from `first` on as notes, for readers who never see standard error. */
void note_warnings(const struct selection *selection, size_t first, struct tables *tables);

/* Adds the values that the figure draws, as CSV. */
void figure_add_csv(const struct figure *figure, struct strbuf *csv);

#endif
