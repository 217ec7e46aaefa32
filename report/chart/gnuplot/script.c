/* All of a script but the marks. Every text is a label, so that each format has it in one place. */
#include <math.h>

#include "report/chart/gnuplot/writing.h"
#include "report/table/tex.h"
#include "store/lib/notation/color.h"

/* Letters in the colour of a series would be too faint. */
#define TEXT_DARKENING 0.25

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

static void add_words(const struct writing *writing, const struct placed_text *text,
                      struct strbuf *out)
{
    SCOPED(strbuf) source = {0};
    double scale = writing->layout->lettering.size / writing->style->font_size;
    scale *= text->is_small ? SMALL_TEXT : 1;
    if (writing->medium != MEDIUM_TEX) {
        script_add_string(out, text->text);
        return;
    }
    /* LaTeX's fonts come in only some sizes. */
    if (scale != 1)
        strbuf_format(&source, "\\scalebox{%g}{", scale);
    tex_add_label(&source, text->text);
    strbuf_add(&source, scale != 1 ? "}" : "");
    script_add_string(out, strbuf_text(&source));
}

/* In a terminal, a label goes to a whole character, and gnuplot counts those to the last but one.
 */
static double screen_x(const struct writing *writing, double x)
{
    double cell = writing->layout->lettering.cell, width = writing->layout->width;
    return cell ? (floor(x / cell) + 0.25) / (width / cell - 1) : x / width;
}

static double screen_y(const struct writing *writing, double y)
{
    const struct lettering *lettering = &writing->layout->lettering;
    double height = writing->layout->height;
    if (!lettering->cell)
        return y / height;
    return (ceil(y / lettering->line - 0.501) + 0.25) / (height / lettering->line - 1);
}

static void add_screen_place(const struct writing *writing, const char *word, double x, double y,
                             struct strbuf *out)
{
    strbuf_format(out, " %s screen %.5f, %.5f", word, screen_x(writing, x), screen_y(writing, y));
}

/* Ticks and marks are placed by their axes, so that they follow if someone edits a range. */
static void add_text_place(const struct writing *writing, const struct placed_panel *placed,
                           const struct placed_text *text, struct strbuf *out)
{
    struct box area = placed ? placed->area : (struct box){0};
    double x = area.left + text->x, y = area.bottom + text->y;
    if (!placed || text->role == TEXT_OF_FRAME)
        add_screen_place(writing, "at", x, y, out);
    else if (text->role == TEXT_OF_X_TICK)
        strbuf_format(out, " at first %.15g, screen %.5f", text->at / placed->x.divisor,
                      screen_y(writing, y));
    else if (text->role == TEXT_OF_Y_TICK && !text->is_folded)
        strbuf_format(out, " at screen %.5f, first %.15g", screen_x(writing, x),
                      text->at / placed->y.divisor);
    else
        strbuf_format(out, " at graph %.5f, %.5f", text->x / (area.right - area.left),
                      text->y / (area.top - area.bottom));
}

/* `placed` is NULL for a text of the whole figure. */
static void add_text(const struct writing *writing, const struct placed_panel *placed,
                     const struct placed_text *text, struct strbuf *out)
{
    static const char *const alignments[] = {
        [ALIGN_LEFT] = "left", [ALIGN_CENTRE] = "center", [ALIGN_RIGHT] = "right"};
    uint32_t rgb =
        text->layer ? color_mix(layer_color(writing, text->layer), 0, TEXT_DARKENING) : text->rgb;
    strbuf_add(out, "set label ");
    add_words(writing, text, out);
    add_text_place(writing, placed, text, out);
    strbuf_format(out, " %s", alignments[text->alignment]);
    if (text->degrees)
        strbuf_format(out, " rotate by %g", text->degrees);
    if (text->is_small && writing->medium != MEDIUM_TEX)
        strbuf_format(out, " font \",%g\"",
                      medium_font_size(writing->medium, writing->style,
                                       writing->layout->lettering.size * SMALL_TEXT));
    if (rgb)
        strbuf_format(out, " tc rgb \"#%06x\"", rgb);
    strbuf_add(out, " front\n");
}

