/* A metric over an argument: a line for each series, with intervals. */
#include "report/chart/charting.h"

#define LOG_SPREAD 50

static bool draw(struct charting *charting, const struct facet *facet, struct panel *panel)
{
    if (!categories_place_numbers(charting, &facet->x, &panel->x))
        categories_name_axis(charting, &facet->x, &panel->x);
    facet_value_axis(charting, facet, panel);
    FOR_EACH (datum, facet)
        datum_add_to_line(panel, facet, datum, facet->baseline ? "ratio" : "median");
    panel->y.log = panel_spreads(panel, true, LOG_SPREAD);
    return true;
}

const struct chart_kind line_chart = {.name = "line",
                                      .key_axes = 1,
                                      .baseline = BASELINE_AS_RATIOS,
                                      .has_values = true,
                                      .draw = draw};
