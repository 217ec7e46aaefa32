/* What the files of the layout share. To dress a panel is to put its texts around a given area. */
#ifndef PB_CHART_DRESSING_H
#define PB_CHART_DRESSING_H

#include "report/chart/layout/layout.h"

/* What did not fit. */
struct shortfall {
    struct strings explanations; /* of shortened labels */
    struct strings remarks;      /* for the caption, such as a direction that a label leaves out */
    size_t names, values;        /* that are left out */
};

/* What texts give up for the data's sake. Each includes the one before. */
enum economy { FULL_TEXTS, SMALL_NAMES, NO_DIRECTIONS, SHORT_NAMES };

/* In sizes of the font: some sixteen letters. */
#define SHORT_NAME 8.5

struct dressing {
    struct arena *arena;
    const struct lettering *lettering;
    const struct panel *panel;
    struct placed_panel *placed; /* with its axes settled */
    double width, height;        /* of its area */
    /* Where a neighbour says the same. */
    bool hides_x_ticks, hides_y_ticks, hides_x_label, hides_y_label;
    struct extent y_label_room; /* from the area's bottom */
    double y_ticks_width;       /* the most in its column of panels, so that their labels line up */
    double x_name_room, y_name_room; /* for a category's name */
    double title_room;
    enum economy economy;
    struct shortfall *shortfall;
};

/* texts.c: adds each line of `first.text`, with the later ones below. */
void texts_add_lines(struct arena *arena, const struct lettering *lettering,
                     struct placed_texts *texts, struct placed_text first);
struct box text_box(const struct lettering *lettering, const struct placed_text *text);
/* Adds a text around the panel. */
void dressing_add(struct dressing *dressing, struct placed_text first);

/* scales.c: the part of an axis that its marks take. */
struct axis_use {
    struct extent extent;
    bool log;
    double headroom; /* the share of its length that must stay free above them */
    double ticks;    /* for how many there is room */
};

struct axis_use axis_use_of(const struct panel *panel, bool vertical);
struct settled_axis axis_settle(struct arena *arena, const struct axis *axis, struct axis_use use);

/* ticks.c: each adds the labels of an axis's ticks, and returns how far they reach from it. */
double dress_x_ticks(struct dressing *dressing);
double dress_y_ticks(struct dressing *dressing);

/* labels.c: the axes' names go beyond those, and the title above `top`. */
void dress_labels(struct dressing *dressing, double x_depth, double y_depth, double top);

/* annotations.c: adds the texts among the marks. Returns the room that a value needs above one. */
double dress_marks(struct dressing *dressing);
/* Whether it covers none of those. */
bool dressing_is_free(const struct dressing *dressing, const struct placed_text *text);
/* Three digits, or two below 1. */
const char *value_label(struct arena *arena, double value);

/* beyond.c: adds an arrow for each point that lies beyond an axis, and tells the caption. */
void dress_beyond(struct dressing *dressing);

/* dodging.c: fills in the panel's shifts. */
void dress_dodging(struct dressing *dressing);

/* legend.c: its frame starts at the origin, and is no wider than the room. */
struct legend legend_arrange(const struct figure *figure, const struct lettering *lettering,
                             double room, enum economy economy, struct shortfall *shortfall);
void legend_move(struct legend *legend, double left, double bottom);

/* grid.c: the panels in rows and columns. */
struct grid_request {
    size_t columns;
    double width;
    double height;      /* of all rows; 0 leaves it to `area_height` */
    double area_height; /* of each panel's marks, at the least */
    bool may_widen;     /* rather than have text take most of the width */
    enum economy economy;
};

/* Fills in the layout's panels. Returns the box that they fill, which starts at the origin. */
struct box grid_arrange(const struct figure *figure, struct grid_request request,
                        struct layout *layout, struct shortfall *shortfall);

#endif
