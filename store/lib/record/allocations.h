/*
 * An allocation profile, as a run with the role `profile` holds it: counts and totals as metrics, a
 * row for each bin of sizes that was asked for, and the heap's course as a series.
 */
#ifndef PB_RECORD_ALLOCATIONS_H
#define PB_RECORD_ALLOCATIONS_H

#include "store/lib/record/record.h"

#define METRIC_ALLOCATIONS "allocations"         /* calls that asked for memory */
#define METRIC_ALLOCATED_BYTES "allocated_bytes" /* what they asked for */
#define METRIC_HEAP_PEAK "heap_peak"
#define SERIES_HEAP "heap"

/* The requests for `low` to `high` bytes, both included. */
struct size_bin {
    uint64_t low, high;
    double calls;
};

struct size_bins {
    LIST_OF(struct size_bin);
};

/* Adds a row with the keys `bin_low` and `bin_high` and the metric `bin_calls`. */
void size_bin_add_row(struct arena *arena, struct results *results, struct size_bin bin);
/* The bins among the rows, smallest sizes first. None if the results hold no profile. */
struct size_bins size_bins_from_rows(struct arena *arena, const struct results *results);

#endif
