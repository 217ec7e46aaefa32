/*
 * What one figure or set of tables shows. Flags fill it, a query turns it into a result, and a view
 * or a chart renders that. Zeroed, it is the usual summary; NULL leaves a choice to the data. Its
 * names are as the user gave them, and the query looks them up in the store.
 */
#ifndef PB_SPEC_SPECIFICATION_H
#define PB_SPEC_SPECIFICATION_H

#include "store/lib/base/names.h"
#include "store/lib/record/filter.h"
#include "store/lib/record/record.h"

enum subject {
    SUBJECT_POINTS,        /* each point's values */
    SUBJECT_OVERVIEW,      /* the same with their runs and dates, for a page */
    SUBJECT_RUNS,          /* whole runs */
    SUBJECT_CONTRASTS,     /* each point against the baseline */
    SUBJECT_HISTORY,       /* each point along a key */
    SUBJECT_MACHINES,      /* where the runs were made */
    SUBJECT_PROFILES,      /* each point's latest allocation profile */
    SUBJECT_TIMELINES,     /* each point's latest series, which the scope's metrics name */
    SUBJECT_SAMPLES,       /* every value of the runs' series and distributions */
    SUBJECT_DISTRIBUTIONS, /* each point's distributions, over all its runs */
    SUBJECT_VALUES,        /* the same where there are any, and else as SUBJECT_POINTS */
};

enum metric_choice {
    METRICS_MAIN,    /* declared or parsed ones, wall time and peak memory; else all */
    METRICS_LEADING, /* declared or parsed ones, else wall time */
    METRICS_JUDGED, /* what the policy says; else the same, and wall time if none has a direction */
    METRICS_CHECKED,  /* the same, with CPU time and net wall time for wall time */
    METRICS_FOLLOWED, /* what the policy says; else the main ones */
    METRICS_ALL,
};

/* The points of a check's campaign. */
struct listed_points {
    LIST_OF(struct point);
    struct strings builds;   /* of each point, the one whose runs count; or NULL */
    struct names identities; /* in the same order */
};

/* Which runs count, how they are grouped, and which of their metrics are read. */
struct scope {
    struct filters filters;
    struct strings roles, by, pool, derive, metrics;
    enum metric_choice usual; /* where `metrics` is empty; derived ones are always among them */
    const char *points_of;    /* a batch: only the points that it ran */
    struct strings judged; /* if any, these in place of the usual ones; also primary and memory */
    struct strings also;   /* metrics besides those, and besides the named ones */
    struct strings for_modes; /* further ones, which only duets and simulations are judged by */
    const struct listed_points *points; /* if set, only these */
    bool with_memory;    /* judges that too, unless the metrics to judge are listed */
    bool has_references; /* so that the times are those of a check, as it compares pairs */
};

struct baseline {
    const char *key, *value, *candidate;
    double threshold;          /* the least change that matters, as a share; NaN if not given */
    struct metrics thresholds; /* of the metrics that have their own */
    double must_catch;         /* the slowdown that a sequential pass rules out; likewise */
    struct strings exact;      /* metrics that are, though the store does not say so */
    const char *policy_file, *policy_batch; /* either takes the place of the latest batch's */
    bool ignores_policy;
    bool sequential; /* judges pairs, and stops at the first decision */
};

/* What makes an exit status of the verdicts. */
struct gate {
    bool is_on, strict, allow_missing;
};

struct table_layout {
    const char *format;
    bool exact;        /* the one table of CSV and JSON, and not tables for people */
    bool is_colorless; /* on a terminal, which then shows no lead */
    bool verbatim;     /* in CSV: leave text that looks like a formula as it is */
    bool quiet;        /* no warnings follow */
    bool full;         /* a table for each metric, with every statistic */
    bool details;      /* of runs, also their ids, origins and commands */
    bool ends;         /* of the rows that a run printed, only the first and the last */
    bool winner;       /* close with the target that won */
    bool worst_first;  /* one table of contrasts for all benchmarks, ordered by verdict */
    bool folds;        /* as a comment on a pull request: the bad news first, and the rest folded */
    bool overall;      /* of contrasts, the geometric means alone */
    bool shows_medians;         /* a pivot against a baseline has ratios only in its mean */
    bool lists_values;          /* an exact pivot has a line for each number, with its interval */
    const char *pivot;          /* a key whose values each get a column */
    const char *sort;           /* a key, metric or statistic, with "-" before it to descend */
    struct metrics percentiles; /* such as "p90" and 0.9 */
};

struct axis_layout {
    const char *label;
    bool log, linear, has_range;
    double low, high; /* NaN leaves that end to the data */
};

struct chart_layout {
    const char *kind, *x, *y, *series, *title, *style, *size;
    struct axis_layout x_axis, y_axis;
    const char *legend, *notes; /* their places */
    struct strings share;       /* the axes that the panels have in common */
    int64_t columns;            /* of panels */
    bool shows_values, is_plain;
    struct strings defaults; /* the flags that come from the top of a report file */
    struct strings unused;   /* warnings of the flags that its kind has no use for */
};

/* The values of a key, or with the key "metric" the metrics, that stand first. */
struct listed_order {
    const char *key;
    struct strings values;
};

/* How people are shown the keys, their values and the metrics. */
struct naming {
    struct pairs names; /* by the stored name, or by KEY=VALUE; not for CSV and JSON */
    LIST(struct listed_order) orders;
};

struct specification {
    enum subject subject;
    struct scope scope;
    struct baseline baseline;
    struct gate gate;
    const char *along, *order; /* a history's key, and a file of its values, oldest first */
    const char *since;         /* the value from which a history's changes count */
    struct naming naming;
    struct table_layout table;
    struct chart_layout chart;
};

struct specifications {
    LIST_OF(struct specification);
};

/* Refuses flags of a table that would have no effect. The subject is set. */
bool specification_check_table(const struct specification *spec, struct error *error);

/* How a key's value is printed. Every table and figure asks here. */
const char *print_name(const struct specification *spec, struct arena *arena, const char *key,
                       const char *value);
/* The same for the name of a key or of a metric. */
const char *print_heading(const struct specification *spec, const char *name);
/* The values that stand first, or NULL. */
const struct strings *naming_order(const struct naming *naming, const char *key);

/* What a policy judges in one benchmark. */
struct judged_metrics {
    struct strings only, also; /* in place of the usual ones, if any; and besides */
};

/* What the runs of one benchmark have. */
struct benchmark_traits {
    const char *primary;        /* NULL unless its campaign names one */
    const char *first_declared; /* NULL if it declares none */
    bool has_direction;         /* in a declared metric */
    bool has_time, has_net_time, has_server;
    struct judged_metrics judged;
};

/* The metrics that `primary` and `memory` stand for. */
const char *traits_primary(struct benchmark_traits benchmark);
const char *traits_memory(struct benchmark_traits benchmark);

/* The point's place, or NAME_ABSENT. */
size_t listed_points_find(const struct listed_points *points, const struct point *point);
/* Whether its usual metrics are those of a gate. */
bool scope_judges(const struct scope *scope);
/* Whether such a benchmark shows the metric when none is named. Every query asks here. */
bool scope_shows_metric(const struct scope *scope, struct benchmark_traits benchmark,
                        const char *metric, bool declared);
/* Makes sure that the groups have a key such as `host`, which a layout names. It may be NULL. */
void scope_split_by(struct arena *arena, struct scope *scope, const char *key);

#endif
