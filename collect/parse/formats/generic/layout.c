#include "collect/parse/formats/generic/layout.h"

#include <ctype.h>

#include "collect/parse/formats/generic/guessing.h"
#include "collect/parse/formats/generic/sweeps.h"
#include "collect/parse/text/naming.h"
#include "store/lib/notation/csv.h"
#include "store/lib/notation/number.h"

static const char *const use_names[USE_COUNT] = {[USE_BENCHMARK] = "benchmark",
                                                 "target",
                                                 "host",
                                                 "build",
                                                 "batch",
                                                 "round",
                                                 "date",
                                                 "status",
                                                 "role",
                                                 "metric",
                                                 "value",
                                                 "unit"};

const char *layout_find_margin(const char *text)
{
    const char *sign = strstr(text, "±");
    return sign ? sign : strstr(text, "+/-");
}

static bool is_numeric(const struct sheet_rows *rows, size_t column)
{
    size_t numbers = 0, others = 0;
    FOR_EACH (row, rows) {
        struct figure figure = figure_read(sheet_cell(row, column), DECIMAL_UNKNOWN);
        bool number = figure.kind >= FIGURE_AMBIGUOUS &&
                      (!*figure.rest || text_equal(figure.rest, "%") ||
                       unit_is_known(figure.rest) || layout_find_margin(figure.rest));
        numbers += number;
        others += !number && figure.kind != FIGURE_ABSENT;
    }
    /* A slip in a column of numbers must be an error, and not make it a key. */
    return numbers >= others;
}

static size_t find_heading(const struct strings *headings, const char *name)
{
    size_t at = word_place(name, headings->items, headings->count);
    return at < headings->count ? at + 1 : 0;
}

static void find_special(struct layout *layout, const struct strings *keys)
{
    const struct strings *headings = &layout->sheet.headings;
    for (size_t use = USE_BENCHMARK; use <= USE_UNIT; use++)
        layout->at[use] = use >= USE_STATUS && strings_contain(keys, use_names[use])
                              ? 0
                              : find_heading(headings, use_names[use]);
    layout->is_summary = layout->at[USE_NAME] && !layout->at[USE_VALUE] &&
                         find_heading(headings, "median") && find_heading(headings, "n");
    if (layout->is_summary)
        layout->at[USE_VALUE] = find_heading(headings, "median");
    if (!layout->at[USE_VALUE])
        layout->at[USE_NAME] = layout->at[USE_UNIT] = 0;
    for (size_t use = USE_BENCHMARK; use <= USE_UNIT; use++)
        if (layout->at[use])
            layout->columns[layout->at[use] - 1].use = (enum use)use;
}

bool layout_is_counter(const char *heading)
{
    static const char *const counters[] = {"",           "run",       "rep",   "repeat",
                                           "repetition", "iteration", "trial", "id",
                                           "index",      "sample",    "#"};
    return WORD_IS_AMONG(heading, counters);
}

static size_t count_among(const struct sheet_rows *rows, size_t column, const char *const *names,
                          size_t count)
{
    size_t found = 0;
    FOR_EACH (row, rows)
        found += strings_contain(&(struct strings){(const char **)names, count},
                                 sheet_cell(row, column));
    return found;
}

/* pb-report's own CSV has its keys before the status, or before the metric. */
static size_t find_end_of_keys(const struct layout *layout, const struct sheet_rows *rows)
{
    const struct strings *headings = &layout->sheet.headings;
    size_t status = layout->at[USE_STATUS];
    if (layout->is_summary)
        return layout->at[USE_NAME];
    if (!text_equal(headings->items[0], "benchmark") || status == headings->count)
        return 0;
    for (size_t at = 1; at + 1 < status; at++)
        if (name_direction(headings->items[at], NULL) && !name_is_given(headings->items[at]) &&
            is_numeric(rows, at))
            return 0;
    return status;
}

static bool holds_only_outcomes(const struct sheet_rows *rows, size_t at, enum outcome_field field)
{
    enum status status;
    FOR_EACH (row, rows) {
        const char *cell = sheet_cell(row, at);
        if (!outcome_in_field(field, cell, &status) &&
            figure_read(cell, DECIMAL_UNKNOWN).kind != FIGURE_ABSENT)
            return false;
    }
    return true;
}

static enum use plain_use(const struct reading *reading, const struct sheet_rows *rows, size_t at,
                          const char *name)
{
    const struct layout *layout = reading->state;
    const struct strings *keys = &reading->options.keys;
    bool is_long = layout->at[USE_NAME], has_numbers = is_numeric(rows, at);
    if (strings_contain(keys, name) ||
        strings_contain(keys, csv_unguard(layout->sheet.headings.items[at])))
        return *name ? USE_KEY : USE_NONE;
    if (layout_is_counter(name))
        return USE_NONE;
    bool is_early = at < layout->end_of_keys;
    if (!is_early && !has_numbers && !reading->in_campaign &&
        holds_only_outcomes(rows, at, layout->columns[at].outcome))
        return USE_OUTCOME;
    if (!keys->count && (is_early || (!layout->is_summary && (is_long || !has_numbers))))
        return USE_KEY;
    return has_numbers && !is_long ? USE_METRIC : USE_NONE;
}

