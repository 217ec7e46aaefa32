/* --all: for every benchmark and metric, each argument against each fixed value of the others. */
#ifndef PB_CHART_ATLAS_H
#define PB_CHART_ATLAS_H

#include "report/chart/chart.h"
#include "report/chart/style.h"

struct atlas {
    const char *folder, *ending;
    const struct style *style;
    void (*adjust)(const void *context, struct figure *figure);
    const void *context;
    size_t written;
};

/* Writes each figure with a CSV of its points beside it. */
bool atlas_write(struct store *store, struct arena *arena, const struct chart_flags *flags,
                 struct atlas *atlas, struct error *error);

#endif
