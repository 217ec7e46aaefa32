/* Draws results as figures. */
#ifndef PB_CHART_CHART_H
#define PB_CHART_CHART_H

#include "report/chart/figure/figure.h"
#include "report/query/query.h"

/*
 * The whole way from a specification, as `plot` reads it from its flags, to a figure for
 * pictures_add. Returns the selection, which has the warnings, or NULL on failure.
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

/* Whether a panel is meant to hold several benchmarks. */
bool chart_spans_benchmarks(const struct chart_layout *layout);
/* Whether the kind of chart has a key along its horizontal axis, and one metric in a panel. */
bool chart_follows_a_key(const struct specification *spec);
/* All that it could draw of a selection of points; none, where it chooses its metrics itself. */
struct strings chart_every_metric(const struct selection *selection);

#endif