static void add_rectangle(const struct writing *writing, struct box box, struct strbuf *out)
{
    strbuf_add(out, "set object rect");
    add_screen_place(writing, "from", box.left, box.bottom, out);
    add_screen_place(writing, "to", box.right, box.top, out);
    strbuf_add(out, " noclip front");
}

static void add_arrow(const struct writing *writing, struct mark stroke, struct strbuf *out)
{
    strbuf_add(out, "set arrow");
    add_screen_place(writing, "from", stroke.x, stroke.y, out);
    add_screen_place(writing, "to", stroke.x2, stroke.y2, out);
    strbuf_add(out, " nohead front");
}

static void add_filled_sample(const struct writing *writing, const struct legend_entry *entry,
                              struct strbuf *out)
{
    struct strokes hatching = hatching_of(writing, &entry->layer, &entry->sample, 1);
    add_rectangle(writing, entry->sample, out);
    layer_add_fill_style(writing, &entry->layer, true, out);
    strbuf_add_char(out, '\n');
    FOR_EACH (stroke, &hatching) {
        add_arrow(writing, *stroke, out);
        strbuf_format(out, " lw %g lc rgb \"#%06x\"\n", writing->style->line_width * hatching.width,
                      hatching.rgb);
    }
}

/* A small stack in which only this part is filled, so that no series looks like it. */
static void add_part_sample(const struct writing *writing, const struct legend_entry *entry,
                            struct strbuf *out)
{
    struct legend_entry part = *entry;
    double each = (entry->sample.top - entry->sample.bottom) / (double)writing->figure->parts.count;
    part.sample.bottom += each * (double)entry->layer.part;
    part.sample.top = part.sample.bottom + each;
    add_filled_sample(writing, &part, out);
    add_rectangle(writing, entry->sample, out);
    strbuf_format(out, " lw %g fs empty border rgb \"#%06x\"\n",
                  writing->style->line_width * HAIRLINE, INK_COLOR);
}

static void add_legend_entry(const struct writing *writing, const struct legend_entry *entry,
                             struct strbuf *out)
{
    const struct layer *layer = &entry->layer;
    struct box box = entry->sample;
    double middle = (box.bottom + box.top) / 2;
    struct placed_text name = {.text = entry->name,
                               .x = box.right + writing->layout->lettering.gap,
                               .y = middle,
                               .is_small = writing->layout->legend.is_small};
    if (writing->medium == MEDIUM_TEXT) {
        strbuf_format(out, "set label %s", layer_marker(writing, layer));
        add_screen_place(writing, "at", box.left, middle, out);
        strbuf_add(out, " front\n");
    } else if (layer->kind == LAYER_BARS && layer->series == INK) {
        add_part_sample(writing, entry, out);
    } else if (layer->kind == LAYER_BARS || layer->kind == LAYER_BOXES) {
        add_filled_sample(writing, entry, out);
    } else if (layer->kind != LAYER_POINTS) {
        add_arrow(writing, (struct mark){.x = box.left, .y = middle, .x2 = box.right, .y2 = middle},
                  out);
        layer_add_line_style(writing, layer, out);
        strbuf_add_char(out, '\n');
    }
    add_text(writing, NULL, &name, out);
}

static void add_legend_marker(const struct writing *writing, const struct legend_entry *entry,
                              struct strbuf *out)
{
    struct box box = entry->sample;
    strbuf_add(out, "set label \"\"");
    add_screen_place(writing, "at", (box.left + box.right) / 2, (box.bottom + box.top) / 2, out);
    strbuf_format(out, " point pt %s ps %g lc rgb \"#%06x\" front\n",
                  layer_marker(writing, &entry->layer), writing->style->point_size,
                  layer_color(writing, &entry->layer));
}