static void classify(struct reading *reading, const struct sheet_rows *rows, size_t at)
{
    struct layout *layout = reading->state;
    struct table_column *column = &layout->columns[at];
    char *name = arena_text(&reading->arena, csv_unguard(layout->sheet.headings.items[at]));
    const char *unit = heading_take_unit(name);
    bool is_named = strings_contain(&reading->options.keys, name);
    if (!is_named && at + 1 >= layout->end_of_keys)
        column->outcome = outcome_field_called(name);
    if (column->use >= USE_HOST && column->use <= USE_DATE)
        column->is_also_key =
            is_named || strings_contain(&reading->options.keys, use_names[column->use]);
    if (column->use == USE_NONE)
        column->use = plain_use(reading, rows, at, name);
    if (column->use == USE_KEY && text_after(name, "key."))
        name += strlen("key.");
    const char *first = rows->count ? sheet_cell(&rows->items[0], at) : NULL;
    if (column->use == USE_KEY && !reading->options.keys.count && name_direction(name, NULL) &&
        !is_numeric(rows, at) && first && isdigit((unsigned char)*first))
        reading_warn(
            reading,
            "a column seems to hold measurements, but not as plain numbers, so it counts as a key",
            name);
    column->seen = arena_new(&reading->arena, 2, sizeof *column->seen);
    column->meaning = guess_meaning(reading, name, unit);
    column->conversion = unit_conversion(arena_text(&reading->arena, column->meaning.unit));
    column->meaning.unit = column->conversion.base;
    column->meaning.converted = conversion_scales(column->conversion);
}

static bool holds_units(const struct sheet_rows *rows, size_t column)
{
    size_t known = 0, others = 0;
    FOR_EACH (row, rows) {
        const char *cell = sheet_cell(row, column);
        known += unit_is_known(cell);
        others += cell && *cell && !unit_is_known(cell);
    }
    return known && known >= others;
}

static bool lacks_unit(const struct reading *reading, const struct table_column *column)
{
    const char *metric = column->meaning.metric;
    bool has_own_unit = column->meaning.unit && !pairs_have(&reading->options.units, metric);
    return column->use == USE_METRIC && !name_is_given(metric) && !has_own_unit;
}

/* Returns whether any metric takes its units from that column. */
static bool lend_units(struct reading *reading, struct layout *layout, size_t giver,
                       bool to_nearest)
{
    const char *field = layout->sheet.headings.items[giver];
    size_t width = layout->sheet.headings.count, measured = 0;
    bool any = false;
    for (size_t i = 0; i < width; i++)
        measured += lacks_unit(reading, &layout->columns[i]);
    for (size_t i = 0; i < width; i++) {
        struct table_column *column = &layout->columns[i];
        const char *metric = column->meaning.metric;
        bool is_only = measured == 1 || (to_nearest && i + 1 == giver);
        if (!lacks_unit(reading, column) || !may_guess_unit(reading, metric) ||
            !field_gives_unit(&reading->scratch, field, metric, is_only))
            continue;
        column->unit_at = giver + 1;
        any = true;
    }
    return any;
}

/* Returns whether the column turns out to hold the units of others. */
static bool take_as_units(struct reading *reading, const struct sheet_rows *rows, size_t at)
{
    struct layout *layout = reading->state;
    struct table_column *column = &layout->columns[at];
    if ((column->use != USE_NONE && column->use != USE_KEY) || !holds_units(rows, at) ||
        strings_contain(&reading->options.keys, column->meaning.metric))
        return false;
    if (!lend_units(reading, layout, at, false) && !lend_units(reading, layout, at, true))
        return false;
    column->use = USE_NONE;
    return true;
}

/* As before the first bar of a Markdown table. */
static bool is_blank(const struct layout *layout, const struct sheet_rows *rows, size_t column)
{
    FOR_EACH (row, rows)
        if (sheet_cell(row, column))
            return false;
    return !*layout->sheet.headings.items[column];
}

static void find_date_order(const struct reading *reading, struct layout *layout,
                            const struct sheet_rows *rows)
{
    layout->date_order = date_order_named(reading->options.dates);
    for (size_t i = 0; layout->at[USE_DATE] && !layout->date_order && i < rows->count; i++) {
        const char *cell = sheet_cell(&rows->items[i], layout->at[USE_DATE] - 1);
        layout->date_order = cell ? date_order_shown(cell) : DATE_ORDER_UNKNOWN;
    }
}

static size_t count_texts(const struct sheet_row *row)
{
    size_t count = 0;
    FOR_EACH (cell, &row->cells) {
        struct figure figure = figure_read(*cell, DECIMAL_UNKNOWN);
        count += figure.kind == FIGURE_NONE;
    }
    return count;
}

