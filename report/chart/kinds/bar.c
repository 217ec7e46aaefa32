/* Grouped bars with error bars. Ratios close with their geometric mean, which stands apart. */
#include <math.h>

#include "report/chart/charting.h"

/* Between the last category and the mean. A category is 1 wide. */
#define MEAN_GAP 0.5
/* A ratio that is so many times all the lower ones would flatten them. */
#define DWARFING 4.0

static void add_bar(const struct charting *charting, struct panel *panel, size_t series,
                    struct extent slot, struct estimate estimate)
{
    const struct axis_layout *y = &charting->layout->y_axis;
    double middle = (slot.low + slot.high) / 2;
    /* A log scale has no zero, and there a ratio and its inverse should look alike. */
    double base = panel->y.of_ratios && y->log && !y->linear ? 1 : 0;
    panel_add_bar(panel, series, 0,
                  (struct mark){.x = slot.low, .y = base, .x2 = slot.high, .y2 = estimate.value});
    panel_add_upright(panel, INK, middle, estimate);
    panel_add(panel, LAYER_VALUES, INK,
              (struct mark){.x = middle,
                            .y = estimate.value,
                            .x2 = slot.high - slot.low,
                            .y2 = fmax(base, estimate.high)});
}

static void add_mean(struct charting *charting, const struct facet *facet, struct panel *panel,
                     const struct datum *first, const struct overall *overall)
{
    struct extent slot = facet_slot(facet, first->series, panel->x.high - 0.5);
    struct pairs keys = pairs_copy(charting->arena, &facet->keys);
    const char *series_key = charting_series_key(charting);
    pairs_set(charting->arena, &keys, facet->x.key->name, "geomean");
    if (series_key && pairs_get(&first->keys, series_key))
        pairs_set(charting->arena, &keys, series_key, pairs_get(&first->keys, series_key));

    struct drawn *drawn =
        panel_record(panel, &keys, &(struct meaning){.metric = overall->meaning->metric});
    drawn_set_estimate(panel, drawn, "ratio", overall->ratio);
    drawn_set(panel, drawn, "points", (double)overall->lines.count);
    drawn->is_mean = true;
    if (overall->lines.count)
        add_bar(charting, panel, first->series, slot, overall->ratio);
    else
        panel_add(panel, LAYER_TEXTS, first->series,
                  (struct mark){.x = (slot.low + slot.high) / 2, .y = NAN, .text = "no mean"});
}

static void tell_left_out(struct charting *charting, const struct contrasts *ratios)
{
    struct arena *arena = charting->arena;
    const char *points = overalls_left_out(ratios, NULL);
    if (!points)
        return;
    strings_add_once(arena, &charting->figure->notes,
                     arena_format(arena, "The geometric mean leaves out %s.", points));
    strings_add_once(arena, &charting->selection->warnings,
                     arena_format(arena, "the geometric mean leaves out %s", points));
}

/* Candidates have their means over the same points. Other series are on their own. */
static void add_mean_of_series(struct charting *charting, const struct facet *facet,
                               struct panel *panel, size_t series)
{
    struct contrasts ratios = facet->ratios;
    struct contrast_list lines = {0};
    const struct datum *first = NULL;
    FOR_EACH (datum, facet) {
        if (datum->series == series) {
            first = first ? first : datum;
            *list_add(charting->arena, &lines) = datum->line;
        }
    }
    if (!first)
        return;
    if (!text_equal(charting_series_key(charting), ratios.key))
        ratios = contrasts_part(&facet->ratios, &lines);
    FOR_EACH (overall, &ratios.overalls)
        if (text_equal(overall->candidate, first->line->candidate))
            add_mean(charting, facet, panel, first, overall);
    tell_left_out(charting, &ratios);
}

static void add_means(struct charting *charting, const struct facet *facet, struct panel *panel)
{
    double border = panel->x.high + MEAN_GAP / 2;
    panel->x.high += MEAN_GAP + 1;
    *list_add(charting->arena, &panel->x.ticks) = (struct tick){
        .at = panel->x.high - 0.5, .label = name_text(charting->selection, "geomean")};
    panel_add(panel, LAYER_GUIDE, INK,
              (struct mark){.x = border, .y = NAN, .x2 = border, .y2 = NAN});
    for (size_t series = 0; series < charting->figure->series.count; series++)
        add_mean_of_series(charting, facet, panel, series);
}

static int by_falling_value(const void *left, const void *right)
{
    const struct estimate *a = left, *b = right;
    return COMPARE(b->value, a->value);
}

/* The height of all but the few ratios that dwarf the rest, or 0. No mean is cut. */
static double height_worth_showing(struct arena *arena, const struct facet *facet)
{
    LIST(struct estimate) ratios = {0};
    double needed = 1, found = 0;
    FOR_EACH (datum, facet)
        if (!isnan(datum->estimate.value))
            *list_add(arena, &ratios) = datum->estimate;
    FOR_EACH (overall, &facet->ratios.overalls)
        needed = fmax(needed, fmax(overall->ratio.value, overall->ratio.high));
    list_sort(&ratios, by_falling_value);
    for (size_t cut = ratios.count; cut-- > 1 && !found;) {
        needed = fmax(needed, fmax(ratios.items[cut].value, ratios.items[cut].high));
        bool are_few = 4 * cut <= ratios.count;
        if (are_few && ratios.items[0].value > DWARFING * needed &&
            ratios.items[cut - 1].value > DWARFING / 2 * needed)
            found = needed;
    }
    return found;
}

static bool draw(struct charting *charting, const struct facet *facet, struct panel *panel)
{
    const char *x = facet->x.key ? facet->x.key->name : NULL;
    bool has_mean = facet->baseline && facet->x.count > 1 && !text_equal(x, facet->ratios.key) &&
                    !text_equal(x, charting_series_key(charting));
    categories_name_axis(charting, &facet->x, &panel->x);
    facet_value_axis(charting, facet, panel);
    FOR_EACH (datum, facet) {
        struct extent slot = facet_slot(facet, datum->series, facet->x.items[datum->x].at);
        if (datum_record(panel, datum, facet->baseline ? "ratio" : "median",
                         (slot.low + slot.high) / 2))
            add_bar(charting, panel, datum->series, slot, datum->estimate);
    }
    facet_mark_gaps(charting, facet, panel);
    panel->x.is_sequence &= !has_mean;
    if (has_mean)
        add_means(charting, facet, panel);
    if (facet->baseline)
        panel->y.worth_showing = height_worth_showing(charting->arena, facet);
    return true;
}

const struct chart_kind bar_chart = {
    .name = "bar", .key_axes = 1, .baseline = BASELINE_AS_RATIOS, .has_values = true, .draw = draw};
