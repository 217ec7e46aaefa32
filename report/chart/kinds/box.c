/* Quartiles and Tukey's whiskers, with the runs as points. */
#include <math.h>

#include "report/chart/charting.h"

#define WHISKER_REACH 1.5
#define GOLDEN_RATIO 0.618034

enum { MOST_DOTS = 200 };

static struct extent whiskers_of(const struct sample *sample, const struct summary *summary)
{
    struct extent box = {.low = summary->first_quartile, .high = summary->third_quartile};
    struct extent whiskers = box;
    double reach = WHISKER_REACH * (box.high - box.low);
    for (size_t i = 0; i < sample->count; i++) {
        double value = sample->values[i];
        if (value < box.low - reach || value > box.high + reach)
            continue;
        whiskers.low = fmin(whiskers.low, value);
        whiskers.high = fmax(whiskers.high, value);
    }
    return whiskers;
}

/* The golden ratio spreads them evenly, and the same way each time. */
static void add_dots(struct panel *panel, const struct datum *datum, struct extent slot,
                     const struct summary *summary)
{
    const struct sample *sample = datum->sample;
    for (size_t i = 0; i < sample->count; i++) {
        double value = sample->values[i], across = 0.25 + 0.5 * fmod((double)i * GOLDEN_RATIO, 1);
        if (i % (sample->count / MOST_DOTS + 1) == 0 || value == summary->min ||
            value == summary->max)
            panel_add(panel, LAYER_DOTS, datum->series,
                      (struct mark){.x = slot.low + (slot.high - slot.low) * across, .y = value});
    }
}

static void add_box(struct panel *panel, const struct datum *datum, struct extent slot)
{
    struct summary summary = sample_summary(datum->sample);
    struct extent whiskers = whiskers_of(datum->sample, &summary);
    double air = (slot.high - slot.low) * 0.1, left = slot.low + air, right = slot.high - air;
    double middle = (left + right) / 2, median = summary.median.value;
    double first = summary.first_quartile, third = summary.third_quartile;
    add_dots(panel, datum, slot, &summary);
    panel_add(panel, LAYER_BOXES, datum->series,
              (struct mark){.x = left, .y = first, .x2 = right, .y2 = third});
    panel_add(panel, LAYER_STROKES, datum->series,
              (struct mark){.x = middle, .y = whiskers.low, .x2 = middle, .y2 = first});
    panel_add(panel, LAYER_STROKES, datum->series,
              (struct mark){.x = middle, .y = third, .x2 = middle, .y2 = whiskers.high});
    panel_add(panel, LAYER_STROKES, INK,
              (struct mark){.x = left, .y = median, .x2 = right, .y2 = median});

    struct drawn *drawn = &panel->values.items[panel->values.count - 1];
    drawn_set(panel, drawn, "first_quartile", first);
    drawn_set(panel, drawn, "third_quartile", third);
    drawn_set(panel, drawn, "whisker_low", whiskers.low);
    drawn_set(panel, drawn, "whisker_high", whiskers.high);
    drawn_set(panel, drawn, "min", summary.min);
    drawn_set(panel, drawn, "max", summary.max);
}

static bool draw(struct charting *charting, const struct facet *facet, struct panel *panel)
{
    categories_name_axis(charting, &facet->x, &panel->x);
    charting_name_axis(charting, &panel->y, &facet->meaning);
    FOR_EACH (datum, facet) {
        struct extent slot = facet_slot(facet, datum->series, facet->x.items[datum->x].at);
        if (datum_record(panel, datum, "median", (slot.low + slot.high) / 2))
            add_box(panel, datum, slot);
    }
    facet_mark_gaps(charting, facet, panel);
    return true;
}

const struct chart_kind box_chart = {
    .name = "box",
    .key_axes = 1,
    .reading = "Boxes show the quartiles and the median, whiskers end at the last run within 1.5 "
               "interquartile ranges, and dots are runs.",
    .draw = draw};
