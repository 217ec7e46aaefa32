/*
 * Chooses each benchmark's metric and axes, and gives every value of the keys that are left a
 * panel.
 */
#include <math.h>

#include "report/chart/chart.h"

enum { FAILURES_NAMED = 3 };

struct groups_in {
    struct group *const *items;
    size_t count;
};

struct plan_of_chart {
    const struct chart_kind *kind;
    const struct key *axes[2], *baseline_key;
    const char *metric, *baseline;
};

struct facets {
    LIST_OF(struct facet);
};

static size_t count_values(const struct groups_in *groups, const struct key *key,
                           const char *metric)
{
    SCOPED(names) seen = {0};
    for (size_t i = 0; i < groups->count; i++)
        if (pairs_get(&groups->items[i]->keys, key->name) && group_sample(groups->items[i], metric))
            names_add(&seen, pairs_get(&groups->items[i]->keys, key->name));
    return seen.count;
}

/* The key with most values, and rather a numeric one. */
static const struct key *choose_axis(const struct charting *charting,
                                     const struct groups_in *groups,
                                     const struct plan_of_chart *plan, size_t *count)
{
    const struct key *best = NULL;
    size_t best_score = 0;
    FOR_EACH (key, &charting->selection->keys) {
        bool is_series = text_equal(key->name, charting_series_key(charting));
        size_t values = key == plan->axes[0] || key == plan->axes[1] || is_series ||
                                text_equal(key->name, "role")
                            ? 0
                            : count_values(groups, key, plan->metric);
        size_t score = values < 2 ? 0 : key->numeric ? values * 4 : values;
        if (score > best_score) {
            best = key;
            best_score = score;
            *count = values;
        }
    }
    return best;
}

/* Lists the key's values that the facet has, in their order, and gives each datum its place. */
static struct strings settle_values(struct arena *arena, struct facet *facet, const struct key *key,
                                    bool is_y)
{
    SCOPED(names) present = {0}, ordered = {0};
    struct strings values = {0};
    bool any_absent = false;
    FOR_EACH (datum, facet) {
        const char *value = key ? pairs_get(&datum->group->keys, key->name) : NULL;
        any_absent |= !value;
        if (value)
            names_add(&present, value);
    }
    for (size_t i = 0; key && i < key->values.count; i++)
        if (names_find(&present, key->values.items[i]) != NAME_ABSENT &&
            names_add(&ordered, key->values.items[i]) == values.count)
            strings_add(arena, &values, key->values.items[i]);
    if (any_absent)
        strings_add(arena, &values, NULL);
    FOR_EACH (datum, facet) {
        const char *value = key ? pairs_get(&datum->group->keys, key->name) : NULL;
        *(is_y ? &datum->y : &datum->x) = value ? names_find(&ordered, value) : values.count - 1;
    }
    return values;
}

static size_t point_number(struct arena *arena, struct names *points, const struct group *group,
                           const char *without)
{
    struct pairs rest = keys_without(arena, &group->keys, without, NULL);
    return keys_number(points, &rest);
}

static struct estimate estimate_of(const struct sample *sample, const struct sample *baseline,
                                   bool relative)
{
    if (!relative)
        return sample_median(sample);
    if (!baseline || !baseline->count || !sample->count)
        return (struct estimate){NAN, NAN, NAN};
    return sample == baseline
               ? (struct estimate){1, NAN, NAN}
               : stats_shift(baseline->values, baseline->count, sample->values, sample->count)
                     .ratio;
}

