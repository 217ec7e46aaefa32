#include "store/lib/hdf5/writer.h"

#include "store/lib/base/hash.h"
#include "store/lib/hdf5/details.h"
#include "store/lib/hdf5/layout/packed_distribution.h"
#include "store/lib/hdf5/writing.h"
#include "store/lib/policy/policy.h"
#include "store/lib/record/jsonl.h"

/* A report holds one block in memory at a time. */
enum { BLOCK_VALUE_LIMIT = 768 * 1024, BLOCK_ROW_LIMIT = 32768 };

static struct dataset *dataset(struct writer *writer, enum dataset_name name)
{
    return &writer->container->datasets[name];
}

static struct texts *texts(struct writer *writer, enum texts_name name)
{
    return &writer->container->texts[name];
}

static struct strbuf *blank_text(struct writer *writer)
{
    strbuf_reserve(&writer->text, 0);
    strbuf_set_length(&writer->text, 0);
    return &writer->text;
}

uint32_t writer_intern(struct writer *writer, enum texts_name name, const char *bytes, size_t size)
{
    struct interned *interned = &writer->interned[name];
    struct hash hash = hash_bytes(bytes, size);
    size_t at = names_add_bytes(&interned->hashes, &hash, sizeof hash);
    if (at == interned->count) {
        uint64_t number = texts_find(texts(writer, name), bytes, size);
        *list_add(NULL, interned) =
            (uint32_t)(number == TEXT_ABSENT ? texts_add(texts(writer, name), bytes, size)
                                             : number);
    }
    return interned->items[at];
}

static uint32_t intern_text(struct writer *writer, enum texts_name name)
{
    return writer_intern(writer, name, writer->text.text, writer->text.length);
}

static uint32_t intern_keys(struct writer *writer, const struct pairs *keys)
{
    keys_identity(keys, blank_text(writer));
    return intern_text(writer, KEY_SETS);
}

static uint32_t intern_metric(struct writer *writer, const char *name, size_t position)
{
    while (writer->last_metrics.count <= position)
        *list_add(&writer->arena, &writer->last_metrics) = 0;
    uint32_t *at = &writer->last_metrics.items[position];
    if (*at >= writer->metric_names.count ||
        strcmp(writer->metric_names.items[*at].text, name) != 0)
        *at = (uint32_t)names_add(&writer->metric_names, name);
    if (*at == writer->metric_numbers.count)
        *list_add(&writer->arena, &writer->metric_numbers) =
            writer_intern(writer, METRICS, name, strlen(name));
    return writer->metric_numbers.items[*at];
}

struct open_benchmark *writer_benchmark(struct writer *writer, const char *name)
{
    size_t at = names_add(&writer->benchmark_names, name);
    if (at == writer->benchmarks.count) {
        uint64_t number = texts_find(texts(writer, BENCHMARKS), name, strlen(name));
        struct stored_benchmark schema =
            schemas_load(&writer->schemas, schemas_stored_for(&writer->schemas, number));
        schema.name = writer->benchmark_names.items[at].text;
        *list_add(&writer->arena, &writer->benchmarks) =
            (struct open_benchmark){schema, (uint32_t)number, false};
    }
    return &writer->benchmarks.items[at];
}

void writer_keep_benchmark(struct writer *writer, struct open_benchmark *benchmark)
{
    if (benchmark->number != UINT32_MAX)
        return;
    const char *name = benchmark->schema.name;
    benchmark->number = (uint32_t)texts_add(texts(writer, BENCHMARKS), name, strlen(name));
    benchmark->changed = true;
}

static bool admit(struct writer *writer, struct open_benchmark *benchmark,
                  const struct point *point, const struct results *results, struct error *error)
{
    struct stored_benchmark *schema = &benchmark->schema;
    if (!schema_admit(&writer->schemas, schema, point, results, &benchmark->changed, error))
        return false;
    writer_keep_benchmark(writer, benchmark);
    return true;
}

