/*
 * The summary as CSV and JSON have it: a line for each group and metric, made when it is printed.
 */
#include <math.h>

#include "report/view/summaries.h"

struct exact_line {
    const struct group *group;
    const struct sample *sample;
};

struct exact_summary {
    struct strings keys;
    const double *fractions;
    size_t fraction_count;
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
    struct cell *cell = line->cells + exact->keys.count;
    (void)scratch;
    fill_exact_keys(line->cells, &exact->keys, &exact->items[index].group->keys);
    *cell++ = cell_text(sample->meaning->metric);
    *cell++ = cell_text(sample->meaning->unit);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *cell++ = cell_number(numbers[i]);
    for (size_t i = 0; i < exact->fraction_count; i++)
        *cell++ = cell_number(stats_percentile(sample->values, sample->count, exact->fractions[i]));
}

void summaries_exact(const struct summaries *summaries)
{
    struct arena *arena = summaries->arena;
    const struct strings *percentiles = &summaries->layout->percentiles;
    struct exact_summary *exact = arena_new(arena, 1, sizeof *exact);
    struct table *table = list_add(arena, summaries->tables);
    struct strings columns = {0};
    *exact = (struct exact_summary){selection_key_names(summaries->selection), summaries->fractions,
                                    percentiles->count};
    text_split(arena,
               "metric,unit,n,failed,mean,sd,median,median_low,median_high,min,max,"
               "mean_low,mean_high,outliers",
               ',', &columns);
    for (size_t i = 0; i < percentiles->count; i++)
        strings_add(
            arena, &columns,
            arena_format(arena, "p%s", percentiles->items[i] + (*percentiles->items[i] == 'p')));
    add_exact_columns(arena, table, &exact->keys, &columns);
    for (size_t i = 0; i < summaries->groups.count; i++)
        for (size_t j = 0; j < summaries->groups.items[i]->samples.count; j++)
            *list_add(arena, exact) = (struct exact_line){
                summaries->groups.items[i], &summaries->groups.items[i]->samples.items[j]};
    table->lines.count = exact->count;
    table->make_line = make_line;
    table->context = exact;
}
