/*
 * Selects runs from a store and sorts them into groups: filter, derive, group. A selection lives in
 * the query's arena, and borrows from the store and the specification.
 */
#ifndef PB_QUERY_SELECTION_H
#define PB_QUERY_SELECTION_H

#include "report/query/selection/aliases.h"
#include "report/query/selection/derive.h"
#include "report/spec/specification.h"
#include "report/stats/summary.h"
#include "store/lib/base/names.h"
#include "store/lib/select/doubts.h"

/* What must be read for a specification. */
struct query {
    const struct specification *spec;
    struct scope scope; /* the specification's, and what its subject adds, such as a key */
    struct store *store;
    struct arena *arena;
    struct error *error;
    bool without_values;  /* for those who read whole runs: groups have no samples */
    bool keep_runs;       /* fill in the numbers of each group's runs */
    bool with_times;      /* fill in when each group was measured, and order labels by that */
    bool with_side_roles; /* also profiles and monitors, unless the scope names roles */
    bool with_rounds;     /* fill in the round of each value */
    const struct judged_metrics
        *judged;            /* by the catalogue's benchmarks, from their policies; or NULL */
    bool all_runs;          /* also those of other builds, and from before --fresh */
    const bool *undeclared; /* private: by benchmark, where only other runs have declared metrics */
    bool allow_empty;       /* otherwise a selection without runs is an error */
};

/* What tells a run's partner. */
struct round {
    int32_t number; /* may be NUMBER_UNKNOWN */
    const char *batch;
};

/* One metric in one group: a value for each ok run that has it, in stored order. */
struct sample {
    const struct meaning *meaning; /* never NULL; its unit may be */
    double *values;
    struct round *rounds; /* with_rounds: of each value */
    size_t count, capacity;
    size_t metric; /* its place in the selection's metrics */
    /* Private. */
    uint32_t last_run;
    const struct summary *summary;
};

/*
 * The runs that agree in all keys. Rows that runs printed make groups of their own, with the row's
 * keys after the point's. A group never mixes roles, nor two builds of a point unless asked to.
 */
struct group {
    struct pairs keys; /* in the selection's order; a key that the group lacks is left out */
    enum role role;
    const struct stored_benchmark *benchmark; /* of its first run */
    const struct group *parent; /* for rows: the group of their runs, which may not be selected */
    size_t order;               /* ascends in the order first stored, or printed */
    size_t ok, failed, skipped; /* runs; `failed` takes in timeouts and invalid ones */
    int64_t first_start, last_start; /* with_times; MOMENT_UNKNOWN otherwise */
    struct strings hosts, batches;
    struct origin origin; /* of its first run */
    const char *build;    /* likewise; may be NULL */
    /* In the order of the selection's metrics. Empty samples stand where every run failed. */
    struct {
        LIST_OF(struct sample);
    } samples;
    struct {
        LIST_OF(uint32_t);
    } runs; /* with keep_runs, and not for rows: the runs of any status, in stored order */
    const struct sample **by_name; /* private */
};

struct groups {
    LIST_OF(const struct group *);
};

enum key_kind { KEY_BENCHMARK, KEY_TARGET, KEY_ARGUMENT, KEY_LABEL, KEY_RUN, KEY_ROW };

struct key {
    const char *name;
    enum key_kind kind;    /* KEY_RUN: host, build, batch, round, date or role */
    struct strings values; /* those in the selection */
    /*
     * Whether they ascend by their meaning, as value_order.h finds it. Otherwise targets and
     * benchmarks keep the campaign's order, and others stand in the order first measured.
     */
    bool by_meaning;
    enum value_kind value_kind;
    bool numeric; /* all are plain numbers */
};

struct selection {
    const struct specification *spec;
    struct store *store;
    struct arena *arena;
    struct {
        LIST_OF(struct key);
    } keys;
    struct strings metrics; /* as --metric lists them; else the most telling first */
    struct derivations derivations;
    struct aliases aliases; /* those among the metrics */
    struct filters row_filters;
    struct {
        LIST_OF(struct group *);
    } groups;       /* by benchmark, then by the other keys' values, with the target last */
    bool *has_runs; /* for each of the scope's points, if it lists any */
    struct doubts doubts;
    struct strings warnings;
    struct strings gaps;    /* benchmarks that are left out, and why; the warnings say so too */
    const char *exclusions; /* the warning about excluded runs, or NULL */
    const struct gathering *gathering; /* private */
    struct limits *limits;             /* private, once a table has compared its groups */
};

struct selection *query_select(const struct query *query);
/* The same, split by a key that `flag` named. Returns the key, or NULL on failure. */
const struct key *query_select_along(struct query query, const char *name, const char *flag,
                                     struct selection **selection);

struct groups selection_groups(const struct selection *selection);
/* All but one, which may be NULL. */
struct strings selection_key_names(const struct selection *selection, const char *except);
/* The key, or NULL. */
const struct key *selection_key(const struct selection *selection, const char *name);
/* The same, with an error that names `flag` and lists the keys there are. */
const struct key *selection_need_key(const struct selection *selection, const char *name,
                                     const char *flag, struct error *error);
/*
 * The key's value that was typed, or the one hash or id that it begins. NULL on failure.
 */
const char *key_value_named(const struct key *key, const char *flag, const char *typed,
                            struct error *error);
/* Whether the scope's `for_modes` is the only reason that the group has the metric. */
bool selection_reads_for_modes(const struct selection *selection, const struct group *group,
                               const char *metric);
/* That of a group which pools nothing. A row stands for the run that printed it. */
struct point group_point(const struct group *group, struct arena *arena);
/* What the metric is stored as in that benchmark: itself, unless it is an alias. */
const char *selection_stored_name(const struct selection *selection,
                                  const struct stored_benchmark *benchmark, const char *metric);
/* The sample, or NULL. */
const struct sample *group_sample(const struct group *group, const char *metric);
/* Each takes NULL for an empty sample. */
struct summary sample_summary(const struct sample *sample);
struct estimate sample_median(const struct sample *sample);
/* The statistic of that column of the summary's CSV, or NaN. */
double summary_statistic(const struct summary *summary, size_t failed, const char *name);
/* Makes those two quick, by summarising the large samples beforehand on all CPUs. */
void selection_summarise(const struct selection *selection);
/* The keys without one or two of them. Either name may be NULL. */
struct pairs keys_without(struct arena *arena, const struct pairs *keys, const char *name,
                          const char *other);
/* The number of these keys among those seen, where they are added if they are new. */
size_t keys_number(struct names *seen, const struct pairs *keys);
/* The same without adding them, or NAME_ABSENT. */
size_t keys_find(const struct names *seen, const struct pairs *keys);
/* In their print names: "jemalloc", and "loop jemalloc threads=2". */
const char *value_text(const struct selection *selection, const char *key, const char *value);
/* That of a key or a metric. */
const char *name_text(const struct selection *selection, const char *name);
/* The same for a metric; for an alias, that of the metric which it stands for. */
const char *metric_text(const struct selection *selection, const struct meaning *meaning);
const char *keys_text(const struct selection *selection, const struct pairs *keys);
/* Whether a row's keys pass the selection's filters on the row keys of its benchmark. */
bool selection_accepts_row(const struct selection *selection,
                           const struct stored_benchmark *benchmark, const struct pairs *keys);

#endif
