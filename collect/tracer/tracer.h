/* The preload library that counts allocations, in front of the allocator that does them. */
#ifndef PB_TRACER_TRACER_H
#define PB_TRACER_TRACER_H

#include "collect/tracer/counts.h"

#pragma GCC visibility push(hidden)

/* Maps the counts, if this process is one of a profile's. */
void counting_start(void);
/* `size` is what was asked for, and 0 for a call that frees. */
void count_call(enum call call, size_t size);
void count_heap(int64_t change);

#pragma GCC visibility pop

#endif
