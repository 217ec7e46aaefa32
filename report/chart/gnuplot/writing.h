/* What the files that write a script share. */
#ifndef PB_CHART_WRITING_H
#define PB_CHART_WRITING_H

#include "report/chart/gnuplot/script.h"

enum { INK_COLOR = 0x222222, WHITE = 0xffffff };

/* As shares of the style's width of lines. */
#define THIN_LINE 0.7
#define HAIRLINE 0.4

struct writing {
    const struct figure *figure;
    const struct style *style;
    const struct layout *layout;
    enum medium medium;
};

/* look.c: how a layer is drawn. A series looks the same in every figure. */
uint32_t layer_color(const struct writing *writing, const struct layer *layer);
/* A point type, as gnuplot takes it. */
const char *layer_marker(const struct writing *writing, const struct layer *layer);
/* Adds the width, dashes and colour of its lines. */
void layer_add_line_style(const struct writing *writing, const struct layer *layer,
                          struct strbuf *out);
/* Adds the colour of its boxes, and how they are filled. */
void layer_add_fill_style(const struct writing *writing, const struct layer *layer,
                          bool has_outline, struct strbuf *out);

/* Strokes of one colour, in points. */
struct strokes {
    LIST_OF(struct mark);
    uint32_t rgb;
    double width; /* as a share of the style's */
};

/* ornaments.c. Drawn by us, since each of gnuplot's terminals has its own idea of a pattern. */
struct strokes hatching_of(const struct writing *writing, const struct layer *layer,
                           const struct box *boxes, size_t count);
/* The layer's hatching, the caps of its error bars, and the gaps that show where a bar is cut. */
struct strokes hatching_in_panel(const struct writing *writing, const struct placed_panel *placed,
                                 const struct layer *layer);
struct strokes caps_in_panel(const struct writing *writing, const struct placed_panel *placed,
                             const struct layer *layer);
struct strokes cuts_in_panel(const struct writing *writing, const struct placed_panel *placed,
                             const struct layer *layer);
/* How far the layer stands to the right of its place, in points. */
double layer_shift(const struct placed_panel *placed, const struct layer *layer);

/* marks.c: adds a panel's data, and the command that plots them. */
void script_add_marks(const struct writing *writing, size_t panel, struct strbuf *out);

#endif
