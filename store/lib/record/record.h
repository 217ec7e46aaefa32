/*
 * What passes between the programs: runs, amendments, batches and corrections, specified in
 * docs/records.md. A record borrows all its text and keeps its lists in an arena. Unknown text is
 * NULL. Values are finite and in base units; an unknown one is left out.
 */
#ifndef PB_RECORD_RECORD_H
#define PB_RECORD_RECORD_H

#include "store/lib/base/error.h"
#include "store/lib/base/histogram.h"
#include "store/lib/notation/unit.h"
#include "store/lib/record/point.h"
#include "store/lib/system/clock.h"

/* Stores hold these numbers. */
enum status { STATUS_OK, STATUS_FAILED, STATUS_TIMEOUT, STATUS_INVALID, STATUS_SKIPPED };
enum role { ROLE_TIMED, ROLE_PROFILE, ROLE_MONITOR, ROLE_SUMMARY, ROLE_REFERENCE };

enum { STATUS_COUNT = STATUS_SKIPPED + 1, ROLE_COUNT = ROLE_REFERENCE + 1 };

extern const char *const status_names[STATUS_COUNT];
extern const char *const role_names[ROLE_COUNT];

/* The store of every subcommand that is given none. */
#define USUAL_STORE "results.h5"

/* The note of a batch that names the last commit that --commits asked for. */
#define NEWEST_COMMIT_NOTE "newest_commit"

/* The build of runs that could not start. No batch claims to have found it. */
#define NO_BUILD "none"
/* A commit's build is a fingerprint, and then a digest of how the campaign builds and runs it. */
enum { BUILD_ID_LENGTH = 16, DEFINITION_LENGTH = 8 };

/* The label that keeps a check's duets and simulations apart from ordinary runs. */
#define CHECK_MODE_LABEL "check"

/*
 * A run of a commit has that commit's full hash as a label. Its partner, the run of the reference
 * beside it, has the same labels, batch and round, and also the reference's hash.
 */
#define COMMIT_LABEL "commit"
#define REFERENCE_LABEL "reference"

/*
 * The sides of `check --against` and of `bisect` differ in the first label, which is a commit's
 * full hash or WORK_TREE. The second names the step of a bisection. They are no part of a history.
 */
#define TREE_LABEL "tree"
#define STEP_LABEL "bisect"
#define WORK_TREE "work"

/* The note on a run during which another campaign ran on the same machine. */
#define OVERLAP_NOTE "overlapped"

/*
 * The note on a run whose output says that results failed. Each has a line "NAME: MESSAGE", where
 * the name is the key values of the row that it would have been, joined with "/".
 */
#define FAILED_RESULT_NOTE "failed_result"

/* The note on a run with a server or hooks: a shell script that repeats all of it. */
#define REPEAT_NOTE "repeat"
/* The note on a batch that names the folder from which its runs' commands work. */
#define FOLDER_NOTE "folder"

/* Ends the name of a note on a scaled count, whose value is the share of the time that it ran. */
#define RUNNING_SHARE_NOTE " running"

/* Why an import excludes its earlier runs. Reports do not mention these, and no --undo takes them.
 */
#define REPLACED_REASON "replaced by a later import"

/* For a round, exit code or signal. */
#define NUMBER_UNKNOWN INT32_MIN

enum {
    RECORD_NAME_LIMIT = 4096,         /* bytes in a name or an id */
    RECORD_VALUE_LIMIT = 1024 * 1024, /* bytes in a key's value */
    RECORD_KEYS_LIMIT = 1000,         /* arguments, labels, or keys of one row */
    RECORD_METRICS_LIMIT = 10000,     /* metric names in one record */
    RECORD_DISTRIBUTIONS_LIMIT = 1000,
};

#define RECORD_SAMPLES_LIMIT UINT64_C(1000000000000) /* in one distribution */

struct metric {
    const char *name;
    double value;
};

struct metrics {
    LIST_OF(struct metric);
};

/* What a metric's numbers mean, wherever in the benchmark they appear. */
struct meaning {
    const char *metric;
    const char *unit;
    enum direction better;
    bool probe;     /* from a counter or monitor: no default table shows it, and no default gate */
    bool converted; /* the values were given in another unit than the base unit */
    bool exact;     /* every run of a point gives the same value, so one run is enough */
    /* What a rate counts, such as "ops", which its base unit 1/s does not say. */
    const char *counted;
    const char *stands_for; /* in a report, the stored metric that `primary` or `memory` means */
};

struct meanings {
    LIST_OF(struct meaning);
};

