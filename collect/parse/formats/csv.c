/* Any table: wide, with a column for each metric, or long, with the columns metric and value. */
#include "store/lib/notation/csv.h"
#include "collect/parse/reading/layout.h"
#include "store/lib/notation/number.h"

struct csv {
    struct layout layout;

    /* In a long table, the run that further rows may add to. */
    struct run run;
    const char *identity;
    LIST(bool *) long_seen; /* by the reading's names: each metric with its benchmark */
};

static bool read_value(struct reading *reading, struct arena *arena,
                       const struct table_column *column, const char *cell, struct results *results,
                       struct error *error)
{
    const struct sheet *sheet = reading->state;
    struct figure figure =
        (sheet->delimiter == ';' ? figure_read : figure_read_output)(cell, sheet->decimal);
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
    size_t at = word_place(text, names, count);
    return at < count ? at : otherwise;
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

static struct run read_fields(const struct layout *layout, struct arena *arena,
                              const char *const *cells)
{
    struct run run = run_blank();
    for (size_t i = 0; i < layout->sheet.headings.count; i++) {
        const char *cell = cells[i];
        char plain[NUMBER_TEXT_SIZE];
        double value;
        if (cell && layout->columns[i].is_formatted &&
            layout_read_formatted(layout, cell, &value)) {
            number_print(value, plain);
            cell = plain;
        }
        if (cell && layout->columns[i].use >= USE_KEY)
            read_field(arena, &layout->columns[i], cell, &run);
    }
    run.role = layout->is_summary ? ROLE_SUMMARY : run.role;
    return run;
}

static bool give_pending(struct reading *reading, struct error *error)
{
    struct csv *csv = reading->state;
    bool done = !csv->identity || reading_give(reading, &csv->run, error);
    csv->identity = NULL;
    arena_reset(&reading->run_arena);
    return done;
}

static bool *seen_of_long(struct reading *reading, const char *metric)
{
    struct csv *csv = reading->state;
    const char *benchmark = csv->run.point.benchmark;
    size_t at = names_add(&reading->names, arena_format(&reading->scratch, "%s\n%s",
                                                        benchmark ? benchmark : "", metric));
    if (at == csv->long_seen.count)
        *list_add(&reading->arena, &csv->long_seen) = arena_new(&reading->arena, 2, sizeof(bool));
    return csv->long_seen.items[at];
}

/* Neighbouring rows are one run for as long as they agree in all else and name new metrics. */
static bool read_long_row(struct reading *reading, const char *const *cells, struct error *error)
{
    struct csv *csv = reading->state;
    struct arena *arena = &reading->run_arena;
    const struct layout *layout = &csv->layout;
    const struct table_column *value = &layout->columns[layout->at[USE_VALUE] - 1];
    const char *name =
                   layout->at[USE_NAME] ? cells[layout->at[USE_NAME] - 1] : value->meaning.metric,
               *unit = layout->at[USE_UNIT] ? cells[layout->at[USE_UNIT] - 1] : NULL;
    struct strbuf identity = {0};
    if (!name || !*name)
        return error_set(error, "the row names no metric");
    for (size_t i = 0; i < layout->sheet.headings.count; i++)
        strbuf_format(&identity, "%s\n",
                      layout->columns[i].use < USE_NAME && cells[i] &&
                              !(layout->is_summary && layout->columns[i].use == USE_NONE)
                          ? cells[i]
                          : "\r");
    const char *own = strbuf_finish(&identity, &reading->scratch);
    if ((!text_equal(own, csv->identity) ||
         metrics_find(&csv->run.results.metrics, csv_unguard(name)) ||
         csv->run.results.metrics.count >= RECORD_KEYS_LIMIT) &&
        !give_pending(reading, error))
        return false;
    if (!csv->identity) {
        csv->identity = arena_text(arena, own);
        csv->run = read_fields(layout, arena, cells);
    }
    name = arena_text(arena, csv_unguard(name));
    unit = unit ? arena_text(arena, unit) : pairs_get(&reading->options.units, name);
    struct table_column column = {USE_METRIC,
                                  .conversion = unit ? unit_conversion(unit) : value->conversion};
    column.meaning = meaning_in(name, column.conversion.base);
    column.meaning.converted = conversion_scales(column.conversion);
    column.seen = seen_of_long(reading, name);
    results_declare(arena, &csv->run.results, column.meaning);
    bool done = read_value(reading, arena, &column, cells[layout->at[USE_VALUE] - 1],
                           &csv->run.results, error);
    for (size_t i = 0; done && i < layout->sheet.headings.count; i++) {
        if (layout->columns[i].use != USE_METRIC)
            continue;
        results_declare(arena, &csv->run.results, layout->columns[i].meaning);
        done = read_value(reading, arena, &layout->columns[i], cells[i], &csv->run.results, error);
    }
    return done;
}

/* A spreadsheet's last line. It lacks a key, which tells it from a result that is called so. */
static bool is_total(const struct layout *layout, const char *const *cells)
{
    static const char *const names[] = {"total",       "total:", "totals",
                                        "grand total", "sum",    "average"};
    if (layout->at[USE_STATUS] || !cells[0] || !WORD_IS_AMONG(cells[0], names))
        return false;
    for (size_t i = 1; i < layout->sheet.headings.count; i++)
        if (layout->columns[i].use >= USE_KEY && layout->columns[i].use <= USE_TARGET &&
            (!cells[i] || !*cells[i]))
            return true;
    return false;
}

static bool read_row(struct reading *reading, const char *const *cells, struct error *error)
{
    const struct layout *layout = reading->state;
    if (layout->at[USE_VALUE])
        return read_long_row(reading, cells, error);
    if (is_total(layout, cells)) {
        reading_omit(reading, "rows of totals", cells[0]);
        return true;
    }
    struct run run = read_fields(layout, &reading->scratch, cells);
    for (size_t i = 0; i < layout->meanings.count; i++)
        *list_add(&reading->scratch, &run.results.meanings) = layout->meanings.items[i];
    for (size_t i = 0; i < layout->sheet.headings.count; i++)
        if (layout->columns[i].use == USE_METRIC &&
            !read_value(reading, &reading->scratch, &layout->columns[i], cells[i], &run.results,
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
    sheet->begin = layout_find;
    sheet->row = read_row;
    return sheet_read_line(reading, line, error);
}

static bool finish(struct reading *reading, struct error *error)
{
    return sheet_finish(reading, error) && give_pending(reading, error);
}

const struct format csv_values_format = {
    .name = "csv",
    .signature =
        "^(?![^\\n]*[=:] "
        "*\\d)[^\\n]*?([,;\\t|])[^\\n]*\\n\\s*(?:[,;]+\\s*)?[^\\n]*\\1[^\\n]*(?:\\d|N/A)|\\A[\\w "
        "()\\[\\]/]+\\n[-+\\d.eE]+$",
    .is_generic = true,
    .numbers_may_be_keys = true,
    .state_size = sizeof(struct csv),
    .read_line = read_line,
    .finish = finish,
    .release = sheet_release};
