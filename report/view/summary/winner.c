/* Which target won each benchmark, and which won them all, in a sentence each. */
#include <math.h>

#include "report/query/contrast/leads.h"
#include "report/view/summary/summaries.h"

/* Less would be printed as 1.00. */
#define LEAST_SHOWN_FACTOR 1.005

/* The benchmark's primary metric if that is shown, and else the first that has a direction. */
static const struct meaning *deciding_metric(const struct meanings *metrics,
                                             const struct stored_benchmark *benchmark)
{
    const struct meaning *first = NULL;
    FOR_EACH (meaning, metrics) {
        if (meaning->better && text_equal(meaning->metric, benchmark->primary))
            return meaning;
        first = first || !meaning->better ? first : meaning;
    }
    return first;
}

static const char *ratio_text(const struct summaries *summaries, double ratio)
{
    return cell_ratio(summaries->arena, ratio).text;
}

/* The plain case of a few commands that were timed, in a sentence for each slower one. */
static void name_fastest(const struct summaries *summaries, const struct ranking *ranking)
{
    const struct selection *selection = summaries->selection;
    const char *leader = value_text(selection, "target", ranking->leader);
    FOR_EACH (margin, ranking) {
        const char *other = value_text(selection, "target", margin->target);
        struct strbuf text = {0};
        if (margin->is_clear)
            strbuf_format(&text, "'%s' ran %s times as fast as '%s'", leader,
                          ratio_text(summaries, margin->factor), other);
        else
            strbuf_format(&text, "No clear difference: '%s' ran %s times as fast as '%s'", leader,
                          ratio_text(summaries, margin->factor), other);
        if (isfinite(margin->low) && isfinite(margin->high))
            strbuf_format(&text, " (95%% interval: %s to %s).", ratio_text(summaries, margin->low),
                          ratio_text(summaries, margin->high));
        else
            strbuf_add(&text, ", in too few runs to be sure.");
        strings_add(summaries->arena, &summaries->tables->notes,
                    strbuf_finish(&text, summaries->arena));
    }
}

static const char *kind_of_lead(struct arena *arena, const struct ranking *ranking)
{
    if (ranking->failed)
        return arena_format(arena, "has %zu failed run%s, but its others lead", ranking->failed,
                            plural(ranking->failed));
    return ranking->is_clear ? "wins" : "leads, but not beyond the noise,";
}

static bool name_winner(const struct summaries *summaries, struct groups groups,
                        const char *subject, const char *metric, const char *metric_shown)
{
    struct selection *selection = summaries->selection;
    struct ranking ranking;
    struct rivalry rivalry = {.groups = groups, .key = "target", .metric = metric};
    if (!ranking_find(selection, rivalry, &ranking, summaries->error))
        return false;
    if (!ranking.leader)
        return true;
    if (ranking.trails_by_median)
        strings_add_once(summaries->arena, &summaries->tables->notes, RATIO_REMARK);
    bool is_everything = groups.count == selection->groups.count;
    if (is_everything && ranking.points == 1 && !ranking.left_out && !ranking.failed &&
        text_equal(metric, "wall_time")) {
        name_fastest(summaries, &ranking);
        return true;
    }
    struct strbuf text = {0};
    if (subject)
        strbuf_format(&text, "%s: ", subject);
    strbuf_format(&text, "%s %s on %s:", value_text(selection, "target", ranking.leader),
                  kind_of_lead(summaries->arena, &ranking), metric_shown);
    FOR_EACH (margin, &ranking) {
        strbuf_add(&text, margin > ranking.items ? ", " : " ");
        if (margin->factor < LEAST_SHOWN_FACTOR)
            strbuf_add(&text, "level with ");
        else
            strbuf_format(&text, "%s× better than ", ratio_text(summaries, margin->factor));
        strbuf_add(&text, value_text(selection, "target", margin->target));
    }
    if (ranking.points > 1)
        strbuf_format(&text, " (geometric mean of %zu points)", ranking.points);
    strbuf_add_char(&text, '.');
    if (ranking.left_out)
        strbuf_format(&text, " Left out: %s.", ranking.left_out);
    strings_add(summaries->arena, &summaries->tables->notes,
                strbuf_finish(&text, summaries->arena));
    return true;
}

bool summaries_name_winners(const struct summaries *summaries)
{
    const struct selection *selection = summaries->selection;
    struct summaries unsorted = *summaries;
    unsorted.groups = selection_groups(selection);
    for (size_t first = 0, end; first < unsorted.groups.count; first = end) {
        end = summaries_table_end(&unsorted, first);
        struct groups groups = {.items = unsorted.groups.items + first, .count = end - first};
        struct meanings metrics = summaries_metrics(&unsorted, first, end);
        const struct meaning *meaning = deciding_metric(&metrics, groups.items[0]->benchmark);
        const char *benchmark = pairs_get(&groups.items[0]->keys, "benchmark");
        if (meaning &&
            !name_winner(summaries, groups, value_text(selection, "benchmark", benchmark),
                         meaning->metric, metric_text(selection, meaning)))
            return false;
    }
    return summaries_name_overall_winner(summaries);
}

bool summaries_name_overall_winner(const struct summaries *summaries)
{
    const struct selection *selection = summaries->selection;
    const struct key *benchmarks = selection_key(selection, "benchmark");
    FOR_EACH (alias, &selection->aliases) {
        const char *shown = text_equal(alias->name, "primary") ? "their primary metrics" : "memory";
        if (benchmarks && benchmarks->values.count > 1 &&
            !name_winner(summaries, selection_groups(selection), "All benchmarks", alias->name,
                         shown))
            return false;
    }
    return true;
}
