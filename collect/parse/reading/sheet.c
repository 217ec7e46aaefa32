#include "collect/parse/reading/sheet.h"

enum {
    HELD_LINES = 5000,
    HELD_BYTES = 1024 * 1024,
    TRIAL_LINES = 200,
    COLUMN_LIMIT = 2000,
    BLOCK_SIZE = 1024 * 1024
};

static void take_cell(void *bytes, size_t size, void *context)
{
    struct sheet *sheet = context;
    if (sheet->current.cells.count <= COLUMN_LIMIT && (bytes || sheet->delimiter != ' '))
        *list_add(&sheet->cell_arena, &sheet->current.cells) =
            bytes ? arena_bytes(&sheet->cell_arena, bytes, size) : NULL;
}

static void take_row(int end, void *context)
{
    struct sheet *sheet = context;
    struct strings *cells = &sheet->current.cells;
    (void)end;
    bool blank = true;
    for (size_t i = 0; i < cells->count && blank; i++)
        blank = !cells->items[i] || !*cells->items[i];
    sheet->current.line = sheet->line;
    if (!blank)
        *list_add(NULL, &sheet->rows) = sheet->current;
    sheet->current = (struct sheet_row){0};
}

static int is_space(unsigned char character)
{
    return character == ' ';
}

static void restart(struct sheet *sheet, char delimiter)
{
    if (sheet->has_parser)
        csv_free(&sheet->parser);
    sheet->has_parser =
        csv_init(&sheet->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL) == 0;
    csv_set_delim(&sheet->parser, (unsigned char)delimiter);
    csv_set_blk_size(&sheet->parser, BLOCK_SIZE);
    if (delimiter == '\t')
        csv_set_space_func(&sheet->parser, is_space);
    sheet->delimiter = delimiter;
    sheet->is_in_quotes = false;
    sheet->rows.count = sheet->line = 0;
    sheet->current = (struct sheet_row){0};
    arena_reset(&sheet->cell_arena);
}

/* What libcsv makes of a line without quotes and blanks, in a fifth of its time. */
static void split_plain(struct sheet *sheet, const char *line, size_t length)
{
    char *rest = arena_bytes(&sheet->cell_arena, line, length);
    struct strings *cells = &sheet->current.cells;
    cells->capacity = sheet->headings.count + 1;
    cells->items = arena_new(&sheet->cell_arena, cells->capacity, sizeof *cells->items);
    for (bool goes_on = true; goes_on && cells->count <= COLUMN_LIMIT; rest++) {
        char *cell = rest;
        rest = strchrnul(rest, sheet->delimiter);
        goes_on = *rest != '\0';
        *rest = '\0';
        *list_add(&sheet->cell_arena, cells) = *cell ? cell : NULL;
    }
    take_row('\n', sheet);
}

static bool feed(struct sheet *sheet, const char *line)
{
    size_t length = strlen(line);
    sheet->line++;
    bool is_plain = !strpbrk(line, sheet->delimiter == '\t' ? "\" \r" : "\" \r\t");
    if (is_plain && !sheet->is_in_quotes && sheet->delimiter != ' ') {
        split_plain(sheet, line, length);
        return true;
    }
    for (const char *quote = line; (quote = strchr(quote, '"')); quote++)
        sheet->is_in_quotes = !sheet->is_in_quotes;
    return csv_parse(&sheet->parser, line, length, take_cell, take_row, sheet) == length &&
           csv_parse(&sheet->parser, "\n", 1, take_cell, take_row, sheet) == 1;
}

static size_t filled_count(const struct strings *cells)
{
    size_t count = cells->count;
    while (count && !cells->items[count - 1])
        count--;
    return count;
}

/*
 * A heading is text throughout, and as wide as the row below it. Only its first cell may be empty.
 */
static bool is_heading(const struct reading *reading, const struct sheet_rows *rows, size_t at)
{
    const struct strings *cells = &rows->items[at].cells, *keys = &reading->options.keys;
    size_t count = filled_count(cells), named = 0;
    for (size_t i = 0; i < count; i++) {
        struct figure figure = figure_read(cells->items[i], DECIMAL_UNKNOWN);
        if (figure.kind >= FIGURE_AMBIGUOUS && !*figure.rest && !keys->count)
            return false;
        named += cells->items[i] != NULL;
    }
    for (size_t i = 0; i < keys->count; i++)
        if (strings_contain(cells, keys->items[i]))
            return true;
    const struct strings *below = at + 1 < rows->count ? &rows->items[at + 1].cells : NULL;
    bool has_figure = false;
    for (size_t i = 0; below && i < below->count; i++)
        has_figure |= figure_read(below->items[i], DECIMAL_UNKNOWN).kind >=
                      (i < count ? FIGURE_ABSENT : FIGURE_NUMBER + 1);
    return below && has_figure && named + 1 >= count && (named > 1 || filled_count(below) == 1) &&
           below->count >= count && filled_count(below) <= count;
}

