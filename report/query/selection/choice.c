/* Which runs and which metrics a query means. */
#include "report/query/selection/gathering.h"
#include "store/lib/record/builtin.h"
#include "store/lib/select/select.h"

static bool mentions(const struct gathering *gathering, const char *key)
{
    for (size_t i = 0; i < gathering->filters.count; i++)
        if (text_equal(gathering->filters.items[i].key, key) &&
            gathering->filters.items[i].comparison == IS)
            return true;
    return strings_contain(&gathering->query.scope.by, key) ||
           strings_contain(&gathering->query.scope.pool, key);
}

/* Whoever names a run means it, whatever its build or role. */
static bool names_runs(const struct gathering *gathering)
{
    for (size_t i = 0; i < gathering->filters.count; i++)
        if (gathering->filters.items[i].subject == ABOUT_ID &&
            gathering->filters.items[i].comparison == IS)
            return true;
    return false;
}

static size_t benchmark_index(const struct gathering *gathering,
                              const struct stored_benchmark *benchmark)
{
    return (size_t)(benchmark - store_catalogue(gathering->store)->benchmarks.items);
}

/* Profiles and monitors stay out of sight where there are timed runs, unless they are asked for. */
static void choose_roles(struct gathering *gathering)
{
    struct run_sets *run_sets = gathering->run_sets;
    bool *has_timed = arena_new(
        gathering->arena, store_catalogue(gathering->store)->benchmarks.count, sizeof *has_timed);
    for (size_t i = 0; i < run_sets->count; i++)
        has_timed[benchmark_index(gathering, run_sets->items[i].benchmark)] |=
            run_sets->items[i].role == ROLE_TIMED;
    bool shows_all = gathering->query.with_side_roles ||
                     strings_contain(&gathering->query.scope.by, "role") || names_runs(gathering) ||
                     (gathering->named.count > gathering->selection->aliases.count &&
                      !gathering->query.without_values);
    for (size_t i = 0; i < run_sets->count; i++) {
        struct run_set *run_set = &run_sets->items[i];
        bool usual = run_set->role == ROLE_TIMED || run_set->role == ROLE_SUMMARY || shows_all ||
                     !has_timed[benchmark_index(gathering, run_set->benchmark)];
        /* They have the metrics of timed runs, so naming a metric does not ask for them. */
        if (run_set->role == ROLE_REFERENCE)
            usual = strings_contain(&gathering->query.scope.by, "role");
        run_set->skipped = gathering->roles.count
                               ? !strings_contain(&gathering->roles, role_names[run_set->role])
                               : !usual;
    }
}

static void choose_points(struct gathering *gathering)
{
    struct run_sets *run_sets = gathering->run_sets;
    struct names ran = {0};
    for (size_t i = 0; i < run_sets->count; i++)
        if (run_sets->items[i].batch &&
            text_after(run_sets->items[i].batch, gathering->query.scope.points_of))
            names_add_bytes(&ran, &run_sets->items[i].point_number, sizeof(uint32_t));
    for (size_t i = 0; i < run_sets->count; i++)
        run_sets->items[i].skipped |= names_find_bytes(&ran, &run_sets->items[i].point_number,
                                                       sizeof(uint32_t)) == NAME_ABSENT;
    names_release(&ran);
}

static void choose_listed_points(struct gathering *gathering, struct standing *standings)
{
    const struct listed_points *points = gathering->query.scope.points;
    bool *has_runs = arena_new(gathering->arena, points->count, sizeof *has_runs);
    for (size_t i = 0; i < gathering->run_sets->count; i++) {
        struct run_set *run_set = &gathering->run_sets->items[i];
        size_t at = listed_points_find(points, run_set->point);
        run_set->skipped |= run_set->role != ROLE_TIMED || at == NAME_ABSENT;
        /* A check that was told to measure anew must not pass on earlier runs. */
        run_set->skipped |= standings[i].outdated;
        if (run_set->skipped)
            continue;
        /* Nor on an earlier build, which stays the current one where a new one fails to build. */
        if (run_set->build && points->builds.items[at])
            standings[i].other_build = !text_equal(run_set->build, points->builds.items[at]);
        has_runs[at] |= select_counts(run_set, standings[i], FOR_REPORTS);
    }
    gathering->selection->has_runs = has_runs;
}

/* Checks between trees share a store with the commits, and are no part of their history. */
static void leave_out_trees(struct run_sets *run_sets)
{
    FOR_EACH (run_set, run_sets) {
        const struct pairs *labels = &run_set->point->labels;
        run_set->skipped |= pairs_get(labels, TREE_LABEL) && !pairs_get(labels, COMMIT_LABEL);
    }
}

static enum purpose purpose_of(const struct gathering *gathering)
{
    if (gathering->query.all_runs || mentions(gathering, "batch") || names_runs(gathering))
        return FOR_ALL_RUNS;
    return mentions(gathering, "build") ? FOR_ALL_BUILDS : FOR_REPORTS;
}

