/* The OSU micro-benchmarks. Each table is a run, under the conditions that stand above it. */
#include "collect/parse/reading/columns.h"
#include "collect/parse/reading/figures.h"
#include "collect/parse/reading/pattern.h"

struct osu {
    const char *title;
    struct columns columns;
    struct strings windows; /* of osu_mbw_mr -V, which has a column for each */
    bool of_messages;       /* such a table gives rates of messages, and not of bytes */
};

static bool next_run(struct reading *reading, struct error *error)
{
    bool done = reading_next_run(reading, error);
    reading->run.point.benchmark = ((struct osu *)reading->state)->title;
    return done;
}

static bool read_title(struct reading *reading, const char *text, struct error *error)
{
    char *title = arena_bytes(&reading->arena, text, strnlen(text, 200));
    char *version = strstr(title, " Test v");
    if (version)
        *version = '\0';
    *(struct osu *)reading->state = (struct osu){.title = title};
    bool done = next_run(reading, error);
    reading_forget_conditions(reading);
    reading_state(reading, "test", title);
    return done;
}

/* "Datatype: MPI_INT.", "[ pairs: 1 ] [ window size: 64 ]", "Send Buffer on X and Receive ..." */
static bool read_conditions(struct reading *reading, const char *remark, struct error *error)
{
    struct pattern *stated = pattern_compile(
        "(?|(Datatype|Window(?: creation)?|Synchronization|Pairs|Number of [\\w ]+): *+(.+?)\\.?$"
        "|\\[ ([\\w ]+): (\\w+) \\]"
        "|((?:Send|Receive) Buffer|Rank \\d Memory) on (\\w+ \\(\\w+\\)))",
        error);
    size_t start, end = 0;
    while (pattern_search(stated, remark, strlen(remark), end) > 0) {
        char *name = pattern_group_text(stated, 1, remark, &reading->scratch);
        const char *value = pattern_group_text(stated, 2, remark, &reading->scratch);
        pattern_group(stated, 0, &start, &end);
        if (!next_run(reading, error))
            return false;
        reading_state(reading, name_simplified(name), value);
    }
    return true;
}

static bool ends_heading(const char *word)
{
    return text_ends_with(word, ")") || text_ends_with(word, "]") || text_ends_with(word, "/s") ||
           TEXT_IS_ONE_OF(word, "Size", "Operation", "Iterations", "Validation");
}

static void add_column(struct reading *reading, struct columns *columns, const char *heading)
{
    if (text_equal(heading, "Million ops/s"))
        heading = "Rate (Mops/s)";
    columns_add(reading, columns, arena_text(&reading->scratch, heading));
    struct printed_column *column = &columns->items[columns->count - 1];
    if (text_equal(column->meaning.metric, "operation"))
        column->use = COLUMN_KEY;
    if (text_equal(column->meaning.metric, "overlap"))
        column->meaning.better = BETTER_HIGHER;
}

static void read_heading(struct reading *reading, char *line)
{
    struct osu *osu = reading->state;
    char *words[2 * COLUMNS_LIMIT];
    struct strbuf heading = {0};
    size_t count = split_blanks(line, words, COUNT_OF(words), NULL);
    osu->columns.count = osu->windows.count = 0;
    for (size_t i = 0; i < count; i++) {
        strbuf_format(&heading, heading.length ? " %s" : "%s", words[i]);
        if (i + 1 == count || (ends_heading(words[i]) && !strchr("([", *words[i + 1])))
            add_column(reading, &osu->columns, strbuf_finish(&heading, &reading->scratch));
    }
}

static void read_windows(struct reading *reading, char *line)
{
    struct osu *osu = reading->state;
    char *words[COLUMNS_LIMIT];
    size_t count = split_blanks(line, words, COUNT_OF(words), NULL);
    osu->columns.count = osu->windows.count = 0;
    add_column(reading, &osu->columns, "Size");
    add_column(reading, &osu->columns, osu->of_messages ? "Messages/s" : "MB/s");
    osu->of_messages = false;
    for (size_t i = 0; i < count; i++)
        strings_add(&reading->arena, &osu->windows, arena_text(&reading->arena, words[i]));
}

