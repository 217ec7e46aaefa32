/*
 * Tables and their formats. A report builds one of two kinds. For an exact format (CSV, JSON) it is
 * a single table of plain text and unscaled numbers. For people (terminal, Markdown, LaTeX) it is
 * any number of titled tables, whose numbers are already text; see digits.h. Tables borrow their
 * text, and each format escapes it.
 */
#ifndef PB_TABLE_TABLE_H
#define PB_TABLE_TABLE_H

#include <stdio.h>

#include "report/spec/specification.h"

enum tone { TONE_PLAIN, TONE_BEST, TONE_GOOD, TONE_BAD, TONE_DOUBTFUL, TONE_FAINT };

/* A zeroed cell is absent. */
struct cell {
    const char *text;
    const char *unit; /* follows the text, aligned with the column's other units; may be NULL */
    double number;    /* in base units: what exact formats print, and what a page sorts by */
    bool has_number;
    enum tone tone;
};

struct column {
    const char *name;
    bool numeric;  /* aligned to the right */
    bool is_key;   /* names the line, so it stands first in each part of a wide table */
    bool attached; /* belongs to the column before it, like an interval to its value */
};

struct table_line {
    struct cell *cells; /* one for each column */
    bool starts_block;  /* set apart from the line above */
    bool starts_totals; /* and by a rule, where the format has rules */
};

struct table {
    const char *title, *subtitle; /* may be NULL */
    bool fits_column;             /* LaTeX sets it tighter and smaller until it does */
    LIST(struct column) columns;
    LIST(struct table_line) lines;
    /*
     * A long table holds no lines. It sets lines.count, and this makes each one when it is needed,
     * from absent cells. Each pass takes them in order. Its text may live in `scratch`.
     */
    void (*make_line)(void *context, size_t index, struct arena *scratch, struct table_line *line);
    void *context;
};

/* A note that starts with this is a command to copy, and is neither wrapped nor escaped. */
#define COMMAND_INDENT "    "

/* What a report prints. Exact formats print the first table's columns and lines, and no more. */
struct tables {
    const char *headline; /* a sentence that stands first, or NULL */
    enum tone headline_tone;
    LIST_OF(struct table);
    struct strings notes; /* sentences that stand last */
    /* If set, Markdown shows only the first tables and notes, and folds the rest under this text.
     */
    const char *fold;
    size_t open_tables, open_notes;
};

struct cell cell_text(const char *text);
/* Absent unless the number is finite. */
struct cell cell_number(double number);

void table_add_column(struct arena *arena, struct table *table, struct column column);
/* Adds a line of absent cells, once all columns are there. */
struct table_line *table_add_line(struct arena *arena, struct table *table);
/* A line of either kind of table. Resets `scratch`, in which a made line lives. */
struct table_line table_get_line(const struct table *table, size_t index, struct arena *scratch);
/* The first column after this one that is not attached to it. */
size_t table_span_end(const struct table *table, size_t column);

/* Where a format writes. Zeroed, it gathers everything in `text`. */
struct table_output {
    struct strbuf text;
    FILE *file;    /* if set, the text is passed on to it as it grows */
    size_t width;  /* columns to fit on a terminal; 0 for no limit */
    bool color;    /* on a terminal */
    bool verbatim; /* in CSV: leave text that looks like a formula as it is */
};

struct table_format {
    const char *name;
    bool exact;
    void (*write)(const struct tables *tables, struct table_output *output);
};

extern const struct table_format terminal_format, csv_format, json_format, markdown_format,
    latex_format;

/* latex.c: a cell as it stands in a table, for the text of a paper. */
void latex_add_cell(struct strbuf *out, const struct cell *cell);

/* For formats, after each line. */
void table_output_pass_on(struct table_output *output);

const struct table_format *table_format_named(const char *name);
/* Prints to standard output. */
void tables_print(const struct tables *tables, const struct table_layout *layout);

#endif
