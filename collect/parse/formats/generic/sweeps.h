/* Which of a table's columns of numbers were set, and not measured. */
#ifndef PB_GENERIC_SWEEPS_H
#define PB_GENERIC_SWEEPS_H

#include "collect/parse/formats/generic/layout.h"

/* Of the columns that are metrics so far, makes some keys and marks others as settings. */
void sweeps_find(struct reading *reading, struct layout *layout, const struct sheet_rows *rows);

/* The same for columns such as `batch`, `build` and `run`, where they hold no ids or counts. */
void sweeps_find_among_fields(struct reading *reading, struct layout *layout,
                              const struct sheet_rows *rows);
/* Warns of columns that were taken to count the runs, and may not. */
void sweeps_check_counters(struct reading *reading, const struct layout *layout,
                           const struct sheet_rows *rows);

#endif
