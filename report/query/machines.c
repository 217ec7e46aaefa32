#include "report/query/machines.h"

/* Sets a campaign's fact apart from a fact of the machine with the same name. */
#define CAMPAIGN_FACT "facts."

static struct pairs facts_of(const struct selection *selection, struct origin origin)
{
    const struct batch *batch = store_batch(selection->store, origin.batch);
    struct pairs facts = {0};
    if (!batch)
        return facts;
    if (batch_describes_host(batch, origin.host))
        facts = pairs_copy(selection->arena, machine_facts(origin));
    FOR_EACH (fact, &batch->facts)
        pairs_set(selection->arena, &facts,
                  arena_format(selection->arena, CAMPAIGN_FACT "%s", fact->name), fact->value);
    return facts;
}

/* A campaign's fact that only one has recorded says nothing about the other. */
static bool agree_on(const char *name, const struct pairs *facts, const struct pairs *others)
{
    const char *one = pairs_get(facts, name), *other = pairs_get(others, name);
    if (text_after(name, CAMPAIGN_FACT) && (!one || !other))
        return true;
    return machine_facts_alike(name, one, other);
}

static bool agree_on_all_of(const struct pairs *facts, const struct pairs *others)
{
    FOR_EACH (fact, facts)
        if (!agree_on(fact->name, facts, others))
            return false;
    return true;
}

static struct machine *machine_with(struct arena *arena, struct machine_list *machines,
                                    const char *host, const struct pairs *facts)
{
    size_t states = 0;
    FOR_EACH (machine, machines) {
        if (!text_equal(machine->host, host))
            continue;
        if (agree_on_all_of(facts, &machine->facts) && agree_on_all_of(&machine->facts, facts))
            return machine;
        states++;
    }
    const char *name = host ? host : "unknown host";
    struct machine *machine = list_add(arena, machines);
    *machine =
        (struct machine){.host = host,
                         .name = states ? arena_format(arena, "%s (%zu)", name, states + 1) : name,
                         .first_start = MOMENT_UNKNOWN,
                         .last_start = MOMENT_UNKNOWN};
    return machine;
}

size_t machines_add(const struct selection *selection, struct machine_list *machines,
                    struct origin origin)
{
    struct pairs facts = facts_of(selection, origin);
    struct machine *machine = machine_with(selection->arena, machines, origin.host, &facts);
    FOR_EACH (fact, &facts)
        pairs_set(selection->arena, &machine->facts, fact->name, fact->value);
    return (size_t)(machine - machines->items);
}

static void add_runs(struct machine *machine, const struct group *group)
{
    machine->runs += group->ok + group->failed + group->skipped;
    if (group->first_start == MOMENT_UNKNOWN)
        return;
    if (machine->first_start == MOMENT_UNKNOWN || group->first_start < machine->first_start)
        machine->first_start = group->first_start;
    machine->last_start = MAX(machine->last_start, group->last_start);
}

static bool all_agree_on(const struct machine_list *machines, const char *name)
{
    const struct machine *having = machines->items;
    while (!pairs_get(&having->facts, name))
        having++;
    FOR_EACH (machine, machines)
        if (machine->facts.count && !agree_on(name, &having->facts, &machine->facts))
            return false;
    return true;
}

void machines_part_facts(struct arena *arena, struct machine_list *machines)
{
    SCOPED(names) seen = {0};
    FOR_EACH (machine, machines)
        FOR_EACH (fact, &machine->facts)
            if (names_insert(&seen, fact->name))
                strings_add(arena,
                            all_agree_on(machines, fact->name) ? &machines->alike
                                                               : &machines->unlike,
                            fact->name);
}

static int by_age(const void *left, const void *right)
{
    const struct group *a = *(struct group *const *)left, *b = *(struct group *const *)right;
    return a->first_start != b->first_start ? COMPARE(a->first_start, b->first_start)
                                            : COMPARE(a->order, b->order);
}

struct selection *machines_find(struct query query, struct machine_list *machines)
{
    query.without_values = query.with_times = query.all_runs = true;
    query.scope.by = (struct strings){0};
    text_split(query.arena, "host,batch,role", ',', &query.scope.by);
    struct selection *selection = query_select(&query);
    if (!selection)
        return NULL;
    /* Nothing is pooled here, so no doubt about pooling applies. */
    selection->warnings.count = 0;
    if (selection->exclusions)
        strings_add(selection->arena, &selection->warnings, selection->exclusions);
    list_sort(&selection->groups, by_age);
    SCOPED(names) origins = {0};
    LIST(size_t) places = {0}; /* of each origin's machine */
    FOR_EACH (each, &selection->groups) {
        const struct group *group = *each;
        if (group->parent)
            continue;
        struct origin origin = group->origin;
        struct pair keys[] = {{"host", origin.host}, {"batch", origin.batch}};
        size_t at = keys_number(&origins, &(struct pairs){.items = keys, .count = COUNT_OF(keys)});
        if (at == places.count)
            *list_add(query.arena, &places) = machines_add(selection, machines, origin);
        add_runs(&machines->items[places.items[at]], group);
    }
    machines_part_facts(query.arena, machines);
    return selection;
}
