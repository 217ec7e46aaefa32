/* The steps of query_select, from looking up the names to the finished groups. */
#include "report/query/selection/gathering.h"
#include "report/query/selection/samples.h"
#include "store/lib/hdf5/vocabulary.h"
#include "store/lib/select/run_filters.h"

static bool check_keys(const struct store *store, const char *flag, const struct strings *names,
                       struct error *error)
{
    for (size_t i = 0; i < names->count; i++)
        if (!(text_equal(flag, "--by") && text_equal(names->items[i], "role")) &&
            !store_check_key(store, flag, names->items[i], error))
            return false;
    return true;
}

static bool read_filters(struct gathering *gathering, const struct strings *keys)
{
    const struct scope *scope = &gathering->query.scope;
    strings_add_all(gathering->arena, &gathering->roles, &scope->roles);
    for (size_t i = 0; i < scope->filters.count; i++) {
        const struct filter *filter = &scope->filters.items[i];
        if (text_equal(filter->key, "role") && filter->comparison == IS &&
            !strings_contain(keys, "role")) {
            strings_add_all(gathering->arena, &gathering->roles, &filter->values);
            continue;
        }
        *list_add(gathering->arena, &gathering->filters) = *filter;
        if (filter->subject != ABOUT_KEY)
            continue;
        if (!store_check_filter(gathering->store, "--where", filter, gathering->error))
            return false;
        if (!key_is_reserved(filter->key))
            *list_add(gathering->arena, &gathering->selection->row_filters) = *filter;
    }
    return true;
}

static void add_alias(struct gathering *gathering, const char *name)
{
    if (strings_contain(&gathering->named, name))
        return;
    strings_add(gathering->arena, &gathering->named, name);
    *list_add(gathering->arena, &gathering->selection->aliases) =
        alias_in_store(gathering->arena, gathering->store, name);
}

static bool is_label(struct store *store, const char *name)
{
    FOR_EACH (benchmark, &store_catalogue(store)->benchmarks) {
        const struct stored_key *key = store_key(store, benchmark, name);
        if (key && key->place == AS_LABEL)
            return true;
    }
    return false;
}

/* A report across benchmarks that asks for threads=8 also means those that have no threads. */
static void spare_other_benchmarks(struct gathering *gathering)
{
    bool is_across = gathering->selection->aliases.count ||
                     text_equal(gathering->query.spec->chart.kind, "stacked");
    FOR_EACH (filter, &gathering->filters)
        filter->spares_others =
            is_across && !key_is_reserved(filter->key) && !is_label(gathering->store, filter->key);
}

static bool read_metrics(struct gathering *gathering, const struct strings *keys)
{
    struct scope *scope = &gathering->query.scope;
    struct strings stored = {0};
    struct error *error = gathering->error;
    struct derivations *derivations = &gathering->selection->derivations;
    store_metric_names(gathering->store, IN_RUNS | IN_ROWS, gathering->arena, &stored);
    if (!derivations_parse(gathering->arena, &scope->derive, &stored, keys, derivations, error))
        return false;
    for (size_t i = 0; i < derivations->count; i++)
        strings_add(gathering->arena, &stored, derivations->items[i].meaning.metric);
    for (size_t i = 0; i < scope->metrics.count; i++) {
        const char *typed = scope->metrics.items[i], *name = metric_named(&stored, typed);
        if (name) {
            strings_add(gathering->arena, &gathering->named, name);
        } else if (is_alias_name(typed)) {
            add_alias(gathering, typed);
        } else if (text_equal(typed, "all") && scope->metrics.count == 1) {
            scope->usual = METRICS_ALL;
        } else {
            error_write(error, "--metric: %s has no metric \"%s\"", store_path(gathering->store),
                        typed);
            error_list(error, "it has", stored.items, stored.count);
            error_suggest(error, typed, stored.items, stored.count);
            return false;
        }
    }
    return true;
}

/* A point whose every run failed must still have its lines, even if no run ever gave the metric. */
static void add_empty_samples(struct gathering *gathering, struct group *group)
{
    static const struct meaning no_metric = {"wall_time", "s", BETTER_LOWER};
    struct selection *selection = gathering->selection;
    for (size_t i = 0; i < selection->metrics.count; i++) {
        const struct meaning *meaning = metric_wanted(gathering, group->benchmark, i, IN_RUNS);
        if (meaning)
            *list_add(gathering->arena, &group->samples) = (struct sample){meaning, .metric = i};
    }
    for (size_t i = 0; i < selection->metrics.count && !group->samples.count; i++) {
        const struct meaning *meaning = metric_wanted(gathering, group->benchmark, i, IN_ROWS);
        if (meaning)
            *list_add(gathering->arena, &group->samples) = (struct sample){meaning, .metric = i};
    }
    if (group->samples.count || gathering->named.count)
        return;
    size_t at = strings_place(&selection->metrics, no_metric.metric);
    if (at == selection->metrics.count)
        strings_add(gathering->arena, &selection->metrics, no_metric.metric);
    *list_add(gathering->arena, &group->samples) = (struct sample){&no_metric, .metric = at};
}

