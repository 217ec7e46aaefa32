/* Any table: wide, with a column for each metric, or long, with the columns metric and value. */
#include <strings.h>

#include "collect/parse/sheet.h"
#include "store/lib/base/csv.h"
#include "store/lib/base/names.h"
#include "store/lib/base/number.h"

enum use {
    USE_NONE,
    USE_METRIC,
    USE_KEY,
    USE_BENCHMARK,
    USE_TARGET,
    USE_HOST,
    USE_BUILD,
    USE_BATCH,
    USE_ROUND,
    USE_DATE,
    USE_STATUS,
    USE_ROLE,
    USE_NAME,
    USE_VALUE,
    USE_UNIT,
    USE_COUNT
};

static const char *const use_names[USE_COUNT] = {[USE_BENCHMARK] = "benchmark",
                                                 "target",
                                                 "host",
                                                 "build",
                                                 "batch",
                                                 "round",
                                                 "date",
                                                 "status",
                                                 "role",
                                                 "metric",
                                                 "value",
                                                 "unit"};

struct table_column {
    enum use use;
    struct meaning meaning; /* in its base unit */
    struct conversion conversion;
    bool *seen; /* whether it has had a value without a unit, and one with */
};

struct csv {
    struct sheet sheet;
    struct table_column *columns;
    size_t at[USE_COUNT]; /* the column of each special use, from 1 */
    struct meanings meanings;
    bool is_summary;

    /* In a long table, the run that further rows may add to. */
    struct arena arena;
    struct run run;
    const char *identity;
    struct names long_metrics; /* each with its benchmark */
    struct {
        LIST_OF(bool *);
    } long_seen;
};

static bool is_numeric(const struct sheet_rows *rows, size_t column)
{
    size_t numbers = 0, others = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const char *cell =
            column < rows->items[i].cells.count ? rows->items[i].cells.items[column] : NULL;
        struct figure figure = figure_read(cell ? cell : "", DECIMAL_UNKNOWN);
        bool number = figure.kind >= FIGURE_AMBIGUOUS &&
                      (!*figure.rest || text_equal(figure.rest, "%") || unit_is_known(figure.rest));
        numbers += number;
        others += !number && figure.kind != FIGURE_ABSENT;
    }
    /* A slip in a column of numbers must be an error, and not make it a key. */
    return numbers >= others;
}

static size_t find_heading(const struct strings *headings, const char *name)
{
    for (size_t i = 0; i < headings->count; i++)
        if (strcasecmp(headings->items[i], name) == 0)
            return i + 1;
    return 0;
}

static void find_special(struct csv *csv, const struct strings *keys)
{
    const struct strings *headings = &csv->sheet.headings;
    for (size_t use = USE_BENCHMARK; use < USE_COUNT; use++)
        csv->at[use] = use >= USE_STATUS && strings_contain(keys, use_names[use])
                           ? 0
                           : find_heading(headings, use_names[use]);
    csv->is_summary = csv->at[USE_NAME] && !csv->at[USE_VALUE] &&
                      find_heading(headings, "median") && find_heading(headings, "n");
    if (csv->is_summary)
        csv->at[USE_VALUE] = find_heading(headings, "median");
    if (!csv->at[USE_VALUE])
        csv->at[USE_NAME] = csv->at[USE_UNIT] = 0;
    for (size_t use = USE_BENCHMARK; use < USE_COUNT; use++)
        if (csv->at[use])
            csv->columns[csv->at[use] - 1].use = (enum use)use;
}

static bool only_counts_runs(const char *name)
{
    static const char *const names[] = {"",           "run",       "rep",   "repeat",
                                        "repetition", "iteration", "trial", "id",
                                        "index",      "sample",    "#"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(name, names[i]) == 0)
            return true;
    return false;
}

