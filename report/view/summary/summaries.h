/* The parts of view_summary. */
#ifndef PB_VIEW_SUMMARIES_H
#define PB_VIEW_SUMMARIES_H

#include "report/view/keyed.h"
#include "report/view/view.h"

struct summaries {
    struct selection *selection;
    const struct contrasts *contrasts; /* against the baseline, if there is one */
    struct arena *arena;
    const struct table_layout *layout;
    struct groups groups; /* those shown, in their order */
    struct tables *tables;
    struct error *error;
};

/* The end of the groups that share a table with the one at `first`. */
size_t summaries_table_end(const struct summaries *summaries, size_t first);
/* The meanings of the metrics that those groups have, in the selection's order. */
struct meanings summaries_metrics(const struct summaries *summaries, size_t first, size_t end);

void summaries_exact(const struct summaries *summaries);
bool summaries_for_people(const struct summaries *summaries);
/* A column of medians for each value of the key, as CSV and JSON have it. */
void summaries_pivoted_exact(const struct summaries *summaries, const struct key *pivot);
/* Adds a sentence for each benchmark that has several targets. */
bool summaries_name_winners(const struct summaries *summaries);
/* The last of those, which is about all benchmarks, where they share `primary` or `memory`. */
bool summaries_name_overall_winner(const struct summaries *summaries);

#endif
