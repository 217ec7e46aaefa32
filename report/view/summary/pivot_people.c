/* A pivot as a table for people, narrow enough for one column of a paper. */
#include <math.h>

#include "report/view/summary/leads.h"
#include "report/view/summary/pivot.h"

struct sheet {
    const struct summaries *summaries;
    const struct selection *selection;
    struct arena *arena;
    const struct pivot *pivot;
    struct table *table;
    struct strings shown;  /* the keys that have a column */
    struct strings folded; /* those that only some rows have, which follow the first in its cell */
    bool has_unit_column, has_margins;
    double widest_margin; /* as a share */
    struct contest *contest;
    struct names races;
    size_t first_race;
};

/* Keys that only some benchmarks have would make columns that are mostly empty. */
static void add_keys(struct sheet *sheet)
{
    struct strings names = selection_key_names(sheet->selection, sheet->pivot->key->name),
                   common = {0};
    struct key_sets sets = {0};
    struct pairs fixed = {0};
    FOR_EACH (row, &sheet->pivot->rows)
        *list_add(sheet->arena, &sets) = &row->keys;
    FOR_EACH (name, &names) {
        const char *first = NULL;
        bool varies = false, is_lacking = false;
        FOR_EACH (keys, &sets) {
            const char *value = pairs_get(*keys, *name);
            first = first ? first : value;
            varies |= value && !text_equal(value, first);
            is_lacking |= !value;
        }
        if (!is_lacking || !first)
            strings_add(sheet->arena, &common, *name);
        else if (varies || sheet->pivot->key->kind == KEY_BENCHMARK ||
                 !sheet->selection->aliases.count)
            strings_add(sheet->arena, &sheet->folded, *name);
        else
            pairs_set(sheet->arena, &fixed, *name, first);
    }
    struct table *table = sheet->table;
    sheet->shown = add_key_columns(sheet->selection, table, &common, &sets);
    if (!sheet->shown.count && (sheet->folded.count || sheet->pivot->means.count))
        table_add_column(sheet->arena, table, (struct column){"", .is_key = true});
    if (fixed.count)
        table->subtitle = arena_format(
            sheet->arena, "%s%s%s where a benchmark has it", table->subtitle ? table->subtitle : "",
            table->subtitle ? "; " : "", keys_text(sheet->selection, &fixed));
}

/* A bare number would not say what it counts. */
static const char *value_heading(const struct selection *selection, const char *name,
                                 const char *value)
{
    const struct key *key = name ? selection_key(selection, name) : NULL;
    const char *text = value_text(selection, name, value);
    if (!value || !key || !key->numeric || !text_equal(text, value))
        return text;
    return arena_format(selection->arena, "%s=%s", name_text(selection, name), text);
}

static void add_value_columns(struct sheet *sheet)
{
    const struct key *key = sheet->pivot->key;
    if (sheet->has_unit_column)
        table_add_column(sheet->arena, sheet->table, (struct column){"unit", .is_key = true});
    FOR_EACH (value, &sheet->pivot->columns) {
        const char *name = *value ? value_heading(sheet->selection, key->name, *value) : "(none)";
        table_add_column(sheet->arena, sheet->table, (struct column){name, true});
        if (sheet->has_margins)
            table_add_column(sheet->arena, sheet->table, (struct column){.attached = true});
    }
}

static const char *with_keys(const struct sheet *sheet, const char *label, const struct pairs *keys)
{
    if (!keys->count)
        return label;
    const char *rest = keys_text(sheet->selection, keys);
    return label ? arena_format(sheet->arena, "%s, %s", label, rest) : rest;
}

/* The first cell after the keys and the unit. */
static struct cell *value_cells(const struct sheet *sheet, struct table_line *line)
{
    size_t count = sheet->pivot->columns.count * (sheet->has_margins ? 2 : 1);
    return line->cells + sheet->table->columns.count - count;
}

static struct cell cell_failure(const struct group *group)
{
    return (struct cell){group->failed ? "failed" : "skipped", .tone = TONE_DOUBTFUL};
}

