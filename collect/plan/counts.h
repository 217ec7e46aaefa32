/* What is stored of each point of a campaign, for the build that it has now. */
#ifndef PB_PLAN_COUNTS_H
#define PB_PLAN_COUNTS_H

#include "collect/fingerprint/builds.h"
#include "collect/plan/point_index.h"
#include "collect/plan/units.h"

enum { FAILURES_IN_A_ROW_LIMIT = 3 };

/* Of earlier batches and this one. */
struct point_count {
    uint32_t ok, failed;
    uint32_t made; /* those of them that count towards a goal's `more` */
    int32_t last_round;
    uint32_t failure; /* its place in the list of failures, from 1 */
    float seconds;    /* that a run is expected to take; 0 if unknown */
    uint8_t failures_in_a_row;
    bool skipped;
    bool ran, failed_now; /* in this batch */
};

struct counts {
    const struct campaign *campaign;
    const struct builds *builds;
    struct arena *arena;
    struct point_count *points; /* by the campaign's numbers */
    int32_t highest_round;      /* of these benchmarks and labels, on any target, build and host */
    struct {
        LIST_OF(struct failure); /* each point's latest */
    } failures;
    struct point_index index;
    struct units units;
};

/* With nothing stored. resume.h enters what a store has. */
struct counts counts_new(const struct campaign *campaign, const struct builds *builds,
                         struct arena *arena);
void counts_enter_failure(struct counts *counts, size_t point, struct failure failure);
void counts_enter_run(struct counts *counts, size_t point, const struct run *run,
                      const char *err_tail);
void counts_release(struct counts *counts);

static inline bool point_is_given_up(const struct point_count *count)
{
    return count->failures_in_a_row >= FAILURES_IN_A_ROW_LIMIT;
}

#endif
