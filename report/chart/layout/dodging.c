/* Moves series a little sideways, where their error bars would hide each other. */
#include <math.h>

#include "report/chart/layout/dressing.h"

/* In points: wider than an error bar's caps. */
#define DODGE_STEP 2.8

/* Both go from left to right. */
static bool intervals_overlap(const struct layer *one, const struct layer *other)
{
    for (size_t i = 0, j = 0; i < one->count && j < other->count;) {
        const struct mark *a = &one->items[i], *b = &other->items[j];
        if (a->x == b->x && a->y <= b->y2 && b->y <= a->y2)
            return true;
        *(a->x <= b->x ? &i : &j) += 1;
    }
    return false;
}

static bool hides_intervals(const struct panel *panel)
{
    FOR_EACH (one, &panel->layers)
        for (const struct layer *other = panel->layers.items; other < one; other++)
            if (one->kind == LAYER_INTERVALS && other->kind == LAYER_INTERVALS &&
                intervals_overlap(one, other))
                return true;
    return false;
}

/* A series must stay well nearer to its own x than to the next, and within the axis's margin. */
static double dodging_room(const struct dressing *dressing)
{
    const struct settled_axis *x = &dressing->placed->x;
    double room = 0.08;
    FOR_EACH (layer, &dressing->panel->layers)
        for (size_t i = 1; layer->kind == LAYER_INTERVALS && i < layer->count; i++)
            room = fmin(room, 0.5 * fabs(axis_share(x, layer->items[i].x) -
                                         axis_share(x, layer->items[i - 1].x)));
    return room * dressing->width;
}

void dress_dodging(struct dressing *dressing)
{
    const struct panel *panel = dressing->panel;
    size_t series_count = panel->figure->series.count;
    if (!panel->dodges || dressing->lettering->cell || !hides_intervals(panel))
        return;
    double *shifts = arena_new(dressing->arena, series_count, sizeof *shifts), present = 0;
    FOR_EACH (layer, &panel->layers) {
        if (layer->series != INK && !shifts[layer->series]) {
            shifts[layer->series] = 1;
            present++;
        }
    }
    double step = fmin(DODGE_STEP, dodging_room(dressing) / (present - 1));
    double next = -step * (present - 1) / 2;
    for (size_t series = 0; series < series_count; series++) {
        if (shifts[series]) {
            shifts[series] = next;
            next += step;
        }
    }
    dressing->placed->shifts = shifts;
}
