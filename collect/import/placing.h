/* Gives a run that was read the names and units that the flags ask for. */
#ifndef PB_IMPORT_PLACING_H
#define PB_IMPORT_PLACING_H

#include "collect/import/request.h"

/* Reads --unit's METRIC=UNIT, METRIC=DIRECTION and METRIC=UNIT,DIRECTION into `meanings`. */
bool placing_read_units(struct arena *arena, struct import_request *request, struct error *error);

/* These borrow from the run and leave its lists as they were. `unnamed` is the last resort. */
void place_point(struct arena *arena, const struct import_request *request,
                 const struct format *format, const char *unnamed, struct run *run);
void place_units(struct arena *arena, const struct import_request *request, struct run *run);

#endif
