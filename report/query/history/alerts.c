/* Finds each track's changes, and which of its regressions still stand. */
#include <math.h>

#include "report/query/contrast/judging.h"
#include "report/query/history/following.h"
#include "store/lib/cli/command.h"
#include "store/lib/system/parallel.h"

/* However noisy the values, a regression is not mended while this share of it is left. */
#define MOST_LEFT 0.5
/* Two levels may differ by this many times the median difference of neighbours, and yet be one. */
#define NOISE_REACH 2.0

enum { LONGEST_FLUKE = 3 };

struct detection {
    const struct history *history;
    struct changes *found; /* by track */
};

static double *values_of(const struct history_track *track)
{
    double *values = memory_new(track->steps.count, sizeof *values);
    for (size_t i = 0; i < track->steps.count; i++)
        values[i] = track->steps.items[i].value.value;
    return values;
}

/* On a log scale where there is one, so that a change and its revert are of one size. */
static double relative_distance(double from, double to)
{
    if (from == to)
        return 0;
    return from > 0 && to > 0 ? log(to / from) : (to - from) / fmax(fabs(from), fabs(to));
}

static void find_level(void *context, size_t index)
{
    const struct history *history = context;
    struct history_track *track = &history->tracks.items[index];
    double *values = values_of(track);
    size_t count = track->steps.count;
    track->level = stats_median(values, count).value;
    for (size_t i = 0; i + 1 < count; i++)
        values[i] = fabs(relative_distance(track->steps.items[i].value.value,
                                           track->steps.items[i + 1].value.value));
    track->noise = count > 1 ? stats_median(values, count - 1).value : 0;
    free(values);
}

static void detect(void *context, size_t index)
{
    const struct detection *detection = context;
    const struct history_track *track = &detection->history->tracks.items[index];
    double *values = values_of(track);
    detection->found[index] =
        stats_changes(values, track->steps.count,
                      (struct change_rule){.threshold = track->allowance.threshold,
                                           .is_exact = track->allowance.is_exact});
    free(values);
}

static struct allowance allowance_at(const struct history *history, struct limits *limits,
                                     const struct history_track *track, const char *value)
{
    struct arena *arena = history->selection->arena;
    struct pairs keys = pairs_copy(arena, &track->keys);
    if (value)
        pairs_set(arena, &keys, history->along, value);
    return limits_allow(limits, (struct judged){.benchmark = track->steps.items->group->benchmark,
                                                .keys = &keys,
                                                .meaning = track->meaning,
                                                .size = track->level});
}

static void set_allowances(struct history *history, struct limits *limits)
{
    struct strings inexact = {0};
    for (size_t i = 0; i < history->tracks.count; i++) {
        struct history_track *track = &history->tracks.items[i];
        track->allowance = allowance_at(history, limits, track, NULL);
        for (size_t j = 0; track->allowance.is_exact && j < track->steps.count; j++) {
            track->allowance.is_exact = !sample_varies(track->steps.items[j].sample);
            if (!track->allowance.is_exact)
                strings_add_once(history->selection->arena, &inexact, track->meaning->metric);
        }
        history->too_short +=
            track->steps.count < (track->allowance.is_exact ? 2 : HISTORY_LEAST_LENGTH);
    }
    warn_of_inexact(history->selection, &inexact);
}

/* Where every value has a host of its own and nothing is known of them, a new name says nothing. */
static bool is_news(const struct history_track *track, const struct history_step *step)
{
    const struct history_step *start = track->steps.items, *end = start + track->steps.count;
    struct origin was = step[-1].group->origin, is = step->group->origin;
    return (machines_know(was) && machines_know(is)) ||
           (step - 1 > start && text_equal(step[-2].group->origin.host, was.host)) ||
           (step + 1 < end && text_equal(step[1].group->origin.host, is.host));
}

static const char *definition_of(const struct history_step *step)
{
    const char *build = step->group->build;
    bool has_one = build && strlen(build) == BUILD_ID_LENGTH + DEFINITION_LENGTH;
    return has_one ? build + BUILD_ID_LENGTH : NULL;
}

