/*
 * Where each part of a figure goes, so that no text covers data or other text. Lengths are in
 * points, from the figure's lower left corner.
 */
#ifndef PB_CHART_LAYOUT_H
#define PB_CHART_LAYOUT_H

#include "report/chart/figure/figure.h"
#include "report/chart/figure/style.h"
#include "report/chart/layout/lettering.h"

#define POINTS_PER_INCH 72.0
#define TICK_LENGTH 2.0

struct box {
    double left, right, bottom, top;
};

enum alignment { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT };
enum text_role { TEXT_OF_FRAME, TEXT_OF_X_TICK, TEXT_OF_Y_TICK, TEXT_OF_MARK };

/* One line, whose middle passes through (x, y). */
struct placed_text {
    const char *text;
    double x, y, degrees;
    enum alignment alignment;
    enum text_role role;
    double at;                 /* a tick's place on its axis */
    bool is_small, is_folded;  /* the latter: one of a tick's two lines */
    const struct layer *layer; /* whose colour it has, or NULL */
    uint32_t rgb;              /* otherwise */
};

struct placed_texts {
    LIST_OF(struct placed_text);
};

/* An axis with its range and ticks settled, and its name with the scaled unit. */
struct settled_axis {
    double low, high, divisor;
    bool log;
    const char *label;
    struct ticks ticks;
};

struct placed_panel {
    struct settled_axis x, y;
    struct box area;           /* of the marks */
    struct placed_texts texts; /* from the lower left corner of the area */
    double *shifts;            /* of each series to the right, where the panel dodges; or NULL */
};

/* A sample of a layer, which the legend names. */
struct legend_entry {
    const char *name;
    struct layer layer;
    bool has_marker;
    struct box sample;
};

struct legend {
    LIST_OF(struct legend_entry);
    struct box frame;
    bool is_small;
    bool covers_data; /* and so needs a background */
};

struct layout {
    double width, height;
    struct lettering lettering;
    struct placed_texts texts; /* the title and the notes */
    struct legend legend;
    struct placed_panel *panels;
    double data_share;       /* of the whole area, that the panels' marks have */
    bool cramped;            /* the size that was asked for leaves no room for them */
    struct strings caption;  /* what the figure does not say itself */
    struct strings warnings; /* of what had no room */
};

struct layout layout_figure(const struct figure *figure, const struct style *style);
/* For a terminal of so many columns. */
struct layout layout_in_characters(const struct figure *figure, size_t columns);

/* From 0 at the axis's low end to 1 at its high one. */
double axis_share(const struct settled_axis *axis, double value);
bool axis_holds(const struct settled_axis *axis, double value);
/* Its share, held within the axis. A NaN stands for its upper or its lower end. */
double axis_share_within(const struct settled_axis *axis, double value, bool upper);
/* The part of a mark that lies within the axes, in an area of this size. */
struct box mark_box(const struct placed_panel *placed, const struct mark *mark, double width,
                    double height);

#endif
