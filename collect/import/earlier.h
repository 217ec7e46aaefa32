/*
 * The runs that earlier imports stored, and which of them a file gives again.
 *
 * A run's id starts with its file's id, a hash of the contents and of the flags that place them.
 * A run that is read as before keeps its id, and so is stored once. One that the file no longer
 * gives, as after a change of --keys, is replaced.
 *
 * A twin is a file that gives its name to its benchmark, and has the contents of another such file.
 * Its id takes in that name, as if --benchmark had given it.
 *
 * A history's file is rewritten as it grows, so there each measurement counts as a file.
 */
#ifndef PB_IMPORT_EARLIER_H
#define PB_IMPORT_EARLIER_H

#include "collect/import/request.h"
#include "collect/parse/conditions.h"
#include "collect/parse/file.h"

struct earlier_run {
    uint64_t digest;
    uint32_t benchmark;
    uint32_t before_in_file, next_alike; /* other runs, from 1 */
    bool is_gone, is_excluded;           /* replaced by an earlier import; excluded by the user */
    bool is_claimed, is_matched;         /* by a file that is being read; by one of its runs */
};

/* How far a file that the store does not know gives runs that the store has. */
struct likeness {
    uint64_t runs, equal, leading; /* the last are the equal ones at the file's start */
};

/* Set `request`, and zero the rest. */
struct earlier {
    const struct import_request *request;
    struct names ids, files, benchmarks;
    LIST_OF(struct earlier_run); /* by id */
    LIST(uint32_t) last_in_file; /* by file: a run, from 1 */
    struct names metrics;        /* each after its file's id */
    struct names dated_digests;  /* of every run, plus its start */

    /* Of the file that is being read. */
    const char *file_id;
    struct strings versions; /* the ids of stored files that are this one, or its beginning */
    size_t whole_versions;   /* how many of them, at the list's start, are all of it */
    struct names given;      /* the benchmarks of its runs */
    struct names alike;      /* digests */
    LIST(uint32_t) first_alike;
    uint64_t run_count;
    struct likeness likeness;
    struct hash measurement; /* of a history */
    struct names measurements;

    struct arena arena, scratch;
};

/* Asks the store, which must exist, and shows its runs to `conditions`. */
void earlier_load(struct earlier *earlier, struct conditions *conditions);
void earlier_release(struct earlier *earlier);

/* Forgets what was read, for another pass over the files. */
void earlier_rewind(struct earlier *earlier);
/* The one benchmark under which these contents were stored without --benchmark, or NULL. */
const char *earlier_benchmark_of(struct earlier *earlier, const struct result_file *file);
/* `unnamed` is the benchmark of results that name none. A renamed file gets its earlier one. */
bool earlier_begin_file(struct earlier *earlier, const struct result_file *file, bool is_twin,
                        const char **unnamed, struct error *error);
/* For each run of a history, as it was read, before it is identified. */
void earlier_enter_measurement(struct earlier *earlier, const struct format *format,
                               const struct run *run);
/* Gives the file's next run its id, and says whether the store has that run. */
bool earlier_identify(struct earlier *earlier, struct arena *arena, struct run *run);
void earlier_end_file(struct earlier *earlier);
/* How many of its runs equal stored ones, if that suggests an edited copy of a file; else 0. */
uint64_t earlier_count_lookalikes(const struct earlier *earlier);

struct replacement {
    struct strings ids;
    size_t excluded; /* how many of them the user had excluded */
};

/* The runs of the files read so far that those no longer give. */
struct replacement earlier_find_replaced(const struct earlier *earlier, struct arena *arena);
/* Adds the benchmarks that are left without any run once those are replaced. */
bool earlier_find_emptied(struct earlier *earlier, struct names *emptied, struct error *error);

#endif
