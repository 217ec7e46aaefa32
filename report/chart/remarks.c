/* What a reader must know and the marks do not show. */
#include "report/chart/charting.h"
#include "store/lib/record/builtin.h"

void charting_note_failures(struct charting *charting, const struct strings *left_out)
{
    struct strings named = {0};
    FOR_EACH (each, &charting->selection->groups) {
        const struct group *group = *each;
        if (!group->parent && group->failed && !strings_contain(left_out, group->benchmark->name))
            strings_add_format(charting->arena, &named, "%s (%zu of %zu)",
                               keys_text(charting->selection, &group->keys), group->failed,
                               group->failed + group->ok);
    }
    if (named.count)
        strings_add_format(charting->arena, &charting->figure->notes, "Failed runs: %s.",
                           strings_some(charting->arena, &named));
}

void charting_note_fixed(struct charting *charting, struct groups groups,
                         const struct strings *keys)
{
    struct pairs fixed = {0};
    FOR_EACH (group, &groups)
        FOR_EACH (key, &(*group)->keys)
            if (strings_contain(keys, key->name))
                pairs_set(charting->arena, &fixed, key->name, key->value);
    if (fixed.count)
        strings_add_once(charting->arena, &charting->figure->notes,
                         arena_format(charting->arena, "With %s, where that applies.",
                                      keys_text(charting->selection, &fixed)));
}

static const char *stored_metric_of(const struct drawn *drawn)
{
    return drawn->stands_for ? drawn->stands_for : drawn->metric;
}

/* Whether it measures the command's process, where a server does the work. */
static bool is_of_client(const struct charting *charting, const struct drawn *drawn)
{
    const char *name = pairs_get(&drawn->keys, "benchmark"), *metric = stored_metric_of(drawn);
    bool is_of_process = builtin_find(metric) || text_equal(metric, "rss");
    if (!name || !is_of_process || text_after(metric, "server_") ||
        text_ends_with(metric, "wall_time"))
        return false;
    const struct stored_benchmark *benchmark = store_benchmark(charting->selection->store, name);
    return benchmark && benchmark_traits_of(benchmark).has_server;
}

static bool name_client(const struct charting *charting, const struct axis_layout *layout,
                        const char *metric, struct axis *axis)
{
    const char *rest = axis->name && !layout->label ? text_after(axis->name, metric) : NULL;
    if (rest)
        axis->name = arena_format(charting->arena, "%s of the client%s", metric, rest);
    return rest;
}

static void note_clients_in(struct charting *charting, struct panel *panel)
{
    const struct selection *selection = charting->selection;
    struct arena *arena = charting->arena;
    struct strings benchmarks = {0}, metrics = {0};
    bool all_are = true;
    FOR_EACH (drawn, &panel->values) {
        if (!is_of_client(charting, drawn)) {
            all_are &= drawn->is_mean;
            continue;
        }
        const char *benchmark = pairs_get(&drawn->keys, "benchmark");
        strings_add_once(arena, &benchmarks, value_text(selection, "benchmark", benchmark));
        strings_add_once(arena, &metrics, name_text(selection, stored_metric_of(drawn)));
    }
    if (!metrics.count)
        return;
    if (all_are && metrics.count == 1 &&
        (name_client(charting, &charting->layout->y_axis, metrics.items[0], &panel->y) ||
         name_client(charting, &charting->layout->x_axis, metrics.items[0], &panel->x)))
        return;
    strings_add_once(arena, &charting->figure->notes,
                     arena_format(arena, "In %s, %s %s the client's, not the server's.",
                                  strings_some(arena, &benchmarks),
                                  strings_join(arena, &metrics, " and "),
                                  metrics.count == 1 ? "is" : "are"));
}

void charting_note_clients(struct charting *charting)
{
    FOR_EACH (panel, &charting->figure->panels)
        note_clients_in(charting, panel);
}

