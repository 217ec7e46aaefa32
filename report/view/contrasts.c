/* Contrasts as tables for people. */
#include "report/view/contrasts.h"

#include <math.h>

#include "report/query/contrast/gate.h"
#include "report/view/keyed.h"

/* With these, what a pull request's comment shows unfolded takes at most 20 lines. */
enum { LEAD_LINES = 6, LEAD_NOTES = 3 };
enum { WORST_FIRST_LINES = 200 };

static struct cell cell_verdict(enum verdict verdict, const char *word)
{
    static const enum tone tones[VERDICT_COUNT] = {
        [VERDICT_FAILED] = TONE_BAD,       [VERDICT_WORSE] = TONE_BAD,
        [VERDICT_MISSING] = TONE_DOUBTFUL, [VERDICT_TOO_FEW_RUNS] = TONE_DOUBTFUL,
        [VERDICT_CHANGED] = TONE_DOUBTFUL, [VERDICT_BETTER] = TONE_GOOD,
        [VERDICT_WITHIN] = TONE_FAINT,     [VERDICT_SAME] = TONE_FAINT};
    return (struct cell){word, .number = verdict, .has_number = true, .tone = tones[verdict]};
}

static struct cell cell_side(struct arena *arena, const struct contrast_side *side,
                             const struct meaning *meaning)
{
    return side->count ? cell_of_metric(arena, side->median, meaning)
                       : (struct cell){side->failed ? "failed" : "-", .tone = TONE_FAINT};
}

/* "+30%" would read as more time, where it means less. */
static struct cell cell_change_or_speedup(struct arena *arena, double ratio, bool is_speedup)
{
    struct cell cell = is_speedup ? cell_ratio(arena, ratio) : cell_change(arena, ratio);
    if (is_speedup && cell.text)
        cell.text = arena_format(arena, "%s×", cell.text);
    return cell;
}

static bool has_speedup(const struct contrast *line)
{
    return meaning_is_primary(line->meaning) && line->meaning->better;
}

/* A sequential test that stops early may have bounded only one end. */
static struct cell cell_changes(struct arena *arena, struct estimate ratio, bool is_speedup)
{
    const char *low = cell_change_or_speedup(arena, ratio.low, is_speedup).text,
               *high = cell_change_or_speedup(arena, ratio.high, is_speedup).text;
    struct cell cell = {.tone = TONE_FAINT};
    /* Where one end is too far for a percentage, both are factors. */
    if (low && high && text_ends_with(low, "×") != text_ends_with(high, "×")) {
        low = cell_change_or_speedup(arena, ratio.low, true).text;
        high = cell_change_or_speedup(arena, ratio.high, true).text;
    }
    if (low && high)
        cell.text = arena_format(arena, "[%s, %s]", low, high);
    else if (low || high)
        cell.text = arena_format(arena, low ? "[at least %s]" : "[at most %s]", low ? low : high);
    return cell;
}

/* The pairs of a sequential line, and the adjusted p of any other. */
static struct cell cell_evidence(struct arena *arena, const struct contrast *line)
{
    if (line->is_exact && line->before.count && line->after.count)
        return (struct cell){"exact", .tone = TONE_FAINT};
    if (line->changes)
        return cell_count(arena, line->pairs_used);
    struct cell cell = cell_number(line->p_adjusted);
    if (cell.has_number)
        cell.text =
            line->p_adjusted < 0.001 ? "<0.001" : arena_format(arena, "%.3f", line->p_adjusted);
    return cell;
}

