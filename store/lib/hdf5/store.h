/*
 * Reads a store: what it holds, and whole records. scan.h reads columns of many runs quickly.
 *
 * An open store is a snapshot under a shared lock, so writers wait until it is closed. Everything
 * handed out lives until then, unless the call takes an arena. One thread at a time.
 */
#ifndef PB_HDF5_STORE_H
#define PB_HDF5_STORE_H

#include "store/lib/record/record.h"

struct store;

/* Waits for a writer, and says so on standard error. Needs only the right to read. */
struct store *store_open(const char *path, struct error *error);
/* Takes NULL too. */
void store_close(struct store *store);
const char *store_path(const struct store *store);

/* Runs are numbered from 0, in stored order. */
uint64_t store_run_count(const struct store *store);

/* Where a benchmark's metric has values. Stores hold these bits. */
enum metric_place { IN_RUNS = 1, IN_ROWS = 2, IN_SERIES = 4 };

struct stored_metric {
    struct meaning meaning; /* built-in metrics have theirs filled in */
    unsigned places;        /* 0 for one that was declared but never measured */
};

/* Stores hold these numbers. */
enum key_place { AS_ARGUMENT, AS_LABEL, AS_ROW_KEY };

struct stored_key {
    const char *name;
    enum key_place place;
};

/* Its metrics and keys stand in the order first stored. */
struct stored_benchmark {
    const char *name;
    struct {
        LIST_OF(struct stored_metric);
    } metrics;
    struct {
        LIST_OF(struct stored_key);
    } keys;
};

struct catalogue {
    struct {
        LIST_OF(struct stored_benchmark);
    } benchmarks;           /* in the order first stored */
    struct strings targets; /* of all points, in the order first stored */
    /*
     * In stored order, and only in outline: id, start, host, labels, where, fresh, targets and
     * benchmarks. store_read_batch gives the rest.
     */
    struct {
        LIST_OF(struct batch);
    } batches;
};

/* Read at the first call. */
const struct catalogue *store_catalogue(struct store *store, struct error *error);
/* Each of these needs the catalogue to have been read, and gives NULL for an unknown name. */
const struct stored_benchmark *store_benchmark(const struct store *store, const char *name);
const struct stored_metric *store_metric(const struct store *store, const char *benchmark,
                                         const char *metric);
const struct batch *store_batch(const struct store *store, const char *id);

/* The whole of the catalogue's batch at that index. */
bool store_read_batch(struct store *store, size_t index, struct arena *arena, struct batch *batch,
                      struct error *error);

/* What store_read_run reads besides a run's fields, metrics, rows and meanings. */
enum run_parts {
    WITH_SERIES = 1,
    WITH_OUTPUT = 2,
    WITH_AMENDMENTS = 4, /* applied; without this, the run is as it was first stored */
    WHOLE_RUN = WITH_SERIES | WITH_OUTPUT | WITH_AMENDMENTS,
};

/* The run lives until the arena or the store goes. Ascending numbers are read fastest. */
bool store_read_run(struct store *store, uint64_t number, unsigned parts, struct arena *arena,
                    struct run *run, struct error *error);

/*
 * A sentence for the user if spools beside the store hold runs that it may lack, with the remedy.
 * NULL if there are none.
 */
char *store_spool_warning(struct arena *arena, const char *path);

#endif
