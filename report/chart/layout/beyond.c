/* Marks that lie beyond an axis's range, or at or below zero on a logarithmic one. */
#include <math.h>

#include "report/chart/layout/dressing.h"

enum { MOST_MOVES = 8, MOST_ARROWS = 400 };

static bool is_beyond(const struct settled_axis *axis, double value)
{
    return !isnan(value) && !axis_holds(axis, value);
}

/* A range on an argument's axis chooses points, whereas one on a metric's would hide results. */
static bool is_of_metric(const struct axis *axis)
{
    return !axis->exact && !axis->ticks.count && !axis->hidden_grid;
}

/* At the edge where the point would leave the area, with an arrow that points after it. */
static struct placed_text arrow_for(const struct dressing *dressing, struct mark point,
                                    bool vertical)
{
    const struct placed_panel *placed = dressing->placed;
    const struct lettering *lettering = dressing->lettering;
    const struct settled_axis *axis = vertical ? &placed->y : &placed->x;
    double value = vertical ? point.y : point.x, inset = 0.6 * lettering->size;
    const char *number = value_label(dressing->arena, value / axis->divisor);
    bool is_high = value > axis->high;
    struct placed_text text = {.x = axis_share_within(&placed->x, point.x, true) * dressing->width,
                               .y = axis_share_within(&placed->y, point.y, true) * dressing->height,
                               .role = TEXT_OF_MARK,
                               .is_small = !lettering->cell};
    if (vertical)
        text.text = arena_format(dressing->arena, "%s%s", is_high ? "↑" : "↓", number);
    else
        text.text = arena_format(dressing->arena, is_high ? "%s→" : "←%s", number);
    double half = text_width(lettering, text.text) / 2;
    text.alignment = ALIGN_CENTRE;
    /* The arrow continues the error bar, which would strike through the number. */
    if (vertical)
        text.x += (half - text_width(lettering, "↑") / 2) * (lettering->cell ? 1 : SMALL_TEXT);
    text.x = fmax(fmin(text.x, dressing->width - half), half + lettering->cell);
    text.y = fmax(fmin(text.y, dressing->height - inset), inset);
    return text;
}

/* Moves it inwards while another text has its place. */
static bool add_arrow(struct dressing *dressing, const struct layer *layer, struct mark point)
{
    const struct placed_panel *placed = dressing->placed;
    bool vertical = !is_beyond(&placed->x, point.x);
    if (placed->texts.count > MOST_ARROWS)
        return false;
    struct placed_text text = arrow_for(dressing, point, vertical);
    double *place = vertical ? &text.y : &text.x;
    double step = vertical ? dressing->lettering->size : text_width(dressing->lettering, text.text);
    if (2 * *place > (vertical ? dressing->height : dressing->width))
        step = -step;
    text.layer = layer->series == INK ? NULL : layer;
    for (int move = 0; move < MOST_MOVES; move++, *place += step) {
        if (dressing_is_free(dressing, &text)) {
            dressing_add(dressing, text);
            return true;
        }
    }
    return false;
}

static void remark(const struct dressing *dressing, const char *text)
{
    strings_add_once(dressing->arena, &dressing->shortfall->remarks, text);
}

static void mark_point(struct dressing *dressing, const struct layer *layer, struct mark point)
{
    if (is_beyond(&dressing->placed->x, point.x) && !is_of_metric(&dressing->panel->x)) {
        remark(dressing, "Some of the data lie beyond the axes.");
        return;
    }
    remark(dressing, "An arrow stands for a point beyond the axis, and carries its value.");
    dressing->shortfall->values += !add_arrow(dressing, layer, point);
}

static void dress_layer(struct dressing *dressing, const struct layer *layer)
{
    const struct settled_axis *x = &dressing->placed->x, *y = &dressing->placed->y;
    enum layer_kind kind = layer->kind;
    bool is_median = kind == LAYER_STROKES && layer->series == INK;
    bool is_box = kind == LAYER_BARS || kind == LAYER_BOXES;
    bool has_two_ends = is_box || kind == LAYER_STROKES;
    if (!has_two_ends && kind != LAYER_POINTS && kind != LAYER_DOTS && kind != LAYER_LINE)
        return;
    FOR_EACH (mark, layer) {
        struct mark start = {.x = is_median ? (mark->x + mark->x2) / 2 : mark->x, .y = mark->y};
        /* A box starts at zero, and a bar that is cut has a remark of its own. */
        bool starts_beyond = is_beyond(x, start.x) || (!is_box && is_beyond(y, start.y));
        bool ends_beyond = has_two_ends && is_beyond(x, mark->x2);
        ends_beyond |= has_two_ends && is_beyond(y, mark->y2) &&
                       !(kind == LAYER_BARS && dressing->panel->x.exact);
        if (starts_beyond && (kind == LAYER_POINTS || is_median))
            mark_point(dressing, layer, start);
        else if ((starts_beyond || ends_beyond) && !(kind == LAYER_LINE && dressing->panel->dodges))
            remark(dressing, "Some of the data lie beyond the axes.");
    }
}

void dress_beyond(struct dressing *dressing)
{
    FOR_EACH (layer, &dressing->panel->layers)
        dress_layer(dressing, layer);
}
