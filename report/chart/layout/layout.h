/*
 * Where each part of a figure goes, so that no text covers data or other text. Lengths are in
 * inches.
 */
#ifndef PB_CHART_LAYOUT_H
#define PB_CHART_LAYOUT_H

#include "report/chart/figure/figure.h"
#include "report/chart/figure/style.h"

/* An axis with its range and ticks settled, and its name with the scaled unit. */
struct settled_axis {
    double low, high, divisor;
    bool log;
    const char *label; /* may have several lines */
    LIST(struct tick) ticks;
    bool slanted;
    double depth; /* that its ticks' labels take */
};

struct placed_panel {
    struct settled_axis x, y;
    const char *title;
    double left, right, bottom, top; /* of the area of the marks, from the figure's lower left */
};

struct layout {
    double width, height;
    double line, letter; /* the height of a line of text, and the width of an average letter */
    const char *title, *notes;
    size_t legend_columns;
    double legend_top, legend_left, legend_step;
    struct placed_panel *panels;
    bool cramped; /* the size that was asked for leaves no room for the marks */
};

/* In a terminal, `letter` and `line` are a character's. Elsewhere give 0. */
struct layout layout_figure(const struct figure *figure, const struct style *style, double letter,
                            double line);
size_t line_count(const char *text);

/* Its label is one line, without the direction. */
struct settled_axis axis_settle(struct arena *arena, const struct panel *panel, bool vertical);
/* From 0 at the axis's low end to 1 at its high one. */
double axis_share(const struct settled_axis *axis, double value);

#endif