static size_t find_heading(const struct reading *reading, const struct sheet_rows *rows)
{
    size_t at = 0;
    while (at < rows->count && !is_heading(reading, rows, at))
        at++;
    return at;
}

/* The delimiter under which most cells stand in rows as wide as the heading. */
static char choose_delimiter(const struct reading *reading, struct sheet *sheet)
{
    const char *asked = reading->options.delimiter;
    char best = ',';
    size_t best_score = 0;
    for (const char *candidate = "\t;,| ";
         !asked && *candidate && (*candidate != ' ' || !best_score); candidate++) {
        restart(sheet, *candidate);
        for (size_t i = 0; i < MIN(sheet->held.count, TRIAL_LINES); i++)
            if (!feed(sheet, sheet->held.items[i]))
                break;
        size_t at = reading->options.columns.count ? 0 : find_heading(reading, &sheet->rows),
               score = 0;
        size_t width = reading->options.columns.count ? reading->options.columns.count
                       : at < sheet->rows.count       ? sheet->rows.items[at].cells.count
                                                      : 0;
        for (; at < sheet->rows.count; at++)
            score +=
                sheet->rows.items[at].cells.count == width && width > 1 ? width + TRIAL_LINES : 0;
        best = score > best_score ? *candidate : best;
        best_score = MAX(score, best_score);
    }
    return !asked ? best : text_equal(asked, "tab") || text_equal(asked, "\\t") ? '\t' : *asked;
}

static enum decimal_sign find_decimal(const struct reading *reading, const struct sheet *sheet,
                                      const struct sheet_rows *rows)
{
    size_t votes[DECIMAL_COMMA + 1] = {0};
    for (size_t column = 0; column < sheet->headings.count; column++) {
        size_t own[DECIMAL_COMMA + 1] = {0};
        bool numeric = !strings_contain(&reading->options.keys, sheet->headings.items[column]);
        for (size_t i = 0; numeric && i < rows->count; i++) {
            struct figure figure =
                figure_read(sheet_cell(&rows->items[i], column), DECIMAL_UNKNOWN);
            numeric = figure.kind == FIGURE_ABSENT ||
                      (figure.kind != FIGURE_NONE &&
                       (!*figure.rest || *figure.rest == '%' || unit_is_known(figure.rest)));
            own[figure.sign]++;
        }
        votes[DECIMAL_POINT] += numeric ? own[DECIMAL_POINT] : 0;
        votes[DECIMAL_COMMA] += numeric ? own[DECIMAL_COMMA] : 0;
    }
    return !votes[DECIMAL_POINT] == !votes[DECIMAL_COMMA] ? DECIMAL_UNKNOWN
           : votes[DECIMAL_POINT]                         ? DECIMAL_POINT
                                                          : DECIMAL_COMMA;
}

static bool is_data(struct reading *reading, const struct sheet *sheet, const struct sheet_row *row)
{
    const struct strings *cells = &row->cells;
    bool repeats_heading = true;
    for (size_t i = 0; i < sheet->headings.count && repeats_heading; i++)
        repeats_heading = i < cells->count && text_equal(cells->items[i] ? cells->items[i] : "",
                                                         sheet->headings.items[i]);
    bool remark = sheet->headings.count > 1 && filled_count(cells) == 1 && cells->items[0] &&
                  (reading->in_campaign || *cells->items[0] == '#' || cells->count > 1);
    if (remark && cells->count > 1 &&
        figure_read(cells->items[0], DECIMAL_UNKNOWN).kind >= FIGURE_AMBIGUOUS)
        return true;
    if (remark)
        reading_omit(reading, "lines with nothing but a remark", cells->items[0]);
    return !repeats_heading && !remark;
}

static void keep_data(struct reading *reading, struct sheet *sheet, size_t first)
{
    size_t kept = 0;
    for (size_t i = first; i < sheet->rows.count; i++)
        if (is_data(reading, sheet, &sheet->rows.items[i]))
            sheet->rows.items[kept++] = sheet->rows.items[i];
    sheet->rows.count = kept;
}

static bool pass_rows(struct reading *reading, struct sheet *sheet, struct error *error)
{
    size_t width = sheet->headings.count, line = reading->line_number;
    for (size_t i = 0; i < sheet->rows.count; i++, arena_reset(&reading->scratch)) {
        const struct strings *cells = &sheet->rows.items[i].cells;
        reading->line_number = sheet->rows.items[i].line;
        if (cells->count < width || filled_count(cells) > width)
            return error_set(
                error, "the row has %zu cells where the heading has %zu; %s", cells->count, width,
                cells->count < width ? "it may have been cut short"
                                     : "put quotes around cells that hold the delimiter");
        if (!sheet->row(reading, cells->items, error))
            return false;
    }
    reading->line_number = line;
    if (sheet->rows.count && !sheet->current.cells.count)
        arena_reset(&sheet->cell_arena);
    sheet->rows.count = 0;
    return true;
}

