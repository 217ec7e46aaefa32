#include "report/page/comparison/tally.h"

#include <math.h>

#include "report/page/words.h"
#include "report/view/contrasts.h"

static bool has_no_good_run(const struct contrast_side *side)
{
    return side->failed && !side->ok;
}

static size_t outcome_of(const struct contrast *line)
{
    if (line->exemption && line->verdict < VERDICT_BETTER)
        return OUTCOME_EXCUSED;
    if (line->verdict == VERDICT_FAILED && has_no_good_run(&line->before) &&
        !has_no_good_run(&line->after))
        return OUTCOME_BASELINE_FAILS;
    return line->verdict == VERDICT_MISSING && line->after.count ? OUTCOME_ADDED : line->verdict;
}

static double size_of(const struct contrast *line)
{
    return fabs(log(line->shift.ratio.value));
}

void tally_add(struct tally *tally, const struct contrast *line)
{
    size_t outcome = outcome_of(line);
    tally->all++;
    tally->counts[outcome]++;
    tally->without_baseline += has_no_good_run(&line->before);
    if (outcome == VERDICT_WORSE &&
        (!tally->worst || contrasts_worst_first(&line, &tally->worst) < 0))
        tally->worst = line;
    if (outcome == VERDICT_BETTER && (!tally->best || size_of(line) > size_of(tally->best)))
        tally->best = line;
}

const char *tally_text(struct arena *arena, const struct tally *tally, const char *noun,
                       const char *where)
{
    static const struct {
        const char *one, *several;
    } phrases[OUTCOME_COUNT] = {
        [VERDICT_FAILED] = {"fails", "fail"},
        [VERDICT_WORSE] = {"is worse", "are worse"},
        [VERDICT_MISSING] = {"is only in the baseline", "are only in the baseline"},
        [VERDICT_TOO_FEW_RUNS] = {"has too few runs", "have too few runs"},
        [VERDICT_CHANGED] = {"differs", "differ"},
        [VERDICT_UNCLEAR] = {"is unclear", "are unclear"},
        [VERDICT_BETTER] = {"is better", "are better"},
        [VERDICT_WITHIN] = {"is within limits", "are within limits"},
        [VERDICT_SAME] = {"is the same", "are the same"},
        [OUTCOME_BASELINE_FAILS] = {"fails in the baseline", "fail in the baseline"},
        [OUTCOME_ADDED] = {"is not in the baseline", "are not in the baseline"},
        [OUTCOME_EXCUSED] = {"is excused", "are excused"},
    };
    const char *all = words_count(arena, tally->all, noun);
    struct strings parts = {0};
    for (size_t i = 0; i < OUTCOME_COUNT; i++) {
        if (tally->counts[i] != tally->all)
            continue;
        if (tally->all == 1)
            return arena_format(arena, "The one %s%s %s.", noun, where, phrases[i].one);
        if (tally->all == 2)
            return arena_format(arena, "Both %ss%s %s.", noun, where, phrases[i].several);
        return arena_format(arena, "All %s%s %s.", all, where, phrases[i].several);
    }
    for (size_t i = 0; i < OUTCOME_COUNT; i++)
        if (tally->counts[i])
            strings_add_format(arena, &parts, "%zu %s", tally->counts[i],
                               tally->counts[i] == 1 ? phrases[i].one : phrases[i].several);
    return arena_format(arena, "Of %s%s, %s.", all, where, words_list(arena, &parts));
}
