#include "report/chart/fitting.h"

#include "store/lib/hdf5/vocabulary.h"

struct fitting {
    struct arena *arena;
    const struct chart_kind *kind;
    struct chart_layout *layout;
};

static bool is_default(const struct chart_layout *layout, const char *flag)
{
    return strings_contain(&layout->defaults, flag);
}

static void tell_unused(const struct fitting *fitting, const char *flag, const char *reason)
{
    if (!is_default(fitting->layout, flag))
        strings_add_format(fitting->arena, &fitting->layout->unused, "--%s has no effect, since %s",
                           flag, reason);
}

static void drop(const struct fitting *fitting, const char *flag, const char **value,
                 const char *reason)
{
    if (*value)
        tell_unused(fitting, flag, reason);
    *value = NULL;
}

/* Those for which an entry's own flag would be refused. */
static void drop_defaults(const struct chart_kind *kind, struct specification *spec)
{
    struct chart_layout *layout = &spec->chart;
    /* A scatter chart's axes are metrics, and so no default meant for keys. */
    bool has_own_axes =
        kind == &history_chart || (kind == &scatter_chart && is_default(layout, "kind"));
    bool joins_metrics = kind->draw && kind->key_axes < 2;
    if (is_default(layout, "baseline") && kind->baseline == BASELINE_REFUSED)
        spec->baseline = (struct baseline){0};
    if (is_default(layout, "values") && !kind->has_values)
        layout->shows_values = false;
    if (is_default(layout, "x") && kind->key_axes < 1 && !has_own_axes)
        layout->x = NULL;
    if (is_default(layout, "x") && kind->needs_numbers &&
        TEXT_IS_ONE_OF(layout->x, "benchmark", "target"))
        layout->x = NULL;
    if (is_default(layout, "y") && kind->key_axes < 2 && !has_own_axes)
        layout->y = NULL;
    if (is_default(layout, "series") && text_equal(layout->series, "metric") && !joins_metrics)
        layout->series = NULL;
    if (is_default(layout, "xrange") && kind == &tail_chart)
        layout->x_axis.has_range = false;
}

static void fit_keys(const struct fitting *fitting, struct specification *spec)
{
    const struct chart_kind *kind = fitting->kind;
    struct chart_layout *layout = fitting->layout;
    const char *no_key =
        arena_format(fitting->arena, "the kind %s has no key to choose on that axis", kind->name);
    bool has_fixed_axes =
        kind == &forest_chart || kind == &timeline_chart || kind == &allocations_chart;
    if (has_fixed_axes)
        drop(fitting, "x", &layout->x, no_key);
    if (has_fixed_axes || kind == &history_chart)
        drop(fitting, "y", &layout->y, no_key);
    if (kind == &history_chart && layout->x && is_default(layout, "along") &&
        !is_default(layout, "x"))
        spec->along = NULL;
    if (kind != &history_chart)
        drop(fitting, "along", &spec->along,
             "only a history follows it; -x names another chart's key");
    else if (spec->along && !text_equal(spec->along, layout->x))
        drop(fitting, "x", &layout->x, "a history follows the key of --along");
    if (kind == &forest_chart && !text_equal(layout->series, spec->baseline.key))
        drop(fitting, "series", &layout->series,
             "a forest's series are those of the baseline's key");
    if (kind == &allocations_chart)
        drop(fitting, "series", &layout->series, "each profile has panels of its own");
}

static void fit_metrics(const struct fitting *fitting, struct strings *metrics)
{
    const struct chart_layout *layout = fitting->layout;
    size_t most = metrics->count;
    const char *reason = "a profile has its own metrics";
    if (fitting->kind == &allocations_chart)
        most = 0;
    if (fitting->kind == &scatter_chart && !layout->x && !layout->y)
        most = 2;
    else if (fitting->kind == &scatter_chart)
        most = layout->x && layout->y ? 0 : 1;
    if (metrics->count <= most)
        return;
    if (fitting->kind == &scatter_chart)
        reason = "a scatter chart has only two metrics";
    if (!is_default(layout, "metric"))
        strings_add_format(fitting->arena, &fitting->layout->unused,
                           "--metric %s has no effect, since %s", metrics->items[most], reason);
    *metrics = (struct strings){.items = metrics->items, .count = most};
}

