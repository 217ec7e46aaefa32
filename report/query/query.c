#include "report/query/query.h"

#include "report/query/selection/sides.h"

static bool sets_side_by_side(const struct specification *spec)
{
    bool has_values = spec->subject == SUBJECT_POINTS || spec->subject == SUBJECT_VALUES ||
                      spec->subject == SUBJECT_DISTRIBUTIONS;
    return has_values && (!spec->table.exact || spec->table.pivot);
}

static const char *compared_key(const struct specification *spec)
{
    if (spec->chart.series)
        return spec->chart.series;
    return spec->table.pivot && !text_equal(spec->table.pivot, "benchmark") ? spec->table.pivot
                                                                            : "target";
}

const struct result *query_run(struct arena *arena, struct sources sources,
                               const struct specification *spec, struct error *error)
{
    struct result *result = arena_new(arena, 1, sizeof *result);
    struct query query = {
        .spec = spec, .scope = spec->scope, .store = sources.store, .arena = arena, .error = error};
    switch (spec->subject) {
    case SUBJECT_CONTRASTS:
        result->selection = contrasts_find(query, sources.older, &result->contrasts);
        break;
    case SUBJECT_HISTORY:
        result->selection = history_find(query, &result->history);
        break;
    case SUBJECT_MACHINES:
        result->selection = machines_find(query, &result->machines);
        break;
    case SUBJECT_PROFILES:
        return profiles_find(query, result) ? result : NULL;
    case SUBJECT_TIMELINES:
        return timelines_find(query, result) ? result : NULL;
    case SUBJECT_SAMPLES:
        result->selection = sampled_runs_find(query, &result->runs);
        break;
    case SUBJECT_DISTRIBUTIONS:
    case SUBJECT_VALUES:
        result->selection = curves_find(query, &result->curves);
        break;
    default:
        query.without_values = spec->subject == SUBJECT_RUNS;
        query.keep_runs = spec->subject != SUBJECT_POINTS;
        result->selection = query_select(&query);
    }
    if (result->selection && sets_side_by_side(spec))
        sides_warn_along(result->selection, compared_key(spec));
    return result->selection ? result : NULL;
}
