/* Asks the store what it has of a campaign. */
#ifndef PB_PLAN_RESUME_H
#define PB_PLAN_RESUME_H

#include "collect/plan/plan.h"

struct resuming {
    struct goal goal;         /* which says whose runs count */
    const char *store;        /* may be NULL */
    const char *tally_file;   /* more runs, as `pb-store tally` printed them; may be NULL */
    const char *made_file;    /* the same, of runs that count towards the goal's `more` */
    struct strings events;    /* the metrics of the counters that are asked for */
    const struct build *only; /* if set, the points of other builds keep their counts */
    bool quiet;
};

/*
 * Replaces the counts with the stored ones, says what was rebuilt or is lacking, and refuses a
 * campaign that contradicts the store.
 */
bool resume_count(struct counts *counts, const struct resuming *resuming, struct error *error);

#endif