/* `scale` is the row's, or NULL if each cell has its own. */
static void fill_entry(struct sheet *sheet, const struct pivot_entry *entry,
                       const struct scale *scale, struct cell *cell)
{
    struct estimate estimate = entry->estimate;
    const struct meaning *meaning = entry->is_ratio ? NULL : entry->sample->meaning;
    struct digits digits =
        scale ? digits_in_scale(estimate, *scale) : digits_of_metric(estimate, meaning);
    if (entry->sample && !entry->sample->count) {
        cell[0] = cell_failure(entry->group);
        return;
    }
    cell[0] = entry->is_ratio ? cell_ratio(sheet->arena, estimate.value)
                              : cell_quantity(sheet->arena, estimate.value, &digits);
    if (scale)
        cell[0].unit = NULL;
    if (!cell[0].text)
        cell[0] = (struct cell){"no ratio", .tone = TONE_FAINT};
    double margin = fmax(estimate.value - estimate.low, estimate.high - estimate.value);
    sheet->widest_margin = fmax(sheet->widest_margin, margin / fabs(estimate.value));
    size_t failed = entry->group ? entry->group->failed : 0;
    struct cell remark = {arena_format(sheet->arena, "(%zu failed)", failed),
                          .tone = TONE_DOUBTFUL};
    if (sheet->has_margins)
        cell[1] = failed ? remark : cell_margin(sheet->arena, estimate, &digits);
    else if (failed)
        cell[0].text = arena_format(sheet->arena, "%s %s", cell[0].text, remark.text);
}

/* That of the row's least median, so that no cell starts with zeros. */
static struct scale row_scale(const struct pivot *pivot, const struct pivot_row *row,
                              const struct meaning **meaning)
{
    double least = INFINITY;
    for (size_t i = 0; i < pivot->columns.count; i++) {
        const struct pivot_entry *entry = &row->entries[i];
        *meaning = entry->sample ? entry->sample->meaning : *meaning;
        if (entry->sample && entry->estimate.value != 0)
            least = fmin(least, fabs(entry->estimate.value));
    }
    return counted_scale((*meaning)->unit, (*meaning)->counted, isfinite(least) ? least : 0);
}

static const char *unit_with_direction(const struct sheet *sheet, struct scale scale,
                                       const struct meaning *meaning)
{
    static const char *const arrows[] = {
        [BETTER_UNKNOWN] = "", [BETTER_LOWER] = "↓", [BETTER_HIGHER] = "↑"};
    const char *arrow =
        sheet->pivot->is_speedup || meaning_is_primary(meaning) ? arrows[meaning->better] : "";
    return arena_format(sheet->arena, "%s%s%s", scale.label, *scale.label && *arrow ? " " : "",
                        arrow);
}

static void enter(struct sheet *sheet, const struct pivot_entry *entry, struct cell *cell)
{
    struct pairs keys =
        keys_without(sheet->arena, &entry->group->keys, sheet->pivot->compared, NULL);
    size_t race = sheet->first_race + keys_number(&sheet->races, &keys);
    contest_enter(sheet->arena, sheet->contest, race,
                  (struct entrant){.metric = sheet->pivot->meaning->metric,
                                   .group = entry->group,
                                   .cell = cell});
}

static void add_row(struct sheet *sheet, const struct pivot_row *row)
{
    const struct pivot *pivot = sheet->pivot;
    struct table_line *line = table_add_line(sheet->arena, sheet->table);
    struct cell *cells = value_cells(sheet, line);
    struct pairs folded = {0};
    FOR_EACH (key, &row->keys)
        if (strings_contain(&sheet->folded, key->name))
            *list_add(sheet->arena, &folded) = *key;
    fill_keys(sheet->selection->spec, sheet->arena, line->cells, &sheet->shown, &row->keys);
    line->cells[0].text = with_keys(sheet, line->cells[0].text, &folded);

    const struct meaning *meaning = pivot->meaning;
    struct scale scale = row_scale(pivot, row, &meaning);
    if (sheet->has_unit_column)
        cells[-1] = (struct cell){unit_with_direction(sheet, scale, meaning), .tone = TONE_FAINT};
    for (size_t i = 0; i < pivot->columns.count; i++) {
        struct cell *cell = &cells[i * (sheet->has_margins ? 2 : 1)];
        if (!row->entries[i].sample)
            continue;
        fill_entry(sheet, &row->entries[i], sheet->has_unit_column ? &scale : NULL, cell);
        enter(sheet, &row->entries[i], cell);
    }
}

/* NULL unless one side's mean is better than every other's. */
static bool find_mean_leader(const struct sheet *sheet, const char **leader)
{
    const struct pivot *pivot = sheet->pivot;
    struct rivalry rivalry = {
        .groups = pivot->groups, .key = pivot->compared, .metric = pivot->meaning->metric};
    struct ranking ranking = {0};
    if (pivot->means.count == 1 && !sheet->summaries->layout->is_colorless &&
        !ranking_find(sheet->summaries->selection, rivalry, &ranking, sheet->summaries->error))
        return false;
    *leader = ranking.is_clear && !ranking.failed ? ranking.leader : NULL;
    return true;
}

