/* Which of a table's columns of numbers were set, and not measured. */
#ifndef PB_GENERIC_SWEEPS_H
#define PB_GENERIC_SWEEPS_H

#include "collect/parse/formats/generic/layout.h"

/* Of the columns that are metrics so far, makes some keys and marks others as settings. */
void sweeps_find(struct reading *reading, struct layout *layout, const struct sheet_rows *rows);

#endif
