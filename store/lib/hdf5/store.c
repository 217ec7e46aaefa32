/* Opens a store and reads its catalogue. */
#include <sys/file.h>

#include "store/lib/hdf5/reader.h"
#include "store/lib/record/jsonl.h"

struct dataset *store_dataset(struct store *store, enum dataset_name name)
{
    return &store->container->datasets[name];
}

bool store_check(struct store *store, struct error *error)
{
    struct container *container = store->container;
    bool sound = container_check(container, error);
    if (!sound && store->damaged) {
        container->file.failed = false;
        container->overlay.failure = 0;
        for (size_t i = 0; i < DATASET_COUNT; i++)
            if (!container->datasets[i].count)
                dataset_close(&container->datasets[i]);
    }
    return sound;
}

void store_parse_record(struct store *store, enum texts_name texts, uint64_t number,
                        struct arena *arena, struct record *record)
{
    SCOPED(arena) scratch = {0};
    struct error ignored;
    size_t size;
    const char *line = texts_get(&store->container->texts[texts], number, &scratch, &size);
    enum record_kind kind = texts == AMENDMENTS ? RECORD_AMENDMENT : RECORD_BATCH;
    if (texts == CORRECTIONS)
        kind = RECORD_CORRECTION;
    if (!record_read(&store->parser, arena, line, size, record, &ignored) || record->kind != kind) {
        hdf5_file_fault(&store->container->file, "a batch, amendment or correction is no record");
        memset(record, 0, sizeof *record);
    }
}

static void read_benchmarks(struct store *store)
{
    struct texts *names = &store->container->texts[BENCHMARKS];
    SCOPED(names) seen = {0};
    LIST(struct stored_benchmark) schemas = {0};
    for (uint64_t i = 0; i < texts_count(names) && !store->container->file.failed; i++) {
        uint32_t stored = schemas_stored_for(&store->schemas, i);
        size_t at = names_add_bytes(&seen, &stored, sizeof stored);
        if (at == schemas.count)
            *list_add(&store->arena, &schemas) = schemas_load(&store->schemas, stored);
        struct stored_benchmark benchmark = schemas.items[at];
        benchmark.name = texts_get(names, i, &store->arena, NULL);
        if (stored == UINT32_MAX || names_add(&store->benchmark_names, benchmark.name) != i)
            hdf5_file_fault(&store->container->file, "a benchmark stands twice or has no schema");
        if (!store->container->file.failed)
            *list_add(&store->arena, &store->catalogue.benchmarks) = benchmark;
    }
}

static void read_batches(struct store *store)
{
    for (uint64_t i = 0; i < texts_count(&store->container->texts[BATCH_OUTLINES]) &&
                         !store->container->file.failed;
         i++) {
        struct record record;
        store_parse_record(store, BATCH_OUTLINES, i, &store->arena, &record);
        if (!record.batch.id || names_add(&store->batch_ids, record.batch.id) != i)
            hdf5_file_fault(&store->container->file, "a batch stands twice or has no id");
        else
            *list_add(&store->arena, &store->catalogue.batches) = record.batch;
    }
}

static void find_descriptions(struct store *store)
{
    FOR_EACH (batch, &store->catalogue.batches) {
        FOR_EACH (named, &batch->benchmarks) {
            size_t at = names_find(&store->benchmark_names, named->name);
            if (at >= store->catalogue.benchmarks.count)
                continue;
            struct stored_benchmark *benchmark = &store->catalogue.benchmarks.items[at];
            benchmark->primary = named->primary;
            if (named->description)
                benchmark->description = named->description;
        }
    }
}

static bool follows(const struct block_entry *next, const struct block_entry *last)
{
    return next->runs > last->runs && next->runs - last->runs <= BLOCK_RUN_LIMIT &&
           next->runs <= STORE_ITEM_LIMIT && next->rows >= last->rows &&
           next->rows <= STORE_ITEM_LIMIT && next->series >= last->series &&
           next->lowest_point <= next->highest_point;
}

static void read_blocks(struct store *store)
{
    struct dataset *blocks = store_dataset(store, BLOCKS);
    struct block_entry last = *list_add(&store->arena, &store->blocks), next;
    for (uint64_t i = 0; i < dataset_count(blocks) && !blocks->file->failed; i++) {
        dataset_read(blocks, i, 1, &next);
        if (follows(&next, &last))
            *list_add(&store->arena, &store->blocks) = last = next;
        else
            hdf5_file_fault(blocks->file, "its blocks are out of order");
    }
    store->catalogue.run_count = last.runs;
    if (last.runs != dataset_count(store_dataset(store, RUNS_POINT)))
        hdf5_file_fault(blocks->file, "its blocks do not fit its runs");
}

