/* Numbers as people read them: scaled units, and no more digits than their interval supports. */
#ifndef PB_TABLE_DIGITS_H
#define PB_TABLE_DIGITS_H

#include "report/stats/summary.h"
#include "report/table/table.h"
#include "store/lib/notation/scale.h"
#include "store/lib/notation/unit.h"
#include "store/lib/record/record.h"

/* How to write the numbers that belong with one estimate. */
struct digits {
    struct scale scale;
    int decimals;
};

/* `meaning` is NULL for a plain number. Without an interval, three digits are significant. */
struct digits digits_of_metric(struct estimate estimate, const struct meaning *meaning);
struct digits digits_in_scale(struct estimate estimate, struct scale scale);
struct digits digits_for_ratio(double ratio);
/* "12.3" with the unit "ms". Each of these is absent where its numbers are. */
struct cell cell_quantity(struct arena *arena, double value, const struct digits *digits);
/* "[12.1, 12.6]" */
struct cell cell_interval(struct arena *arena, struct estimate estimate,
                          const struct digits *digits);
/* "±2.4%": the interval's longer side. */
struct cell cell_margin(struct arena *arena, struct estimate estimate, const struct digits *digits);
struct cell cell_count(struct arena *arena, size_t count);
/* A quantity that has no interval, in its own scale. */
struct cell cell_value(struct arena *arena, double value, const char *unit);
/* The same for a metric's value, where a rate names what it counts. */
struct cell cell_of_metric(struct arena *arena, double value, const struct meaning *meaning);
/* A ratio as "1.04", "0.98" or "12.5". */
struct cell cell_ratio(struct arena *arena, double ratio);
/* A ratio as "+4.2%", or as "12.5×" where it is far from 1. */
struct cell cell_change(struct arena *arena, double ratio);

#endif