static void classify(struct reading *reading, const struct sheet_rows *rows, size_t at)
{
    struct csv *csv = reading->state;
    struct table_column *column = &csv->columns[at];
    const struct strings *keys = &reading->options.keys;
    const char *heading = csv_unguard(csv->sheet.headings.items[at]);
    char *name = arena_text(&reading->arena, heading);
    const char *unit = heading_take_unit(name);
    /* pb-report's own CSV has its keys before the status, or before the metric. */
    size_t keys_end =
        csv->is_summary ? csv->at[USE_NAME]
        : csv->at[USE_BENCHMARK] == 1 && text_equal(csv->sheet.headings.items[0], "benchmark")
            ? csv->at[USE_STATUS]
            : 0;
    bool is_named = strings_contain(keys, heading) || strings_contain(keys, name);
    bool looks_like_key = !only_counts_runs(name) && !keys->count &&
                          (at < keys_end || !is_numeric(rows, at) || csv->at[USE_NAME]) &&
                          !(csv->is_summary && at >= keys_end);
    if (column->use == USE_NONE && (is_named || looks_like_key))
        column->use = USE_KEY;
    else if (column->use == USE_NONE && !only_counts_runs(name) && !csv->at[USE_NAME] &&
             is_numeric(rows, at))
        column->use = USE_METRIC;
    else if (column->use == USE_NONE)
        reading_omit(reading, "columns that are neither keys nor metrics", heading);
    column->seen = arena_new(&reading->arena, 2, sizeof *column->seen);
    column->conversion = unit_conversion(unit ? unit : pairs_get(&reading->options.units, name));
    column->meaning = meaning_in(
        column->use == USE_KEY && text_after(name, "key.") ? name + strlen("key.") : name,
        column->conversion.base);
    if (column->use == USE_METRIC && column->meaning.unit)
        *list_add(&reading->arena, &csv->meanings) = column->meaning;
}

static bool has_statuses(const struct sheet_rows *rows, size_t column, const char *const *names,
                         size_t count)
{
    for (size_t i = 0; i < rows->count; i++)
        if (column < rows->items[i].cells.count &&
            strings_contain(&(struct strings){(const char **)names, count},
                            rows->items[i].cells.items[column]))
            return true;
    return false;
}

static bool begin(struct reading *reading, const struct sheet_rows *rows, struct error *error)
{
    struct csv *csv = reading->state;
    const struct strings *headings = &csv->sheet.headings, *keys = &reading->options.keys;
    csv->columns = arena_new(&reading->arena, headings->count, sizeof *csv->columns);
    find_special(csv, keys);
    for (size_t use = USE_STATUS; use <= USE_ROLE; use++) {
        if (csv->at[use] &&
            !has_statuses(rows, csv->at[use] - 1, use == USE_ROLE ? role_names : status_names,
                          use == USE_ROLE ? ROLE_COUNT : STATUS_COUNT)) {
            csv->columns[csv->at[use] - 1].use = USE_NONE;
            csv->at[use] = 0;
        }
    }
    struct strings names = {0};
    for (size_t i = 0; i < headings->count; i++) {
        classify(reading, rows, i);
        const char *name = csv->columns[i].meaning.metric;
        if (csv->columns[i].use != USE_NONE && strings_contain(&names, name) &&
            !text_after(headings->items[i], "key.") &&
            !find_heading(headings, arena_format(&reading->scratch, "key.%s", name)))
            return error_set(error, "two columns are called \"%.100s\"; rename one", name);
        strings_add(&reading->scratch, &names, name);
    }
    for (size_t i = 0; i < keys->count; i++) {
        if (strings_contain(&names, keys->items[i]) || strings_contain(headings, keys->items[i]) ||
            (key_is_reserved(keys->items[i]) && find_heading(headings, keys->items[i])))
            continue;
        error_write(error, "the key \"%.100s\" is no column", keys->items[i]);
        error_list(error, "the columns are", headings->items, headings->count);
        return false;
    }
    return true;
}

