/* One metric against another: a point for each target, with the intervals of both medians. */

#include "report/chart/chart.h"

static bool make(struct charting *charting)
{
    struct chart_flags *flags = &charting->flags;
    struct query query = {flags->query};
    /* Here --x and --y name metrics. */
    if (flags->x || flags->y) {
        query.flags.metrics = (struct strings){0};
        for (size_t axis = 0, next = 0; axis < 2; axis++) {
            const char *named = axis ? flags->y : flags->x;
            strings_add(charting->arena, &query.flags.metrics,
                        named                               ? named
                        : next < flags->query.metrics.count ? flags->query.metrics.items[next++]
                        : axis                              ? "wall_time"
                                                            : "peak_rss");
        }
        flags->x = flags->y = NULL;
    }
    if (!charting_select(charting, query))
        return false;
    const struct selection *selection = charting->selection;
    for (size_t i = 0; i < selection->groups.count; i++) {
        const struct group *group = selection->groups.items[i];
        bool named = query.flags.metrics.count > 0, is_new;
        if (group->samples.count < 2 || !group->ok)
            continue;
        const struct sample *x = &group->samples.items[named ? 0 : group->samples.count - 1],
                            *y = &group->samples.items[named];
        struct estimate across = sample_median(x), up = sample_median(y);
        struct pairs keys =
            keys_without(charting->arena, &group->keys, charting_series_key(charting), NULL);
        struct panel *panel = charting_panel(charting, keys_text(charting->arena, &keys), &is_new);
        size_t series = charting_series(charting, &group->keys);
        axis_of_metric(&panel->x, x->meaning);
        axis_of_metric(&panel->y, y->meaning);
        panel->x.from_zero = panel->y.from_zero = true;
        panel_add(charting->figure, panel, LAYER_POINTS, series,
                  (struct mark){across.value, up.value});
        panel_add_interval(charting->figure, panel, series, true, across.value, up.low, up.high);
        panel_add_interval(charting->figure, panel, series, false, up.value, across.low,
                           across.high);
    }
    charting_note_failures(charting);
    return charting->figure->panels.count ||
           error_set(charting->error, "a scatter chart needs points with two metrics; name them, "
                                      "as in --metric peak_rss,wall_time");
}

const struct chart_kind scatter_chart = {"scatter", .make = make};