static struct facets gather(struct charting *charting, const struct groups_in *groups,
                            const struct plan_of_chart *plan)
{
    struct arena *arena = charting->arena;
    struct facets facets = {0};
    SCOPED(names) panels = {0}, points = {0};
    const struct sample **baselines = arena_new(arena, groups->count, sizeof *baselines);
    const char *baseline_key = plan->baseline_key ? plan->baseline_key->name : NULL;
    for (size_t i = 0; baseline_key && i < groups->count; i++)
        if (text_equal(pairs_get(&groups->items[i]->keys, baseline_key), plan->baseline))
            baselines[point_number(arena, &points, groups->items[i], baseline_key)] =
                group_sample(groups->items[i], plan->metric);
    for (size_t i = 0; i < groups->count; i++) {
        const struct group *group = groups->items[i];
        const struct sample *sample = group_sample(group, plan->metric);
        bool is_baseline =
            baseline_key && text_equal(pairs_get(&group->keys, baseline_key), plan->baseline);
        bool lacks_row_axis = plan->axes[0] && plan->axes[0]->kind == KEY_ROW && !group->parent;
        if (!sample || lacks_row_axis ||
            (is_baseline && plan->baseline_key != plan->axes[0] &&
             plan->baseline_key != plan->axes[1]))
            continue;
        struct pairs keys =
            keys_without(arena, &group->keys, plan->axes[0] ? plan->axes[0]->name : NULL,
                         plan->axes[1] ? plan->axes[1]->name : NULL);
        keys = keys_without(arena, &keys,
                            plan->kind->key_axes == 2 ? NULL : charting_series_key(charting), NULL);
        size_t at = keys_number(&panels, &keys);
        if (at == facets.count)
            *list_add(arena, &facets) = (struct facet){.keys = keys,
                                                       .meaning = sample->meaning,
                                                       .x_key = plan->axes[0],
                                                       .y_key = plan->axes[1],
                                                       .baseline = plan->baseline};
        const struct sample *baseline =
            baseline_key ? baselines[point_number(arena, &points, group, baseline_key)] : NULL;
        struct datum datum = {.group = group,
                              .sample = sample,
                              .series = charting_series(charting, &group->keys),
                              .estimate = estimate_of(sample, baseline, baseline_key)};
        *list_add(arena, &facets.items[at]) = datum;
    }
    return facets;
}

/* Series stand side by side, unless each has an x of its own. */
static void settle_slots(struct charting *charting, struct facet *facet)
{
    size_t series_count = charting->figure->series.count;
    facet->slots = arena_new(charting->arena, series_count, sizeof *facet->slots);
    if (facet->x_key && text_equal(facet->x_key->name, charting_series_key(charting))) {
        facet->slot_count = 1;
        return;
    }
    FOR_EACH (datum, facet)
        facet->slots[datum->series] = true;
    for (size_t series = 0; series < series_count; series++)
        facet->slots[series] = facet->slots[series] ? facet->slot_count++ : 0;
}

static void settle_range(struct facets *facets)
{
    double lowest = INFINITY, highest = -INFINITY;
    FOR_EACH (facet, facets) {
        FOR_EACH (datum, facet) {
            lowest = fmin(lowest, datum->estimate.value);
            highest = fmax(highest, datum->estimate.value);
        }
    }
    FOR_EACH (facet, facets) {
        facet->lowest = lowest;
        facet->highest = highest;
    }
}

static void draw_metric(struct charting *charting, const struct groups_in *groups,
                        struct plan_of_chart plan)
{
    size_t count = plan.axes[0] ? count_values(groups, plan.axes[0], plan.metric) : 0;
    plan.axes[0] = count ? plan.axes[0] : NULL;
    for (int axis = 0; axis < (plan.kind ? plan.kind->key_axes : 1); axis++)
        plan.axes[axis] = plan.axes[axis] || (axis == 0 && charting->layout->x)
                              ? plan.axes[axis]
                              : choose_axis(charting, groups, &plan, &count);
    if (!plan.kind)
        plan.kind = plan.axes[0] && plan.axes[0]->numeric && count >= 3 && !plan.baseline
                        ? &line_chart
                        : &bar_chart;
    if (!plan.axes[0] && plan.kind->key_axes && charting_series_key(charting))
        plan.axes[0] = selection_key(charting->selection, charting_series_key(charting));
    struct facets facets = gather(charting, groups, &plan);
    settle_range(&facets);
    FOR_EACH (facet, &facets) {
        facet->x_values = settle_values(charting->arena, facet, facet->x_key, false);
        facet->y_values = settle_values(charting->arena, facet, facet->y_key, true);
        settle_slots(charting, facet);

        struct panel *panel =
            figure_add_panel(charting->figure, keys_text(charting->selection, &facet->keys));
        panel->groups = arena_new(charting->arena, facet->count, sizeof *panel->groups);
        for (; panel->group_count < facet->count; panel->group_count++)
            panel->groups[panel->group_count] = facet->items[panel->group_count].group;
        FOR_EACH (datum, facet)
            drawn_set_estimate(panel, panel_record(panel, &datum->group->keys, facet->meaning),
                               facet->baseline ? "ratio" : "median", datum->estimate);
        plan.kind->draw(charting, facet, panel);
    }
}