static bool read_window_row(struct reading *reading, char **cells, size_t count,
                            struct error *error)
{
    const struct osu *osu = reading->state;
    if (count != osu->windows.count + 1)
        return error_set(error, "a row has %zu cells for %zu window sizes; it was cut short",
                         count - 1, osu->windows.count);
    for (size_t i = 1; i < count; i++) {
        struct pairs keys = {0};
        pairs_set(&reading->scratch, &keys, "window", osu->windows.items[i - 1]);
        if (!columns_read(reading, &osu->columns, (char *[]){cells[0], cells[i]}, 2, &keys, error))
            return false;
    }
    return true;
}

static bool read_row(struct reading *reading, char *line, struct error *error)
{
    const struct osu *osu = reading->state;
    char *cells[COLUMNS_LIMIT];
    bool has_figures = columns_line_has_figures(line);
    size_t count = split_blanks(line, cells, COUNT_OF(cells), NULL);
    bool is_named = text_equal(osu->columns.items[0].meaning.metric, "operation");
    if (is_named ? count != osu->columns.count : !has_figures)
        return true;
    if (count > 1 && figure_read(cells[1], DECIMAL_POINT).kind == FIGURE_NONE)
        return true;
    if (osu->windows.count)
        return read_window_row(reading, cells, count, error);
    for (size_t i = 0; i < count; i++) {
        if (text_equal(cells[i], "Fail")) {
            reading->run.status = STATUS_FAILED;
            reading->run.reason = "OSU's validation failed";
        }
    }
    return columns_read(reading, &osu->columns, cells, count, &(struct pairs){0}, error);
}

/* osu_init has one line, and no table. */
static bool read_init(struct reading *reading, const char *line, struct error *error)
{
    struct pattern *times =
        pattern_compile("^nprocs: (\\d+), min: (\\d+) ms, max: (\\d+) ms, avg: (\\d+) ms", error);
    if (pattern_search(times, line, strlen(line), 0) <= 0)
        return error_set(error, "the line lacks one of osu_init's times; it was cut short");
    const struct meaning meanings[] = {detail_in("min_time", "ms"), detail_in("max_time", "ms"),
                                       meaning_in("time", "ms")};
    pairs_set(&reading->arena, &reading->run.point.args, "nprocs",
              pattern_group_text(times, 1, line, &reading->arena));
    for (size_t i = COUNT_OF(meanings); i-- > 0;) {
        const char *text = pattern_group_text(times, i + 2, line, &reading->scratch);
        reading_set(reading, NULL, meanings[i], figure_read(text, DECIMAL_POINT).value);
    }
    return next_run(reading, error);
}

static bool read_line(struct reading *reading, char *line, struct error *error)
{
    struct osu *osu = reading->state;
    line = text_trim(line);
    char *remark = *line == '#' ? line + strspn(line, "# ") : NULL;
    if (text_after(line, "# OSU"))
        return read_title(reading, remark, error);
    if (text_after(line, "nprocs: "))
        return read_init(reading, line, error);
    if (text_after(line, "Overall(us)") ||
        (remark && (text_after(remark, "Size") || text_after(remark, "Operation") ||
                    strstr(remark, "(us)") || strstr(remark, "[us]") || strstr(remark, "MB/s)")))) {
        read_heading(reading, remark ? remark : line);
        return next_run(reading, error);
    }
    if (!remark)
        return !osu->columns.count || read_row(reading, line, error);
    osu->of_messages |= text_equal(remark, "Message Rate Profile");
    if (*remark && !remark[strspn(remark, "0123456789 ")])
        read_windows(reading, remark);
    return read_conditions(reading, remark, error);
}

const struct format osu_format = {
    .name = "osu",
    .signature = "# OSU |^# ?Size +(?:(?:Avg )?Latency ?\\(us|Bandwidth \\(MB/s|Overall\\(us|MB/s)",
    .benchmark_names = NAMES_PROGRAM,
    .state_size = sizeof(struct osu),
    .read_line = read_line};