static bool read_value(struct reading *reading, struct arena *arena,
                       const struct table_column *column, const char *cell, struct results *results,
                       struct error *error)
{
    const struct sheet *sheet = reading->state;
    struct figure figure = (sheet->delimiter == ';' ? figure_read : figure_read_output)(
        cell ? cell : "", sheet->decimal);
    if (figure.kind == FIGURE_ABSENT)
        return true;
    if (figure.kind == FIGURE_AMBIGUOUS)
        return error_set(error,
                         "\"%.40s\" under %s may have a decimal sign or a mark between thousands; "
                         "say which sign is decimal with %s",
                         cell, column->meaning.metric,
                         reading_setting(reading, "decimal", "comma|point"));
    if (figure.kind == FIGURE_NONE ||
        (*figure.rest && !text_equal(figure.rest, "%") && !unit_is_known(figure.rest)))
        return error_set(
            error, "\"%.40s\" under %s is no number; correct it, or for a column of names use %s",
            cell, column->meaning.metric, reading_setting(reading, "keys", "NAME,NAME"));
    /* Beside "5 ms", a bare 7 would be taken for seconds. */
    column->seen[*figure.rest || column->meaning.unit] |= figure.value != 0;
    if (column->seen[false] && column->seen[true])
        return error_set(error,
                         "some values of %s have a unit and some have none; give each one, or name "
                         "it in the heading, as in \"%s (ms)\"",
                         column->meaning.metric, column->meaning.metric);
    if (*figure.rest)
        results_set(arena, results, &results->metrics,
                    meaning_in(column->meaning.metric, arena_text(arena, figure.rest)),
                    figure.value);
    else
        *list_add(arena, &results->metrics) = (struct metric){
            column->meaning.metric, conversion_apply(&column->conversion, figure.value)};
    return true;
}

static size_t choice_of(const char *text, const char *const *names, size_t count, size_t otherwise)
{
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(text, names[i]) == 0)
            return i;
    return otherwise;
}

static void read_field(struct arena *arena, const struct table_column *column, const char *cell,
                       struct run *run)
{
    const char **texts[USE_COUNT] = {[USE_BENCHMARK] = &run->point.benchmark,
                                     &run->point.target,
                                     &run->host,
                                     &run->build,
                                     &run->batch};
    int64_t round;
    cell = csv_unguard(cell);
    if (column->use == USE_KEY)
        *list_add(arena, &run->point.args) =
            (struct pair){column->meaning.metric, arena_text(arena, cell)};
    else if (texts[column->use] && *cell)
        *texts[column->use] = arena_text(arena, cell);
    else if (column->use == USE_ROUND && integer_parse(cell, &round) && round >= 0 &&
             round < INT32_MAX)
        run->round = (int32_t)round;
    else if (column->use == USE_DATE && !moment_parse(cell, &run->start))
        pairs_set(arena, &run->notes, "date", arena_text(arena, cell));
    else if (column->use == USE_STATUS)
        run->status = (enum status)choice_of(cell, status_names, STATUS_COUNT, STATUS_FAILED);
    else if (column->use == USE_ROLE)
        run->role = (enum role)choice_of(cell, role_names, ROLE_COUNT, ROLE_TIMED);
}

static struct run read_fields(const struct csv *csv, struct arena *arena, const char *const *cells)
{
    struct run run = run_blank();
    for (size_t i = 0; i < csv->sheet.headings.count; i++)
        if (cells[i] && csv->columns[i].use >= USE_KEY)
            read_field(arena, &csv->columns[i], cells[i], &run);
    run.role = csv->is_summary ? ROLE_SUMMARY : run.role;
    return run;
}

static bool give_pending(struct reading *reading, struct error *error)
{
    struct csv *csv = reading->state;
    bool done = !csv->identity || reading_give(reading, &csv->run, error);
    csv->identity = NULL;
    arena_reset(&csv->arena);
    return done;
}

static bool *seen_of_long(struct reading *reading, const char *metric)
{
    struct csv *csv = reading->state;
    const char *benchmark = csv->run.point.benchmark;
    size_t at = names_add(&csv->long_metrics, arena_format(&reading->scratch, "%s\n%s",
                                                           benchmark ? benchmark : "", metric));
    if (at == csv->long_seen.count)
        *list_add(&reading->arena, &csv->long_seen) = arena_new(&reading->arena, 2, sizeof(bool));
    return csv->long_seen.items[at];
}

