/* NVSHMEM's perftests: boxed tables, plain columns, and machine-readable lines. */
#include "collect/parse/reading/columns.h"
#include "collect/parse/reading/figures.h"
#include "store/lib/notation/number.h"

struct nvshmem {
    struct columns columns;
    struct pairs keys; /* of the current table */
    const char *title; /* of the plain table whose heading comes next */
};

/* host/pt-to-pt/bw gives its gigabytes a second the unit GB. */
static void mend_unit(struct meaning *meaning)
{
    if (text_equal(meaning->metric, "bandwidth") && text_equal(meaning->unit, "GB"))
        *meaning = meaning_in(meaning->metric, "GB/s");
}

static void add_column(struct reading *reading, struct columns *columns, char *heading)
{
    columns_add(reading, columns, heading);
    mend_unit(&columns->items[columns->count - 1].meaning);
}

static void name_table(struct reading *reading, struct nvshmem *nvshmem, const char *test,
                       const char *scope)
{
    nvshmem->columns.count = 0;
    nvshmem->keys = (struct pairs){0};
    pairs_set(&reading->arena, &nvshmem->keys, "test",
              arena_format(&reading->arena, "%.200s", test));
    if (scope && *scope)
        pairs_set(&reading->arena, &nvshmem->keys, "scope",
                  arena_format(&reading->arena, "%.200s", scope));
}

static bool read_boxed(struct reading *reading, struct nvshmem *nvshmem, char *line,
                       struct error *error)
{
    char *cells[COLUMNS_LIMIT];
    size_t count = 0;
    double value;
    for (char *cell; (cell = strsep(&line, "|")) && line && count < COLUMNS_LIMIT;)
        cells[count++] = text_trim(cell);
    if (count && number_parse(cells[0], &value) && nvshmem->columns.count) {
        if (count == 2 && number_parse(cells[1], &value) && value == 0) {
            reading_omit(reading, "rows of 0.0, which were not measured", NULL);
            return true;
        }
        return columns_read(reading, &nvshmem->columns, cells, count, &nvshmem->keys, error);
    }
    if (count == 2 && (!nvshmem->keys.count || nvshmem->columns.count) &&
        !text_after(cells[0], "size")) {
        name_table(reading, nvshmem, cells[0], cells[1]);
        return true;
    }
    nvshmem->columns.count = 0;
    for (size_t i = 0; i < count; i++)
        add_column(reading, &nvshmem->columns, cells[i]);
    nvshmem->columns.items[0].use = COLUMN_KEY;
    return true;
}

/* Cuts the text at the separator, and returns what follows that; or NULL. */
static char *cut_at(char *text, const char *separator)
{
    char *found = text ? strstr(text, separator) : NULL;
    if (!found)
        return NULL;
    *found = '\0';
    return found + strlen(separator);
}

static void read_statistics(struct reading *reading, struct row *row, struct meaning meaning,
                            char **words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct pair pair;
        double value;
        if (!pair_parse(&reading->scratch, words[i], &pair) || !number_parse(pair.value, &value) ||
            text_equal(pair.name, "repetitions"))
            continue;
        struct meaning other = {
            .metric = arena_format(&reading->scratch, "%s_%s", meaning.metric, pair.name),
            .unit = meaning.unit,
            .probe = true};
        reading_set(reading, row, text_equal(pair.name, "mean") ? meaning : other, value);
    }
}

/* job___subjob___size__N___metric, then VALUE +unit, or +unit mean=VALUE ... */
static bool read_machine_line(struct reading *reading, char *job, bool has_statistics,
                              struct error *error)
{
    /* A subjob may hold spaces. */
    char *subjob = cut_at(job, "___");
    char *size = cut_at(cut_at(subjob, "___"), "__");
    char *rest = cut_at(size, "___");
    char *words[COLUMNS_LIMIT];
    size_t count = rest ? split_blanks(rest, words, COUNT_OF(words), NULL) : 0;
    const char *unit = count > 2 ? words[has_statistics ? 1 : 2] : "?";
    struct figure figure =
        figure_read(count > 2 && !has_statistics ? words[1] : NULL, DECIMAL_POINT);
    if (count <= 2 || !strchr("+-", *unit) || figure.kind == FIGURE_NONE ||
        (figure.kind == FIGURE_NUMBER && *figure.rest))
        return error_set(error, "a PERF line is not of the form job___subjob___size__N___metric "
                                "VALUE +unit; it may have been cut short");
    struct row *row = reading_add_row(reading, error);
    if (!row)
        return false;
    pairs_set(&reading->arena, &row->keys, "test", arena_text(&reading->arena, text_trim(job)));
    pairs_set(&reading->arena, &row->keys, "scope", arena_text(&reading->arena, subjob));
    pairs_set(&reading->arena, &row->keys, "size", arena_text(&reading->arena, size));
    struct columns column = {0};
    columns_add(reading, &column, words[0]);
    struct meaning meaning = {.metric = column.items[0].meaning.metric,
                              .unit = unit + 1,
                              .better = *unit == '+' ? BETTER_HIGHER : BETTER_LOWER};
    mend_unit(&meaning);
    if (has_statistics)
        read_statistics(reading, row, meaning, words + 2, count - 2);
    else if (figure.kind == FIGURE_NUMBER)
        reading_set(reading, row, meaning, figure.value);
    return true;
}