struct row {
    struct pairs keys;
    struct metrics metrics;
};

struct series {
    const char *metric;
    struct pairs keys;
    size_t count, capacity;
    double *time; /* seconds since the run's start */
    double *values;
};

/* Many values of one metric, such as each request's latency. With keys it belongs to a row. */
struct distribution {
    const char *metric;
    struct pairs keys;
    struct histogram histogram; /* never empty */
};

struct distributions {
    LIST_OF(struct distribution);
};

/* What a run measured. Built-in metrics need no meaning here; see builtin.h. */
struct results {
    struct metrics metrics;
    LIST(struct row) rows;
    LIST(struct series) series;
    struct distributions distributions;
    struct meanings meanings;
};

enum channel { CHANNEL_OUT, CHANNEL_ERR, CHANNEL_COUNT };

/* What was kept of one stream. If bytes were cut, they stood at `cut_at` of those kept. */
struct output {
    const char *bytes; /* NULL if the stream was not kept; may hold NULs and invalid UTF-8 */
    size_t size;
    size_t cut_at;
    uint64_t cut_bytes;
};

struct run {
    const char *id;
    struct point point;
    enum status status;
    enum role role;
    int64_t start;
    int32_t round; /* from 1 */
    int32_t exit_code, signal;
    const char *host, *build, *batch;
    const char *reason;  /* why the status is not ok */
    const char *command; /* ready to paste */
    struct output out, err;
    struct pairs notes; /* remarks that are no keys, such as the share of time a counter ran */
    struct pairs rules; /* see rules.h */
    struct results results;
    const char *excluded; /* why, if a store has excluded it; no part of its record */
};

/*
 * Adds or replaces metrics, distributions and rules by name, and extends series. With `has_rows` it
 * replaces all rows, and their distributions.
 */
struct amendment {
    const char *id;
    const char *run;
    bool has_status; /* if so, status and reason replace the run's */
    enum status status;
    const char *reason;
    bool has_rows;
    struct strings removes; /* metrics and distributions of the run itself, not of its rows */
    struct results results;
    struct pairs rules;
};

/* The build that a batch found for those points of a benchmark and target that have these args. */
struct found_build {
    const char *benchmark, *target;
    struct pairs args;
    const char *build;
    struct pairs parts; /* each thing that counted, and its own fingerprint: what changed */
};

struct argument_values {
    const char *name;
    struct strings values;
};

/* The points of a benchmark and target with every combination of these values. */
struct point_grid {
    const char *benchmark, *target;
    LIST(struct argument_values) args;
    struct pairs labels; /* in place of the batch's, if there are any */
};

struct point_grids {
    LIST_OF(struct point_grid);
};

struct batch_target {
    const char *name, *color;
};

struct batch_benchmark {
    const char *name, *description;
    const char *primary; /* the metric that is its figure of merit, if the campaign names one */
};

struct commit {
    const char *hash;
    struct strings parents; /* their hashes, the first parent first */
    int64_t date;           /* the committer's; may be MOMENT_UNKNOWN */
    const char *subject;
};

/* Fills in the template's {commit}. NULL without a template, or if it has no such place. */
const char *commit_address(struct arena *arena, const char *url, const struct commit *commit);

struct commits {
    LIST_OF(struct commit);
};

/* Of a value of `benchmark`, `target`, `host`, an argument or a label. */
struct rename {
    const char *key, *from, *to;
};

struct renames {
    LIST_OF(struct rename);
};

struct batch {
    const char *id;
    int64_t start;
    const char *host;
    const char *version;  /* of pb-collect */
    const char *command;  /* that started the batch */
    const char *campaign; /* the campaign file's text */
    const char *policy;   /* its `gate:` section, as store/lib/policy reads it */
    const char *seed;
    struct pairs labels;       /* its runs have these */
    struct strings where;      /* the slice it ran, as filters */
    bool fresh;                /* it retires the earlier runs of the points that it measures */
    struct point_grids points; /* those that a fresh batch set out to measure */
    struct pairs machine;
    struct pairs facts; /* what the campaign's own commands printed */
    /*
     * Those that it measures, and those that connect them to each other and to the commits of
     * earlier batches, in any order. A commit may stand in several batches.
     */
    struct commits commits;
    const char *commit_url; /* in which {commit} stands for a hash */
    struct pairs notes;
    LIST(struct batch_target) targets; /* in the campaign's order, which reports keep */
    LIST(struct batch_benchmark) benchmarks;
    LIST(struct found_build) builds;
    /* Those it has been through, for whoever reads `where` or `policy`; no part of its record. */
    struct renames renames;
};

