#include "report/chart/chart.h"

#include <stdlib.h>

#include "store/lib/hdf5/vocabulary.h"

enum { MOST_PANELS = 48 };

static const struct chart_kind *const kinds[] = {
    &line_chart,     &bar_chart,     &box_chart,     &histogram_chart,
    &cdf_chart,      &tail_chart,    &heatmap_chart, &scatter_chart,
    &timeline_chart, &history_chart, &forest_chart,  &allocations_chart};

const char *charting_series_key(const struct charting *charting)
{
    const struct chart_layout *layout = charting->layout;
    if (layout->series)
        return layout->series;
    return text_equal(layout->y, "target") ? NULL : "target";
}

/* As the latest campaign that says so gives it, or NULL. */
static const char *target_color(const struct store *store, const char *target)
{
    const char *color = NULL;
    FOR_EACH (batch, &store_catalogue(store)->batches)
        FOR_EACH (listed, &batch->targets)
            if (text_equal(listed->name, target) && listed->color)
                color = listed->color;
    return color;
}

/* All of the store's targets are counted, so that each looks the same in every figure. */
static struct names targets_in_order(const struct charting *charting, const struct key *key)
{
    struct names targets = {0};
    struct strings stored = {0};
    const struct catalogue *catalogue = store_catalogue(charting->selection->store);
    FOR_EACH (batch, &catalogue->batches)
        FOR_EACH (target, &batch->targets)
            names_add(&targets, target->name);
    bool all_listed = true;
    for (size_t i = 0; i < key->values.count; i++)
        all_listed = all_listed && names_find(&targets, key->values.items[i]) != NAME_ABSENT;
    if (!all_listed)
        store_key_values(charting->selection->store, key->name, charting->arena, &stored);
    for (size_t i = 0; i < stored.count; i++)
        names_add(&targets, stored.items[i]);
    return targets;
}

static int by_place(const void *left, const void *right)
{
    const struct figure_series *a = left, *b = right;
    return COMPARE(a->place, b->place);
}

/* The last series is for points that lack the key. */
static void list_series(struct charting *charting, const char *name)
{
    struct figure *figure = charting->figure;
    const struct key *key = selection_key(charting->selection, name);
    bool of_targets = key && key->kind == KEY_TARGET;
    SCOPED(names) targets = of_targets ? targets_in_order(charting, key) : (struct names){0};
    size_t count = key ? key->values.count : 0;
    charting->too_many_series = count > CHART_SERIES_LIMIT;
    for (size_t i = 0; i < count && !charting->too_many_series; i++) {
        const char *value = key->values.items[i],
                   *shown = value_text(charting->selection, name, value);
        *list_add(charting->arena, &figure->series) = (struct figure_series){
            .name = key->kind > KEY_TARGET ? arena_format(charting->arena, "%s=%s", name, shown)
                                           : shown,
            .place = of_targets ? names_add(&targets, value) : i,
            .color = of_targets ? target_color(charting->selection->store, value) : NULL,
            .value = value};
    }
    list_add(charting->arena, &figure->series)->place = of_targets ? targets.count : count;
    list_sort(&figure->series, by_place);
}

size_t charting_series(struct charting *charting, const struct pairs *keys)
{
    const char *name = charting_series_key(charting), *value = name ? pairs_get(keys, name) : NULL;
    if (!charting->figure->series.count)
        list_series(charting, name);
    size_t at = 0;
    while (at + 1 < charting->figure->series.count &&
           !text_equal(charting->figure->series.items[at].value, value))
        at++;
    return at;
}

struct panel *charting_panel(struct charting *charting, const struct pairs *keys,
                             const char *metric)
{
    struct figure *figure = charting->figure;
    const char *title = keys_text(charting->selection, keys);
    size_t at =
        names_add(&charting->titles, arena_format(charting->arena, "%s\n%s", title, metric));
    return at == figure->panels.count ? figure_add_panel(figure, title) : &figure->panels.items[at];
}

struct panel *charting_curve_panel(struct charting *charting, const struct curve *curve)
{
    struct pairs keys =
        keys_without(charting->arena, &curve->keys, charting_series_key(charting), NULL);
    /* A panel has one unit, even where its series are benchmarks. */
    const char *unit = curve->meaning->unit ? curve->meaning->unit : "";
    return charting_panel(charting, &keys,
                          arena_format(charting->arena, "%s\n%s", curve->meaning->metric, unit));
}

static bool check_size(const struct charting *charting)
{
    const struct figure *figure = charting->figure;
    if (charting->too_many_series)
        return error_set(
            charting->error,
            "%s has more values than the limit of %d series in a figure; choose some with --where",
            charting_series_key(charting), CHART_SERIES_LIMIT);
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

bool chart_specify(struct arena *arena, struct specification *spec, struct error *error)
{
    const struct chart_kind *kind = kind_of(spec);
    struct chart_layout *layout = &spec->chart;
    if (kind && spec->baseline.value && !kind->takes_baseline)
        return error_set(
            error, "--baseline goes with the kinds bar, line, heatmap and forest, not with %s",
            kind->name);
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

bool chart_draw(const struct result *result, struct figure *figure, struct error *error)
{
    const struct selection *selection = result->selection;
    const struct specification *spec = selection->spec;
    const struct chart_kind *kind = kind_of(spec);
    struct charting charting = {.result = result,
                                .selection = selection,
                                .layout = &spec->chart,
                                .arena = selection->arena,
                                .figure = figure,
                                .error = error};
    *figure = (struct figure){.arena = selection->arena};
    if (spec->chart.series && takes_keys(spec->subject) &&
        !selection_need_key(selection, spec->chart.series, "--series", error))
        return false;
    if (result->curves.count && (spec->chart.x || spec->chart.y))
        return error_set(error, "a %s chart has no key on that axis; --metric names the metric",
                         spec->chart.kind);
    bool done = kind && kind->make ? kind->make(&charting) : facets_draw(&charting, kind);
    names_release(&charting.titles);
    for (size_t i = 0; charting.named_on_axes == figure->panels.count && i < figure->series.count;
         i++)
        figure->series.items[i].name = NULL;
    return done && check_size(&charting);
}

static void finish_axis(const struct axis_layout *layout, struct axis *axis)
{
    axis->log = !axis->exact && !layout->linear && (axis->log || layout->log);
    if (layout->has_range) {
        axis->low = layout->low;
        axis->high = layout->high;
    }
    if (layout->label) {
        axis->name = *layout->label ? layout->label : NULL;
        axis->better = BETTER_UNKNOWN;
    }
}

void chart_finish(const struct chart_layout *layout, struct figure *figure)
{
    FOR_EACH (panel, &figure->panels) {
        finish_axis(&layout->x_axis, &panel->x);
        finish_axis(&layout->y_axis, &panel->y);
    }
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
    if (!chart_specify(arena, spec, error))
        return NULL;
    const struct result *result = query_run(arena, sources, spec, error);
    if (!result || !chart_draw(result, figure, error))
        return NULL;
    chart_limit_panels(result->selection, figure);
    chart_finish(&spec->chart, figure);
    return result->selection;
}
