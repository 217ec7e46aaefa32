/* For each allocation profile, its histogram of sizes and the heap over time. */
#include <math.h>

#include "report/chart/charting.h"

static void add_histogram(struct charting *charting, const struct profile *profile,
                          const struct pairs *keys)
{
    struct panel *panel = figure_add_panel(charting->figure, keys_text(charting->selection, keys));
    size_t series = charting_series(charting, keys, NULL);
    double powers[64], most = 0, least = INFINITY;
    size_t count = 0;
    FOR_EACH (bin, &profile->bins) {
        /* A log axis has no zero, and no end for the sizes that a trace calls large. */
        double low = fmax((double)bin->low, 8),
               high = bin->high == UINT64_MAX ? 2 * low : (double)bin->high + 1;
        panel_add(panel, LAYER_BOXES, series,
                  (struct mark){.x = low, .x2 = high, .y2 = bin->calls});
        struct drawn *drawn =
            panel_record(panel, keys, &(struct meaning){.metric = "size", .unit = "B"});
        drawn_set(panel, drawn, "bin_low", (double)bin->low);
        drawn_set(panel, drawn, "bin_high", bin->high == UINT64_MAX ? NAN : high);
        drawn_set(panel, drawn, "calls", bin->calls);
        least = fmin(least, low);
        most = fmax(most, high);
    }
    for (int power = 3; power < 64 && (ldexp(1, power - 1) < most || count < 3); power++)
        if (ldexp(1, power + 1) > least || isinf(least))
            powers[count++] = ldexp(1, power);
    axis_of_numbers(charting->figure, &panel->x, "bytes requested", powers, count);
    panel->y = (struct axis){.name = "calls", .log = true, .low = 0.5, .high = NAN};
}

static void add_heap(struct charting *charting, const struct pairs *keys, const struct series *heap)
{
    struct panel *panel = figure_add_panel(charting->figure, keys_text(charting->selection, keys));
    struct meaning meaning = {.metric = heap->metric, .unit = "B"};
    size_t series = charting_series(charting, keys, NULL);
    charting_name_axis(charting, &panel->x, &(struct meaning){.metric = "time", .unit = "s"});
    charting_name_axis(charting, &panel->y, &meaning);
    panel->x.from_zero = panel->y.from_zero = true;
    for (size_t i = 0; i < heap->count; i++) {
        panel_add(panel, LAYER_LINE, series,
                  (struct mark){.x = heap->time[i], .y = heap->values[i]});
        struct drawn *drawn = panel_record(panel, keys, &meaning);
        drawn_set(panel, drawn, "time", heap->time[i]);
        drawn_set(panel, drawn, "value", heap->values[i]);
    }
}

static bool make(struct charting *charting)
{
    FOR_EACH (profile, &charting->result->profiles) {
        struct pairs keys = keys_without(charting->arena, &profile->group->keys, "role", NULL);
        add_histogram(charting, profile, &keys);
        FOR_EACH (heap, &profile->run.results.series)
            add_heap(charting, &keys, heap);
    }
    charting->named_on_axes = charting->figure->panels.count;
    return true;
}

const struct chart_kind allocations_chart = {
    .name = "allocations", .subject = SUBJECT_PROFILES, .make = make};
