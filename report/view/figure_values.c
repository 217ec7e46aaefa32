/* The values that a figure draws, as a table: its keys, and the numbers of its kind of chart. */
#include "report/view/keyed.h"
#include "report/view/view.h"

struct value_columns {
    struct strings keys, numbers;
    bool has_aliases;
};

static struct value_columns find_columns(const struct figure *figure)
{
    struct value_columns columns = {0};
    FOR_EACH (panel, &figure->panels) {
        FOR_EACH (drawn, &panel->values) {
            columns.has_aliases |= drawn->stands_for != NULL;
            FOR_EACH (key, &drawn->keys)
                strings_add_once(figure->arena, &columns.keys, key->name);
            FOR_EACH (number, &drawn->numbers)
                strings_add_once(figure->arena, &columns.numbers, number->name);
        }
    }
    return columns;
}

static void fill_line(const struct value_columns *columns, const struct drawn *drawn,
                      struct cell *cell)
{
    FOR_EACH (key, &columns->keys)
        *cell++ = cell_text(pairs_get(&drawn->keys, *key));
    *cell++ = cell_text(drawn->metric);
    *cell++ = cell_text(drawn->unit);
    FOR_EACH (number, &drawn->numbers)
        cell[strings_place(&columns->numbers, number->name)] = cell_number(number->value);
    cell[columns->numbers.count] = cell_text(drawn->note);
    if (columns->has_aliases)
        cell[columns->numbers.count + 1] = cell_text(drawn->stands_for);
}

void figure_add_csv(const struct figure *figure, struct strbuf *csv)
{
    struct arena *arena = figure->arena;
    struct value_columns columns = find_columns(figure);
    struct strings names = STRINGS("metric", "unit");
    strings_add_all(arena, &names, &columns.numbers);
    strings_add(arena, &names, "note");
    if (columns.has_aliases)
        strings_add(arena, &names, "stands_for");

    struct tables tables = {0};
    struct table *table = list_add(arena, &tables);
    add_exact_columns(arena, table, &columns.keys, &names);
    FOR_EACH (panel, &figure->panels)
        FOR_EACH (drawn, &panel->values)
            fill_line(&columns, drawn, table_add_line(arena, table)->cells);

    struct table_output output = {.text = *csv};
    csv_format.write(&tables, &output);
    *csv = output.text;
}
