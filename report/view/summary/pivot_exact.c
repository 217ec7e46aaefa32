/* The summary's medians as CSV and JSON have them, with a column for each value of one key. */

#include "report/view/summary/pivot.h"

struct pivot_line {
    struct pairs keys;
    const struct group **groups; /* by the key's value, and then the one that lacks the key */
};

struct pivot_lines {
    LIST_OF(struct pivot_line);
};

static struct pivot_lines gather(const struct summaries *summaries, const struct key *pivot,
                                 size_t first, size_t end)
{
    struct pivot_lines lines = {0};
    struct names values = {0}, seen = {0};
    for (size_t i = 0; i < pivot->values.count; i++)
        names_add(&values, pivot->values.items[i]);
    for (size_t i = first; i < end; i++) {
        const struct group *group = summaries->groups.items[i];
        struct pairs keys = keys_without(summaries->arena, &group->keys, pivot->name, NULL);
        size_t column = pairs_get(&group->keys, pivot->name)
                            ? names_find(&values, pairs_get(&group->keys, pivot->name))
                            : pivot->values.count;
        size_t at = keys_number(&seen, &keys);
        if (at == lines.count)
            *list_add(summaries->arena, &lines) = (struct pivot_line){
                keys, arena_new(summaries->arena, pivot->values.count + 1, sizeof(struct group *))};
        lines.items[at].groups[column] = group;
    }
    names_release(&values);
    names_release(&seen);
    return lines;
}

static bool has_metric(const struct pivot_line *line, size_t width, const char *metric)
{
    for (size_t i = 0; i < width; i++)
        if (group_sample(line->groups[i], metric))
            return true;
    return false;
}

struct strings pivot_exact_columns(const struct summaries *summaries, const struct key *pivot)
{
    struct arena *arena = summaries->arena;
    struct strings columns = {0};
    size_t width = pivot->values.count;
    text_split(arena, "metric,unit", ',', &columns);
    for (size_t i = 0; i < width; i++) {
        const char *value = pivot->values.items[i];
        strings_add(arena, &columns,
                    text_equal(value, "metric") || text_equal(value, "unit")
                        ? arena_format(arena, "%s=%s", pivot->name, value)
                        : value);
    }
    for (size_t i = 0; i < summaries->groups.count && width == pivot->values.count; i++)
        width += !pairs_get(&summaries->groups.items[i]->keys, pivot->name);
    if (width > pivot->values.count)
        strings_add(arena, &columns, arena_format(arena, "(no %s)", pivot->name));
    return columns;
}

void summaries_pivoted_exact(const struct summaries *summaries, const struct key *pivot)
{
    struct strings keys = selection_key_names(summaries->selection, pivot->name);
    struct arena *arena = summaries->arena;
    struct table *table = list_add(arena, summaries->tables);
    struct strings columns = pivot_exact_columns(summaries, pivot);
    size_t width = columns.count - 2;
    add_exact_columns(arena, table, &keys, &columns);
    for (size_t first = 0, end; first < summaries->groups.count; first = end) {
        end = summaries->layout->sort || pivot->kind == KEY_BENCHMARK
                  ? summaries->groups.count
                  : summaries_table_end(summaries, first);
        struct pivot_lines lines = gather(summaries, pivot, first, end);
        struct meanings metrics = summaries_metrics(summaries, first, end);
        for (size_t i = 0; i < lines.count * metrics.count; i++) {
            const struct pivot_line *line = &lines.items[i / metrics.count];
            const struct meaning *meaning = &metrics.items[i % metrics.count];
            if (!has_metric(line, width, meaning->metric))
                continue;
            struct cell *cells = add_keyed_line(summaries->selection, table, &keys, &line->keys);
            cells[0] = cell_text(meaning->metric);
            for (size_t column = 0; column < width; column++) {
                const struct sample *sample = group_sample(line->groups[column], meaning->metric);
                cells[1] = sample ? cell_text(sample->meaning->unit) : cells[1];
                cells[2 + column] = cell_number(sample_median(sample).value);
            }
        }
    }
}
