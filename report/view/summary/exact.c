/*
 * The summary as CSV and JSON have it: a line for each group and metric, made when it is printed.
 */
#include <math.h>

#include "report/view/summary/summaries.h"

struct exact_line {
    const struct group *group;
    const struct sample *sample;
};

struct exact_summary {
    const struct specification *spec;
    struct strings keys;
    LIST_OF(struct exact_line);
};

static void make_line(void *context, size_t index, struct arena *scratch, struct table_line *line)
{
    const struct exact_summary *exact = context;
    const struct sample *sample = exact->items[index].sample;
    struct summary summary = sample_summary(sample);
    const double numbers[] = {
        (double)summary.count, (double)exact->items[index].group->failed,
        summary.mean.value,    summary.sd,
        summary.median.value,  summary.median.low,
        summary.median.high,   summary.min,
        summary.max,           summary.mean.low,
        summary.mean.high,     summary.count ? (double)summary.outliers : NAN};
    const struct metrics *percentiles = &exact->spec->table.percentiles;
    struct cell *cell = fill_keys(exact->spec, scratch, line->cells, &exact->keys,
                                  &exact->items[index].group->keys);
    *cell++ = cell_text(sample->meaning->metric);
    *cell++ = cell_text(sample->meaning->unit);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *cell++ = cell_number(numbers[i]);
    for (size_t i = 0; i < percentiles->count; i++)
        *cell++ = cell_number(
            stats_percentile(sample->values, sample->count, percentiles->items[i].value));
    if (sample->meaning->stands_for)
        *cell = cell_text(sample->meaning->stands_for);
}

void summaries_exact(const struct summaries *summaries)
{
    struct arena *arena = summaries->arena;
    const struct metrics *percentiles = &summaries->layout->percentiles;
    struct exact_summary *exact = arena_new(arena, 1, sizeof *exact);
    struct table *table = list_add(arena, summaries->tables);
    struct strings columns = {0};
    exact->spec = summaries->selection->spec;
    exact->keys = selection_key_names(summaries->selection, NULL);
    text_split(arena,
               "metric,unit,n,failed,mean,sd,median,median_low,median_high,min,max,"
               "mean_low,mean_high,outliers",
               ',', &columns);
    for (size_t i = 0; i < percentiles->count; i++)
        strings_add(arena, &columns, percentiles->items[i].name);
    if (summaries->selection->aliases.count)
        strings_add(arena, &columns, "stands_for");
    add_exact_columns(arena, table, &exact->keys, &columns);
    for (size_t i = 0; i < summaries->groups.count; i++)
        for (size_t j = 0; j < summaries->groups.items[i]->samples.count; j++)
            *list_add(arena, exact) = (struct exact_line){
                summaries->groups.items[i], &summaries->groups.items[i]->samples.items[j]};
    table->lines.count = exact->count;
    table->make_line = make_line;
    table->context = exact;
}
