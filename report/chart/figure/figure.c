#include "report/chart/figure/figure.h"

#include <math.h>

enum { MOST_OWN_TICKS = 40 };

struct figure figure_part(const struct figure *figure, size_t first, size_t count)
{
    struct figure part = *figure;
    part.panels.items += first;
    part.panels.count = figure->panels.count - first < count ? figure->panels.count - first : count;
    return part;
}

struct panel *figure_add_panel(struct figure *figure, const char *title)
{
    struct panel *panel = list_add(figure->arena, &figure->panels);
    *panel = (struct panel){figure, title, {.low = NAN, .high = NAN}, {.low = NAN, .high = NAN}};
    return panel;
}

void panel_add(struct panel *panel, enum layer_kind kind, size_t series, struct mark mark)
{
    struct figure *figure = panel->figure;
    size_t at = panel->layers.count;
    while (at && (panel->layers.items[at - 1].kind != kind ||
                  panel->layers.items[at - 1].series != series))
        at--;
    struct layer *layer =
        at ? &panel->layers.items[at - 1] : list_add(figure->arena, &panel->layers);
    layer->kind = kind;
    layer->series = series;
    *list_add(figure->arena, layer) = mark;
    if (series != INK) {
        figure->series.items[series].shown = true;
        figure->series.items[series].filled |= kind == LAYER_BARS || kind == LAYER_BOXES;
    }
}

void panel_add_interval(struct panel *panel, size_t series, bool vertical, double at, double low,
                        double high)
{
    if (isfinite(low) && isfinite(high) && low < high)
        panel_add(panel, LAYER_STROKES, series,
                  vertical ? (struct mark){at, low, at, high} : (struct mark){low, at, high, at});
}

struct drawn *panel_record(struct panel *panel, const struct pairs *keys,
                           const struct meaning *meaning)
{
    struct drawn *drawn = list_add(panel->figure->arena, &panel->values);
    *drawn = (struct drawn){.keys = *keys, .metric = meaning->metric, .unit = meaning->unit};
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

void axis_of_metric(struct axis *axis, const struct meaning *meaning)
{
    axis->name = meaning->metric;
    axis->unit = meaning->unit;
    axis->better = meaning->better;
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

bool panel_extent(const struct panel *panel, bool vertical, bool positive, double *low,
                  double *high)
{
    *low = INFINITY;
    *high = -INFINITY;
    FOR_EACH (layer, &panel->layers) {
        bool has_two = layer->kind >= LAYER_BARS && layer->kind <= LAYER_RULES;
        for (size_t j = 0; j < layer->count << has_two; j++) {
            const struct mark *mark = &layer->items[j >> has_two];
            double value = has_two && j % 2 ? (vertical ? mark->y2 : mark->x2)
                           : vertical       ? mark->y
                                            : mark->x;
            *low = positive && value <= 0 ? *low : fmin(*low, value);
            *high = positive && value <= 0 ? *high : fmax(*high, value);
        }
    }
    return *low <= *high;
}