static void draw_groups(struct charting *charting, const struct groups_in *groups,
                        struct plan_of_chart plan)
{
    const struct strings *metrics = &charting->selection->metrics;
    size_t first = metrics->count;
    for (size_t i = 0; i < groups->count; i++)
        FOR_EACH (sample, &groups->items[i]->samples)
            first = MIN(first, sample->metric);
    for (size_t i = first;
         i < metrics->count && (i == first || charting->selection->spec->scope.metrics.count);
         i++) {
        plan.metric = metrics->items[i];
        draw_metric(charting, groups, plan);
    }
}

/* Benchmarks without arguments make one chart, if they share their first metric. */
static bool benchmarks_go_together(const struct charting *charting)
{
    const struct selection *selection = charting->selection;
    if (text_equal(charting->layout->x, "benchmark") ||
        text_equal(charting->layout->y, "benchmark") ||
        text_equal(charting->layout->series, "benchmark"))
        return true;
    FOR_EACH (key, &selection->keys)
        if (key->kind > KEY_TARGET && key->values.count > 1 &&
            !text_equal(key->name, charting->layout->series))
            return false;
    const struct meaning *first = selection->groups.items[0]->samples.items[0].meaning;
    for (size_t i = 0; i < selection->groups.count; i++) {
        const struct meaning *own = selection->groups.items[i]->samples.items[0].meaning;
        if (!text_equal(own->metric, first->metric) || !text_equal(own->unit, first->unit) ||
            selection->groups.items[i]->keys.count > 2 + (charting->layout->series != NULL))
            return false;
    }
    return !charting->layout->x;
}

void charting_note_failures(struct charting *charting)
{
    struct strings named = {0};
    size_t count = 0;
    for (size_t i = 0; i < charting->selection->groups.count; i++) {
        const struct group *group = charting->selection->groups.items[i];
        if (!group->parent && group->failed && count++ < FAILURES_NAMED)
            strings_add_format(charting->arena, &named, "%s (%zu of %zu)",
                               keys_text(charting->selection, &group->keys), group->failed,
                               group->failed + group->ok);
    }
    if (count)
        strings_add_format(charting->arena, &charting->figure->notes,
                           count > FAILURES_NAMED ? "Failed runs: %s, and of %zu more points."
                                                  : "Failed runs: %s.",
                           strings_join(charting->arena, &named, ", "), count - FAILURES_NAMED);
}

static bool find_keys(struct charting *charting, struct plan_of_chart *plan)
{
    const struct selection *selection = charting->selection;
    const struct baseline *baseline = &selection->spec->baseline;
    const char *x = charting->layout->x, *y = charting->layout->y;
    struct error *error = charting->error;
    if (x && !(plan->axes[0] = selection_need_key(selection, x, "--x", error)))
        return false;
    if (y && !(plan->axes[1] = selection_need_key(selection, y, "--y", error)))
        return false;
    if (baseline->value &&
        !(plan->baseline_key = selection_need_key(selection, baseline->key, "--baseline", error)))
        return false;
    if (plan->kind && ((x && plan->kind->key_axes < 1) || (y && plan->kind->key_axes < 2)))
        return error_set(error, "a %s chart has no key on that axis; --metric names the metric",
                         plan->kind->name);
    return !baseline->value || (plan->baseline = key_value_named(plan->baseline_key, "--baseline",
                                                                 baseline->value, error));
}

bool facets_draw(struct charting *charting, const struct chart_kind *kind)
{
    struct plan_of_chart plan = {.kind = kind};
    if (!find_keys(charting, &plan))
        return false;
    struct group *const *groups = charting->selection->groups.items;
    bool together = benchmarks_go_together(charting);
    for (size_t first = 0, end; first < charting->selection->groups.count; first = end) {
        for (end = first; end < charting->selection->groups.count &&
                          (together || groups[end]->benchmark == groups[first]->benchmark);)
            end++;
        draw_groups(charting, &(struct groups_in){groups + first, end - first}, plan);
    }
    charting_note_failures(charting);
    return true;
}
