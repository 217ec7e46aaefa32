#include "store/lib/yaml/node.h"

struct node *node_new(struct arena *arena, enum node_kind kind, const char *source)
{
    struct node *node = arena_new(arena, 1, sizeof *node);
    node->kind = kind;
    node->source = source;
    return node;
}

struct node *node_new_text(struct arena *arena, const char *text, const char *source)
{
    struct node *node = node_new(arena, NODE_TEXT, source);
    node->text = text;
    return node;
}

struct node *node_new_list(struct arena *arena, const struct strings *texts, const char *source)
{
    struct node *list = node_new(arena, NODE_LIST, source);
    for (size_t i = 0; i < texts->count; i++)
        node_add(arena, list, NULL, node_new_text(arena, texts->items[i], source));
    return list;
}

struct node *node_add(struct arena *arena, struct node *parent, const char *key, struct node *item)
{
    /* The capacity is the next power of two, which spares every node a member for it. */
    size_t count = parent->count;
    if ((count & (count - 1)) == 0) {
        struct node **items = arena_new(arena, count ? count * 2 : 1, sizeof *items);
        if (count)
            memcpy(items, parent->items, count * sizeof *items);
        parent->items = items;
    }
    item->key = key;
    parent->items[parent->count++] = item;
    return item;
}

struct node *node_get(const struct node *map, const char *key)
{
    for (size_t i = 0; i < node_size(map); i++) {
        if (text_equal(map->items[i]->key, key))
            return map->items[i];
    }
    return NULL;
}

bool node_is_empty(const struct node *node)
{
    return !node ||
           (node->kind == NODE_TEXT && node->plain &&
            (!*node->text || text_equal(node->text, "~") || text_equal(node->text, "null")));
}

static bool says(const struct node *node, const char *word)
{
    return node && node->text && strcasecmp(node->text, word) == 0;
}

bool node_is_true(const struct node *node)
{
    return says(node, "true") || says(node, "yes");
}

bool node_need_switch(const struct node *node, struct error *error)
{
    if (!node_need_text(node, error))
        return false;
    return node_is_true(node) || says(node, "false") || says(node, "no") ||
           node_error(node, error, "%s cannot be \"%.100s\"; say true or false", node->key,
                      node->text);
}

size_t node_length(const struct node *node)
{
    if (node_is_empty(node))
        return 0;
    return node->kind == NODE_LIST ? node->count : 1;
}

struct node *node_at(struct node *node, size_t index)
{
    return node->kind == NODE_LIST ? node->items[index] : node;
}

size_t node_size(const struct node *map)
{
    return map && map->kind == NODE_MAP ? map->count : 0;
}

const char *node_place(struct arena *arena, const struct node *node)
{
    return node->line ? arena_format(arena, "%s:%u", node->source, node->line) : node->source;
}

void node_write_place(const struct node *node, struct error *error)
{
    if (node->line)
        error_write_before(error, "%s:%u: ", node->source, node->line);
    else
        error_write_before(error, "%s: ", node->source);
}

bool node_need_text(const struct node *node, struct error *error)
{
    return node->kind == NODE_TEXT ||
           node_error(
               node, error, "%s must be a single value, not a %s", node->key ? node->key : "this",
               node->kind == NODE_LIST ? "list" : "map; put quotes around text that starts with {");
}

bool node_need_map(const struct node *node, struct error *error)
{
    return node_is_empty(node) || node->kind == NODE_MAP ||
           node_error(node, error, "%s must be a map of names and values, as in {name: value}",
                      node->key ? node->key : "this");
}

bool node_need_key(const struct node *member, const struct strings *keys, struct error *error)
{
    if (strings_contain(keys, member->key))
        return true;
    error_write(error, "unknown key \"%.200s\"", member->key);
    if (!error_suggest(error, member->key, keys->items, keys->count))
        error_list(error, "the keys here are", keys->items, keys->count);
    return node_blame(member, error);
}
