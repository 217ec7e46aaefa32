/* msprof's CSV files. The column "Read" of hbm_20260101.csv becomes the metric npu_hbm_read. */
#include <ctype.h>

#include "collect/parse/file.h"
#include "collect/parse/formats/formats.h"
#include "collect/probe/monitors/npu.h"
#include "collect/probe/samples.h"
#include "store/lib/system/path.h"

struct table {
    const char *name;
    struct arena *arena;
    struct results *into;
};

static const char *prefixed(const struct table *table, const char *metric)
{
    return arena_format(table->arena, "npu_%s_%s", table->name, metric);
}

static void take_series(const struct table *table, const struct series *series)
{
    struct samples thinned = {0};
    for (size_t at = 0; at < series->count; at++)
        samples_add(&thinned, series->time[at], series->values[at]);
    samples_store(&thinned, table->arena, prefixed(table, series->metric), &series->keys,
                  table->into);
}

static bool take(void *context, const struct run *run, struct error *error)
{
    const struct table *table = context;
    struct arena *arena = table->arena;
    (void)error;
    FOR_EACH (meaning, &run->results.meanings)
        results_declare(arena, table->into,
                        (struct meaning){.metric = prefixed(table, meaning->metric),
                                         .unit = arena_text(arena, meaning->unit),
                                         .probe = true});
    FOR_EACH (read, &run->results.rows) {
        struct row *row = list_add(arena, &table->into->rows);
        row->keys = pairs_copy(arena, &read->keys);
        FOR_EACH (metric, &read->metrics)
            metrics_set(arena, &row->metrics, prefixed(table, metric->name), metric->value);
    }
    FOR_EACH (series, &run->results.series)
        take_series(table, series);
    return true;
}

static const char *table_name(struct arena *arena, const char *path)
{
    const char *name = path_name(path), *stamp = strrchr(name, '_');
    const char *end = stamp && isdigit((unsigned char)stamp[1]) ? stamp : strrchr(name, '.');
    return arena_bytes(arena, name, (size_t)(end - name));
}

static bool read_table(struct meters *meters, const char *path, struct error *error)
{
    struct table table = {.name = table_name(&meters->run_arena, path),
                          .arena = &meters->run_arena,
                          .into = &meters->made};
    struct reading reading = {.format = &msprof_format, .take = take, .context = &table};
    struct result_file file;
    if (!result_file_open(&file, path, msprof_format.name, true, error))
        return false;
    bool done = result_file_read(&file, &reading, error);
    reading_release(&reading);
    result_file_close(&file);
    return done;
}

bool npu_read_tables(struct meters *meters, const struct strings *paths, struct error *error)
{
    bool done = true;
    FOR_EACH (path, paths)
        done = read_table(meters, *path, error) && done;
    return done;
}
