/* Chooses what the flags leave open: each benchmark's metric, its axes and its kind of chart. */
#include "report/chart/plan.h"

enum { LEAST_POINTS_OF_A_LINE = 3 };

static bool has_metric(const struct chart_plan *plan, const struct group *group)
{
    FOR_EACH (metric, &plan->metrics)
        if (group_sample(group, *metric))
            return true;
    return false;
}

static size_t count_values(const struct chart_plan *plan, const struct key *key)
{
    SCOPED(names) seen = {0};
    FOR_EACH (group, &plan->groups)
        if (pairs_get(&(*group)->keys, key->name) && has_metric(plan, *group))
            names_add(&seen, pairs_get(&(*group)->keys, key->name));
    return seen.count;
}

static bool is_taken(const struct charting *charting, const struct chart_plan *plan,
                     const struct key *key)
{
    return key == plan->axes[0] || key == plan->axes[1] || text_equal(key->name, "role") ||
           text_equal(key->name, charting_series_key(charting));
}

static bool all_have(const struct chart_plan *plan, const struct key *key)
{
    FOR_EACH (group, &plan->groups)
        if (has_metric(plan, *group) && !pairs_get(&(*group)->keys, key->name))
            return false;
    return true;
}

static bool is_of_benchmarks(const struct key *axis)
{
    return axis && axis->kind == KEY_BENCHMARK;
}

/* The key with most values, and rather a numeric one. Across benchmarks, all must have it. */
static const struct key *choose_axis(const struct charting *charting, const struct chart_plan *plan)
{
    const struct key *best = NULL;
    size_t best_score = 0;
    FOR_EACH (key, &charting->selection->keys) {
        size_t values = is_taken(charting, plan, key) ? 0 : count_values(plan, key);
        size_t score = values * (key->numeric ? 4 : 1);
        if (plan->kind && plan->kind->needs_numbers && !key->numeric)
            continue;
        if ((is_of_benchmarks(plan->axes[0]) || is_of_benchmarks(plan->axes[1])) &&
            !all_have(plan, key))
            continue;
        if (values > 1 && score > best_score) {
            best = key;
            best_score = score;
        }
    }
    return best;
}

/*
 * Panels for a key would part the benchmarks that have it from those that do not, and would cut a
 * mean over all points into several. Only --by asks for that.
 */
static void find_inner_keys(const struct charting *charting, struct chart_plan *plan)
{
    const struct strings *by = &charting->selection->spec->scope.by;
    FOR_EACH (key, &charting->selection->keys) {
        if (key->kind <= KEY_TARGET || is_taken(charting, plan, key) || key == plan->baseline_key ||
            strings_contain(by, key->name))
            continue;
        size_t values = count_values(plan, key);
        if (values == 1 && !all_have(plan, key))
            strings_add(charting->arena, &plan->fixed_keys, key->name);
        else if (values > 1 && (plan->baseline || !all_have(plan, key)))
            strings_add(charting->arena, &plan->inner_keys, key->name);
    }
}

static void settle_axes(const struct charting *charting, struct chart_plan *plan)
{
    int key_axes = plan->kind ? plan->kind->key_axes : 1;
    if (plan->axes[0] && !count_values(plan, plan->axes[0]))
        plan->axes[0] = NULL;
    if (key_axes > 0 && !plan->axes[0] && !charting->layout->x)
        plan->axes[0] = choose_axis(charting, plan);
    if (key_axes > 1 && !plan->axes[1])
        plan->axes[1] = choose_axis(charting, plan);
    if (key_axes > 1 && is_of_benchmarks(plan->axes[0]) && !plan->axes[1])
        plan->axes[1] = selection_key(charting->selection, charting_series_key(charting));
    const struct key *x = plan->axes[0];
    bool suits_line = x && x->numeric && count_values(plan, x) >= LEAST_POINTS_OF_A_LINE;
    if (!plan->kind)
        plan->kind = suits_line && !plan->baseline ? &line_chart : &bar_chart;
    if (!x && key_axes > 0 && !plan->kind->needs_numbers && charting_series_key(charting))
        plan->axes[0] = selection_key(charting->selection, charting_series_key(charting));
    if (is_of_benchmarks(x) || is_of_benchmarks(plan->axes[1]))
        find_inner_keys(charting, plan);
}

static void add_plan(const struct charting *charting, struct chart_plan plan,
                     struct chart_plans *plans)
{
    settle_axes(charting, &plan);
    *list_add(charting->arena, plans) = plan;
}