void charting_explain_marks(struct charting *charting, const struct chart_kind *kind)
{
    struct figure *figure = charting->figure;
    bool has_intervals = false, has_ratios = false;
    FOR_EACH (panel, &figure->panels) {
        has_ratios |= panel->x.of_ratios || panel->y.of_ratios;
        FOR_EACH (layer, &panel->layers)
            has_intervals |= layer->kind == LAYER_INTERVALS;
    }
    if (kind && kind->reading)
        figure->reading = kind->reading;
    else if (has_intervals && has_ratios)
        figure->reading = "Error bars are the 95% intervals of the ratios.";
    else if (has_intervals)
        figure->reading = "Values are medians, and error bars are their 95% intervals.";
}

/* A warning is a cause and then, after a semicolon, perhaps a remedy. */
static const char *cause_of(struct arena *arena, const char *warning)
{
    const char *end = strrchr(warning, ';');
    return end && !strchr(end, ')') ? arena_bytes(arena, warning, (size_t)(end - warning))
                                    : warning;
}

void charting_note_warnings(struct charting *charting)
{
    struct figure *figure = charting->figure;
    const char *notes = strings_join(charting->arena, &figure->notes, " ");
    /* A profile is one run, so no doubt about pooled runs concerns it. */
    if (charting->selection->spec->subject == SUBJECT_PROFILES)
        return;
    FOR_EACH (warning, &charting->selection->warnings) {
        const char *cause = cause_of(charting->arena, *warning);
        if (!strcasestr(notes, cause))
            strings_add_once(charting->arena, &figure->cautions,
                             arena_format(charting->arena, "Note that %s.", cause));
    }
}

static bool is_asked_for(const struct selection *selection, const char *benchmark)
{
    FOR_EACH (filter, &selection->spec->scope.filters)
        if (text_equal(filter->key, "benchmark") && !filter_accepts(filter, benchmark))
            return false;
    return true;
}

/* Whether it has the metric, or all the stored ones from which that is derived. */
static bool can_give(const struct selection *selection, const struct stored_benchmark *benchmark,
                     const char *metric)
{
    const struct derivation *derivation = derivations_find(&selection->derivations, metric);
    if (!derivation)
        return store_metric(selection->store, benchmark, metric);
    FOR_EACH (input, &derivation->expression.inputs)
        if (!store_metric(selection->store, benchmark, input->name) &&
            !store_key(selection->store, benchmark, input->name) &&
            !derivations_find(&selection->derivations, input->name))
            return false;
    return true;
}

void charting_warn_of_absent(struct charting *charting)
{
    struct selection *selection = charting->selection;
    struct arena *arena = charting->arena;
    size_t count = selection->spec->scope.metrics.count ? selection->metrics.count : 1;
    for (size_t i = 0; i < count; i++) {
        const char *metric = selection->metrics.items[i];
        struct strings lacking = {0};
        /* The query warns of those itself. */
        if (aliases_find(&selection->aliases, metric))
            continue;
        FOR_EACH (benchmark, &store_catalogue(selection->store)->benchmarks)
            if (benchmark->metrics.count && is_asked_for(selection, benchmark->name) &&
                !can_give(selection, benchmark, metric))
                strings_add(arena, &lacking, value_text(selection, "benchmark", benchmark->name));
        if (lacking.count && count > 1)
            strings_add_format(arena, &selection->warnings,
                               "the figure lacks the %s of the benchmarks that have none: %s",
                               name_text(selection, metric), strings_some(arena, &lacking));
        else if (lacking.count)
            strings_add_format(arena, &selection->warnings,
                               "the figure leaves out the benchmarks that have no %s: %s; "
                               "--metric primary draws each by its own metric",
                               name_text(selection, metric), strings_some(arena, &lacking));
    }
}

void charting_warn_of_partial(struct charting *charting, const struct strings *metrics,
                              const char *consequence)
{
    struct selection *selection = charting->selection;
    struct strings lacking = {0};
    FOR_EACH (group, &selection->groups) {
        FOR_EACH (metric, metrics) {
            const struct sample *sample = group_sample(*group, *metric);
            if ((*group)->ok && !(sample && sample->count))
                strings_add_format(charting->arena, &lacking, "%s (no %s)",
                                   keys_text(selection, &(*group)->keys),
                                   name_text(selection, *metric));
        }
    }
    if (lacking.count)
        strings_add_format(charting->arena, &selection->warnings, "%s: %s", consequence,
                           strings_some(charting->arena, &lacking));
}