/* Neighbouring rows are one run for as long as they agree in all else and name new metrics. */
static bool read_long_row(struct reading *reading, const char *const *cells, struct error *error)
{
    struct csv *csv = reading->state;
    const struct table_column *value = &csv->columns[csv->at[USE_VALUE] - 1];
    const char *name = csv->at[USE_NAME] ? cells[csv->at[USE_NAME] - 1] : value->meaning.metric,
               *unit = csv->at[USE_UNIT] ? cells[csv->at[USE_UNIT] - 1] : NULL;
    struct strbuf identity = {0};
    if (!name || !*name)
        return error_set(error, "the row names no metric");
    for (size_t i = 0; i < csv->sheet.headings.count; i++)
        strbuf_format(&identity, "%s\n",
                      csv->columns[i].use < USE_NAME && cells[i] &&
                              !(csv->is_summary && csv->columns[i].use == USE_NONE)
                          ? cells[i]
                          : "\r");
    const char *own = strbuf_finish(&identity, &reading->scratch);
    if ((!text_equal(own, csv->identity) ||
         metrics_find(&csv->run.results.metrics, csv_unguard(name)) ||
         csv->run.results.metrics.count >= RECORD_KEYS_LIMIT) &&
        !give_pending(reading, error))
        return false;
    if (!csv->identity) {
        csv->identity = arena_text(&csv->arena, own);
        csv->run = read_fields(csv, &csv->arena, cells);
    }
    name = arena_text(&csv->arena, csv_unguard(name));
    unit = unit ? arena_text(&csv->arena, unit) : pairs_get(&reading->options.units, name);
    struct table_column column = {USE_METRIC,
                                  .conversion = unit ? unit_conversion(unit) : value->conversion};
    column.meaning = meaning_in(name, column.conversion.base);
    column.seen = seen_of_long(reading, name);
    results_declare(&csv->arena, &csv->run.results, column.meaning);
    bool done = read_value(reading, &csv->arena, &column, cells[csv->at[USE_VALUE] - 1],
                           &csv->run.results, error);
    for (size_t i = 0; done && i < csv->sheet.headings.count; i++) {
        if (csv->columns[i].use != USE_METRIC)
            continue;
        results_declare(&csv->arena, &csv->run.results, csv->columns[i].meaning);
        done =
            read_value(reading, &csv->arena, &csv->columns[i], cells[i], &csv->run.results, error);
    }
    return done;
}

static bool read_row(struct reading *reading, const char *const *cells, struct error *error)
{
    struct csv *csv = reading->state;
    if (csv->at[USE_VALUE])
        return read_long_row(reading, cells, error);
    struct run run = read_fields(csv, &reading->scratch, cells);
    for (size_t i = 0; i < csv->meanings.count; i++)
        *list_add(&reading->scratch, &run.results.meanings) = csv->meanings.items[i];
    for (size_t i = 0; i < csv->sheet.headings.count; i++)
        if (csv->columns[i].use == USE_METRIC &&
            !read_value(reading, &reading->scratch, &csv->columns[i], cells[i], &run.results,
                        error))
            return false;
    if (run.results.metrics.count || run.status != STATUS_OK)
        return reading_give(reading, &run, error);
    reading_omit(reading, "rows without any value", NULL);
    return true;
}

static bool read_line(struct reading *reading, char *line, struct error *error)
{
    struct sheet *sheet = reading->state;
    sheet->begin = begin;
    sheet->row = read_row;
    return sheet_read_line(reading, line, error);
}

static bool finish(struct reading *reading, struct error *error)
{
    return sheet_finish(reading, error) && give_pending(reading, error);
}

static void release(struct reading *reading)
{
    struct csv *csv = reading->state;
    arena_release(&csv->arena);
    names_release(&csv->long_metrics);
    sheet_release(reading);
}

const struct format csv_values_format = {
    "csv",
    "^(?![^\\n]*[=:] "
    "*\\d)[^\\n]*?([,;\\t|])[^\\n]*\\n\\s*(?:[,;]+\\s*)?[^\\n]*\\1[^\\n]*(?:\\d|N/A)|\\A[\\w "
    "()\\[\\]/]+\\n[-+\\d.eE]+$",
    sizeof(struct csv),
    read_line,
    .finish = finish,
    .release = release};
