/* Puts keys, their values and the groups in the order in which reports show them. */
#include "report/query/selection/gathering.h"
#include "store/lib/hdf5/vocabulary.h"

struct ranked_value {
    const char *text;
    int64_t first_start;
    size_t rank, seen;
};

struct found_key {
    struct key key;
    size_t seen, place;
    struct names names;
    LIST_OF(struct ranked_value);
    size_t *ranks; /* by a value's number in `names` */
};

struct sortable {
    struct group *group;
    uint64_t *steps; /* a key's place above its value's rank */
    size_t count;
};

static enum key_kind kind_of(struct store *store, const struct group *group, const char *name)
{
    if (text_equal(name, "benchmark") || text_equal(name, "target"))
        return *name == 'b' ? KEY_BENCHMARK : KEY_TARGET;
    const struct stored_key *key = store_key(store, group->benchmark, name);
    if (!key)
        return KEY_RUN;
    if (key->place == AS_ARGUMENT)
        return KEY_ARGUMENT;
    return key->place == AS_LABEL ? KEY_LABEL : KEY_ROW;
}

static int by_text(const void *left, const void *right, void *key)
{
    return value_compare(((const struct key *)key)->value_kind,
                         ((const struct ranked_value *)left)->text,
                         ((const struct ranked_value *)right)->text);
}

static int by_rank(const void *left, const void *right, void *context)
{
    const struct ranked_value *a = left, *b = right;
    const struct key *key = context;
    int order = key->by_meaning ? value_compare_meaning(key->value_kind, a->text, b->text) : 0;
    if (order)
        return order;
    return a->rank != b->rank                 ? COMPARE(a->rank, b->rank)
           : a->first_start != b->first_start ? COMPARE(a->first_start, b->first_start)
                                              : COMPARE(a->seen, b->seen);
}

/* False if no campaign names any of the values. */
static bool rank_by_campaign(const struct gathering *gathering, struct found_key *found)
{
    const struct catalogue *catalogue = store_catalogue(gathering->store);
    size_t rank = 0;
    for (size_t i = 0; i < catalogue->batches.count; i++) {
        const struct batch *batch = &catalogue->batches.items[i];
        bool targets = found->key.kind == KEY_TARGET;
        for (size_t j = 0; j < (targets ? batch->targets.count : batch->benchmarks.count); j++) {
            size_t at = names_find(&found->names, targets ? batch->targets.items[j].name
                                                          : batch->benchmarks.items[j].name);
            if (at < found->count && found->items[at].rank == SIZE_MAX)
                found->items[at].rank = rank++;
        }
    }
    return rank > 0;
}

static void find_kind(const struct gathering *gathering, struct found_key *found)
{
    struct key *key = &found->key;
    struct strings values = {0};
    bool has_point = false;
    key->numeric = true;
    for (size_t i = 0; i < found->count; i++) {
        strings_add(gathering->arena, &values, found->items[i].text);
        has_point |= strchr(found->items[i].text, '.') != NULL;
        key->numeric &= value_has_kind(VALUES_NUMBERS, found->items[i].text);
    }
    key->value_kind = values_kind(&values);
    /* 1.9 and 1.11 stay versions when a filter takes 1.10 away. */
    if (key->value_kind == VALUES_NUMBERS && has_point) {
        store_key_values(gathering->store, key->name, gathering->arena, &values);
        if (values_kind(&values) == VALUES_VERSIONS)
            key->value_kind = VALUES_VERSIONS;
    }
}

static int by_listing(const void *left, const void *right)
{
    return COMPARE(((const struct ranked_value *)left)->rank,
                   ((const struct ranked_value *)right)->rank);
}

/* The values that --order lists go first, and the others keep their order. */
static void put_listed_first(const struct strings *listed, struct found_key *found)
{
    for (size_t i = 0; i < found->count; i++) {
        size_t at = strings_place(listed, found->items[i].text);
        found->items[i].rank = at < listed->count ? at : listed->count + i;
    }
    list_sort(found, by_listing);
    found->key.by_meaning = false;
}

static void order_values(const struct gathering *gathering, struct found_key *found)
{
    struct key *key = &found->key;
    bool timed = key->kind == KEY_LABEL || key->kind == KEY_RUN;
    timed &= gathering->query.with_times || gathering->by_run;
    for (size_t i = 0; i < found->count; i++)
        timed = timed && found->items[i].first_start != INT64_MAX;
    for (size_t i = 0; !timed && i < found->count; i++)
        found->items[i].first_start = 0;
    find_kind(gathering, found);
    bool is_listed = key->kind <= KEY_TARGET && !key->numeric && rank_by_campaign(gathering, found);
    /* Among names, as in base, 10, 11, a number is one more name. */
    bool has_names = key->value_kind == VALUES_NUMBERS && !key->numeric;
    key->by_meaning = key->value_kind != VALUES_TEXT && !is_listed && !has_names;
    key->numeric &= key->value_kind == VALUES_NUMBERS;
    /* Shuffled rounds store an argument's values in no order worth keeping. */
    bool shuffled = key->kind == KEY_ARGUMENT && store_catalogue(gathering->store)->batches.count;
    qsort_r(found->items, found->count, sizeof *found->items,
            key->numeric || shuffled ? by_text : by_rank, key);
    const struct strings *listed = naming_order(&gathering->query.spec->naming, key->name);
    if (listed)
        put_listed_first(listed, found);
    found->ranks = arena_new(gathering->arena, found->count, sizeof *found->ranks);
    for (size_t i = 0; i < found->count; i++) {
        found->ranks[found->items[i].seen] = i;
        strings_add(gathering->arena, &found->key.values, found->items[i].text);
    }
}

