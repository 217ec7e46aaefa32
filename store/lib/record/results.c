/* The part of record.h that changes what a run measured. */
#include <math.h>
#include <string.h>

#include "store/lib/record/record.h"

struct metric *metrics_find(const struct metrics *metrics, const char *name)
{
    FOR_EACH (metric, metrics)
        if (strcmp(metric->name, name) == 0)
            return metric;
    return NULL;
}

void metrics_set(struct arena *arena, struct metrics *metrics, const char *name, double value)
{
    if (!isfinite(value))
        return;
    struct metric *metric = metrics_find(metrics, name);
    if (!metric)
        metric = list_add(arena, metrics);
    *metric = (struct metric){name, value};
}

struct meaning *meanings_find(const struct meanings *meanings, const char *metric)
{
    FOR_EACH (meaning, meanings)
        if (strcmp(meaning->metric, metric) == 0)
            return meaning;
    return NULL;
}

struct conversion results_declare(struct arena *arena, struct results *results,
                                  struct meaning meaning)
{
    struct conversion conversion = unit_conversion(meaning.unit);
    struct meaning *noted = meanings_find(&results->meanings, meaning.metric);
    if (!noted)
        noted = list_add(arena, &results->meanings);
    *noted = meaning;
    noted->unit = conversion.base;
    noted->counted = meaning.counted ? meaning.counted : unit_counted(meaning.unit);
    noted->converted = meaning.converted || conversion_scales(conversion);
    return conversion;
}

void results_set(struct arena *arena, struct results *results, struct metrics *into,
                 struct meaning meaning, double value)
{
    if (!isfinite(value))
        return;
    struct conversion conversion = results_declare(arena, results, meaning);
    metrics_set(arena, into, meaning.metric, conversion_apply(&conversion, value));
}

void series_add(struct arena *arena, struct series *series, double time, double value)
{
    size_t count = series->count, capacity = series->capacity; /* the two arrays grow alike */
    series->time = list_make_room(arena, series->time, count, &capacity, sizeof time);
    series->values = list_make_room(arena, series->values, count, &series->capacity, sizeof value);
    series->time[series->count] = time;
    series->values[series->count++] = value;
}

struct series *results_series(struct arena *arena, struct results *results, const char *metric,
                              const struct pairs *keys)
{
    FOR_EACH (series, &results->series)
        if (text_equal(series->metric, metric) && series->keys.count == keys->count &&
            pairs_include(&series->keys, keys))
            return series;
    struct series *series = list_add(arena, &results->series);
    *series = (struct series){.metric = arena_text(arena, metric), .keys = pairs_copy(arena, keys)};
    return series;
}

static struct metrics metrics_copy(struct arena *arena, const struct metrics *metrics)
{
    struct metrics copy = {0};
    FOR_EACH (metric, metrics)
        *list_add(arena, &copy) = (struct metric){arena_text(arena, metric->name), metric->value};
    return copy;
}

static void extend_series(struct arena *arena, struct results *results, const struct series *more)
{
    struct series *series = results_series(arena, results, more->metric, &more->keys);
    for (size_t at = 0; at < more->count; at++)
        series_add(arena, series, more->time[at], more->values[at]);
}

struct results results_copy(struct arena *arena, const struct results *results)
{
    struct results copy = {.metrics = metrics_copy(arena, &results->metrics)};
    FOR_EACH (row, &results->rows)
        *list_add(arena, &copy.rows) = (struct row){.keys = pairs_copy(arena, &row->keys),
                                                    .metrics = metrics_copy(arena, &row->metrics)};
    FOR_EACH (series, &results->series)
        extend_series(arena, &copy, series);
    FOR_EACH (distribution, &results->distributions) {
        struct distribution *own = list_add(arena, &copy.distributions);
        own->metric = arena_text(arena, distribution->metric);
        own->keys = pairs_copy(arena, &distribution->keys);
        histogram_add_all(arena, &own->histogram, &distribution->histogram);
    }
    FOR_EACH (meaning, &results->meanings) {
        struct meaning *own = list_add(arena, &copy.meanings);
        *own = *meaning;
        own->metric = arena_text(arena, meaning->metric);
        own->unit = arena_text(arena, meaning->unit);
    }
    return copy;
}

void run_amend(struct arena *arena, struct run *run, const struct amendment *amendment)
{
    const struct results *changes = &amendment->results;
    struct results *results = &run->results;
    if (amendment->has_status) {
        run->status = amendment->status;
        run->reason = amendment->reason;
    }
    if (amendment->has_rows)
        results->rows = changes->rows;
    struct metrics before = results->metrics;
    results->metrics = (struct metrics){0};
    FOR_EACH (metric, &before)
        if (!strings_contain(&amendment->removes, metric->name))
            *list_add(arena, &results->metrics) = *metric;
    FOR_EACH (metric, &changes->metrics)
        metrics_set(arena, &results->metrics, metric->name, metric->value);
    FOR_EACH (rule, &amendment->rules)
        pairs_set(arena, &run->rules, rule->name, rule->value);
    for (size_t i = 0; i < changes->meanings.count; i++)
        results_declare(arena, results, changes->meanings.items[i]);
    distributions_amend(arena, results, amendment);
    FOR_EACH (more, &changes->series)
        extend_series(arena, results, more);
}
