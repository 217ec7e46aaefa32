#include "store/lib/base/text.h"

#include <ctype.h>

/* Longer names are not typed by hand. */
enum { LONGEST_TYPED_NAME = 64 };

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
    for (size_t i = 0; i < pairs->count; i++)
        if (strcmp(pairs->items[i].name, name) == 0)
            return &pairs->items[i];
    return NULL;
}

void pairs_set(struct arena *arena, struct pairs *pairs, const char *name, const char *value)
{
    struct pair *pair = pairs_find(pairs, name);
    if (!pair)
        pair = list_add(arena, pairs);
    *pair = (struct pair){name, value};
}

const char *pairs_get(const struct pairs *pairs, const char *name)
{
    const struct pair *pair = pairs_find(pairs, name);
    return pair ? pair->value : NULL;
}

bool pairs_include(const struct pairs *whole, const struct pairs *part)
{
    for (size_t i = 0; i < part->count; i++)
        if (!text_equal(pairs_get(whole, part->items[i].name), part->items[i].value))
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

bool text_equal(const char *left, const char *right)
{
    return left == right || (left && right && strcmp(left, right) == 0);
}

const char *text_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

char *text_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    char *end = text + strlen(text);
    while (end > text && isspace((unsigned char)end[-1]))
        end--;
    *end = '\0';
    return text;
}

void text_split(struct arena *arena, const char *text, char separator, struct strings *parts)
{
    char *end = arena_text(arena, text);
    strings_add(arena, parts, end);
    for (; *text; text++) {
        if (*text == '\\' && text[1] == separator) {
            *end++ = *++text;
        } else if (*text == separator) {
            *end++ = '\0';
            strings_add(arena, parts, end);
        } else {
            *end++ = *text;
        }
    }
    *end = '\0';
}

/* The length of the escape sequence at `text`, by ECMA-48. */
static size_t escape_length(const char *text, size_t size)
{
    size_t at = 2;
    if (size < at)
        return size;
    if (text[1] == '[') {
        while (at < size && text[at] >= ' ' && text[at] < '@')
            at++;
    } else if (text[1] == ']') {
        while (at < size && !strchr("\a\033\n", text[at]))
            at++;
        return at + (at < size && text[at] == '\a');
    } else {
        for (at = 1; at < size && text[at] >= ' ' && text[at] < '0';)
            at++;
    }
    return at + (at < size && text[at] >= '0' && text[at] <= '~');
}

size_t text_strip_escapes(char *text, size_t length)
{
    const char *first = length ? memchr(text, '\033', length) : NULL;
    if (!first)
        return length;
    size_t kept = (size_t)(first - text);
    for (size_t at = kept; at < length;) {
        if (text[at] == '\033')
            at += escape_length(text + at, length - at);
        else
            text[kept++] = text[at++];
    }
    text[kept] = '\0';
    return kept;
}

static bool same_letter(char left, char right)
{
    return tolower((unsigned char)left) == tolower((unsigned char)right) ||
           (strchr("-_", left) && strchr("-_", right));
}

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

/* Letters to add, drop, change or swap with their neighbour. */
static size_t edit_distance(const char *left, const char *right)
{
    size_t rows = strlen(left), columns = strlen(right);
    if (rows > LONGEST_TYPED_NAME || columns > LONGEST_TYPED_NAME)
        return SIZE_MAX;
    size_t cost[LONGEST_TYPED_NAME + 1][LONGEST_TYPED_NAME + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                                 cost[i - 1][j - 1] + !same_letter(left[i - 1], right[j - 1]));
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *text_nearest(const char *typed, const char *const *names, size_t count)
{
    size_t length = strlen(typed);
    size_t allowed = length < 3 ? 0 : length < 6 ? 1 : length < 12 ? 2 : 3;
    const char *nearest = NULL;
    size_t least = allowed + 1;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(typed, names[i]);
        if (distance < least) {
            nearest = names[i];
            least = distance;
        }
    }
    for (size_t i = 0; i < count && !nearest && length >= 3; i++)
        if (text_after(names[i], typed))
            nearest = names[i];
    return nearest;
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}
