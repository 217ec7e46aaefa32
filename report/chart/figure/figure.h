/*
 * A figure, as the kinds of chart build it: panels of plain marks in base units, and the values
 * behind them. It lives in one arena, and borrows its text.
 */
#ifndef PB_CHART_FIGURE_H
#define PB_CHART_FIGURE_H

#include "report/stats/summary.h"
#include "store/lib/record/record.h"

struct tick {
    double at;
    const char *label;
};

struct ticks {
    LIST_OF(struct tick);
};

struct axis {
    const char *name, *unit;
    const char *counted; /* what a rate counts, such as "ops"; or NULL */
    enum direction better;
    bool log;
    bool of_ratios;
    bool from_zero;   /* as far as the data allow, and on a linear scale */
    bool exact;       /* the range is just the marks', as for categories and cells */
    bool is_sequence; /* its categories follow each other, so some may go without a label */
    bool is_numbered; /* a range counts its categories from 0 */
    bool hidden_grid;
    double low, high;     /* NaN leaves them to the marks */
    double worth_showing; /* if above 0, the few bars that go beyond it are cut */
    struct ticks ticks;   /* none leaves them to the range */
    /* Of a horizontal axis: a row of labels between it and those of the ticks, and its heading. */
    struct ticks inner_ticks;
    const char *inner_name;
    double lines_each; /* of text, that each category of a vertical axis needs, if more than one */
};

/* A place, or the two corners of a box, or the two ends of a stroke. */
struct mark {
    double x, y, x2, y2;
    uint32_t rgb;     /* of a cell or its text */
    const char *text; /* in LAYER_TEXTS */
};

/* In the order of drawing. */
enum layer_kind {
    LAYER_CELLS,
    LAYER_GUIDE, /* faint strokes, which do not widen the range */
    LAYER_IDEAL, /* a broad pale line, likewise */
    LAYER_BARS,
    LAYER_BOXES,
    LAYER_RULES,
    LAYER_LINE,
    LAYER_STROKES,
    LAYER_INTERVALS,
    LAYER_DOTS,
    LAYER_POINTS,
    LAYER_TEXTS,
    /* The number y at x, if asked for or cut off. For a bar, x2 is its width and y2 its top. */
    LAYER_VALUES,
};

/* For a layer that belongs to no series. */
#define INK SIZE_MAX

/* In a line, a NaN leaves a gap. In a rule, a guide or a text, it stands for the axis's end. */
struct layer {
    enum layer_kind kind;
    size_t series;
    size_t part; /* of stacked bars: its place in the figure's parts */
    LIST_OF(struct mark);
};

/* A line of the table of what a figure draws. */
struct drawn {
    struct pairs keys;
    const char *metric, *unit;
    const char *stands_for; /* the stored metric, if `metric` is primary or memory */
    struct metrics numbers; /* in base units, by their columns' names */
    const char *note;       /* such as "failed", or NULL */
    bool is_mean;
};

struct panel {
    struct figure *figure;
    const char *title;
    struct axis x, y;
    const struct group **groups; /* those drawn, where the kind draws facets */
    size_t group_count;
    bool wide;   /* it needs a line of panels to itself */
    bool dodges; /* its series move sideways a little, if their intervals would hide each other */
    LIST(struct layer) layers;
    LIST(struct drawn) values;
};

struct figure_series {
    const char *name;
    const char *value; /* of its key */
    size_t place;      /* among the colours and markers */
    size_t pattern;    /* among the hatches and dashes */
    const char *color; /* the campaign's, or NULL */
    unsigned layers;   /* a bit for each kind of layer that it has */
};

enum legend_place {
    LEGEND_ABOVE,
    LEGEND_BELOW,
    LEGEND_RIGHT,
    LEGEND_TOP_LEFT,
    LEGEND_TOP_RIGHT,
    LEGEND_BOTTOM_LEFT,
    LEGEND_BOTTOM_RIGHT,
    LEGEND_NONE,
};

/* Left to the layout, notes stand below the figure unless that makes its data too small. */
enum notes_place { NOTES_IF_ROOM, NOTES_BELOW, NOTES_IN_CAPTION };

struct arrangement {
    size_t columns; /* of panels; 0 leaves them to the layout */
    bool shares_x, shares_y, shows_values, is_plain;
    enum legend_place legend;
    enum notes_place notes;
};

struct figure {
    struct arena *arena;
    const char *title;
    const char *reading; /* what its marks are, for a caption; or NULL */
    struct strings notes;
    struct strings cautions; /* the query's warnings, for a caption */
    struct strings shades;   /* what a heatmap's shades mean, which no caption takes over */
    LIST(struct figure_series) series;
    struct strings parts; /* the names of a stacked bar's parts, from the bottom up */
    const char *guide;    /* the legend's name for the ideal line, or NULL */
    LIST(struct panel) panels;
    struct arrangement arrangement;
};

/* The figure with only so many of its panels, which it shares, or with fewer at its end. */
struct figure figure_part(const struct figure *figure, size_t first, size_t count);
struct panel *figure_add_panel(struct figure *figure, const char *title);
/* Adds the mark to the panel's layer of that kind and series, which is made if need be. */
void panel_add(struct panel *panel, enum layer_kind kind, size_t series, struct mark mark);
void panel_add_bar(struct panel *panel, size_t series, size_t part, struct mark mark);
/* An error bar, upright at this x or level at this y, if it has both ends. */
void panel_add_upright(struct panel *panel, size_t series, double x, struct estimate estimate);
void panel_add_level(struct panel *panel, size_t series, double y, struct estimate estimate);
/* Adds a line to the panel's values. It stays where it is until the next is added. */
struct drawn *panel_record(struct panel *panel, const struct pairs *keys,
                           const struct meaning *meaning);
void drawn_set(struct panel *panel, struct drawn *drawn, const char *column, double number);
/* Fills the columns NAME, NAME_low and NAME_high. */
void drawn_set_estimate(struct panel *panel, struct drawn *drawn, const char *name,
                        struct estimate estimate);

/* For a label: "ms" or "thousands", from the label of a scale. May be empty. */
const char *axis_unit_name(struct arena *arena, const struct axis *axis, const char *scaled);
bool axis_takes_range(const struct axis *axis);
/* A tick at 0, 1, 2... for each label. */
void axis_of_categories(struct figure *figure, struct axis *axis, const char *name,
                        const struct strings *labels);
/*
 * For an argument's ascending values: a log scale if they grow by a factor, and ticks such as 64,
 * 1Ki and 1Mi.
 */
void axis_of_numbers(struct figure *figure, struct axis *axis, const char *name,
                     const double *values, size_t count);

/* Empty if `low` is above `high`. */
struct extent {
    double low, high;
};

/* The range that the panel's marks cover along one axis, or that its positive ones do. */
struct extent panel_extent(const struct panel *panel, bool vertical, bool positive);
/* Whether they are all positive there, and the highest is over so many times the lowest. */
bool panel_spreads(const struct panel *panel, bool vertical, double factor);

#endif
