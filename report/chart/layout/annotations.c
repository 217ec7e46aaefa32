/* What stands among the marks: their values, and words such as "failed". */
#include <math.h>

#include "report/chart/layout/dressing.h"

#define VALUE_GAP 1.5 /* in points */

enum { MOST_VALUES = 2000, MOST_WORDS_MOVED = 400 };

static bool boxes_meet(struct box a, struct box b)
{
    return a.left < b.right && b.left < a.right && a.bottom < b.top && b.bottom < a.top;
}

bool dressing_is_free(const struct dressing *dressing, const struct placed_text *text)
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

static struct box box_of_mark(const struct dressing *dressing, const struct mark *mark)
{
    return mark_box(dressing->placed, mark, dressing->width, dressing->height);
}

/* The top of the highest bar, error bar or text that the box covers; or NaN. */
static double highest_covered(const struct dressing *dressing, struct box box)
{
    double top = NAN;
    FOR_EACH (layer, &dressing->panel->layers) {
        if (layer->kind != LAYER_BARS && layer->kind != LAYER_INTERVALS)
            continue;
        FOR_EACH (mark, layer)
            if (boxes_meet(box, box_of_mark(dressing, mark)))
                top = fmax(top, box_of_mark(dressing, mark).top);
    }
    FOR_EACH (other, &dressing->placed->texts)
        if (boxes_meet(box, text_box(dressing->lettering, other)))
            top = fmax(top, text_box(dressing->lettering, other).top);
    return top;
}

/* Where its place is too narrow, a cross stands there, and the word above its neighbours. */
static void add_rising_word(struct dressing *dressing, struct placed_text word)
{
    struct placed_text cross = word;
    double covered = highest_covered(dressing, text_box(dressing->lettering, &word));
    double highest = dressing->height - SMALL_TEXT * text_width(dressing->lettering, word.text);
    if (isnan(covered)) {
        dressing_add(dressing, word);
        return;
    }
    cross.text = "×";
    dressing_add(dressing, cross);
    while (!isnan(covered) && word.y <= highest) {
        word.y = covered + 2 * VALUE_GAP;
        covered = highest_covered(dressing, text_box(dressing->lettering, &word));
    }
    if (word.y <= highest)
        dressing_add(dressing, word);
    else
        strings_add_once(dressing->arena, &dressing->shortfall->remarks,
                         "A cross marks a point that has no value.");
}

/* At the right end of its line, or before the words that stand there already. */
static void add_level_word(struct dressing *dressing, struct placed_text word)
{
    word.alignment = ALIGN_RIGHT;
    while (word.x > 0 && !dressing_is_free(dressing, &word))
        word.x -= text_width(dressing->lettering, word.text);
    if (word.x > text_width(dressing->lettering, word.text))
        dressing_add(dressing, word);
}

