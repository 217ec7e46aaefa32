/* The names `primary` and `memory`, which stand for another metric in each benchmark. */
#ifndef PB_QUERY_ALIASES_H
#define PB_QUERY_ALIASES_H

#include "report/spec/specification.h"
#include "store/lib/hdf5/store.h"

/* A stored metric of either name is no alias, so ask the store first. */
bool is_alias_name(const char *name);
/* Whether the campaign declared or parsed it. */
bool metric_is_declared(const struct stored_metric *metric);
struct benchmark_traits benchmark_traits_of(const struct stored_benchmark *benchmark);
/* The name of the metric that the alias stands for. The benchmark's runs may lack it. */
const char *alias_resolve(const struct stored_benchmark *benchmark, const char *alias);

/* An alias in one benchmark. */
struct alias_use {
    struct meaning meaning; /* under the alias's name */
    unsigned places;        /* 0 if the benchmark lacks the metric */
    size_t column;          /* of that metric, in the scan's request */
};

struct alias {
    const char *name;
    size_t metric;          /* its place in the selection's metrics */
    struct alias_use *uses; /* by the catalogue's benchmarks */
};

struct aliases {
    LIST_OF(struct alias);
};

struct alias alias_in_store(struct arena *arena, struct store *store, const char *name);
/* The alias, or NULL. */
const struct alias *aliases_find(const struct aliases *aliases, const char *name);

/* The name under which the store has the metric. */
const char *meaning_stored_name(const struct meaning *meaning);
/* Whether its ratios are speed-ups, which are above 1 for the better side. */
bool meaning_is_primary(const struct meaning *meaning);

#endif
