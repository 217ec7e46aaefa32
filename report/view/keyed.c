#include "report/view/keyed.h"

#include "store/lib/notation/number.h"

void add_exact_columns(struct arena *arena, struct table *table, const struct strings *keys,
                       const struct strings *others)
{
    for (size_t i = 0; i < keys->count; i++) {
        const char *name = keys->items[i];
        table_add_column(arena, table,
                         (struct column){strings_contain(others, name) || text_after(name, "key.")
                                             ? arena_format(arena, "key.%s", name)
                                             : name});
    }
    for (size_t i = 0; i < others->count; i++)
        table_add_column(arena, table, (struct column){others->items[i]});
}

struct strings add_key_columns(const struct selection *selection, struct table *table,
                               const struct strings *names, const struct key_sets *lines)
{
    struct arena *arena = selection->arena;
    struct strings shown = {0};
    struct pairs fixed = {0};
    const char *benchmark_name = NULL;
    for (size_t i = 0; i <= names->count && lines->count; i++) {
        const char *name = i < names->count ? names->items[i] : "target",
                   *first = pairs_get(lines->items[0], name);
        bool varies = false, numeric = true;
        double number;
        for (size_t line = 0; line < lines->count; line++) {
            const char *value = pairs_get(lines->items[line], name);
            varies |= !text_equal(value, first);
            numeric = numeric && (!value || number_parse(value, &number));
        }
        if (text_equal(name, "target") ? i < names->count || (!varies && !first) : !varies) {
            if (first && !text_equal(name, "benchmark") && !text_equal(name, "target"))
                *list_add(arena, &fixed) = (struct pair){name, first};
            benchmark_name = text_equal(name, "benchmark") ? first : benchmark_name;
            continue;
        }
        strings_add(arena, &shown, name);
        table_add_column(arena, table, (struct column){name_text(selection, name), numeric, true});
    }
    if (benchmark_name)
        table->title = value_text(selection, "benchmark", benchmark_name);
    const struct stored_benchmark *benchmark =
        benchmark_name ? store_benchmark(selection->store, benchmark_name) : NULL;
    const char *description = benchmark ? benchmark->description : NULL;
    if (description || fixed.count)
        table->subtitle = arena_format(arena, description && fixed.count ? "%s (%s)" : "%s%s",
                                       description ? text_trim(arena_text(arena, description)) : "",
                                       keys_text(selection, &fixed));
    return shown;
}

struct cell *fill_keys(const struct specification *spec, struct arena *arena, struct cell *cells,
                       const struct strings *shown, const struct pairs *keys)
{
    for (size_t i = 0, next = 0; i < shown->count; i++) {
        bool in_step = next < keys->count && text_equal(keys->items[next].name, shown->items[i]);
        const char *value = in_step ? keys->items[next++].value : pairs_get(keys, shown->items[i]);
        cells[i].text = print_name(spec, arena, shown->items[i], value);
    }
    return cells + shown->count;
}

struct cell *add_keyed_line(const struct selection *selection, struct table *table,
                            const struct strings *shown, const struct pairs *keys)
{
    struct cell *cells = table_add_line(selection->arena, table)->cells;
    return fill_keys(selection->spec, selection->arena, cells, shown, keys);
}

void add_metric_to_title(struct arena *arena, struct table *table, const char *metric)
{
    table->title = table->title ? arena_format(arena, "%s: %s", table->title, metric) : metric;
}

bool keys_agree(const struct pairs *left, const struct pairs *right, const char *except)
{
    for (size_t i = 0; i < left->count; i++)
        if (!text_equal(left->items[i].name, except) &&
            !text_equal(left->items[i].value, pairs_get(right, left->items[i].name)))
            return false;
    return left->count - (except && pairs_get(left, except)) ==
           right->count - (except && pairs_get(right, except));
}