static void add_legend(const struct writing *writing, struct strbuf *out)
{
    const struct legend *legend = &writing->layout->legend;
    bool in_text = writing->medium == MEDIUM_TEXT;
    if (legend->covers_data && legend->count && !in_text) {
        add_rectangle(writing, legend->frame, out);
        strbuf_add(out, " fc rgb \"white\" fs transparent solid 0.8 noborder\n");
    }
    FOR_EACH (entry, legend) {
        add_legend_entry(writing, entry, out);
        if (entry->has_marker && !in_text)
            add_legend_marker(writing, entry, out);
    }
}

static void add_axis(const struct writing *writing, char name, const struct axis *axis,
                     const struct settled_axis *settled, struct strbuf *out)
{
    bool in_text = writing->medium == MEDIUM_TEXT;
    strbuf_format(out, "unset logscale %c\nset %crange [%.15g:%.15g]\n", name, name,
                  settled->low / settled->divisor, settled->high / settled->divisor);
    if (settled->log)
        strbuf_format(out, "set logscale %c\n", name);
    strbuf_format(out, "set %ctics nomirror out scale %g,0 (", name,
                  in_text ? 0 : media[writing->medium].tick_scale);
    FOR_EACH (tick, &settled->ticks)
        strbuf_format(out, "%s\"\" %.15g", tick == settled->ticks.items ? "" : ", ",
                      tick->at / settled->divisor);
    strbuf_format(out, ")\nset grid %s%ctics\n", axis->hidden_grid || in_text ? "no" : "", name);
}

static void add_panel(const struct writing *writing, size_t number, struct strbuf *out)
{
    const struct panel *panel = &writing->figure->panels.items[number];
    const struct placed_panel *placed = &writing->layout->panels[number];
    struct box area = placed->area;
    /* A terminal's margins must not be rounded down by a character. */
    double slack = writing->layout->lettering.cell / 4;
    strbuf_format(out, "\n# Panel %zu\n", number + 1);
    strbuf_format(out, "set lmargin at screen %.5f\nset rmargin at screen %.5f\n",
                  (area.left + slack) / writing->layout->width,
                  (area.right + slack) / writing->layout->width);
    strbuf_format(out, "set bmargin at screen %.5f\nset tmargin at screen %.5f\n",
                  (area.bottom + slack) / writing->layout->height,
                  (area.top + slack) / writing->layout->height);
    add_axis(writing, 'x', &panel->x, &placed->x, out);
    add_axis(writing, 'y', &panel->y, &placed->y, out);
    strbuf_format(out,
                  "set x2range [0:%.2f]; set y2range [0:%.2f] # in points, for hatching and caps\n",
                  area.right - area.left, area.top - area.bottom);
    FOR_EACH (text, &placed->texts)
        add_text(writing, placed, text, out);
    script_add_marks(writing, number, out);
    strbuf_add(out, "unset label\nunset arrow\nunset object\n");
}

void script_add_figure(const struct figure *figure, const struct style *style,
                       const struct layout *layout, enum medium medium, struct strbuf *out)
{
    const struct writing writing = {
        .figure = figure, .style = style, .layout = layout, .medium = medium};
    strbuf_format(out, "unset key\nset border 3 front lw %g lc rgb \"#444444\"\n",
                  style->line_width * 0.6);
    strbuf_format(out, "set grid back lt 1 lw %g lc rgb \"#dddddd\"\n",
                  style->line_width * HAIRLINE);
    strbuf_add(out, "within(y) = y < low ? low : y > high ? high : y\n"
                    "set clip two\nset multiplot\n");
    FOR_EACH (text, &layout->texts)
        add_text(&writing, NULL, text, out);
    add_legend(&writing, out);
    for (size_t i = 0; i < figure->panels.count; i++)
        add_panel(&writing, i, out);
    strbuf_add(out, "unset multiplot\n");
}
