/* Performance counters, by perf's names. The spawner opens and reads them around each run. */
#ifndef PB_PROBE_COUNTERS_H
#define PB_PROBE_COUNTERS_H

#include "store/lib/base/error.h"
#include "store/lib/record/record.h"

struct counters;

/* Checks only that each name is an event's, or `detailed`. */
bool counters_check_names(const struct strings *names, struct error *error);
/*
 * Fails for an unknown name. Events that this machine or user cannot count are left out, with one
 * warning in all. Call it once for a list of events, not for each run. Returns NULL on failure.
 */
struct counters *counters_choose(struct arena *arena, const struct strings *names,
                                 struct error *error);
/* Adds the metrics that runs will have, such as "cycles:u". */
void counters_metric_names(struct arena *arena, const struct counters *counters,
                           struct strings *names);

#endif
