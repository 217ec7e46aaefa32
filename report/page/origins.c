#include "report/page/origins.h"

static void identify(struct strbuf *identity, const struct group *group)
{
    strbuf_set_length(identity, 0);
    FOR_EACH (batch, &group->batches)
        pair_pack(identity, "batch", *batch);
    FOR_EACH (host, &group->hosts)
        pair_pack(identity, "host", *host);
}

size_t origins_of(struct origins *origins, const struct group *group)
{
    identify(&origins->identity, group);
    return names_add_bytes(&origins->set_names, strbuf_text(&origins->identity),
                           origins->identity.length);
}

static void add_origin(const struct selection *selection, struct origins *origins,
                       struct origin origin)
{
    struct pair keys[] = {{"batch", origin.batch}, {"host", origin.host}};
    size_t at =
        keys_number(&origins->names, &(struct pairs){.items = keys, .count = COUNT_OF(keys)});
    if (at == origins->count) {
        const struct batch *batch = store_batch(selection->store, origin.batch);
        size_t machine = machines_add(selection, &origins->machines, origin);
        *list_add(selection->arena, origins) = (struct used_origin){
            .origin = origin, .start = batch ? batch->start : MOMENT_UNKNOWN, .machine = machine};
    }
    *list_add(selection->arena, &origins->sets.items[origins->sets.count - 1]) = at;
}

/* A batch that was handed to a cluster ran on other hosts than its own. */
static void add_batch(const struct selection *selection, struct origins *origins,
                      const struct group *group, const char *id)
{
    const struct batch *batch = store_batch(selection->store, id);
    struct origin origin = {
        .machines = group->origin.machines, .batch = id, .host = batch ? batch->host : NULL};
    if (!group->hosts.count || (origin.host && strings_contain(&group->hosts, origin.host))) {
        add_origin(selection, origins, origin);
        return;
    }
    FOR_EACH (host, &group->hosts) {
        origin.host = *host;
        add_origin(selection, origins, origin);
    }
}

static void add_set(const struct selection *selection, struct origins *origins,
                    const struct group *group)
{
    (void)list_add(selection->arena, &origins->sets);
    FOR_EACH (batch, &group->batches)
        add_batch(selection, origins, group, *batch);
    if (!group->batches.count && group->hosts.count)
        add_batch(selection, origins, group, NULL);
}

void origins_find(const struct selection *selection, struct origins *origins)
{
    FOR_EACH (each, &selection->groups) {
        const struct group *group = *each;
        if (group->parent && origins_of(origins, group->parent) == origins->sets.count)
            add_set(selection, origins, group->parent);
        size_t at = origins_of(origins, group);
        if (at == origins->sets.count)
            add_set(selection, origins, group);

        /* Where the batch does not say when it started, its first run does. */
        const struct origin_set *set = &origins->sets.items[at];
        struct used_origin *only = set->count == 1 ? &origins->items[set->items[0]] : NULL;
        if (only && group->first_start != MOMENT_UNKNOWN &&
            (only->start == MOMENT_UNKNOWN || group->first_start < only->start))
            only->start = group->first_start;
    }
    machines_part_facts(selection->arena, &origins->machines);
}

void origins_release(struct origins *origins)
{
    names_release(&origins->names);
    names_release(&origins->set_names);
    strbuf_release(&origins->identity);
}
