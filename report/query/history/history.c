#include <math.h>

#include "report/query/history/following.h"
#include "store/lib/hdf5/vocabulary.h"

/* A point, or a row of its output, across the values of the key. */
struct course {
    struct pairs keys;
    const struct group *newest;
    size_t newest_position;
};

struct tracking {
    struct history *history;
    struct names positions, course_names, track_names;
    struct strbuf identity;
    LIST_OF(struct course);
};

static size_t course_of(struct tracking *tracking, const struct group *group)
{
    const char *along = tracking->history->along;
    struct arena *arena = tracking->history->selection->arena;
    strbuf_set_length(&tracking->identity, 0);
    strbuf_add_char(&tracking->identity, (char)(group->parent != NULL));
    for (size_t i = 0; i < group->keys.count; i++)
        if (!text_equal(group->keys.items[i].name, along))
            pair_pack(&tracking->identity, group->keys.items[i].name, group->keys.items[i].value);
    size_t at = names_add_bytes(&tracking->course_names, tracking->identity.text,
                                tracking->identity.length);
    if (at == tracking->count)
        list_add(arena, tracking)->keys = keys_without(arena, &group->keys, along, NULL);
    return at;
}

static void add_steps(struct tracking *tracking, const struct group *group, size_t position)
{
    struct history *history = tracking->history;
    struct arena *arena = history->selection->arena;
    size_t number = course_of(tracking, group);
    struct course *course = &tracking->items[number];
    if ((group->ok || group->failed) && (!course->newest || position > course->newest_position)) {
        course->newest = group;
        course->newest_position = position;
    }
    for (size_t i = 0; i < group->samples.count; i++) {
        const struct sample *sample = &group->samples.items[i];
        if (!sample->count)
            continue;
        size_t identity[] = {number, sample->metric};
        size_t at = names_add_bytes(&tracking->track_names, identity, sizeof identity);
        if (at == history->tracks.count)
            *list_add(arena, &history->tracks) =
                (struct history_track){.keys = course->keys, .meaning = sample->meaning};
        *list_add(arena, &history->tracks.items[at].steps) =
            (struct history_step){.at = history->values.items[position],
                                  .position = position,
                                  .group = group,
                                  .sample = sample,
                                  .value = sample_median(sample)};
    }
}

static int by_position(const void *left, const void *right)
{
    const struct history_step *a = left, *b = right;
    return COMPARE(a->position, b->position);
}

static void gather_tracks(struct history *history)
{
    struct selection *selection = history->selection;
    struct tracking tracking = {.history = history};
    size_t unplaced = 0;
    for (size_t i = 0; i < history->values.count; i++)
        names_add(&tracking.positions, history->values.items[i]);
    for (size_t i = 0; i < selection->groups.count; i++) {
        const struct group *group = selection->groups.items[i];
        const char *value = pairs_get(&group->keys, history->along);
        size_t position = value ? names_find(&tracking.positions, value) : NAME_ABSENT;
        unplaced += !value && !group->parent ? group->ok : 0;
        if (position != NAME_ABSENT)
            add_steps(&tracking, group, position);
    }
    for (size_t i = 0; i < history->tracks.count; i++) {
        struct history_track *track = &history->tracks.items[i];
        qsort(track->steps.items, track->steps.count, sizeof *track->steps.items, by_position);
    }
    FOR_EACH (course, &tracking)
        if (course->newest && !course->newest->ok &&
            course->newest_position + 1 == history->values.count)
            *list_add(selection->arena, &history->failures) = (struct history_failure){
                .keys = course->keys, .at = history->values.items[course->newest_position]};
    if (unplaced)
        strings_add_format(selection->arena, &selection->warnings,
                           "%zu run%s without a value of %s %s left out", unplaced,
                           plural(unplaced), history->along, unplaced == 1 ? "is" : "are");
    names_release(&tracking.positions);
    names_release(&tracking.course_names);
    names_release(&tracking.track_names);
    strbuf_release(&tracking.identity);
}