static void add_mean(struct sheet *sheet, const struct pivot_row *row, const char *leader)
{
    const struct pivot *pivot = sheet->pivot;
    struct table_line *line = table_add_line(sheet->arena, sheet->table);
    struct cell *cells = value_cells(sheet, line);
    line->starts_block = line->starts_totals = row == pivot->means.items;
    line->cells[0].text = with_keys(sheet, name_text(sheet->selection, MEAN_NAME), &row->keys);
    if (sheet->has_unit_column)
        cells[-1] = (struct cell){pivot->is_speedup ? "× ↑" : "×", .tone = TONE_FAINT};
    for (size_t i = 0; i < pivot->columns.count; i++) {
        struct cell *cell = &cells[i * (sheet->has_margins ? 2 : 1)];
        if (!row->entries[i].is_ratio)
            continue;
        fill_entry(sheet, &row->entries[i], NULL, cell);
        if (leader && text_equal(leader, pivot->columns.items[i]))
            cell->tone = TONE_BEST;
    }
}

static const char *note_of(const struct sheet *sheet, bool is_alone)
{
    const struct pivot *pivot = sheet->pivot;
    struct arena *arena = sheet->arena;
    const char *baseline = value_heading(sheet->selection, pivot->compared, pivot->baseline);
    const char *ratios = arena_format(
        arena, pivot->is_speedup ? "speed-ups over %s (above 1 is better)" : "ratios to %s",
        baseline);
    struct strbuf note = {0};
    if (!is_alone && baseline && (pivot->has_ratios || pivot->means.count))
        strbuf_format(&note, "%s: ", name_text(sheet->selection, pivot->meaning->metric));
    if (pivot->has_ratios)
        strbuf_format(&note, "Medians of %s, and %s.", baseline, ratios);
    else if (pivot->means.count)
        strbuf_format(&note, "Medians, and the geometric mean of the %s.", ratios);
    else
        strbuf_add(&note, "Medians.");
    if (pivot->means.count && pivot->left_out)
        strbuf_format(&note, " The mean leaves out %s.", pivot->left_out);
    return strbuf_finish(&note, arena);
}

static bool add_table(struct sheet *sheet)
{
    const struct pivot *pivot = sheet->pivot;
    const char *leader;
    sheet->table = list_add(sheet->arena, sheet->summaries->tables);
    sheet->table->fits_column = true;
    sheet->has_unit_column = pivot->key->kind != KEY_BENCHMARK && !pivot->has_ratios;
    sheet->first_race = sheet->contest->races.count;
    add_keys(sheet);
    const char *title = pivot->meaning->metric;
    add_metric_to_title(sheet->arena, sheet->table, name_text(sheet->selection, title));
    add_value_columns(sheet);
    FOR_EACH (row, &pivot->rows)
        add_row(sheet, row);
    names_release(&sheet->races);
    if (!find_mean_leader(sheet, &leader))
        return false;
    FOR_EACH (row, &pivot->means)
        add_mean(sheet, row, leader);
    return true;
}

bool pivots_for_people(const struct summaries *summaries, const struct pivots *pivots)
{
    const struct table_layout *layout = summaries->layout;
    struct strings *notes = &summaries->tables->notes;
    struct contest contest = {0};
    SCOPED(names) noted = {0};
    bool has_margins = layout->full || table_format_named(layout->format) != &latex_format;
    bool has_both = false; /* medians, and ratios of them */
    double widest_margin = NAN;
    FOR_EACH (pivot, pivots) {
        struct sheet sheet = {.summaries = summaries,
                              .selection = summaries->selection,
                              .arena = summaries->arena,
                              .pivot = pivot,
                              .has_margins = has_margins,
                              .widest_margin = widest_margin,
                              .contest = &contest};
        if (!add_table(&sheet))
            return false;
        const char *note = note_of(&sheet, pivots->count == 1);
        if (names_insert(&noted, note))
            strings_add(summaries->arena, notes, note);
        widest_margin = sheet.widest_margin;
        has_both |= pivot->means.count && !pivot->has_ratios;
    }
    FOR_EACH (gap, &summaries->selection->gaps)
        strings_add_format(summaries->arena, notes, "Left out: %s.", *gap);
    if (has_both)
        strings_add(summaries->arena, notes, RATIO_REMARK);
    if (has_margins)
        strings_add(summaries->arena, notes, "± is the wider side of the 95% interval.");
    else if (isfinite(widest_margin))
        strings_add_format(summaries->arena, notes, "The widest 95%% interval is ±%.0f%%.",
                           ceil(100 * widest_margin));
    if (!layout->is_colorless)
        strings_add(
            summaries->arena, notes,
            "Bold marks a lead over all the others that is significant and not negligible.");
    return contest_mark_leads(summaries->selection, &contest, summaries->error);
}
