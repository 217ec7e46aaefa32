/* A summary on one screen: a line for each benchmark, however many points it has. */
#include <math.h>

#include "report/query/contrast/leads.h"
#include "report/view/summary/summaries.h"

enum { BENCHMARKS_LIMIT = 20 };

/* The groups of one benchmark. */
struct gist {
    struct groups groups;
    const struct meaning *meaning; /* NULL if no run has the metric */
    size_t medians, failed;
    double lowest, highest;
    struct ranking ranking;
};

struct gists {
    LIST_OF(struct gist);
    size_t left_out;
    bool has_failures, has_rivals;
};

static void add_group(struct gist *gist, const struct group *group, const char *metric)
{
    const struct sample *sample = group_sample(group, metric);
    gist->groups.count++;
    gist->failed += group->parent ? 0 : group->failed;
    if (!sample || !sample->count)
        return;
    double median = sample_median(sample).value;
    gist->meaning = sample->meaning;
    gist->medians++;
    gist->lowest = fmin(gist->lowest, median);
    gist->highest = fmax(gist->highest, median);
}

static const char *benchmark_of(const struct group *group)
{
    return pairs_get(&group->keys, "benchmark");
}

static bool find_gists(const struct summaries *summaries, const char *metric, struct gists *gists)
{
    FOR_EACH (group, &summaries->groups) {
        if (!gists->count || !text_equal(benchmark_of(*group), benchmark_of(group[-1])))
            *list_add(summaries->arena, gists) =
                (struct gist){.groups.items = group, .lowest = NAN, .highest = NAN};
        add_group(&gists->items[gists->count - 1], *group, metric);
    }
    if (gists->count > BENCHMARKS_LIMIT) {
        gists->left_out = gists->count - BENCHMARKS_LIMIT;
        gists->count = BENCHMARKS_LIMIT;
    }
    FOR_EACH (gist, gists) {
        struct rivalry rivalry = {.groups = gist->groups, .key = "target", .metric = metric};
        if (!ranking_find(summaries->selection, rivalry, &gist->ranking, summaries->error))
            return false;
        gists->has_failures |= gist->failed > 0;
        gists->has_rivals |= gist->ranking.leader != NULL;
    }
    return true;
}

static void fill_ranking(const struct summaries *summaries, const struct ranking *ranking,
                         struct cell *cell)
{
    const struct selection *selection = summaries->selection;
    const struct margin *next = &ranking->items[0];
    cell[0] = cell_text(value_text(selection, "target", ranking->leader));
    cell[0].tone = ranking->is_clear ? TONE_BEST : TONE_PLAIN;
    cell[1] = cell_text(arena_format(
        summaries->arena, "%s× over %s%s", cell_ratio(summaries->arena, next->factor).text,
        value_text(selection, "target", next->target), ranking->is_clear ? "" : " (unclear)"));
}

static void add_table(const struct summaries *summaries, const struct gists *gists)
{
    static const struct column columns[] = {{.name = "benchmark", .is_key = true},
                                            {.name = "metric"},
                                            {.name = "points", .numeric = true},
                                            {.name = "lowest", .numeric = true},
                                            {.name = "highest", .numeric = true}};
    struct arena *arena = summaries->arena;
    const struct selection *selection = summaries->selection;
    struct table *table = list_add(arena, summaries->tables);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(arena, table, columns[i]);
    if (gists->has_failures)
        table_add_column(arena, table, (struct column){.name = "failed runs", .numeric = true});
    if (gists->has_rivals) {
        table_add_column(arena, table, (struct column){.name = "best"});
        table_add_column(arena, table, (struct column){.name = "lead"});
    }
    FOR_EACH (gist, gists) {
        struct cell *cell = table_add_line(arena, table)->cells;
        const char *benchmark = benchmark_of(gist->groups.items[0]);
        cell[0] = cell_text(benchmark ? value_text(selection, "benchmark", benchmark) : "all");
        cell[2] = cell_count(arena, gist->medians);
        if (gist->meaning) {
            cell[1] = cell_text(metric_text(selection, gist->meaning));
            cell[3] = cell_of_metric(arena, gist->lowest, gist->meaning);
            cell[4] = cell_of_metric(arena, gist->highest, gist->meaning);
        }
        cell += COUNT_OF(columns);
        if (gists->has_failures) {
            *cell = cell_count(arena, gist->failed);
            cell++->tone = gist->failed ? TONE_BAD : TONE_FAINT;
        }
        if (gist->ranking.leader)
            fill_ranking(summaries, &gist->ranking, cell);
    }
}

static void add_remarks(const struct summaries *summaries, const struct gists *gists)
{
    struct arena *arena = summaries->arena;
    struct strings *notes = &summaries->tables->notes;
    if (gists->left_out)
        strings_add_format(arena, notes, "%zu more benchmark%s not shown.", gists->left_out,
                           gists->left_out == 1 ? " is" : "s are");
    strings_add_format(
        arena, notes, "The lowest and highest median among each benchmark's points%s.",
        gists->has_rivals ? ", and the best target's lead over the next, as a geometric mean" : "");
    FOR_EACH (gist, gists)
        if (gists->count > 1 && gist->ranking.leader && gist->ranking.left_out)
            strings_add_format(arena, notes, "A lead leaves out %s.", gist->ranking.left_out);
}

bool view_digest(const struct result *result, struct tables *tables, struct error *error)
{
    struct selection *selection = result->selection;
    struct arena *arena = selection->arena;
    struct summaries summaries = {.selection = selection,
                                  .arena = arena,
                                  .layout = &selection->spec->table,
                                  .groups = selection_groups(selection),
                                  .tables = tables,
                                  .error = error};
    struct gists gists = {0};
    selection_summarise(selection);
    if (!find_gists(&summaries, selection->metrics.items[0], &gists))
        return false;
    add_table(&summaries, &gists);
    add_remarks(&summaries, &gists);
    bool done = gists.count == 1 ? summaries_name_winners(&summaries)
                                 : summaries_name_overall_winner(&summaries);
    struct strings whole = STRINGS("pb-report", store_path(selection->store));
    strings_add(arena, &tables->notes, "This is a digest. For the whole table:");
    strings_add_format(arena, &tables->notes, COMMAND_INDENT "%s",
                       strings_shell_line(arena, &whole));
    return done;
}
