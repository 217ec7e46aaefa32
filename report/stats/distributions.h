/* The points of known distributions that 95% intervals need. */
#ifndef PB_STATS_DISTRIBUTIONS_H
#define PB_STATS_DISTRIBUTIONS_H

#include <stddef.h>

/* What a 95% interval leaves out on each side, and where that tail of a normal curve starts. */
#define INTERVAL_TAIL 0.025
#define NORMAL_QUANTILE 1.959963984540054

/* Where that tail of Student's t starts, for at least one degree of freedom. */
double student_quantile(size_t freedom);
/* The largest k with P(X < k) <= INTERVAL_TAIL, for the heads X among `count` coins. May be 0. */
size_t binomial_rank(size_t count);

#endif
