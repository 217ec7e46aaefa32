/* The Mann-Whitney test. U counts the pairs in which one sample's value exceeds the other's. */
#ifndef PB_STATS_RANKS_H
#define PB_STATS_RANKS_H

#include <stddef.h>
#include <stdint.h>

/* At least one value, in ascending order. */
struct sorted {
    const double *values;
    size_t count;
};

/* Twice the smaller tail of U, on midranks, and at most 1. */
double ranks_p(struct sorted left, struct sorted right);
/* The p of two samples without ties that do not overlap. */
double ranks_least_p(size_t left_count, size_t right_count);
/* The largest k with P(U < k) <= 0.025 for samples without ties. May be 0. */
uint64_t ranks_critical(size_t left_count, size_t right_count);

#endif
