/*
 * A device's CSV of readings. With a column of times it gives series, and a row of means for each
 * set of keys; without one, a row for each line.
 */
#ifndef PB_READING_GAUGES_H
#define PB_READING_GAUGES_H

#include "collect/parse/reading/sheet.h"

enum gauge_use { GAUGE_IGNORED, GAUGE_KEY, GAUGE_TIME, GAUGE_METRIC };

struct gauge {
    enum gauge_use use;
    const char *name, *unit;
    bool negative_is_unknown;
};

struct gauges {
    struct sheet sheet;
    /* Set by the format. This one gets a heading without its unit, and may change and keep it. */
    struct gauge (*describe)(const struct strings *headings, char *name, const char *unit);
    /* The seconds from the first time to this one. */
    bool (*seconds)(const char *first, const char *cell, double *seconds);

    struct gauge *columns;
    const char *first_time;
    LIST(size_t) series; /* by set of keys and column: the series' number plus one */
    size_t samples;
};

/* The state of the reading is a struct gauges, and its names are the sets of keys. */
bool gauges_read_line(struct reading *reading, char *line, struct error *error);
bool gauges_finish(struct reading *reading, struct error *error);

#endif
