#include "collect/parse/reading/repeats.h"

#include <math.h>

bool repeats_add(struct arena *arena, struct repeats *repeats, struct meaning meaning, double value)
{
    struct conversion conversion = unit_conversion(meaning.unit);
    size_t at = 0;
    while (at < repeats->count && !text_equal(repeats->items[at].meaning.metric, meaning.metric))
        at++;
    if (at == RECORD_KEYS_LIMIT ||
        (at < repeats->count && !text_equal(repeats->items[at].meaning.unit, conversion.base)))
        return false;
    if (at == repeats->count)
        list_add(arena, repeats)->meaning =
            (struct meaning){.metric = arena_text(arena, meaning.metric),
                             .unit = arena_text(arena, conversion.base),
                             .better = meaning.better,
                             .probe = meaning.probe,
                             .exact = meaning.exact,
                             .counted = unit_counted(meaning.unit)};
    repeats->items[at].meaning.converted |= meaning.converted || conversion_scales(conversion);
    if (isfinite(value))
        *list_add(arena, &repeats->items[at]) = conversion_apply(&conversion, value);
    return true;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return COMPARE(a, b);
}

static double median_of(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return count % 2 ? values[count / 2] : values[count / 2 - 1] / 2 + values[count / 2] / 2;
}

void repeats_store(struct arena *arena, const struct repeats *repeats, struct results *results)
{
    FOR_EACH (repeated, repeats)
        if (repeated->count)
            results_set(arena, results, &results->metrics, repeated->meaning,
                        median_of(repeated->items, repeated->count));
}
