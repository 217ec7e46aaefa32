#include "report/chart/fitting.h"
#include "report/query/selection/sides.h"
#include "store/lib/hdf5/vocabulary.h"

enum { MOST_PANELS = 48 };

static const struct chart_kind *const kinds[] = {
    &line_chart,      &speedup_chart, &bar_chart,    &stacked_chart,    &box_chart,
    &histogram_chart, &cdf_chart,     &tail_chart,   &heatmap_chart,    &scatter_chart,
    &timeline_chart,  &history_chart, &forest_chart, &allocations_chart};

static bool check_size(const struct charting *charting)
{
    const struct figure *figure = charting->figure;
    if (charting->too_many_series)
        return error_set(
            charting->error,
            "%s has more values than the limit of %d series in a figure; choose some with --where",
            charting->layout->series ? charting->layout->series : "target", CHART_SERIES_LIMIT);
    FOR_EACH (panel, &figure->panels)
        if (panel->y.ticks.count > CHART_CATEGORIES_LIMIT)
            return error_set(
                charting->error,
                "a panel has more than the limit of %d lines; choose some with --where",
                CHART_CATEGORIES_LIMIT);
    return figure->panels.count ||
           error_set(charting->error,
                     "the selected runs have nothing to draw as this kind of chart");
}

/* NULL leaves the choice between lines and bars to each facet. */
static const struct chart_kind *kind_of(const struct specification *spec)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_equal(kinds[i]->name, spec->chart.kind))
            return kinds[i];
    if (spec->along)
        return &history_chart;
    return spec->chart.y ? &heatmap_chart : NULL;
}

/* The other subjects find their own keys. */
static bool takes_keys(enum subject subject)
{
    return subject == SUBJECT_POINTS || subject == SUBJECT_TIMELINES ||
           subject == SUBJECT_DISTRIBUTIONS || subject == SUBJECT_VALUES;
}

bool chart_spans_benchmarks(const struct chart_layout *layout)
{
    return text_equal(layout->x, "benchmark") || text_equal(layout->y, "benchmark") ||
           text_equal(layout->series, "benchmark");
}

bool chart_follows_a_key(const struct specification *spec)
{
    const struct chart_kind *kind = kind_of(spec);
    if (text_equal(spec->chart.series, "metric"))
        return false;
    if (kind == &history_chart)
        return !spec->along;
    return !kind || (kind->key_axes && !kind->joins_metrics && !kind->needs_numbers);
}

struct strings chart_every_metric(const struct selection *selection)
{
    const struct chart_kind *kind = kind_of(selection->spec);
    enum subject subject = kind ? kind->subject : SUBJECT_POINTS;
    struct strings sampled = {0};
    if (subject == SUBJECT_PROFILES || kind == &scatter_chart || kind == &stacked_chart)
        return sampled;
    if (subject == SUBJECT_POINTS || !takes_keys(subject))
        return selection->metrics;
    store_metric_names(selection->store,
                       subject == SUBJECT_TIMELINES ? IN_SERIES : IN_DISTRIBUTIONS,
                       selection->arena, &sampled);
    return subject == SUBJECT_VALUES && !sampled.count ? selection->metrics : sampled;
}

bool chart_specify(struct arena *arena, struct specification *spec, struct error *error)
{
    const struct chart_kind *kind = kind_of(spec);
    struct chart_layout *layout = &spec->chart;
    if (!flags_fit_kind(arena, kind, spec, error))
        return false;
    spec->subject = kind ? kind->subject : SUBJECT_POINTS;
    if (spec->baseline.value && !layout->series && !text_equal(spec->baseline.key, layout->x))
        layout->series = spec->baseline.key;
    if (kind && kind->specify && !kind->specify(arena, spec, error))
        return false;
    const char *const keys[] = {layout->x, layout->y, layout->series};
    for (size_t i = 0; takes_keys(spec->subject) && i < COUNT_OF(keys); i++)
        scope_split_by(arena, &spec->scope, keys[i]);
    return true;
}

static bool check_keys(const struct charting *charting, const struct chart_kind *kind)
{
    const struct chart_layout *layout = charting->layout;
    const struct specification *spec = charting->selection->spec;
    bool has_curves = charting->result->curves.count;
    if (has_curves && (layout->x || layout->y))
        return error_set(charting->error,
                         "a %s chart has no key on that axis; --metric names the metric",
                         layout->kind);
    if (!charting_series_are_metrics(charting))
        return !layout->series || !takes_keys(spec->subject) ||
               selection_need_key(charting->selection, layout->series, "--series", charting->error);
    if (kind && (!kind->draw || kind->key_axes > 1 || has_curves))
        return error_set(charting->error, "--series metric does not go with this %s chart",
                         kind->name);
    return spec->scope.metrics.count ||
           error_set(charting->error,
                     "--series metric needs the metrics, as in --metric user_time,system_time");
}

/* The query has warned about the series. */
static void warn_of_other_sides(const struct charting *charting)
{
    const struct specification *spec = charting->selection->spec;
    const char *key = spec->baseline.value ? spec->baseline.key : "target";
    if (takes_keys(spec->subject) &&
        (spec->subject == SUBJECT_TIMELINES || !text_equal(key, charting_series_key(charting))))
        sides_warn_along(charting->selection, key);
}

