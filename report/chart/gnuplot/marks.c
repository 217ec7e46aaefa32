/* A panel's marks, as blocks of data and one plot command. */
#include <math.h>

#include "report/chart/gnuplot/writing.h"

#define DOT_SIZE 0.4
#define NARROWEST_OUTLINED 2.0 /* in points */

enum { TERMINAL_STEPS = 40 };

struct plot {
    const struct writing *writing;
    const struct placed_panel *placed;
    size_t panel;
    struct strbuf *blocks;
    struct strbuf command;
};

/* gnuplot would drop a box or a stroke that starts outside the range, so each is cut to it. */
static double within(const struct settled_axis *axis, double value, bool upper)
{
    if (isnan(value))
        value = upper ? axis->high : axis->low;
    return fmin(fmax(value, axis->low), axis->high) / axis->divisor;
}

static void add_place(const struct plot *plot, const struct mark *mark)
{
    const struct settled_axis *x = &plot->placed->x, *y = &plot->placed->y;
    if (isnan(mark->x) || isnan(mark->y) || (x->log && mark->x <= 0) || (y->log && mark->y <= 0))
        strbuf_add_char(plot->blocks, '\n');
    else
        strbuf_format(plot->blocks, "%.10g %.10g\n", mark->x / x->divisor, mark->y / y->divisor);
}

static void add_stroke(const struct plot *plot, const struct mark *mark)
{
    const struct settled_axis *x = &plot->placed->x, *y = &plot->placed->y;
    bool is_outside =
        mark->x2 < x->low || mark->x > x->high || mark->y2 < y->low || mark->y > y->high;
    if (!is_outside)
        strbuf_format(plot->blocks, "%.10g %.10g\n%.10g %.10g\n\n", within(x, mark->x, false),
                      within(y, mark->y, false), within(x, mark->x2, true),
                      within(y, mark->y2, true));
}

/* Its top stays what was measured, for whoever reads the script; the plot command cuts it. */
static void add_box(const struct plot *plot, const struct mark *mark, enum layer_kind kind)
{
    const struct settled_axis *x = &plot->placed->x, *y = &plot->placed->y;
    /* Flattened against the edge, it would seem to lie there. */
    if (mark->x2 < x->low || mark->x > x->high ||
        (kind == LAYER_BOXES && (mark->y2 < y->low || mark->y > y->high)))
        return;
    strbuf_format(plot->blocks, "%.10g %.10g %.10g %.10g %u\n", within(x, mark->x, false),
                  within(x, mark->x2, true), within(y, mark->y, false), mark->y2 / y->divisor,
                  (unsigned)mark->rgb);
}

/* A terminal has no colours to tell bars apart, so each is a column of its series' character. */
static void add_column(const struct plot *plot, const struct mark *bar)
{
    const struct settled_axis *y = &plot->placed->y;
    double bottom = fmax(bar->y, y->low), top = fmin(bar->y2, y->high);
    for (int step = 0; step <= TERMINAL_STEPS; step++) {
        double share = (double)step / TERMINAL_STEPS;
        double height =
            y->log ? bottom * pow(top / bottom, share) : bottom + (top - bottom) * share;
        add_place(plot, &(struct mark){.x = (bar->x + bar->x2) / 2, .y = height});
    }
}

static void start_block(struct plot *plot, const char *kind, size_t number)
{
    strbuf_format(plot->blocks, "$%s_%zu_%zu << END\n", kind, plot->panel, number);
    strbuf_format(&plot->command, "%s$%s_%zu_%zu", plot->command.length ? ", \\\n     " : "", kind,
                  plot->panel, number);
}

static void add_ornaments(struct plot *plot, const char *kind, size_t number,
                          struct strokes strokes)
{
    if (!strokes.count || plot->writing->medium == MEDIUM_TEXT)
        return;
    start_block(plot, kind, number);
    FOR_EACH (stroke, &strokes)
        strbuf_format(plot->blocks, "%.2f %.2f %.2f %.2f\n", stroke->x, stroke->y,
                      stroke->x2 - stroke->x, stroke->y2 - stroke->y);
    strbuf_add(plot->blocks, "END\n");
    strbuf_format(&plot->command, " axes x2y2 with vectors nohead lw %g lc rgb \"#%06x\"",
                  plot->writing->style->line_width * strokes.width, strokes.rgb);
}

static void add_shift(struct plot *plot, const struct layer *layer)
{
    const struct placed_panel *placed = plot->placed;
    const struct settled_axis *x = &placed->x;
    double share = layer_shift(placed, layer) / (placed->area.right - placed->area.left);
    if (share != 0 && x->log)
        strbuf_format(&plot->command, " using ($1*%.6g):2", pow(x->high / x->low, share));
    else if (share != 0)
        strbuf_format(&plot->command, " using ($1%+.6g):2",
                      (x->high - x->low) / x->divisor * share);
}

