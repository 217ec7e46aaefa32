/* What stands among the marks: their values, words such as "failed", and series moved aside. */
#include <math.h>

#include "report/chart/layout/dressing.h"

/* In points: wider than an error bar's caps. */
#define DODGE_STEP 2.8
#define VALUE_GAP 1.5

enum { MOST_VALUES = 2000 };

static bool boxes_meet(struct box a, struct box b)
{
    return a.left < b.right && b.left < a.right && a.bottom < b.top && b.bottom < a.top;
}

static bool is_free(const struct dressing *dressing, const struct placed_text *text)
{
    struct box box = text_box(dressing->lettering, text);
    FOR_EACH (other, &dressing->placed->texts)
        if (other->role == TEXT_OF_MARK && boxes_meet(box, text_box(dressing->lettering, other)))
            return false;
    return true;
}

static bool is_within(const struct settled_axis *axis, double value)
{
    return isnan(value) || axis_holds(axis, value);
}

static bool cells_hold(const struct dressing *dressing, const struct layer *layer)
{
    const struct placed_panel *placed = dressing->placed;
    const struct lettering *lettering = dressing->lettering;
    double width = dressing->width / (placed->x.high - placed->x.low);
    FOR_EACH (mark, layer)
        if (text_width(lettering, mark->text) * (lettering->cell ? 1 : SMALL_TEXT) > width - 1)
            return false;
    return dressing->height / (placed->y.high - placed->y.low) >= 0.8 * lettering->size;
}

/* A word without a height rises from the axis, and one without an x stands in the middle. */
static void add_words(struct dressing *dressing, const struct layer *layer)
{
    const struct placed_panel *placed = dressing->placed;
    const struct lettering *lettering = dressing->lettering;
    bool of_cells = dressing->panel->x.exact && dressing->panel->y.exact;
    if (of_cells && !cells_hold(dressing, layer))
        return;
    FOR_EACH (mark, layer) {
        bool rises = isnan(mark->y) && !lettering->cell;
        struct placed_text text = {
            .text = mark->text,
            .x = (isnan(mark->x) ? 0.5 : axis_share(&placed->x, mark->x)) * dressing->width,
            .y = isnan(mark->y) ? lettering->gap
                                : axis_share(&placed->y, mark->y) * dressing->height,
            .degrees = rises ? 90 : 0,
            .alignment = rises ? ALIGN_LEFT : ALIGN_CENTRE,
            .role = TEXT_OF_MARK,
            .is_small = !lettering->cell,
            .layer = layer->series == INK ? NULL : layer,
            .rgb = mark->rgb};
        if (!is_within(&placed->x, mark->x) || !is_within(&placed->y, mark->y))
            continue;
        if (rises && dressing->panel->dodges && !is_free(dressing, &text))
            text.y += text_width(lettering, text.text);
        dressing_add(dressing, text);
    }
}

static bool is_cut(const struct dressing *dressing, const struct mark *mark)
{
    return mark->x2 > 0 && !is_within(&dressing->placed->y, mark->y);
}

static bool shows_value(const struct dressing *dressing, const struct mark *mark)
{
    const struct placed_panel *placed = dressing->placed;
    bool is_asked = dressing->panel->figure->arrangement.shows_values;
    return is_within(&placed->x, mark->x) &&
           (is_cut(dressing, mark) || (is_asked && is_within(&placed->y, mark->y)));
}

/* Three digits, or two below 1. */
static const char *value_label(const struct dressing *dressing, const struct mark *mark)
{
    double value = mark->y / dressing->placed->y.divisor, size = fabs(value);
    int power = size > 0 ? (int)floor(log10(size * 1.0005)) : 2;
    int decimals = power < 0 ? 1 - power : MAX(2 - power, 0);
    if (abs(power) > 6)
        return arena_format(dressing->arena, "%.2g", value);
    return arena_format(dressing->arena, "%.*f", decimals, value);
}

static struct placed_text value_at(const struct dressing *dressing, const struct mark *mark,
                                   double y)
{
    const struct placed_panel *placed = dressing->placed;
    return (struct placed_text){.text = value_label(dressing, mark),
                                .x = axis_share(&placed->x, mark->x) * dressing->width,
                                .y = axis_share_within(&placed->y, y, true) * dressing->height,
                                .alignment = ALIGN_CENTRE,
                                .role = TEXT_OF_MARK,
                                .is_small = !dressing->lettering->cell};
}

