/* Stores a correction, and works out the points and contexts that it gives its runs. */
#include "store/lib/hdf5/details.h"
#include "store/lib/hdf5/writing.h"
#include "store/lib/record/builtin.h"
#include "store/lib/record/jsonl.h"

/* A change to one pair of some runs' points or contexts. */
struct change {
    enum dataset_name column; /* RUNS_POINT or RUNS_CONTEXT */
    enum texts_name texts;
    struct rename pair; /* a NULL `from` stands for any value, and a NULL `to` for none */
};

static struct change change_of(const struct correction *correction)
{
    struct change change = {.column = RUNS_CONTEXT, .texts = CONTEXTS};
    if (!correction->rename.key) {
        change.pair.key = CONTEXT_EXCLUDED;
        change.pair.to = correction->undo ? NULL : correction->why;
        return change;
    }
    change.pair = correction_rename(correction);
    if (!text_equal(change.pair.key, "host")) {
        change.column = RUNS_POINT;
        change.texts = POINTS;
    }
    return change;
}

static int ascending(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static bool find_id(struct writer *writer, enum texts_name ids, const char *id, uint64_t *number,
                    struct error *error)
{
    *number = texts_find(&writer->container->texts[ids], id, strlen(id));
    return *number != TEXT_ABSENT ||
           error_set(error, "the store has no %s with the id \"%s\" to correct; append that first",
                     ids == RUN_IDS ? "run" : "batch", id);
}

static bool find_members(struct writer *writer, const struct correction *correction,
                         struct run_numbers *runs, struct error *error)
{
    uint64_t number;
    if (!correction->runs.count && !correction->batches.count)
        return error_set(error, "\"runs\" is missing; a correction names its runs' ids");
    FOR_EACH (id, &correction->batches)
        if (!find_id(writer, BATCH_IDS, *id, &number, error))
            return false;
    FOR_EACH (id, &correction->runs) {
        if (!find_id(writer, RUN_IDS, *id, &number, error))
            return false;
        *list_add(&writer->scratch, runs) = (uint32_t)number;
    }
    list_sort(runs, ascending);
    return true;
}

static struct correction stored_correction(struct writer *writer, uint64_t number)
{
    SCOPED(json_parser) parser = {0};
    struct record record;
    struct error ignored;
    size_t size;
    struct texts *texts = &writer->container->texts[CORRECTIONS];
    const char *line = texts_get(texts, number, &writer->scratch, &size);
    if (record_read(&parser, &writer->scratch, line, size, &record, &ignored) &&
        record.kind == RECORD_CORRECTION)
        return record.correction;
    hdf5_file_fault(&writer->container->file, "a correction is no record");
    return (struct correction){0};
}

/* Also drops a run that stands twice. */
static void drop_runs(struct run_numbers *runs, const struct run_numbers *known)
{
    size_t kept = 0, at = 0;
    for (size_t i = 0; i < runs->count; i++) {
        uint32_t run = runs->items[i];
        while (at < known->count && known->items[at] < run)
            at++;
        bool is_known = at < known->count && known->items[at] == run;
        if (!is_known && !(kept && runs->items[kept - 1] == run))
            runs->items[kept++] = run;
    }
    runs->count = kept;
}

/* A store that took only some of the runs has only a part of the correction. */
static void drop_stored_parts(struct writer *writer, struct correction *correction,
                              struct run_numbers *runs)
{
    struct container *container = writer->container;
    struct strings *ids = &writer->correction_ids, batches = {0};
    struct arena *lasting = &writer->arena;
    SCOPED(names) named = {0};
    while (ids->count < texts_count(&container->texts[CORRECTIONS]) && !container->file.failed)
        strings_add(lasting, ids, arena_text(lasting, stored_correction(writer, ids->count).id));
    drop_runs(runs, &(struct run_numbers){0});
    for (uint32_t i = 0; i < ids->count; i++) {
        if (!text_equal(ids->items[i], correction->id))
            continue;
        struct run_numbers known = corrected_runs(container, i, &writer->scratch);
        struct correction part = stored_correction(writer, i);
        drop_runs(runs, &known);
        FOR_EACH (batch, &part.batches)
            names_add(&named, *batch);
    }
    FOR_EACH (batch, &correction->batches)
        if (names_insert(&named, *batch))
            strings_add(&writer->scratch, &batches, *batch);
    correction->batches = batches;
}

static uint32_t changed_text(struct writer *writer, const struct change *change, uint32_t number)
{
    struct container *container = writer->container;
    struct pairs pairs =
        texts_get_pairs(&container->texts[change->texts], number, &writer->scratch);
    if (change->pair.from && !text_equal(pairs_get(&pairs, change->pair.key), change->pair.from))
        return number;
    SCOPED(strbuf) packed = {0};
    pairs_set(&writer->scratch, &pairs, change->pair.key, change->pair.to);
    FOR_EACH (pair, &pairs)
        pair_pack(&packed, pair->name, pair->value);
    uint32_t changed = writer_intern(writer, change->texts, strbuf_text(&packed), packed.length);
    struct dataset *owners = &container->datasets[POINT_BENCHMARKS];
    const char *benchmark = pairs_get(&pairs, "benchmark");
    if (change->texts == POINTS && benchmark && changed == dataset_count(owners))
        dataset_append_number(owners, writer_benchmark(writer, benchmark)->number);
    return changed;
}

static void change_runs(struct writer *writer, const struct change *change,
                        const struct run_numbers *runs)
{
    struct container *container = writer->container;
    uint64_t so_far = corrected_count(container, change->column);
    uint64_t first = MIN(so_far, runs->items[0]);
    uint64_t end = MAX(so_far, (uint64_t)runs->items[runs->count - 1] + 1);
    uint32_t *numbers = arena_new(&writer->scratch, end - first, sizeof *numbers);
    corrected_read(container, change->column, first, end - first, numbers);

    SCOPED(names) met = {0};
    LIST(uint32_t) changed = {0};
    bool differs = false; /* a key of rows is renamed by its readers, and changes no point */
    FOR_EACH (run, runs) {
        uint32_t *number = &numbers[*run - first];
        size_t at = names_add_bytes(&met, number, sizeof *number);
        if (at == changed.count)
            *list_add(&writer->scratch, &changed) = changed_text(writer, change, *number);
        differs |= *number != changed.items[at];
        *number = changed.items[at];
    }
    if (differs)
        corrected_write(container, change->column, first, end - first, numbers);
}

/* Whether one of the runs, or of all runs for NULL, is now of that benchmark. */
static bool has_run_of(struct writer *writer, const struct run_numbers *runs, const char *name)
{
    struct container *container = writer->container;
    uint32_t benchmark = writer_benchmark(writer, name)->number;
    uint64_t point_count = dataset_count(&container->datasets[POINT_BENCHMARKS]);
    uint64_t count = runs ? runs->count : dataset_count(&container->datasets[RUNS_POINT]);
    uint32_t *owners = arena_new(&writer->scratch, point_count, sizeof *owners);
    dataset_read(&container->datasets[POINT_BENCHMARKS], 0, point_count, owners);
    for (uint64_t i = 0; i < count && !container->file.failed; i++) {
        uint32_t point = corrected_number(container, RUNS_POINT, runs ? runs->items[i] : i);
        if (point < point_count && owners[point] == benchmark)
            return true;
    }
    return false;
}

/* The runs take their keys and units along. A name that is left without runs is free for others. */
static bool rename_benchmark(struct writer *writer, const struct change *change,
                             const struct run_numbers *runs, struct error *error)
{
    if (!has_run_of(writer, runs, change->pair.from))
        return true;
    struct stored_benchmark old = writer_benchmark(writer, change->pair.from)->schema;
    struct open_benchmark *benchmark = writer_benchmark(writer, change->pair.to);
    if (!schema_join(&writer->schemas, &benchmark->schema, &old, error))
        return false;
    benchmark->changed = true;
    writer_keep_benchmark(writer, benchmark);
    container_raise_version(writer->container, FORMAT_SECOND);
    change_runs(writer, change, runs);
    if (has_run_of(writer, NULL, change->pair.from))
        return true;
    benchmark = writer_benchmark(writer, change->pair.from);
    benchmark->schema = schemas_load(&writer->schemas, UINT32_MAX);
    benchmark->schema.name = old.name;
    benchmark->changed = true;
    return true;
}

static void forget_meanings(struct writer *writer, uint32_t number)
{
    struct texts *names = &writer->container->texts[BENCHMARKS];
    struct open_benchmark *benchmark =
        writer_benchmark(writer, texts_get(names, number, &writer->scratch, NULL));
    FOR_EACH (metric, &benchmark->schema.metrics) {
        const struct meaning *builtin = builtin_find(metric->meaning.metric);
        metric->meaning = builtin ? *builtin : (struct meaning){.metric = metric->meaning.metric};
        metric->places = 0;
    }
    benchmark->changed = true;
}

/* Where an import replaces all runs of a benchmark, their successors may have other units. */
static void free_emptied_benchmarks(struct writer *writer, const struct run_numbers *replaced)
{
    struct container *container = writer->container;
    struct arena *arena = &writer->scratch;
    uint64_t run_count = dataset_count(&container->datasets[RUNS_POINT]);
    uint64_t point_count = dataset_count(&container->datasets[POINT_BENCHMARKS]);
    uint64_t context_count = texts_count(&container->texts[CONTEXTS]);
    uint64_t benchmark_count = texts_count(&container->texts[BENCHMARKS]);
    uint32_t *points = arena_new(arena, run_count, sizeof *points);
    uint32_t *contexts = arena_new(arena, run_count, sizeof *contexts);
    uint32_t *owners = arena_new(arena, point_count, sizeof *owners);
    bool *counts = arena_new(arena, context_count, sizeof *counts);
    bool *is_settled = arena_new(arena, benchmark_count + 1, sizeof *is_settled);
    corrected_read(container, RUNS_POINT, 0, run_count, points);
    corrected_read(container, RUNS_CONTEXT, 0, run_count, contexts);
    dataset_read(&container->datasets[POINT_BENCHMARKS], 0, point_count, owners);
    for (uint64_t i = 0; i < context_count; i++) {
        struct pairs context = texts_get_pairs(&container->texts[CONTEXTS], i, arena);
        counts[i] = !pairs_get(&context, CONTEXT_EXCLUDED);
    }
    /* In a damaged file, a number may point anywhere. */
    uint32_t *benchmarks = arena_new(arena, run_count, sizeof *benchmarks);
    for (uint64_t i = 0; i < run_count; i++) {
        uint64_t owner = points[i] < point_count ? owners[points[i]] : benchmark_count;
        benchmarks[i] = (uint32_t)MIN(owner, benchmark_count);
        is_settled[benchmarks[i]] |= contexts[i] >= context_count || counts[contexts[i]];
    }
    is_settled[benchmark_count] = true;
    FOR_EACH (run, replaced) {
        if (*run >= run_count || is_settled[benchmarks[*run]])
            continue;
        forget_meanings(writer, benchmarks[*run]);
        is_settled[benchmarks[*run]] = true;
    }
}

enum write_result writer_correct(struct writer *writer, struct correction correction,
                                 struct error *error)
{
    struct container *container = writer->container;
    struct run_numbers runs = {0};
    if (!find_members(writer, &correction, &runs, error))
        return WRITE_REFUSED;
    correction.id = correction.id ? correction.id : record_new_id(&writer->scratch);
    drop_stored_parts(writer, &correction, &runs);
    if (!runs.count && !correction.batches.count)
        return WRITE_KNOWN;

    struct change change = change_of(&correction);
    bool of_benchmark = text_equal(change.pair.key, "benchmark");
    if (of_benchmark && !rename_benchmark(writer, &change, &runs, error))
        return WRITE_REFUSED;
    container_raise_version(container, FORMAT_SECOND);
    if (!of_benchmark && runs.count)
        change_runs(writer, &change, &runs);
    if (!correction.rename.key && text_equal(change.pair.to, REPLACED_REASON))
        free_emptied_benchmarks(writer, &runs);

    SCOPED(strbuf) line = {0};
    correction.runs.count = 0;
    correction_write(&correction, &line);
    uint64_t number = texts_add(&container->texts[CORRECTIONS], line.text, line.length);
    corrected_add_runs(container, (uint32_t)number, &runs);
    writer->changed = true;
    return WRITE_ADDED;
}
