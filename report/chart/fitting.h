/*
 * Flags that do not fit a kind of chart. Each is refused or warned of, unless it is only a default
 * from the top of a report file, which other entries may need.
 */
#ifndef PB_CHART_FITTING_H
#define PB_CHART_FITTING_H

#include "report/chart/charting.h"

/* Before the query: takes them out of the specification. `kind` may be NULL. */
bool flags_fit_kind(struct arena *arena, const struct chart_kind *kind, struct specification *spec,
                    struct error *error);
/* Likewise for a default metric that the kind cannot draw from this store. */
void flags_fit_metrics(struct arena *arena, const struct chart_kind *kind, struct store *store,
                       struct specification *spec);
/* Once the panels are drawn: gives the warnings, also of the flags that no panel can follow. */
void flags_warn_of_unused(const struct charting *charting);

#endif