static int by_run(const void *left, const void *right)
{
    const struct amended_run *a = left, *b = right;
    return a->run != b->run ? COMPARE(a->run, b->run) : COMPARE(a->amendment, b->amendment);
}

static void read_amended(struct store *store)
{
    struct dataset *runs = store_dataset(store, AMENDED_RUNS);
    for (uint64_t i = 0; i < dataset_count(runs) && !runs->file->failed; i++) {
        struct amended_run entry = {(uint32_t)dataset_number(runs, i), (uint32_t)i};
        if (entry.run >= store->catalogue.run_count)
            hdf5_file_fault(runs->file, "an amendment has no run");
        if (!runs->file->failed)
            *list_add(&store->arena, &store->amended) = entry;
    }
    store->catalogue.amendment_count = store->amended.count;
    for (size_t i = 1; i < store->amended.count; i++) {
        if (store->amended.items[i].run < store->amended.items[i - 1].run) {
            list_sort(&store->amended, by_run);
            break;
        }
    }
}

static struct store *open_store(const char *path, enum access access, struct error *error)
{
    static void (*const readers[])(struct store *) = {
        read_benchmarks, read_batches, store_read_corrections, find_descriptions,
        read_blocks,     read_amended, store_read_row_renames};
    struct container *container = container_open(path, access, NULL, error);
    if (!container)
        return NULL;
    struct store *store = memory_new(1, sizeof *store);
    store->container = store->schemas.container = container;
    store->damaged = access == ACCESS_SALVAGE;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        readers[i](store);
        if (store_check(store, error))
            continue;
        store->catalogue.incomplete = true;
        if (!store->damaged) {
            store_close(store);
            return NULL;
        }
    }
    return store;
}

struct store *store_open(const char *path, struct error *error)
{
    return open_store(path, ACCESS_READ, error);
}

struct store *store_open_damaged(const char *path, struct error *error)
{
    return open_store(path, ACCESS_SALVAGE, error);
}

void store_unlock(struct store *store)
{
    flock(store->container->overlay.descriptor, LOCK_UN);
}

void store_close(struct store *store)
{
    if (!store)
        return;
    container_close(store->container);
    for (size_t i = 0; i < TEXTS_COUNT; i++)
        free(store->decoded[i].items);
    free(store->point_pairs.items);
    schemas_release(&store->schemas);
    json_parser_release(&store->parser);
    names_release(&store->benchmark_names);
    names_release(&store->batch_ids);
    names_release(&store->kept_identities);
    names_release(&store->row_renames.met);
    arena_release(&store->block_arena);
    arena_release(&store->arena);
    free(store);
}

const char *store_path(const struct store *store)
{
    return store->name ? store->name : store->container->path;
}

void store_give_name(struct store *store, const char *name)
{
    store->name = name;
}

const struct catalogue *store_catalogue(const struct store *store)
{
    return &store->catalogue;
}

const struct stored_benchmark *store_benchmark(const struct store *store, const char *name)
{
    size_t at = names_find(&store->benchmark_names, name);
    return at < store->catalogue.benchmarks.count ? &store->catalogue.benchmarks.items[at] : NULL;
}

const struct stored_metric *store_metric(struct store *store,
                                         const struct stored_benchmark *benchmark, const char *name)
{
    return schema_metric(&store->schemas, benchmark, name);
}

const struct stored_key *store_key(struct store *store, const struct stored_benchmark *benchmark,
                                   const char *name)
{
    return schema_key(&store->schemas, benchmark, name);
}

bool store_has_row_key(struct store *store, const char *name)
{
    FOR_EACH (benchmark, &store->catalogue.benchmarks) {
        const struct stored_key *key = store_key(store, benchmark, name);
        if (key && key->place == AS_ROW_KEY)
            return true;
    }
    return false;
}

const struct batch *store_batch(const struct store *store, const char *id)
{
    size_t at = id ? names_find(&store->batch_ids, id) : NAME_ABSENT;
    return at < store->catalogue.batches.count ? &store->catalogue.batches.items[at] : NULL;
}

bool store_read_stored_batch(struct store *store, size_t index, struct arena *arena,
                             struct batch *batch, struct error *error)
{
    struct record record;
    store_parse_record(store, BATCHES, index, arena, &record);
    *batch = record.batch;
    return store_check(store, error);
}
