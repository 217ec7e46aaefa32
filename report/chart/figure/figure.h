/*
 * A figure, as chart kinds build it and script.c draws it: panels of plain marks, in base units. It
 * lives in one arena, and borrows its text.
 */
#ifndef PB_CHART_FIGURE_H
#define PB_CHART_FIGURE_H

#include "report/stats/summary.h"
#include "store/lib/record/record.h"

struct tick {
    double at;
    const char *label;
};

struct axis {
    const char *name, *unit;
    enum direction better;
    bool log;
    bool from_zero; /* as far as the data allow, and on a linear scale */
    bool exact;     /* the range is just the marks', as for categories and cells */
    bool hidden_grid;
    double low, high;        /* NaN leaves them to the marks */
    LIST(struct tick) ticks; /* none leaves them to the range */
    double lines_each; /* of text, that each category of a vertical axis needs if that is more than
                          one */
};

/* A place, or the two corners of a box, or the two ends of a stroke. */
struct mark {
    double x, y, x2, y2;
    uint32_t rgb;     /* of a cell or its text */
    const char *text; /* in LAYER_TEXTS */
};

enum layer_kind {
    LAYER_LINE,
    LAYER_POINTS,
    LAYER_DOTS,
    LAYER_BARS,
    LAYER_BOXES,
    LAYER_CELLS,
    LAYER_STROKES,
    LAYER_RULES,
    LAYER_TEXTS
};

/* For a layer that belongs to no series. */
#define INK SIZE_MAX

/*
 * In a line, a mark with a NaN leaves a gap. A NaN in a rule or a text stands for the axis's end.
 */
struct layer {
    enum layer_kind kind;
    size_t series;
    LIST_OF(struct mark);
};

/* A line of the table of what a figure draws. */
struct drawn {
    struct pairs keys;
    const char *metric, *unit;
    struct metrics numbers; /* in base units, by their columns' names */
    const char *note;       /* such as "failed", or NULL */
};

struct panel {
    struct figure *figure;
    const char *title;
    struct axis x, y;
    const struct group **groups; /* those drawn, where the kind draws facets */
    size_t group_count;
    bool wide; /* it needs a line of panels to itself */
    LIST(struct layer) layers;
    LIST(struct drawn) values;
};

struct figure_series {
    const char *name;
    size_t place;      /* in the palette and among the markers */
    const char *color; /* the campaign's, or NULL */
    bool filled;       /* the legend shows a box, not a line */
    bool shown;
    const char *value; /* of its key */
};

struct figure {
    struct arena *arena;
    const char *title;
    struct strings notes; /* stand below it */
    LIST(struct figure_series) series;
    LIST(struct panel) panels;
};

/* The figure with only so many of its panels, which it shares, or with fewer at its end. */
struct figure figure_part(const struct figure *figure, size_t first, size_t count);
struct panel *figure_add_panel(struct figure *figure, const char *title);
/* Adds the mark to the panel's layer of that kind and series, which is made if need be. */
void panel_add(struct panel *panel, enum layer_kind kind, size_t series, struct mark mark);
/* A vertical or horizontal stroke from `low` to `high`, if both exist. */
void panel_add_interval(struct panel *panel, size_t series, bool vertical, double at, double low,
                        double high);
/* Adds a line to the panel's values. It stays where it is until the next is added. */
struct drawn *panel_record(struct panel *panel, const struct pairs *keys,
                           const struct meaning *meaning);
void drawn_set(struct panel *panel, struct drawn *drawn, const char *column, double number);
/* Fills the columns NAME, NAME_low and NAME_high. */
void drawn_set_estimate(struct panel *panel, struct drawn *drawn, const char *name,
                        struct estimate estimate);

void axis_of_metric(struct axis *axis, const struct meaning *meaning);
/* A tick at 0, 1, 2... for each label. */
void axis_of_categories(struct figure *figure, struct axis *axis, const char *name,
                        const struct strings *labels);
/*
 * For an argument's ascending values: a log scale if they grow by a factor, and ticks such as 64,
 * 1Ki and 1Mi.
 */
void axis_of_numbers(struct figure *figure, struct axis *axis, const char *name,
                     const double *values, size_t count);
/* The range that the panel's marks cover along one axis. False if there is none. */
bool panel_extent(const struct panel *panel, bool vertical, bool positive, double *low,
                  double *high);

#endif
