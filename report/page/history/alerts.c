#include "report/page/history/alerts.h"

#include <math.h>

#include "report/page/words.h"
#include "report/table/digits.h"

enum alert_kind alert_kind_of(const struct history_change *change)
{
    if (change->verdict == VERDICT_BETTER)
        return ALERT_GAIN;
    if (change->state == STATE_STANDS)
        return change->verdict == VERDICT_WORSE ? ALERT_STANDING : ALERT_UNDIRECTED;
    if (change->state == STATE_ACCEPTED)
        return ALERT_ACCEPTED;
    return change->state == STATE_MENDED && change->verdict == VERDICT_WORSE ? ALERT_MENDED
                                                                             : ALERT_OTHER;
}

static double size_of(const struct history_change *change)
{
    double ratio = history_change_ratio(change);
    return ratio > 0 ? fabs(log(ratio)) : INFINITY;
}

static int largest_first(const void *left, const void *right)
{
    const struct listed_change *a = left, *b = right;
    if (size_of(a->change) != size_of(b->change))
        return COMPARE(size_of(b->change), size_of(a->change));
    return a->track != b->track ? COMPARE(a->track, b->track) : COMPARE(a->change, b->change);
}

struct alerts alerts_of_kind(const struct history *history, enum alert_kind kind)
{
    struct arena *arena = history->selection->arena;
    struct listed_changes changes = {0};
    FOR_EACH (track, &history->tracks)
        FOR_EACH (change, &track->changes)
            if (alert_kind_of(change) == kind)
                *list_add(arena, &changes) =
                    (struct listed_change){.track = track, .change = change};
    list_sort(&changes, largest_first);

    struct alerts alerts = {.change_count = changes.count};
    SCOPED(names) positions = {0};
    FOR_EACH (listed, &changes) {
        size_t position = listed->change->first->position;
        size_t at = names_add_bytes(&positions, &position, sizeof position);
        struct alert *alert = list_at(arena, &alerts, at);
        alert->position = position;
        *list_add(arena, &alert->changes) = *listed;
    }
    return alerts;
}

const char *alert_subject(const struct history *history, struct listed_change listed)
{
    return keys_text(history->selection, &listed.track->keys);
}

const char *alert_movement(const struct history *history, struct listed_change listed)
{
    struct arena *arena = history->selection->arena;
    const char *metric =
        words_metric(history->selection, meaning_stored_name(listed.track->meaning));
    const char *verb = listed.change->after > listed.change->before ? "rose" : "fell";
    double ratio = history_change_ratio(listed.change);
    if (isnan(ratio))
        return arena_format(arena, "%s %s", metric, verb);
    if (ratio >= LARGE_RATIO)
        return arena_format(arena, "%s rose by a factor of %s", metric, words_factor(arena, ratio));
    return arena_format(arena, "%s %s by %s", metric, verb, words_share(arena, ratio));
}

const char *alert_levels(const struct history *history, struct listed_change listed)
{
    struct arena *arena = history->selection->arena;
    const char *unit = listed.track->meaning->unit;
    return arena_format(arena, "from %s to %s", words_quantity(arena, listed.change->before, unit),
                        words_quantity(arena, listed.change->after, unit));
}

const char *alert_place(const struct history *history, size_t position)
{
    const struct selection *selection = history->selection;
    return arena_format(selection->arena, "%s %s", name_text(selection, history->along),
                        value_text(selection, history->along, history->values.items[position]));
}

const char *alert_span(const struct history *history, size_t count)
{
    bool has_commits = history->lineage.count || text_equal(history->along, COMMIT_LABEL);
    return words_count(history->selection->arena, count, has_commits ? "commit" : "value");
}

bool alert_is_placed(const struct history *history, const struct history_change *change)
{
    return change->kind != CHANGE_DRIFT && history_suspects(history, change).count <= 1;
}

const char *alert_when(const struct history *history, const struct history_change *change)
{
    struct arena *arena = history->selection->arena;
    const char *first = alert_place(history, change->first->position),
               *last = alert_place(history, history_last_suspect(change)->position);
    if (alert_is_placed(history, change))
        return arena_format(arena, "at %s", first);
    if (change->kind == CHANGE_DRIFT)
        return arena_format(arena, "in a slow drift from about %s to %s", first, last);
    return arena_format(arena, "somewhere in the %s after %s, up to %s",
                        alert_span(history, history_suspects(history, change).count),
                        alert_place(history, change->previous->position), last);
}

size_t track_newest_position(const struct history_track *track)
{
    return track->steps.items[track->steps.count - 1].position;
}

static void remark_on_place(const struct history *history, const struct history_change *change,
                            struct strings *remarks)
{
    struct arena *arena = history->selection->arena;
    size_t suspects = history_suspects(history, change).count;
    if (change->kind == CHANGE_DRIFT)
        strings_add_format(arena, remarks, "It drifted slowly, up to %s.",
                           alert_place(history, change->last->position));
    else if (suspects > 1)
        strings_add_format(arena, remarks, "The cause is one of the %s after %s.",
                           alert_span(history, suspects),
                           alert_place(history, change->previous->position));
    if (change->kind == CHANGE_RECENT)
        strings_add(arena, remarks, "It is so recent that it may yet prove a fluke.");
}

const char *alert_remarks(const struct history *history, struct listed_change listed)
{
    struct arena *arena = history->selection->arena;
    const struct history_change *change = listed.change;
    struct strings remarks = {0};
    if (change->mended)
        strings_add_format(arena, &remarks, "It was mended at %s.",
                           alert_place(history, change->mended->position));
    else if (change->kind == CHANGE_EXCURSION)
        strings_add_format(arena, &remarks, "It lasted only up to %s.",
                           alert_place(history, change->last->position));
    if (change->excuse && *change->excuse)
        strings_add_format(arena, &remarks, "It is accepted: “%s”", change->excuse);
    remark_on_place(history, change, &remarks);
    if (change->coincidence)
        strings_add_format(arena, &remarks, "More than the program changed here: %s.",
                           change->coincidence);
    size_t newest = track_newest_position(listed.track);
    if (change->state == STATE_STANDS && newest + 1 < history->values.count)
        strings_add_format(arena, &remarks, "The series has no value after %s.",
                           alert_place(history, newest));
    return strings_join(arena, &remarks, " ");
}
