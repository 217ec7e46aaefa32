#include "collect/parse/formats/generic/sweeps.h"

#include "collect/parse/formats/generic/guessing.h"
#include "collect/parse/text/naming.h"

/* Whether rows that the keys do not tell apart differ in the column. */
static bool varies_within_points(const struct layout *layout, const struct sheet_rows *rows,
                                 size_t column)
{
    SCOPED(names) points = {0}, finer = {0};
    FOR_EACH (row, rows) {
        SCOPED(strbuf) identity = {0};
        for (size_t i = 0; i < layout->sheet.headings.count; i++)
            if (column_is_key(&layout->columns[i]))
                pair_pack(&identity, layout->sheet.headings.items[i], sheet_cell(row, i));
        names_add_bytes(&points, strbuf_text(&identity), identity.length);
        pair_pack(&identity, "", sheet_cell(row, column));
        names_add_bytes(&finer, strbuf_text(&identity), identity.length);
    }
    return finer.count > points.count;
}

static enum sweep sweep_of(struct reading *reading, const struct layout *layout,
                           const struct sheet_rows *rows, size_t column, bool leads)
{
    const struct meaning *meaning = &layout->columns[column].meaning;
    double *values = arena_new(&reading->scratch, rows->count, sizeof *values);
    bool has_unit = meaning->unit != NULL;
    size_t count = 0;
    FOR_EACH (row, rows) {
        struct figure figure = figure_read(sheet_cell(row, column), layout->sheet.decimal);
        if (figure.kind < FIGURE_AMBIGUOUS)
            continue;
        values[count++] = figure.value;
        has_unit |= *figure.rest != '\0';
    }
    if (has_unit && name_role(meaning->metric) == NAME_OF_OTHER)
        return SWEEP_NONE;
    return guess_sweep(meaning->metric, values, count, leads);
}

static void settle(struct reading *reading, struct table_column *column, enum sweep sweep,
                   bool varies)
{
    bool may_choose = !reading->in_campaign && !reading->options.keys.count;
    if (may_choose && varies && sweep >= SWEEP_SHOWN)
        column->use = USE_KEY;
    else if (may_choose && sweep == SWEEP_NAMED)
        column->is_setting = true;
    else if (varies && sweep && reading->in_campaign)
        reading_warn(reading,
                     "a column looks swept, but counts as a metric; if it tells results apart, "
                     "name it in `keys` under parse",
                     column->meaning.metric);
    else if (varies && (sweep == SWEEP_NAMED || (may_choose && sweep)))
        reading_warn(reading,
                     "a column looks swept, but counts as a metric; if it tells results apart, "
                     "name it in --keys",
                     column->meaning.metric);
}

void sweeps_find(struct reading *reading, struct layout *layout, const struct sheet_rows *rows)
{
    size_t width = layout->sheet.headings.count, metrics = layout->at[USE_VALUE] ? 1 : 0;
    size_t last_metric = 0;
    bool leads = true;
    for (size_t i = 0; i < width; i++) {
        metrics += layout->columns[i].use == USE_METRIC;
        if (layout->columns[i].use == USE_METRIC || layout->columns[i].use == USE_VALUE)
            last_metric = i;
    }
    for (size_t i = 0; i < width && metrics > 1; i++) {
        struct table_column *column = &layout->columns[i];
        leads &= column->use != USE_VALUE && i < last_metric;
        if (column->use != USE_METRIC)
            continue;
        if (name_role(column->meaning.metric) == NAME_OF_PERCENTILE &&
            !reading->options.keys.count && !layout->at[USE_PERCENTILE] && !layout->at[USE_VALUE]) {
            column->use = USE_PERCENTILE;
            layout->at[USE_PERCENTILE] = i + 1;
        } else {
            enum sweep sweep = sweep_of(reading, layout, rows, i, leads);
            settle(reading, column, sweep, sweep && varies_within_points(layout, rows, i));
        }
        bool is_measured = column->use == USE_METRIC && !column->is_setting;
        metrics -= !is_measured;
        leads &= !is_measured || name_is_given(column->meaning.metric);
    }
}

static bool counts_runs(const struct table_column *column)
{
    bool is_unused = column->use == USE_NONE && layout_is_counter(column->meaning.metric);
    return is_unused || column->use == USE_ROUND;
}

/* As permbench's own batches and builds have. */
static bool is_hash(const char *cell)
{
    return strlen(cell) >= BUILD_ID_LENGTH && !cell[strspn(cell, "0123456789abcdef")];
}

static bool holds_settings(const struct table_column *column, const struct sheet_rows *rows,
                           size_t at)
{
    bool is_counter = counts_runs(column);
    if (!is_counter && column->use != USE_BATCH && column->use != USE_BUILD)
        return false;
    FOR_EACH (row, rows) {
        const char *cell = sheet_cell(row, at);
        if (!cell || !*cell)
            continue;
        if (is_counter ? !name_is_id(column->meaning.metric, cell) : !is_hash(cell))
            return true;
    }
    return false;
}

static bool varies(const struct sheet_rows *rows, size_t at)
{
    FOR_EACH (row, rows)
        if (!text_equal(sheet_cell(row, at), sheet_cell(rows->items, at)))
            return true;
    return false;
}

void sweeps_find_among_fields(struct reading *reading, struct layout *layout,
                              const struct sheet_rows *rows)
{
    if (reading->in_campaign || reading->options.keys.count)
        return;
    for (size_t at = 0; at < layout->sheet.headings.count; at++) {
        struct table_column *column = &layout->columns[at];
        if (!holds_settings(column, rows, at))
            continue;
        /* pandas writes the names of its rows under no heading. */
        if (!*column->meaning.metric && !varies_within_points(layout, rows, at))
            continue;
        if (!*column->meaning.metric)
            column->meaning.metric = arena_format(&reading->arena, "column%zu", at + 1);
        if (!varies(rows, at))
            column->is_setting = true;
        else if (column->use == USE_NONE)
            column->use = USE_KEY;
        else
            column->is_also_key = true;
    }
}

static bool holds_sweep(struct reading *reading, const struct sheet_rows *rows, size_t at)
{
    double *values = arena_new(&reading->scratch, rows->count, sizeof *values);
    size_t count = 0;
    FOR_EACH (row, rows) {
        struct figure figure = figure_read(sheet_cell(row, at), DECIMAL_POINT);
        if (figure.kind == FIGURE_NUMBER && !*figure.rest)
            values[count++] = figure.value;
    }
    return counter_looks_swept(values, count);
}

void sweeps_check_counters(struct reading *reading, const struct layout *layout,
                           const struct sheet_rows *rows)
{
    for (size_t at = 0; at < layout->sheet.headings.count; at++) {
        const struct table_column *column = &layout->columns[at];
        if (column_is_key(column) || column->is_setting)
            continue;
        bool is_doubtful = holds_settings(column, rows, at) ||
                           (counts_runs(column) && holds_sweep(reading, rows, at)) ||
                           (column->use == USE_HOST && reading->in_campaign);
        if (is_doubtful && varies_within_points(layout, rows, at))
            warn_of_pooling(reading, column->meaning.metric);
    }
}
