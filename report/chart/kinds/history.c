/* Medians along a key, with each level as a line and each change as a rule. */
#include <math.h>

#include "report/chart/charting.h"

enum { NOTES_SHOWN = 6 };

static void add_line(struct panel *panel, size_t series, struct mark from, struct mark to)
{
    panel_add(panel, LAYER_LINE, series, from);
    panel_add(panel, LAYER_LINE, series, to);
    panel_add(panel, LAYER_LINE, series, (struct mark){NAN, NAN});
}

static void add_level(struct panel *panel, size_t series, const struct history_step *first,
                      const struct history_step *last, double level)
{
    if (first <= last)
        add_line(panel, series, (struct mark){(double)first->position - 0.5, level},
                 (struct mark){(double)last->position + 0.5, level});
}

static void add_changes(struct charting *charting, struct panel *panel, size_t series,
                        const struct history_track *track, const struct strings *labels)
{
    const struct history_step *start = track->steps.items, *end = start + track->steps.count;
    double level = track->level;
    FOR_EACH (change, &track->changes) {
        double x = (double)change->first->position - 0.5;
        add_level(panel, series, start, change->previous, change->before);
        if (change->kind == CHANGE_DRIFT)
            add_line(panel, series, (struct mark){x, change->before},
                     (struct mark){(double)change->last->position + 0.5, change->after});
        else
            panel_add(panel, LAYER_RULES, series, (struct mark){x, NAN, x, NAN});
        if (change->kind == CHANGE_EXCURSION)
            add_level(panel, series, change->first, change->last, change->after);
        bool has_end = change->kind == CHANGE_DRIFT || change->kind == CHANGE_EXCURSION;
        start = has_end ? change->last + 1 : change->first;
        level = change->kind == CHANGE_EXCURSION ? change->before : change->after;
        if (charting->figure->notes.count < NOTES_SHOWN)
            strings_add_format(charting->arena, &charting->figure->notes, "%s %s %s.",
                               keys_text(charting->selection, &track->keys),
                               change->kind == CHANGE_DRIFT ? "drifts from" : "changes at",
                               labels->items[change->first->position]);
    }
    add_level(panel, series, start, end - 1, level);
}

static void add_track(struct charting *charting, const struct history *history,
                      const struct history_track *track, const struct strings *labels)
{
    struct pairs keys =
        keys_without(charting->arena, &track->keys, charting_series_key(charting), NULL);
    size_t series = charting_series(charting, &track->keys, NULL);
    struct panel *panel = charting_panel(charting, &keys, track->meaning->metric);
    panel->wide = labels->count > 30;
    if (!panel->x.ticks.count)
        axis_of_categories(charting->figure, &panel->x,
                           name_text(charting->selection, history->along), labels);
    panel->x.is_sequence = panel->x.is_numbered = panel->dodges = true;
    charting_name_axis(charting, &panel->y, track->meaning);
    FOR_EACH (step, &track->steps) {
        panel_add(panel, labels->count > 40 ? LAYER_DOTS : LAYER_POINTS, series,
                  (struct mark){(double)step->position, step->value.value});
        panel_add_upright(panel, series, (double)step->position, step->value);
        struct pairs at = pairs_copy(charting->arena, &track->keys);
        pairs_set(charting->arena, &at, history->along, history->values.items[step->position]);
        drawn_set_estimate(panel, panel_record(panel, &at, track->meaning), "median", step->value);
    }
    add_changes(charting, panel, series, track, labels);
    if (track->follows_reference)
        strings_add_once(charting->arena, &charting->figure->notes,
                         "Values are ratios to the reference commit, times its median.");
}

static bool specify(struct arena *arena, struct specification *spec, struct error *error)
{
    (void)arena;
    spec->scope.usual = METRICS_LEADING;
    spec->along = spec->along ? spec->along : spec->chart.x;
    return spec->along ||
           error_set(error, "a history needs the key to follow, as in --along commit");
}

static bool make(struct charting *charting)
{
    const struct history *history = &charting->result->history;
    struct strings labels = {0};
    for (size_t i = 0; i < history->values.count; i++)
        strings_add(charting->arena, &labels,
                    value_text(history->selection, history->along, history->values.items[i]));
    FOR_EACH (track, &history->tracks)
        add_track(charting, history, track, &labels);
    return true;
}

const struct chart_kind history_chart = {
    .name = "history", .subject = SUBJECT_HISTORY, .specify = specify, .make = make};
