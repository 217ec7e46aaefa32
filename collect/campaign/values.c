#include "collect/campaign/values.h"

#include "collect/campaign/keys.h"
#include "store/lib/record/record.h"

static const struct known_key range_keys[] = {{"from"}, {"to"}, {"step"}, {"factor"}, {0}};

/* A value is data: braces in it stay, unless they hold the name of a var or of a variable. */
static bool fill(struct arena *arena, const struct node *node, const struct scope *scope,
                 const char **text, struct error *error)
{
    struct error unknown;
    if (!node)
        return true;
    *text = node->text;
    if (node->line && strchr(node->text, '{') && !strstr(node->text, "}}") &&
        template_check(node->text, scope, arena, NULL, &unknown))
        *text = template_fill(node->text, scope, arena);
    else if (node->line && strstr(node->text, "{env.") &&
             !template_check(node->text, scope, arena, NULL, error))
        return node_blame(node, error);
    return strlen(*text) <= RECORD_VALUE_LIMIT ||
           node_error(node, error, "a value is longer than the limit of %d bytes",
                      RECORD_VALUE_LIMIT);
}

static bool read_range(struct arena *arena, const struct node *node, const struct scope *scope,
                       struct range *range, struct error *error)
{
    struct range_text parts = {0};
    if (!keys_check(arena, node, range_keys, error) ||
        !fill(arena, node_get(node, "from"), scope, &parts.from, error) ||
        !fill(arena, node_get(node, "to"), scope, &parts.to, error) ||
        !fill(arena, node_get(node, "step"), scope, &parts.step, error) ||
        !fill(arena, node_get(node, "factor"), scope, &parts.factor, error))
        return false;
    if (!range_make(arena, &parts, range, error))
        return node_blame(node, error);
    return range->count <= CAMPAIGN_POINTS_LIMIT ||
           node_error(
               node, error,
               "the range has %ju values, which is past the limit of %d points; take a larger step",
               (uintmax_t)range->count, CAMPAIGN_POINTS_LIMIT);
}

static bool add_item(struct arena *arena, const struct node *item, const struct scope *scope,
                     struct strings *list, struct error *error)
{
    struct range range = {0};
    const char *text = NULL;
    if (item->kind == NODE_LIST)
        return node_error(item, error,
                          "a value cannot be a list; for arguments that move together, use zip");
    if (item->kind == NODE_TEXT ? !fill(arena, item, scope, &text, error)
                                : !read_range(arena, item, scope, &range, error))
        return false;
    if (list->count + (text ? 1 : range.count) > CAMPAIGN_POINTS_LIMIT / 10)
        return node_error(item, error, "a list is past the limit of %d values; use a single range",
                          CAMPAIGN_POINTS_LIMIT / 10);
    for (uint64_t i = 0; i < (text ? 1 : range.count); i++)
        strings_add(arena, list, text ? text : range_value(&range, i, arena));
    return true;
}

bool values_from_node(struct arena *arena, const struct node *node, const struct scope *scope,
                      struct values *values, struct error *error)
{
    *values = (struct values){0};
    if (node->kind == NODE_MAP) {
        bool done = read_range(arena, node, scope, &values->range, error);
        values->count = values->range.count;
        return done;
    }
    if (node_is_empty(node) || (node->kind == NODE_LIST && !node->count))
        return node_error(
            node, error, "\"%s\" has no values; give a list such as [1, 2], or a range", node->key);
    for (size_t i = 0; i < node_length(node); i++)
        if (!add_item(arena, node->kind == NODE_LIST ? node->items[i] : node, scope, &values->list,
                      error))
            return false;
    values->count = values->list.count;
    return true;
}

const char *values_at(const struct values *values, uint64_t index, struct arena *arena)
{
    return values->list.count ? values->list.items[index]
                              : range_value(&values->range, index, arena);
}

bool values_find(const struct values *values, const char *text, uint64_t *index)
{
    *index = strings_place(&values->list, text);
    return values->list.count ? *index < values->list.count
                              : range_find(&values->range, text, index);
}
