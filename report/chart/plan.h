/* What the facets of some benchmarks show, and by which keys. */
#ifndef PB_CHART_PLAN_H
#define PB_CHART_PLAN_H

#include "report/chart/charting.h"

struct chart_plan {
    const struct chart_kind *kind;
    struct groups groups;
    struct strings metrics;    /* several only where they share panels */
    const struct key *axes[2]; /* either may be NULL */
    struct strings inner_keys; /* that stand with each benchmark on its axis */
    struct strings fixed_keys; /* that only some benchmarks have, and with one value */
    const struct key *baseline_key;
    const char *baseline;
};

struct chart_plans {
    LIST_OF(struct chart_plan);
};

/* One for each benchmark and metric, unless they share their panels. `kind` may be NULL. */
bool chart_plans_find(struct charting *charting, const struct chart_kind *kind,
                      struct chart_plans *plans);

#endif
