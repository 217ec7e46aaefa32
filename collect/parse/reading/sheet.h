/*
 * CSV as people save it. The first lines are held back to find the delimiter, the heading and the
 * decimal sign; from then on it streams.
 */
#ifndef PB_READING_SHEET_H
#define PB_READING_SHEET_H

#include <csv.h>

#include "collect/parse/reading/figures.h"
#include "collect/parse/reading/reading.h"

/* NULL is a bare field, and "" one that was quoted. */
struct sheet_row {
    struct strings cells;
    size_t line;
};

/* NULL also where the row is too short. */
static inline const char *sheet_cell(const struct sheet_row *row, size_t column)
{
    return column < row->cells.count ? row->cells.items[column] : NULL;
}

struct sheet_rows {
    LIST_OF(struct sheet_row);
};

/* It is the start of its format's state. */
struct sheet {
    /*
     * Set by the format before the first line. `begin` sees the rows that were held back, which
     * then go to `row`.
     */
    bool (*begin)(struct reading *reading, const struct sheet_rows *first, struct error *error);
    bool (*row)(struct reading *reading, const char *const *cells, struct error *error);

    struct strings headings;
    char delimiter;
    enum decimal_sign decimal;

    /* Private. */
    bool streaming, has_parser, is_in_quotes;
    struct strings held;
    size_t held_bytes, line;
    struct csv_parser parser;
    struct arena cell_arena;
    struct sheet_row current;
    struct sheet_rows rows;
};

bool sheet_read_line(struct reading *reading, char *line, struct error *error);
bool sheet_finish(struct reading *reading, struct error *error);
void sheet_release(struct reading *reading);

/* The cells of one line that a program wrote. None if its quotes are out of place. */
struct strings sheet_split(struct arena *arena, const char *line, char delimiter);

#endif
