/* Metrics that --derive makes from other metrics and numeric keys, for each run or each row. */
#ifndef PB_QUERY_DERIVE_H
#define PB_QUERY_DERIVE_H

#include "report/query/selection/expression.h"
#include "store/lib/hdf5/scan.h"

struct derivation {
    struct meaning meaning;
    struct conversion conversion;
    struct expression expression; /* its inputs have their stored names */
    bool *is_key;                 /* by input */
    double *inputs;               /* room for one evaluation */
    uint64_t undefined;           /* values left out, as for a division by zero */
};

struct derivations {
    LIST_OF(struct derivation);
};

/* Each may use the earlier ones. `metrics` and `keys` are the store's. */
bool derivations_parse(struct arena *arena, const struct strings *texts,
                       const struct strings *metrics, const struct strings *keys,
                       struct derivations *derivations, struct error *error);
/* The name that the text of --derive gives its metric. */
const char *derivation_name(struct arena *arena, const char *text);
/* The derivation, or NULL. */
const struct derivation *derivations_find(const struct derivations *derivations,
                                          const char *metric);

/* Adds the derived values to a whole run and its rows. */
void derive_run(struct derivations *derivations, struct arena *arena, struct run *run);

/* A block's columns, and then the derived ones, which the request must name too. */
struct derived_block {
    struct block_columns columns, row_columns;
};

struct derived_block derive_block(struct derivations *derivations,
                                  const struct scan_request *request,
                                  const struct run_sets *run_sets, const struct block *block,
                                  struct arena *arena);

/*
 * The stored metric that a name stands for: itself, or its only variant, such as cycles:u. NULL if
 * there is none.
 */
const char *metric_named(const struct strings *metrics, const char *name);

#endif
