/* Any table: wide, with a column for each metric, or long, with the columns metric and value. */
#include <math.h>

#include "collect/parse/formats/generic/guessing.h"
#include "collect/parse/formats/generic/layout.h"
#include "store/lib/notation/csv.h"
#include "store/lib/notation/number.h"

struct csv {
    struct layout layout;

    struct pairs kinds;

    /* The run that further rows may add to, or that may turn out to be the table's total. */
    struct run run;
    const char *identity;
    bool looks_like_total;
    double percentile;
    LIST(bool *) long_seen; /* by the reading's names: each metric with its benchmark */

    /* Of the rows so far, by the place of a metric in a run. */
    LIST(double) sums;
    size_t summed;
};

/* Where a value goes. */
struct destination {
    struct arena *arena;
    struct results *results;
    struct metrics *metrics; /* the results' own, or a row's */
};

static bool check_figure(struct reading *reading, const struct figure *figure, const char *cell,
                         const char *metric, struct error *error)
{
    if (figure->kind == FIGURE_AMBIGUOUS)
        return error_set(error,
                         "\"%.40s\" under %s may have a decimal sign or a mark between thousands; "
                         "say which sign is decimal with %s",
                         cell, metric, reading_setting(reading, "decimal", "comma|point"));
    if (figure->kind == FIGURE_NONE ||
        (*figure->rest && !text_equal(figure->rest, "%") && !unit_is_known(figure->rest)))
        return error_set(
            error, "\"%.40s\" under %s is no number; correct it, or for a column of names use %s",
            cell, metric, reading_setting(reading, "keys", "NAME,NAME"));
    return true;
}

static bool read_value(struct reading *reading, const struct table_column *column,
                       const char *const *cells, size_t at, const struct destination *to,
                       struct error *error)
{
    struct csv *csv = reading->state;
    const struct sheet *sheet = &csv->layout.sheet;
    const char *metric = column->meaning.metric;
    struct figure figure =
        (sheet->delimiter == ';' ? figure_read : figure_read_output)(cells[at], sheet->decimal);
    if (figure.kind == FIGURE_ABSENT)
        return true;
    const char *margin = *figure.rest ? layout_find_margin(figure.rest) : NULL;
    if (margin) {
        reading_omit(reading, "margins of error after a value", cells[at]);
        figure.rest =
            text_trim(arena_bytes(&reading->scratch, figure.rest, (size_t)(margin - figure.rest)));
    }
    if (!check_figure(reading, &figure, cells[at], metric, error))
        return false;
    const char *unit = column->unit_at ? cells[column->unit_at - 1] : NULL;
    if (*figure.rest)
        unit = figure.rest;
    else if (unit && *unit)
        metric = arena_text(to->arena, metric_of_kind(reading, &csv->kinds, metric, unit));
    else
        unit = NULL;
    /* Beside "5 ms", a bare 7 would be taken for seconds. */
    column->seen[unit || column->meaning.unit] |= figure.value != 0;
    if (column->seen[false] && column->seen[true])
        return error_set(error,
                         "some values of %s have a unit and some have none; give each one, or name "
                         "it in the heading, as in \"%s (ms)\"",
                         metric, metric);
    if (!unit) {
        double value = conversion_apply(&column->conversion, figure.value);
        *list_add(to->arena, to->metrics) = (struct metric){metric, value};
        return true;
    }
    struct meaning meaning = guess_meaning(reading, metric, unit);
    meaning.unit = arena_text(to->arena, meaning.unit);
    results_set(to->arena, to->results, to->metrics, meaning, figure.value);
    return true;
}

static bool read_metrics(struct reading *reading, const char *const *cells,
                         const struct destination *to, struct error *error)
{
    const struct layout *layout = reading->state;
    bool is_first = !to->results->meanings.count;
    FOR_EACH (meaning, &layout->meanings)
        if (is_first || !meanings_find(&to->results->meanings, meaning->metric))
            *list_add(to->arena, &to->results->meanings) = *meaning;
    for (size_t i = 0; i < layout->sheet.headings.count; i++) {
        const struct table_column *column = &layout->columns[i];
        if (column->is_setting)
            reading_state(reading, column->meaning.metric, cells[i] ? cells[i] : "");
        if (column->use == USE_METRIC && !read_value(reading, column, cells, i, to, error))
            return false;
    }
    return true;
}