static void end_block(struct writer *writer)
{
    if (!writer->block_runs)
        return;
    values_write(&writer->run_values, dataset(writer, RUN_SEGMENTS), dataset(writer, RUN_VALUES));
    values_write(&writer->row_values, dataset(writer, ROW_SEGMENTS), dataset(writer, ROW_VALUES));
    struct block_entry entry = {dataset_count(dataset(writer, RUNS_POINT)),
                                dataset_count(dataset(writer, RUN_SEGMENTS)),
                                dataset_count(dataset(writer, RUN_VALUES)),
                                dataset_count(dataset(writer, ROWS_RUN)),
                                dataset_count(dataset(writer, ROW_SEGMENTS)),
                                dataset_count(dataset(writer, ROW_VALUES)),
                                dataset_count(dataset(writer, SERIES)),
                                writer->lowest_point,
                                writer->highest_point};
    dataset_append(dataset(writer, BLOCKS), &entry, 1);
    writer->block_runs = writer->block_rows = 0;
}

static void add_values(struct writer *writer, struct cell_values *cells, uint64_t owner,
                       const struct metrics *metrics)
{
    for (size_t i = 0; i < metrics->count; i++) {
        struct cell_value cell = {intern_metric(writer, metrics->items[i].name, i), (uint32_t)owner,
                                  metrics->items[i].value};
        *list_add(NULL, cells) = cell;
    }
}

static void add_results(struct writer *writer, uint64_t run, const struct results *results)
{
    add_values(writer, &writer->run_values, run, &results->metrics);
    FOR_EACH (row, &results->rows) {
        add_values(writer, &writer->row_values, dataset_count(dataset(writer, ROWS_RUN)),
                   &row->metrics);
        dataset_append_number(dataset(writer, ROWS_RUN), run);
        dataset_append_number(dataset(writer, ROWS_KEYS), intern_keys(writer, &row->keys));
    }
    for (size_t i = 0; i < results->series.count; i++) {
        const struct series *series = &results->series.items[i];
        struct series_entry entry = {
            run, intern_metric(writer, series->metric, results->metrics.count + i),
            intern_keys(writer, &series->keys), dataset_count(dataset(writer, SAMPLES_TIME)),
            series->count};
        dataset_append(dataset(writer, SERIES), &entry, 1);
        dataset_append(dataset(writer, SAMPLES_TIME), series->time, series->count);
        dataset_append(dataset(writer, SAMPLES_VALUE), series->values, series->count);
    }
}

static void add_details(struct writer *writer, const struct run *run)
{
    SCOPED(strbuf) distributions = {0};
    for (size_t i = 0; i < run->results.distributions.count; i++) {
        const struct distribution *given = &run->results.distributions.items[i];
        struct packed_distribution packed = {.histogram = given->histogram};
        packed.metric = writer_intern(writer, METRICS, given->metric, strlen(given->metric));
        packed.keys = intern_keys(writer, &given->keys);
        distribution_pack(&packed, i, &distributions);
    }
    details_pack(run, blank_text(writer));
    strbuf_add_bytes(&writer->text, strbuf_text(&distributions), distributions.length);
    texts_add(texts(writer, RUN_DETAILS), writer->text.text, writer->text.length);
}

static void add_point(struct writer *writer, const struct point *point, uint32_t benchmark)
{
    point_identity(point, blank_text(writer));
    uint32_t number = intern_text(writer, POINTS);
    if (number == dataset_count(dataset(writer, POINT_BENCHMARKS)))
        dataset_append_number(dataset(writer, POINT_BENCHMARKS), benchmark);
    if (!writer->block_runs || number < writer->lowest_point)
        writer->lowest_point = number;
    if (!writer->block_runs || number > writer->highest_point)
        writer->highest_point = number;
    dataset_append_number(dataset(writer, RUNS_POINT), number);
}

