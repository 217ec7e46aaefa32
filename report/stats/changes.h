/* Where a sequence changes its level. */
#ifndef PB_STATS_CHANGES_H
#define PB_STATS_CHANGES_H

#include <stddef.h>

enum { LEVEL_LEAST_LENGTH = 3 };

/*
 * Writes the index of the first value of each new level to `starts`, which has room for `count`, in
 * ascending order. Returns how many there are.
 */
size_t stats_changes(const double *values, size_t count, size_t *starts);

#endif
