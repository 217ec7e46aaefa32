/*
 * For the kinds of chart. A kind is one file in kinds/ that defines a struct chart_kind, which
 * chart.c lists and --kind offers.
 */
#ifndef PB_CHART_CHARTING_H
#define PB_CHART_CHARTING_H

#include "report/chart/chart.h"

struct charting {
    const struct result *result;
    struct selection *selection;
    const struct chart_layout *layout;
    struct arena *arena;
    struct figure *figure;
    struct names titles;
    bool too_many_series;
    size_t named_on_axes; /* panels whose series have their names under them */
    struct error *error;
};

/* One point of a panel, in one metric. */
struct datum {
    struct pairs keys;
    const struct meaning *meaning;
    const struct group *group;   /* NULL where only the baseline has the point */
    const struct sample *sample; /* NULL likewise; may be empty, where every run failed */
    const struct contrast *line; /* NULL unless it is set against a baseline */
    struct estimate estimate;    /* its median, or its ratio; NaN if there is none */
    size_t x, y;                 /* places among the facet's categories */
    size_t series, part;         /* places in the figure's series, and among the drawn metrics */
};

/* A place along an axis. */
struct category {
    const char *value;  /* of the axis's key; NULL for the points that lack it */
    struct pairs inner; /* the further keys of a benchmark's point */
    double at;
};

struct categories {
    const struct key *key; /* may be NULL */
    LIST_OF(struct category);
};

/* The points that share a panel. */
struct facet {
    struct pairs keys;      /* those on no axis */
    struct meaning meaning; /* what its data have in common, under a print name */
    struct categories x, y;
    const char *baseline;      /* its value, if there is one */
    bool of_speedups;          /* the ratios were turned, so that above 1 is better for all */
    struct contrasts ratios;   /* of its data, if they are ratios */
    struct extent range;       /* of the estimates, in all facets of its plan and unit */
    size_t slot_count, *slots; /* the places that stand side by side at each x, and each series' */
    LIST_OF(struct datum);
};

enum baseline_use {
    BASELINE_REFUSED,
    BASELINE_AS_RATIOS, /* the data are compare's ratios */
    BASELINE_OWN,       /* the data stay medians */
};

struct chart_kind {
    const char *name;
    enum subject subject;
    int key_axes; /* how many keys it puts on axes */
    enum baseline_use baseline;
    bool joins_metrics;  /* in one panel, as the parts of its bars */
    bool needs_numbers;  /* along its horizontal axis */
    bool has_values;     /* that --values writes beside its marks */
    const char *reading; /* for a caption, unless it draws estimates with their intervals */
    /* May be NULL: checks and completes the specification, before the query. */
    bool (*specify)(struct arena *arena, struct specification *spec, struct error *error);
    /* A kind draws one facet, or makes all its panels. With both, `make` decides. */
    bool (*draw)(struct charting *charting, const struct facet *facet, struct panel *panel);
    bool (*make)(struct charting *charting);
};

extern const struct chart_kind line_chart, speedup_chart, bar_chart, stacked_chart, box_chart,
    histogram_chart, cdf_chart, tail_chart, heatmap_chart, scatter_chart, timeline_chart,
    history_chart, forest_chart, allocations_chart;

/* series.c: the key that tells series apart, or NULL. */
const char *charting_series_key(const struct charting *charting);
/* Whether --series metric makes each metric a series. */
bool charting_series_are_metrics(const struct charting *charting);
/* The place in the figure's series of the one that these keys, or this metric, belong to. */
size_t charting_series(struct charting *charting, const struct pairs *keys, const char *metric);

/* charting.c: the panel of these keys and this metric, which is added if it is new. */
struct panel *charting_panel(struct charting *charting, const struct pairs *keys,
                             const char *metric);
/* That of a distribution's curve, which it shares with the other series. */
struct panel *charting_curve_panel(struct charting *charting, const struct curve *curve);
void charting_name_axis(const struct charting *charting, struct axis *axis,
                        const struct meaning *meaning);
/* "wall_time relative to glibc", or "speed-up over glibc". */
void charting_name_ratios(const struct charting *charting, struct axis *axis, const char *metric,
                          const char *baseline, bool of_speedups);

/* remarks.c: names the points that have failed runs, but for these benchmarks'. */
void charting_note_failures(struct charting *charting, const struct strings *left_out);
/* Gives the values of these keys, which have only one, and so are in no label. */
void charting_note_fixed(struct charting *charting, struct groups groups,
                         const struct strings *keys);
/* Says where a metric is that of a server's client. Call it when all panels are drawn. */
void charting_note_clients(struct charting *charting);
/* Says what the marks are, likewise. `kind` may be NULL. */
void charting_explain_marks(struct charting *charting, const struct chart_kind *kind);
/* Gives the caption the warnings so far, without their remedies. */
void charting_note_warnings(struct charting *charting);
/* Names the points that have good runs but not all of these metrics, after saying what follows. */
void charting_warn_of_partial(struct charting *charting, const struct strings *metrics,
                              const char *consequence);
/* Warns of the benchmarks that a figure of all benchmarks lacks, for want of its metric. */
void charting_warn_of_absent(struct charting *charting);

/* facets.c: draws the facets of the selection as a kind, or without one as what suits each. */
bool facets_draw(struct charting *charting, const struct chart_kind *kind);

/* categories.c: lists those of one axis, and gives each datum its place among them. */
void categories_find(struct charting *charting, struct facet *facet, bool vertical,
                     const struct strings *inner_keys);
void categories_name_axis(struct charting *charting, const struct categories *categories,
                          struct axis *axis);
/* For a vertical axis, on which numbers rise and names are read from the top. Moves them there. */
void categories_name_rows(struct charting *charting, const struct categories *categories,
                          struct axis *axis);
/* Whether each is a number, and if so, places them there on an axis of numbers. */
bool categories_place_numbers(struct charting *charting, const struct categories *categories,
                              struct axis *axis);

/* facet.c: gives the facet its meaning, and its series their slots. */
void facet_settle(struct charting *charting, struct facet *facet);
/* Names the value axis for the facet's metric or ratio, and draws the line at 1. */
void facet_value_axis(struct charting *charting, const struct facet *facet, struct panel *panel);
/* The stretch of a series among those that stand side by side around `at`. */
struct extent facet_slot(const struct facet *facet, size_t series, double at);
/* Says "missing" in each slot of a target or a metric that has no datum, and would look like 0. */
void facet_mark_gaps(const struct charting *charting, const struct facet *facet,
                     struct panel *panel);
/*
 * Adds the datum's estimate to the panel's values. Where it has none, says why at x, and returns
 * false.
 */
bool datum_record(struct panel *panel, const struct datum *datum, const char *column, double x);
/* Why it has no estimate, such as "failed"; or NULL. */
const char *datum_absence(const struct datum *datum);
/* A datum's marks in a line for its series. */
void datum_add_to_line(struct panel *panel, const struct facet *facet, const struct datum *datum,
                       const char *column);

#endif
