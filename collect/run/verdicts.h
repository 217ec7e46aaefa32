/* A line for each run of a suite. */
#ifndef PB_RUN_VERDICTS_H
#define PB_RUN_VERDICTS_H

#include "collect/run/observer.h"

/*
 * Prints PASSED, FAILED, TIMEOUT or SKIPPED; with `ends`, also the first and last row of each
 * table.
 */
struct observer verdicts_observer(struct arena *arena, FILE *out, bool ends);

#endif
