#include "report/query/selection/samples.h"

#include <stdlib.h>
#include <string.h>

#include "report/stats/order.h"

/* So many are searched one by one. */
enum { FEW_SAMPLES = 32 };

/* A point's rows may each stand in only a few of its runs. */
enum { MOST_EXPECTED_OF_ROWS = 64 };

struct repeat {
    struct sample *sample;
    double value;
};

static struct sample *known_sample(struct sampling *sampling, struct filling *filling,
                                   size_t metric)
{
    struct sample *samples = filling->group.samples.items;
    size_t count = filling->group.samples.count, few = count < FEW_SAMPLES ? count : FEW_SAMPLES;
    for (size_t tried = 0, at = filling->next_sample; tried < few; tried++, at++) {
        at = at < few ? at : 0;
        if (samples[at].metric == metric) {
            filling->next_sample = (uint32_t)at + 1;
            return &samples[at];
        }
    }
    uintptr_t key[] = {(uintptr_t)filling, metric};
    size_t later =
        count > few ? names_find_bytes(&sampling->later_samples, key, sizeof key) : NAME_ABSENT;
    return later == NAME_ABSENT ? NULL : &samples[sampling->later_places.items[later]];
}

/* Lists in an arena leave their old items behind when they grow, so a good guess saves memory. */
static size_t likely_sample_count(const struct selection *selection, const struct group *group,
                                  const struct stored_benchmark *benchmark)
{
    enum { USUAL_OF_ROWS = 4, FEW_METRICS = 16 };
    size_t own = benchmark->metrics.count;
    if (group->parent && own > FEW_METRICS) {
        own = USUAL_OF_ROWS;
    } else if (group->parent) {
        FOR_EACH (metric, &benchmark->metrics)
            own -= !(metric->places & IN_ROWS);
        own = MIN(own, USUAL_OF_ROWS);
    }
    own += selection->derivations.count + selection->aliases.count;
    return own < selection->metrics.count ? own : selection->metrics.count;
}

static struct sample *new_sample(struct sampling *sampling, struct filling *filling,
                                 const struct stored_benchmark *benchmark, struct sample sample)
{
    const struct gathering *gathering = sampling->gathering;
    struct group *group = &filling->group;
    if (!group->samples.items) {
        group->samples.capacity = likely_sample_count(gathering->selection, group, benchmark);
        group->samples.items = arena_new(gathering->arena, group->samples.capacity, sizeof sample);
    }
    if (group->samples.count >= FEW_SAMPLES) {
        uintptr_t key[] = {(uintptr_t)filling, sample.metric};
        names_add_bytes(&sampling->later_samples, key, sizeof key);
        *list_add(NULL, &sampling->later_places) = group->samples.count;
    }
    return memcpy(list_add(gathering->arena, &group->samples), &sample, sizeof sample);
}

/* NULL if the benchmark's metric is not wanted. */
static struct sample *sample_for(struct sampling *sampling, struct filling *filling,
                                 const struct stored_benchmark *benchmark, size_t metric,
                                 bool pools_benchmarks)
{
    struct sample *sample = known_sample(sampling, filling, metric);
    if (sample && !pools_benchmarks)
        return sample;
    const struct meaning *meaning = metric_wanted(sampling->gathering, benchmark, metric,
                                                  filling->group.parent ? IN_ROWS : IN_RUNS);
    if (!meaning)
        return NULL;
    if (!sample)
        return new_sample(sampling, filling, benchmark,
                          (struct sample){meaning, .metric = metric, .last_run = UINT32_MAX});
    if (!text_equal(sample->meaning->unit, meaning->unit)) {
        sampling->failed = true;
        error_write(sampling->gathering->error,
                    "--pool benchmark: \"%s\" has another unit in \"%s\" than in the others; leave "
                    "one out with --where",
                    meaning->metric, benchmark->name);
    }
    return sample;
}

static void make_room(const struct gathering *gathering, struct sample *sample, size_t expected)
{
    struct arena *arena = gathering->arena;
    sample->capacity = sample->count < expected ? expected : sample->count * 2 + 2;
    double *values = arena_new(arena, sample->capacity, sizeof *values);
    sample->values =
        sample->count ? memcpy(values, sample->values, sample->count * sizeof *values) : values;
    if (!gathering->query.with_rounds)
        return;
    struct round *rounds = arena_new(arena, sample->capacity, sizeof *rounds);
    sample->rounds =
        sample->count ? memcpy(rounds, sample->rounds, sample->count * sizeof *rounds) : rounds;
}

static int by_sample(const void *left, const void *right)
{
    const struct repeat *a = left, *b = right;
    return COMPARE(a->sample, b->sample);
}

