/* Answers a query from the values that an overview has read, just as the store would. */
#include "report/query/selection/samples.h"

/* Naming a metric shows it in every benchmark that has it, and in runs of every role. */
static bool has_named_metrics(const struct gathering *overview, const struct strings *named)
{
    const struct catalogue *catalogue = store_catalogue(overview->store);
    for (size_t i = 0; i < named->count; i++) {
        size_t metric = strings_place(&overview->selection->metrics, named->items[i]);
        for (size_t j = 0; j < catalogue->benchmarks.count; j++) {
            const struct stored_benchmark *benchmark = &catalogue->benchmarks.items[j];
            const struct stored_metric *stored =
                store_metric(overview->store, benchmark, named->items[i]);
            if (!stored || !overview->chosen[j])
                continue;
            enum metric_place place = stored->places & IN_RUNS ? IN_RUNS : IN_ROWS;
            if (!metric_wanted(overview, benchmark, metric, place))
                return false;
        }
    }
    return !named->count || !overview->hides_roles;
}

static bool suffices(const struct gathering *overview, const struct gathering *gathering)
{
    const struct scope *scope = &gathering->query.scope;
    for (size_t i = 0; i < scope->by.count; i++) {
        const char *key = scope->by.items[i];
        bool of_points = text_equal(key, "benchmark") || text_equal(key, "target");
        bool splits = text_equal(key, "role") || (key_is_reserved(key) && !of_points);
        if (splits && !strings_contain(&overview->query.scope.by, key))
            return false;
    }
    /* An alias may also let more benchmarks pass the filters. */
    if (gathering->selection->aliases.count || overview->selection->aliases.count)
        return false;
    /* A sample of several benchmarks does not say whose each value is. */
    if (strings_contain(&scope->pool, "benchmark"))
        return false;
    return overview->named.count || has_named_metrics(overview, &gathering->named);
}

/* The copy shares the values, and is as the original was before it was finished and sorted. */
static struct group *copy_group(struct gathering *gathering, const struct filling *original,
                                const struct names *metrics)
{
    const struct group *from = &original->group;
    struct group *group = arena_new(gathering->arena, 1, sizeof *group);
    *group = *from;
    group->keys.items = original->unsorted_keys;
    group->parent = from->parent ? gathering->groups.items[from->parent->order] : NULL;
    group->by_name = NULL;
    group->samples.count = 0;
    group->samples.capacity =
        from->samples.count < metrics->count ? from->samples.count : metrics->count;
    group->samples.items =
        arena_new(gathering->arena, group->samples.capacity, sizeof(struct sample));
    for (size_t i = 0; i < from->samples.count; i++) {
        struct sample sample = from->samples.items[i];
        sample.metric = names_find(metrics, sample.meaning->metric);
        if (sample.count && metric_wanted(gathering, from->benchmark, sample.metric,
                                          from->parent ? IN_ROWS : IN_RUNS))
            *list_add(gathering->arena, &group->samples) = sample;
    }
    return group;
}

bool groups_reuse(struct gathering *gathering, const struct gathering *overview)
{
    struct selection *selection = gathering->selection;
    struct names metrics = {0};
    if (!suffices(overview, gathering))
        return false;
    gathering->chosen = overview->chosen;
    gathering->by_run = overview->by_run;
    strings_add_all(gathering->arena, &selection->warnings, &overview->selection->warnings);
    metrics_choose(gathering);
    for (size_t i = 0; i < selection->metrics.count; i++)
        names_add(&metrics, selection->metrics.items[i]);
    for (size_t i = 0; i < overview->groups.count; i++) {
        struct group *group =
            copy_group(gathering, (struct filling *)overview->groups.items[i], &metrics);
        *list_add(gathering->arena, &gathering->groups) = group;
    }
    names_release(&metrics);
    return true;
}
