/* The formats of pictures, and gnuplot's terminal for each. */
#ifndef PB_CHART_MEDIUM_H
#define PB_CHART_MEDIUM_H

#include "report/chart/layout/layout.h"

enum medium { MEDIUM_SVG, MEDIUM_PDF, MEDIUM_PNG, MEDIUM_TEX, MEDIUM_TEXT };

/* The exit status of a script whose terminal this gnuplot lacks. */
enum { NO_TERMINAL = 77 };

struct medium_traits {
    const char *ending, *terminal;
    const char *last_bytes; /* gnuplot exits with 0 after a failed write, so these must be there */
    double tick_scale;      /* that gives a tick about TICK_LENGTH */
};

extern const struct medium_traits media[];

/* By the file's ending. NULL is the terminal. */
bool medium_of(const char *path, enum medium *medium, struct error *error);
/* The size to ask this terminal for, to get letters of this size. */
double medium_font_size(enum medium medium, const struct style *style, double size);
/* Adds the lines that start a script. */
void medium_add_terminal(enum medium medium, const struct style *style, const struct layout *layout,
                         struct strbuf *out);

#endif