/* Rows with equal keys in one run count as their median. The first is in the sample already. */
static void settle_repeats(struct sampling *sampling)
{
    struct repeat *repeats = sampling->repeats.items;
    size_t count = sampling->repeats.count;
    double *values = memory_new(count + 1, sizeof *values);
    qsort(repeats, count, sizeof *repeats, by_sample);
    for (size_t first = 0, end; first < count; first = end) {
        double *kept = &repeats[first].sample->values[repeats[first].sample->count - 1];
        for (end = first; end < count && repeats[end].sample == repeats[first].sample; end++)
            values[end - first] = repeats[end].value;
        values[end - first] = *kept;
        *kept = order_median(values, end - first + 1);
    }
    free(values);
    sampling->repeats.count = 0;
}

/* Under the column's own name, or under an alias where that stands for it. */
static void fill_as(struct sampling *sampling, const struct block *block,
                    const struct block_column *column, struct filling *const *owners, bool of_rows,
                    const struct alias *alias)
{
    const struct gathering *gathering = sampling->gathering;
    bool pools_benchmarks = strings_contain(&gathering->query.scope.pool, "benchmark");
    size_t previous = 0, stamp = ++sampling->column;
    for (size_t i = 0; i < column->count; i++) {
        struct filling *filling = owners[column->at[i]];
        size_t run = of_rows ? block->rows.items[column->at[i]].run : column->at[i];
        if (sampling->repeats.count && run != previous)
            settle_repeats(sampling);
        previous = run;
        if (!filling)
            continue;
        if (filling->column != stamp || pools_benchmarks) {
            filling->column = stamp;
            const struct stored_benchmark *benchmark =
                gathering->run_sets->items[block->run_set[run]].benchmark;
            bool is_meant =
                !alias || alias_use_in(gathering, alias, benchmark)->column == column->metric;
            size_t metric = alias ? alias->metric : column->metric;
            filling->sample =
                is_meant ? sample_for(sampling, filling, benchmark, metric, pools_benchmarks)
                         : NULL;
        }

        struct sample *sample = filling->sample;
        if (!sample)
            continue;
        if (sample->last_run == block->first + run) {
            *list_add(NULL, &sampling->repeats) = (struct repeat){sample, column->values[i]};
            continue;
        }
        if (sample->count == sample->capacity)
            make_room(gathering, sample,
                      of_rows && filling->expected_runs > MOST_EXPECTED_OF_ROWS
                          ? 0
                          : filling->expected_runs);
        sample->last_run = (uint32_t)(block->first + run);
        if (sample->rounds)
            sample->rounds[sample->count] = (struct round){
                block->round[run], gathering->run_sets->items[block->run_set[run]].batch};
        sample->values[sample->count++] = column->values[i];
    }
    if (sampling->repeats.count)
        settle_repeats(sampling);
}

void samples_fill(struct sampling *sampling, const struct block *block,
                  const struct block_column *column, struct filling *const *owners, bool of_rows)
{
    const struct selection *selection = sampling->gathering->selection;
    if (column->metric < selection->metrics.count)
        fill_as(sampling, block, column, owners, of_rows, NULL);
    FOR_EACH (alias, &selection->aliases)
        fill_as(sampling, block, column, owners, of_rows, alias);
}

void sampling_release(struct sampling *sampling)
{
    names_release(&sampling->later_samples);
    free(sampling->later_places.items);
    free(sampling->repeats.items);
}

static int by_metric(const void *left, const void *right)
{
    const struct sample *a = left, *b = right;
    return COMPARE(a->metric, b->metric);
}

static int against_name(const void *name, const void *sample)
{
    return strcmp(name, (*(const struct sample *const *)sample)->meaning->metric);
}

static int by_name(const void *left, const void *right)
{
    return against_name((*(const struct sample *const *)left)->meaning->metric, right);
}

void samples_settle(struct arena *arena, struct group *group)
{
    size_t count = group->samples.count;
    if (count > 1)
        qsort(group->samples.items, count, sizeof *group->samples.items, by_metric);
    if (count <= FEW_SAMPLES)
        return;
    group->by_name = arena_new(arena, count, sizeof *group->by_name);
    for (size_t i = 0; i < count; i++)
        group->by_name[i] = &group->samples.items[i];
    qsort(group->by_name, count, sizeof *group->by_name, by_name);
}

const struct sample *group_sample(const struct group *group, const char *metric)
{
    if (group && group->by_name) {
        const struct sample *const *found =
            bsearch(metric, group->by_name, group->samples.count, sizeof *found, against_name);
        return found ? *found : NULL;
    }
    for (size_t i = 0; group && i < group->samples.count; i++)
        if (text_equal(group->samples.items[i].meaning->metric, metric))
            return &group->samples.items[i];
    return NULL;
}