struct cell *contrast_fill_cells(struct arena *arena, const struct contrast *line,
                                 struct cell *cell)
{
    struct estimate ratio = line->shift.ratio, difference = line->shift.difference;
    struct digits digits = digits_of_metric(difference, line->meaning);
    *cell++ = cell_side(arena, &line->before, line->meaning);
    *cell++ = cell_side(arena, &line->after, line->meaning);
    *cell++ = isnan(ratio.value) ? cell_quantity(arena, difference.value, &digits)
                                 : cell_change_or_speedup(arena, ratio.value, has_speedup(line));
    if (!line->is_exact)
        *cell = isfinite(ratio.low) || isfinite(ratio.high)
                    ? cell_changes(arena, ratio, has_speedup(line))
                    : cell_interval(arena, difference, &digits);
    cell++;
    *cell++ = cell_evidence(arena, line);
    *cell = cell_verdict(line->verdict, verdict_word(line));
    if (line->exemption && line->verdict < VERDICT_BETTER) {
        cell->text = arena_format(arena, "%s (%s)", cell->text, line->exemption);
        cell->tone = TONE_FAINT;
    }
    return cell + 1;
}

static struct table *add_table(const struct contrasts *contrasts,
                               const struct contrast *const *lines, size_t count,
                               struct tables *tables)
{
    struct arena *arena = contrasts->selection->arena;
    struct table *table = list_add(arena, tables);
    struct key_sets sets = {0};
    const char **notes = arena_new(arena, count, sizeof *notes);
    bool one_metric = true, all_speedups = true, has_notes = false,
         is_wide = contrasts->selection->spec->table.folds;
    for (size_t i = 0; i < count; i++) {
        *list_add(arena, &sets) = &lines[i]->keys;
        one_metric = one_metric && text_equal(meaning_stored_name(lines[i]->meaning),
                                              meaning_stored_name(lines[0]->meaning));
        all_speedups = all_speedups && has_speedup(lines[i]);
        notes[i] = is_wide ? contrast_note(contrasts, lines[i]) : NULL;
        has_notes = has_notes || notes[i];
    }
    struct strings shown = add_key_columns(contrasts->selection, table, &contrasts->keys, &sets);
    if (one_metric)
        add_metric_to_title(arena, table, metric_text(contrasts->selection, lines[0]->meaning));
    else
        table_add_column(arena, table, (struct column){"metric", .is_key = true});
    const struct column columns[] = {
        {"baseline", true},
        {"median", true},
        {all_speedups ? "speed-up" : "change", true},
        {.attached = true},
        {contrasts->selection->spec->baseline.sequential ? "pairs" : "adj. p", true},
        {"verdict"}};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(arena, table, columns[i]);
    if (has_notes)
        table_add_column(arena, table, (struct column){"note"});
    for (size_t i = 0; i < count; i++) {
        struct cell *cell = add_keyed_line(contrasts->selection, table, &shown, &lines[i]->keys);
        if (!one_metric)
            *cell++ = cell_text(metric_text(contrasts->selection, lines[i]->meaning));
        cell = contrast_fill_cells(arena, lines[i], cell);
        if (has_notes)
            *cell = cell_text(notes[i]);
    }
    return table;
}

static void note_left_out(const struct contrasts *contrasts, struct tables *tables)
{
    const char *left_out = overalls_left_out(contrasts, NULL);
    if (left_out)
        strings_add_format(contrasts->selection->arena, &tables->notes,
                           "Left out of the geometric mean: %s.", left_out);
}

static void add_overalls(const struct contrasts *contrasts, struct tables *tables)
{
    static const struct column columns[] = {
        {"metric", .is_key = true}, {"points", true},   {"ratio", true},
        {"change", true},           {.attached = true}, {"verdict"}};
    struct arena *arena = contrasts->selection->arena;
    struct table *table = list_add(arena, tables);
    table->title = "Geometric mean over the points that all sides have";
    for (size_t i = 0; i < contrasts->overall_keys.count; i++)
        table_add_column(
            arena, table,
            (struct column){name_text(contrasts->selection, contrasts->overall_keys.items[i]),
                            .is_key = true});
    if (!contrasts->key)
        table_add_column(arena, table, (struct column){"store", .is_key = true});
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(arena, table, columns[i]);
    for (size_t i = 0; i < contrasts->overalls.count; i++) {
        const struct overall *overall = &contrasts->overalls.items[i];
        struct cell *cell =
            add_keyed_line(contrasts->selection, table, &contrasts->overall_keys, &overall->keys);
        struct cell ratio = cell_number(overall->ratio.value);
        ratio.text = ratio.has_number ? arena_format(arena, "%#.4g", ratio.number) : NULL;
        if (!contrasts->key)
            *cell++ = cell_text(overall->candidate);
        *cell++ = cell_text(name_text(contrasts->selection, overall->meaning->metric));
        *cell++ = cell_count(arena, overall->lines.count);
        *cell++ = ratio;
        *cell++ = cell_change_or_speedup(arena, overall->ratio.value, overall->is_speedup);
        *cell++ = cell_changes(arena, overall->ratio, overall->is_speedup);
        *cell = cell_verdict(overall->verdict, verdict_names[overall->verdict]);
    }
    note_left_out(contrasts, tables);
}

