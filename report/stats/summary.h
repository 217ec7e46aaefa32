/*
 * What one sample says. Throughout stats/, input values are finite, intervals are at 95%, and a
 * result that does not exist (one value has no spread) is NaN. docs/statistics.md has the methods.
 */
#ifndef PB_STATS_SUMMARY_H
#define PB_STATS_SUMMARY_H

#include <stddef.h>

struct estimate {
    double value, low, high;
};

/* Of an estimate above zero. */
static inline struct estimate estimate_inverse(struct estimate estimate)
{
    return (struct estimate){1 / estimate.value, 1 / estimate.high, 1 / estimate.low};
}

struct summary {
    size_t count;
    struct estimate mean, median;
    double sd, min, max;
    double first_quartile, third_quartile;
    size_t outliers; /* further than 1.5 interquartile ranges from the quartiles */
};

/* These leave the values as they are, and take any count. */
struct summary stats_summary(const double *values, size_t count);
struct estimate stats_median(const double *values, size_t count);
/* Type 7, as in NumPy and R, for a fraction from 0 to 1. */
double stats_percentile(const double *values, size_t count, double fraction);

#endif
