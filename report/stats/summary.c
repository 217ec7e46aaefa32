#include "report/stats/summary.h"

#include <math.h>

#include "report/stats/distributions.h"
#include "report/stats/order.h"
#include "store/lib/base/memory.h"

#define OUTLIER_REACH 1.5

static const struct estimate no_estimate = {NAN, NAN, NAN};

static double finite_or_nan(double value)
{
    return isfinite(value) ? value : NAN;
}

/* A percentile lies `weight` of the way between two neighbours in sorted order. */
struct place {
    size_t lower, upper;
    double weight;
};

static struct place place_of(double fraction, size_t count)
{
    double position = fraction * (double)(count - 1);
    size_t lower = (size_t)position;
    return (struct place){lower, (size_t)ceil(position), position - (double)lower};
}

static double value_at(const double *arranged, struct place place)
{
    return values_between(arranged[place.lower], arranged[place.upper], place.weight);
}

static void sort_positions(size_t *positions, size_t count)
{
    for (size_t next = 1; next < count; next++)
        for (size_t at = next; at > 0 && positions[at - 1] > positions[at]; at--) {
            size_t moved = positions[at];
            positions[at] = positions[at - 1];
            positions[at - 1] = moved;
        }
}

/* Fills in the median with its interval, and the quartiles if asked. */
static void find_order_statistics(const double *values, bool quartiles, struct summary *summary)
{
    size_t count = summary->count, rank = binomial_rank(count);
    struct place first = place_of(0.25, count), middle = place_of(0.5, count),
                 third = place_of(0.75, count);
    size_t low = rank ? rank - 1 : middle.lower, high = rank ? count - rank : middle.upper;
    size_t positions[] = {low,         middle.lower, middle.upper, high,
                          first.lower, first.upper,  third.lower,  third.upper};
    size_t position_count = quartiles ? 8 : 4;
    sort_positions(positions, position_count);

    double *arranged = values_copy(values, count);
    order_select(arranged, count, positions, position_count);
    summary->median = (struct estimate){value_at(arranged, middle), rank ? arranged[low] : NAN,
                                        rank ? arranged[high] : NAN};
    if (quartiles) {
        summary->first_quartile = value_at(arranged, first);
        summary->third_quartile = value_at(arranged, third);
    }
    free(arranged);
}

static void find_extremes(const double *values, struct summary *summary)
{
    double reach = OUTLIER_REACH * (summary->third_quartile - summary->first_quartile);
    double low = summary->first_quartile - reach, high = summary->third_quartile + reach;
    double min = values[0], max = values[0];
    size_t outliers = 0;
    for (size_t i = 0; i < summary->count; i++) {
        min = min < values[i] ? min : values[i];
        max = max > values[i] ? max : values[i];
        outliers += (size_t)(values[i] < low) + (size_t)(values[i] > high);
    }
    summary->min = min;
    summary->max = max;
    summary->outliers = outliers;
}

/* A power of two that brings the values near 1, where their squares neither overflow nor vanish. */
static double safe_scale(const struct summary *summary)
{
    double largest = fmax(fabs(summary->min), fabs(summary->max));
    return largest > 0x1p300 ? 0x1p-600 : largest < 0x1p-300 ? 0x1p600 : 1;
}

/* Two passes. The second also sums the deviations, which takes the first one's rounding out. */
static void find_moments(const double *values, struct summary *summary)
{
    double count = (double)summary->count, scale = safe_scale(summary);
    double sum = 0, deviations = 0, squares = 0;
    for (size_t i = 0; i < summary->count; i++)
        sum += values[i] * scale;
    double rough = summary->min == summary->max ? values[0] * scale : sum / count;
    for (size_t i = 0; i < summary->count; i++) {
        double deviation = values[i] * scale - rough;
        deviations += deviation;
        squares += deviation * deviation;
    }
    double mean = rough + deviations / count;
    summary->mean.value = mean / scale;
    if (summary->count < 2)
        return;
    double sd = sqrt(fmax(squares - deviations * deviations / count, 0) / (count - 1));
    double margin = student_quantile(summary->count - 1) * sd / sqrt(count);
    summary->sd = finite_or_nan(sd / scale);
    summary->mean.low = finite_or_nan((mean - margin) / scale);
    summary->mean.high = finite_or_nan((mean + margin) / scale);
}

struct summary stats_summary(const double *values, size_t count)
{
    struct summary summary = {count, no_estimate, no_estimate, NAN, NAN, NAN, NAN, NAN, 0};
    if (count > 0) {
        find_order_statistics(values, true, &summary);
        find_extremes(values, &summary);
        find_moments(values, &summary);
    }
    return summary;
}

struct estimate stats_median(const double *values, size_t count)
{
    struct summary summary = {.count = count, .median = no_estimate};
    if (count > 0)
        find_order_statistics(values, false, &summary);
    return summary.median;
}

double stats_percentile(const double *values, size_t count, double fraction)
{
    if (count == 0)
        return NAN;
    struct place place = place_of(fraction, count);
    double *arranged = values_copy(values, count);
    order_select(arranged, count, (size_t[]){place.lower, place.upper}, 2);
    double percentile = value_at(arranged, place);
    free(arranged);
    return percentile;
}