static bool report_quote(struct reading *reading, struct error *error)
{
    reading->line_number = ((struct sheet *)reading->state)->line;
    return error_set(error, "a quote is out of place or never closed; put quotes around the cell, "
                            "and double those inside it");
}

static bool begin(struct reading *reading, struct sheet *sheet, struct error *error)
{
    restart(sheet, choose_delimiter(reading, sheet));
    sheet->streaming = true;
    for (size_t i = 0; i < sheet->held.count; i++)
        if (!feed(sheet, sheet->held.items[i]))
            return report_quote(reading, error);
    size_t at = reading->options.columns.count ? 0 : find_heading(reading, &sheet->rows);
    if (at == sheet->rows.count) {
        reading->line_number = at ? sheet->rows.items[0].line : 1;
        return reading->in_campaign || error_set(error,
                                                 "no heading with a row of numbers below it was "
                                                 "found; for a table without one, give %s",
                                                 reading_setting(reading, "columns", "NAME,NAME"));
    }
    const struct strings *headings =
        reading->options.columns.count ? &reading->options.columns : &sheet->rows.items[at].cells;
    if (headings->count > COLUMN_LIMIT)
        return error_set(error, "the table has more columns than the limit of %d", COLUMN_LIMIT);
    for (size_t i = 0; i < filled_count(headings); i++)
        strings_add(&reading->arena, &sheet->headings,
                    arena_text(&reading->arena, headings->items[i] ? headings->items[i] : ""));
    for (size_t i = 0; i < at; i++)
        reading_omit(reading, "lines above the heading", sheet->rows.items[i].cells.items[0]);
    size_t line = reading->line_number;
    reading->line_number = sheet->rows.items[at].line;
    keep_data(reading, sheet, at + !reading->options.columns.count);
    sheet->decimal = reading->options.decimal ? decimal_sign_named(reading->options.decimal)
                                              : find_decimal(reading, sheet, &sheet->rows);
    if (!sheet->begin(reading, &sheet->rows, error))
        return false;
    reading->line_number = line;
    return pass_rows(reading, sheet, error);
}

/* A rule under the heading, or the fence around a block of Markdown. */
static bool is_decoration(const char *line)
{
    bool may_be_rule = !line[strspn(line, "-=:|+ ")];
    return (may_be_rule && (strstr(line, "---") || strstr(line, "==="))) || text_after(line, "```");
}

bool sheet_read_line(struct reading *reading, char *line, struct error *error)
{
    struct sheet *sheet = reading->state;
    if (strlen(line) > RECORD_VALUE_LIMIT)
        return error_set(error, "the line is longer than the limit of 1 MiB for a row");
    if (is_decoration(line) && !sheet->is_in_quotes)
        *line = '\0';
    if (!sheet->streaming) {
        strings_add(&reading->arena, &sheet->held,
                    !sheet->held.count && text_after(line, "sep=")
                        ? ""
                        : arena_text(&reading->arena, line));
        sheet->held_bytes += strlen(line);
        return (sheet->held.count < HELD_LINES && sheet->held_bytes < HELD_BYTES) ||
               begin(reading, sheet, error);
    }
    if (!sheet->headings.count)
        return true;
    if (!feed(sheet, line) || csv_get_buffer_size(&sheet->parser) > 4 * BLOCK_SIZE)
        return report_quote(reading, error);
    keep_data(reading, sheet, 0);
    return pass_rows(reading, sheet, error);
}

bool sheet_finish(struct reading *reading, struct error *error)
{
    struct sheet *sheet = reading->state;
    return (sheet->streaming || begin(reading, sheet, error)) &&
           (csv_fini(&sheet->parser, NULL, NULL, NULL) == 0 || report_quote(reading, error));
}

void sheet_release(struct reading *reading)
{
    struct sheet *sheet = reading->state;
    if (sheet->has_parser)
        csv_free(&sheet->parser);
    free(sheet->rows.items);
    arena_release(&sheet->cell_arena);
}

struct splitting {
    struct arena *arena;
    struct strings cells;
};

static void take_split_cell(void *bytes, size_t size, void *context)
{
    struct splitting *splitting = context;
    strings_add(splitting->arena, &splitting->cells,
                size ? arena_bytes(splitting->arena, bytes, size) : "");
}

struct strings sheet_split(struct arena *arena, const char *line, char delimiter)
{
    struct splitting splitting = {.arena = arena};
    struct csv_parser parser;
    size_t length = strlen(line);
    if (csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI) != 0)
        memory_exhausted();
    csv_set_delim(&parser, (unsigned char)delimiter);
    csv_set_space_func(&parser, is_space);
    bool is_whole = csv_parse(&parser, line, length, take_split_cell, NULL, &splitting) == length &&
                    csv_fini(&parser, take_split_cell, NULL, &splitting) == 0;
    csv_free(&parser);
    return is_whole ? splitting.cells : (struct strings){0};
}