/* An entry's own scale beats the file's. */
static void fit_scale(const struct fitting *fitting, struct axis_layout *axis, const char *log,
                      const char *linear)
{
    if (!axis->log || !axis->linear)
        return;
    if (is_default(fitting->layout, linear) && !is_default(fitting->layout, log)) {
        axis->linear = false;
        return;
    }
    axis->log = false;
    tell_unused(fitting, log, arena_format(fitting->arena, "--%s is given too", linear));
}

bool flags_fit_kind(struct arena *arena, const struct chart_kind *kind, struct specification *spec,
                    struct error *error)
{
    const struct fitting fitting = {.arena = arena, .kind = kind, .layout = &spec->chart};
    fit_scale(&fitting, &spec->chart.x_axis, "logx", "linearx");
    fit_scale(&fitting, &spec->chart.y_axis, "logy", "lineary");
    if (!kind)
        return true;
    drop_defaults(kind, spec);
    fit_keys(&fitting, spec);
    fit_metrics(&fitting, &spec->scope.metrics);
    if (spec->baseline.value && kind->baseline == BASELINE_REFUSED)
        return error_set(
            error,
            "--baseline goes with the kinds bar, stacked, line, heatmap and forest, not with %s",
            kind->name);
    if (spec->chart.shows_values && !kind->has_values)
        return error_set(error,
                         "--values goes with the kinds bar, stacked, line and speedup, not with "
                         "%s; --csv writes the values of any",
                         kind->name);
    return true;
}

void flags_fit_metrics(struct arena *arena, const struct chart_kind *kind, struct store *store,
                       struct specification *spec)
{
    struct strings *metrics = &spec->scope.metrics, sampled = {0};
    if (!is_default(&spec->chart, "metric") || is_default(&spec->chart, "kind"))
        return;
    bool names_an_axis = (spec->chart.x && !is_default(&spec->chart, "x")) ||
                         (spec->chart.y && !is_default(&spec->chart, "y"));
    bool needs_several = kind == &stacked_chart || (kind == &scatter_chart && !names_an_axis);
    if (needs_several && metrics->count == 1)
        *metrics = (struct strings){0};
    if (kind != &timeline_chart && kind != &tail_chart)
        return;
    store_metric_names(store, kind == &timeline_chart ? IN_SERIES : IN_DISTRIBUTIONS, arena,
                       &sampled);
    struct strings kept = {0};
    FOR_EACH (metric, metrics)
        if (strings_contain(&sampled, *metric))
            strings_add(arena, &kept, *metric);
    *metrics = kept;
}

static void warn_unused(const struct charting *charting, const char *flag, const char *reason)
{
    if (!is_default(charting->layout, flag))
        strings_add_format(charting->arena, &charting->selection->warnings,
                           "--%s has no effect, since %s", flag, reason);
}

static void warn_of_axis(const struct charting *charting, bool vertical)
{
    const struct chart_layout *layout = charting->layout;
    const struct axis_layout *asked = vertical ? &layout->y_axis : &layout->x_axis;
    bool has_numbers = false, has_positive = false, takes_range = false;
    FOR_EACH (panel, &charting->figure->panels) {
        const struct axis *axis = vertical ? &panel->y : &panel->x;
        has_numbers |= !axis->exact;
        has_positive |= asked->log && panel_extent(panel, vertical, true).high > 0;
        takes_range |= axis_takes_range(axis);
    }
    const char *names = "that axis lists names or values side by side; --where chooses among them";
    if (asked->log && (!has_numbers || !has_positive))
        warn_unused(charting, vertical ? "logy" : "logx",
                    has_numbers ? "no value on that axis is above zero" : names);
    if (asked->has_range && !takes_range)
        warn_unused(charting, vertical ? "yrange" : "xrange", names);
}

static bool has_legend(const struct figure *figure)
{
    FOR_EACH (series, &figure->series)
        if (series->name && series->layers)
            return true;
    return figure->parts.count || figure->guide;
}

void flags_warn_of_unused(const struct charting *charting)
{
    const struct chart_layout *layout = charting->layout;
    strings_add_all(charting->arena, &charting->selection->warnings, &layout->unused);
    warn_of_axis(charting, false);
    warn_of_axis(charting, true);
    if (layout->series && !charting_series_are_metrics(charting) &&
        !selection_key(charting->selection, layout->series))
        warn_unused(charting, "series", "the runs have no such key");
    if (layout->legend && !TEXT_IS_ONE_OF(layout->legend, "above", "none") &&
        !has_legend(charting->figure))
        warn_unused(charting, "legend", "this figure needs no legend");
}
