/*
 * The file that the tracer counts into, mapped by every process of a run. Zeros are a fresh start.
 */
#ifndef PB_TRACER_COUNTS_H
#define PB_TRACER_COUNTS_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#define TRACER_VARIABLE "PERMBENCH_ALLOCATIONS"

enum call {
    CALL_MALLOC,
    CALL_CALLOC,
    CALL_REALLOC,
    CALL_ALIGNED,
    CALL_NEW,
    CALL_FREE,
    CALL_DELETE,
    CALL_COUNT
};

/* Bins are 16 bytes wide below 64 KiB, and double from there on. */
enum {
    BIN_WIDTH = 16,
    NARROW_BITS = 16,
    NARROW_BINS = (1 << NARROW_BITS) / BIN_WIDTH,
    BIN_COUNT = NARROW_BINS + 64 - NARROW_BITS
};

static inline size_t bin_of(uint64_t size)
{
    return size >> NARROW_BITS ? (size_t)(NARROW_BINS + 63 - NARROW_BITS - __builtin_clzll(size))
                               : (size_t)(size / BIN_WIDTH);
}

static inline uint64_t bin_start(size_t bin)
{
    return bin < NARROW_BINS ? bin * BIN_WIDTH
           : bin < BIN_COUNT ? UINT64_C(1) << (bin - NARROW_BINS + NARROW_BITS)
                             : 0;
}

/* One thread's, so that counting needs no lock. */
struct tallies {
    _Atomic int32_t owner; /* a thread's id, or 0 */
    uint64_t calls[CALL_COUNT], bytes;
    uint64_t bins[BIN_COUNT];
};

enum { TALLIES_LIMIT = 4096, COURSE_LENGTH = 1024 };

struct counts {
    _Atomic uint32_t processes, tallies_used, lost_threads;
    int64_t origin_ns;                 /* set by pb-collect, on the monotonic clock */
    _Alignas(64) _Atomic int64_t peak; /* the largest heap of any one process */
    /*
     * One more than the largest heap in each span of time, or 0. When the spans are used up, each
     * two become one.
     */
    _Alignas(64) _Atomic int32_t course_busy;
    uint32_t span_shift;
    int64_t course[COURSE_LENGTH];
    struct tallies tallies[TALLIES_LIMIT];
};

/* A span starts out 2^this nanoseconds long. */
enum { FIRST_SPAN_BITS = 16 };

#endif
