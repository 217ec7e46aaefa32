/* Counts what came of a candidate's comparisons. */
#ifndef PB_PAGE_COMPARISON_TALLY_H
#define PB_PAGE_COMPARISON_TALLY_H

#include "report/query/contrast/contrast.h"

/*
 * A line's outcome is its verdict, or one of these. So VERDICT_FAILED and VERDICT_MISSING are left
 * for the candidate's own failures and gaps.
 */
enum { OUTCOME_BASELINE_FAILS = VERDICT_COUNT, OUTCOME_ADDED, OUTCOME_EXCUSED, OUTCOME_COUNT };

struct tally {
    size_t counts[OUTCOME_COUNT], all;
    size_t without_baseline;             /* lines whose baseline has no good run */
    const struct contrast *worst, *best; /* of those that are worse, and better; or NULL */
};

void tally_add(struct tally *tally, const struct contrast *line);
/* "Of 3 points, 2 are worse and 1 is unclear." `where` follows the noun. */
const char *tally_text(struct arena *arena, const struct tally *tally, const char *noun,
                       const char *where);

#endif