/*
 * Excludes the runs that it names, or renames a value in its runs and batches. Several records may
 * share an id, and so name its runs in parts.
 */
struct correction {
    const char *id;
    int64_t time;
    bool undo;
    const char *why;
    struct rename rename;         /* without a key, this is an exclusion */
    struct strings runs, batches; /* their ids */
};

/* Runs by their places in a store, ascending. */
struct run_numbers {
    LIST_OF(uint32_t);
};

enum record_kind { RECORD_RUN, RECORD_AMENDMENT, RECORD_BATCH, RECORD_CORRECTION };

struct record {
    enum record_kind kind;
    union {
        struct run run;
        struct amendment amendment;
        struct batch batch;
        struct correction correction;
    };
};

/* Records with everything unknown. A zeroed run would claim round 0, exit code 0 and 1970. */
struct run run_blank(void);
struct batch batch_blank(void);

/* The facts about its machine that affect speed: without its name, its load and the commit. */
struct pairs batch_lasting_facts(const struct batch *batch, struct arena *arena);

/* 32 hexadecimal digits that no other record has. A process's later ids sort after its earlier. */
char *record_new_id(struct arena *arena);

/* Against the limits and the reserved names. `what` is a noun for the message, such as "metric". */
bool record_check_name(const char *what, const char *name, struct error *error);
bool record_check_keys(const struct pairs *keys, struct error *error);

/* The values of the keys `round` and `date`, in `text`, or NULL where they are unknown. */
const char *round_key(int32_t round, char text[MOMENT_TEXT_SIZE]);
const char *date_key(int64_t start, char text[MOMENT_TEXT_SIZE]);
const char *start_key(int64_t start, char text[MOMENT_TEXT_SIZE]);

/* The metric, or NULL. */
struct metric *metrics_find(const struct metrics *metrics, const char *name);
/* Adds or replaces a value that is in base units. One that is not finite is left out. */
void metrics_set(struct arena *arena, struct metrics *metrics, const char *name, double value);

/* The meaning, or NULL. */
struct meaning *meanings_find(const struct meanings *meanings, const char *metric);
/* Notes the meaning under its base unit, and returns how to convert values to that. */
struct conversion results_declare(struct arena *arena, struct results *results,
                                  struct meaning meaning);
/* Declares the meaning, converts the value and sets it in `into`: the results' own or a row's. */
void results_set(struct arena *arena, struct results *results, struct metrics *into,
                 struct meaning meaning, double value);

/* A copy that owns its text and values. */
struct results results_copy(struct arena *arena, const struct results *results);

/* The series of that metric and those keys, added if it is new. It copies their text. */
struct series *results_series(struct arena *arena, struct results *results, const char *metric,
                              const struct pairs *keys);
void series_add(struct arena *arena, struct series *series, double time, double value);

/*
 * Adds equal samples, in base units, to the distribution of that metric and those keys. A new one
 * copies their text.
 */
bool results_add_samples(struct arena *arena, struct results *results, const char *metric,
                         const struct pairs *keys, struct bin samples, struct error *error);
/* The same for all of a distribution's samples. The conversion may be NULL. */
bool results_add_distribution(struct arena *arena, struct results *results,
                              const struct distribution *distribution,
                              const struct conversion *conversion, struct error *error);
bool results_have_distribution(const struct results *results, const char *metric);
/*
 * Gives the run, or the row with the same keys, each distribution's metrics NAME_p50, _p90, _p99,
 * _p999 and _max, with the meaning of NAME. One that is there already stays as it is.
 */
bool results_add_percentiles(struct arena *arena, struct results *results, struct error *error);
bool metric_is_percentile_of(const char *metric, const char *distribution);
/* For run_amend. */
void distributions_amend(struct arena *arena, struct results *results,
                         const struct amendment *amendment);

/* Brings the run to its state after the amendment. The run then borrows from it. */
void run_amend(struct arena *arena, struct run *run, const struct amendment *amendment);

/* Against the limits, and the keys whose values are not the user's to choose. */
bool rename_check(const struct rename *rename, struct error *error);
bool rename_equal(const struct rename *one, const struct rename *other);
/* The rename as the correction applies it: backwards, if it undoes one. */
struct rename correction_rename(const struct correction *correction);
/* Changes the batch's lists in place. Returns whether the rename may bear on the batch. */
bool batch_rename(struct arena *arena, struct batch *batch, const struct rename *rename);

#endif
