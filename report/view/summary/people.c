/* The summary as people read it: a table for each benchmark, or for each of its metrics. */

#include "report/view/summary/leads.h"
#include "report/view/summary/summaries.h"

enum { INTERVAL_RUNS = 6 };

/* One table in the making, of the groups from `first` up to `end`. */
struct sheet_of_groups {
    const struct summaries *summaries;
    size_t first, end;
    struct table *table;
    struct strings shown;
    bool has_failures, has_skipped;
    size_t *outliers;
    struct contest *contest;
};

static void begin_table(struct sheet_of_groups *sheet)
{
    const struct summaries *summaries = sheet->summaries;
    struct key_sets lines = {0};
    struct strings names = selection_key_names(summaries->selection, NULL);
    for (size_t i = sheet->first; i < sheet->end; i++) {
        *list_add(summaries->arena, &lines) = &summaries->groups.items[i]->keys;
        sheet->has_failures |= summaries->groups.items[i]->failed > 0;
        sheet->has_skipped |= summaries->groups.items[i]->skipped > 0;
    }
    sheet->table = list_add(summaries->arena, summaries->tables);
    sheet->shown = add_key_columns(summaries->selection, sheet->table, &names, &lines);
    table_add_column(summaries->arena, sheet->table, (struct column){"n", true});
    if (sheet->has_failures)
        table_add_column(summaries->arena, sheet->table, (struct column){"failed", true});
    if (sheet->has_skipped)
        table_add_column(summaries->arena, sheet->table, (struct column){"skipped", true});
}

static struct cell *begin_line(const struct sheet_of_groups *sheet, size_t at, size_t count)
{
    struct arena *arena = sheet->summaries->arena;
    const struct group *const *groups = sheet->summaries->groups.items;
    struct cell *cell =
        add_keyed_line(sheet->summaries->selection, sheet->table, &sheet->shown, &groups[at]->keys);
    /* Targets stand together, and each set of them apart from the next. */
    if (at > sheet->first && !sheet->summaries->layout->sort && sheet->shown.count > 1 &&
        !keys_agree(&groups[at]->keys, &groups[at - 1]->keys, "target"))
        sheet->table->lines.items[at - sheet->first].starts_block =
            at + 1 < sheet->end && keys_agree(&groups[at]->keys, &groups[at + 1]->keys, "target");
    *cell++ = cell_count(arena, count);
    if (sheet->has_failures) {
        *cell = cell_count(arena, groups[at]->failed);
        cell++->tone = groups[at]->failed ? TONE_BAD : TONE_FAINT;
    }
    if (sheet->has_skipped)
        *cell++ = cell_count(arena, groups[at]->skipped);
    return cell;
}

/* Among the targets of each point, wherever sorting has put them. */
static void enter_column(const struct sheet_of_groups *sheet, size_t column, const char *metric)
{
    struct arena *arena = sheet->summaries->arena;
    const struct group *const *groups = sheet->summaries->groups.items;
    if (sheet->summaries->layout->is_colorless)
        return;
    SCOPED(names) points = {0};
    size_t first_race = sheet->contest->races.count;
    for (size_t at = sheet->first; at < sheet->end; at++) {
        struct pairs keys = keys_without(arena, &groups[at]->keys, "target", NULL);
        size_t race = first_race + keys_number(&points, &keys);
        contest_enter(
            arena, sheet->contest, race,
            (struct entrant){.metric = metric,
                             .group = groups[at],
                             .cell = &sheet->table->lines.items[at - sheet->first].cells[column]});
    }
}

static struct summary summarise(const struct sheet_of_groups *sheet, const struct sample *sample)
{
    struct summary summary = sample_summary(sample);
    *sheet->outliers += summary.outliers;
    return summary;
}

static void add_brief_table(struct sheet_of_groups sheet, const struct meanings *metrics)
{
    struct arena *arena = sheet.summaries->arena;
    begin_table(&sheet);
    size_t first_column = sheet.table->columns.count;
    for (size_t i = 0; i < metrics->count; i++) {
        table_add_column(
            arena, sheet.table,
            (struct column){metric_text(sheet.summaries->selection, &metrics->items[i]), true});
        table_add_column(arena, sheet.table, (struct column){.attached = true});
    }
    for (size_t at = sheet.first; at < sheet.end; at++) {
        const struct group *group = sheet.summaries->groups.items[at];
        size_t most = 0;
        for (size_t i = 0; i < group->samples.count; i++)
            most = group->samples.items[i].count > most ? group->samples.items[i].count : most;
        struct cell *cell = begin_line(&sheet, at, most);
        for (size_t i = 0; i < metrics->count; i++, cell += 2) {
            struct summary summary =
                summarise(&sheet, group_sample(group, metrics->items[i].metric));
            struct digits digits = digits_of_metric(summary.median, &metrics->items[i]);
            cell[0] = cell_quantity(arena, summary.median.value, &digits);
            cell[1] = cell_margin(arena, summary.median, &digits);
            if (summary.count && summary.count < most)
                cell[1] = (struct cell){arena_format(arena, "%s%s(n=%zu)",
                                                     cell[1].text ? cell[1].text : "",
                                                     cell[1].text ? " " : "", summary.count),
                                        .tone = TONE_FAINT};
        }
    }
    for (size_t i = 0; i < metrics->count; i++)
        enter_column(&sheet, first_column + 2 * i, metrics->items[i].metric);
}