static size_t choice_of(const char *text, const char *const *names, size_t count, size_t otherwise)
{
    size_t at = word_place(text, names, count);
    return at < count ? at : otherwise;
}

static void read_date(struct reading *reading, struct arena *arena, const char *cell,
                      struct run *run)
{
    const struct layout *layout = reading->state;
    int64_t moment;
    if (!*cell || date_read(cell, layout->date_order, &run->start))
        return;
    pairs_set(arena, &run->notes, "date", arena_text(arena, cell));
    if (reading->in_campaign)
        return;
    if (!layout->date_order && date_read(cell, DATE_DAY_FIRST, &moment))
        reading_warn(reading,
                     "dates that can be read in two ways are kept only as notes; say which with "
                     "--dates day-first|month-first",
                     cell);
    else
        reading_warn(
            reading,
            "dates that cannot be read are kept only as notes; write them as 2026-03-01 13:00",
            cell);
}

static void read_field(struct reading *reading, struct arena *arena,
                       const struct table_column *column, const char *cell, struct run *run)
{
    const char **texts[USE_COUNT] = {[USE_BENCHMARK] = &run->point.benchmark,
                                     &run->point.target,
                                     &run->host,
                                     &run->build,
                                     &run->batch};
    int64_t round;
    cell = csv_unguard(cell);
    if (column->use == USE_KEY || column->is_also_key)
        *list_add(arena, &run->point.args) =
            (struct pair){column->meaning.metric, arena_text(arena, cell)};
    if (texts[column->use] && *cell)
        *texts[column->use] = arena_text(arena, cell);
    else if (column->use == USE_ROUND && integer_parse(cell, &round) && round >= 0 &&
             round < INT32_MAX)
        run->round = (int32_t)round;
    else if (column->use == USE_DATE)
        read_date(reading, arena, cell, run);
    else if (column->use == USE_ROLE)
        run->role = (enum role)choice_of(cell, role_names, ROLE_COUNT, ROLE_TIMED);
}

static void read_outcome(struct reading *reading, struct arena *arena,
                         const struct table_column *column, const char *cell, struct run *run)
{
    const char *name = column->meaning.metric;
    enum status status;
    bool is_known = outcome_in_field(column->outcome, cell, &status);
    if (!is_known && cell && column->use == USE_STATUS)
        outcome_apply(arena, run, STATUS_FAILED, name, cell);
    if (is_known)
        outcome_apply(arena, run, status, name, cell);
    /* As a condition, it stays a key in a store that has it as one, and an unknown word gets one.
     */
    if (column->use == USE_OUTCOME && !reading->options.keys.count)
        reading_state(reading, name, is_known && status != STATUS_OK ? NULL : cell);
}

static struct run read_fields(struct reading *reading, struct arena *arena,
                              const char *const *cells)
{
    const struct layout *layout = reading->state;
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
        if (layout->columns[i].outcome)
            read_outcome(reading, arena, &layout->columns[i], cell, &run);
        if (cell && layout->columns[i].use >= USE_KEY)
            read_field(reading, arena, &layout->columns[i], cell, &run);
    }
    run.role = layout->is_summary ? ROLE_SUMMARY : run.role;
    return run;
}

