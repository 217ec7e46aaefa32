#include "report/page/history/outages.h"

#include "report/page/history/alerts.h"
#include "report/page/words.h"
#include "report/stats/rates.h"

/* Runs that fail now and then have recovered after so many values without a failure. */
enum { CLEAN_VALUES_NEEDED = 3 };

struct visit {
    size_t position;
    const struct group *group;
};

/* A point at which any run failed, with the values at which it ran, oldest first. */
struct course {
    LIST_OF(struct visit);
    struct pairs keys;
};

struct courses {
    LIST_OF(struct course);
    struct names points; /* numbers them */
};

static const struct group *runs_of(const struct group *group)
{
    return group->parent ? group->parent : group;
}

static struct pairs point_of(const struct history *history, const struct group *group,
                             struct arena *arena)
{
    return keys_without(arena, &runs_of(group)->keys, history->along, NULL);
}

static int oldest_first(const void *left, const void *right)
{
    const struct visit *a = left, *b = right;
    return COMPARE(a->position, b->position);
}

static void add_visits(const struct history *history, struct courses *courses)
{
    SCOPED(names) positions = {0}, seen = {0};
    SCOPED(arena) scratch = {0};
    FOR_EACH (value, &history->values)
        names_add(&positions, *value);
    FOR_EACH (group, &history->selection->groups) {
        const struct group *runs = runs_of(*group);
        const char *value = pairs_get(&runs->keys, history->along);
        arena_reset(&scratch);
        struct pairs point = point_of(history, runs, &scratch);
        size_t at = keys_find(&courses->points, &point),
               position = value ? names_find(&positions, value) : NAME_ABSENT;
        if (at != NAME_ABSENT && position != NAME_ABSENT && (runs->ok || runs->failed) &&
            names_insert_bytes(&seen, &runs->order, sizeof runs->order))
            *list_add(history->selection->arena, &courses->items[at]) =
                (struct visit){.position = position, .group = runs};
    }
    FOR_EACH (course, courses)
        list_sort(course, oldest_first);
}

static void find_courses(const struct history *history, struct courses *courses)
{
    struct arena *arena = history->selection->arena;
    FOR_EACH (group, &history->selection->groups) {
        if (!runs_of(*group)->failed)
            continue;
        struct pairs point = point_of(history, *group, arena);
        size_t at = keys_number(&courses->points, &point);
        list_at(arena, courses, at)->keys = point;
    }
    if (courses->count)
        add_visits(history, courses);
}

static struct run_counts count_runs(const struct course *course, size_t first, size_t end)
{
    struct run_counts counts = {0};
    for (size_t i = first; i < end; i++) {
        counts.ok += course->items[i].group->ok;
        counts.failed += course->items[i].group->failed;
    }
    return counts;
}

/* The visit from which no run has been good, or the course's count. */
static size_t start_of_total(const struct course *course)
{
    size_t start = course->count;
    while (start && !course->items[start - 1].group->ok)
        start--;
    return start;
}

/*
 * The visit from which some runs have failed, or the course's count. It is found from the oldest
 * on, so that later nights do not move it.
 */
static size_t start_of_partial(const struct course *course)
{
    size_t start = course->count, clean = 0;
    bool is_total = true;
    for (size_t i = 0; i < course->count; i++) {
        const struct group *group = course->items[i].group;
        clean = group->failed ? 0 : clean + 1;
        if (group->failed) {
            start = MIN(start, i);
            is_total = is_total && !group->ok;
        } else if (is_total || clean >= CLEAN_VALUES_NEEDED) {
            start = course->count;
            is_total = true;
        }
    }
    return start;
}

static struct outage *outage_at(struct arena *arena, struct outages *outages, struct visit start,
                                bool is_total)
{
    FOR_EACH (outage, outages)
        if (outage->position == start.position && outage->is_total == is_total)
            return outage;
    struct outage *outage = list_add(arena, outages);
    *outage =
        (struct outage){.position = start.position, .is_total = is_total, .first = start.group};
    return outage;
}

