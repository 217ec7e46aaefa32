/* Writes a figure as a gnuplot script that holds all its data. */
#ifndef PB_CHART_SCRIPT_H
#define PB_CHART_SCRIPT_H

#include "report/chart/gnuplot/medium.h"

/* Adds a gnuplot string that stays the text, whatever is in it. */
void script_add_string(struct strbuf *out, const char *text);
/* All that follows `set terminal` and `set output`. */
void script_add_figure(const struct figure *figure, const struct style *style,
                       const struct layout *layout, enum medium medium, struct strbuf *out);

#endif
