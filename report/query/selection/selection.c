/* Questions about a selection. */
#include "report/query/selection/selection.h"

const struct key *selection_key(const struct selection *selection, const char *name)
{
    for (size_t i = 0; i < selection->keys.count; i++)
        if (text_equal(selection->keys.items[i].name, name))
            return &selection->keys.items[i];
    return NULL;
}

struct groups selection_groups(const struct selection *selection)
{
    return (struct groups){.items = (const struct group **)selection->groups.items,
                           .count = selection->groups.count};
}

struct strings selection_key_names(const struct selection *selection, const char *except)
{
    struct strings names = {0};
    for (size_t i = 0; i < selection->keys.count; i++)
        if (!text_equal(selection->keys.items[i].name, except))
            strings_add(selection->arena, &names, selection->keys.items[i].name);
    return names;
}

const struct key *selection_need_key(const struct selection *selection, const char *name,
                                     const char *flag, struct error *error)
{
    const struct key *key = selection_key(selection, name);
    if (key)
        return key;
    struct strings names = selection_key_names(selection, NULL);
    error_write(error, "%s: the selected runs have no key \"%s\"", flag, name);
    error_list(error, "they have", names.items, names.count);
    error_suggest(error, name, names.items, names.count);
    return NULL;
}

const char *key_value_named(const struct key *key, const char *flag, const char *typed,
                            struct error *error)
{
    SCOPED(arena) arena = {0};
    struct strings meant = key_values_meant(&arena, key->name, &key->values, typed);
    const char *found = meant.count == 1 ? meant.items[0] : NULL;
    if (meant.count > 1) {
        error_write(error, "%s: %s=%s is ambiguous, as more than one kind of selected run has it",
                    flag, key->name, typed);
        error_list(error, "it begins", meant.items, meant.count);
    } else if (!found) {
        error_write(error, "%s: no selected run has %s=%s", flag, key->name, typed);
        error_list(error, "the values are", key->values.items, key->values.count);
    }
    return found;
}

struct point group_point(const struct group *group, struct arena *arena)
{
    const struct pairs *keys = group->parent ? &group->parent->keys : &group->keys;
    struct point point = {.benchmark = pairs_get(keys, "benchmark"),
                          .target = pairs_get(keys, "target")};
    for (size_t i = 0; i < group->benchmark->keys.count; i++) {
        const struct stored_key *key = &group->benchmark->keys.items[i];
        const char *value = pairs_get(keys, key->name);
        if (value && key->place != AS_ROW_KEY)
            pairs_set(arena, key->place == AS_ARGUMENT ? &point.args : &point.labels, key->name,
                      value);
    }
    return point;
}

struct pairs keys_without(struct arena *arena, const struct pairs *keys, const char *name,
                          const char *other)
{
    struct pairs rest = {0};
    for (size_t i = 0; i < keys->count; i++)
        if (!text_equal(keys->items[i].name, name) && !text_equal(keys->items[i].name, other))
            *list_add(arena, &rest) = keys->items[i];
    return rest;
}

size_t keys_number(struct names *seen, const struct pairs *keys)
{
    struct strbuf identity = {0};
    keys_identity(keys, &identity);
    size_t number = names_add_bytes(seen, identity.text, identity.length);
    strbuf_release(&identity);
    return number;
}

size_t keys_find(const struct names *seen, const struct pairs *keys)
{
    SCOPED(strbuf) identity = {0};
    keys_identity(keys, &identity);
    return names_find_bytes(seen, identity.text, identity.length);
}

const char *value_text(const struct selection *selection, const char *key, const char *value)
{
    return print_name(selection->spec, selection->arena, key, value);
}

const char *name_text(const struct selection *selection, const char *name)
{
    return print_heading(selection->spec, name);
}

const char *metric_text(const struct selection *selection, const struct meaning *meaning)
{
    return name_text(selection, meaning_stored_name(meaning));
}

const char *selection_stored_name(const struct selection *selection,
                                  const struct stored_benchmark *benchmark, const char *metric)
{
    return aliases_find(&selection->aliases, metric) ? alias_resolve(benchmark, metric) : metric;
}

const char *keys_text(const struct selection *selection, const struct pairs *keys)
{
    struct strbuf text = {0};
    struct pairs shown = keys_without(selection->arena, keys, NULL, NULL);
    FOR_EACH (key, &shown) {
        key->value = value_text(selection, key->name, key->value);
        if (!TEXT_IS_ONE_OF(key->name, "benchmark", "target"))
            key->name = name_text(selection, key->name);
    }
    keys_describe(&shown, &text);
    return strbuf_finish(&text, selection->arena);
}

bool selection_accepts_row(const struct selection *selection,
                           const struct stored_benchmark *benchmark, const struct pairs *keys)
{
    for (size_t i = 0; i < selection->row_filters.count; i++) {
        const struct filter *filter = &selection->row_filters.items[i];
        const struct stored_key *key = store_key(selection->store, benchmark, filter->key);
        if (key && key->place == AS_ROW_KEY &&
            !filter_accepts(filter, pairs_get(keys, filter->key)))
            return false;
    }
    return true;
}
