#include "report/query/contrast/leads.h"

#include <math.h>

#include "report/query/contrast/judging.h"

static const struct sample *ranked_sample(const struct group *group, const char *metric)
{
    const struct sample *sample = group_sample(group, metric);
    return sample && sample->count && sample->meaning->better ? sample : NULL;
}

static const struct group *best_median(const struct race *race)
{
    const struct group *best = NULL;
    double least_cost = INFINITY;
    FOR_EACH (side, &race->sides) {
        const struct sample *sample = ranked_sample(*side, race->metric);
        if (!sample)
            continue;
        double median = sample_median(sample).value;
        double cost = sample->meaning->better == BETTER_HIGHER ? -median : median;
        best = cost < least_cost ? *side : best;
        least_cost = fmin(cost, least_cost);
    }
    return best;
}

static void add_lines(struct contrasts *contrasts, const struct race *race)
{
    FOR_EACH (side, &race->sides) {
        const struct sample *sample = ranked_sample(*side, race->metric);
        if (sample && *side != race->leader)
            *list_add(contrasts->selection->arena, &contrasts->lines) =
                (struct contrast){.keys = race->leader->keys,
                                  .meaning = sample->meaning,
                                  .before = contrast_side_of(*side, race->metric),
                                  .after = contrast_side_of(race->leader, race->metric)};
    }
}

bool races_judge(struct selection *selection, struct races *races, struct error *error)
{
    struct contrasts contrasts = {.selection = selection};
    size_t *ends = arena_new(selection->arena, races->count, sizeof *ends);
    for (size_t i = 0; i < races->count; i++) {
        races->items[i].leader = best_median(&races->items[i]);
        add_lines(&contrasts, &races->items[i]);
        ends[i] = contrasts.lines.count;
    }
    if (contrasts.lines.count && !verdicts_of_selection(&contrasts, error))
        return false;
    for (size_t i = 0, first = 0; i < races->count; first = ends[i++]) {
        bool is_clear = ends[i] > first;
        for (size_t line = first; line < ends[i]; line++)
            is_clear &= contrasts.lines.items[line].verdict == VERDICT_BETTER;
        races->items[i].leader = is_clear ? races->items[i].leader : NULL;
    }
    return true;
}

/* Above 1 where the candidate is worse than the baseline. */
static double cost_of(const struct overall *overall)
{
    return 1 + worsening(overall->meaning, overall->ratio.value);
}

static const char *least_costly(const struct contrasts *contrasts)
{
    const char *best = contrasts->baseline;
    double least = 1;
    FOR_EACH (overall, &contrasts->overalls) {
        best = cost_of(overall) < least ? overall->candidate : best;
        least = fmin(least, cost_of(overall));
    }
    return best;
}

static struct margin margin_of(const struct overall *overall)
{
    double one_end = 1 + worsening(overall->meaning, overall->ratio.low);
    double other_end = 1 + worsening(overall->meaning, overall->ratio.high);
    return (struct margin){.target = overall->candidate,
                           .factor = cost_of(overall),
                           .low = one_end < other_end ? one_end : other_end,
                           .high = one_end < other_end ? other_end : one_end,
                           .is_clear = overall->verdict == VERDICT_WORSE};
}

static bool has_better_medians(const struct overall *overall)
{
    FOR_EACH (line, &overall->lines) {
        bool is_higher = (*line)->meaning->better == BETTER_HIGHER && !(*line)->is_turned;
        double gain = (*line)->after.median - (*line)->before.median;
        if (is_higher ? gain <= 0 : gain >= 0)
            return false;
    }
    return true;
}

static int by_factor(const void *left, const void *right)
{
    return COMPARE(((const struct margin *)left)->factor, ((const struct margin *)right)->factor);
}

bool ranking_find(struct selection *selection, struct rivalry rivalry, struct ranking *ranking,
                  struct error *error)
{
    struct contrasts against_leader = {0};
    struct strings tried = {0};
    *ranking = (struct ranking){.is_clear = true};
    rivalry.in_one_mean = true;
    FOR_EACH (group, &rivalry.groups)
        if (!rivalry.baseline && ranked_sample(*group, rivalry.metric))
            rivalry.baseline = pairs_get(&(*group)->keys, rivalry.key);
    if (!rivalry.baseline)
        return true;
    /* Ratios of noisy sides are not transitive, so a leader must prove itself as the baseline. */
    while (!strings_contain(&tried, rivalry.baseline)) {
        if (!contrasts_among(selection, rivalry, &against_leader, error))
            return false;
        strings_add(selection->arena, &tried, rivalry.baseline);
        rivalry.baseline = least_costly(&against_leader);
    }
    FOR_EACH (overall, &against_leader.overalls) {
        if (!overall->lines.count)
            continue;
        *list_add(selection->arena, ranking) = margin_of(overall);
        ranking->is_clear &= overall->verdict == VERDICT_WORSE;
        ranking->trails_by_median |= has_better_medians(overall);
        ranking->failed = 0;
        FOR_EACH (line, &overall->lines)
            ranking->failed += (*line)->before.failed;
        ranking->points = overall->lines.count;
        ranking->leader = against_leader.baseline;
    }
    ranking->left_out = overalls_left_out(&against_leader, NULL);
    list_sort(ranking, by_factor);
    return true;
}
