/*
 * Selects runs from a store and sorts them into groups: filter, derive, group.
 *
 *     struct source *source = source_open(arena, path, error);
 *     struct query query = {.flags = settings->query, .metrics = METRICS_MAIN};
 *     struct selection *selection = query_select(source, &query, error);
 *     ...
 *     warnings_print(&selection->warnings);
 *     source_close(source);
 *
 * A source serves any number of queries. Selections live until it is closed. Nothing here prints,
 * but warnings_print.
 */
#ifndef PB_QUERY_QUERY_H
#define PB_QUERY_QUERY_H

#include "store/lib/base/command.h"
#include "store/lib/record/record.h"

struct query_flags {
    struct strings metrics, where, by, pool, derive, roles;
};

/* Fills a struct query_flags. */
extern const struct flag query_flag_table[];

/* Which metrics to read when --metric names none. Derived ones are always among them. */
enum metric_choice {
    METRICS_MAIN,  /* declared or parsed ones, wall time and peak memory; else all */
    METRICS_GATED, /* declared or parsed ones; else wall time */
    METRICS_ALL,
    METRICS_NONE, /* for those who read whole runs */
};

struct query {
    struct query_flags flags; /* a subcommand may add to its copy, such as a key to split by */
    enum metric_choice metrics;
    bool keep_runs;   /* fill in the numbers of runs, in groups and samples */
    bool every_build; /* also the runs of other builds, as --by build does */
    bool allow_empty; /* otherwise a selection without runs is an error */
};

/* One metric in one group: a value for each ok run that has it, in stored order. */
struct sample {
    const struct meaning *meaning; /* never NULL; its unit may be */
    double *values;
    uint64_t *runs; /* with keep_runs: each value's run. Samples of a group share their order */
    size_t count, capacity;
};

/*
 * The runs that agree in all keys. Rows that runs printed make groups of their own, with the row's
 * keys after the point's. A group never mixes roles, nor two builds of a point unless asked to.
 */
struct group {
    struct pairs keys; /* in the selection's order; a key that the group lacks is left out */
    enum role role;
    const struct group *parent; /* for rows: the group of their runs, which may not be selected */
    size_t row_order;           /* for rows: ascends in the order in which they were printed */
    size_t ok, failed, skipped; /* runs; `failed` takes in timeouts and invalid ones */
    int64_t first_start, last_start;
    struct strings hosts, batches;
    /* In the order of the selection's metrics. Empty samples stand where every run failed. */
    struct {
        LIST_OF(struct sample);
    } samples;
    struct {
        LIST_OF(uint64_t);
    } runs; /* with keep_runs, and not for rows: the runs of any status, in stored order */
};

enum key_kind { KEY_BENCHMARK, KEY_TARGET, KEY_ARGUMENT, KEY_LABEL, KEY_RUN, KEY_ROW };

struct key {
    const char *name;
    enum key_kind kind; /* KEY_RUN: host, build, batch, round, date or role */
    /*
     * Those in the selection. Numbers and dates ascend, targets and benchmarks keep the campaign's
     * order, and any other text stands in the order first measured.
     */
    struct strings values;
    bool numeric;
};

struct selection {
    struct source *source;
    struct arena *arena;
    struct {
        LIST_OF(struct key);
    } keys;
    struct strings metrics; /* as --metric lists them; else the most telling first */
    struct {
        LIST_OF(struct group *);
    } groups; /* by benchmark, then by the other keys' values, with the target last */
    struct strings warnings;
};

struct source *source_open(struct arena *arena, const char *path, struct error *error);
void source_close(struct source *source);
const char *source_path(const struct source *source);
/* A whole run, amended, with its rows, series and output. It lives in the given arena. */
bool source_read_run(struct source *source, uint64_t number, struct arena *arena, struct run *run,
                     struct error *error);
size_t source_batch_count(const struct source *source);
const struct batch *source_batch(const struct source *source, size_t index);
/* Every target of the store in the campaign's order, so that its style is the same everywhere. */
const struct strings *source_targets(const struct source *source);
/* Each of these is NULL if the store does not say. */
const char *source_target_color(const struct source *source, const char *target);
const char *source_description(const struct source *source, const char *benchmark);
const struct meaning *source_meaning(const struct source *source, const char *benchmark,
                                     const char *metric);

struct selection *query_select(struct source *source, const struct query *query,
                               struct error *error);

/* The key, or NULL. */
const struct key *selection_key(const struct selection *selection, const char *name);
/* The same, with an error that names `flag` and lists the keys there are. */
const struct key *selection_need_key(const struct selection *selection, const char *name,
                                     const char *flag, struct error *error);
/* The sample, or NULL. */
const struct sample *group_sample(const struct group *group, const char *metric);
/*
 * The runs that have both of a group's metrics, as two arrays in the arena. Needs keep_runs.
 * Returns their length.
 */
size_t samples_align(struct arena *arena, const struct sample *x, const struct sample *y,
                     double **x_values, double **y_values);
/* A value as people read it: the ids of builds and batches are cut to a prefix that selects them.
 */
const char *key_value_shown(const struct selection *selection, const char *key, const char *value);

void warnings_print(const struct strings *warnings);

#endif
