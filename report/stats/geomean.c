#include "report/stats/geomean.h"

#include <math.h>

#include "report/stats/distributions.h"
#include "report/stats/order.h"
#include "store/lib/base/memory.h"

/* One in so many of a point's pairs is trimmed from each end. */
enum { TRIM_ONE_IN = 5 };

/* A margin that is not known leaves its end unbounded. */
static struct estimate estimate_around(double value, double below, double above)
{
    return (struct estimate){
        .value = value,
        .low = isfinite(below) ? value - below : -INFINITY,
        .high = isfinite(above) ? value + above : INFINITY,
    };
}

/* Returns the trimmed mean, and adds each d to its round's sum, held to the range that is kept. */
static double trim_point(const double *d, size_t rounds, size_t trimmed, double *round_sums)
{
    double *sorted = values_copy(d, rounds);
    order_sort(sorted, rounds);
    const double *kept = sorted + trimmed;
    size_t kept_count = rounds - 2 * trimmed;
    double sum = 0;
    for (size_t i = 0; i < kept_count; i++)
        sum += kept[i];
    for (size_t round = 0; round < rounds; round++)
        round_sums[round] += fmin(fmax(d[round], kept[0]), kept[kept_count - 1]);
    free(sorted);
    return sum / (double)kept_count;
}

/*
 * Tukey and McLaughlin's interval for a trimmed mean, with a round as the observation, since its
 * points share the state of the machine. Later rounds are left out: a point stops when its pairs
 * look good or bad enough, and that bias would not average out over the points.
 */
struct estimate geomean_of_pairs(const struct pair_logs *points, size_t count)
{
    size_t rounds = count ? points[0].count : 0;
    for (size_t i = 1; i < count; i++)
        rounds = points[i].count < rounds ? points[i].count : rounds;
    if (rounds == 0)
        return estimate_around(NAN, NAN, NAN);

    size_t trimmed = rounds / TRIM_ONE_IN, kept = rounds - 2 * trimmed;
    double *round_sums = memory_new(rounds, sizeof *round_sums);
    double sum = 0, margin = NAN;
    for (size_t i = 0; i < count; i++)
        sum += trim_point(points[i].d, rounds, trimmed, round_sums);
    if (kept > 1 && isfinite(sum)) {
        double sd = stats_summary(round_sums, rounds).sd / (double)count;
        double error = sd * sqrt((rounds - 1.0) / (kept * (kept - 1.0)));
        margin = student_quantile(kept - 1) * error;
    }
    free(round_sums);
    return estimate_around(sum / (double)count, margin, margin);
}

/* The margins add as squares, each side by itself, since an interval need not be symmetric. */
struct estimate geomean_of_estimates(const struct estimate *ratios, size_t count)
{
    double sum = 0, below = 0, above = 0;
    for (size_t i = 0; i < count; i++) {
        double centre = log(ratios[i].value);
        sum += centre;
        below = hypot(below, centre - log(ratios[i].low));
        above = hypot(above, log(ratios[i].high) - centre);
    }
    return estimate_around(sum / (double)count, below / (double)count, above / (double)count);
}