static bool check_for_second_table(struct reading *reading, const struct sheet_rows *rows,
                                   struct error *error)
{
    for (size_t i = 1; i + 1 < rows->count; i++) {
        const struct sheet_row *row = &rows->items[i];
        bool follows_gap = row->line > row[-1].line + 1;
        size_t texts = follows_gap ? count_texts(row) : 0;
        if (texts > 1 && texts == row->cells.count && count_texts(row + 1) < row[1].cells.count) {
            reading->line_number = row->line;
            return error_set(error, "a second table with other columns seems to begin here; put "
                                    "each in a file of its own");
        }
    }
    return true;
}

bool layout_read_formatted(const struct layout *layout, const char *cell, double *value)
{
    struct figure figure = figure_read(cell, layout->sheet.decimal);
    double plain;
    *value = figure.value;
    return figure.kind == FIGURE_NUMBER && !*figure.rest &&
           !(number_parse(cell, &plain) && plain == figure.value);
}

/* "0,1" may be a list, so a key is read as a number only where the metrics look alike. */
static void find_formatted_keys(struct layout *layout, const struct sheet_rows *rows)
{
    bool in_metrics = false;
    for (size_t at = 0; at < layout->sheet.headings.count; at++) {
        struct table_column *column = &layout->columns[at];
        bool any = false, all_numbers = true;
        FOR_EACH (row, rows) {
            const char *cell = sheet_cell(row, at);
            double value;
            if (cell && layout_read_formatted(layout, cell, &value))
                any = true;
            else if (cell && *cell)
                all_numbers &= cell[strspn(cell, "-0123456789")] == '\0';
        }
        in_metrics |= any && (column->use == USE_METRIC || column->use == USE_VALUE);
        column->is_formatted = all_numbers && column->use == USE_KEY;
    }
    for (size_t at = 0; at < layout->sheet.headings.count; at++)
        layout->columns[at].is_formatted &= in_metrics;
}

/* A column called status or role may mean something of its own. */
static void check_special(struct layout *layout, const struct sheet_rows *rows)
{
    size_t status = layout->at[USE_STATUS], role = layout->at[USE_ROLE];
    if (status && !count_among(rows, status - 1, status_names, STATUS_COUNT)) {
        layout->columns[status - 1].use = USE_NONE;
        layout->at[USE_STATUS] = 0;
    }
    size_t filled = 0;
    FOR_EACH (row, rows)
        filled += role && sheet_cell(row, role - 1);
    if (role && (!filled || count_among(rows, role - 1, role_names, ROLE_COUNT) < filled)) {
        layout->columns[role - 1].use = USE_NONE;
        layout->at[USE_ROLE] = 0;
    }
}

bool layout_find(struct reading *reading, const struct sheet_rows *rows, struct error *error)
{
    struct layout *layout = reading->state;
    const struct strings *headings = &layout->sheet.headings, *keys = &reading->options.keys;
    if (!check_for_second_table(reading, rows, error))
        return false;
    layout->columns = arena_new(&reading->arena, headings->count, sizeof *layout->columns);
    find_special(layout, keys);
    check_special(layout, rows);
    layout->end_of_keys = find_end_of_keys(layout, rows);
    struct strings names = {0};
    for (size_t i = 0; i < headings->count; i++) {
        classify(reading, rows, i);
        const char *name = layout->columns[i].meaning.metric;
        if (layout->columns[i].use != USE_NONE && strings_contain(&names, name) &&
            !text_after(headings->items[i], "key.") &&
            !find_heading(headings, arena_format(&reading->scratch, "key.%s", name)))
            return error_set(error, "two columns are called \"%.100s\"; rename one", name);
        strings_add(&reading->scratch, &names, name);
    }
    sweeps_find_among_fields(reading, layout, rows);
    for (size_t i = 0; i < headings->count; i++) {
        const struct table_column *column = &layout->columns[i];
        if (!take_as_units(reading, rows, i) && column->use == USE_NONE && !column->is_setting &&
            !is_blank(layout, rows, i))
            reading_omit(reading, "columns that are neither keys nor metrics", headings->items[i]);
    }
    if (!layout->end_of_keys)
        sweeps_find(reading, layout, rows);
    sweeps_check_counters(reading, layout, rows);
    for (size_t i = 0; i < headings->count; i++) {
        const struct table_column *column = &layout->columns[i];
        if (column->use == USE_METRIC && (column->meaning.unit || column->meaning.better))
            *list_add(&reading->arena, &layout->meanings) = column->meaning;
    }
    find_date_order(reading, layout, rows);
    find_formatted_keys(layout, rows);
    for (size_t i = 0; i < keys->count; i++) {
        if (!*keys->items[i] || strings_contain(&names, keys->items[i]) ||
            strings_contain(headings, keys->items[i]) ||
            (key_is_reserved(keys->items[i]) && find_heading(headings, keys->items[i])))
            continue;
        error_write(error, "the key \"%.100s\" is no column", keys->items[i]);
        error_list(error, "the columns are", headings->items, headings->count);
        return false;
    }
    return true;
}