static bool tells_hosts_apart(const struct gathering *gathering)
{
    for (size_t i = 0; i < gathering->filters.count; i++)
        if (text_equal(gathering->filters.items[i].key, "host"))
            return true;
    return strings_contain(&gathering->query.scope.by, "host");
}

static void warn_of_excluded(struct gathering *gathering, const struct scan *scan,
                             const struct standing *standings, enum purpose purpose)
{
    struct arena *arena = gathering->arena;
    if (!store_catalogue(gathering->store)->corrections.count)
        return;
    const uint32_t *passing =
        gathering->passes ? scan_count_marked(scan, gathering->passes, arena) : NULL;
    struct exclusions exclusions = {0};
    for (size_t i = 0; i < gathering->run_sets->count; i++) {
        const struct run_set *run_set = &gathering->run_sets->items[i];
        if (run_set->excluded && !run_set->skipped &&
            select_would_count(run_set, standings[i], purpose))
            exclusions_add(arena, &exclusions, run_set->excluded,
                           passing ? passing[i] : run_set->run_count);
    }
    if (!exclusions.runs)
        return;
    gathering->selection->exclusions = exclusions_describe(&exclusions, arena);
    strings_add(arena, &gathering->selection->warnings, gathering->selection->exclusions);
}

void run_sets_choose(struct gathering *gathering, const struct scan *scan)
{
    struct run_sets *run_sets = gathering->run_sets;
    enum purpose purpose = purpose_of(gathering);
    struct standing *standings =
        standings_find(gathering->store, run_sets, tells_hosts_apart(gathering), gathering->arena);
    uint64_t others = 0;
    gathering->chosen = arena_new(
        gathering->arena, store_catalogue(gathering->store)->benchmarks.count, sizeof(bool));
    choose_roles(gathering);
    if (gathering->query.scope.points_of)
        choose_points(gathering);
    if (gathering->query.scope.points)
        choose_listed_points(gathering, standings);
    if (text_equal(gathering->query.spec->along, COMMIT_LABEL))
        leave_out_trees(run_sets);
    warn_of_excluded(gathering, scan, standings, purpose);
    for (size_t i = 0; i < run_sets->count; i++) {
        struct run_set *run_set = &run_sets->items[i];
        if (run_set->skipped)
            continue;
        run_set->skipped = !select_counts(run_set, standings[i], purpose);
        gathering->chosen[benchmark_index(gathering, run_set->benchmark)] |= !run_set->skipped;
        if (run_set->skipped && standings[i].other_build && !run_set->excluded)
            others += run_set->run_count;
    }
    gathering->selection->doubts.standings = standings;
    if (others)
        strings_add(gathering->arena, &gathering->selection->warnings,
                    arena_format(gathering->arena,
                                 "%ju run%s of other builds %s left out; --by build shows them",
                                 (uintmax_t)others, plural(others), others == 1 ? "is" : "are"));
}

static bool is_usual(const struct gathering *gathering, const struct stored_benchmark *benchmark,
                     const struct stored_metric *metric, enum metric_place place)
{
    const char *name = metric->meaning.metric;
    bool declared = metric_is_declared(metric) && (place == IN_ROWS || !builtin_find(name));
    struct benchmark_traits traits = gathering->traits[benchmark_index(gathering, benchmark)];
    return scope_shows_metric(&gathering->query.scope, traits, name, declared);
}

bool selection_reads_for_modes(const struct selection *selection, const struct group *group,
                               const char *metric)
{
    struct gathering plain = *selection->gathering;
    if (!strings_contain(&plain.query.scope.for_modes, metric))
        return false;
    const struct stored_benchmark *benchmark = store_benchmark(plain.store, group->benchmark->name);
    const struct stored_metric *stored =
        benchmark ? store_metric(plain.store, benchmark, metric) : NULL;
    plain.query.scope.for_modes.count = 0;
    return stored && !is_usual(&plain, benchmark, stored, group->parent ? IN_ROWS : IN_RUNS);
}

const struct alias_use *alias_use_in(const struct gathering *gathering, const struct alias *alias,
                                     const struct stored_benchmark *benchmark)
{
    return &alias->uses[benchmark_index(gathering, benchmark)];
}

const struct meaning *metric_wanted(const struct gathering *gathering,
                                    const struct stored_benchmark *benchmark, size_t metric,
                                    enum metric_place place)
{
    const struct selection *selection = gathering->selection;
    if (metric >= selection->metrics.count)
        return NULL;
    FOR_EACH (alias, &selection->aliases) {
        const struct alias_use *use = alias_use_in(gathering, alias, benchmark);
        if (alias->metric == metric)
            return use->places & place ? &use->meaning : NULL;
    }
    const struct derivation *derivation =
        derivations_find(&selection->derivations, selection->metrics.items[metric]);
    const struct stored_metric *stored =
        store_metric(gathering->store, benchmark, selection->metrics.items[metric]);
    if (derivation || !stored)
        return derivation ? &derivation->meaning : NULL;
    return stored->places & place &&
                   (gathering->named.count || is_usual(gathering, benchmark, stored, place))
               ? &stored->meaning
               : NULL;
}