static void add_full_table(struct sheet_of_groups sheet, const struct meaning *meaning)
{
    static const struct column columns[] = {{"median", true},   {.attached = true}, {"mean", true},
                                            {.attached = true}, {"sd", true},       {"min", true},
                                            {"max", true},      {"outliers", true}};
    struct arena *arena = sheet.summaries->arena;
    const struct metrics *percentiles = &sheet.summaries->layout->percentiles;
    begin_table(&sheet);
    add_metric_to_title(arena, sheet.table, metric_text(sheet.summaries->selection, meaning));
    size_t first_column = sheet.table->columns.count;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(arena, sheet.table, columns[i]);
    for (size_t i = 0; i < percentiles->count; i++)
        table_add_column(arena, sheet.table,
                         (struct column){.name = percentiles->items[i].name, .numeric = true});
    for (size_t at = sheet.first; at < sheet.end; at++) {
        const struct sample *sample =
            group_sample(sheet.summaries->groups.items[at], meaning->metric);
        struct summary summary = summarise(&sheet, sample);
        struct digits digits = digits_of_metric(summary.median, meaning);
        struct cell *cell = begin_line(&sheet, at, summary.count);
        *cell++ = cell_quantity(arena, summary.median.value, &digits);
        *cell++ = cell_interval(arena, summary.median, &digits);
        *cell++ = cell_quantity(arena, summary.mean.value, &digits);
        *cell++ = cell_margin(arena, summary.mean, &digits);
        *cell++ = cell_of_metric(arena, summary.sd, meaning);
        *cell++ = cell_quantity(arena, summary.min, &digits);
        *cell++ = cell_quantity(arena, summary.max, &digits);
        *cell++ = summary.count ? cell_count(arena, summary.outliers) : (struct cell){0};
        for (size_t i = 0; sample && i < percentiles->count; i++)
            *cell++ = cell_quantity(
                arena, stats_percentile(sample->values, sample->count, percentiles->items[i].value),
                &digits);
    }
    enter_column(&sheet, first_column, meaning->metric);
}

static bool has_short_sample(const struct summaries *summaries)
{
    FOR_EACH (group, &summaries->groups)
        FOR_EACH (sample, &(*group)->samples)
            if (sample->count && sample->count < INTERVAL_RUNS)
                return true;
    return false;
}

bool summaries_for_people(const struct summaries *summaries)
{
    bool full = summaries->layout->full || summaries->layout->percentiles.count;
    size_t outliers = 0;
    struct contest contest = {0};
    for (size_t first = 0, end; first < summaries->groups.count; first = end) {
        end = summaries_table_end(summaries, first);
        struct meanings metrics = summaries_metrics(summaries, first, end);
        struct sheet_of_groups sheet = {.summaries = summaries,
                                        .first = first,
                                        .end = end,
                                        .outliers = &outliers,
                                        .contest = &contest};
        for (size_t i = 0; full && i < metrics.count; i++)
            add_full_table(sheet, &metrics.items[i]);
        if (!full)
            add_brief_table(sheet, &metrics);
    }
    const char *note = "Medians, ± the wider side of their 95% interval.";
    if (full)
        note = "Intervals are at 95%. Outliers lie more than 1.5 interquartile ranges outside the "
               "quartiles, and are kept.";
    else if (outliers)
        note = arena_format(summaries->arena,
                            "Medians, ± the wider side of their 95%% interval. %zu outlier%s kept; "
                            "--full counts them by point.",
                            outliers, outliers == 1 ? " is" : "s are");
    if (!full && has_short_sample(summaries))
        note = arena_format(summaries->arena, "%s An interval takes %d runs.", note, INTERVAL_RUNS);
    strings_add(summaries->arena, &summaries->tables->notes, note);
    return contest_mark_leads(summaries->selection, &contest, summaries->error);
}
