#include "collect/parse/described/table.h"

#include <csv.h>

#include "store/lib/record/record.h"

struct line {
    const char *text;
    size_t length;
};

struct splitting {
    struct arena *arena;
    struct strings cells;
};

static struct line line_at(const char *text, const char *end)
{
    const char *feed = memchr(text, '\n', (size_t)(end - text));
    return (struct line){.text = text, .length = (size_t)((feed ? feed : end) - text)};
}

static char commonest_delimiter(struct line heading)
{
    char best = ',';
    size_t best_count = 0;
    for (const char *candidate = "|\t;,"; *candidate; candidate++) {
        size_t count = 0;
        for (size_t i = 0; i < heading.length; i++)
            count += heading.text[i] == *candidate;
        best = count > best_count ? *candidate : best;
        best_count = MAX(count, best_count);
    }
    return best;
}

static void take_cell(void *bytes, size_t size, void *context)
{
    struct splitting *splitting = context;
    strings_add(splitting->arena, &splitting->cells,
                text_trim(arena_bytes(splitting->arena, size ? bytes : "", size)));
}

/* Not strictly, since programs do not double the quotes in their cells. */
static struct strings split(struct arena *arena, struct line line, char delimiter)
{
    struct splitting splitting = {.arena = arena};
    struct csv_parser parser;
    if (csv_init(&parser, 0) != 0)
        memory_exhausted();
    csv_set_delim(&parser, (unsigned char)delimiter);
    if (delimiter == '|')
        csv_set_quote(&parser, '\0');
    if (csv_parse(&parser, line.text, line.length, take_cell, NULL, &splitting) != line.length)
        memory_exhausted();
    csv_fini(&parser, take_cell, NULL, &splitting);
    csv_free(&parser);
    return splitting.cells;
}

/* A rule under the heading, or a row that only parts two groups. */
static bool is_ornament(struct line line)
{
    for (size_t i = 0; i < line.length; i++)
        if (!strchr("|-:+= \t,;\"", line.text[i]))
            return false;
    return true;
}

static void add_row(struct printed_table *table, const struct strings *headings,
                    const struct strings *cells, const char *place)
{
    struct json_object *row = json_object_new_object();
    if (!row || json_object_array_add(table->rows, row) != 0)
        memory_exhausted();
    json_object_set_userdata(row, (void *)place, NULL);
    for (size_t i = 0; i < MIN(headings->count, cells->count); i++) {
        if (!*headings->items[i] || !*cells->items[i])
            continue;
        struct json_object *cell = json_object_new_string(cells->items[i]);
        if (!cell || json_object_object_add(row, headings->items[i], cell) != 0)
            memory_exhausted();
    }
}

static size_t filled_count(const struct strings *cells)
{
    size_t count = cells->count;
    while (count && !*cells->items[count - 1])
        count--;
    return count;
}

static bool read_rows(struct pattern *heading, struct line first, const char *end,
                      struct printed_table *table, struct error *error)
{
    SCOPED(arena) arena = {0}, scratch = {0};
    char delimiter = commonest_delimiter(first);
    struct strings headings = split(&arena, first, delimiter);
    bool proven[DECIMAL_COMMA + 1] = {0};
    if (headings.count > RECORD_KEYS_LIMIT)
        return error_set(error, "the table has more columns than the limit of %d",
                         RECORD_KEYS_LIMIT);
    for (table->end = first.text + first.length; table->end < end; arena_reset(&scratch)) {
        struct line line = line_at(table->end + 1, end);
        struct strings cells = split(&scratch, line, delimiter);
        if (pattern_search(heading, line.text, line.length, 0) > 0)
            break;
        table->end = line.text + line.length;
        /* Log lines may come between the rows. */
        if (is_ornament(line) || 2 * cells.count <= headings.count)
            continue;
        if (cells.count < headings.count || filled_count(&cells) > headings.count) {
            table->end = line.text;
            return error_set(error, "the row has %zu cells where the heading has %zu%s",
                             cells.count, headings.count,
                             cells.count < headings.count ? "; it may have been cut short" : "");
        }
        FOR_EACH (cell, &cells)
            proven[figure_read(*cell, DECIMAL_UNKNOWN).sign] = true;
        add_row(table, &headings, &cells, line.text);
    }
    if (proven[DECIMAL_POINT] != proven[DECIMAL_COMMA])
        table->decimal = proven[DECIMAL_POINT] ? DECIMAL_POINT : DECIMAL_COMMA;
    return true;
}

bool table_find(struct pattern *heading, const char *text, size_t length,
                struct printed_table *table, struct error *error)
{
    size_t start, end;
    *table = (struct printed_table){.end = text};
    int found = pattern_search_valid(heading, text, length, 0);
    if (found < 0)
        return error_set(error, "the regular expression for the heading takes too many steps");
    if (!found || !pattern_group(heading, 0, &start, &end) || start == length)
        return true;
    while (start && text[start - 1] != '\n')
        start--;
    table->start = text + start;
    table->rows = json_object_new_array();
    if (!table->rows)
        memory_exhausted();
    return read_rows(heading, line_at(text + start, text + length), text + length, table, error);
}

const char *table_row_place(struct json_object *row)
{
    return json_object_is_type(row, json_type_object) ? json_object_get_userdata(row) : NULL;
}
