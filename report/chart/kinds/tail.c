/* A distribution against the percentiles 90, 99, 99.9 and so on, over all its runs. */
#include <math.h>

#include "report/chart/charting.h"
#include "report/stats/order.h"

#define LOG_SPREAD 10

/* The name of the percentile that one sample in so many exceeds, if it has a tick; or NULL. */
static const char *tick_label(struct arena *arena, uint64_t one_in)
{
    int nines = 0;
    if (one_in == 2)
        return "50";
    for (; one_in % 10 == 0; one_in /= 10)
        nines++;
    if (one_in != 1)
        return NULL;
    return arena_format(arena, "%.15g", 100 - pow(10, 2 - nines));
}

static void add_tick(struct arena *arena, struct axis *axis, double at, const char *label)
{
    if (!axis->ticks.count || axis->ticks.items[axis->ticks.count - 1].at < at)
        *list_add(arena, &axis->ticks) = (struct tick){.at = at, .label = label};
}

static void add_curve(struct charting *charting, const struct curve *curve)
{
    struct panel *panel = charting_curve_panel(charting, curve);
    size_t series = charting_series(charting, &curve->keys, NULL);
    FOR_EACH (step, &curve->tail) {
        const char *label = tick_label(charting->arena, step->one_in);
        order_sort(step->items, step->count);
        double least = step->items[0], greatest = step->items[step->count - 1];
        struct mark mark = {.x = (double)step->one_in, .y = order_median(step->items, step->count)};
        panel_add(panel, LAYER_LINE, series, mark);
        struct drawn *drawn = panel_record(panel, &curve->keys, curve->meaning);
        drawn_set(panel, drawn, "percentile", 100 - 100 / mark.x);
        drawn_set(panel, drawn, "median", mark.y);
        drawn_set(panel, drawn, "min", least);
        drawn_set(panel, drawn, "max", greatest);
        if (!label)
            continue;
        add_tick(charting->arena, &panel->x, mark.x, label);
        panel_add(panel, LAYER_POINTS, series, mark);
        panel_add_upright(panel, series, mark.x, (struct estimate){.low = least, .high = greatest});
    }
    charting_name_axis(charting, &panel->y, curve->meaning);
    panel->y.from_zero = true;
    panel->y.log = panel_spreads(panel, true, LOG_SPREAD);
    panel->x.name = "percentile";
    panel->x.log = panel->dodges = true;
}

static bool make(struct charting *charting)
{
    struct strings *notes = &charting->figure->notes;
    const struct curve *too_short = NULL;
    size_t short_count = 0;
    bool has_spread = false;
    if (charting->layout->x_axis.has_range)
        return error_set(charting->error,
                         "--xrange does not go with a tail chart, which ends where its samples do");
    FOR_EACH (curve, &charting->result->curves) {
        if (!curve->tail.count && !short_count++)
            too_short = curve;
        if (!curve->tail.count)
            continue;
        has_spread |= curve->tail.items[0].count > 1;
        add_curve(charting, curve);
    }
    if (short_count == charting->result->curves.count)
        return error_set(charting->error,
                         "a tail needs at least %d samples in each run; --kind cdf draws fewer",
                         2 * TAIL_LEAST_BEYOND);
    /* Below the figure, since every other kind's bars are intervals. */
    if (has_spread)
        strings_add(charting->arena, notes,
                    "Lines are the median of the runs; bars span the lowest to the highest run.");
    if (too_short)
        strings_add_format(charting->arena, notes, "Too few samples: %s%s.",
                           keys_text(charting->selection, &too_short->keys),
                           short_count > 1
                               ? arena_format(charting->arena, ", and %zu more", short_count - 1)
                               : "");
    charting_note_failures(charting, &(struct strings){0});
    return true;
}

const struct chart_kind tail_chart = {
    .name = "tail", .subject = SUBJECT_DISTRIBUTIONS, .reading = "", .make = make};
