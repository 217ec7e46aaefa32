/* Contrasts as CSV and JSON have them. */
#include <math.h>

#include "report/view/contrasts.h"
#include "report/view/keyed.h"

static struct cell *fill_numbers(struct cell *cell, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *cell++ = cell_number(numbers[i]);
    return cell;
}

static struct cell *fill_sequential(const struct contrasts *contrasts, const struct contrast *line,
                                    struct cell *cell)
{
    const double numbers[] = {line->changes ? (double)line->pairs_used : NAN,
                              ceil(line->pairs_needed), line->threshold, line->must_catch};
    cell = fill_numbers(cell, numbers, COUNT_OF(numbers));
    *cell++ = cell_text(line->exemption);
    *cell++ = cell_text(contrast_note(contrasts, line));
    return cell;
}

static void make_line(void *context, size_t index, struct arena *scratch, struct table_line *made)
{
    const struct contrasts *contrasts = context;
    const struct specification *spec = contrasts->selection->spec;
    const struct contrast *line = &contrasts->lines.items[index];
    const struct shift *shift = &line->shift;
    const double grounds[] = {(double)line->before.count,
                              (double)line->after.count,
                              line->before.median,
                              line->after.median,
                              shift->ratio.value,
                              shift->ratio.low,
                              shift->ratio.high,
                              shift->p,
                              line->p_adjusted};
    const double further[] = {shift->difference.value, shift->difference.low,
                              shift->difference.high, (double)line->before.failed,
                              (double)line->after.failed};
    struct cell *cell = fill_keys(spec, scratch, made->cells, &contrasts->keys, &line->keys);
    *cell++ = cell_text(line->meaning->metric);
    *cell++ = cell_text(line->meaning->unit);
    cell = fill_numbers(cell, grounds, COUNT_OF(grounds));
    *cell++ = cell_text(verdict_names[line->verdict]);
    cell = fill_numbers(cell, further, COUNT_OF(further));
    if (spec->baseline.sequential)
        cell = fill_sequential(contrasts, line, cell);
    if (line->meaning->stands_for)
        *cell = cell_text(line->meaning->stands_for);
}

void contrasts_add_exact(const struct contrasts *contrasts, struct table *table)
{
    struct arena *arena = contrasts->selection->arena;
    bool is_sequential = contrasts->selection->spec->baseline.sequential;
    struct strings columns = {0};
    text_split(arena,
               "metric,unit,baseline_n,n,baseline_median,median,ratio,ratio_low,ratio_high,"
               "p,p_adjusted,verdict,"
               "difference,difference_low,difference_high,baseline_failed,failed",
               ',', &columns);
    if (is_sequential)
        text_split(arena,
                   "pairs_used,pairs_needed,verdict_threshold,verdict_catch,verdict_exemption,"
                   "verdict_note",
                   ',', &columns);
    if (contrasts->selection->aliases.count)
        strings_add(arena, &columns, "stands_for");
    add_exact_columns(arena, table, &contrasts->keys, &columns);
    table->lines.count = contrasts->lines.count;
    table->make_line = make_line;
    table->context = (void *)contrasts;
}

void overalls_add_exact(const struct contrasts *contrasts, struct table *table)
{
    struct arena *arena = contrasts->selection->arena;
    struct strings columns = {0};
    text_split(arena, "metric,points,ratio,ratio_low,ratio_high,verdict", ',', &columns);
    add_exact_columns(arena, table, &contrasts->overall_keys, &columns);
    for (size_t i = 0; i < contrasts->overalls.count; i++) {
        const struct overall *overall = &contrasts->overalls.items[i];
        const double numbers[] = {(double)overall->lines.count, overall->ratio.value,
                                  overall->ratio.low, overall->ratio.high};
        struct cell *cell =
            add_keyed_line(contrasts->selection, table, &contrasts->overall_keys, &overall->keys);
        *cell++ = cell_text(overall->meaning->metric);
        cell = fill_numbers(cell, numbers, COUNT_OF(numbers));
        *cell = cell_text(verdict_names[overall->verdict]);
    }
}
