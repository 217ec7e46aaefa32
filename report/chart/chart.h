/*
 * Draws results as figures. A kind of chart is one file that defines a struct chart_kind, which
 * chart.c lists and --kind offers.
 */
#ifndef PB_CHART_CHART_H
#define PB_CHART_CHART_H

#include "report/chart/figure/figure.h"
#include "report/query/query.h"

/*
 * The whole way from a specification, as `plot` reads it from its flags, to a figure for
 * pictures_add. It reads only what `sources.overview` lacks. Returns the selection, which has the
 * warnings, or NULL on failure.
 */
const struct selection *chart_make(struct arena *arena, struct sources sources,
                                   const struct specification *asked, struct figure *figure,
                                   struct error *error);

/* Its steps. */

/* Adds what the kind of chart needs of the query. Call it first. */
bool chart_specify(struct arena *arena, struct specification *spec, struct error *error);
/* Draws every panel; the caller may then cut the figure into several. */
bool chart_draw(const struct result *result, struct figure *figure, struct error *error);
/* Gives a figure that is ready to be written its title, and its axes' labels and ranges. */
void chart_finish(const struct chart_layout *layout, struct figure *figure);
/* Keeps the panels that one figure can hold, with a warning if there were more. */
void chart_limit_panels(struct selection *selection, struct figure *figure);

/*
 * Past these a figure could not be read: the values of --series, and the lines of a vertical list.
 */
enum { CHART_SERIES_LIMIT = 500, CHART_CATEGORIES_LIMIT = 2000 };

/* The rest is for kinds. */

struct charting {
    const struct result *result;
    const struct selection *selection;
    const struct chart_layout *layout;
    struct arena *arena;
    struct figure *figure;
    struct names titles;
    bool too_many_series;
    size_t named_on_axes; /* panels whose series have their names under them */
    struct error *error;
};

/* One point of a panel. */
struct datum {
    const struct group *group;
    const struct sample *sample; /* may be empty, where every run failed */
    size_t x, y, series;         /* places among the facet's values, and in the figure's series */
    struct estimate estimate; /* its median, or its ratio to the baseline; NaN if there is none */
};

/* The points that share a panel. */
struct facet {
    struct pairs keys; /* those on no axis */
    const struct meaning *meaning;
    const struct key *x_key, *y_key; /* may be NULL */
    struct strings x_values, y_values;
    const char *baseline;      /* if the estimates are ratios */
    double lowest, highest;    /* of the estimates, in all facets of its benchmark and metric */
    size_t slot_count, *slots; /* the places that stand side by side at each x, and each series' */
    LIST_OF(struct datum);
};

struct chart_kind {
    const char *name;
    enum subject subject;
    int key_axes; /* how many keys it puts on axes */
    bool takes_baseline;
    /* May be NULL: checks and completes the specification, before the query. */
    bool (*specify)(struct arena *arena, struct specification *spec, struct error *error);
    /* A kind draws one facet, or makes all its panels. With both, `make` decides. */
    void (*draw)(struct charting *charting, const struct facet *facet, struct panel *panel);
    bool (*make)(struct charting *charting);
};

extern const struct chart_kind line_chart, bar_chart, box_chart, histogram_chart, cdf_chart,
    tail_chart, heatmap_chart, scatter_chart, timeline_chart, history_chart, forest_chart,
    allocations_chart;

/* The key that tells series apart, or NULL. */
const char *charting_series_key(const struct charting *charting);
/* The place in the figure's series of the one that these keys belong to. */
size_t charting_series(struct charting *charting, const struct pairs *keys);
/* The panel of these keys and this metric, which is added if it is new. */
struct panel *charting_panel(struct charting *charting, const struct pairs *keys,
                             const char *metric);
/* That of a distribution's curve, which it shares with the other series. */
struct panel *charting_curve_panel(struct charting *charting, const struct curve *curve);
/* Names the points that have failed runs, below the figure. */
void charting_note_failures(struct charting *charting);
/* Draws the facets of the selection as a kind, or without one as what suits each. */
bool facets_draw(struct charting *charting, const struct chart_kind *kind);

/* Names the value axis for the facet's metric or ratio, and draws the line at 1. */
void facet_value_axis(struct charting *charting, const struct facet *facet, struct panel *panel);
/* A datum's place among the series that stand side by side at its x: from `left`, `width` wide. */
void facet_slot(const struct facet *facet, size_t series, size_t x, double *left, double *width);
/* An axis of its x values as categories, with one more at the end unless that is NULL. */
void facet_category_axis(struct charting *charting, const struct facet *facet, const char *more,
                         struct axis *axis);
/*
 * Says "failed" where the datum would be, if it has failed runs and no value. Returns whether it
 * has a value.
 */
bool datum_mark_failure(struct panel *panel, const struct datum *datum, double x);

#endif
