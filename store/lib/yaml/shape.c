#include "store/lib/yaml/shape.h"

const struct known_key *known_key_next(const struct known_key *key)
{
    return key[1].name ? key + 1 : key[1].inner;
}

static const struct known_key *find_key(struct arena *arena, const struct node *member,
                                        const struct known_key *keys, struct error *error)
{
    struct strings names = {0};
    for (const struct known_key *key = keys; key; key = known_key_next(key))
        if (text_equal(key->name, member->key))
            return key;
    for (const struct known_key *key = keys; key; key = known_key_next(key))
        strings_add(arena, &names, key->name);
    node_need_key(member, &names, error);
    return NULL;
}

static bool check_texts(const struct node *node, struct error *error)
{
    for (size_t i = 0; i < node->count; i++)
        if (node->items[i]->kind != NODE_TEXT)
            return node_error(node->items[i], error,
                              "each item of %s must be a single value; put quotes around text that "
                              "starts with { or [, or holds \": \"",
                              node->key ? node->key : "this");
    return true;
}

static bool check_either(struct arena *arena, const struct node *node, const struct known_key *keys,
                         struct error *error)
{
    for (size_t i = 0; node->kind == NODE_LIST && i < node->count; i++)
        if (!check_either(arena, node->items[i], keys, error))
            return false;
    return keys_check(arena, node, keys, error);
}

static bool check_choice(struct arena *arena, const struct node *node, const char *choices,
                         struct error *error)
{
    if (text_equal(choices, SWITCH))
        return node_need_switch(node, error);
    struct strings known = {0};
    text_split(arena, choices, '|', &known);
    if (strings_contain(&known, node->text))
        return true;
    error_write(error, "%s cannot be \"%.100s\"", node->key, node->text);
    error_list(error, "choose from", known.items, known.count);
    return node_blame(node, error);
}

static bool check_value(struct arena *arena, const struct node *node, const struct known_key *key,
                        struct error *error)
{
    switch (key->shape) {
    case SHAPE_TEXT:
        return node_need_text(node, error) &&
               (!key->choices || check_choice(arena, node, key->choices, error));
    case SHAPE_LIST:
        return node->kind == NODE_LIST ? check_texts(node, error) : node_need_text(node, error);
    case SHAPE_PAIRS:
        return node_need_map(node, error) && check_texts(node, error);
    case SHAPE_MAP:
        return node_need_map(node, error) && keys_check(arena, node, key->inner, error);
    case SHAPE_EITHER:
        return check_either(arena, node, key->inner, error);
    case SHAPE_NAMED:
        for (size_t i = 0; i < node_size(node); i++)
            if (!keys_check(arena, node->items[i], key->inner, error))
                return false;
        return node->kind != NODE_LIST || check_texts(node, error) ||
               error_append(error, "; or write %s as a map, with a name before each entry",
                            node->key);
    default:
        return true;
    }
}

bool keys_check(struct arena *arena, const struct node *map, const struct known_key *keys,
                struct error *error)
{
    for (size_t i = 0; i < node_size(map); i++) {
        const struct node *member = map->items[i];
        const struct known_key *key = find_key(arena, member, keys, error);
        if (!key || (!node_is_empty(member) && !check_value(arena, member, key, error)))
            return false;
    }
    return true;
}
