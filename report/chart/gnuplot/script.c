#include "report/chart/gnuplot/script.h"

#include <math.h>

#include "report/table/tex.h"
#include "store/lib/base/utf8.h"
#include "store/lib/notation/color.h"

enum { INK_COLOR = 0x222222 };

struct writing {
    const struct figure *figure;
    const struct style *style;
    const struct layout *layout;
    enum medium medium;
    struct strbuf *out;
};

void script_add_string(struct strbuf *out, const char *text)
{
    strbuf_add_char(out, '"');
    for (; *text; text++) {
        /* A backtick would run a command, and some versions take \" for a string's end. */
        if (strchr("\\\"`@", *text) || (unsigned char)*text < ' ')
            strbuf_format(out, "\\%03o", (unsigned)*text);
        else
            strbuf_add_char(out, *text);
    }
    strbuf_add_char(out, '"');
}

static void add_shown(const struct writing *writing, struct strbuf *out, const char *text)
{
    (writing->medium == MEDIUM_TEX ? tex_add_text : utf8_add_visible)(out, text);
}

/* A tick's label is a format, in which % must be doubled. */
static void add_text(const struct writing *writing, const char *text, bool is_tick)
{
    SCOPED(strbuf) shown = {0}, doubled = {0};
    add_shown(writing, &shown, text);
    strbuf_add_replacing(&doubled, strbuf_text(&shown), "%", is_tick ? "%%" : "%");
    script_add_string(writing->out, strbuf_text(&doubled));
}

/* Line by line, each centred on its own place. The first is at (x, y), in inches. */
static void add_label(const struct writing *writing, const char *text, double x, double y,
                      bool upright, const char *alignment)
{
    const struct layout *layout = writing->layout;
    char *rest = arena_text(writing->figure->arena, text);
    for (const char *line; (line = strsep(&rest, "\n"));
         *(upright ? &x : &y) += upright ? layout->line : -layout->line) {
        strbuf_add(writing->out, "set label ");
        add_text(writing, line, false);
        strbuf_format(writing->out, " at screen %.5f, %.5f %s%s front\n", x / layout->width,
                      y / layout->height, alignment, upright ? " rotate by 90" : "");
    }
}

static uint32_t color_of(const struct writing *writing, size_t series)
{
    uint32_t rgb = INK_COLOR;
    const struct figure_series *own = series == INK ? NULL : &writing->figure->series.items[series];
    if (own && !(own->color && color_parse(own->color, &rgb)))
        color_parse(writing->style->palette.items[own->place % writing->style->palette.count],
                    &rgb);
    return rgb;
}

static const char *marker_of(const struct writing *writing, size_t series)
{
    const struct strings *markers = &writing->style->markers;
    size_t place = series == INK ? 0 : writing->figure->series.items[series].place;
    if (writing->medium == MEDIUM_TEXT)
        return arena_format(writing->figure->arena, "\"%c\"", "o*x#%=&$ABCDEFGH"[place % 16]);
    return markers->items[(place + place / writing->style->palette.count) % markers->count];
}

static void add_legend(const struct writing *writing)
{
    const struct layout *layout = writing->layout;
    for (size_t i = 0, entry = 0; i < writing->figure->series.count; i++) {
        const struct figure_series *series = &writing->figure->series.items[i];
        if (!series->shown || !series->name)
            continue;
        size_t row = entry / layout->legend_columns, column = entry++ % layout->legend_columns;
        double x = layout->legend_left + (double)column * layout->legend_step,
               y = layout->legend_top - ((double)row + 0.6) * layout->line;
        double left = x / layout->width, right = (x + 2.6 * layout->letter) / layout->width,
               middle = y / layout->height, half = 0.3 * layout->line / layout->height;
        if (writing->medium == MEDIUM_TEXT) {
            strbuf_format(writing->out, "set label %s at screen %.5f, %.5f front\n",
                          marker_of(writing, i), (left + right) / 2, middle);
        } else if (series->filled) {
            strbuf_format(writing->out,
                          "set object rect from screen %.5f, %.5f to screen %.5f, %.5f fc rgb "
                          "\"#%06x\" fs solid noborder noclip front\n",
                          left, middle - half, right, middle + half, color_of(writing, i));
        } else {
            strbuf_format(writing->out,
                          "set arrow from screen %.5f, %.5f to screen %.5f, %.5f nohead lw %g lc "
                          "rgb \"#%06x\"\n",
                          left, middle, right, middle, writing->style->line_width,
                          color_of(writing, i));
            strbuf_format(
                writing->out,
                "set label \"\" at screen %.5f, %.5f point pt %s ps %g lc rgb \"#%06x\" front\n",
                (left + right) / 2, middle, marker_of(writing, i), writing->style->point_size,
                color_of(writing, i));
        }
        struct strbuf name = {0};
        utf8_add_visible(&name, series->name);
        add_label(writing, strbuf_finish(&name, writing->figure->arena), x + 3.4 * layout->letter,
                  y, false, "left");
    }
}

