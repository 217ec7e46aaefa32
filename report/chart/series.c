/* The lines or bars that the legend names, and the place that gives each its look. */
#include "report/chart/charting.h"
#include "store/lib/hdf5/vocabulary.h"

bool charting_series_are_metrics(const struct charting *charting)
{
    return text_equal(charting->layout->series, "metric") &&
           !selection_key(charting->selection, "metric");
}

const char *charting_series_key(const struct charting *charting)
{
    const struct chart_layout *layout = charting->layout;
    if (layout->series)
        return charting_series_are_metrics(charting) ? NULL : layout->series;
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

/* All of the store's, so that each looks the same whatever a figure leaves out. */
static struct names stored_targets(const struct charting *charting)
{
    struct store *store = charting->selection->store;
    struct names targets = {0};
    struct strings stored = {0};
    FOR_EACH (batch, &store_catalogue(store)->batches)
        FOR_EACH (target, &batch->targets)
            names_add(&targets, target->name);
    store_key_values(store, "target", charting->arena, &stored);
    FOR_EACH (target, &stored)
        names_add(&targets, *target);
    return targets;
}

static const char *series_name(const struct charting *charting, const struct key *key,
                               const char *value)
{
    const struct selection *selection = charting->selection;
    if (!key)
        return name_text(selection, value);
    const char *shown = value_text(selection, key->name, value);
    if (key->kind <= KEY_TARGET)
        return shown;
    return arena_format(charting->arena, "%s=%s", name_text(selection, key->name), shown);
}

/* Other series than targets take the colours that the targets leave. The last has no key. */
static void list_series(struct charting *charting)
{
    struct figure *figure = charting->figure;
    const struct key *key = selection_key(charting->selection, charting_series_key(charting));
    struct strings values = key ? key->values : (struct strings){0};
    if (charting_series_are_metrics(charting))
        values = charting->selection->metrics;
    bool of_targets = key && key->kind == KEY_TARGET;
    SCOPED(names) targets = stored_targets(charting);
    size_t first = targets.count > 1 && values.count ? targets.count : 0;
    charting->too_many_series = values.count > CHART_SERIES_LIMIT;
    for (size_t i = 0; i < values.count && !charting->too_many_series; i++) {
        const char *value = values.items[i];
        size_t place = of_targets ? names_add(&targets, value) : first + i;
        *list_add(charting->arena, &figure->series) = (struct figure_series){
            .name = series_name(charting, key, value),
            .value = value,
            .place = place,
            .pattern = of_targets ? place : i,
            .color = of_targets ? target_color(charting->selection->store, value) : NULL};
    }
    *list_add(charting->arena, &figure->series) =
        (struct figure_series){.place = of_targets ? targets.count : first + values.count,
                               .pattern = of_targets ? targets.count : values.count};
}

size_t charting_series(struct charting *charting, const struct pairs *keys, const char *metric)
{
    const char *key = charting_series_key(charting), *value = key ? pairs_get(keys, key) : NULL;
    if (charting_series_are_metrics(charting))
        value = metric;
    if (!charting->figure->series.count)
        list_series(charting);
    size_t at = 0;
    while (at + 1 < charting->figure->series.count &&
           !text_equal(charting->figure->series.items[at].value, value))
        at++;
    return at;
}
