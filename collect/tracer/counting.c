/*
 * Counts straight into a shared file, so that nothing is left to do at an exit, a kill or an exec.
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "collect/tracer/tracer.h"

/* The clock is read at a new peak, for a large block, and otherwise once in so many changes. */
enum { CHANGES_PER_SAMPLE = 64, LARGE_BLOCK = 16 * 1024 };

static struct counts *counts;
static _Alignas(64) _Atomic int64_t heap;
static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
    struct tallies *tallies;
    unsigned changes;
    bool unplaced;
} own;

static void forget_tallies(void)
{
    own.tallies = NULL;
    own.unplaced = false;
}

void counting_start(void)
{
    const char *path = getenv(TRACER_VARIABLE);
    int descriptor = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return;
    void *mapped = mmap(NULL, sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    close(descriptor);
    if (mapped == MAP_FAILED || pthread_atfork(NULL, NULL, forget_tallies) != 0)
        return;
    counts = mapped;
    counts->processes++;
}

/* Once all have been handed out, those of a thread that has gone are counted on in. */
static struct tallies *claim_tallies(void)
{
    int cause = errno;
    uint32_t next = counts->tallies_used++;
    for (uint32_t tried = 0; tried < TALLIES_LIMIT; tried++) {
        struct tallies *tallies = &counts->tallies[(next + tried) % TALLIES_LIMIT];
        int32_t owner = tallies->owner;
        bool is_free = !owner || (kill(owner, 0) != 0 && errno == ESRCH);
        errno = cause;
        if (is_free && atomic_compare_exchange_strong(&tallies->owner, &owner, gettid()))
            return tallies;
    }
    counts->lost_threads++;
    own.unplaced = true;
    return NULL;
}

void count_call(enum call call, size_t size)
{
    if (!own.tallies && (!counts || own.unplaced || !(own.tallies = claim_tallies())))
        return;
    own.tallies->calls[call]++;
    own.tallies->bytes += size;
    own.tallies->bins[bin_of(size)] += call < CALL_FREE;
}

static void sample_course(int64_t bytes)
{
    struct timespec now;
    if (atomic_load_explicit(&counts->course_busy, memory_order_relaxed) ||
        atomic_exchange(&counts->course_busy, 1))
        return;
    clock_gettime(CLOCK_MONOTONIC, &now);
    uint64_t age = (uint64_t)(now.tv_sec * INT64_C(1000000000) + now.tv_nsec - counts->origin_ns) >>
                   FIRST_SPAN_BITS;
    for (; age >> counts->span_shift >= COURSE_LENGTH; counts->span_shift++)
        for (size_t i = 0; i < COURSE_LENGTH; i++)
            counts->course[i] =
                2 * i >= COURSE_LENGTH
                    ? 0
                    : counts->course[2 * i + (counts->course[2 * i + 1] > counts->course[2 * i])];
    int64_t *highest = &counts->course[age >> counts->span_shift];
    *highest = bytes + 1 > *highest ? bytes + 1 : *highest;
    atomic_store_explicit(&counts->course_busy, 0, memory_order_release);
}

void count_heap(int64_t change)
{
    if (!counts || !change)
        return;
    int64_t bytes = atomic_fetch_add_explicit(&heap, change, memory_order_relaxed) + change;
    int64_t peak = atomic_load_explicit(&counts->peak, memory_order_relaxed);
    bool is_peak = bytes > peak;
    while (bytes > peak && !atomic_compare_exchange_weak(&counts->peak, &peak, bytes)) {
    }
    if (is_peak || change >= LARGE_BLOCK || change <= -LARGE_BLOCK ||
        ++own.changes % CHANGES_PER_SAMPLE == 0)
        sample_course(bytes);
}