const char *history_new_conditions(const struct history_track *track,
                                   const struct history_step *step)
{
    if (step->has_new_reference)
        return "the reference changed, and no commit was measured beside both";
    const char *was = definition_of(step - 1), *is = definition_of(step);
    if (was && is && !text_equal(was, is))
        return "the campaign builds or runs the benchmark in another way";
    return is_news(track, step) ? machines_difference(step[-1].group->origin, step->group->origin)
                                : NULL;
}

static const char *coincidence_of(const struct history_track *track,
                                  const struct history_change *change)
{
    const struct history_step *last = history_last_suspect(change);
    const char *news = NULL;
    for (const struct history_step *step = change->previous + 1; !news && step <= last; step++)
        news = history_new_conditions(track, step);
    return news;
}

double history_change_ratio(const struct history_change *change)
{
    return change->before > 0 && change->after >= 0 ? change->after / change->before : NAN;
}

static void apply_policy(const struct history *history, struct limits *limits,
                         const struct history_track *track, struct history_change *change)
{
    struct strings suspects = history_suspects(history, change);
    change->state = track->allowance.is_ignored ? STATE_IGNORED : STATE_STANDS;
    for (size_t i = 0; change->state == STATE_STANDS && i < suspects.count; i++) {
        struct allowance allowance = allowance_at(history, limits, track, suspects.items[i]);
        change->excuse = allowance.accepted;
        if (allowance.accepted || allowance.is_ignored)
            change->state = allowance.accepted ? STATE_ACCEPTED : STATE_IGNORED;
    }
}

/* The share of the regression that would be left after a move between these levels. */
static double share_left(const struct history_change *regression, double from, double to)
{
    if (regression->before > 0 && regression->after > 0 && from > 0 && to > 0)
        return 1 + log(to / from) / log(regression->after / regression->before);
    return 1 + (to - from) / (regression->after - regression->before);
}

/* What is left of it may be below the threshold, or lost in the noise. */
static double share_allowed(const struct history_track *track,
                            const struct history_change *regression)
{
    double slack = fmax(track->allowance.threshold,
                        track->allowance.is_exact ? 0 : NOISE_REACH * track->noise);
    return fmin(slack / fabs(relative_distance(regression->before, regression->after)), MOST_LEFT);
}

static void mend(struct history_change *regression, const struct history_step *step)
{
    regression->mended = step;
    if (regression->state == STATE_STANDS)
        regression->state = STATE_MENDED;
}

static bool is_unmended(const struct history_change *change)
{
    return change->state != STATE_NONE && !change->mended;
}

static bool regains_level(const struct history_track *track, const struct history_change *change,
                          const struct history_change *regression)
{
    double left = share_left(regression, regression->after, change->after);
    double allowed = share_allowed(track, regression);
    bool overshoots = regression->verdict == VERDICT_CHANGED && left < -allowed;
    return is_unmended(regression) && left <= allowed && !overshoots;
}

/* The latest regression of the change's own size, and one that stands before one that is excused.
 */
static struct history_change *find_reverted(struct history_track *track,
                                            const struct history_change *change)
{
    struct history_change *found = NULL;
    for (struct history_change *earlier = track->changes.items; earlier < change; earlier++) {
        bool is_as_large = fabs(share_left(earlier, change->before, change->after)) <=
                           share_allowed(track, earlier);
        if (is_unmended(earlier) && is_as_large &&
            (!found || found->state != STATE_STANDS || earlier->state == STATE_STANDS))
            found = earlier;
    }
    return found;
}

/*
 * A change mends the regressions whose old level it regains. But if it reverts an older one, whose
 * level others still spoil, it mends that one alone. Returns whether it mends any.
 */
static bool mend_earlier(struct history_track *track, const struct history_change *change)
{
    const struct history_step *step = change->kind == CHANGE_DRIFT ? change->last : change->first;
    struct history_change *reverted = find_reverted(track, change), *earlier = track->changes.items;
    while (earlier < change && !regains_level(track, change, earlier))
        earlier++;
    if (reverted && reverted < earlier) {
        mend(reverted, step);
        return true;
    }
    bool mends = earlier < change;
    for (; earlier < change; earlier++)
        if (regains_level(track, change, earlier))
            mend(earlier, step);
    return mends;
}

