/* Sorts the points into panels: one for each value of the keys that are on no axis. */
#include <math.h>

#include "report/chart/plan.h"

struct sorting {
    struct charting *charting;
    const struct chart_plan *plan;
    struct names panels;
    LIST_OF(struct facet);
};

static bool has_ratios(const struct chart_plan *plan)
{
    return plan->baseline && plan->kind->baseline == BASELINE_AS_RATIOS;
}

static bool is_in_panel(const struct sorting *sorting, const char *key)
{
    const struct chart_plan *plan = sorting->plan;
    for (size_t axis = 0; axis < COUNT_OF(plan->axes); axis++)
        if (plan->axes[axis] && text_equal(plan->axes[axis]->name, key))
            return true;
    return strings_contain(&plan->inner_keys, key) || strings_contain(&plan->fixed_keys, key) ||
           (plan->kind->key_axes < 2 && text_equal(key, charting_series_key(sorting->charting)));
}

static void add_datum(struct sorting *sorting, struct datum datum)
{
    struct arena *arena = sorting->charting->arena;
    const struct chart_plan *plan = sorting->plan;
    const struct key *x = plan->axes[0];
    if (x && x->kind == KEY_ROW && !pairs_get(&datum.keys, x->name))
        return;
    struct pairs keys = {0};
    FOR_EACH (key, &datum.keys)
        if (!is_in_panel(sorting, key->name))
            *list_add(arena, &keys) = *key;
    /* An axis has one unit. */
    struct pairs identity = pairs_copy(arena, &keys);
    if (!has_ratios(plan) && !plan->kind->needs_numbers && datum.meaning->unit)
        pairs_set(arena, &identity, "", datum.meaning->unit);
    size_t at = keys_number(&sorting->panels, &identity);
    if (at == sorting->count)
        *list_add(arena, sorting) = (struct facet){
            .keys = keys, .x.key = x, .y.key = plan->axes[1], .baseline = plan->baseline};
    datum.series = charting_series(sorting->charting, &datum.keys, datum.meaning->metric);
    datum.part = strings_place(&plan->metrics, datum.meaning->metric);
    *list_add(arena, &sorting->items[at]) = datum;
}

static struct datum datum_of(const struct group *group, const struct sample *sample)
{
    return (struct datum){.keys = group->keys,
                          .meaning = sample->meaning,
                          .group = group,
                          .sample = sample,
                          .estimate = sample_median(sample)};
}

static void add_medians(struct sorting *sorting)
{
    FOR_EACH (group, &sorting->plan->groups)
        FOR_EACH (metric, &sorting->plan->metrics)
            if (group_sample(*group, *metric))
                add_datum(sorting, datum_of(*group, group_sample(*group, *metric)));
}

/* Where its key is on an axis, the baseline has a place of its own, at 1. */
static void add_baselines(struct sorting *sorting, const char *metric)
{
    const struct chart_plan *plan = sorting->plan;
    if (plan->baseline_key != plan->axes[0] && plan->baseline_key != plan->axes[1])
        return;
    FOR_EACH (group, &plan->groups) {
        const struct sample *sample = group_sample(*group, metric);
        if (!sample ||
            !text_equal(pairs_get(&(*group)->keys, plan->baseline_key->name), plan->baseline))
            continue;
        struct datum datum = datum_of(*group, sample);
        datum.estimate =
            (struct estimate){.value = sample->count ? 1 : NAN, .low = NAN, .high = NAN};
        add_datum(sorting, datum);
    }
}

static bool add_ratios(struct sorting *sorting, const char *metric, struct contrasts *contrasts)
{
    const struct chart_plan *plan = sorting->plan;
    struct rivalry rivalry = {.groups = plan->groups,
                              .key = plan->baseline_key->name,
                              .baseline = plan->baseline,
                              .metric = metric,
                              .in_one_mean = true};
    if (!contrasts_among(sorting->charting->selection, rivalry, contrasts,
                         sorting->charting->error))
        return false;
    add_baselines(sorting, metric);
    FOR_EACH (line, &contrasts->lines)
        add_datum(sorting, (struct datum){.keys = line->keys,
                                          .meaning = line->meaning,
                                          .group = line->after.group,
                                          .sample = group_sample(line->after.group, metric),
                                          .line = line});
    return true;
}

/* Only a panel's own lines tell whether its ratios must be turned to one direction. */
static void take_ratios(struct arena *arena, const struct contrasts *whole, struct facet *facet)
{
    struct contrast_list lines = {0};
    FOR_EACH (datum, facet)
        if (datum->line)
            *list_add(arena, &lines) = datum->line;
    facet->ratios = contrasts_part(whole, &lines);
    FOR_EACH (datum, facet) {
        FOR_EACH (overall, &facet->ratios.overalls) {
            if (!datum->line || !text_equal(overall->candidate, datum->line->candidate) ||
                !text_equal(overall->meaning->metric, datum->meaning->metric))
                continue;
            datum->estimate = overall_line_ratio(overall, datum->line);
            facet->of_speedups |= overall->is_speedup;
        }
    }
}