static struct placed_text level_value(const struct dressing *dressing, const struct mark *bar)
{
    const struct lettering *lettering = dressing->lettering;
    struct placed_text text = value_at(dressing, bar, fmax(bar->y, bar->y2));
    text.y += lettering->cell ? lettering->line : 0.4 * lettering->size + VALUE_GAP;
    return text;
}

/* Whether a level value would reach over the next bar, or for a cut one, into the next value. */
static bool values_turn(const struct dressing *dressing, const struct layer *layer)
{
    const struct placed_panel *placed = dressing->placed;
    double per_unit = dressing->width / (placed->x.high - placed->x.low);
    struct box last = {0};
    FOR_EACH (mark, layer) {
        if (!mark->x2 || !shows_value(dressing, mark))
            continue;
        struct placed_text text = level_value(dressing, mark);
        struct box box = text_box(dressing->lettering, &text);
        box.left -= VALUE_GAP;
        bool is_above_all = mark->y > placed->y.high;
        if (is_above_all ? boxes_meet(box, last) : box.right - box.left > mark->x2 * per_unit)
            return !dressing->lettering->cell;
        last = is_above_all ? box : last;
    }
    return false;
}

/* The line at 1 would strike through a value just below it. */
static void clear_rule(const struct dressing *dressing, struct placed_text *text)
{
    const struct settled_axis *y = &dressing->placed->y;
    struct box box = text_box(dressing->lettering, text);
    double rule = axis_share(y, 1) * dressing->height;
    if (dressing->panel->y.of_ratios && axis_holds(y, 1) && box.bottom < rule + VALUE_GAP &&
        box.top > rule - VALUE_GAP / 2)
        text->y += rule + VALUE_GAP - box.bottom;
}

static struct placed_text above_bar(const struct dressing *dressing, const struct mark *bar,
                                    bool turns)
{
    struct placed_text text = level_value(dressing, bar);
    if (turns) {
        text.y -= 0.4 * dressing->lettering->size;
        text.degrees = 90;
        text.alignment = ALIGN_LEFT;
    }
    clear_rule(dressing, &text);
    return text;
}

/* Clear of all series' error bars there, and on the side that has more room. */
static struct placed_text beside_point(const struct dressing *dressing, const struct layer *layer,
                                       const struct mark *point)
{
    const double *shifts = dressing->placed->shifts;
    struct placed_text text = value_at(dressing, point, point->y);
    double aside = 0;
    for (size_t i = 0; shifts && i < dressing->panel->figure->series.count; i++)
        aside = fmax(aside, shifts[i]);
    aside += dressing->lettering->gap;
    text.alignment = text.x > 0.85 * dressing->width ? ALIGN_RIGHT : ALIGN_LEFT;
    text.x += text.alignment == ALIGN_RIGHT ? -aside : aside;
    text.y += 0.6 * dressing->lettering->size;
    text.layer = layer;
    return text;
}

/* Moves the text by a line or two if it would cover another. False if that does not help. */
static bool find_room(const struct dressing *dressing, bool may_sink, struct placed_text *text)
{
    static const double moves[] = {0, -1.5, 1, -2.5, 2};
    double start = text->y, step = dressing->lettering->size * (text->is_small ? 0.8 : 1);
    for (size_t i = 0; dressing->placed->texts.count < MOST_VALUES && i < COUNT_OF(moves); i++) {
        bool may_move = may_sink || (dressing->lettering->cell && moves[i] > 0);
        text->y = start + moves[i] * step;
        if ((!moves[i] || may_move) && text->y > 0 && is_free(dressing, text))
            return true;
    }
    return false;
}

static double add_values(struct dressing *dressing, const struct layer *layer)
{
    bool turns = values_turn(dressing, layer);
    double tallest = 0;
    FOR_EACH (mark, layer) {
        if (!shows_value(dressing, mark))
            continue;
        struct placed_text text =
            mark->x2 ? above_bar(dressing, mark, turns) : beside_point(dressing, layer, mark);
        if (!find_room(dressing, !mark->x2, &text)) {
            dressing->shortfall->values++;
            continue;
        }
        struct box box = text_box(dressing->lettering, &text);
        tallest = fmax(tallest, box.top - box.bottom + 2 * VALUE_GAP);
        dressing_add(dressing, text);
    }
    return tallest;
}

double dress_marks(struct dressing *dressing)
{
    double needed = 0;
    FOR_EACH (layer, &dressing->panel->layers) {
        if (layer->kind == LAYER_TEXTS)
            add_words(dressing, layer);
        if (layer->kind == LAYER_VALUES)
            needed = fmax(needed, add_values(dressing, layer));
    }
    return dressing->panel->figure->arrangement.shows_values ? needed : 0;
}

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