static void share_runs(struct group *rows, const struct group *runs)
{
    rows->ok = runs->ok;
    rows->failed = runs->failed;
    rows->skipped = runs->skipped;
    rows->first_start = runs->first_start;
    rows->last_start = runs->last_start;
    rows->hosts = runs->hosts;
    rows->batches = runs->batches;
    rows->origin = runs->origin;
    rows->build = runs->build;
}

static void finish_groups(struct gathering *gathering)
{
    struct selection *selection = gathering->selection;
    for (size_t i = 0; i < gathering->groups.count; i++) {
        struct group *group = gathering->groups.items[i];
        const struct group *parent = group->parent;
        if (parent)
            share_runs(group, parent);
        bool passes = parent || !group->ok || gathering->query.without_values ||
                      selection_accepts_row(selection, group->benchmark, &(struct pairs){0});
        if (!parent && !group->ok && !gathering->query.without_values &&
            (group->role == ROLE_TIMED || !gathering->named.count))
            add_empty_samples(gathering, group);
        samples_settle(gathering->arena, group);
        if (passes && (group->samples.count || gathering->query.without_values))
            *list_add(gathering->arena, &selection->groups) = group;
    }
}

static bool mark_runs(struct gathering *gathering)
{
    struct filters of_runs = {0};
    for (size_t i = 0; i < gathering->filters.count; i++)
        if (gathering->filters.items[i].subject != ABOUT_KEY)
            *list_add(gathering->arena, &of_runs) = gathering->filters.items[i];
    if (!of_runs.count)
        return true;
    gathering->passes = runs_mark_passing(gathering->store, &of_runs, &(struct filters){0},
                                          gathering->arena, gathering->error);
    return gathering->passes != NULL;
}

static bool read_runs(struct gathering *gathering)
{
    if (!mark_runs(gathering))
        return false;
    struct scan *scan = scan_start(gathering->store, &gathering->filters, gathering->error);
    if (!scan)
        return false;
    gathering->run_sets = scan_run_sets(scan);
    run_sets_choose(gathering, scan);
    metrics_choose(gathering);
    bool gathered = groups_gather(gathering, scan);
    if (!scan_end(scan, gathering->error) || !gathered)
        return false;
    advice_warn(gathering);
    return true;
}

/*
 * The usual metrics follow all of a benchmark's runs, and the chosen ones may have none of those.
 * NULL if that is so for no benchmark.
 */
static const bool *find_undeclared(const struct gathering *gathering)
{
    const struct catalogue *catalogue = store_catalogue(gathering->store);
    const struct query *query = &gathering->query;
    if (query->undeclared || query->without_values || !gathering->traits)
        return NULL;
    bool *undeclared = arena_new(gathering->arena, catalogue->benchmarks.count, sizeof(bool)),
         *has_values = arena_new(gathering->arena, catalogue->benchmarks.count, sizeof(bool));
    for (size_t i = 0; i < gathering->groups.count; i++) {
        const struct group *group = gathering->groups.items[i];
        size_t at = (size_t)(group->benchmark - catalogue->benchmarks.items);
        has_values[at] |= group->ok && group->samples.count;
        undeclared[at] |= group->ok && gathering->traits[at].first_declared;
    }
    bool any = false;
    for (size_t i = 0; i < catalogue->benchmarks.count; i++)
        any |= undeclared[i] &= !has_values[i];
    return any ? undeclared : NULL;
}

struct selection *query_select(const struct query *query)
{
    struct arena *arena = query->arena;
    struct store *store = query->store;
    struct selection *selection = arena_new(arena, 1, sizeof *selection);
    struct gathering *gathering = arena_new(arena, 1, sizeof *gathering);
    *gathering = (struct gathering){.query = *query,
                                    .selection = selection,
                                    .arena = arena,
                                    .store = store,
                                    .error = query->error};
    *selection = (struct selection){.spec = query->spec,
                                    .store = store,
                                    .arena = arena,
                                    .doubts.machines = {.store = store, .arena = arena},
                                    .gathering = gathering};
    struct strings keys = {0};
    store_key_names(store, arena, &keys);
    if (!check_keys(store, "--by", &query->scope.by, query->error) ||
        !check_keys(store, "--pool", &query->scope.pool, query->error))
        return NULL;
    if (!read_filters(gathering, &keys) || !read_metrics(gathering, &keys))
        return NULL;
    spare_other_benchmarks(gathering);
    FOR_EACH (filter, &gathering->filters)
        if (filter->spares_others && filter->subject == ABOUT_KEY && !query->allow_empty &&
            !filter_accepts(filter, NULL) && !advice_check_filter(gathering, filter))
            return NULL;
    if (!read_runs(gathering))
        return NULL;
    finish_groups(gathering);
    struct query again = *query;
    again.undeclared = find_undeclared(gathering);
    if (again.undeclared)
        return query_select(&again);
    groups_order(gathering);
    advice_warn_of_gaps(gathering);
    if (selection->groups.count || query->allow_empty)
        return selection;
    advice_explain_empty(gathering);
    return NULL;
}

const struct key *query_select_along(struct query query, const char *name, const char *flag,
                                     struct selection **selection)
{
    if (!store_check_key(query.store, flag, name, query.error))
        return NULL;
    query.with_times = true;
    query.scope.by = strings_with(query.arena, &query.scope.by, name);
    *selection = query_select(&query);
    return *selection ? selection_need_key(*selection, name, flag, query.error) : NULL;
}
