#include "report/spec/specification.h"

#include "store/lib/record/builtin.h"

bool specification_check_table(const struct specification *spec, struct error *error)
{
    const struct table_layout *layout = &spec->table;
    bool compares = spec->subject == SUBJECT_CONTRASTS;
    if (!compares && (spec->baseline.candidate || layout->overall || spec->baseline.sequential))
        return error_set(error, "--candidate, --overall and --sequential need a --baseline");
    if (layout->pivot && layout->overall)
        return error_set(
            error,
            "--pivot has the geometric means as its last row, and does not go with --overall");
    if (layout->shows_medians && !layout->pivot)
        return error_set(error, "--medians belongs to --pivot");
    bool shapes_summary =
        layout->full || layout->percentiles.count || layout->sort || layout->ends || layout->winner;
    if (compares && !layout->pivot && shapes_summary)
        return error_set(
            error,
            "--full, --percentiles, --sort, --ends and --winner do not apply to a comparison");
    return true;
}

const char *print_name(const struct specification *spec, struct arena *arena, const char *key,
                       const char *value)
{
    const struct pairs *names = &spec->naming.names;
    if (spec->table.exact || !value)
        return value;
    const char *name =
        names->count && key ? pairs_get(names, arena_format(arena, "%s=%s", key, value)) : NULL;
    name = name ? name : pairs_get(names, value);
    return name ? name : key_value_shown(arena, key, value);
}

const char *print_heading(const struct specification *spec, const char *name)
{
    const char *given = spec->table.exact ? NULL : pairs_get(&spec->naming.names, name);
    return given ? given : name;
}

const struct strings *naming_order(const struct naming *naming, const char *key)
{
    FOR_EACH (order, &naming->orders)
        if (text_equal(order->key, key))
            return &order->values;
    return NULL;
}

const char *traits_primary(struct benchmark_traits benchmark)
{
    if (benchmark.primary)
        return benchmark.primary;
    return benchmark.first_declared ? benchmark.first_declared : "wall_time";
}

const char *traits_memory(struct benchmark_traits benchmark)
{
    return benchmark.has_server ? "server_peak_rss" : "peak_rss";
}

size_t listed_points_find(const struct listed_points *points, const struct point *point)
{
    struct strbuf identity = {0};
    point_identity(point, &identity);
    size_t at = names_find_bytes(&points->identities, identity.text, identity.length);
    strbuf_release(&identity);
    return at;
}

bool scope_judges(const struct scope *scope)
{
    return scope->usual == METRICS_JUDGED || scope->usual == METRICS_CHECKED ||
           scope->usual == METRICS_FOLLOWED;
}

static bool is_judged_time(const struct scope *scope, struct benchmark_traits benchmark,
                           const char *metric)
{
    if (scope->usual != METRICS_CHECKED && !scope->has_references)
        return text_equal(metric, "wall_time");
    return text_equal(metric, "cpu_time") ||
           text_equal(metric, benchmark.has_net_time ? "net_wall_time" : "wall_time");
}

static bool is_memory(struct benchmark_traits benchmark, const char *metric)
{
    return text_equal(metric, traits_memory(benchmark));
}

static bool is_listed(const struct scope *scope, const struct strings *list,
                      struct benchmark_traits benchmark, const char *metric)
{
    const char *primary = traits_primary(benchmark);
    bool is_primary = text_equal(primary, "wall_time") ? is_judged_time(scope, benchmark, metric)
                                                       : text_equal(metric, primary);
    return strings_contain(list, metric) || (is_primary && strings_contain(list, "primary")) ||
           (is_memory(benchmark, metric) && strings_contain(list, "memory"));
}

bool scope_shows_metric(const struct scope *scope, struct benchmark_traits benchmark,
                        const char *metric, bool declared)
{
    bool judges = scope_judges(scope);
    const struct strings *listed = scope->judged.count ? &scope->judged : &benchmark.judged.only;
    if (scope->usual == METRICS_ALL || is_listed(scope, &scope->also, benchmark, metric) ||
        strings_contain(&scope->for_modes, metric))
        return true;
    if (judges && strings_contain(&benchmark.judged.also, metric))
        return true;
    if (judges && listed->count)
        return is_listed(scope, listed, benchmark, metric);
    if (scope->with_memory && is_memory(benchmark, metric))
        return true;
    if (benchmark.primary && is_listed(scope, &STRINGS("primary"), benchmark, metric))
        return true;
    if (declared || (!benchmark.first_declared && !benchmark.has_time))
        return true;
    if (scope->usual == METRICS_LEADING)
        return !benchmark.first_declared && is_judged_time(scope, benchmark, metric);
    if (judges && scope->usual != METRICS_FOLLOWED)
        return !benchmark.has_direction && is_judged_time(scope, benchmark, metric);
    if (!builtin_find(metric))
        return false;
    if (!benchmark.has_time || is_judged_time(scope, benchmark, metric))
        return true;
    return benchmark.has_server ? text_after(metric, "server_") != NULL
                                : text_equal(metric, "peak_rss");
}

void scope_split_by(struct arena *arena, struct scope *scope, const char *key)
{
    if (key && key_is_reserved(key))
        scope->by = strings_with(arena, &scope->by, key);
}
