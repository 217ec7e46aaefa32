#include "collect/campaign/layers.h"

#include "collect/campaign/syntax/words.h"
#include "store/lib/notation/amount.h"
#include "store/lib/notation/number.h"

enum { COUNT_LIMIT = 1000 * 1000 * 1000 };

struct node *layers_get(const struct layers *layers, const char *key)
{
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        struct node *node = node_get(layers->maps[i], key);
        if (node)
            return node_is_empty(node) ? NULL : node;
    }
    return NULL;
}

static bool check(const struct layers *layers, const struct node *node, const char *text,
                  const struct scope *scope)
{
    return template_check(text, scope, layers->arena, NULL, layers->error) ||
           node_blame(node, layers->error);
}

bool layers_template(const struct layers *layers, const struct node *node, const char **text)
{
    if (!node)
        return true;
    *text = node->text;
    return node_need_text(node, layers->error) &&
           check(layers, node, node->text, &layers->pairing->scope);
}

bool layers_templates(const struct layers *layers, struct node *node, struct strings *texts)
{
    for (size_t i = 0; i < node_length(node); i++) {
        const char *text = NULL;
        if (!layers_template(layers, node_at(node, i), &text))
            return false;
        strings_add(layers->arena, texts, text);
    }
    return true;
}

bool layers_words(const struct layers *layers, struct node *node, struct strings *words)
{
    const char *syntax = NULL;
    if (node_is_empty(node) || node->kind != NODE_TEXT)
        return layers_templates(layers, node, words);
    if (!words_split(layers->arena, node->text, words, &syntax, layers->error))
        return node_blame(node, layers->error);
    for (size_t i = 0; i < words->count; i++)
        if (!check(layers, node, words->items[i], &layers->pairing->scope))
            return false;
    const char *warning = !syntax ? NULL
                                  : arena_format(layers->arena,
                                                 "%s: no shell runs this, so \"%s\" is passed on "
                                                 "as an argument; for a shell, use %s",
                                                 node_place(layers->arena, node), syntax,
                                                 node->line ? "the key shell" : "--shell");
    if (warning && !strings_contain(layers->warnings, warning))
        strings_add(layers->arena, layers->warnings, warning);
    return true;
}

bool layers_pairs(const struct layers *layers, const struct node *map, struct pairs *pairs)
{
    for (size_t i = 0; i < node_size(map); i++) {
        const struct node *member = map->items[i];
        const char *value = NULL;
        if (!*member->key || strchr(member->key, '='))
            return node_error(member, layers->error,
                              "\"%.100s\" cannot name a variable; write NAME: value", member->key);
        if (!layers_template(layers, member, &value))
            return false;
        pairs_set(layers->arena, pairs, member->key, value);
    }
    return true;
}

bool layers_command(const struct layers *layers, struct node *node, struct command_line *command)
{
    if (node_is_empty(node))
        return true;
    struct node *shell = node_get(node, "shell"),
                *words = node->kind == NODE_MAP ? node_get(node, "command") : node;
    if (!node_is_empty(shell) && !node_is_empty(words))
        return node_error(shell, layers->error,
                          "there is both a command and a shell script here; remove one");
    *command = (struct command_line){.shell = !node_is_empty(shell)};
    command->place = node_place(layers->arena, command->shell ? shell : words ? words : node);
    if (!command->shell)
        return layers_words(layers, words, &command->words);
    text_split(layers->arena, "/bin/sh -c", ' ', &command->words);
    return layers_templates(layers, shell, &command->words);
}

bool layers_constant(const struct layers *layers, const struct node *node, const char **text)
{
    if (node_is_empty(node))
        return true;
    if (!node_need_text(node, layers->error) ||
        !check(layers, node, node->text, &layers->constants))
        return false;
    *text = template_fill(node->text, &layers->constants, layers->arena);
    return true;
}

bool layers_constants(const struct layers *layers, struct node *node, struct strings *texts)
{
    for (size_t i = 0; i < node_length(node); i++) {
        const char *text = NULL;
        struct strings parts = {0};
        if (!layers_constant(layers, node_at(node, i), &text))
            return false;
        if (text && node->kind == NODE_LIST)
            strings_add(layers->arena, texts, text);
        else if (text && *text)
            text_split(layers->arena, text, ',', &parts);
        for (size_t j = 0; j < parts.count; j++)
            strings_add(layers->arena, texts, text_trim(arena_text(layers->arena, parts.items[j])));
    }
    return true;
}

bool layers_count(const struct layers *layers, const struct node *node, int64_t least,
                  int64_t *count)
{
    const char *text = NULL;
    if (!layers_constant(layers, node, &text))
        return false;
    return !text || (integer_parse(text, count) && *count >= least && *count <= COUNT_LIMIT) ||
           node_error(node, layers->error,
                      "%s must be a whole number from %jd to %d, not \"%.80s\"",
                      node->key ? node->key : "this", (intmax_t)least, COUNT_LIMIT, text);
}

bool layers_duration(const struct layers *layers, const struct node *node, double *seconds)
{
    const char *text = NULL;
    if (!layers_constant(layers, node, &text))
        return false;
    if (text && !duration_parse(text, seconds, layers->error))
        return node_blame(node, layers->error);
    return !text || *seconds > 0 ||
           node_error(node, layers->error, "%s must be above 0", node->key);
}