static void add_once(struct arena *arena, struct names *seen, struct strings *list,
                     const char *name)
{
    if (names_add(seen, name) == list->count)
        strings_add(arena, list, name);
}

/* Declared metrics come first, then the built-in ones, then those of probes. */
static int rank_of(const struct stored_metric *metric)
{
    if (metric_is_declared(metric))
        return 0;
    return metric->meaning.probe ? 2 : 1;
}

static void add_usual(struct gathering *gathering, struct names *seen)
{
    const struct catalogue *catalogue = store_catalogue(gathering->store);
    gathering->traits =
        arena_new(gathering->arena, catalogue->benchmarks.count, sizeof *gathering->traits);
    for (size_t i = 0; i < catalogue->benchmarks.count; i++) {
        if (gathering->chosen[i])
            gathering->traits[i] = benchmark_traits_of(&catalogue->benchmarks.items[i]);
        if (gathering->query.undeclared && gathering->query.undeclared[i]) {
            gathering->traits[i].first_declared = NULL;
            gathering->traits[i].has_direction = false;
        }
        if (gathering->query.judged)
            gathering->traits[i].judged = gathering->query.judged[i];
    }
    for (int rank = 0; rank < 3; rank++) {
        for (size_t i = 0; i < catalogue->benchmarks.count; i++) {
            const struct stored_benchmark *benchmark = &catalogue->benchmarks.items[i];
            for (size_t j = 0; gathering->chosen[i] && j < benchmark->metrics.count; j++) {
                const struct stored_metric *metric = &benchmark->metrics.items[j];
                enum metric_place place = metric->places & IN_ROWS ? IN_ROWS : IN_RUNS;
                if (metric->places & place && rank == rank_of(metric) &&
                    is_usual(gathering, benchmark, metric, place))
                    add_once(gathering->arena, seen, &gathering->selection->metrics,
                             metric->meaning.metric);
            }
        }
    }
}

/* Puts the metrics that --order lists first. `seen` numbers them anew. */
static void order_metrics(struct gathering *gathering, struct names *seen)
{
    const struct strings *first = naming_order(&gathering->query.spec->naming, "metric");
    struct strings *metrics = &gathering->selection->metrics, chosen = *metrics;
    if (!first)
        return;
    *metrics = (struct strings){0};
    names_release(seen);
    FOR_EACH (metric, first)
        if (strings_contain(&chosen, *metric))
            add_once(gathering->arena, seen, metrics, *metric);
    FOR_EACH (metric, &chosen)
        add_once(gathering->arena, seen, metrics, *metric);
}

static void request_aliased(struct gathering *gathering, struct names *seen)
{
    size_t benchmarks = store_catalogue(gathering->store)->benchmarks.count;
    FOR_EACH (alias, &gathering->selection->aliases) {
        alias->metric = names_find(seen, alias->name);
        for (size_t i = 0; !gathering->query.without_values && i < benchmarks; i++) {
            struct alias_use *use = &alias->uses[i];
            if (!gathering->chosen[i] || !use->places)
                continue;
            add_once(gathering->arena, seen, &gathering->request.metrics, use->meaning.stands_for);
            use->column = names_find(seen, use->meaning.stands_for);
        }
    }
}

void metrics_choose(struct gathering *gathering)
{
    struct selection *selection = gathering->selection;
    const struct derivations *derivations = &selection->derivations;
    struct names seen = {0};
    for (size_t i = 0; i < gathering->named.count; i++)
        add_once(gathering->arena, &seen, &selection->metrics, gathering->named.items[i]);
    FOR_EACH (metric, &gathering->query.scope.also)
        if (gathering->named.count && !is_alias_name(*metric))
            add_once(gathering->arena, &seen, &selection->metrics, *metric);
    for (size_t i = 0; !gathering->named.count && i < derivations->count; i++)
        add_once(gathering->arena, &seen, &selection->metrics,
                 derivations->items[i].meaning.metric);
    if (!gathering->named.count)
        add_usual(gathering, &seen);
    order_metrics(gathering, &seen);
    struct strings *request = &gathering->request.metrics;
    if (!gathering->query.without_values)
        strings_add_all(gathering->arena, request, &selection->metrics);
    for (size_t i = 0; !gathering->query.without_values && i < derivations->count; i++) {
        add_once(gathering->arena, &seen, request, derivations->items[i].meaning.metric);
        for (size_t j = 0; j < derivations->items[i].expression.inputs.count; j++)
            if (!derivations->items[i].is_key[j])
                add_once(gathering->arena, &seen, request,
                         derivations->items[i].expression.inputs.items[j].name);
    }
    request_aliased(gathering, &seen);
    names_release(&seen);
}
