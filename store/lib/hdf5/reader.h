/* The inside of an open store, for the files that read it. Faults are noted as dataset.h says. */
#ifndef PB_HDF5_READER_H
#define PB_HDF5_READER_H

#include "store/lib/hdf5/details.h"
#include "store/lib/hdf5/layout/corrected.h"
#include "store/lib/hdf5/layout/values.h"
#include "store/lib/hdf5/scan.h"
#include "store/lib/hdf5/schema.h"
#include "store/lib/notation/json.h"

/* A block with its start, which is the end of the one before. */
struct block_span {
    struct block_entry from, to;
};

struct amended_run {
    uint32_t run, amendment;
};

struct amended_runs {
    LIST_OF(struct amended_run);
};

/* A block's values by owner: those of its Nth run or row lie from starts[N] to starts[N + 1]. */
struct owned_values {
    struct metric *metrics;
    size_t *starts;
};

/* What has been decoded of a list of texts, by number. */
struct decoded {
    LIST_OF(void *);
};

struct key_set_list {
    LIST_OF(const struct pairs *);
};

struct row_renames {
    uint32_t *chain_of;          /* by run; NULL if no key of rows was ever renamed */
    LIST(struct renames) chains; /* oldest rename first; the first chain is empty */
    struct names met;            /* the addresses of a chain and of some keys */
    struct key_set_list results; /* for each of those */
    struct key_set_list in_use;  /* once asked for */
};

struct store {
    struct container *container;
    const char *name; /* in messages, if that is not its path */
    bool damaged;
    struct arena arena;
    struct json_parser parser;
    struct schemas schemas;
    struct catalogue catalogue;
    struct names benchmark_names, batch_ids;
    LIST(struct block_entry) blocks; /* after a first one of zeros */
    struct amended_runs amended;     /* by run, then by age */
    struct decoded decoded[TEXTS_COUNT];
    struct decoded point_pairs; /* of points from before a rename */
    bool *in_use[TEXTS_COUNT];  /* by number, once asked for */
    struct names kept_identities;
    LIST(struct pairs *) kept_keys;
    struct row_renames row_renames;

    /* The block that whole runs were last read from. */
    size_t loaded_block;
    bool block_is_sound;
    struct arena block_arena;
    struct owned_values run_values, row_values;
    uint32_t *row_runs;
    struct series_entry *series; /* NULL until asked for */
};

struct dataset *store_dataset(struct store *store, enum dataset_name name);

/* Notes a fault unless a run can have these. */
void store_check_run(struct store *store, unsigned status, int64_t start);

/* Each is decoded once, and is never NULL. */
const struct point *store_point(struct store *store, uint64_t number);
const struct context *store_context(struct store *store, uint64_t number);
const struct pairs *store_point_pairs(struct store *store, uint64_t number);
const struct pairs *store_key_set(struct store *store, uint64_t number);
const char *store_metric_name(struct store *store, uint64_t number);
/* A lasting copy of keys that came from an amendment, sorted like stored ones. */
const struct pairs *store_keep_keys(struct store *store, const struct pairs *keys);

/* Blocks are numbered from 1. */
struct block_span store_block(const struct store *store, size_t block);
struct value_range store_block_values(struct store *store, const struct block_span *span,
                                      bool of_rows);
/* The run of each of the block's rows, in the arena. */
uint32_t *store_block_rows(struct store *store, const struct block_span *span, struct arena *arena);
/* The first entry of `amended` that is of this run or a later one. */
size_t store_first_amendment(const struct store *store, uint64_t run);
void store_parse_record(struct store *store, enum texts_name texts, uint64_t number,
                        struct arena *arena, struct record *record);

/* corrections.c: reads them into the catalogue, and renames its batches. */
void store_read_corrections(struct store *store);
/* Whether some run has that point or context. One that none has may not be decoded. */
bool store_uses(struct store *store, enum texts_name name, uint64_t number);
/* The renamed point of that run, with the values that it was stored with. */
struct point store_point_before_renames(struct store *store, uint64_t run, struct arena *arena);
/* Adds a rename. An undone one is forgotten, since reversing it would not part what it joined. */
void renames_note(struct arena *arena, struct renames *renames,
                  const struct correction *correction);

/* row_renames.c: notes which renames each run's rows have been through. */
void store_read_row_renames(struct store *store);
/* The keys of one of that run's rows after its renames. Both live as long as the store. */
const struct pairs *store_renamed_keys(struct store *store, uint64_t run, const struct pairs *keys);
void store_rename_rows(struct store *store, uint64_t number, struct arena *arena, struct run *run);
/* The present keys of the stored rows and series, or NULL if they are those of KEY_SETS. */
const struct key_set_list *store_renamed_key_sets(struct store *store);

/* Returns for each block, in the arena, the run set of each run, or NULL if none has one. */
uint32_t **run_sets_find(struct store *store, const struct filters *filters, struct arena *arena,
                         struct run_sets *run_sets);

#endif