/* gnuplot cuts a tick's text at 49 bytes, but not a label's. */
static bool ticks_fit(const struct writing *writing, const struct settled_axis *axis)
{
    enum { TICK_BYTES = 49 };
    SCOPED(strbuf) shown = {0};
    for (size_t i = 0; i < axis->ticks.count && shown.length <= TICK_BYTES; i++) {
        strbuf_set_length(&shown, 0);
        add_shown(writing, &shown, axis->ticks.items[i].label);
    }
    return shown.length <= TICK_BYTES;
}

static void add_ticks_as_labels(const struct writing *writing, char name,
                                const struct settled_axis *axis)
{
    FOR_EACH (tick, &axis->ticks) {
        double at = tick->at / axis->divisor;
        strbuf_add(writing->out, "set label ");
        add_text(writing, tick->label, false);
        if (name == 'y')
            strbuf_format(writing->out, " at graph 0, first %.15g right offset -1,0\n", at);
        else
            strbuf_format(writing->out, " at first %.15g, graph 0 %s\n", at,
                          axis->slanted ? "right rotate by 45 offset 0,-0.7"
                                        : "center offset 0,-1");
    }
}

static void add_axis(const struct writing *writing, char name, const struct settled_axis *axis,
                     bool has_grid)
{
    struct strbuf *out = writing->out;
    strbuf_format(out, "unset logscale %c\nset %crange [%.15g:%.15g]\n", name, name,
                  axis->low / axis->divisor, axis->high / axis->divisor);
    if (axis->log)
        strbuf_format(out, "set logscale %c\n", name);
    bool fit = ticks_fit(writing, axis);
    if (!fit)
        add_ticks_as_labels(writing, name, axis);
    strbuf_format(out, "set %ctics nomirror out scale %s %s (", name,
                  writing->medium == MEDIUM_TEXT ? "0" : "0.5,0",
                  axis->slanted                    ? "rotate by 45 right offset 0,0"
                  : name == 'y'                    ? "norotate offset 0.3,0"
                  : writing->medium == MEDIUM_TEXT ? "norotate center"
                                                   : "norotate center offset 0,0.3");
    for (size_t i = 0; i < axis->ticks.count; i++) {
        strbuf_add(out, i ? ", " : "");
        add_text(writing, fit ? axis->ticks.items[i].label : "", true);
        strbuf_format(out, " %.15g", axis->ticks.items[i].at / axis->divisor);
    }
    strbuf_format(out, ")\nset grid %s%ctics\n",
                  has_grid && writing->medium != MEDIUM_TEXT ? "" : "no", name);
}

/* gnuplot would drop a box or a stroke that leaves the range, so each is cut to it. */
static double within(const struct settled_axis *axis, double value, bool upper)
{
    return (isnan(value) ? (upper ? axis->high : axis->low)
                         : fmin(fmax(value, axis->low), axis->high)) /
           axis->divisor;
}

