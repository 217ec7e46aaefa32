/* What the kinds that draw facets share. */
#include <math.h>

#include "report/chart/charting.h"

#define GROUP_WIDTH 0.84

enum { MOST_MARKERS = 60 };

/* "time" for user_time and system_time, "latency" for latency_p50 and latency_p99; or NULL. */
static const char *shared_word(struct arena *arena, const struct strings *metrics)
{
    const char *first = metrics->items[0], *start_end = strrchr(first, '_');
    const char *start =
        start_end ? arena_bytes(arena, first, (size_t)(start_end - first) + 1) : NULL;
    const char *end = strchr(first, '_');
    FOR_EACH (metric, metrics) {
        start = start && text_after(*metric, start) ? start : NULL;
        end = end && text_ends_with(*metric, end) ? end : NULL;
    }
    if (start)
        return arena_bytes(arena, start, strlen(start) - 1);
    return end ? end + 1 : NULL;
}

static const char *quantity_of(const char *unit)
{
    if (text_equal(unit, "s"))
        return "time";
    if (text_equal(unit, "B"))
        return "size";
    return unit && text_ends_with(unit, "/s") ? "rate" : "value";
}

static void find_meaning(struct charting *charting, struct facet *facet)
{
    struct meaning *common = &facet->meaning;
    struct strings asked = {0};
    *common = *facet->items[0].meaning;
    FOR_EACH (datum, facet) {
        const struct meaning *own = datum->meaning;
        strings_add_once(charting->arena, &asked, own->metric);
        common->better = own->better == common->better ? common->better : BETTER_UNKNOWN;
        common->counted = text_equal(own->counted, common->counted) ? common->counted : NULL;
        common->stands_for =
            text_equal(own->stands_for, common->stands_for) ? common->stands_for : NULL;
    }
    const char *word = asked.count > 1 ? shared_word(charting->arena, &asked) : NULL;
    if (asked.count > 1 || (meaning_is_primary(facet->items[0].meaning) && !common->stands_for))
        common->metric = word ? word : quantity_of(common->unit);
}

/* Series stand side by side, unless each has an x of its own. */
static void find_slots(struct charting *charting, struct facet *facet)
{
    size_t series_count = charting->figure->series.count;
    facet->slots = arena_new(charting->arena, series_count, sizeof *facet->slots);
    if (facet->x.key && text_equal(facet->x.key->name, charting_series_key(charting))) {
        facet->slot_count = 1;
        return;
    }
    FOR_EACH (datum, facet)
        facet->slots[datum->series] = true;
    for (size_t series = 0; series < series_count; series++)
        facet->slots[series] = facet->slots[series] ? facet->slot_count++ : 0;
}

void facet_settle(struct charting *charting, struct facet *facet)
{
    find_meaning(charting, facet);
    find_slots(charting, facet);
}

void facet_value_axis(struct charting *charting, const struct facet *facet, struct panel *panel)
{
    charting_name_axis(charting, &panel->y, &facet->meaning);
    panel->y.from_zero = true;
    if (!facet->baseline)
        return;
    charting_name_ratios(charting, &panel->y, panel->y.name, facet->baseline, facet->of_speedups);
    panel_add(panel, LAYER_RULES, INK, (struct mark){.x = NAN, .y = 1, .x2 = NAN, .y2 = 1});
}

struct extent facet_slot(const struct facet *facet, size_t series, double at)
{
    double width = GROUP_WIDTH / (double)MAX(facet->slot_count, 1);
    double left = at - GROUP_WIDTH / 2 + (double)facet->slots[series] * width;
    /* A bar that stands alone needs more air than a group. */
    double air = facet->slot_count == 1 ? 0.1 * width : 0;
    return (struct extent){.low = left + air, .high = left + width - air};
}

void facet_mark_gaps(const struct charting *charting, const struct facet *facet,
                     struct panel *panel)
{
    size_t count = facet->slot_count;
    if (count < 2 || !(charting_series_are_metrics(charting) ||
                       text_equal(charting_series_key(charting), "target")))
        return;
    size_t *series = arena_new(charting->arena, count, sizeof *series);
    bool *is_filled = arena_new(charting->arena, facet->x.count * count, sizeof *is_filled);
    FOR_EACH (datum, facet) {
        series[facet->slots[datum->series]] = datum->series;
        is_filled[datum->x * count + facet->slots[datum->series]] = true;
    }
    for (size_t i = 0; i < facet->x.count * count; i++) {
        struct extent slot = facet_slot(facet, series[i % count], facet->x.items[i / count].at);
        if (!is_filled[i])
            panel_add(panel, LAYER_TEXTS, series[i % count],
                      (struct mark){.x = (slot.low + slot.high) / 2, .y = NAN, .text = "missing"});
    }
}

const char *datum_absence(const struct datum *datum)
{
    if (!isnan(datum->estimate.value))
        return NULL;
    if (!datum->group)
        return "missing";
    if (datum->sample && datum->sample->count)
        return "no ratio";
    if (datum->group->failed)
        return "failed";
    return datum->group->ok ? "missing" : "skipped";
}

bool datum_record(struct panel *panel, const struct datum *datum, const char *column, double x)
{
    struct drawn *drawn = panel_record(panel, &datum->keys, datum->meaning);
    drawn_set_estimate(panel, drawn, column, datum->estimate);
    drawn->unit = text_equal(column, "median") ? drawn->unit : NULL;
    drawn->note = datum_absence(datum);
    if (drawn->note && !isnan(x))
        panel_add(panel, LAYER_TEXTS, datum->series,
                  (struct mark){.x = x, .y = NAN, .text = drawn->note});
    return !drawn->note;
}

void datum_add_to_line(struct panel *panel, const struct facet *facet, const struct datum *datum,
                       const char *column)
{
    struct mark mark = {.x = facet->x.items[datum->x].at, .y = datum->estimate.value};
    panel->dodges = true;
    panel_add(panel, LAYER_LINE, datum->series, mark);
    if (!datum_record(panel, datum, column, mark.x))
        return;
    panel_add_upright(panel, datum->series, mark.x, datum->estimate);
    if (datum->x % (facet->x.count / MOST_MARKERS + 1))
        return;
    panel_add(panel, LAYER_POINTS, datum->series, mark);
    panel_add(panel, LAYER_VALUES, datum->series, mark);
}
