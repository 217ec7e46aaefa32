#include "report/view/summary/pivot.h"

#include <math.h>

/* Takes in the groups that have the metric, and gives the grid its columns. */
static void find_columns(const struct summaries *summaries, struct pivot *pivot)
{
    SCOPED(names) used = {0};
    bool has_keyless = false;
    FOR_EACH (group, &summaries->groups) {
        const char *value = pairs_get(&(*group)->keys, pivot->key->name);
        if (!group_sample(*group, pivot->meaning->metric))
            continue;
        *list_add(summaries->arena, &pivot->groups) = *group;
        has_keyless |= !value;
        if (value)
            names_add(&used, value);
    }
    FOR_EACH (value, &pivot->key->values)
        if (names_find(&used, *value) != NAME_ABSENT)
            strings_add(summaries->arena, &pivot->columns, *value);
    if (has_keyless)
        strings_add(summaries->arena, &pivot->columns, NULL);
}

struct placer {
    struct arena *arena;
    const struct pivot *pivot;
    struct names columns, rows;
};

static struct pivot_row *row_for(struct placer *placer, struct pivot_rows *rows,
                                 const struct pairs *keys)
{
    const struct pivot *pivot = placer->pivot;
    struct pairs rest = keys_without(placer->arena, keys, pivot->key->name, NULL);
    size_t at = keys_number(&placer->rows, &rest);
    if (at == rows->count)
        *list_add(placer->arena, rows) = (struct pivot_row){
            .keys = rest,
            .entries = arena_new(placer->arena, pivot->columns.count, sizeof(struct pivot_entry))};
    return &rows->items[at];
}

static size_t column_for(const struct placer *placer, const char *value)
{
    return value ? names_find(&placer->columns, value) : placer->pivot->columns.count - 1;
}

static struct pivot_entry *entry_for(struct placer *placer, struct pivot_rows *rows,
                                     const struct pairs *keys)
{
    size_t column = column_for(placer, pairs_get(keys, placer->pivot->key->name));
    return column == NAME_ABSENT ? NULL : &row_for(placer, rows, keys)->entries[column];
}

static void put_medians(struct placer *placer, struct pivot *pivot)
{
    FOR_EACH (group, &pivot->groups) {
        const struct sample *sample = group_sample(*group, pivot->meaning->metric);
        *entry_for(placer, &pivot->rows, &(*group)->keys) = (struct pivot_entry){
            .group = *group, .sample = sample, .estimate = sample_median(sample)};
    }
}

static void put_ratios(struct placer *placer, struct pivot *pivot,
                       const struct contrasts *contrasts)
{
    const struct overall *mean = NULL;
    FOR_EACH (overall, &contrasts->overalls)
        mean = text_equal(overall->meaning->metric, pivot->meaning->metric) ? overall : mean;
    FOR_EACH (line, &contrasts->lines) {
        if (!text_equal(line->meaning->metric, pivot->meaning->metric) ||
            !group_sample(line->after.group, pivot->meaning->metric))
            continue;
        /* The group may be one that --ends left out, or that stands in for a row. */
        struct pairs keys =
            keys_without(placer->arena, &line->after.group->keys, pivot->key->name, NULL);
        struct pivot_entry *entry = keys_find(&placer->rows, &keys) == NAME_ABSENT
                                        ? NULL
                                        : entry_for(placer, &pivot->rows, &line->after.group->keys);
        if (!entry)
            continue;
        entry->is_ratio = true;
        entry->estimate = overall_line_ratio(mean, line);
        pivot->is_speedup = mean->is_speedup;
    }
}

static void put_means(struct placer *placer, struct pivot *pivot, const struct contrasts *contrasts)
{
    size_t of_baseline = column_for(placer, contrasts->baseline);
    names_release(&placer->rows);
    FOR_EACH (overall, &contrasts->overalls) {
        size_t column = column_for(placer, overall->candidate);
        if (!text_equal(overall->meaning->metric, pivot->meaning->metric) ||
            !overall->lines.count || column == NAME_ABSENT || of_baseline == NAME_ABSENT)
            continue;
        struct pivot_row *row = row_for(placer, &pivot->means, &overall->keys);
        row->entries[column] = (struct pivot_entry){.is_ratio = true, .estimate = overall->ratio};
        row->entries[of_baseline] =
            (struct pivot_entry){.is_ratio = true, .estimate = {1, NAN, NAN}};
        row->points = overall->lines.count;
        pivot->is_speedup = overall->is_speedup;
    }
    pivot->left_out = overalls_left_out(contrasts, pivot->meaning->metric);
}

/* Without a baseline, the rivals are the targets, and their means are against the first. */
static void choose_rivals(const struct summaries *summaries, struct pivot *pivot)
{
    const struct contrasts *contrasts = summaries->contrasts;
    bool has_rival_columns = pivot->key->kind == KEY_TARGET || pivot->key->kind == KEY_LABEL;
    pivot->compared = has_rival_columns ? pivot->key->name : "target";
    pivot->baseline = has_rival_columns ? pivot->columns.items[0] : NULL;
    if (!contrasts)
        return;
    pivot->compared = contrasts->key;
    pivot->baseline = contrasts->baseline;
    pivot->has_ratios = !summaries->layout->shows_medians;
}

static bool compare_sides(const struct summaries *summaries, struct placer *placer,
                          struct pivot *pivot)
{
    struct contrasts own = {0};
    const struct contrasts *contrasts = summaries->contrasts ? summaries->contrasts : &own;
    bool has_mean = text_equal(pivot->compared, pivot->key->name) && pivot->rows.count > 1 &&
                    pivot->columns.count > 1;
    struct rivalry rivalry = {.groups = pivot->groups,
                              .key = pivot->compared,
                              .baseline = pivot->baseline,
                              .metric = pivot->meaning->metric};
    if (has_mean && !summaries->contrasts &&
        !contrasts_among(summaries->selection, rivalry, &own, summaries->error))
        return false;
    if (pivot->has_ratios)
        put_ratios(placer, pivot, contrasts);
    if (has_mean)
        put_means(placer, pivot, contrasts);
    return true;
}

bool pivots_find(const struct summaries *summaries, const struct key *key, struct pivots *pivots)
{
    struct meanings metrics = summaries_metrics(summaries, 0, summaries->groups.count);
    bool done = true;
    for (size_t i = 0; done && i < metrics.count; i++) {
        struct pivot *pivot = list_add(summaries->arena, pivots);
        struct placer placer = {.arena = summaries->arena, .pivot = pivot};
        *pivot = (struct pivot){.key = key, .meaning = &metrics.items[i]};
        find_columns(summaries, pivot);
        FOR_EACH (value, &pivot->columns)
            if (*value)
                names_add(&placer.columns, *value);
        put_medians(&placer, pivot);
        choose_rivals(summaries, pivot);
        done = compare_sides(summaries, &placer, pivot);
        names_release(&placer.columns);
        names_release(&placer.rows);
    }
    return done;
}