static void add_data(const struct writing *writing, const struct placed_panel *placed,
                     const struct layer *layer)
{
    const struct settled_axis *x = &placed->x, *y = &placed->y;
    FOR_EACH (mark, layer) {
        double left = within(x, mark->x, false), right = within(x, mark->x2, true),
               bottom = within(y, mark->y, false), top = within(y, mark->y2, true);
        if (layer->kind <= LAYER_DOTS && (isnan(mark->x) || isnan(mark->y) ||
                                          (x->log && mark->x <= 0) || (y->log && mark->y <= 0)))
            strbuf_add_char(writing->out, '\n');
        else if (layer->kind <= LAYER_DOTS)
            strbuf_format(writing->out, "%.10g %.10g\n", mark->x / x->divisor,
                          mark->y / y->divisor);
        else if (layer->kind <= LAYER_CELLS)
            strbuf_format(writing->out, "%.10g %.10g %.10g %.10g %u\n", left, right, bottom, top,
                          (unsigned)mark->rgb);
        else
            strbuf_format(writing->out, "%.10g %.10g\n%.10g %.10g\n\n", left, bottom, right, top);
    }
}

static void add_plot_style(const struct writing *writing, const struct layer *layer)
{
    const struct style *style = writing->style;
    struct strbuf *out = writing->out;
    uint32_t rgb = color_of(writing, layer->series);
    if (layer->kind == LAYER_POINTS || layer->kind == LAYER_DOTS)
        strbuf_format(out, "with points pt %s ps %g",
                      layer->kind == LAYER_DOTS && writing->medium != MEDIUM_TEXT
                          ? "7"
                          : marker_of(writing, layer->series),
                      style->point_size * (layer->kind == LAYER_DOTS ? 0.4 : 1));
    else if (layer->kind >= LAYER_BARS && layer->kind <= LAYER_CELLS)
        strbuf_format(out, "using 1:3:1:2:3:4%s with boxxyerror",
                      layer->kind == LAYER_CELLS ? ":5" : "");
    else
        strbuf_format(out, "with lines%s lw %g", layer->kind == LAYER_RULES ? " dt 2" : "",
                      style->line_width * (layer->kind == LAYER_LINE ? 1 : 0.7));
    if (layer->kind == LAYER_CELLS)
        strbuf_add(out, " lc rgb variable");
    else
        strbuf_format(out, " lc rgb \"#%06x\"", rgb);
    /* After the colour, or gnuplot takes that for the border's. */
    if (layer->kind >= LAYER_BARS && layer->kind <= LAYER_CELLS)
        strbuf_add(out, layer->kind == LAYER_BOXES ? " fs transparent solid 0.35 border"
                                                   : " fs solid noborder");
}

static void add_texts(const struct writing *writing, const struct placed_panel *placed,
                      const struct layer *layer)
{
    FOR_EACH (mark, layer) {
        double x = isnan(mark->x) ? 0.5 : axis_share(&placed->x, mark->x),
               y = isnan(mark->y) ? 0.02 : axis_share(&placed->y, mark->y);
        if (!(x >= 0 && x <= 1 && y >= 0 && y <= 1))
            continue;
        strbuf_add(writing->out, "set label ");
        add_text(writing, mark->text, false);
        strbuf_format(writing->out, " at graph %.5f, %.5f %s front tc rgb \"#%06x\"\n", x, y,
                      isnan(mark->y) && writing->medium != MEDIUM_TEXT ? "left rotate by 90"
                                                                       : "center",
                      layer->series == INK ? mark->rgb : color_of(writing, layer->series));
    }
}

/* A terminal has no colours to tell bars apart, so each is a column of its series' character. */
static struct layer for_terminal(const struct writing *writing, const struct placed_panel *placed,
                                 const struct layer *bars)
{
    enum { STEPS = 40 };
    struct layer points = {LAYER_POINTS, bars->series};
    FOR_EACH (bar, bars) {
        double bottom = fmax(bar->y, placed->y.low);
        for (int step = 0; step <= STEPS; step++)
            *list_add(writing->figure->arena, &points) =
                (struct mark){(bar->x + bar->x2) / 2, bottom + (bar->y2 - bottom) * step / STEPS};
    }
    return points;
}