static double size_of_change(const struct contrast *line)
{
    return line->shift.ratio.value > 0 ? fabs(log(line->shift.ratio.value)) : INFINITY;
}

/* What is new or excused is no bad news, and follows all that is. */
static int urgency(const struct contrast *line)
{
    bool is_harmless = line->exemption || (line->verdict == VERDICT_MISSING && line->after.count);
    return 2 * (int)(is_harmless && line->verdict < VERDICT_BETTER ? VERDICT_UNCLEAR
                                                                   : line->verdict) +
           is_harmless;
}

int contrasts_worst_first(const void *left, const void *right)
{
    const struct contrast *a = *(const struct contrast *const *)left,
                          *b = *(const struct contrast *const *)right;
    if (urgency(a) != urgency(b))
        return COMPARE(urgency(a), urgency(b));
    if (size_of_change(a) != size_of_change(b))
        return COMPARE(size_of_change(b), size_of_change(a));
    return COMPARE(a, b);
}

/* A table for each metric of the benchmark that starts at `first`. Returns the benchmark's end. */
static size_t add_benchmark(const struct contrasts *contrasts, size_t first, struct tables *tables)
{
    const struct contrast *all = contrasts->lines.items;
    size_t end = first;
    while (end < contrasts->lines.count && text_equal(pairs_get(&all[end].keys, "benchmark"),
                                                      pairs_get(&all[first].keys, "benchmark")))
        end++;
    struct contrast_lists metrics = contrasts_by_metric(contrasts, first, end);
    for (size_t i = 0; i < metrics.count; i++)
        add_table(contrasts, metrics.items[i].items, metrics.items[i].count, tables);
    return end;
}

/* Aliases are asked for to see the benchmarks together. */
static void add_in_order(const struct contrasts *contrasts, struct tables *tables)
{
    const struct selection *selection = contrasts->selection;
    size_t count = contrasts->lines.count;
    if (selection->aliases.count < selection->metrics.count) {
        for (size_t first = 0; first < count;)
            first = add_benchmark(contrasts, first, tables);
        return;
    }
    struct contrast_lists metrics = contrasts_by_metric(contrasts, 0, count);
    FOR_EACH (lines, &metrics)
        add_table(contrasts, lines->items, lines->count, tables);
}

/* The bad news stands first and open, and all of the lines follow in the fold. */
static void add_lead(const struct contrasts *contrasts, const struct contrast *const *lines,
                     struct tables *tables)
{
    const struct selection *selection = contrasts->selection;
    size_t count = contrasts->lines.count, urgent = 0;
    while (urgent < count && urgency(lines[urgent]) % 2 == 0 &&
           (lines[urgent]->verdict < VERDICT_UNCLEAR ||
            gate_of_line(selection->spec, lines[urgent]) != EXIT_DONE))
        urgent++;
    if (urgent) {
        struct table *table =
            add_table(contrasts, lines, urgent < LEAD_LINES ? urgent : LEAD_LINES, tables);
        if (table->subtitle)
            table->title = table->title ? arena_format(selection->arena, "%s, %s", table->title,
                                                       table->subtitle)
                                        : table->subtitle;
        table->subtitle = NULL;
    }
    tables->open_tables = tables->count;
    tables->open_notes = tables->notes.count < LEAD_NOTES ? tables->notes.count : LEAD_NOTES;
    tables->fold =
        arena_format(selection->arena,
                     urgent > LEAD_LINES ? "All %zu comparisons, with %zu more like those above"
                                         : "All %zu comparisons",
                     count, urgent - LEAD_LINES);
}

