/* Where each point of a campaign stands: what is stored for its build, and what is missing. */
#ifndef PB_RUN_PLAN_H
#define PB_RUN_PLAN_H

#include "collect/campaign/campaign.h"

enum { FAILURES_IN_A_ROW_LIMIT = 3 };

/* Counts take in earlier batches and this one. */
struct standing {
    uint32_t ok, failed;
    uint32_t missing; /* runs that this batch has yet to make */
    uint32_t failure; /* private: see plan_failure */
    uint8_t failures_in_a_row;
    bool skipped;
    bool ran, failed_now; /* in this batch */
};

/* A point's latest failed run. Text that is not known is NULL. */
struct failure {
    const char *reason, *command, *err_tail;
};

struct plan {
    const struct campaign *campaign;
    struct standing *points; /* by the campaign's numbers */
    uint64_t missing;        /* over all points */
    struct {
        LIST_OF(struct failure);
    } failures;
};

/* Why the point counts as failed, or NULL. One that has all its runs after a retry does not. */
const struct failure *plan_failure(const struct plan *plan, size_t point);

#endif
