/* gnuplot draws a character that no font has as huge black shapes, in PDF and PNG. */
#ifndef PB_CHART_GLYPHS_H
#define PB_CHART_GLYPHS_H

#include "store/lib/base/strings.h"

/* The text with a question mark for each such character, which is added to `missing`. */
const char *glyphs_replace_missing(struct arena *arena, const char *text, struct strings *missing);

#endif