static bool add_run(struct writer *writer, const struct run *run, struct error *error)
{
    uint64_t number = dataset_count(dataset(writer, RUNS_POINT));
    if (number >= STORE_ITEM_LIMIT ||
        dataset_count(dataset(writer, ROWS_RUN)) + run->results.rows.count >= STORE_ITEM_LIMIT)
        return error_set(
            error, "the store has reached its limit of four billion runs or rows; start another");
    struct open_benchmark *benchmark = writer_benchmark(writer, run->point.benchmark);
    if (!admit(writer, benchmark, &run->point, &run->results, error))
        return false;
    if (run->role == ROLE_REFERENCE || run->results.distributions.count)
        container_raise_version(writer->container, FORMAT_SECOND);
    add_point(writer, &run->point, benchmark->number);
    context_pack(run, blank_text(writer));
    dataset_append_number(dataset(writer, RUNS_CONTEXT), intern_text(writer, CONTEXTS));
    dataset_append_number(dataset(writer, RUNS_STATUS), run->status);
    dataset_append(dataset(writer, RUNS_START), &run->start, 1);
    dataset_append(dataset(writer, RUNS_ROUND), &run->round, 1);
    dataset_append(dataset(writer, RUNS_END), &(struct run_end){run->exit_code, run->signal}, 1);
    add_details(writer, run);
    texts_add(texts(writer, RUN_STDOUT), run->out.bytes, run->out.size);
    texts_add(texts(writer, RUN_STDERR), run->err.bytes, run->err.size);
    add_results(writer, number, &run->results);
    writer->block_rows += run->results.rows.count;
    if (++writer->block_runs == BLOCK_RUN_LIMIT || writer->block_rows >= BLOCK_ROW_LIMIT ||
        writer->run_values.count + writer->row_values.count >= BLOCK_VALUE_LIMIT)
        end_block(writer);
    return true;
}

static bool amendment_needs_second_format(const struct amendment *amendment)
{
    FOR_EACH (meaning, &amendment->results.meanings)
        if (meaning->exact)
            return true;
    return amendment->rules.count || amendment->removes.count ||
           amendment->results.distributions.count;
}

static bool add_amendment(struct writer *writer, struct amendment amendment, const char *id,
                          struct error *error)
{
    uint64_t run = texts_find(texts(writer, RUN_IDS), amendment.run, strlen(amendment.run));
    if (run == TEXT_ABSENT)
        return error_set(error,
                         "the store has no run with the id \"%s\" to amend; append the run first",
                         amendment.run);
    uint64_t benchmark = dataset_number(dataset(writer, POINT_BENCHMARKS),
                                        corrected_number(writer->container, RUNS_POINT, run));
    const char *name = texts_get(texts(writer, BENCHMARKS), benchmark, &writer->scratch, NULL);
    if (!admit(writer, writer_benchmark(writer, name), NULL, &amendment.results, error))
        return false;
    if (amendment_needs_second_format(&amendment))
        container_raise_version(writer->container, FORMAT_SECOND);
    amendment.id = id;
    amendment_write(&amendment, blank_text(writer));
    texts_add(texts(writer, AMENDMENTS), writer->text.text, writer->text.length);
    dataset_append_number(dataset(writer, AMENDED_RUNS), run);
    return true;
}

static bool batch_needs_second_format(const struct batch *batch, struct arena *arena)
{
    struct filters slice = {0};
    struct error checked_when_read;
    filters_parse(arena, &batch->where, &slice, &checked_when_read);
    FOR_EACH (filter, &slice)
        if (!filter_is_plain(filter))
            return true;
    FOR_EACH (benchmark, &batch->benchmarks)
        if (benchmark->primary)
            return true;
    return batch->points.count || batch->policy || batch->facts.count || batch->commits.count ||
           batch->commit_url;
}

static bool add_batch(struct writer *writer, struct batch batch, const char *id,
                      struct error *error)
{
    struct policy policy;
    if (batch.policy &&
        !policy_read_text(&writer->scratch, batch.policy, "\"gate\"", &policy, error))
        return false;
    if (batch_needs_second_format(&batch, &writer->scratch))
        container_raise_version(writer->container, FORMAT_SECOND);
    batch.id = id;
    batch_write(&batch, blank_text(writer));
    texts_add(texts(writer, BATCHES), writer->text.text, writer->text.length);
    /* Every report reads every outline, so that holds only what a report needs. */
    struct batch outline = batch;
    outline.version = outline.command = outline.campaign = outline.seed = NULL;
    outline.machine = batch_lasting_facts(&batch, &writer->scratch);
    outline.notes = (struct pairs){0};
    const char *newest_commit = pairs_get(&batch.notes, NEWEST_COMMIT_NOTE);
    if (newest_commit)
        pairs_set(&writer->scratch, &outline.notes, NEWEST_COMMIT_NOTE, newest_commit);
    outline.builds.items =
        arena_new(&writer->scratch, batch.builds.count, sizeof *outline.builds.items);
    for (size_t i = 0; i < batch.builds.count; i++) {
        outline.builds.items[i] = batch.builds.items[i];
        outline.builds.items[i].parts.count = 0;
    }
    batch_write(&outline, blank_text(writer));
    texts_add(texts(writer, BATCH_OUTLINES), writer->text.text, writer->text.length);
    return true;
}