static void add_change(struct history *history, struct limits *limits, struct history_track *track,
                       struct change found)
{
    const struct history_step *steps = track->steps.items;
    struct history_change *change = list_add(history->selection->arena, &track->changes);
    *change = (struct history_change){
        .kind = found.kind,
        .previous = &steps[found.previous],
        .first = &steps[found.first],
        .last = &steps[found.last],
        .before = found.before,
        .after = found.after,
        .verdict = verdict_of_change(track->meaning, found.after > found.before)};
    change->coincidence = coincidence_of(track, change);
    bool lasts = found.kind != CHANGE_EXCURSION;
    bool is_remedy = lasts && change->verdict != VERDICT_WORSE && mend_earlier(track, change);
    if (change->verdict != VERDICT_BETTER && !is_remedy)
        apply_policy(history, limits, track, change);
    if (!lasts && change->state != STATE_NONE)
        mend(change, change->last + 1);
}

/* A gain that lasted was no fluke, so its loss is a regression. */
static void add_found(struct history *history, struct limits *limits, struct history_track *track,
                      struct change found)
{
    bool is_gain = verdict_of_change(track->meaning, found.after > found.before) == VERDICT_BETTER;
    bool has_lasted = track->allowance.is_exact || found.last - found.first >= LONGEST_FLUKE;
    if (found.kind != CHANGE_EXCURSION || !is_gain || !has_lasted) {
        add_change(history, limits, track, found);
        return;
    }
    struct change loss = {.kind = CHANGE_STEP,
                          .previous = found.last,
                          .first = found.last + 1,
                          .last = found.last + 1,
                          .before = found.after,
                          .after = found.before};
    found.kind = CHANGE_STEP;
    found.last = found.first;
    add_change(history, limits, track, found);
    add_change(history, limits, track, loss);
}

static void drop_before(struct history_track *track, size_t since)
{
    while (track->changes.count && track->changes.items->last->position < since) {
        track->changes.items++;
        track->changes.count--;
    }
}

void alerts_find(struct history *history, struct limits *limits, size_t since)
{
    struct selection *selection = history->selection;
    struct detection detection = {
        .history = history,
        .found = arena_new(selection->arena, history->tracks.count, sizeof *detection.found)};
    parallel_for(history->tracks.count, find_level, history);
    set_allowances(history, limits);
    parallel_for(history->tracks.count, detect, &detection);
    for (size_t i = 0; i < history->tracks.count; i++) {
        struct history_track *track = &history->tracks.items[i];
        track->has_two_modes = detection.found[i].has_two_modes;
        for (size_t j = 0; j < detection.found[i].count; j++)
            add_found(history, limits, track, detection.found[i].items[j]);
        free(detection.found[i].items);
        drop_before(track, since);
    }
    limits_warn_of_unmatched(limits, &selection->warnings);
    if (history->too_short)
        strings_add_format(selection->arena, &selection->warnings,
                           "%zu of %zu histories have fewer than the %d good values of %s that a "
                           "change needs; if another key varies with it, --pool that",
                           history->too_short, history->tracks.count, HISTORY_LEAST_LENGTH,
                           history->along);
}

int history_gate(const struct history *history)
{
    bool is_undecided = history->failures.count || history->lineage.unmeasured ||
                        history->too_short == history->tracks.count;
    for (size_t i = 0; i < history->tracks.count; i++) {
        const struct history_track *track = &history->tracks.items[i];
        for (size_t j = 0; j < track->changes.count; j++) {
            const struct history_change *change = &track->changes.items[j];
            if (change->state == STATE_STANDS && change->verdict == VERDICT_WORSE)
                return EXIT_BAD_NEWS;
            is_undecided |= change->state == STATE_STANDS;
        }
    }
    return is_undecided ? EXIT_UNDECIDED : EXIT_DONE;
}
