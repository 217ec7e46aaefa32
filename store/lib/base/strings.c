#include "store/lib/base/strings.h"

#include <string.h>

#include "store/lib/base/text.h"

void strings_add(struct arena *arena, struct strings *strings, const char *text)
{
    *list_add(arena, strings) = text;
    *list_add(arena, strings) = NULL;
    strings->count--;
}

void strings_add_all(struct arena *arena, struct strings *strings, const struct strings *more)
{
    for (size_t i = 0; i < more->count; i++)
        strings_add(arena, strings, more->items[i]);
}

void strings_add_once(struct arena *arena, struct strings *strings, const char *text)
{
    if (!strings_contain(strings, text))
        strings_add(arena, strings, text);
}

struct strings strings_with(struct arena *arena, const struct strings *strings, const char *text)
{
    struct strings longer = {0};
    strings_add_all(arena, &longer, strings);
    strings_add(arena, &longer, text);
    return longer;
}

size_t strings_place(const struct strings *strings, const char *text)
{
    size_t at = 0;
    while (at < strings->count && !text_equal(strings->items[at], text))
        at++;
    return at;
}

bool strings_contain(const struct strings *strings, const char *text)
{
    return strings_place(strings, text) < strings->count;
}

char *strings_join(struct arena *arena, const struct strings *strings, const char *separator)
{
    struct strbuf joined = {0};
    for (size_t i = 0; i < strings->count; i++) {
        strbuf_add(&joined, i ? separator : "");
        strbuf_add(&joined, strings->items[i]);
    }
    return strbuf_finish(&joined, arena);
}

char *strings_some(struct arena *arena, const struct strings *strings)
{
    enum { MOST_SHOWN = 5 };
    struct strings shown = {.items = strings->items, .count = MIN(strings->count, MOST_SHOWN)};
    char *text = strings_join(arena, &shown, ", ");
    if (shown.count == strings->count)
        return text;
    return arena_format(arena, "%s and %zu more", text, strings->count - shown.count);
}

char *strings_shell_line(struct arena *arena, const struct strings *words)
{
    struct strbuf line = {0};
    for (size_t i = 0; i < words->count; i++) {
        strbuf_add(&line, i ? " " : "");
        strbuf_add_shell_word(&line, words->items[i]);
    }
    return strbuf_finish(&line, arena);
}

static struct pair *pairs_find(const struct pairs *pairs, const char *name)
{
    FOR_EACH (pair, pairs)
        if (strcmp(pair->name, name) == 0)
            return pair;
    return NULL;
}

void pairs_set(struct arena *arena, struct pairs *pairs, const char *name, const char *value)
{
    struct pair *pair = pairs_find(pairs, name);
    if (!pair)
        pair = list_add(arena, pairs);
    *pair = (struct pair){name, value};
}

bool pairs_have(const struct pairs *pairs, const char *name)
{
    return pairs_find(pairs, name) != NULL;
}

const char *pairs_get(const struct pairs *pairs, const char *name)
{
    const struct pair *pair = pairs_find(pairs, name);
    return pair ? pair->value : NULL;
}

struct pairs pairs_without(struct arena *arena, const struct pairs *pairs, const char *name)
{
    struct pairs others = {0};
    for (size_t i = 0; i < pairs->count; i++)
        if (strcmp(pairs->items[i].name, name) != 0)
            *list_add(arena, &others) = pairs->items[i];
    return others;
}

bool pairs_include(const struct pairs *whole, const struct pairs *part)
{
    FOR_EACH (pair, part)
        if (!text_equal(pairs_get(whole, pair->name), pair->value))
            return false;
    return true;
}

struct pairs pairs_copy(struct arena *arena, const struct pairs *pairs)
{
    struct pairs copy = {.count = pairs->count, .capacity = pairs->count};
    if (pairs->count)
        copy.items = arena_new(arena, pairs->count, sizeof *copy.items);
    for (size_t i = 0; i < pairs->count; i++) {
        copy.items[i].name = arena_text(arena, pairs->items[i].name);
        copy.items[i].value = arena_text(arena, pairs->items[i].value);
    }
    return copy;
}

bool pair_parse(struct arena *arena, const char *text, struct pair *pair)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return false;
    pair->name = arena_bytes(arena, text, (size_t)(equals - text));
    pair->value = arena_text(arena, equals + 1);
    return true;
}

void pair_pack(struct strbuf *packed, const char *name, const char *value)
{
    if (!value)
        return;
    strbuf_add_bytes(packed, name, strlen(name) + 1);
    strbuf_add_bytes(packed, value, strlen(value) + 1);
}

bool pairs_unpack(struct arena *arena, const char *bytes, size_t size, struct pairs *pairs)
{
    if (size && bytes[size - 1])
        return false;
    for (size_t at = 0; at < size;) {
        const char *name = bytes + at;
        at += strlen(name) + 1;
        if (at == size)
            return false;
        *list_add(arena, pairs) = (struct pair){name, bytes + at};
        at += strlen(bytes + at) + 1;
    }
    return true;
}
