/* JMH's closing table, as text or CSV. A row sums up all forks, so it is a summary. */
#include <math.h>

#include "collect/parse/formats/jmh/scores.h"
#include "collect/parse/reading/pattern.h"
#include "collect/parse/reading/sheet.h"

enum { WORDS_LIMIT = 200 };
enum { CSV_NAME, CSV_MODE, CSV_THREADS, CSV_SAMPLES, CSV_SCORE, CSV_ERROR, CSV_UNIT, CSV_FIXED };
enum { NAME = 1, PARAMETERS, MODE, SCORE, ERROR, UNIT };

/* The sign before the error is ±, or whatever a console has made of that. */
#define TEXT_ROW                                                                                   \
    "^(\\S++)(.*?) (thrpt|avgt|sample|ss) ++(?:\\d++ ++)?"                                         \
    "(-?\\d++[.,]\\d++|NaN|[≈?~] \\S++)(?: ++(?:[^\\s\\d]{1,3} *+)?(\\d++[.,]\\d++|NaN))? "      \
    "++(\\S++)$"

struct score_row {
    const char *name, *mode, *threads, *score, *error, *unit;
    struct pairs parameters;
};

static bool take_row(struct reading *reading, const struct score_row *row, struct error *error)
{
    struct jmh *jmh = reading->state;
    struct arena *arena = &reading->run_arena;
    const char *colon = strchr(row->name, ':');
    double score = jmh_number(row->score);
    if (colon && jmh->run.point.benchmark) {
        repeats_add(arena, &jmh->scores, jmh_secondary(colon + 1, row->unit), score);
        return true;
    }
    if (!jmh_give(reading, error))
        return false;
    if (colon || isnan(score)) {
        reading_omit(reading, "scores that JMH gives only roughly, or without their benchmark",
                     row->name);
        return true;
    }
    struct point *point = &jmh->run.point;
    jmh->run.role = ROLE_SUMMARY;
    point->benchmark = arena_text(arena, row->name);
    point->args = pairs_copy(arena, &row->parameters);
    jmh_add_keys(arena, &point->args, arena_text(arena, row->mode),
                 arena_text(arena, row->threads));
    reading_count_entry(reading, point);
    struct meaning meaning = jmh_primary(row->mode, row->unit);
    repeats_add(arena, &jmh->scores, meaning, score);
    const char *spread = arena_format(arena, "%s_error", meaning.metric);
    repeats_add(arena, &jmh->scores, jmh_secondary(spread, row->unit), jmh_number(row->error));
    return true;
}

static bool read_csv_row(struct reading *reading, const char *line, struct error *error)
{
    const struct jmh *jmh = reading->state;
    struct strings cells = sheet_split(&reading->scratch, line, jmh->delimiter);
    if (*line != '"' && cells.count < 2)
        return true;
    if (cells.count != CSV_FIXED + jmh->parameters.count)
        return error_set(error,
                         "the row has %zu cells where the heading has %zu; it may have been cut "
                         "short",
                         cells.count, CSV_FIXED + jmh->parameters.count);
    struct score_row row = {.name = cells.items[CSV_NAME],
                            .mode = cells.items[CSV_MODE],
                            .threads = cells.items[CSV_THREADS],
                            .score = cells.items[CSV_SCORE],
                            .error = cells.items[CSV_ERROR],
                            .unit = cells.items[CSV_UNIT]};
    for (size_t i = 0; i < jmh->parameters.count; i++)
        if (*cells.items[CSV_FIXED + i])
            pairs_set(&reading->scratch, &row.parameters, jmh->parameters.items[i],
                      cells.items[CSV_FIXED + i]);
    return !*row.name || take_row(reading, &row, error);
}

/* A value may hold spaces, and then only the heading's columns tell where it ends. */
static struct strings parameter_values(struct reading *reading, const char *line, size_t start,
                                       size_t end)
{
    const struct jmh *jmh = reading->state;
    struct arena *arena = &reading->scratch;
    struct strings values = {0};
    char *words[WORDS_LIMIT];
    size_t count =
        split_blanks(arena_bytes(arena, line + start, end - start), words, WORDS_LIMIT, NULL);
    for (size_t i = 0; i < count && (count == jmh->ends.count || !jmh->ends.count); i++)
        strings_add(arena, &values, words[i]);
    for (size_t i = 0; i < jmh->ends.count && count != jmh->ends.count; i++) {
        size_t own_end = MAX(MIN(jmh->ends.items[i], end), start);
        strings_add(arena, &values, text_trim(arena_bytes(arena, line + start, own_end - start)));
        start = own_end;
    }
    return values;
}

static bool read_text_row(struct reading *reading, const char *line, struct error *error)
{
#define PART(group) pattern_group_text(pattern, group, line, &reading->scratch)
    const struct jmh *jmh = reading->state;
    struct pattern *pattern = pattern_compile(TEXT_ROW, error);
    if (pattern_search(pattern, line, strlen(line), 0) <= 0)
        return true;
    struct score_row row = {.name = PART(NAME),
                            .mode = PART(MODE),
                            .score = PART(SCORE),
                            .error = PART(ERROR),
                            .unit = PART(UNIT)};
    size_t start, end;
    pattern_group(pattern, PARAMETERS, &start, &end);
    struct strings values = parameter_values(reading, line, start, end);
    if (values.count > jmh->parameters.count)
        reading_warn(reading, "no heading names the parameters, so they are param1 and so on",
                     NULL);
    for (size_t i = 0; i < values.count; i++) {
        const char *name = i < jmh->parameters.count
                               ? jmh->parameters.items[i]
                               : arena_format(&reading->scratch, "param%zu", i + 1);
        if (!text_equal(values.items[i], "N/A"))
            pairs_set(&reading->scratch, &row.parameters, name, values.items[i]);
    }
    return take_row(reading, &row, error);
#undef PART
}

static void read_csv_heading(struct reading *reading, const char *line, char delimiter)
{
    struct jmh *jmh = reading->state;
    struct strings cells = sheet_split(&reading->arena, line, delimiter);
    jmh->delimiter = delimiter;
    for (size_t i = CSV_FIXED; i < cells.count; i++) {
        const char *name = text_after(cells.items[i], "Param: ");
        strings_add(&reading->arena, &jmh->parameters, name ? name : cells.items[i]);
    }
}

static void read_text_heading(struct reading *reading, const char *line)
{
    struct jmh *jmh = reading->state;
    for (const char *open, *close = line;
         (open = strchr(close, '(')) && (close = strchr(open, ')'));) {
        strings_add(&reading->arena, &jmh->parameters,
                    arena_bytes(&reading->arena, open + 1, (size_t)(close - open - 1)));
        *list_add(&reading->arena, &jmh->ends) = (size_t)(close + 1 - line);
    }
}

bool jmh_read_table(struct reading *reading, char *line, struct error *error)
{
    struct jmh *jmh = reading->state;
    const char *rest = text_after(line + (*line == '"'), "Benchmark");
    if (!rest || !strstr(rest, "Mode") || !strstr(rest, "Score"))
        return (jmh->delimiter ? read_csv_row : read_text_row)(reading, line, error);
    rest += *rest == '"';
    jmh->parameters = (struct strings){0};
    jmh->ends.count = 0;
    jmh->delimiter = '\0';
    if (*rest == ' ')
        read_text_heading(reading, line);
    else
        read_csv_heading(reading, line, *rest);
    reading_forget_entries(reading);
    return jmh_give(reading, error);
}
