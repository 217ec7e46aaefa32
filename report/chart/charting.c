/* Panels and axes, for every kind of chart. */
#include "report/chart/charting.h"

struct panel *charting_panel(struct charting *charting, const struct pairs *keys,
                             const char *metric)
{
    struct figure *figure = charting->figure;
    struct pairs identity = pairs_copy(charting->arena, keys);
    pairs_set(charting->arena, &identity, "", metric);
    size_t at = keys_number(&charting->titles, &identity);
    if (at < figure->panels.count)
        return &figure->panels.items[at];
    return figure_add_panel(figure, keys_text(charting->selection, keys));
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

/* `memory` is given in words, unless the user has named it or what it stands for. */
static const char *axis_name(const struct selection *selection, const struct meaning *meaning)
{
    const char *name = metric_text(selection, meaning);
    if (!text_equal(meaning->metric, "memory") || !aliases_find(&selection->aliases, "memory"))
        return name;
    if (!text_equal(name_text(selection, "memory"), "memory"))
        return name_text(selection, "memory");
    if (!meaning->stands_for && !text_equal(name_text(selection, "peak_rss"), "peak_rss"))
        return name_text(selection, "peak_rss");
    if (!text_equal(name, meaning_stored_name(meaning)))
        return name;
    return text_equal(name, "server_peak_rss") ? "peak memory of the server" : "peak memory";
}

void charting_name_axis(const struct charting *charting, struct axis *axis,
                        const struct meaning *meaning)
{
    axis->name = axis_name(charting->selection, meaning);
    axis->unit = meaning->unit;
    axis->counted = meaning->counted;
    axis->better = meaning->better;
}

void charting_name_ratios(const struct charting *charting, struct axis *axis, const char *metric,
                          const char *baseline, bool of_speedups)
{
    const struct selection *selection = charting->selection;
    const char *key = selection->spec->baseline.key, *side = value_text(selection, key, baseline);
    if (selection_key(selection, key)->kind > KEY_TARGET)
        side = arena_format(charting->arena, "%s=%s", name_text(selection, key), side);
    axis->name = of_speedups ? arena_format(charting->arena, "%s over %s",
                                            name_text(selection, "speed-up"), side)
                             : arena_format(charting->arena, "%s relative to %s", metric, side);
    axis->unit = NULL;
    axis->better = of_speedups ? BETTER_UNKNOWN : axis->better; /* the word says it */
    axis->of_ratios = true;
}