static void add_worst_first(const struct contrasts *contrasts, struct tables *tables)
{
    struct arena *arena = contrasts->selection->arena;
    size_t count = contrasts->lines.count, shown = count;
    const struct contrast **lines = arena_new(arena, count, sizeof *lines);
    for (size_t i = 0; i < count; i++)
        lines[i] = &contrasts->lines.items[i];
    qsort(lines, count, sizeof *lines, contrasts_worst_first);
    if (contrasts->selection->spec->table.folds && count > LEAD_LINES)
        add_lead(contrasts, lines, tables);
    /* A comment on a pull request has a limit, so the dullest lines go. */
    while (shown > WORST_FIRST_LINES && lines[shown - 1]->verdict >= VERDICT_WITHIN)
        shown--;
    add_table(contrasts, lines, shown, tables);
    if (shown < count)
        strings_add(arena, &tables->notes,
                    arena_format(arena,
                                 "%zu more lines, all `%s`, are not shown; --format csv has them.",
                                 count - shown, verdict_names[lines[shown]->verdict]));
}

/* The mean of one point would only repeat its line. */
static bool has_mean_of_several(const struct contrasts *contrasts)
{
    for (size_t i = 0; i < contrasts->overalls.count; i++)
        if (contrasts->overalls.items[i].lines.count > 1)
            return true;
    return false;
}

/* Whether a reader who divides the medians would get another figure. */
static bool has_surprising_ratio(const struct contrasts *contrasts)
{
    FOR_EACH (line, &contrasts->lines) {
        double quotient = line->after.median / line->before.median;
        double ratio = line->is_turned ? 1 / line->shift.ratio.value : line->shift.ratio.value;
        if (fabs(ratio / quotient - 1) > 0.001)
            return true;
    }
    return false;
}

bool view_contrasts(const struct result *result, struct tables *tables, struct error *error)
{
    const struct contrasts *contrasts = &result->contrasts;
    const struct table_layout *layout = &result->selection->spec->table;
    struct arena *arena = result->selection->arena;
    size_t count = contrasts->lines.count;
    (void)error;
    if (layout->exact) {
        (layout->overall ? overalls_add_exact : contrasts_add_exact)(contrasts,
                                                                     list_add(arena, tables));
        const char *left_out = layout->overall ? overalls_left_out(contrasts, NULL) : NULL;
        if (left_out)
            strings_add_format(arena, &result->selection->warnings,
                               "the geometric mean leaves out %s", left_out);
        return true;
    }
    tables->headline =
        arena_format(arena, "Against %s%s%s: %s", contrasts->key ? contrasts->key : "",
                     contrasts->key ? "=" : "",
                     value_text(contrasts->selection, contrasts->key, contrasts->baseline),
                     verdicts_counted(contrasts));
    tables->notes = layout->folds ? verdicts_remarks(contrasts) : verdicts_footnotes(contrasts);
    if (layout->folds)
        note_warnings(result->selection, 0, tables);
    if (!layout->overall && !layout->worst_first)
        add_in_order(contrasts, tables);
    if (!layout->overall && layout->worst_first && count)
        add_worst_first(contrasts, tables);
    if (count && (layout->overall || !layout->worst_first || has_mean_of_several(contrasts)))
        add_overalls(contrasts, tables);
    if (!layout->overall && has_surprising_ratio(contrasts))
        strings_add(arena, &tables->notes, RATIO_REMARK);
    return true;
}

void note_warnings(const struct selection *selection, size_t first, struct tables *tables)
{
    for (size_t i = first; i < selection->warnings.count; i++)
        strings_add(selection->arena, &tables->notes,
                    arena_format(selection->arena, "Warning: %s.", selection->warnings.items[i]));
}
