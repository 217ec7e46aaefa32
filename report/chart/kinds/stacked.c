/* Bars made of the medians of several metrics, such as user and system time. */
#include <math.h>

#include "report/chart/charting.h"

/* The parts of one bar follow each other among the facet's data. */
struct stack {
    const struct datum *first, *end;
    struct estimate total; /* the sums of their medians and of their intervals' ends; or NaN */
    const char *absence;   /* why it has no total, or NULL */
};

static struct stack stack_from(const struct charting *charting, const struct facet *facet,
                               const struct datum *first)
{
    struct stack stack = {.first = first, .end = first};
    for (; stack.end < facet->items + facet->count && stack.end->group == first->group;
         stack.end++) {
        stack.total.value += stack.end->estimate.value;
        stack.total.low += stack.end->estimate.low;
        stack.total.high += stack.end->estimate.high;
        stack.absence = stack.absence ? stack.absence : datum_absence(stack.end);
    }
    if (!stack.absence && (size_t)(stack.end - first) < charting->figure->parts.count)
        stack.absence = "missing";
    if (stack.absence)
        stack.total = (struct estimate){.value = NAN, .low = NAN, .high = NAN};
    return stack;
}

/* What each bar is divided by: the total of the baseline's bar at its point. */
static double *find_divisors(struct charting *charting, const struct facet *facet)
{
    const char *key = charting->selection->spec->baseline.key;
    double *divisors = arena_new(charting->arena, facet->count, sizeof *divisors);
    double *totals = arena_new(charting->arena, facet->count, sizeof *totals);
    size_t *points = arena_new(charting->arena, facet->count, sizeof *points);
    SCOPED(names) seen = {0};
    for (size_t i = 0; facet->baseline && i < facet->count; i++) {
        const struct datum *datum = &facet->items[i];
        struct pairs point = keys_without(charting->arena, &datum->keys, key, NULL);
        points[i] = keys_number(&seen, &point);
        bool starts_bar = i == 0 || datum[-1].group != datum->group;
        if (starts_bar && text_equal(pairs_get(&datum->keys, key), facet->baseline))
            totals[points[i]] = stack_from(charting, facet, datum).total.value;
    }
    for (size_t i = 0; i < facet->count; i++)
        divisors[i] = facet->baseline ? totals[points[i]] : 1;
    return divisors;
}

static struct estimate divided(struct estimate estimate, double divisor)
{
    return (struct estimate){.value = estimate.value / divisor,
                             .low = estimate.low / divisor,
                             .high = estimate.high / divisor};
}

/* The known parts alone would pass for the total, so none is drawn. */
static void add_absent_stack(struct charting *charting, const struct facet *facet,
                             struct panel *panel, struct stack stack, double x)
{
    const char *note = stack.absence ? stack.absence : "no ratio";
    panel_add(panel, LAYER_TEXTS, stack.first->series,
              (struct mark){.x = x, .y = NAN, .text = note});
    FOR_EACH (metric, &charting->selection->metrics) {
        const struct sample *sample = group_sample(stack.first->group, *metric);
        struct meaning absent = {.metric = *metric, .unit = stack.first->meaning->unit};
        struct drawn *drawn =
            panel_record(panel, &stack.first->keys, sample ? sample->meaning : &absent);
        drawn_set_estimate(panel, drawn, facet->baseline ? "share" : "median",
                           divided(stack.total, NAN));
        drawn->unit = facet->baseline ? NULL : drawn->unit;
        drawn->note = note;
    }
}

static void add_stack(struct charting *charting, const struct facet *facet, struct panel *panel,
                      struct stack stack, double divisor)
{
    struct extent slot = facet_slot(facet, stack.first->series, facet->x.items[stack.first->x].at);
    double width = slot.high - slot.low, middle = slot.low + width / 2, base = 0;
    if (stack.absence || !(divisor > 0)) {
        add_absent_stack(charting, facet, panel, stack, middle);
        return;
    }
    struct estimate total = divided(stack.total, divisor);
    for (const struct datum *part = stack.first; part < stack.end; part++) {
        struct datum scaled = *part;
        scaled.estimate = divided(part->estimate, divisor);
        datum_record(panel, &scaled, facet->baseline ? "share" : "median", NAN);
        drawn_set_estimate(panel, &panel->values.items[panel->values.count - 1], "total", total);
        double top = base + scaled.estimate.value;
        panel_add_bar(panel, part->series, part->part,
                      (struct mark){.x = slot.low, .y = base, .x2 = slot.high, .y2 = top});
        base = top;
    }
    panel_add_upright(panel, INK, middle, total);
    panel_add(panel, LAYER_VALUES, INK,
              (struct mark){.x = middle, .y = total.value, .x2 = width, .y2 = total.high});
}

static bool draw(struct charting *charting, const struct facet *facet, struct panel *panel)
{
    FOR_EACH (datum, facet)
        if (datum->estimate.value < 0)
            return error_set(charting->error,
                             "%s is below zero in %s, so it cannot be stacked; "
                             "--kind bar --series metric sets the metrics side by side",
                             datum->meaning->metric, keys_text(charting->selection, &datum->keys));
    categories_name_axis(charting, &facet->x, &panel->x);
    facet_value_axis(charting, facet, panel);
    const double *divisors = find_divisors(charting, facet);
    for (const struct datum *first = facet->items; first < facet->items + facet->count;) {
        struct stack stack = stack_from(charting, facet, first);
        add_stack(charting, facet, panel, stack, divisors[first - facet->items]);
        first = stack.end;
    }
    facet_mark_gaps(charting, facet, panel);
    return true;
}

static bool specify(struct arena *arena, struct specification *spec, struct error *error)
{
    /* The metrics are the parts anyway. */
    if (text_equal(spec->chart.series, "metric"))
        spec->chart.series = NULL;
    if (!spec->scope.metrics.count)
        strings_add_all(arena, &spec->scope.metrics, &STRINGS("user_time", "system_time"));
    return spec->scope.metrics.count > 1 ||
           error_set(error, "a stacked chart needs the metrics that are its parts, as in --metric "
                            "user_time,system_time");
}

static bool make(struct charting *charting)
{
    const struct selection *selection = charting->selection;
    FOR_EACH (group, &selection->groups) {
        const struct meaning *first = (*group)->samples.items[0].meaning;
        FOR_EACH (sample, &(*group)->samples)
            if (!text_equal(sample->meaning->unit, first->unit))
                return error_set(charting->error,
                                 "%s and %s have different units, so they cannot be stacked",
                                 first->metric, sample->meaning->metric);
    }
    FOR_EACH (metric, &selection->metrics)
        strings_add(charting->arena, &charting->figure->parts, name_text(selection, *metric));
    charting_warn_of_partial(charting, &selection->metrics, "a bar that lacks a part is not drawn");
    return facets_draw(charting, &stacked_chart);
}

const struct chart_kind stacked_chart = {
    .name = "stacked",
    .key_axes = 1,
    .baseline = BASELINE_OWN,
    .joins_metrics = true,
    .has_values = true,
    .reading = "Parts are medians, and an error bar adds up the ends of their 95% intervals.",
    .specify = specify,
    .draw = draw,
    .make = make};