static void add_box_style(struct plot *plot, const struct layer *layer)
{
    const struct placed_panel *placed = plot->placed;
    struct strbuf *command = &plot->command;
    double width =
        axis_share(&placed->x, layer->items->x2) - axis_share(&placed->x, layer->items->x);
    strbuf_add(command, " using 1:3:1:2:3:(within($4))");
    if (layer->kind == LAYER_CELLS) {
        strbuf_add(command, ":5 with boxxyerror lc rgb variable fs solid noborder");
        return;
    }
    strbuf_add(command, " with boxxyerror");
    layer_add_fill_style(plot->writing, layer,
                         width * (placed->area.right - placed->area.left) >= NARROWEST_OUTLINED,
                         command);
}

static void add_layer(struct plot *plot, const struct layer *layer, size_t number)
{
    const struct writing *writing = plot->writing;
    enum layer_kind kind = layer->kind;
    bool is_column = kind == LAYER_BARS && writing->medium == MEDIUM_TEXT;
    bool is_box = !is_column && (kind == LAYER_CELLS || kind == LAYER_BARS || kind == LAYER_BOXES);
    bool is_point = is_column || kind == LAYER_DOTS || kind == LAYER_POINTS;
    start_block(plot, "marks", number);
    FOR_EACH (mark, layer) {
        if (is_column)
            add_column(plot, mark);
        else if (is_box)
            add_box(plot, mark, kind);
        else if (is_point || kind == LAYER_LINE || kind == LAYER_IDEAL)
            add_place(plot, mark);
        else
            add_stroke(plot, mark);
    }
    strbuf_add(plot->blocks, "END\n");

    add_shift(plot, layer);
    if (is_box) {
        add_box_style(plot, layer);
    } else if (is_point) {
        strbuf_format(&plot->command, " with points pt %s ps %g lc rgb \"#%06x\"",
                      layer_marker(writing, layer),
                      writing->style->point_size * (kind == LAYER_DOTS ? DOT_SIZE : 1),
                      layer_color(writing, layer));
    } else {
        strbuf_add(&plot->command, " with lines");
        layer_add_line_style(writing, layer, &plot->command);
    }
}

static void add_dressed_layer(struct plot *plot, const struct layer *layer, size_t number)
{
    const struct writing *writing = plot->writing;
    add_layer(plot, layer, number);
    if (layer->kind == LAYER_BARS || layer->kind == LAYER_BOXES)
        add_ornaments(plot, "hatching", number, hatching_in_panel(writing, plot->placed, layer));
    if (layer->kind == LAYER_INTERVALS)
        add_ornaments(plot, "caps", number, caps_in_panel(writing, plot->placed, layer));
}

static void add_layers_of_kind(struct plot *plot, enum layer_kind kind)
{
    const struct panel *panel = &plot->writing->figure->panels.items[plot->panel];
    for (size_t i = 0; i < panel->layers.count; i++)
        if (panel->layers.items[i].kind == kind)
            add_dressed_layer(plot, &panel->layers.items[i], i);
}

void script_add_marks(const struct writing *writing, size_t panel, struct strbuf *out)
{
    const struct panel *drawn = &writing->figure->panels.items[panel];
    const struct placed_panel *placed = &writing->layout->panels[panel];
    const struct layer *layers = drawn->layers.items;
    bool in_text = writing->medium == MEDIUM_TEXT;
    struct plot plot = {.writing = writing, .placed = placed, .panel = panel, .blocks = out};
    strbuf_format(out, "low = %.15g; high = %.15g\n", placed->y.low / placed->y.divisor,
                  placed->y.high / placed->y.divisor);
    for (enum layer_kind kind = LAYER_CELLS; kind < LAYER_TEXTS; kind++)
        if (!in_text || (kind != LAYER_CELLS && kind != LAYER_BARS))
            add_layers_of_kind(&plot, kind);
    /* In a terminal, an error bar would hide where its bar ends. */
    if (in_text)
        add_layers_of_kind(&plot, LAYER_BARS);
    for (size_t i = 0; i < drawn->layers.count; i++)
        if (layers[i].kind == LAYER_BARS || layers[i].kind == LAYER_BOXES)
            add_ornaments(&plot, "cuts", i, cuts_in_panel(writing, placed, &layers[i]));
    strbuf_format(out, "plot %s\n", plot.command.length ? plot.command.text : "NaN");
    strbuf_release(&plot.command);
}
