#include "report/chart/layout/layout.h"

#include <math.h>

#include "store/lib/base/utf8.h"

enum { MOST_BARS_IN_A_COLUMN = 32 };

/* Of the font's size. DejaVu Sans is wide, so other fonts fit too. */
#define LETTER_WIDTH 0.6
#define LINE_HEIGHT 1.3
#define SLANT 0.7071

enum { LEGEND_MARK_LETTERS = 6, NARROWEST_PANEL_LETTERS = 32 };

size_t line_count(const char *text)
{
    size_t count = text && *text;
    for (; text && (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

/* Breaks lines at spaces where it can, and elsewhere where it must. */
static const char *wrapped(struct arena *arena, const char *raw, double letters)
{
    SCOPED(strbuf) visible = {0}, out = {0};
    size_t line = 0, space = 0;
    if (!raw)
        return NULL;
    utf8_add_visible(&visible, raw);
    for (const char *at = visible.text; *at; at++) {
        if ((*at & 0xc0) != 0x80 && out.length > line &&
            (double)utf8_width(out.text + line) >= fmax(letters, 8) && *at != ' ') {
            if (space <= line) {
                space = out.length;
                strbuf_add_char(&out, ' ');
            }
            out.text[space] = '\n';
            line = space + 1;
        }
        space = *at == ' ' ? out.length : space;
        strbuf_add_char(&out, *at);
    }
    return strbuf_finish(&out, arena);
}

static const char *axis_label(struct arena *arena, const char *name, enum direction better,
                              double letters)
{
    if (!name || !better)
        return wrapped(arena, name, letters);
    const char *joined = arena_format(arena, "%s, %s is better", name, direction_name(better));
    return (double)utf8_width(joined) <= letters
               ? wrapped(arena, joined, letters)
               : arena_format(arena, "%s\n%s is better", wrapped(arena, name, letters),
                              direction_name(better));
}

static double widest_tick(const struct settled_axis *axis)
{
    size_t widest = 0;
    FOR_EACH (tick, &axis->ticks)
        widest = MAX(widest, utf8_width(tick->label));
    return (double)widest;
}

/*
 * Drops the labels that would touch the last one kept. `each` is a label's extent, or 0 for its
 * width.
 */
static size_t thin_ticks(struct settled_axis *axis, double length, double letter, double each,
                         bool drop)
{
    size_t kept = 0;
    double reached = -INFINITY;
    for (size_t i = 0; i < axis->ticks.count; i++) {
        double at = axis_share(axis, axis->ticks.items[i].at) * length,
               half =
                   (each ? each : ((double)utf8_width(axis->ticks.items[i].label) + 0.8) * letter) /
                   2;
        if (at - half < reached)
            continue;
        reached = at + half;
        axis->ticks.items[drop ? kept : i] = axis->ticks.items[i];
        kept++;
    }
    axis->ticks.count = drop ? kept : axis->ticks.count;
    return kept;
}

struct margins {
    double left, right, bottom, top;
};

static struct margins dress_panel(const struct figure *figure, const struct panel *panel,
                                  const struct layout *layout, double width, double height,
                                  bool can_slant, struct placed_panel *placed)
{
    struct arena *arena = figure->arena;
    struct settled_axis *x = &placed->x, *y = &placed->y;
    *x = axis_settle(arena, panel, false);
    *y = axis_settle(arena, panel, true);
    y->label = axis_label(arena, y->label, panel->y.better,
                          (height - 2.5 * layout->line) / layout->letter);
    y->depth = (widest_tick(y) + 1.5) * layout->letter;
    struct margins margins = {y->depth +
                                  ((double)line_count(y->label) + 0.5) * layout->line * can_slant,
                              2 * layout->letter};
    double length = fmax(width - margins.left - margins.right, width / 4);
    x->slanted = can_slant && panel->x.exact &&
                 thin_ticks(x, length, layout->letter, 0, false) < x->ticks.count;
    thin_ticks(x, length, layout->letter, x->slanted ? layout->line * 1.1 : 0, true);
    x->depth =
        x->slanted ? widest_tick(x) * layout->letter * SLANT + layout->line : 1.4 * layout->line;
    FOR_EACH (tick, &x->ticks) {
        double reach =
                   (double)utf8_width(tick->label) * layout->letter * (x->slanted ? SLANT : 0.5),
               at = axis_share(x, tick->at) * length;
        margins.left = fmax(margins.left, reach - at + layout->letter);
        margins.right = x->slanted ? margins.right
                                   : fmax(margins.right, reach - (length - at) + layout->letter);
    }
    x->label = axis_label(arena, x->label, panel->x.better, length / layout->letter);
    placed->title =
        wrapped(arena,
                can_slant || !y->label
                    ? panel->title
                    : arena_format(arena, "%s%s%s", panel->title ? panel->title : "",
                                   panel->title ? ": " : "", axis_settle(arena, panel, true).label),
                length / layout->letter);
    margins.bottom = x->depth + ((double)line_count(x->label) + 0.3) * layout->line;
    margins.top = ((double)line_count(placed->title) + 0.6) * layout->line;
    return margins;
}

static double place_legend(const struct figure *figure, struct layout *layout)
{
    size_t count = 0, widest = 0;
    FOR_EACH (series, &figure->series) {
        if (series->shown && series->name) {
            count++;
            widest = MAX(widest, utf8_width(series->name));
        }
    }
    if (!count)
        return 0;
    layout->legend_step = (double)(widest + LEGEND_MARK_LETTERS) * layout->letter;
    size_t most = (size_t)fmax(layout->width / layout->legend_step, 1),
           rows = (count + most - 1) / most;
    layout->legend_columns = (count + rows - 1) / rows;
    layout->legend_left =
        fmax((layout->width - (double)layout->legend_columns * layout->legend_step) / 2, 0) +
        layout->letter;
    return ((double)rows + 0.3) * layout->line;
}

static size_t choose_columns(const struct figure *figure, const struct style *style,
                             struct layout *layout)
{
    size_t count = figure->panels.count, columns = count <= 3 ? count : count == 4 ? 2 : 3;
    double needed = 0;
    for (size_t i = 0; i < count; i++) {
        const struct panel *panel = &figure->panels.items[i];
        size_t bars = 0;
        FOR_EACH (layer, &panel->layers)
            bars += layer->kind == LAYER_BARS || layer->kind == LAYER_BOXES ? layer->count : 0;
        needed = fmax(needed, panel->wide || bars > MOST_BARS_IN_A_COLUMN
                                  ? style->widest
                                  : fmax(panel->x.exact ? (double)bars * layout->letter * 1.3 : 0,
                                         NARROWEST_PANEL_LETTERS * layout->letter));
    }
    FOR_EACH (series, &figure->series)
        if (series->name)
            layout->width =
                fmax(layout->width,
                     (double)(utf8_width(series->name) + LEGEND_MARK_LETTERS + 1) * layout->letter);
    layout->width =
        style->width ? style->width
                     : fmax(layout->width, fmin(fmax(style->panel_width, needed) * (double)columns,
                                                style->widest));
    while (columns > 1 && layout->width / (double)columns < needed)
        columns--;
    return columns ? columns : 1;
}

struct layout layout_figure(const struct figure *figure, const struct style *style, double letter,
                            double line)
{
    struct arena *arena = figure->arena;
    struct layout layout = {.line = line ? line : style->font_size * LINE_HEIGHT / 72,
                            .letter = letter ? letter : style->font_size * LETTER_WIDTH / 72,
                            .panels =
                                arena_new(arena, figure->panels.count, sizeof *layout.panels)};
    size_t columns = choose_columns(figure, style, &layout),
           rows = (figure->panels.count + columns - 1) / columns;
    layout.title = wrapped(arena, figure->title, layout.width / layout.letter - 4);
    layout.notes = figure->notes.count ? wrapped(arena, strings_join(arena, &figure->notes, " "),
                                                 layout.width / layout.letter - 2)
                                       : NULL;
    double above = (layout.title ? (double)line_count(layout.title) + 0.4 : 0.2) * layout.line,
           below = layout.notes ? ((double)line_count(layout.notes) + 0.3) * layout.line : 0;
    double legend = place_legend(figure, &layout), width = layout.width / (double)columns;
    double height = style->height ? (style->height - above - legend - below) / (double)rows
                                  : style->panel_height * (columns > 2 ? 0.9 : 1);
    struct margins most = {0};
    double area = 0;
    for (size_t i = 0; i < figure->panels.count; i++) {
        struct margins own = dress_panel(figure, &figure->panels.items[i], &layout, width, height,
                                         !letter, &layout.panels[i]);
        most = (struct margins){fmax(most.left, own.left), fmax(most.right, own.right),
                                fmax(most.bottom, own.bottom), fmax(most.top, own.top)};
        area = fmax(area, figure->panels.items[i].y.exact
                              ? (double)layout.panels[i].y.ticks.count * layout.line * 1.25 *
                                    fmax(figure->panels.items[i].y.lines_each, 1)
                              : 0);
    }
    /* Unless a size was asked for, text makes the figure larger, not its marks smaller. */
    if (!style->height)
        height = fmax(height - 4.3 * layout.line, area) + most.top + most.bottom;
    if (!style->width && most.left + most.right > width * 0.6) {
        width = (most.left + most.right) / 0.6;
        layout.width = width * (double)columns;
    }
    layout.height = style->height ? style->height : above + legend + height * (double)rows + below;
    layout.legend_top = layout.height - above;
    for (size_t i = 0; i < figure->panels.count; i++) {
        struct placed_panel *placed = &layout.panels[i];
        size_t column = i % columns, row = i / columns;
        placed->left = (double)column * width + fmin(most.left, width * 0.7);
        placed->right = (double)(column + 1) * width - fmin(most.right, width * 0.1);
        placed->top = layout.legend_top - legend - (double)row * height - most.top;
        placed->bottom = placed->top - (height - most.top - most.bottom);
        layout.cramped |= placed->top - placed->bottom < 2 * layout.line;
        thin_ticks(&placed->y, placed->top - placed->bottom, layout.letter, layout.line * 0.95,
                   true);
    }
    return layout;
}
