/* Strokes that show no value: hatching, caps and cuts. They are in points from the area's corner.
 */
#include <math.h>

#include "report/chart/gnuplot/writing.h"
#include "store/lib/notation/color.h"

/* Each as a share of the font's size. */
#define HATCH_SPACING 0.5
#define CAP_REACH 0.15
#define CUT_DISTANCE 0.7

enum { MOST_CAPPED = 200, MOST_HATCHED = 1000 };

static void add_stroke(const struct writing *writing, struct strokes *strokes, struct mark stroke)
{
    *list_add(writing->figure->arena, strokes) = stroke;
}

/* Lines of this slope that pass the box's middle at whole multiples of the spacing. */
static void add_parallels(const struct writing *writing, struct strokes *strokes, struct box box,
                          double slope, double spacing)
{
    double width = box.right - box.left, rise = fabs(slope) * width;
    double step = spacing * sqrt(1 + slope * slope);
    for (int i = (int)ceil((box.bottom - rise) / step); i * step < box.top + rise; i++) {
        double start = i * step - slope * width / 2, from = 0, to = width;
        if (slope != 0) {
            double at_bottom = (box.bottom - start) / slope, at_top = (box.top - start) / slope;
            from = fmax(from, fmin(at_bottom, at_top));
            to = fmin(to, fmax(at_bottom, at_top));
        }
        if (from < to && (slope != 0 || start > box.bottom))
            add_stroke(writing, strokes,
                       (struct mark){.x = box.left + from,
                                     .y = start + slope * from,
                                     .x2 = box.left + to,
                                     .y2 = start + slope * to});
    }
}

static void add_uprights(const struct writing *writing, struct strokes *strokes, struct box box,
                         double spacing)
{
    int gaps = MAX((int)((box.right - box.left) / spacing), 2);
    for (int i = 1; i < gaps; i++) {
        double x = box.left + (box.right - box.left) * i / gaps;
        add_stroke(writing, strokes,
                   (struct mark){.x = x, .y = box.bottom, .x2 = x, .y2 = box.top});
    }
}

static void add_hatch(const struct writing *writing, struct strokes *strokes, struct box box,
                      const char *hatch)
{
    double spacing = HATCH_SPACING * writing->layout->lettering.size / (double)strlen(hatch);
    if (strchr("/x", *hatch))
        add_parallels(writing, strokes, box, 1, spacing);
    if (strchr("\\x", *hatch))
        add_parallels(writing, strokes, box, -1, spacing);
    if (strchr("-+", *hatch))
        add_parallels(writing, strokes, box, 0, spacing);
    if (strchr("|+", *hatch))
        add_uprights(writing, strokes, box, spacing);
}

struct strokes hatching_of(const struct writing *writing, const struct layer *layer,
                           const struct box *boxes, size_t count)
{
    const struct strings *hatches = &writing->style->hatches;
    uint32_t fill = layer_color(writing, layer);
    bool is_dark = color_lightness(fill) < 0.5;
    struct strokes strokes = {.rgb = is_dark ? WHITE : INK_COLOR,
                              .width = is_dark ? 0.55 : HAIRLINE};
    if (layer->kind == LAYER_BOXES)
        strokes.rgb = fill;
    if (layer->series == INK || writing->figure->arrangement.is_plain || count > MOST_HATCHED)
        return strokes;
    const struct figure_series *series = &writing->figure->series.items[layer->series];
    /* A box that has its name under it needs none, and its median is easier to find. */
    if (layer->kind == LAYER_BOXES && !series->name)
        return strokes;
    for (size_t i = 0; i < count; i++)
        add_hatch(writing, &strokes, boxes[i], hatches->items[series->pattern % hatches->count]);
    return strokes;
}

static struct box box_of(const struct placed_panel *placed, const struct mark *mark)
{
    struct box area = placed->area;
    return mark_box(placed, mark, area.right - area.left, area.top - area.bottom);
}

struct strokes hatching_in_panel(const struct writing *writing, const struct placed_panel *placed,
                                 const struct layer *layer)
{
    struct box *boxes = arena_new(writing->figure->arena, layer->count, sizeof *boxes);
    for (size_t i = 0; i < layer->count; i++)
        boxes[i] = box_of(placed, &layer->items[i]);
    return hatching_of(writing, layer, boxes, layer->count);
}

double layer_shift(const struct placed_panel *placed, const struct layer *layer)
{
    return placed->shifts && layer->series != INK ? placed->shifts[layer->series] : 0;
}

/* Caps stay narrower than their bars. */
static double cap_reach(const struct writing *writing, const struct placed_panel *placed,
                        const struct layer *layer)
{
    double reach = CAP_REACH * writing->layout->lettering.size;
    for (size_t i = 1; layer->series == INK && i < layer->count; i++) {
        double apart =
            box_of(placed, &layer->items[i]).left - box_of(placed, &layer->items[i - 1]).left;
        reach = apart > 0 ? fmin(reach, 0.35 * apart) : reach;
    }
    return reach;
}

/* An end that lies beyond an axis gets none, which shows that the interval goes on. */
struct strokes caps_in_panel(const struct writing *writing, const struct placed_panel *placed,
                             const struct layer *layer)
{
    struct strokes caps = {.rgb = layer_color(writing, layer), .width = THIN_LINE};
    double reach = cap_reach(writing, placed, layer);
    for (size_t i = 0; layer->count <= MOST_CAPPED && i < 2 * layer->count; i++) {
        const struct mark *mark = &layer->items[i / 2];
        struct mark end = {.x = i % 2 ? mark->x2 : mark->x, .y = i % 2 ? mark->y2 : mark->y};
        if (!axis_holds(&placed->x, end.x) || !axis_holds(&placed->y, end.y))
            continue;
        struct box box = box_of(placed, &(struct mark){.x = end.x, .y = end.y, .y2 = end.y});
        double x = box.left + layer_shift(placed, layer);
        double across = mark->x == mark->x2 ? reach : 0, up = reach - across;
        add_stroke(writing, &caps,
                   (struct mark){
                       .x = x - across, .y = box.top - up, .x2 = x + across, .y2 = box.top + up});
    }
    return caps;
}

struct strokes cuts_in_panel(const struct writing *writing, const struct placed_panel *placed,
                             const struct layer *layer)
{
    struct strokes cuts = {.rgb = WHITE, .width = 2.6};
    double distance = CUT_DISTANCE * writing->layout->lettering.size;
    FOR_EACH (mark, layer) {
        struct box box = box_of(placed, mark);
        if (axis_holds(&placed->y, mark->y2) || box.top == box.bottom || box.left == box.right)
            continue;
        double y = mark->y2 > placed->y.high ? box.top - distance : box.bottom + distance;
        double rise = fmin((box.right - box.left) / 4, distance / 3);
        add_stroke(writing, &cuts,
                   (struct mark){
                       .x = box.left - 0.4, .y = y - rise, .x2 = box.right + 0.4, .y2 = y + rise});
    }
    return cuts;
}
