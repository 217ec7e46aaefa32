/* A pivot's numbers for CSV and JSON: one a line, or in its own columns. */
#include "report/view/summary/pivot.h"

static void add_row(const struct summaries *summaries, const struct pivot *pivot,
                    const struct pivot_row *row, const struct strings *keys)
{
    struct table *table = &summaries->tables->items[0];
    for (size_t i = 0; i < pivot->columns.count; i++) {
        const struct pivot_entry *entry = &row->entries[i];
        if (!entry->sample && !entry->is_ratio)
            continue;
        struct pairs own = keys_without(summaries->arena, &row->keys, NULL, NULL);
        pairs_set(summaries->arena, &own, pivot->key->name, pivot->columns.items[i]);
        const char *statistic = entry->is_ratio ? "ratio" : "median";
        struct cell *cell = add_keyed_line(summaries->selection, table, keys, &own);
        *cell++ = cell_text(pivot->meaning->metric);
        *cell++ = cell_text(entry->is_ratio ? NULL : entry->sample->meaning->unit);
        *cell++ = cell_text(entry->sample ? statistic : MEAN_NAME);
        *cell++ = cell_number(entry->estimate.value);
        *cell++ = cell_number(entry->estimate.low);
        *cell = cell_number(entry->estimate.high);
    }
}

void pivots_list_values(const struct summaries *summaries, const struct pivots *pivots)
{
    struct strings keys = selection_key_names(summaries->selection, NULL);
    add_exact_columns(summaries->arena, list_add(summaries->arena, summaries->tables), &keys,
                      &STRINGS("metric", "unit", "statistic", "value", "low", "high"));
    FOR_EACH (pivot, pivots) {
        FOR_EACH (row, &pivot->rows)
            add_row(summaries, pivot, row, &keys);
        FOR_EACH (row, &pivot->means)
            add_row(summaries, pivot, row, &keys);
    }
}

void pivots_add_exact(const struct summaries *summaries, const struct key *key,
                      const struct pivots *pivots)
{
    struct strings keys = selection_key_names(summaries->selection, key->name);
    struct table *table = list_add(summaries->arena, summaries->tables);
    struct strings columns = pivot_exact_columns(summaries, key);
    add_exact_columns(summaries->arena, table, &keys, &columns);
    FOR_EACH (pivot, pivots) {
        FOR_EACH (row, &pivot->rows) {
            struct cell *cells = add_keyed_line(summaries->selection, table, &keys, &row->keys);
            cells[0] = cell_text(pivot->meaning->metric);
            for (size_t i = 0; i < pivot->columns.count; i++) {
                const struct pivot_entry *entry = &row->entries[i];
                struct cell *cell =
                    &cells[2 + strings_place(&key->values, pivot->columns.items[i])];
                if (!entry->sample)
                    continue;
                *cell = cell_number(entry->estimate.value);
                if (!pivot->has_ratios)
                    cells[1] = cell_text(entry->sample->meaning->unit);
                else if (!entry->is_ratio && entry->sample->count)
                    *cell = cell_number(1);
            }
        }
    }
}