static void add_marks(const struct writing *writing, size_t number)
{
    static const enum layer_kind order[] = {LAYER_CELLS, LAYER_BARS,    LAYER_BOXES, LAYER_RULES,
                                            LAYER_LINE,  LAYER_STROKES, LAYER_DOTS,  LAYER_POINTS};
    const struct panel *panel = &writing->figure->panels.items[number];
    const struct placed_panel *placed = &writing->layout->panels[number];
    SCOPED(strbuf) plot = {0};
    struct writing of_plot = *writing;
    of_plot.out = &plot;
    for (size_t i = 0; i < COUNT_OF(order) * panel->layers.count; i++) {
        struct layer layer = panel->layers.items[i % panel->layers.count];
        bool in_text = writing->medium == MEDIUM_TEXT;
        if (layer.kind != order[i / panel->layers.count] || (in_text && layer.kind == LAYER_CELLS))
            continue;
        layer = in_text && layer.kind == LAYER_BARS ? for_terminal(writing, placed, &layer) : layer;
        strbuf_format(writing->out, "$marks_%zu_%zu << END\n", number, i % panel->layers.count);
        add_data(writing, placed, &layer);
        strbuf_add(writing->out, "END\n");
        strbuf_format(&plot, "%s$marks_%zu_%zu ", plot.length ? ", \\\n     " : "", number,
                      i % panel->layers.count);
        add_plot_style(&of_plot, &layer);
        strbuf_add(&plot, in_text && layer.kind != LAYER_POINTS && layer.kind != LAYER_DOTS
                              ? " lt 0"
                              : "");
    }
    strbuf_format(writing->out, "plot %s\nunset label\nunset arrow\nunset object\n",
                  plot.length ? plot.text : "NaN");
}

static void add_panel(const struct writing *writing, size_t number)
{
    const struct layout *layout = writing->layout;
    const struct panel *panel = &writing->figure->panels.items[number];
    const struct placed_panel *placed = &layout->panels[number];
    double centre = (placed->left + placed->right) / 2;
    strbuf_format(writing->out,
                  "\n# Panel %zu\nset lmargin at screen %.5f\nset rmargin at screen %.5f\nset "
                  "bmargin at screen %.5f\nset tmargin at screen %.5f\n",
                  number + 1, placed->left / layout->width, placed->right / layout->width,
                  placed->bottom / layout->height, placed->top / layout->height);
    add_axis(writing, 'x', &placed->x, !panel->x.hidden_grid);
    add_axis(writing, 'y', &placed->y, !panel->y.hidden_grid);
    if (line_count(placed->title))
        add_label(writing, placed->title, centre,
                  placed->top + ((double)line_count(placed->title) - 0.2) * layout->line, false,
                  "center");
    if (line_count(placed->x.label))
        add_label(writing, placed->x.label, centre,
                  placed->bottom - placed->x.depth -
                      (writing->medium == MEDIUM_TEXT ? 1 : 0.5) * layout->line,
                  false, "center");
    if (line_count(placed->y.label) && writing->medium != MEDIUM_TEXT)
        add_label(writing, placed->y.label,
                  placed->left - placed->y.depth -
                      ((double)line_count(placed->y.label) - 0.3) * layout->line,
                  (placed->top + placed->bottom) / 2, true, "center");
    FOR_EACH (layer, &panel->layers)
        if (layer->kind == LAYER_TEXTS)
            add_texts(writing, placed, layer);
    add_marks(writing, number);
}

void script_add_figure(const struct figure *figure, const struct style *style,
                       const struct layout *layout, enum medium medium, struct strbuf *out)
{
    const struct writing writing = {figure, style, layout, medium, out};
    strbuf_format(out,
                  "unset key\nset border 3 lw %g lc rgb \"#444444\"\nset grid back lt 1 lw %g lc "
                  "rgb \"#e2e2e2\"\nset tics tc rgb \"#222222\"\n"
                  "set clip two\nset multiplot\n",
                  style->line_width * 0.6, style->line_width * 0.5);
    if (layout->title)
        add_label(&writing, layout->title, layout->width / 2, layout->height - 0.8 * layout->line,
                  false, "center");
    if (layout->notes)
        add_label(&writing, layout->notes, layout->letter,
                  ((double)line_count(layout->notes) - 0.3) * layout->line, false, "left");
    add_legend(&writing);
    for (size_t i = 0; i < figure->panels.count; i++)
        add_panel(&writing, i);
    strbuf_add(out, "unset multiplot\n");
}