static bool draw(const struct result *result, struct figure *figure, struct error *error)
{
    struct selection *selection = result->selection;
    const struct chart_kind *kind = kind_of(selection->spec);
    struct charting charting = {.result = result,
                                .selection = selection,
                                .layout = &selection->spec->chart,
                                .arena = selection->arena,
                                .figure = figure,
                                .error = error};
    *figure = (struct figure){.arena = selection->arena};
    if (!check_keys(&charting, kind))
        return false;
    warn_of_other_sides(&charting);
    bool done = kind && kind->make ? kind->make(&charting) : facets_draw(&charting, kind);
    names_release(&charting.titles);
    if (!done || !check_size(&charting))
        return false;
    charting_note_clients(&charting);
    charting_explain_marks(&charting, kind);
    FOR_EACH (series, &figure->series)
        series->name = charting.named_on_axes == figure->panels.count ? NULL : series->name;
    charting_note_warnings(&charting);
    flags_warn_of_unused(&charting);
    return true;
}

/* Whether no metric was named, and the first would leave out some of the benchmarks on an axis. */
static bool needs_primary(const struct selection *selection)
{
    const struct specification *spec = selection->spec;
    const struct chart_kind *kind = kind_of(spec);
    if (spec->scope.metrics.count || spec->scope.derive.count || (kind && !kind->key_axes) ||
        !chart_spans_benchmarks(&spec->chart))
        return false;
    SCOPED(names) all = {0}, with_first = {0};
    FOR_EACH (group, &selection->groups) {
        names_add(&all, (*group)->benchmark->name);
        if (group_sample(*group, selection->metrics.items[0]))
            names_add(&with_first, (*group)->benchmark->name);
    }
    return with_first.count < all.count;
}

bool chart_draw(const struct result *result, struct figure *figure, struct error *error)
{
    struct selection *first = result->selection;
    if (!needs_primary(first))
        return draw(result, figure, error);
    struct specification *spec = arena_new(first->arena, 1, sizeof *spec);
    *spec = *first->spec;
    strings_add(first->arena, &spec->scope.metrics, "primary");
    result = query_run(first->arena, (struct sources){.store = first->store}, spec, error);
    if (!result || !draw(result, figure, error))
        return false;
    first->warnings = result->selection->warnings;
    return true;
}

static void finish_axis(const struct axis_layout *layout, struct axis *axis)
{
    axis->log = !axis->exact && !layout->linear && (axis->log || layout->log);
    if (layout->linear)
        axis->worth_showing = 0;
    if (layout->has_range && axis_takes_range(axis)) {
        axis->low = layout->low;
        axis->high = layout->high;
    }
    if (layout->label) {
        axis->name = *layout->label ? layout->label : NULL;
        axis->better = BETTER_UNKNOWN;
    }
}

static struct arrangement arrangement_of(const struct chart_layout *layout)
{
    /* Each in the order of its enum. */
    struct strings legends = STRINGS("above", "below", "right", "top-left", "top-right",
                                     "bottom-left", "bottom-right", "none");
    struct strings notes = STRINGS("auto", "below", "caption");
    return (struct arrangement){
        .columns = (size_t)MAX(layout->columns, 0),
        .shares_x = strings_contain(&layout->share, "x"),
        .shares_y = strings_contain(&layout->share, "y"),
        .shows_values = layout->shows_values,
        .is_plain = layout->is_plain,
        .legend = layout->legend ? (enum legend_place)strings_place(&legends, layout->legend)
                                 : LEGEND_ABOVE,
        .notes =
            layout->notes ? (enum notes_place)strings_place(&notes, layout->notes) : NOTES_IF_ROOM};
}

void chart_finish(const struct chart_layout *layout, struct figure *figure)
{
    FOR_EACH (panel, &figure->panels) {
        finish_axis(&layout->x_axis, &panel->x);
        finish_axis(&layout->y_axis, &panel->y);
    }
    figure->arrangement = arrangement_of(layout);
    figure->title = layout->title && *layout->title ? layout->title : NULL;
    if (layout->title && figure->panels.count == 1)
        figure->panels.items[0].title = NULL;
}

void chart_limit_panels(struct selection *selection, struct figure *figure)
{
    if (figure->panels.count <= MOST_PANELS)
        return;
    strings_add_format(figure->arena, &selection->warnings,
                       "only the first %d of %zu panels are drawn; choose some with --where, "
                       "merge with --pool, or give each a file with --split",
                       MOST_PANELS, figure->panels.count);
    strings_add_format(figure->arena, &figure->notes, "The first %d of %zu panels.", MOST_PANELS,
                       figure->panels.count);
    figure->panels.count = MOST_PANELS;
}

const struct selection *chart_make(struct arena *arena, struct sources sources,
                                   const struct specification *asked, struct figure *figure,
                                   struct error *error)
{
    struct specification *spec = arena_new(arena, 1, sizeof *spec);
    *spec = *asked;
    flags_fit_metrics(arena, kind_of(spec), sources.store, spec);
    if (!chart_specify(arena, spec, error))
        return NULL;
    const struct result *result = query_run(arena, sources, spec, error);
    if (!result || !chart_draw(result, figure, error))
        return NULL;
    chart_limit_panels(result->selection, figure);
    chart_finish(&spec->chart, figure);
    return result->selection;
}
