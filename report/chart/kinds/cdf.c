/* The share of each series' runs, or of its samples, at or below each value. */
#include "report/chart/charting.h"
#include "report/stats/order.h"

#define LOG_SPREAD 50

enum { MOST_STEPS = 500 };

/* From the share that the line has reached, up to that of the values up to this one. */
static void add_step(struct panel *panel, const struct datum *of, double value, double from,
                     double to)
{
    panel_add(panel, LAYER_LINE, of->series, (struct mark){.x = value, .y = 100 * from});
    panel_add(panel, LAYER_LINE, of->series, (struct mark){.x = value, .y = 100 * to});
    struct drawn *drawn = panel_record(panel, &of->keys, of->meaning);
    drawn_set(panel, drawn, "value", value);
    drawn_set(panel, drawn, "share", to);
}

static struct axis axis_of_shares(const char *name)
{
    return (struct axis){.name = name, .unit = "%", .low = 0, .high = 102};
}

static bool draw(struct charting *charting, const struct facet *facet, struct panel *panel)
{
    FOR_EACH (datum, facet) {
        size_t count = datum->sample->count;
        double *sorted = values_copy(datum->sample->values, count), reached = 0;
        order_sort(sorted, count);
        for (size_t at = 0; at < count; at++) {
            if (at % (count / MOST_STEPS + 1) && at + 1 < count)
                continue;
            add_step(panel, datum, sorted[at], reached, (double)(at + 1) / (double)count);
            reached = (double)(at + 1) / (double)count;
        }
        if (count)
            panel_add(panel, LAYER_POINTS, datum->series,
                      (struct mark){.x = datum->estimate.value, .y = 50});
        free(sorted);
    }
    charting_name_axis(charting, &panel->x, &facet->meaning);
    panel->y = axis_of_shares("share of runs");
    return true;
}

static void add_curve(struct charting *charting, const struct curve *curve)
{
    const struct histogram *samples = &curve->pooled;
    struct panel *panel = charting_curve_panel(charting, curve);
    struct datum of = {.keys = curve->keys,
                       .meaning = curve->meaning,
                       .series = charting_series(charting, &curve->keys, NULL)};
    double total = (double)samples->total;
    uint64_t below = 0;
    FOR_EACH (bin, samples) {
        add_step(panel, &of, bin->value, (double)below / total,
                 (double)(below + bin->count) / total);
        below += bin->count;
    }
    panel_add(panel, LAYER_POINTS, of.series,
              (struct mark){.x = histogram_percentile(samples, 2), .y = 50});
    charting_name_axis(charting, &panel->x, curve->meaning);
    panel->x.log = panel_spreads(panel, false, LOG_SPREAD);
    panel->y = axis_of_shares("share of samples");
}

static bool make(struct charting *charting)
{
    if (!charting->result->curves.count)
        return facets_draw(charting, &cdf_chart);
    FOR_EACH (curve, &charting->result->curves)
        add_curve(charting, curve);
    charting_note_failures(charting, &(struct strings){0});
    return true;
}

const struct chart_kind cdf_chart = {.name = "cdf",
                                     .subject = SUBJECT_VALUES,
                                     .reading = "Markers are medians.",
                                     .draw = draw,
                                     .make = make};