static void read_plain_heading(struct reading *reading, struct nvshmem *nvshmem, char **words,
                               size_t count)
{
    if (nvshmem->title)
        name_table(reading, nvshmem, nvshmem->title, NULL);
    nvshmem->columns.count = 0;
    for (size_t i = 0; i < count; i++) {
        char *heading = words[i];
        if (i + 1 < count && (*words[i + 1] == '(' || unit_is_known(words[i + 1])))
            heading = arena_format(&reading->scratch, "%s %s", heading, words[++i]);
        add_column(reading, &nvshmem->columns, heading);
    }
}

static bool is_printed_figure(const char *word)
{
    return columns_line_has_figures(word) || TEXT_IS_ONE_OF(word, "nan", "-nan", "inf", "-inf");
}

/* A scope is printed as it is, so it is any number of words, from none, up to the first figure. */
static bool read_plain_row(struct reading *reading, struct nvshmem *nvshmem, char **words,
                           size_t count, struct error *error)
{
    const struct columns *columns = &nvshmem->columns;
    struct strings cells = {0};
    size_t at = 0;
    for (size_t i = 0; i < columns->count && at < count; i++) {
        if (!text_equal(columns->items[i].meaning.metric, "scope")) {
            strings_add(&reading->scratch, &cells, words[at++]);
            continue;
        }
        struct strings scope = {0};
        while (at < count && !is_printed_figure(words[at]))
            strings_add(&reading->scratch, &scope, words[at++]);
        strings_add(&reading->scratch, &cells, strings_join(&reading->scratch, &scope, " "));
    }
    while (at < count)
        strings_add(&reading->scratch, &cells, words[at++]);
    return columns_read(reading, columns, (char *const *)cells.items, cells.count, &nvshmem->keys,
                        error);
}

static void ignore_bandwidths(struct reading *reading, struct columns *columns)
{
    for (size_t i = 0; i < columns->count; i++)
        if (TEXT_IS_ONE_OF(columns->items[i].meaning.metric, "algbw", "busbw"))
            columns->items[i].use = COLUMN_IGNORED;
    reading_omit(reading, "pairs of bandwidths that the test calls dummies", NULL);
}

static bool read_line(struct reading *reading, char *line, struct error *error)
{
    struct nvshmem *nvshmem = reading->state;
    line = text_trim(line);
    if (*line == '|')
        return read_boxed(reading, nvshmem, line + 1, error);
    if (text_after(line, "&&&& PERF ") || text_after(line, "&&&& PERF_STATS "))
        return read_machine_line(reading, strchr(line + strlen("&&&& "), ' '),
                                 text_after(line, "&&&& PERF_STATS"), error);
    if (strstr(line, "bandwidth factor not set")) {
        ignore_bandwidths(reading, &nvshmem->columns);
        return true;
    }
    bool is_title = *line == '#', has_figures = columns_line_has_figures(line);
    bool is_heading = text_after(line, "size(") || text_after(line, "size (");
    char *words[COLUMNS_LIMIT];
    bool is_whole;
    /* Titles are padded to ten characters, on the left. */
    size_t count = split_blanks(line + is_title, words, COUNT_OF(words), &is_whole);
    if (!is_whole)
        return true;
    if (is_title && count == 1)
        nvshmem->title = arena_format(&reading->arena, "%.200s", words[0]);
    else if (is_heading && count > 1)
        read_plain_heading(reading, nvshmem, words, count);
    else if (has_figures && nvshmem->columns.count)
        return read_plain_row(reading, nvshmem, words, count, error);
    return true;
}

const struct format nvshmem_format = {
    .name = "nvshmem",
    .signature = "&&&& PERF|\\|\\s*size \\(Bytes\\)\\s*\\||^size ?\\(B\\) +\\w",
    .state_size = sizeof(struct nvshmem),
    .read_line = read_line};
