/* Each ratio to the baseline with its interval, a line for each point. */
#include <math.h>

#include "report/chart/charting.h"

/* The share of a line's height over which its candidates spread. */
#define SPREAD 0.9

/* The first point stands at the top. Returns each contrast's place on the axis. */
static size_t *name_rows(struct charting *charting, const struct contrasts *contrasts,
                         struct axis *axis)
{
    size_t *places = arena_new(charting->arena, contrasts->lines.count, sizeof *places);
    SCOPED(names) rows = {0};
    struct strings labels = {0}, fixed = {0};
    FOR_EACH (key, &charting->selection->keys)
        if (key->kind > KEY_TARGET && key->values.count == 1)
            strings_add(charting->arena, &fixed, key->name);
    charting_note_fixed(charting, selection_groups(charting->selection), &fixed);
    for (size_t i = contrasts->lines.count; i-- > 0;) {
        struct pairs keys = {0};
        FOR_EACH (key, &contrasts->lines.items[i].keys)
            if (!text_equal(key->name, contrasts->key) && !strings_contain(&fixed, key->name))
                *list_add(charting->arena, &keys) = *key;
        places[i] = keys_number(&rows, &keys);
        if (places[i] == labels.count)
            strings_add(charting->arena, &labels, keys_text(charting->selection, &keys));
    }
    axis_of_categories(charting->figure, axis, NULL, &labels);
    axis->lines_each = (double)contrasts->candidates.count / 2;
    return places;
}

static void add_ratio(struct charting *charting, struct panel *panel, const struct contrast *line,
                      struct estimate ratio, double y)
{
    size_t series = charting_series(charting, &line->keys, NULL);
    struct drawn *drawn = panel_record(panel, &line->keys, line->meaning);
    drawn_set_estimate(panel, drawn, "ratio", ratio);
    drawn->unit = NULL;
    if (isnan(ratio.value)) {
        drawn->note = line->after.count ? "no ratio" : verdict_names[line->verdict];
        panel_add(panel, LAYER_TEXTS, series, (struct mark){.x = NAN, .y = y, .text = drawn->note});
        return;
    }
    panel_add(panel, LAYER_POINTS, series, (struct mark){.x = ratio.value, .y = y});
    panel_add_level(panel, series, y, ratio);
}

/* The contrasts are those of one metric. */
static void add_panel(struct charting *charting, const struct contrasts *contrasts)
{
    struct panel *panel = figure_add_panel(charting->figure, NULL);
    const struct overall *overall = &contrasts->overalls.items[0];
    const size_t *places = name_rows(charting, contrasts, &panel->y);
    double step = SPREAD / (double)(contrasts->candidates.count + 1);
    for (size_t i = 0; i < contrasts->lines.count; i++) {
        const struct contrast *line = &contrasts->lines.items[i];
        size_t within = strings_place(&contrasts->candidates, line->candidate) + 1;
        add_ratio(charting, panel, line, overall_line_ratio(overall, line),
                  (double)places[i] + SPREAD / 2 - step * (double)within);
    }
    panel_add(panel, LAYER_RULES, INK, (struct mark){.x = 1, .y = NAN, .x2 = 1, .y2 = NAN});
    panel->x.better = overall->meaning->better;
    charting_name_ratios(charting, &panel->x,
                         name_text(charting->selection, overall->meaning->metric),
                         contrasts->baseline, overall->is_speedup);
    panel->x.log = panel->wide = true;
}

static bool specify(struct arena *arena, struct specification *spec, struct error *error)
{
    (void)arena;
    spec->scope.usual = METRICS_JUDGED;
    spec->chart.series = spec->baseline.key;
    return spec->baseline.value || error_set(error, "a forest chart needs --baseline KEY=VALUE");
}

static bool make(struct charting *charting)
{
    const struct contrasts *contrasts = &charting->result->contrasts;
    struct contrast_lists metrics = contrasts_by_metric(contrasts, 0, contrasts->lines.count);
    FOR_EACH (lines, &metrics) {
        struct contrasts part = contrasts_part(contrasts, lines);
        add_panel(charting, &part);
    }
    if (charting->selection->spec->scope.metrics.count)
        charting_warn_of_absent(charting);
    charting_note_failures(charting, &(struct strings){0});
    return true;
}

const struct chart_kind forest_chart = {.name = "forest",
                                        .subject = SUBJECT_CONTRASTS,
                                        .baseline = BASELINE_AS_RATIOS,
                                        .specify = specify,
                                        .make = make};
