/* Google Benchmark's console, old and new, and its CSV. */
#include <ctype.h>
#include <math.h>

#include "collect/parse/formats/gbench/reports.h"
#include "collect/parse/reading/pattern.h"
#include "collect/parse/reading/sheet.h"
#include "collect/parse/text/dates.h"
#include "store/lib/notation/number.h"

enum { LINE_LIMIT = 16384, COUNTERS_LIMIT = 200 };
enum { NAME = 1, REAL_TIME, REAL_UNIT, CPU_TIME, CPU_UNIT, ITERATIONS, COUNTERS };

#define ROW_WITH(unit)                                                                             \
    "^(\\S.*?) ++([-+.\\deE]++)" unit " ++([-+.\\deE]++)" unit " ++(\\d++)( .*|)$"

/* "66.1495G/s", "1.5k", "40Gi/s", "12.3ns" */
static void count_scaled(struct reading *reading, struct report *report, const char *name,
                         const char *text, bool is_binary)
{
    static const char large[] = "kMGTPE", small[] = "munpfa";
    double value;
    const char *rest = text + number_scan(text, &value), *unit = NULL;
    if (rest == text || *rest == '%')
        return;
    const char *prefix = *rest ? strchr(large, *rest == 'K' ? 'k' : *rest) : NULL,
               *fraction = *rest ? strchr(small, *rest) : NULL;
    is_binary |= text_equal(name, "bytes_per_second") || (prefix && rest[1] == 'i');
    if (prefix)
        value *= pow(is_binary ? 1024 : 1000, (double)(prefix - large + 1));
    else if (fraction)
        value /= pow(1000, (double)(fraction - small + 1));
    if (text_ends_with(rest, "s"))
        unit = text_ends_with(rest, "/s") ? "1/s" : "s";
    report_count(reading, report, name, unit, value);
}

static void read_counters(struct reading *reading, struct report *report, char *text)
{
    const struct strings *columns = &((struct gbench *)reading->state)->columns;
    char *words[COUNTERS_LIMIT];
    size_t count = split_blanks(text, words, COUNT_OF(words), NULL);
    for (size_t i = 0; i < count; i++) {
        struct pair counter;
        if (pair_parse(&reading->scratch, words[i], &counter))
            count_scaled(reading, report, counter.name, counter.value, false);
        else if (i < columns->count)
            count_scaled(reading, report, columns->items[i], words[i], false);
        /* Before 1.5 these two rates had no name, and both counted a k as 1024. */
        else if (text_ends_with(words[i], "B/s"))
            count_scaled(reading, report, "bytes_per_second", words[i], true);
        else if (i + 1 < count && text_equal(words[i + 1], "items/s"))
            count_scaled(reading, report, "items_per_second", words[i], true);
    }
}

static bool read_row(struct reading *reading, const struct pattern *row, const char *line,
                     struct error *error)
{
#define PART(group) pattern_group_text(row, group, line, &reading->scratch)
    const struct gbench *gbench = reading->state;
    struct report *report = report_add(reading, PART(NAME), error);
    if (!report)
        return false;
    report->kind = UNTOLD;
    number_parse(PART(ITERATIONS), &report->iterations);
    for (size_t group = REAL_TIME; group <= CPU_TIME; group += CPU_TIME - REAL_TIME) {
        const char *name = group == REAL_TIME ? "real_time" : "cpu_time", *unit = PART(group + 1);
        double value = NAN;
        number_parse(PART(group), &value);
        if (*unit == '%')
            report_count(reading, report, name, NULL, value / 100);
        else
            report_count(reading, report, name, *unit ? unit : gbench->heading_unit, value);
    }
    read_counters(reading, report, PART(COUNTERS));
    return true;
#undef PART
}

static void begin_table(struct gbench *gbench, char delimiter)
{
    gbench->process = NULL;
    gbench->next.has_heading = true;
    gbench->heading_unit = NULL;
    gbench->columns = (struct strings){0};
    gbench->delimiter = delimiter;
}

static void read_heading(struct reading *reading, char *line)
{
    struct gbench *gbench = reading->state;
    char *words[COUNTERS_LIMIT], *counters = strstr(line, " Iterations") + strlen(" Iterations");
    const char *unit = strstr(line, " Time(");
    begin_table(gbench, '\0');
    if (unit) {
        unit += strlen(" Time(");
        gbench->heading_unit = arena_bytes(&reading->arena, unit, strcspn(unit, ")"));
    }
    size_t count = split_blanks(counters, words, COUNT_OF(words), NULL);
    for (size_t i = 0; i < count && !text_equal(words[i], "UserCounters..."); i++)
        strings_add(&reading->arena, &gbench->columns, arena_text(&reading->arena, words[i]));
}

static void read_banner(struct reading *reading, const char *line)
{
    struct gbench *gbench = reading->state;
    if (text_after(line, "Run on (")) {
        gbench->process = NULL;
        reading_state(reading, "executable", gbench->executable);
        gbench->executable = NULL;
    } else if (text_after(line, "Running ")) {
        gbench->executable = arena_text(&reading->arena, line + strlen("Running "));
    } else if (isdigit((unsigned char)*line) && strchr(line, ':')) {
        date_read(line, DATE_ORDER_UNKNOWN, &gbench->next.start);
    }
}

