/*
 * Reads a store: what it holds, and whole records. scan.h reads columns of many runs quickly.
 *
 * An open store is a snapshot under a shared lock, so writers wait until it is closed or unlocked.
 * Everything handed out lives until it is closed, unless the call takes an arena.
 */
#ifndef PB_HDF5_STORE_H
#define PB_HDF5_STORE_H

#include "store/lib/record/record.h"

/* Where a benchmark's metric has values. Stores hold these bits. */
enum metric_place { IN_RUNS = 1, IN_ROWS = 2, IN_SERIES = 4, IN_DISTRIBUTIONS = 8 };

struct stored_metric {
    struct meaning meaning; /* built-in metrics have theirs filled in */
    unsigned places;        /* 0 for one that was declared but never measured */
};

enum key_place { AS_ARGUMENT, AS_LABEL, AS_ROW_KEY };

enum { KEY_PLACE_COUNT = AS_ROW_KEY + 1 };

extern const char *const key_place_names[KEY_PLACE_COUNT];

struct stored_key {
    const char *name;
    enum key_place place;
};

/* Its metrics and keys stand in the order first stored. */
struct stored_benchmark {
    const char *name;
    LIST(struct stored_metric) metrics;
    LIST(struct stored_key) keys;
    const char *description; /* from the latest batch that has one, or NULL */
    const char *primary;     /* from the latest batch that lists the benchmark, or NULL */
    uint32_t number;         /* equal for benchmarks that share these lists */
};

struct catalogue {
    LIST(struct stored_benchmark)
    benchmarks; /* in the order first stored; a renamed one stays, empty */
    /*
     * In stored order, without version, command, campaign, seed, notes and builds' parts. Of
     * `machine` they have the lasting facts, or none if the first release stored them.
     */
    LIST(struct batch) batches;
    LIST(struct correction) corrections; /* in stored order, without their runs */
    uint64_t run_count, amendment_count; /* runs are numbered from 0, in stored order */
    bool incomplete; /* only in a damaged store: some of this could not be read */
};

struct store;

/* Waits for a writer, and says so on standard error. Needs only the right to read. */
struct store *store_open(const char *path, struct error *error);
/*
 * The same for a damaged file. A record that cannot be read does not stop others from being read.
 */
struct store *store_open_damaged(const char *path, struct error *error);
/* Lets writers in, as before printing to a pager. Nothing more may be read from the file. */
void store_unlock(struct store *store);
/* Takes NULL too. */
void store_close(struct store *store);
const char *store_path(const struct store *store);
/* For a temporary store: store_path then gives this name, which it borrows. */
void store_give_name(struct store *store, const char *name);
const struct catalogue *store_catalogue(const struct store *store);

/* Each gives NULL for an unknown name. */
const struct stored_benchmark *store_benchmark(const struct store *store, const char *name);
const struct stored_metric *
store_metric(struct store *store, const struct stored_benchmark *benchmark, const char *name);
const struct stored_key *store_key(struct store *store, const struct stored_benchmark *benchmark,
                                   const char *name);
const struct batch *store_batch(const struct store *store, const char *id);
/* Whether it is a key of rows in some benchmark. */
bool store_has_row_key(struct store *store, const char *name);

/* The runs that the catalogue's correction at that index names. */
bool store_correction_runs(struct store *store, size_t index, struct arena *arena,
                           struct run_numbers *runs, struct error *error);

/* The catalogue's batch at that index, whole and as it was first stored. */
bool store_read_stored_batch(struct store *store, size_t index, struct arena *arena,
                             struct batch *batch, struct error *error);
/* The same after its renames, as the catalogue has it. */
bool store_read_batch(struct store *store, size_t index, struct arena *arena, struct batch *batch,
                      struct error *error);

/* What store_read_run reads besides a run's fields, metrics, rows and meanings. */
enum run_parts {
    WITH_SERIES = 1,
    WITH_OUTPUT = 2,
    WITH_AMENDMENTS = 4,  /* applied, and corrections too; else it is as it was first stored */
    WITHOUT_MEANINGS = 8, /* for those who ask the catalogue */
    WITH_DISTRIBUTIONS = 16,
    WITHOUT_ROW_RENAMES = 32,
    WHOLE_RUN = WITH_SERIES | WITH_DISTRIBUTIONS | WITH_OUTPUT | WITH_AMENDMENTS,
};

/* The run lives until the arena or the store goes. Ascending numbers are read fastest. */
bool store_read_run(struct store *store, uint64_t number, unsigned parts, struct arena *arena,
                    struct run *run, struct error *error);
/* These two leave a fault for store_check to report. */
const char *store_run_id(struct store *store, uint64_t number, struct arena *arena);
bool store_find_run(struct store *store, const char *id, uint64_t *number);
/* A run's amendments are numbered from 0, oldest first. */
size_t store_amendment_count(const struct store *store, uint64_t run);
bool store_read_amendment(struct store *store, uint64_t run, size_t index, struct arena *arena,
                          struct amendment *amendment, struct error *error);

/* Whether all that was read so far is sound. */
bool store_check(struct store *store, struct error *error);
/* Checks every checksum and reference. */
bool store_verify(struct store *store, struct error *error);

#endif
