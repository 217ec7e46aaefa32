/*
 * A series in the making, thinned as it grows so that it stays small however long the run. Time is
 * cut into equal spans, and each keeps its lowest and its highest sample, so no peak is lost. The
 * first and last samples stay too. A zeroed one is empty.
 */
#ifndef PB_PROBE_SAMPLES_H
#define PB_PROBE_SAMPLES_H

#include "store/lib/record/record.h"

enum { SAMPLES_LIMIT = 512 };

struct samples {
    size_t count;
    double time[SAMPLES_LIMIT], values[SAMPLES_LIMIT];
};

/* Times must not step back. */
void samples_add(struct samples *samples, double time, double value);
/* Adds a copy to the results, unless there are no samples. */
void samples_store(const struct samples *samples, struct arena *arena, const char *metric,
                   const struct pairs *keys, struct results *results);

#endif
