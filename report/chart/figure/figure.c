#include "report/chart/figure/figure.h"

#include <math.h>

#include "store/lib/base/text.h"

enum { MOST_OWN_TICKS = 40 };

struct figure figure_part(const struct figure *figure, size_t first, size_t count)
{
    struct figure part = *figure;
    part.panels.items += first;
    part.panels.count = MIN(count, figure->panels.count - first);
    return part;
}

struct panel *figure_add_panel(struct figure *figure, const char *title)
{
    struct panel *panel = list_add(figure->arena, &figure->panels);
    struct axis open = {.low = NAN, .high = NAN};
    *panel = (struct panel){.figure = figure, .title = title, .x = open, .y = open};
    return panel;
}

static void add_mark(struct panel *panel, struct layer wanted, struct mark mark)
{
    struct figure *figure = panel->figure;
    struct layer *layer = NULL;
    for (size_t at = panel->layers.count; !layer && at-- > 0;) {
        struct layer *own = &panel->layers.items[at];
        if (own->kind == wanted.kind && own->series == wanted.series && own->part == wanted.part)
            layer = own;
    }
    if (!layer) {
        layer = list_add(figure->arena, &panel->layers);
        *layer = wanted;
    }
    *list_add(figure->arena, layer) = mark;
    if (wanted.series != INK)
        figure->series.items[wanted.series].layers |= 1U << wanted.kind;
}

void panel_add(struct panel *panel, enum layer_kind kind, size_t series, struct mark mark)
{
    add_mark(panel, (struct layer){.kind = kind, .series = series}, mark);
}

void panel_add_bar(struct panel *panel, size_t series, size_t part, struct mark mark)
{
    add_mark(panel, (struct layer){.kind = LAYER_BARS, .series = series, .part = part}, mark);
}

static bool has_interval(struct estimate estimate)
{
    return isfinite(estimate.low) && isfinite(estimate.high) && estimate.low < estimate.high;
}

void panel_add_upright(struct panel *panel, size_t series, double x, struct estimate estimate)
{
    if (has_interval(estimate))
        panel_add(panel, LAYER_INTERVALS, series,
                  (struct mark){.x = x, .y = estimate.low, .x2 = x, .y2 = estimate.high});
}

void panel_add_level(struct panel *panel, size_t series, double y, struct estimate estimate)
{
    if (has_interval(estimate))
        panel_add(panel, LAYER_INTERVALS, series,
                  (struct mark){.x = estimate.low, .y = y, .x2 = estimate.high, .y2 = y});
}

struct drawn *panel_record(struct panel *panel, const struct pairs *keys,
                           const struct meaning *meaning)
{
    struct drawn *drawn = list_add(panel->figure->arena, &panel->values);
    *drawn = (struct drawn){.keys = *keys,
                            .metric = meaning->metric,
                            .stands_for = meaning->stands_for,
                            .unit = meaning->unit};
    return drawn;
}

void drawn_set(struct panel *panel, struct drawn *drawn, const char *column, double number)
{
    *list_add(panel->figure->arena, &drawn->numbers) =
        (struct metric){.name = column, .value = number};
}

void drawn_set_estimate(struct panel *panel, struct drawn *drawn, const char *name,
                        struct estimate estimate)
{
    struct arena *arena = panel->figure->arena;
    drawn_set(panel, drawn, name, estimate.value);
    drawn_set(panel, drawn, arena_format(arena, "%s_low", name), estimate.low);
    drawn_set(panel, drawn, arena_format(arena, "%s_high", name), estimate.high);
}

const char *axis_unit_name(struct arena *arena, const struct axis *axis, const char *scaled)
{
    static const struct pair counts[] = {
        {"k", "thousands"}, {"M", "millions"}, {"G", "billions"}, {"/s", "1/s"}};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (text_equal(scaled, counts[i].name) && !text_equal(scaled, axis->unit))
            return counts[i].value;
    return arena_text(arena, scaled);
}

bool axis_takes_range(const struct axis *axis)
{
    return !axis->exact || axis->is_numbered;
}

void axis_of_categories(struct figure *figure, struct axis *axis, const char *name,
                        const struct strings *labels)
{
    *axis = (struct axis){name, .exact = true, .hidden_grid = true, .low = -0.5,
                          .high = (double)labels->count - 0.5};
    for (size_t i = 0; i < labels->count; i++)
        *list_add(figure->arena, &axis->ticks) = (struct tick){(double)i, labels->items[i]};
}

static const char *short_number(struct arena *arena, double value, bool binary)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "", "Ki", "Mi", "Gi", "Ti"};
    double base = binary ? 1024 : 1000;
    size_t step = 0;
    for (; step < 4 && value != 0 && fmod(value, base) == 0; step++)
        value /= base;
    return arena_format(arena, "%.10g%s", value, prefixes[step + (binary ? 5 : 0)]);
}

void axis_of_numbers(struct figure *figure, struct axis *axis, const char *name,
                     const double *values, size_t count)
{
    bool binary = true, grows = count >= 3 && values[0] > 0;
    for (size_t i = 0; i < count; i++) {
        int exponent;
        binary = binary && (values[i] == 0 || frexp(values[i], &exponent) == 0.5);
        grows = grows && (i == 0 || values[i] >= 1.5 * values[i - 1] ||
                          values[count - 1] >= 100 * values[0]);
    }
    /* 1, 2, 3 grows by such factors too, but evenly. */
    axis->log = grows && values[count - 1] - values[count - 2] > 1.5 * (values[1] - values[0]);
    axis->name = name;
    axis->hidden_grid = true;
    for (size_t i = 0; count <= MOST_OWN_TICKS && i < count; i++)
        *list_add(figure->arena, &axis->ticks) =
            (struct tick){values[i], short_number(figure->arena, values[i], binary)};
}

static void widen(struct extent *extent, double value, bool positive)
{
    if (positive && value <= 0)
        return;
    extent->low = fmin(extent->low, value);
    extent->high = fmax(extent->high, value);
}

struct extent panel_extent(const struct panel *panel, bool vertical, bool positive)
{
    struct extent extent = {.low = INFINITY, .high = -INFINITY};
    FOR_EACH (layer, &panel->layers) {
        enum layer_kind kind = layer->kind;
        bool has_two_ends = kind != LAYER_LINE && kind < LAYER_DOTS;
        if (kind == LAYER_GUIDE || kind == LAYER_IDEAL || kind == LAYER_VALUES)
            continue;
        FOR_EACH (mark, layer) {
            widen(&extent, vertical ? mark->y : mark->x, positive);
            if (has_two_ends)
                widen(&extent, vertical ? mark->y2 : mark->x2, positive);
        }
    }
    return extent;
}

bool panel_spreads(const struct panel *panel, bool vertical, double factor)
{
    struct extent extent = panel_extent(panel, vertical, false);
    return extent.low > 0 && extent.high > factor * extent.low;
}
