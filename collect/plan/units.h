/*
 * A store has one unit for each metric of a benchmark, and takes bare numbers to be in it. So a
 * metric must not come both bare and converted from another unit: 5 ms would join 5 s.
 */
#ifndef PB_PLAN_UNITS_H
#define PB_PLAN_UNITS_H

#include "store/lib/base/names.h"
#include "store/lib/record/record.h"

/* A zeroed one knows of no metric. */
struct units {
    const struct names *forgotten; /* benchmarks of the store that do not count; may be NULL */
    struct names metrics;          /* each with its benchmark */
    LIST_OF(const char *);
    struct strbuf key;
    struct arena arena;
};

/* What the store has of a benchmark. */
void units_enter(struct units *units, const char *benchmark, const struct meanings *stored);
/* The same for every benchmark of a store, which need not exist. */
bool units_enter_store(struct units *units, const char *store, struct error *error);
/* The first meaning of an ok run that contradicts the earlier ones, with the error set; or NULL. */
struct meaning *units_check(struct units *units, const struct run *run, struct error *error);
/* After that: false if the store would refuse the run for a unit of another kind. */
bool units_convert(struct units *units, const struct run *run, struct error *error);
void units_release(struct units *units);

#endif
