#include "report/query/selection/sides.h"

static bool share_any(const struct strings *left, const struct strings *right)
{
    for (size_t i = 0; i < left->count && i < 100; i++)
        if (strings_contain(right, left->items[i]))
            return true;
    return false;
}

static const char *doubt_machines(struct arena *arena, const struct group *a, const struct group *b)
{
    if (a->hosts.count && b->hosts.count && !share_any(&a->hosts, &b->hosts))
        return arena_format(arena,
                            "the sides come from different machines (%s and %s), so a "
                            "difference may be the machines'",
                            a->hosts.items[0], b->hosts.items[0]);
    const char *unlike = machines_difference(a->origin, b->origin);
    return unlike ? arena_format(arena,
                                 "the sides ran under unlike conditions (%s), so a difference "
                                 "may come from those",
                                 unlike)
                  : NULL;
}

static bool ran_apart(const struct group *a, const struct group *b)
{
    if (share_any(&a->batches, &b->batches))
        return false;
    if (a->first_start == MOMENT_UNKNOWN || b->first_start == MOMENT_UNKNOWN)
        return a->batches.count && b->batches.count;
    return a->last_start < b->first_start || b->last_start < a->first_start;
}

void sides_examine(struct arena *arena, const struct group *one, const struct group *other,
                   struct side_doubts *doubts)
{
    if (!doubts->machines)
        doubts->machines = doubt_machines(arena, one, other);
    doubts->not_interleaved = doubts->not_interleaved || ran_apart(one, other);
}

void sides_warn(struct selection *selection, const struct side_doubts *doubts)
{
    if (doubts->machines)
        strings_add_once(selection->arena, &selection->warnings, doubts->machines);
    if (doubts->not_interleaved)
        strings_add_once(selection->arena, &selection->warnings,
                         "the sides were not interleaved, so drift of the machine can pass for a "
                         "change; measure both as targets of one campaign");
}

void sides_warn_along(struct selection *selection, const char *key)
{
    const struct key *along = selection_key(selection, key);
    if (!along || along->values.count < 2 ||
        (along->kind != KEY_TARGET && along->kind != KEY_LABEL))
        return;
    SCOPED(arena) scratch = {0};
    SCOPED(names) points = {0};
    const struct group **firsts = memory_new(selection->groups.count, sizeof *firsts);
    struct side_doubts doubts = {0};
    FOR_EACH (group, &selection->groups) {
        arena_reset(&scratch);
        struct pairs keys = keys_without(&scratch, &(*group)->keys, key, NULL);
        const struct group **first = &firsts[keys_number(&points, &keys)];
        if (*first)
            sides_examine(selection->arena, *first, *group, &doubts);
        else
            *first = *group;
    }
    free(firsts);
    sides_warn(selection, &doubts);
}