static bool add_failure(struct reading *reading, const char *name, enum status status,
                        const char *reason, struct error *error)
{
    struct report *report = report_add(reading, name, error);
    if (report) {
        report->status = status;
        report->reason = arena_text(&reading->arena, reason);
    }
    return report != NULL;
}

static bool is_fit(const char *name)
{
    return text_ends_with(name, "_BigO") || text_ends_with(name, "_RMS");
}

static const char *cell_under(const struct gbench *gbench, const struct sheet_row *row,
                              const char *column)
{
    const char *cell = sheet_cell(row, strings_place(&gbench->columns, column));
    return cell ? cell : "";
}

static bool read_csv_row(struct reading *reading, const char *line, struct error *error)
{
    const struct gbench *gbench = reading->state;
    struct sheet_row row = {.cells = sheet_split(&reading->scratch, line, gbench->delimiter)};
    const char *name = cell_under(gbench, &row, "name"),
               *failed = cell_under(gbench, &row, "error_occurred");
    if (row.cells.count && !*name)
        return true;
    if (*failed)
        return add_failure(reading, name,
                           tolower((unsigned char)*failed) == 't' ? STATUS_FAILED : STATUS_SKIPPED,
                           cell_under(gbench, &row, "error_message"), error);
    if (row.cells.count != gbench->columns.count)
        return error_set(error,
                         "the row has %zu cells where the heading has %zu; it may have "
                         "been cut short",
                         row.cells.count, gbench->columns.count);
    if (is_fit(name)) {
        reading_omit(reading, "fits of complexity", name);
        return true;
    }
    struct report *report = report_add(reading, name, error);
    if (!report)
        return false;
    report->kind = UNTOLD;
    number_parse(cell_under(gbench, &row, "iterations"), &report->iterations);
    const char *unit = strings_contain(&gbench->columns, "time_unit")
                           ? cell_under(gbench, &row, "time_unit")
                           : "ns";
    FOR_EACH (column, &gbench->columns) {
        const char *cell = cell_under(gbench, &row, *column);
        bool has_comma = gbench->delimiter != ',' && strchr(cell, ',');
        struct figure figure = figure_read(cell, has_comma ? DECIMAL_COMMA : DECIMAL_POINT);
        if (!TEXT_IS_ONE_OF(*column, "name", "iterations", "label") &&
            figure.kind == FIGURE_NUMBER && !*figure.rest)
            report_count(reading, report, *column,
                         *unit && TEXT_IS_ONE_OF(*column, "real_time", "cpu_time") ? unit : NULL,
                         figure.value);
    }
    return true;
}

static struct pattern *matching_row(const struct gbench *gbench, const char *line,
                                    struct error *error)
{
    struct pattern *row =
        pattern_compile(gbench->heading_unit ? ROW_WITH("()") : ROW_WITH(" (ns|us|ms|s|%)"), error);
    return pattern_search(row, line, strlen(line), 0) > 0 ? row : NULL;
}

/* The banner's lines have at most two commas. */
static bool is_csv_row(const struct gbench *gbench, const char *line)
{
    size_t delimiters = 0;
    for (const char *at = line; *at; at++)
        delimiters += *at == gbench->delimiter;
    return gbench->delimiter && (*line == '"' || delimiters > 2);
}

static bool read_csv_heading(struct reading *reading, const char *line, struct error *error)
{
    struct gbench *gbench = reading->state;
    struct pattern *heading = pattern_compile(GBENCH_CSV_HEADING, error);
    if (pattern_search(heading, line, strlen(line), 0) <= 0)
        return false;
    begin_table(gbench, *pattern_group_text(heading, 1, line, &reading->scratch));
    gbench->columns = sheet_split(&reading->arena, line, gbench->delimiter);
    return true;
}

bool gbench_read_line(struct reading *reading, char *line, struct error *error)
{
    struct gbench *gbench = reading->state;
    line += strspn(line, " ");
    if (strlen(line) > LINE_LIMIT || read_csv_heading(reading, line, error))
        return true;
    if (is_csv_row(gbench, line))
        return read_csv_row(reading, line, error);
    line = text_trim(line);
    if (!*line)
        return true;
    char *failure = strstr(line, " ERROR OCCURRED: ");
    char *end = failure ? failure : strstr(line, " SKIPPED: ");
    const struct pattern *row = NULL;
    if (text_after(line, "Benchmark ") && strstr(line, " Iterations")) {
        read_heading(reading, line);
    } else if (end) {
        *end = '\0';
        return add_failure(reading, text_trim(line), failure ? STATUS_FAILED : STATUS_SKIPPED,
                           end + 1, error);
    } else if (strstr(line, "_BigO ") || strstr(line, "_RMS ")) {
        reading_omit(reading, "fits of complexity", NULL);
    } else if ((row = matching_row(gbench, line, error))) {
        return read_row(reading, row, line, error);
    } else if (!reading->line_ended && !reading->in_campaign && gbench->reports.count &&
               strpbrk(line, "_/")) {
        return error_set(error, "the last line is no whole result, so the file was cut short");
    } else {
        read_banner(reading, line);
    }
    return true;
}