static int by_kind(const void *left, const void *right)
{
    const struct found_key *a = *(struct found_key *const *)left,
                           *b = *(struct found_key *const *)right;
    return a->key.kind != b->key.kind ? COMPARE(a->key.kind, b->key.kind)
                                      : COMPARE(a->seen, b->seen);
}

static int by_steps(const void *left, const void *right)
{
    const struct sortable *a = left, *b = right;
    for (size_t i = 0; i < a->count && i < b->count; i++)
        if (a->steps[i] != b->steps[i])
            return COMPARE(a->steps[i], b->steps[i]);
    return a->count != b->count ? COMPARE(a->count, b->count)
                                : COMPARE(a->group->order, b->group->order);
}

/* Sorts the group's keys, and turns its steps from numbers into places and ranks. */
static void arrange(struct sortable *sortable, const struct found_key *keys)
{
    struct pair *pairs = sortable->group->keys.items;
    uint64_t *steps = sortable->steps;
    size_t count = sortable->count - 1, target = count, own = 0;
    for (size_t i = 0; i < count; i++) {
        const struct found_key *key = &keys[steps[i] >> 32];
        uint64_t step = (uint64_t)key->place << 32 | key->ranks[(uint32_t)steps[i]];
        struct pair pair = pairs[i];
        size_t at = i;
        for (; at && steps[at - 1] > step; at--) {
            steps[at] = steps[at - 1];
            pairs[at] = pairs[at - 1];
        }
        steps[at] = step;
        pairs[at] = pair;
    }
    for (size_t i = 0; i < count && i < 2; i++) {
        target = text_equal(pairs[i].name, "target") ? i : target;
        own += text_equal(pairs[i].name, "benchmark");
    }
    /* A benchmark's runs come before its rows, and the target counts last. */
    uint64_t last = target < count ? steps[target] : 0;
    if (target == count)
        memmove(steps + own + 1, steps + own, (count - own) * sizeof *steps);
    else
        steps[count] = last;
    steps[own] = sortable->group->parent != NULL;
}

void groups_order(struct gathering *gathering)
{
    struct selection *selection = gathering->selection;
    struct arena scratch = {0};
    struct names names = {0};
    struct {
        LIST_OF(struct found_key);
    } keys = {0};
    struct sortable *sortables = arena_new(&scratch, selection->groups.count, sizeof *sortables);
    for (size_t i = 0; i < selection->groups.count; i++) {
        struct group *group = selection->groups.items[i];
        sortables[i] =
            (struct sortable){group, arena_new(&scratch, group->keys.count + 1, sizeof(uint64_t)),
                              group->keys.count + 1};
        for (size_t j = 0; j < group->keys.count; j++) {
            const struct pair *pair = &group->keys.items[j];
            size_t at = names_add(&names, pair->name);
            if (at == keys.count)
                *list_add(&scratch, &keys) = (struct found_key){
                    {pair->name, kind_of(gathering->store, group, pair->name)}, at};
            struct found_key *key = &keys.items[at];
            size_t value = names_add(&key->names, pair->value);
            if (value == key->count)
                *list_add(&scratch, key) =
                    (struct ranked_value){pair->value, INT64_MAX, SIZE_MAX, value};
            if (group->first_start != MOMENT_UNKNOWN &&
                group->first_start < key->items[value].first_start)
                key->items[value].first_start = group->first_start;
            sortables[i].steps[j] = (uint64_t)at << 32 | value;
        }
    }
    struct found_key **ordered = arena_new(&scratch, keys.count, sizeof *ordered);
    for (size_t i = 0; i < keys.count; i++)
        order_values(gathering, ordered[i] = &keys.items[i]);
    qsort(ordered, keys.count, sizeof *ordered, by_kind);
    for (size_t i = 0; i < keys.count; i++) {
        ordered[i]->place = i;
        *list_add(gathering->arena, &selection->keys) = ordered[i]->key;
        names_release(&ordered[i]->names);
    }
    for (size_t i = 0; i < selection->groups.count; i++)
        arrange(&sortables[i], keys.items);
    qsort(sortables, selection->groups.count, sizeof *sortables, by_steps);
    for (size_t i = 0; i < selection->groups.count; i++)
        selection->groups.items[i] = sortables[i].group;
    names_release(&names);
    arena_release(&scratch);
}
