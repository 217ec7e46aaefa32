/* What is taken from one run of each point, the latest that has it: a profile, or series. */
#include "report/query/query.h"
#include "store/lib/hdf5/vocabulary.h"

enum { RUNS_TRIED = 5, USUAL_SERIES = 6 };

static bool add_profile(const struct query *query, const struct group *group, struct result *result)
{
    struct profile profile = {.group = group};
    for (size_t at = group->runs.count; at-- > 0;) {
        if (!store_read_run(query->store, group->runs.items[at], WITH_AMENDMENTS | WITH_SERIES,
                            query->arena, &profile.run, query->error))
            return false;
        if (profile.run.status != STATUS_OK ||
            !metrics_find(&profile.run.results.metrics, METRIC_ALLOCATIONS))
            continue;
        profile.bins = size_bins_from_rows(query->arena, &profile.run.results);
        for (size_t bin = 0; bin < profile.bins.count; bin++)
            profile.calls += profile.bins.items[bin].calls;
        *list_add(query->arena, &result->profiles) = profile;
        break;
    }
    return true;
}

bool profiles_find(struct query query, struct result *result)
{
    query.without_values = query.keep_runs = query.allow_empty = true;
    query.scope.roles = strings_with(query.arena, &(struct strings){0}, role_names[ROLE_PROFILE]);
    if (!(result->selection = query_select(&query)))
        return false;
    for (size_t i = 0; i < result->selection->groups.count; i++)
        if (!add_profile(&query, result->selection->groups.items[i], result))
            return false;
    return result->profiles.count ||
           error_set(query.error,
                     "%s has no allocation profile of the selected points; "
                     "`pb-collect profile` makes them",
                     store_path(query.store));
}

static bool has_series(const struct run *run, const char *metric)
{
    FOR_EACH (series, &run->results.series)
        if (text_equal(series->metric, metric))
            return true;
    return false;
}

/* Where a server does the work, its memory is the usual series, and not the client's. */
static bool add_timelines(const struct query *query, const struct group *group,
                          struct result *result)
{
    const struct strings *wanted = &query->spec->scope.metrics;
    size_t added = 0, usual = group->role == ROLE_MONITOR ? USUAL_SERIES : 1;
    for (size_t at = group->runs.count;
         !added && at-- > 0 && group->runs.count - at <= RUNS_TRIED;) {
        struct run run;
        if (!store_read_run(query->store, group->runs.items[at], WITH_AMENDMENTS | WITH_SERIES,
                            query->arena, &run, query->error))
            return false;
        bool has_server = has_series(&run, "server_rss");
        const char *memory = has_server ? "server_rss" : "rss";
        for (size_t i = 0; run.status == STATUS_OK && i < run.results.series.count; i++) {
            const struct series *series = &run.results.series.items[i];
            const struct meaning *meaning = meanings_find(&run.results.meanings, series->metric);
            bool is_wanted =
                wanted->count ? strings_contain(wanted, series->metric) : added < usual;
            if (wanted->count ? strings_contain(wanted, "memory") : has_server)
                is_wanted = text_equal(series->metric, memory) || (wanted->count && is_wanted);
            if (!series->count || !is_wanted)
                continue;
            *list_add(query->arena, &result->timelines) = (struct timeline){
                .group = group, .series = series, .unit = meaning ? meaning->unit : NULL};
            added++;
        }
    }
    return true;
}

bool timelines_find(struct query query, struct result *result)
{
    struct strings wanted = query.scope.metrics, stored = {0};
    store_metric_names(query.store, IN_SERIES, query.arena, &stored);
    const char *lacking = stored.count ? NULL : "at all";
    for (size_t i = wanted.count; i-- > 0;)
        if (!strings_contain(&stored, wanted.items[i]) && !text_equal(wanted.items[i], "memory"))
            lacking = wanted.items[i];
    if (lacking) {
        error_write(query.error, "%s has no series %s", store_path(query.store), lacking);
        error_list(query.error, "it has", stored.items, stored.count);
        return false;
    }
    query.without_values = query.keep_runs = true;
    query.scope.metrics = (struct strings){0};
    if (wanted.count && !query.scope.roles.count)
        text_split(query.arena, "timed,profile,monitor", ',', &query.scope.roles);
    bool done = (result->selection = query_select(&query));
    for (size_t i = 0; done && i < result->selection->groups.count; i++)
        done = add_timelines(&query, result->selection->groups.items[i], result);
    return done;
}
