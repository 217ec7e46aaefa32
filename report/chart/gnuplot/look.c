/* Colours, markers and dashes. */
#include <math.h>

#include "report/chart/gnuplot/writing.h"
#include "store/lib/notation/color.h"

/* As a share of the style's width of lines. No series has a broad pale line, even in grey. */
#define IDEAL_LINE 2.6

enum { GUIDE_COLOR = 0x808080, IDEAL_COLOR = 0xcccccc, PART_COLOR = 0x444444 };

static size_t place_of(const struct writing *writing, const struct layer *layer)
{
    return layer->series == INK ? 0 : writing->figure->series.items[layer->series].place;
}

static uint32_t series_color(const struct writing *writing, const struct layer *layer)
{
    const struct strings *palette = &writing->style->palette;
    uint32_t rgb = INK_COLOR;
    if (layer->kind == LAYER_GUIDE || layer->kind == LAYER_IDEAL)
        return layer->kind == LAYER_GUIDE ? GUIDE_COLOR : IDEAL_COLOR;
    if (layer->series == INK)
        return layer->kind == LAYER_BARS ? PART_COLOR : INK_COLOR;
    const char *own = writing->figure->series.items[layer->series].color;
    if (!own || !color_parse(own, &rgb))
        color_parse(palette->items[place_of(writing, layer) % palette->count], &rgb);
    return rgb;
}

/* The higher a part stands in its bar, the paler it is. */
uint32_t layer_color(const struct writing *writing, const struct layer *layer)
{
    const double palest = 0.8;
    uint32_t rgb = series_color(writing, layer);
    if (!layer->part)
        return rgb;
    double steps = fmax((double)writing->figure->parts.count - 1, 1.2);
    return color_mix(rgb, WHITE, palest * (double)layer->part / steps);
}

/* A stack's lowest part has its series' character, so the legend shows only that it is lowest. */
static int character_of(const struct writing *writing, const struct layer *layer)
{
    static const char characters[] = "o*x#%=&$ABCDEFGH";
    if (layer->kind == LAYER_IDEAL)
        return '.';
    if (layer->part)
        return '1' + (int)(layer->part % 9);
    if (layer->kind == LAYER_BARS && layer->series == INK)
        return '_';
    return characters[place_of(writing, layer) % strlen(characters)];
}

const char *layer_marker(const struct writing *writing, const struct layer *layer)
{
    const struct strings *markers = &writing->style->markers;
    size_t place = place_of(writing, layer);
    if (writing->medium == MEDIUM_TEXT)
        return arena_format(writing->figure->arena, "\"%c\"", character_of(writing, layer));
    if (layer->kind == LAYER_DOTS)
        return "7";
    return markers->items[(place + place / writing->style->palette.count) % markers->count];
}

/* Lengths of dashes and gaps, as gnuplot scales them by the line's width; or NULL. */
static const char *dashes_of(const struct writing *writing, const struct layer *layer)
{
    static const char *const dashes[] = {NULL, "10,4", "3,3", "10,3,2,3", "16,4", "6,3,2,3,2,3"};
    if (layer->kind == LAYER_RULES)
        return "8,6";
    if (layer->kind == LAYER_GUIDE)
        return "2,4";
    if (layer->kind != LAYER_LINE || layer->series == INK || writing->figure->arrangement.is_plain)
        return NULL;
    return dashes[writing->figure->series.items[layer->series].pattern % COUNT_OF(dashes)];
}

void layer_add_line_style(const struct writing *writing, const struct layer *layer,
                          struct strbuf *out)
{
    const char *dashes = dashes_of(writing, layer);
    double width = layer->kind == LAYER_LINE ? 1 : THIN_LINE;
    if (layer->kind == LAYER_IDEAL)
        width = IDEAL_LINE;
    if (writing->medium == MEDIUM_TEXT)
        strbuf_add(out, " lt 0");
    else if (dashes)
        strbuf_format(out, " dt (%s)", dashes);
    strbuf_format(out, " lw %g lc rgb \"#%06x\"", writing->style->line_width * width,
                  layer_color(writing, layer));
}

void layer_add_fill_style(const struct writing *writing, const struct layer *layer,
                          bool has_outline, struct strbuf *out)
{
    uint32_t rgb = layer_color(writing, layer);
    strbuf_format(out, " lw %g fc rgb \"#%06x\" fs ", writing->style->line_width * HAIRLINE, rgb);
    if (layer->kind == LAYER_BOXES)
        strbuf_format(out, "transparent solid 0.3 border rgb \"#%06x\"", rgb);
    else if (has_outline)
        strbuf_format(out, "solid border rgb \"#%06x\"", INK_COLOR);
    else
        strbuf_add(out, "solid noborder");
}
