/* How figures look. The built-in styles are the files in data/styles. */
#ifndef PB_CHART_STYLE_H
#define PB_CHART_STYLE_H

#include "store/lib/base/error.h"
#include "store/lib/base/text.h"

struct style {
    const char *font;
    double font_size, line_width, point_size, panel_width, panel_height, widest, png_resolution;
    struct strings palette, markers, hatches;
    double width, height; /* of the whole figure in inches, or 0 */
};

/*
 * "paper", "slides", or a file that overrides some of paper's settings. `size` is like 3.3x2in, or
 * NULL.
 */
bool style_load(struct arena *arena, const char *name, const char *size, struct style *style,
                struct error *error);

#endif
