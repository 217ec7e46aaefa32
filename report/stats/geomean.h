/* The geometric mean of values above zero, taken in one by one. A zeroed one is empty. */
#ifndef PB_STATS_GEOMEAN_H
#define PB_STATS_GEOMEAN_H

#include <stddef.h>

struct geomean {
    double log_sum;
    size_t count;
};

void geomean_add(struct geomean *mean, double value);
/* Adds numerator / denominator, even where that would overflow. */
void geomean_add_ratio(struct geomean *mean, double numerator, double denominator);
/* NaN for an empty one. */
double geomean_value(const struct geomean *mean);

#endif