enum write_result writer_add(struct writer *writer, const struct record *record,
                             struct error *error)
{
    arena_reset(&writer->scratch);
    if (record->kind == RECORD_CORRECTION) {
        enum write_result result = writer_correct(writer, record->correction, error);
        return container_check(writer->container, error) ? result : WRITE_FAILED;
    }
    bool is_run = record->kind == RECORD_RUN, is_batch = record->kind == RECORD_BATCH;
    struct texts *ids = texts(writer, is_run ? RUN_IDS : is_batch ? BATCH_IDS : AMENDMENT_IDS);
    const char *id = is_run ? record->run.id : is_batch ? record->batch.id : record->amendment.id;
    enum write_result result = WRITE_KNOWN;
    if (!id || texts_find(ids, id, strlen(id)) == TEXT_ABSENT) {
        id = id ? id : record_new_id(&writer->scratch);
        bool added = is_run     ? add_run(writer, &record->run, error)
                     : is_batch ? add_batch(writer, record->batch, id, error)
                                : add_amendment(writer, record->amendment, id, error);
        if (added)
            texts_add(ids, id, strlen(id));
        writer->changed = writer->changed || added;
        result = added ? WRITE_ADDED : WRITE_REFUSED;
    }
    return container_check(writer->container, error) ? result : WRITE_FAILED;
}

bool writer_has(struct writer *writer, const char *run_or_batch_id)
{
    size_t length = strlen(run_or_batch_id);
    return texts_find(texts(writer, RUN_IDS), run_or_batch_id, length) != TEXT_ABSENT ||
           texts_find(texts(writer, BATCH_IDS), run_or_batch_id, length) != TEXT_ABSENT;
}

static int by_number(const void *left, const void *right)
{
    uint32_t a = ((const struct open_benchmark *)left)->number,
             b = ((const struct open_benchmark *)right)->number;
    return COMPARE(a, b);
}

bool writer_commit(struct writer *writer, struct error *error)
{
    if (!writer->changed) {
        writer->container->created = false;
        return container_check(writer->container, error);
    }
    end_block(writer);
    list_sort(&writer->benchmarks, by_number);
    FOR_EACH (benchmark, &writer->benchmarks) {
        if (!benchmark->changed)
            continue;
        schema_write(&benchmark->schema, blank_text(writer));
        dataset_append(dataset(writer, BENCHMARK_SCHEMAS),
                       &(struct schema_entry){benchmark->number, intern_text(writer, SCHEMAS)}, 1);
    }
    return container_commit(writer->container, error);
}

struct writer *writer_open(const char *path, bool *busy, struct error *error)
{
    struct container *container = container_open(path, ACCESS_WRITE, busy, error);
    if (!container)
        return NULL;
    struct writer *writer = memory_new(1, sizeof *writer);
    writer->container = writer->schemas.container = container;
    return writer;
}

void writer_close(struct writer *writer)
{
    if (!writer)
        return;
    container_close(writer->container);
    schemas_release(&writer->schemas);
    for (size_t i = 0; i < TEXTS_COUNT; i++) {
        names_release(&writer->interned[i].hashes);
        free(writer->interned[i].items);
    }
    names_release(&writer->benchmark_names);
    names_release(&writer->metric_names);
    arena_release(&writer->arena);
    free(writer->run_values.items);
    free(writer->row_values.items);
    strbuf_release(&writer->text);
    arena_release(&writer->scratch);
    free(writer);
}
