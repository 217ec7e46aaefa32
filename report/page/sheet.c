#include "report/page/sheet.h"

#include "store/lib/notation/number.h"

const struct table *page_exact_table(struct page *page, view_function *view)
{
    struct arena *arena = page->arena;
    struct specification *spec = arena_new(arena, 1, sizeof *spec);
    struct selection *selection = arena_new(arena, 1, sizeof *selection);
    struct result *result = arena_new(arena, 1, sizeof *result);
    struct tables tables = {0};
    *spec = *page->selection->spec;
    spec->table.exact = true;
    *selection = *page->selection;
    selection->spec = spec;
    *result = *page->result;
    result->selection = result->contrasts.selection = result->history.selection = selection;
    return view(result, &tables, page->error) ? tables.items : NULL;
}

static void add_columns(struct page *page, struct strbuf *json, const struct sheet *sheet)
{
    struct strings keys = {0}, names = {0};
    FOR_EACH (key, sheet->keys)
        strings_add(page->arena, &keys, page_key_name(page->arena, *key));
    strings_add(page->arena, &keys, "metric");
    FOR_EACH (column, &sheet->exact->columns)
        strings_add(page->arena, &names, column->name);
    json_add_strings_member(json, "keys", &keys);
    json_add_strings_member(json, "columns", &names);
    json_open(json, "headings", '[');
    for (size_t i = 0; i < sheet->column_count; i++) {
        if (sheet->columns[i].attached)
            continue;
        json_open(json, NULL, '{');
        json_add_text_member(json, "title", sheet->columns[i].name);
        json_add_true_member(json, "isNumeric", sheet->columns[i].numeric);
        strbuf_add_char(json, '}');
    }
    strbuf_add_char(json, ']');
}

static void add_exact_cells(struct strbuf *json, const struct cell *cells, size_t count)
{
    json_open(json, NULL, '[');
    for (size_t i = 0; i < count; i++) {
        json_add_separator(json);
        if (cells[i].has_number)
            json_add_number(json, cells[i].number);
        else if (cells[i].text)
            json_add_string(json, cells[i].text);
        else
            strbuf_add(json, "null");
    }
    strbuf_add_char(json, ']');
}

/* Its text, the number by which it sorts, its tone and its small print; the last two if needed. */
static void add_cell(struct strbuf *json, struct arena *scratch, const struct cell *cell,
                     const char *detail)
{
    const char *text = cell->text ? cell->text : "";
    json_open(json, NULL, '[');
    json_add_string(json, cell->unit ? arena_format(scratch, "%s %s", text, cell->unit) : text);
    strbuf_add_char(json, ',');
    if (cell->has_number)
        json_add_number(json, cell->number);
    else
        strbuf_add(json, "null");
    if (cell->tone || detail)
        strbuf_format(json, ",%d", (int)cell->tone);
    if (detail) {
        strbuf_add_char(json, ',');
        json_add_string(json, detail);
    }
    strbuf_add_char(json, ']');
}

static void add_cells(struct strbuf *json, struct arena *scratch, const struct sheet *sheet,
                      const struct cell *cells)
{
    json_open(json, NULL, '[');
    for (size_t i = 0; i < sheet->column_count; i++) {
        bool has_detail = i + 1 < sheet->column_count && sheet->columns[i + 1].attached;
        if (!sheet->columns[i].attached)
            add_cell(json, scratch, &cells[i], has_detail ? cells[i + 1].text : NULL);
    }
    strbuf_add_char(json, ']');
}

static void add_row(struct page *page, struct strbuf *json, const struct sheet *sheet, size_t index,
                    struct arena *scratch)
{
    struct table_line exact = table_get_line(sheet->exact, index, scratch);
    struct sheet_row row = {.cells = arena_new(scratch, sheet->column_count, sizeof *row.cells)};
    sheet->fill(sheet->context, index, scratch, &row);
    strbuf_add(json, index ? ",\n[" : "\n[");
    add_exact_cells(json, exact.cells, sheet->exact->columns.count);
    add_cells(json, scratch, sheet, row.cells);
    json_open(json, NULL, '[');
    for (size_t i = 0; i < COUNT_OF(row.groups); i++) {
        if (!row.groups[i])
            continue;
        json_add_separator(json);
        strbuf_add_integer(json, (int64_t)origins_of(&page->origins, row.groups[i]));
    }
    strbuf_format(json, "],%d", row.has_failed);
    if (row.link) {
        strbuf_add_char(json, ',');
        json_add_string(json, row.link);
    }
    strbuf_add_char(json, ']');
}

void page_add_sheet(struct page *page, const struct sheet *sheet)
{
    SCOPED(strbuf) json = {0};
    SCOPED(arena) scratch = {0};
    page_start_data(page, sheet->id);
    strbuf_add_char(&json, '{');
    add_columns(page, &json, sheet);
    json_open(&json, "rows", '[');
    for (size_t i = 0; i < sheet->exact->lines.count; i++) {
        add_row(page, &json, sheet, i, &scratch);
        page_pass_data(page, &json);
    }
    strbuf_add(&json, "]}");
    page_end_data(page, &json);
}
