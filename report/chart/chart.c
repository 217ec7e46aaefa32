#include "report/chart/chart.h"

#include "store/lib/hdf5/offer.h"

static const struct chart_kind *const kinds[] = {
    &line_chart,    &bar_chart,     &box_chart,        &histogram_chart,
    &cdf_chart,     &heatmap_chart, &scatter_chart,    &timeline_chart,
    &history_chart, &forest_chart,  &allocations_chart};

bool charting_select(struct charting *charting, struct query query)
{
    const char *const named[] = {charting->flags.x, charting->flags.y, charting->flags.series};
    query.flags.by.capacity = query.flags.by.count;
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i] && key_is_reserved(named[i]))
            strings_add(charting->arena, &query.flags.by, named[i]);
    if (!(charting->selection =
              query_select(charting->arena, charting->store, &query, charting->error)))
        return false;
    strings_add_all(charting->arena, charting->warnings, &charting->selection->warnings);
    return !charting->flags.series ||
           selection_need_key(charting->selection, charting->flags.series, "--series",
                              charting->error);
}

const char *charting_series_key(const struct charting *charting)
{
    const struct chart_flags *flags = &charting->flags;
    return flags->series ? flags->series : text_equal(flags->y, "target") ? NULL : "target";
}

/* All of the store's targets are counted, so that each looks the same in every figure. */
static void list_series(struct charting *charting, const char *name)
{
    const struct key *key =
        name && charting->selection ? selection_key(charting->selection, name) : NULL;
    struct strings values = key ? key->values : (struct strings){0}, stored = {0};
    if (key && key->kind == KEY_TARGET) {
        values = campaign_targets(charting->arena, charting->store, &stored);
        bool all_listed = true;
        for (size_t i = 0; i < key->values.count; i++)
            all_listed = all_listed && strings_contain(&values, key->values.items[i]);
        if (!all_listed)
            store_key_values(charting->store, name, charting->arena, &stored);
        values = campaign_targets(charting->arena, charting->store, &stored);
    }
    for (size_t i = 0; key && i < values.count; i++) {
        const char *shown = key_value_shown(charting->arena, name, values.items[i]);
        *list_add(charting->arena, &charting->figure->series) = (struct figure_series){
            key->kind > KEY_TARGET ? arena_format(charting->arena, "%s=%s", name, shown) : shown, i,
            key->kind == KEY_TARGET ? target_color(charting->store, values.items[i]) : NULL,
            .value = values.items[i]};
    }
    *list_add(charting->arena, &charting->figure->series) =
        (struct figure_series){.place = values.count};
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

struct panel *charting_panel(struct charting *charting, const char *title, bool *is_new)
{
    struct figure *figure = charting->figure;
    *is_new = names_add(&charting->titles, title) == figure->panels.count;
    return *is_new ? figure_add_panel(figure, title)
                   : &figure->panels.items[names_find(&charting->titles, title)];
}

bool chart_make(struct store *store, const struct chart_flags *flags, struct figure *figure,
                struct strings *warnings, struct error *error)
{
    struct charting charting = {store,  figure->arena,        *flags,
                                figure, .warnings = warnings, .error = error};
    const struct chart_kind *kind = flags->history.along ? &history_chart : NULL;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        kind = text_equal(kinds[i]->name, flags->kind) ? kinds[i] : kind;
    if (kind && flags->baseline && !kind->takes_baseline)
        return error_set(
            error, "--baseline goes with the kinds bar, line, heatmap and forest, not with %s",
            kind->name);
    bool done = kind && kind->make ? kind->make(&charting) : facets_draw(&charting, kind);
    figure->selection = charting.selection;
    names_release(&charting.titles);
    for (size_t i = 0; charting.named_on_axes == figure->panels.count && i < figure->series.count;
         i++)
        figure->series.items[i].name = NULL;
    return done &&
           (figure->panels.count ||
            error_set(error, "the selected runs have nothing to draw as this kind of chart"));
}
