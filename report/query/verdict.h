/* Judges the lines of a comparison, whose sides and thresholds are filled in. */
#ifndef PB_QUERY_VERDICT_H
#define PB_QUERY_VERDICT_H

#include "report/query/contrast.h"

#define SIGNIFICANCE 0.05

/* Fills in shifts, adjusted p values, verdicts and the overalls. */
void contrasts_judge(struct arena *arena, struct contrasts *contrasts);

#endif
