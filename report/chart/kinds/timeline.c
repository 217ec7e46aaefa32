/* A sampled series over the time of each point's latest run that has it. */

#include "report/chart/charting.h"

enum { MOST_SPANS = 1000 };

/* A long series keeps the lowest and the highest sample of each span. */
static void add_series(struct charting *charting, const struct timeline *timeline)
{
    const struct group *group = timeline->group;
    const struct series *series = timeline->series;
    struct pairs keys =
        keys_without(charting->arena, &group->keys, charting_series_key(charting), "role");
    size_t line = charting_series(charting, &group->keys, NULL),
           span = series->count / MOST_SPANS + 1;
    FOR_EACH (key, &series->keys)
        pairs_set(charting->arena, &keys, key->name, key->value);
    struct panel *panel = charting_panel(charting, &keys, series->metric);
    struct meaning meaning = {.metric = series->metric, .unit = timeline->unit};
    struct pairs all_keys =
        sampled_keys(charting->selection, group, &series->keys, charting->arena);
    charting_name_axis(charting, &panel->y, &meaning);
    charting_name_axis(charting, &panel->x, &(struct meaning){.metric = "time", .unit = "s"});
    panel->x.from_zero = panel->y.from_zero = panel->x.hidden_grid = true;
    for (size_t first = 0; first < series->count; first += span) {
        size_t lowest = first, highest = first;
        for (size_t at = first; at < first + span && at < series->count; at++) {
            lowest = series->values[at] < series->values[lowest] ? at : lowest;
            highest = series->values[at] > series->values[highest] ? at : highest;
        }
        for (size_t at = first; at < first + span; at++) {
            if (at != lowest && at != highest)
                continue;
            panel_add(panel, LAYER_LINE, line,
                      (struct mark){.x = series->time[at], .y = series->values[at]});
            struct drawn *drawn = panel_record(panel, &all_keys, &meaning);
            drawn_set(panel, drawn, "time", series->time[at]);
            drawn_set(panel, drawn, "value", series->values[at]);
        }
    }
    panel_add(panel, LAYER_POINTS, line,
              (struct mark){series->time[series->count - 1], series->values[series->count - 1]});
}

static bool make(struct charting *charting)
{
    FOR_EACH (timeline, &charting->result->timelines)
        add_series(charting, timeline);
    return true;
}

const struct chart_kind timeline_chart = {
    .name = "timeline", .subject = SUBJECT_TIMELINES, .make = make};
