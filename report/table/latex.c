/* A booktabs tabular for each table, to \input inside a float. Sentences become comments. */
#include <ctype.h>

#include "report/table/table.h"
#include "report/table/tex.h"
#include "store/lib/base/utf8.h"

static void add_comment(struct strbuf *out, const char *text)
{
    if (!text)
        return;
    strbuf_add(out, "% ");
    utf8_add_visible(out, text);
    strbuf_add_char(out, '\n');
}

void latex_add_cell(struct strbuf *out, const struct cell *cell)
{
    const char *text = cell->text;
    if (!text)
        return;
    bool bold = cell->tone == TONE_BEST;
    strbuf_add(out, bold ? "\\textbf{" : "");
    if (cell->has_number && text[0] == '-' && isdigit((unsigned char)text[1])) {
        strbuf_add(out, "$-$");
        text++;
    }
    tex_add_text(out, text);
    if (cell->unit && *cell->unit) {
        strbuf_add(out, text_equal(cell->unit, "%") ? "" : "\\,");
        tex_add_text(out, cell->unit);
    }
    strbuf_add(out, bold ? "}" : "");
}

static void add_heading(const struct table *table, bool has_title, struct strbuf *out)
{
    const char *edge = table->fits_column ? "@{}" : "";
    strbuf_format(out, "\\begin{tabular}{%s", edge);
    FOR_EACH (column, &table->columns) {
        strbuf_add(out, column->attached ? "@{\\ }" : "");
        strbuf_add_char(out, column->numeric ? 'r' : 'l');
    }
    strbuf_format(out, "%s}\n\\toprule\n", edge);
    if (has_title) {
        strbuf_format(out, "\\multicolumn{%zu}{l}{\\emph{", table->columns.count);
        tex_add_text(out, table->title);
        strbuf_add(out, "}} \\\\\n");
    }
    for (size_t at = 0, end; at < table->columns.count; at = end) {
        end = table_span_end(table, at);
        strbuf_add(out, at ? " & " : "");
        if (end - at > 1)
            strbuf_format(out, "\\multicolumn{%zu}{c}{", end - at);
        tex_add_text(out, table->columns.items[at].name);
        strbuf_add(out, end - at > 1 ? "}" : "");
    }
    strbuf_add(out, " \\\\\n\\midrule\n");
}

/* Tries each setting in turn, while the table is wider than the line. */
static void add_fitting(struct strbuf *out)
{
    static const char *const settings[] = {"\\setlength{\\tabcolsep}{3pt}", "\\small",
                                           "\\footnotesize", "\\scriptsize"};
    strbuf_add(out, "}\\sbox0{\\permbenchtable}%\n");
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        strbuf_format(out, "\\ifdim\\wd0>\\linewidth %s\\sbox0{\\permbenchtable}\\fi\n",
                      settings[i]);
    strbuf_add(out, "\\usebox0\\endgroup\n");
}

/* The only table of a float leaves its title to the caption. */
static void write_table(const struct table *table, bool is_alone, struct table_output *output)
{
    struct strbuf *out = &output->text;
    SCOPED(arena) scratch = {0};
    bool has_title = table->title && !(is_alone && table->fits_column);
    add_comment(out, has_title ? NULL : table->title);
    add_comment(out, table->subtitle);
    if (table->fits_column)
        strbuf_add(out, "\\noindent\\begingroup\\def\\permbenchtable{%\n");
    add_heading(table, has_title, out);
    for (size_t index = 0; index < table->lines.count; index++) {
        struct table_line line = table_get_line(table, index, &scratch);
        if (line.starts_block && index > 0)
            strbuf_add(out, line.starts_totals ? "\\midrule\n" : "\\addlinespace\n");
        for (size_t at = 0; at < table->columns.count; at++) {
            strbuf_add(out, at ? " & " : "");
            latex_add_cell(out, &line.cells[at]);
        }
        strbuf_add(out, " \\\\\n");
        table_output_pass_on(output);
    }
    strbuf_add(out, "\\bottomrule\n\\end{tabular}");
    strbuf_add(out, table->fits_column ? "%\n" : "\n");
    if (table->fits_column)
        add_fitting(out);
}

static void write_latex(const struct tables *tables, struct table_output *output)
{
    add_comment(&output->text, "Needs \\usepackage{booktabs}.");
    add_comment(&output->text, tables->headline);
    for (size_t i = 0; i < tables->count; i++) {
        strbuf_add(&output->text, i ? "\n\\medskip\n" : "");
        write_table(&tables->items[i], tables->count == 1, output);
    }
    for (size_t i = 0; i < tables->notes.count; i++)
        add_comment(&output->text, tables->notes.items[i]);
}

const struct table_format latex_format = {"latex", false, write_latex};
