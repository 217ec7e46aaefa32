/* One metric against another: a point for each target, with the intervals of both medians. */

#include "report/chart/charting.h"

/* Here --x and --y name metrics. Where one is missing, --metric or a usual one stands in. */
static bool specify(struct arena *arena, struct specification *spec, struct error *error)
{
    const char *const named[] = {spec->chart.x, spec->chart.y}, *const usual[] = {"memory",
                                                                                  "wall_time"};
    struct strings given = spec->scope.metrics;
    (void)error;
    if (!named[0] && !named[1])
        return true;
    spec->chart.x = spec->chart.y = NULL;
    spec->scope.metrics = (struct strings){0};
    for (size_t axis = 0; axis < 2; axis++) {
        const char *other = given.count ? given.items[0] : usual[axis];
        strings_add(arena, &spec->scope.metrics, named[axis] ? named[axis] : other);
    }
    return true;
}

/* The memory, which for a server is the server's; or else the last metric. */
static const struct sample *usual_across(const struct group *group)
{
    const struct sample *memory = group_sample(group, alias_resolve(group->benchmark, "memory"));
    return memory && memory != group->samples.items
               ? memory
               : &group->samples.items[group->samples.count - 1];
}

static bool make(struct charting *charting)
{
    const struct selection *selection = charting->selection;
    for (size_t i = 0; i < selection->groups.count; i++) {
        const struct group *group = selection->groups.items[i];
        bool named = selection->spec->scope.metrics.count > 0;
        if (group->samples.count < 2 || !group->ok)
            continue;
        const struct sample *x = named ? &group->samples.items[0] : usual_across(group),
                            *y = &group->samples.items[named];
        struct estimate across = sample_median(x), up = sample_median(y);
        struct pairs keys =
            keys_without(charting->arena, &group->keys, charting_series_key(charting), NULL);
        struct panel *panel = charting_panel(charting, &keys, "");
        size_t series = charting_series(charting, &group->keys, NULL);
        charting_name_axis(charting, &panel->x, x->meaning);
        charting_name_axis(charting, &panel->y, y->meaning);
        panel->x.from_zero = panel->y.from_zero = true;
        panel_add(panel, LAYER_POINTS, series, (struct mark){across.value, up.value});
        panel_add_upright(panel, series, across.value, up);
        panel_add_level(panel, series, up.value, across);
        drawn_set_estimate(panel, panel_record(panel, &group->keys, x->meaning), "median", across);
        drawn_set_estimate(panel, panel_record(panel, &group->keys, y->meaning), "median", up);
    }
    if (selection->spec->scope.metrics.count)
        charting_warn_of_partial(charting, &selection->metrics,
                                 "a point that lacks one of the two metrics is not drawn");
    charting_note_failures(charting, &(struct strings){0});
    return charting->figure->panels.count ||
           error_set(charting->error, "a scatter chart needs points with two metrics; name them, "
                                      "as in --metric peak_rss,wall_time");
}

const struct chart_kind scatter_chart = {.name = "scatter", .specify = specify, .make = make};
