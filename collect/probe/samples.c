#include "collect/probe/samples.h"

#include <math.h>

static void keep(struct samples *samples, size_t *kept, size_t index)
{
    samples->time[*kept] = samples->time[index];
    samples->values[(*kept)++] = samples->values[index];
}

/* Leaves at most half of the samples, and two more. */
static void thin(struct samples *samples)
{
    enum { SPANS = SAMPLES_LIMIT / 4 };
    size_t last = samples->count - 1, kept = 1;
    double origin = samples->time[0], span = (samples->time[last] - origin) / SPANS;
    for (size_t first = 1, end; first < last; first = end) {
        size_t lowest = first, highest = first;
        double limit = span > 0
                           ? origin + (floor((samples->time[first] - origin) / span) + 1) * span
                           : INFINITY;
        for (end = first + 1; end < last && samples->time[end] <= limit; end++) {
            lowest = samples->values[end] < samples->values[lowest] ? end : lowest;
            highest = samples->values[end] > samples->values[highest] ? end : highest;
        }
        keep(samples, &kept, lowest < highest ? lowest : highest);
        if (lowest != highest)
            keep(samples, &kept, lowest < highest ? highest : lowest);
    }
    keep(samples, &kept, last);
    samples->count = kept;
}

void samples_add(struct samples *samples, double time, double value)
{
    /* Of a level stretch only its ends are needed. */
    size_t count = samples->count;
    if (count >= 2 && samples->values[count - 1] == value && samples->values[count - 2] == value)
        samples->count--;
    if (samples->count == SAMPLES_LIMIT)
        thin(samples);
    samples->time[samples->count] = round(time * 1e6) / 1e6;
    samples->values[samples->count++] = value;
}

void samples_store(const struct samples *samples, struct arena *arena, const char *metric,
                   const struct pairs *keys, struct results *results)
{
    struct series *series = samples->count ? results_series(arena, results, metric, keys) : NULL;
    for (size_t i = 0; i < samples->count; i++)
        series_add(arena, series, samples->time[i], samples->values[i]);
}