/* A word without a height rises from the axis, and one without an x ends its line. */
static void add_words(struct dressing *dressing, const struct layer *layer)
{
    const struct placed_panel *placed = dressing->placed;
    const struct lettering *lettering = dressing->lettering;
    bool of_cells = dressing->panel->x.exact && dressing->panel->y.exact;
    double lowest = lettering->cell ? lettering->line : lettering->gap;
    if (of_cells && !cells_hold(dressing, layer))
        return;
    FOR_EACH (mark, layer) {
        bool rises = isnan(mark->y) && !lettering->cell;
        struct placed_text text = {
            .text = mark->text,
            .x = axis_share_within(&placed->x, mark->x, true) * dressing->width,
            .y = isnan(mark->y) ? lowest : axis_share(&placed->y, mark->y) * dressing->height,
            .degrees = rises ? 90 : 0,
            .alignment = rises ? ALIGN_LEFT : ALIGN_CENTRE,
            .role = TEXT_OF_MARK,
            .is_small = !lettering->cell,
            .layer = layer->series == INK ? NULL : layer,
            .rgb = mark->rgb};
        if (!is_within(&placed->x, mark->x) || !is_within(&placed->y, mark->y))
            continue;
        if (rises && placed->texts.count < MOST_WORDS_MOVED)
            add_rising_word(dressing, text);
        else if (isnan(mark->x))
            add_level_word(dressing, text);
        else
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

const char *value_label(struct arena *arena, double value)
{
    double size = fabs(value);
    int power = size > 0 ? (int)floor(log10(size * 1.0005)) : 2;
    int decimals = power < 0 ? 1 - power : MAX(2 - power, 0);
    if (abs(power) > 6)
        return arena_format(arena, "%.2g", value);
    return arena_format(arena, "%.*f", decimals, value);
}

static struct placed_text value_at(const struct dressing *dressing, const struct mark *mark,
                                   double y)
{
    const struct placed_panel *placed = dressing->placed;
    return (struct placed_text){.text = value_label(dressing->arena, mark->y / placed->y.divisor),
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
        text.y -= 0.3 * dressing->lettering->size;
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
        if ((!moves[i] || may_move) && text->y > 0 && dressing_is_free(dressing, text))
            return true;
    }
    return false;
}

/* Moves neighbours apart as little as it can, until they stand `pitch` from each other. */
static void spread_texts(struct placed_texts *texts, double pitch)
{
    for (size_t last = 1; last < texts->count; last++) {
        size_t first = last;
        double sum = texts->items[last].x, start = sum;
        while (first > 0 && texts->items[first - 1].x + pitch > start + 1e-9) {
            sum += texts->items[--first].x;
            start = sum / (double)(last - first + 1) - pitch * (double)(last - first) / 2;
        }
        for (size_t i = first; i <= last; i++)
            texts->items[i].x = start + pitch * (double)(i - first);
    }
}

/* Returns the room that it needs. */
static double add_value(struct dressing *dressing, struct placed_text text, bool may_sink)
{
    if (!find_room(dressing, may_sink, &text)) {
        dressing->shortfall->values++;
        return 0;
    }
    struct box box = text_box(dressing->lettering, &text);
    dressing_add(dressing, text);
    return box.top - box.bottom + 2 * VALUE_GAP;
}

/* Nothing else tells how far these bars go, so their values make room for each other. */
static void add_cut_values(struct dressing *dressing, const struct layer *layer, bool turns,
                           bool at_top)
{
    struct placed_texts texts = {0};
    double pitch = 0.8 * dressing->lettering->size;
    FOR_EACH (mark, layer)
        if (shows_value(dressing, mark) && is_cut(dressing, mark) &&
            at_top == (mark->y > dressing->placed->y.high))
            *list_add(dressing->arena, &texts) = above_bar(dressing, mark, turns);
    if (turns && (double)texts.count * pitch <= dressing->width)
        spread_texts(&texts, pitch);
    if (texts.count)
        strings_add_once(dressing->arena, &dressing->shortfall->remarks,
                         "Bars that go beyond the axis are cut, and carry their values.");
    FOR_EACH (text, &texts)
        add_value(dressing, *text, false);
}

static double add_values(struct dressing *dressing, const struct layer *layer)
{
    bool turns = values_turn(dressing, layer);
    double tallest = 0;
    add_cut_values(dressing, layer, turns, true);
    add_cut_values(dressing, layer, turns, false);
    FOR_EACH (mark, layer) {
        if (!shows_value(dressing, mark) || is_cut(dressing, mark))
            continue;
        struct placed_text text =
            mark->x2 ? above_bar(dressing, mark, turns) : beside_point(dressing, layer, mark);
        tallest = fmax(tallest, add_value(dressing, text, !mark->x2));
    }
    return tallest;
}

double dress_marks(struct dressing *dressing)
{
    double needed = 0;
    dress_beyond(dressing);
    FOR_EACH (layer, &dressing->panel->layers)
        if (layer->kind == LAYER_VALUES)
            needed = fmax(needed, add_values(dressing, layer));
    FOR_EACH (layer, &dressing->panel->layers)
        if (layer->kind == LAYER_TEXTS)
            add_words(dressing, layer);
    return needed;
}