/* Over the facets whose values can be compared with this one's. */
static struct extent range_of(const struct sorting *sorting, const struct facet *own)
{
    struct extent range = {.low = INFINITY, .high = -INFINITY};
    FOR_EACH (facet, sorting) {
        if (!has_ratios(sorting->plan) &&
            !text_equal(facet->items[0].meaning->unit, own->items[0].meaning->unit))
            continue;
        FOR_EACH (datum, facet) {
            range.low = fmin(range.low, datum->estimate.value);
            range.high = fmax(range.high, datum->estimate.value);
        }
    }
    return range;
}

static void list_groups(struct arena *arena, const struct facet *facet, struct panel *panel)
{
    panel->groups = arena_new(arena, facet->count, sizeof *panel->groups);
    FOR_EACH (datum, facet)
        if (datum->group &&
            (!panel->group_count || panel->groups[panel->group_count - 1] != datum->group))
            panel->groups[panel->group_count++] = datum->group;
}

static int by_place_on_x(const void *left, const void *right)
{
    const struct datum *a = left, *b = right;
    if (a->x != b->x)
        return COMPARE(a->x, b->x);
    if (a->y != b->y)
        return COMPARE(a->y, b->y);
    return a->series != b->series ? COMPARE(a->series, b->series) : COMPARE(a->part, b->part);
}

static bool draw_facet(struct charting *charting, const struct chart_plan *plan,
                       struct facet *facet)
{
    const struct strings none = {0};
    bool lists_benchmarks = plan->axes[1] && plan->axes[1]->kind == KEY_BENCHMARK;
    categories_find(charting, facet, false, lists_benchmarks ? &none : &plan->inner_keys);
    categories_find(charting, facet, true, lists_benchmarks ? &plan->inner_keys : &none);
    list_sort(facet, by_place_on_x);
    facet_settle(charting, facet);
    struct panel *panel =
        figure_add_panel(charting->figure, keys_text(charting->selection, &facet->keys));
    list_groups(charting->arena, facet, panel);
    return plan->kind->draw(charting, facet, panel);
}

static bool draw_plan(struct charting *charting, const struct chart_plan *plan)
{
    struct sorting sorting = {.charting = charting, .plan = plan};
    struct contrasts contrasts = {0};
    bool done = true;
    if (!has_ratios(plan))
        add_medians(&sorting);
    for (size_t i = 0; done && has_ratios(plan) && i < plan->metrics.count; i++)
        done = add_ratios(&sorting, plan->metrics.items[i], &contrasts);
    names_release(&sorting.panels);
    for (size_t i = 0; done && has_ratios(plan) && i < sorting.count; i++)
        take_ratios(charting->arena, &contrasts, &sorting.items[i]);

    struct extent range = {0};
    for (size_t i = 0; done && i < sorting.count; i++) {
        const struct facet *facet = &sorting.items[i];
        if (i == 0 || !text_equal(facet[-1].items[0].meaning->unit, facet->items[0].meaning->unit))
            range = range_of(&sorting, facet);
        sorting.items[i].range = range;
        done = draw_facet(charting, plan, &sorting.items[i]);
    }
    charting_note_fixed(charting, plan->groups, &plan->fixed_keys);
    return done;
}

static bool lacks_numbers(const struct chart_plan *plan)
{
    return plan->kind->needs_numbers && !(plan->axes[0] && plan->axes[0]->numeric);
}

static void add_benchmarks(struct arena *arena, const struct chart_plan *plan,
                           struct strings *names)
{
    FOR_EACH (group, &plan->groups)
        strings_add_once(arena, names, (*group)->benchmark->name);
}

bool facets_draw(struct charting *charting, const struct chart_kind *kind)
{
    struct arena *arena = charting->arena;
    struct chart_plans plans = {0};
    struct strings left_out = {0};
    if (!chart_plans_find(charting, kind, &plans))
        return false;
    FOR_EACH (plan, &plans) {
        size_t panels = charting->figure->panels.count;
        if (!lacks_numbers(plan) && !draw_plan(charting, plan))
            return false;
        if (charting->figure->panels.count == panels && (lacks_numbers(plan) || has_ratios(plan)))
            add_benchmarks(arena, plan, &left_out);
    }
    const char *want = kind && kind->needs_numbers ? "no numeric argument to follow"
                                                   : "nothing to set against the baseline";
    if (left_out.count && !charting->figure->panels.count)
        return error_set(charting->error, "the selected runs have %s", want);
    if (left_out.count)
        strings_add_format(arena, &charting->selection->warnings,
                           "the figure leaves out the benchmarks that have %s: %s", want,
                           strings_some(arena, &left_out));
    charting_note_failures(charting, &left_out);
    return true;
}
