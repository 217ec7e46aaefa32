#include "report/table/table.h"

#include <math.h>
#include <unistd.h>

#include "report/table/tex.h"
#include "store/lib/system/message.h"

enum { DEFAULT_WIDTH = 100, LEAST_WIDTH = 40, PASS_ON_SIZE = 64 * 1024 };

static const struct table_format *const formats[] = {
    &terminal_format, &csv_format, &json_format, &markdown_format, &latex_format,
};

struct cell cell_text(const char *text)
{
    return (struct cell){.text = text};
}

struct cell cell_number(double number)
{
    return isfinite(number) ? (struct cell){.number = number, .has_number = true}
                            : (struct cell){0};
}

void table_add_column(struct arena *arena, struct table *table, struct column column)
{
    *list_add(arena, &table->columns) = column;
}

struct table_line *table_add_line(struct arena *arena, struct table *table)
{
    struct table_line *line = list_add(arena, &table->lines);
    line->cells = arena_new(arena, table->columns.count, sizeof *line->cells);
    return line;
}

struct table_line table_get_line(const struct table *table, size_t index, struct arena *scratch)
{
    arena_reset(scratch);
    if (!table->make_line)
        return table->lines.items[index];
    struct table_line line = {arena_new(scratch, table->columns.count, sizeof *line.cells)};
    table->make_line(table->context, index, scratch, &line);
    return line;
}

size_t table_span_end(const struct table *table, size_t column)
{
    do
        column++;
    while (column < table->columns.count && table->columns.items[column].attached);
    return column;
}

/* A failed write stays in the stream's error flag, which is checked before the program exits. */
static void pass_on_all(struct table_output *output)
{
    fwrite(strbuf_text(&output->text), 1, output->text.length, output->file);
    if (output->text.length > 0)
        strbuf_set_length(&output->text, 0);
}

void table_output_pass_on(struct table_output *output)
{
    if (output->file && output->text.length >= PASS_ON_SIZE)
        pass_on_all(output);
}

const struct table_format *table_format_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (text_equal(name, formats[i]->name))
            return formats[i];
    return &terminal_format;
}

void tables_print(const struct tables *tables, const struct table_layout *layout)
{
    size_t columns = terminal_columns(STDOUT_FILENO);
    SCOPED(arena) arena = {0};
    bool is_latex = table_format_named(layout->format) == &latex_format;
    struct table_output output = {
        .file = is_latex ? NULL : stdout, /* LaTeX is first searched for what it cannot print */
        .width = columns >= LEAST_WIDTH ? columns : DEFAULT_WIDTH,
        .color = terminal_takes_color(STDOUT_FILENO),
        .verbatim = layout->verbatim,
    };
    table_format_named(layout->format)->write(tables, &output);
    const char *foreign = is_latex ? tex_warning(&arena, strbuf_text(&output.text)) : NULL;
    output.file = stdout;
    pass_on_all(&output);
    strbuf_release(&output.text);
    /* Warnings that follow on standard error must not overtake the table. */
    fflush(stdout);
    if (foreign)
        message_warning("%s", foreign);
}