static bool order_values(struct history *history, const struct key *key, struct error *error)
{
    struct selection *selection = history->selection;
    const char *file = selection->spec->order;
    history->values = key->values;
    if (file)
        return listed_order_apply(selection->arena, history, file, error);
    bool is_in_time = text_equal(key->name, "batch") || text_equal(key->name, "build");
    if (!lineage_order(history) && !key->by_meaning && !is_in_time && key->values.count > 1)
        strings_add_format(selection->arena, &selection->warnings,
                           "the values of %s stand in the order in which they were first "
                           "measured; if older ones were measured later, give their order "
                           "with --order",
                           key->name);
    return true;
}

/* The position of a commit that was not measured is that of the next one that was. */
static size_t position_in_lineage(const struct history *history, const char *prefix)
{
    size_t found = NAME_ABSENT, matches = 0;
    for (size_t i = 0; i < history->lineage.count; i++)
        if (text_after(history->lineage.items[i]->hash, prefix) && !matches++)
            found = i;
    for (size_t i = 0; matches == 1 && i < history->values.count; i++)
        if (history->lineage.places[i] != NAME_ABSENT && history->lineage.places[i] >= found)
            return i;
    return NAME_ABSENT;
}

static bool find_since(const struct history *history, const struct key *key, size_t *since,
                       struct error *error)
{
    struct arena *arena = history->selection->arena;
    const char *typed = history->selection->spec->since;
    if (!typed)
        return true;
    const char *value = key_value_named(key, "--since", typed, error);
    *since = value ? strings_place(&history->values, value) : position_in_lineage(history, typed);
    if (*since < history->values.count)
        return true;
    if (value)
        return error_set(error, "--since: %s=%s is left out of this history", key->name, value);

    int64_t moment;
    for (*since = 0; moment_parse(typed, &moment) && *since < history->values.count; ++*since) {
        const struct commit *commit = history_commit(history, *since);
        if (commit && commit->date != MOMENT_UNKNOWN && commit->date >= moment)
            return true;
    }

    /* A date or a version need not have been measured. */
    struct filter filter;
    if (!key->by_meaning || history->lineage.count ||
        !filter_parse(arena, arena_format(arena, "%s>=%s", key->name, typed), &filter,
                      &(struct error){0}))
        return false;
    if (value_has_kind(key->value_kind, typed))
        filter.kind = key->value_kind;
    for (*since = 0; *since < history->values.count; ++*since)
        if (filter_accepts(&filter, history->values.items[*since]))
            return true;
    return error_set(error, "--since: no value of %s is %s or later", key->name, typed);
}

static bool check_all_judged(struct history *history, struct limits *limits, struct error *error)
{
    struct strings judged = {0};
    SCOPED(names) seen = {0};
    FOR_EACH (track, &history->tracks)
        if (names_insert(&seen, track->meaning->metric))
            strings_add(history->selection->arena, &judged, track->meaning->metric);
    return limits_check_judged(limits, history->selection, &judged, !judged.count, error);
}

struct selection *history_find(struct query query, struct history *history)
{
    const char *along = query.spec->along;
    query.all_runs = text_equal(along, "date") || text_equal(along, "batch");
    query.keep_runs = true;
    query.with_rounds = query.scope.has_references = references_exist(&query);
    struct limits *limits = limits_find(&query, NULL);
    if (!limits)
        return NULL;
    query.judged = limits_judged(limits, query.store);
    const struct key *key = query_select_along(query, along, "--along", &history->selection);
    if (!key)
        return NULL;
    history->along = key->name;
    history->keys = selection_key_names(history->selection, key->name);
    size_t since = 0;
    if (!order_values(history, key, query.error) || !find_since(history, key, &since, query.error))
        return NULL;
    gather_tracks(history);
    if (query.scope.has_references && !references_follow(query, history))
        return NULL;
    alerts_find(history, limits, since);
    return check_all_judged(history, limits, query.error) ? history->selection : NULL;
}
