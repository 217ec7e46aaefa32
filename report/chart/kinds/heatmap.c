/* A metric over two arguments. Each cell says its value, as far as there is room. */
#include <math.h>

#include "report/chart/charting.h"
#include "store/lib/notation/color.h"
#include "store/lib/notation/scale.h"

#define HALF_CELL 0.49

enum {
    MOST_NARROW_COLUMNS = 6,
    PALEST = 0xf1f7fb,
    DARKEST = 0x08306b,
    FAILED = 0xdddddd,
    WHITE = 0xffffff
};

/* From 0 to 1. A shade means the same in each panel. */
static double darkness(struct extent range, double value)
{
    if (range.high <= range.low)
        return 0.5;
    return range.low > 0 ? log(value / range.low) / log(range.high / range.low)
                         : (value - range.low) / (range.high - range.low);
}

static void add_cell(const struct facet *facet, struct panel *panel, const struct datum *datum,
                     double divisor)
{
    double x = facet->x.items[datum->x].at, y = facet->y.items[datum->y].at;
    struct mark cell = {.x = x - HALF_CELL,
                        .y = y - HALF_CELL,
                        .x2 = x + HALF_CELL,
                        .y2 = y + HALF_CELL,
                        .rgb = FAILED};
    struct mark text = {.x = x, .y = y, .text = datum_absence(datum)};
    if (datum_record(panel, datum, facet->baseline ? "ratio" : "median", NAN)) {
        double scaled = datum->estimate.value / divisor,
               share = darkness(facet->range, datum->estimate.value);
        cell.rgb = color_mix(PALEST, DARKEST, share);
        text.rgb = share > 0.5 ? WHITE : 0;
        text.text =
            arena_format(panel->figure->arena, fabs(scaled) < 999.5 ? "%.3g" : "%.0f", scaled);
    }
    panel_add(panel, LAYER_CELLS, INK, cell);
    panel_add(panel, LAYER_TEXTS, INK, text);
}

static void note_shades(struct charting *charting, const struct facet *facet, struct scale scale)
{
    struct arena *arena = charting->arena;
    struct axis shades = {0};
    struct strbuf note = {0};
    charting_name_axis(charting, &shades, &facet->meaning);
    if (facet->baseline)
        charting_name_ratios(charting, &shades, shades.name, facet->baseline, facet->of_speedups);
    strbuf_add(&note, shades.name);
    if (*scale.label)
        strbuf_format(&note, " in %s", axis_unit_name(arena, &shades, scale.label));
    strbuf_format(&note, ": from %.3g (pale) to %.3g (dark)", facet->range.low / scale.divisor,
                  facet->range.high / scale.divisor);
    if (shades.better)
        strbuf_format(&note, "; %s is better", direction_name(shades.better));
    strbuf_add_char(&note, '.');
    strings_add_once(arena, &charting->figure->shades, strbuf_finish(&note, arena));
}

static bool draw(struct charting *charting, const struct facet *facet, struct panel *panel)
{
    struct scale scale =
        counted_scale(facet->baseline ? NULL : facet->meaning.unit, facet->meaning.counted,
                      fmax(fabs(facet->range.low), fabs(facet->range.high)));
    categories_name_axis(charting, &facet->x, &panel->x);
    categories_name_rows(charting, &facet->y, &panel->y);
    charting->figure->reading =
        facet->baseline ? "Cells are ratios to the baseline." : "Cells are medians.";
    panel->wide = facet->x.count > MOST_NARROW_COLUMNS;
    FOR_EACH (datum, facet)
        add_cell(facet, panel, datum, scale.divisor);
    if (facet->range.low <= facet->range.high)
        note_shades(charting, facet, scale);
    return true;
}

const struct chart_kind heatmap_chart = {.name = "heatmap",
                                         .key_axes = 2,
                                         .baseline = BASELINE_AS_RATIOS,
                                         .has_values = true,
                                         .draw = draw};
