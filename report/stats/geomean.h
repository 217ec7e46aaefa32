/* Geometric means, and their intervals. */
#ifndef PB_STATS_GEOMEAN_H
#define PB_STATS_GEOMEAN_H

#include <stddef.h>

#include "report/stats/summary.h"

/* A point's pairs, as stats_sequential takes them, in the order of their rounds. */
struct pair_logs {
    const double *d;
    size_t count;
};

/*
 * These two estimate the mean over the points of ln(ratio). An end that the data do not bound is
 * infinite, and the value is NaN if there is none.
 */

/* Give it all of each point's pairs, also any past its stop. It uses the rounds that all have. */
struct estimate geomean_of_pairs(const struct pair_logs *points, size_t count);
/* From independent ratios (not their logarithms) with their intervals, whose ends may be NaN. */
struct estimate geomean_of_estimates(const struct estimate *ratios, size_t count);

#endif