/* Without --metric, the first that these benchmarks have. */
static void add_plans(const struct charting *charting, struct chart_plan plan,
                      struct chart_plans *plans)
{
    const struct strings *metrics = &charting->selection->metrics;
    if (charting_series_are_metrics(charting) || (plan.kind && plan.kind->joins_metrics)) {
        plan.metrics = *metrics;
        add_plan(charting, plan, plans);
        return;
    }
    size_t first = metrics->count;
    FOR_EACH (group, &plan.groups)
        FOR_EACH (sample, &(*group)->samples)
            first = MIN(first, sample->metric);
    size_t end = charting->selection->spec->scope.metrics.count ? metrics->count : first + 1;
    for (size_t i = first; i < MIN(end, metrics->count); i++) {
        plan.metrics = (struct strings){.items = &metrics->items[i], .count = 1};
        add_plan(charting, plan, plans);
    }
}

/* Benchmarks without arguments make one chart, if they share their first metric. */
static bool are_alike(const struct charting *charting)
{
    const struct selection *selection = charting->selection;
    const char *series = charting->layout->series;
    FOR_EACH (key, &selection->keys)
        if (key->kind > KEY_TARGET && key->values.count > 1 && !text_equal(key->name, series))
            return false;
    const struct meaning *first = selection->groups.items[0]->samples.items[0].meaning;
    FOR_EACH (group, &selection->groups) {
        const struct meaning *own = (*group)->samples.items[0].meaning;
        if (!text_equal(own->metric, first->metric) || !text_equal(own->unit, first->unit) ||
            (*group)->keys.count > 2 + (series != NULL))
            return false;
    }
    return !charting->layout->x && !charting_series_are_metrics(charting);
}

/* Each benchmark's own metric against a baseline is the overview of them all. */
static bool wants_overview(const struct charting *charting, const struct chart_plan *plan)
{
    const struct key *benchmarks = selection_key(charting->selection, "benchmark");
    bool has_ratios =
        !plan->kind || plan->kind == &bar_chart || (plan->kind == &heatmap_chart && !plan->axes[1]);
    if (plan->axes[0] || !benchmarks || benchmarks->values.count < 2 ||
        is_taken(charting, plan, benchmarks))
        return false;
    return plan->kind == &stacked_chart ||
           (has_ratios && plan->baseline && charting->selection->aliases.count);
}

static bool find_keys(struct charting *charting, struct chart_plan *plan)
{
    const struct selection *selection = charting->selection;
    const struct baseline *baseline = &selection->spec->baseline;
    const char *const names[] = {charting->layout->x, charting->layout->y};
    struct error *error = charting->error;
    for (int axis = 0; axis < 2; axis++) {
        if (!names[axis])
            continue;
        plan->axes[axis] = selection_need_key(selection, names[axis], axis ? "--y" : "--x", error);
        if (!plan->axes[axis])
            return false;
        if (plan->kind && plan->kind->key_axes <= axis)
            return error_set(error, "a %s chart has no key on that axis; --metric names the metric",
                             plan->kind->name);
    }
    if (!baseline->value)
        return true;
    plan->baseline_key = selection_need_key(selection, baseline->key, "--baseline", error);
    if (plan->baseline_key)
        plan->baseline = key_value_named(plan->baseline_key, "--baseline", baseline->value, error);
    return plan->baseline;
}

bool chart_plans_find(struct charting *charting, const struct chart_kind *kind,
                      struct chart_plans *plans)
{
    struct groups all = selection_groups(charting->selection);
    struct chart_plan plan = {.kind = kind};
    if (!find_keys(charting, &plan))
        return false;
    if (wants_overview(charting, &plan))
        plan.axes[kind == &heatmap_chart] = selection_key(charting->selection, "benchmark");
    bool spans = chart_spans_benchmarks(charting->layout) || is_of_benchmarks(plan.axes[0]) ||
                 is_of_benchmarks(plan.axes[1]);
    if (spans)
        charting_warn_of_absent(charting);

    bool together = spans || (!(kind && kind->needs_numbers) && are_alike(charting));
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count &&
               (together || all.items[end]->benchmark == all.items[first]->benchmark))
            end++;
        plan.groups = (struct groups){.items = all.items + first, .count = end - first};
        add_plans(charting, plan, plans);
    }
    return true;
}
