/* Order statistics of arrays that the caller lets us rearrange. No value may be NaN. */
#ifndef PB_STATS_ORDER_H
#define PB_STATS_ORDER_H

#include <stddef.h>

void order_sort(double *values, size_t count);
/*
 * Moves to each of the positions, which ascend, the value that sorting would put there. Takes
 * linear time for a few positions.
 */
void order_select(double *values, size_t count, const size_t *positions, size_t position_count);
/* Of at least one value. */
double order_median(double *values, size_t count);

/* A copy to rearrange, on the heap. */
double *values_copy(const double *values, size_t count);
/* The point that lies `fraction` of the way from `low` to `high`. Never overflows. */
double values_between(double low, double high, double fraction);

#endif
