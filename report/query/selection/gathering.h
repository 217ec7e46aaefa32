/* The inside of query_select, for the files that take its steps. */
#ifndef PB_QUERY_GATHERING_H
#define PB_QUERY_GATHERING_H

#include "report/query/selection/selection.h"

struct gathering {
    struct query query;
    struct selection *selection;
    struct arena *arena;
    struct store *store;
    struct strings named; /* the metrics of --metric, by their stored names */
    struct filters filters;
    bool *passes; /* by run, where filters are about single runs; else NULL */
    struct strings roles;
    struct run_sets *run_sets;       /* while the store is being read */
    bool *chosen;                    /* by benchmark: whether any of its runs count */
    struct benchmark_traits *traits; /* by benchmark, unless metrics are named */
    bool by_run;                     /* runs of one run set may differ in their group */
    struct scan_request request;     /* starts with the selection's metrics */
    struct {
        LIST_OF(struct group *);
    } groups; /* all, in the order made */
    struct error *error;
};

/* choice.c: marks the run sets that the query leaves out. */
void run_sets_choose(struct gathering *gathering, const struct scan *scan);
/* choice.c: fills in the selection's metrics and the request. */
void metrics_choose(struct gathering *gathering);
/*
 * choice.c: the meaning of the selection's Nth metric in a benchmark, or NULL if it is not wanted
 * there.
 */
const struct meaning *metric_wanted(const struct gathering *gathering,
                                    const struct stored_benchmark *benchmark, size_t metric,
                                    enum metric_place place);
/* choice.c: what the alias is in a benchmark. */
const struct alias_use *alias_use_in(const struct gathering *gathering, const struct alias *alias,
                                     const struct stored_benchmark *benchmark);
/* groups.c: reads the runs into groups. False if they cannot be pooled. */
bool groups_gather(struct gathering *gathering, struct scan *scan);
/* order.c: fills in the selection's keys, and its groups in their order. */
void groups_order(struct gathering *gathering);
/* advice.c: adds the selection's warnings; sets the error for a selection without groups. */
void advice_warn(struct gathering *gathering);
void advice_warn_of_gaps(struct gathering *gathering);
/* False, with the error, if no stored value of the filter's key passes it. */
bool advice_check_filter(struct gathering *gathering, const struct filter *filter);
void advice_explain_empty(struct gathering *gathering);

#endif
