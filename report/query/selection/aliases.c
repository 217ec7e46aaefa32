#include "report/query/selection/aliases.h"

#include "store/lib/record/builtin.h"

bool is_alias_name(const char *name)
{
    return TEXT_IS_ONE_OF(name, "primary", "memory");
}

bool metric_is_declared(const struct stored_metric *metric)
{
    return !metric->meaning.probe &&
           (metric->places & IN_ROWS ||
            (metric->places & IN_RUNS && !builtin_find(metric->meaning.metric)));
}

struct benchmark_traits benchmark_traits_of(const struct stored_benchmark *benchmark)
{
    struct benchmark_traits traits = {.primary = benchmark->primary};
    FOR_EACH (metric, &benchmark->metrics) {
        const char *of_runs = metric->places & IN_RUNS ? metric->meaning.metric : NULL;
        bool is_declared = metric_is_declared(metric);
        if (is_declared && !traits.first_declared)
            traits.first_declared = metric->meaning.metric;
        traits.has_direction |= is_declared && metric->meaning.better != BETTER_UNKNOWN;
        traits.has_net_time |= text_equal(of_runs, "net_wall_time");
        traits.has_time |= text_equal(of_runs, "wall_time");
        traits.has_server |= text_equal(of_runs, "server_peak_rss");
    }
    return traits;
}

const char *alias_resolve(const struct stored_benchmark *benchmark, const char *alias)
{
    struct benchmark_traits traits = benchmark_traits_of(benchmark);
    return text_equal(alias, "memory") ? traits_memory(traits) : traits_primary(traits);
}

struct alias alias_in_store(struct arena *arena, struct store *store, const char *name)
{
    const struct catalogue *catalogue = store_catalogue(store);
    struct alias alias = {.name = name};
    alias.uses = arena_new(arena, catalogue->benchmarks.count, sizeof *alias.uses);
    for (size_t i = 0; i < catalogue->benchmarks.count; i++) {
        const struct stored_benchmark *benchmark = &catalogue->benchmarks.items[i];
        const char *meant = alias_resolve(benchmark, name);
        const struct stored_metric *stored = store_metric(store, benchmark, meant);
        struct alias_use *use = &alias.uses[i];
        if (stored)
            *use = (struct alias_use){.meaning = stored->meaning, .places = stored->places};
        use->meaning.metric = name;
        use->meaning.stands_for = meant;
    }
    return alias;
}

const struct alias *aliases_find(const struct aliases *aliases, const char *name)
{
    FOR_EACH (alias, aliases)
        if (text_equal(alias->name, name))
            return alias;
    return NULL;
}

const char *meaning_stored_name(const struct meaning *meaning)
{
    return meaning->stands_for ? meaning->stands_for : meaning->metric;
}

bool meaning_is_primary(const struct meaning *meaning)
{
    return meaning->stands_for && text_equal(meaning->metric, "primary");
}