static void add_counts(struct run_counts *sum, struct run_counts counts)
{
    sum->ok += counts.ok;
    sum->failed += counts.failed;
}

static bool ran_at_newest(const struct history *history, const struct course *course)
{
    return course->count && course->items[course->count - 1].position + 1 == history->values.count;
}

/* A single failure is no outage, and nor is a share of failures that has always been there. */
static void add_course(const struct history *history, const struct course *course,
                       struct outages *outages)
{
    struct arena *arena = history->selection->arena;
    bool is_total = start_of_total(course) < course->count;
    size_t start = is_total ? start_of_total(course) : start_of_partial(course);
    struct run_counts before = count_runs(course, 0, start),
                      since = count_runs(course, start, course->count);
    bool has_risen = since.failed > 1 && stats_rate_rose(before.failed, before.ok, since.failed,
                                                         since.ok) <= SIGNIFICANCE;
    if (!is_total && !has_risen)
        return;
    struct outage *outage = outage_at(arena, outages, course->items[start], is_total);
    strings_add(arena, &outage->points, keys_text(history->selection, &course->keys));
    add_counts(&outage->before, before);
    add_counts(&outage->since, since);
}

static bool fails_at_newest(const struct history *history, const struct courses *courses,
                            const struct history_track *track)
{
    struct pairs point = point_of(history, track->steps.items->group, history->selection->arena);
    size_t at = keys_find(&courses->points, &point);
    if (at == NAME_ABSENT)
        return false;
    const struct course *course = &courses->items[at];
    return ran_at_newest(history, course) && start_of_total(course) < course->count;
}

static int gravest_first(const void *left, const void *right)
{
    const struct outage *a = left, *b = right;
    return a->is_total != b->is_total ? COMPARE(b->is_total, a->is_total)
                                      : COMPARE(b->position, a->position);
}

static int last_heard_first(const void *left, const void *right)
{
    const struct history_track *a = *(const struct history_track *const *)left,
                               *b = *(const struct history_track *const *)right;
    size_t of_a = track_newest_position(a), of_b = track_newest_position(b);
    return of_a != of_b ? COMPARE(of_b, of_a) : COMPARE(a, b);
}

struct outages outages_find(const struct history *history)
{
    struct outages outages = {0};
    struct courses courses = {0};
    find_courses(history, &courses);
    FOR_EACH (course, &courses)
        if (ran_at_newest(history, course))
            add_course(history, course, &outages);
    FOR_EACH (track, &history->tracks)
        if (track_newest_position(track) + 1 < history->values.count &&
            !fails_at_newest(history, &courses, track))
            *list_add(history->selection->arena, &outages.silent) = track;
    names_release(&courses.points);
    list_sort(&outages, gravest_first);
    list_sort(&outages.silent, last_heard_first);
    return outages;
}

const char *outage_news(const struct history *history, const struct outage *outage)
{
    struct arena *arena = history->selection->arena;
    const char *place = alert_place(history, outage->position);
    if (outage->is_total)
        return arena_format(arena, "every run has failed since %s", place);
    return arena_format(arena, "%zu of %s have failed since %s", outage->since.failed,
                        words_count(arena, outage->since.failed + outage->since.ok, "run"), place);
}

const char *outage_remarks(const struct history *history, const struct outage *outage)
{
    struct arena *arena = history->selection->arena;
    size_t length = history->values.count - outage->position,
           earlier = outage->before.ok + outage->before.failed;
    const char *span = length == 1
                           ? "That is the newest one."
                           : arena_format(arena, "It has gone on for %s, and has not ended.",
                                          alert_span(history, length));
    if (!earlier)
        return arena_format(arena, "%s There are no earlier runs.", span);
    return arena_format(arena, "%s Before, %zu of %s failed.", span, outage->before.failed,
                        words_count(arena, earlier, "run"));
}