static bool give_pending(struct reading *reading, struct error *error)
{
    struct csv *csv = reading->state;
    bool done = !csv->identity || reading_give(reading, &csv->run, error);
    csv->identity = NULL;
    csv->looks_like_total = false;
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

/* What two rows of one run have in common. */
static const char *identity_of(struct reading *reading, const char *const *cells)
{
    const struct layout *layout = reading->state;
    struct strbuf identity = {0};
    for (size_t i = 0; i < layout->sheet.headings.count; i++) {
        const struct table_column *column = &layout->columns[i];
        bool is_value =
            layout->at[USE_PERCENTILE] && column->use == USE_METRIC && !column->is_setting;
        bool is_statistic = layout->is_summary && column->use == USE_NONE;
        bool counts = cells[i] && column->use < USE_NAME && !is_value && !is_statistic;
        strbuf_format(&identity, "%s\n", counts ? cells[i] : "\r");
    }
    return strbuf_finish(&identity, &reading->scratch);
}

/* Makes the pending run the row's, by starting another unless the row `may_join` it and is alike.
 */
static bool join_or_begin(struct reading *reading, const char *const *cells, bool may_join,
                          struct error *error)
{
    struct csv *csv = reading->state;
    const char *identity = identity_of(reading, cells);
    if (may_join && text_equal(identity, csv->identity))
        return true;
    if (!give_pending(reading, error))
        return false;
    csv->identity = arena_text(&reading->run_arena, identity);
    csv->run = read_fields(reading, &reading->run_arena, cells);
    return true;
}

/* Neighbouring rows are one run for as long as they agree in all else and name new metrics. */
static bool read_long_row(struct reading *reading, const char *const *cells, struct error *error)
{
    struct csv *csv = reading->state;
    struct arena *arena = &reading->run_arena;
    struct results *results = &csv->run.results;
    const struct layout *layout = &csv->layout;
    const struct table_column *value = &layout->columns[layout->at[USE_VALUE] - 1];
    const char *name =
        layout->at[USE_NAME] ? cells[layout->at[USE_NAME] - 1] : value->meaning.metric;
    const char *unit = layout->at[USE_UNIT] ? cells[layout->at[USE_UNIT] - 1] : NULL;
    if (!name || !*name)
        return error_set(error, "the row names no metric");
    name = csv_unguard(name);
    bool may_join = csv->identity && !metrics_find(&results->metrics, name) &&
                    results->metrics.count < RECORD_KEYS_LIMIT;
    if (!join_or_begin(reading, cells, may_join, error))
        return false;

    bool takes_heading = !unit && value->meaning.unit &&
                         !(layout->at[USE_NAME] && pairs_have(&reading->options.units, name));
    struct table_column column = {.use = USE_METRIC, .conversion = value->conversion};
    column.meaning =
        guess_meaning(reading, arena_text(arena, name), takes_heading ? value->meaning.unit : unit);
    if (!takes_heading)
        column.conversion = unit_conversion(arena_text(arena, column.meaning.unit));
    column.meaning.unit = column.conversion.base;
    column.meaning.converted = conversion_scales(column.conversion);
    column.seen = seen_of_long(reading, name);
    results_declare(arena, results, column.meaning);
    struct destination to = {arena, results, &results->metrics};
    return read_value(reading, &column, cells, layout->at[USE_VALUE] - 1, &to, error) &&
           read_metrics(reading, cells, &to, error);
}

/* The rows of one run rise in their percentile. */
static bool read_percentile_row(struct reading *reading, const char *const *cells,
                                struct error *error)
{
    struct csv *csv = reading->state;
    struct arena *arena = &reading->run_arena;
    size_t at = csv->layout.at[USE_PERCENTILE] - 1;
    const char *key = csv->layout.columns[at].meaning.metric;
    struct figure figure = figure_read(cells[at], csv->layout.sheet.decimal);
    if (figure.kind < FIGURE_AMBIGUOUS)
        return error_set(error, "the row has no number under %s", key);
    if (!join_or_begin(reading, cells, figure.value > csv->percentile, error))
        return false;
    csv->percentile = figure.value;
    struct row *row = list_add(arena, &csv->run.results.rows);
    pairs_set(arena, &row->keys, key, arena_text(arena, cells[at]));
    struct destination to = {arena, &csv->run.results, &row->metrics};
    return read_metrics(reading, cells, &to, error);
}

static bool is_called_total(const struct layout *layout, const char *const *cells)
{
    static const char *const names[] = {"total", "total:",  "totals", "grand total",
                                        "sum",   "average", "avg",    "mean"};
    return !layout->at[USE_STATUS] && cells[0] && WORD_IS_AMONG(cells[0], names);
}

static bool lacks_key(const struct layout *layout, const char *const *cells)
{
    for (size_t i = 1; i < layout->sheet.headings.count; i++) {
        const struct table_column *column = &layout->columns[i];
        const char *cell = column->unit_at ? cells[column->unit_at - 1] : cells[i];
        if ((column_is_key(column) || column->unit_at) && (!cell || !*cell))
            return true;
    }
    return false;
}

/* Whether the values are the sums or the means of those above, give or take their rounding. */
static bool sums_up(const struct csv *csv, const struct metrics *metrics)
{
    bool are_sums = csv->summed > 1 && metrics->count == csv->sums.count, are_means = are_sums;
    for (size_t i = 0; (are_sums || are_means) && i < metrics->count; i++) {
        double value = metrics->items[i].value, sum = csv->sums.items[i];
        are_sums &= fabs(value - sum) <= 0.005 * fabs(sum);
        are_means &= fabs(value * (double)csv->summed - sum) <= 0.005 * fabs(sum);
    }
    return are_sums || are_means;
}

static void add_to_sums(struct reading *reading, const struct metrics *metrics)
{
    struct csv *csv = reading->state;
    for (size_t i = 0; i < metrics->count; i++)
        *list_at(&reading->arena, &csv->sums, i) += metrics->items[i].value;
    csv->summed++;
}

/*
 * A result may be called "total" too. A spreadsheet's total lacks a key, or is the last row and
 * sums up the others; so such a row waits to see whether another follows.
 */
static bool read_wide_row(struct reading *reading, const char *const *cells, struct error *error)
{
    struct csv *csv = reading->state;
    bool may_be_total = is_called_total(&csv->layout, cells);
    struct arena *arena = may_be_total ? &reading->run_arena : &reading->scratch;
    if (may_be_total && lacks_key(&csv->layout, cells)) {
        reading_omit(reading, "rows of totals", cells[0]);
        return true;
    }
    if (csv->identity && !give_pending(reading, error))
        return false;
    struct run run = read_fields(reading, arena, cells);
    struct metrics *metrics = &run.results.metrics;
    metrics->capacity = csv->layout.sheet.headings.count;
    metrics->items = arena_new(arena, metrics->capacity, sizeof *metrics->items);
    struct destination to = {arena, &run.results, metrics};
    if (!read_metrics(reading, cells, &to, error))
        return false;
    if (!run.results.metrics.count && run.status == STATUS_OK) {
        reading_omit(reading, "rows without any value", cells[0]);
        return true;
    }
    csv->looks_like_total = may_be_total && sums_up(csv, &run.results.metrics);
    add_to_sums(reading, &run.results.metrics);
    if (!csv->looks_like_total)
        return reading_give(reading, &run, error);
    csv->run = run;
    csv->identity = arena_text(arena, cells[0]);
    return true;
}

static bool read_row(struct reading *reading, const char *const *cells, struct error *error)
{
    const struct layout *layout = reading->state;
    if (layout->at[USE_VALUE])
        return read_long_row(reading, cells, error);
    if (layout->at[USE_PERCENTILE])
        return read_percentile_row(reading, cells, error);
    return read_wide_row(reading, cells, error);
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
    const struct csv *csv = reading->state;
    if (!sheet_finish(reading, error))
        return false;
    if (!csv->looks_like_total || reading->in_campaign)
        return give_pending(reading, error);
    reading_omit(reading, "rows of totals", csv->identity);
    return true;
}

const struct format csv_values_format = {
    .name = "csv",
    .signature =
        /* Two lines with the same delimiter, of which the second has a number. */
    "^(?![^\\n]*[=:] *\\d)[^\\n]*?([,;\\t|])[^\\n]*\\n"
    "\\s*(?:[,;]+\\s*|[-=:|+ ]+\\n)?[^\\n]*\\1[^\\n]*(?:\\d|N/A)"
    /* One column. */
    "|\\A[\\w ()\\[\\]/]+\\n[-+\\d.eE]+$"
    /* Columns between blanks, and nothing else. */
    "|\\A\\s*\\pL[^\\s:=]*+(?: +\\pL[^\\s:=]*+)+ *\\n(?:[-= ]+\\n)?"
    "(?: *(?:[^\\s=]++ ++)+?[-+]?[\\d.]++\\S* *\\n){2}",
    .is_generic = true,
    .state_size = sizeof(struct csv),
    .read_line = read_line,
    .finish = finish,
    .release = sheet_release};
