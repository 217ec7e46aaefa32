/* The runs of each series, counted in bins that all share. */
#include <math.h>

#include "report/chart/charting.h"

enum { LEAST_BINS = 10, MOST_BINS = 60 };

struct bins {
    double low, width;
    size_t count;
};

static struct bins choose_bins(const struct facet *facet)
{
    double low = INFINITY, high = -INFINITY, total = 0;
    FOR_EACH (datum, facet) {
        for (size_t i = 0; i < datum->sample->count; i++, total++) {
            low = fmin(low, datum->sample->values[i]);
            high = fmax(high, datum->sample->values[i]);
        }
    }
    struct bins bins = {.low = low,
                        .count = (size_t)fmin(fmax(2.5 * sqrt(total), LEAST_BINS), MOST_BINS)};
    if (high > low)
        bins.width = high / (double)bins.count - low / (double)bins.count;
    else
        bins.width = low != 0 ? fabs(low) / 100 : 1;
    return bins;
}

/* Two series can be seen through each other. More stand side by side in each bin. */
static void add_counts(const struct facet *facet, struct panel *panel, const struct datum *datum,
                       struct bins bins)
{
    double counts[MOST_BINS] = {0};
    for (size_t i = 0; i < datum->sample->count; i++)
        counts[(size_t)fmin((datum->sample->values[i] - bins.low) / bins.width,
                            (double)bins.count - 1)]++;
    for (size_t bin = 0; bin < bins.count; bin++) {
        struct mark box = {.x = bins.low + (double)bin * bins.width,
                           .x2 = bins.low + (double)(bin + 1) * bins.width,
                           .y2 = counts[bin]};
        if (!counts[bin])
            continue;
        struct extent slot = facet_slot(facet, datum->series, (double)bin + 0.5);
        struct mark bar = {.x = bins.low + slot.low * bins.width,
                           .x2 = bins.low + slot.high * bins.width,
                           .y2 = box.y2};
        if (facet->slot_count > 2)
            panel_add_bar(panel, datum->series, 0, bar);
        else
            panel_add(panel, LAYER_BOXES, datum->series, box);
        struct drawn *drawn = panel_record(panel, &datum->keys, datum->meaning);
        drawn_set(panel, drawn, "bin_low", box.x);
        drawn_set(panel, drawn, "bin_high", box.x2);
        drawn_set(panel, drawn, "runs", counts[bin]);
    }
}

static bool draw(struct charting *charting, const struct facet *facet, struct panel *panel)
{
    struct bins bins = choose_bins(facet);
    FOR_EACH (datum, facet)
        add_counts(facet, panel, datum, bins);
    charting_name_axis(charting, &panel->x, &facet->meaning);
    panel->x.hidden_grid = panel->y.from_zero = true;
    panel->y.name = "runs";
    /* Fewer would get ticks between whole runs. */
    panel->y.high = panel_extent(panel, true, false).high < 4 ? 4 : NAN;
    return true;
}

const struct chart_kind histogram_chart = {.name = "histogram", .draw = draw};
