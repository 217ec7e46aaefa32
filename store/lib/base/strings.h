/* Lists of strings and of named strings. They borrow their text. */
#ifndef PB_BASE_STRINGS_H
#define PB_BASE_STRINGS_H

#include <stdbool.h>

#include "store/lib/base/memory.h"
#include "store/lib/base/strbuf.h"

/* Once added to, `items` ends in a NULL, so that it serves as an argv. */
struct strings {
    LIST_OF(const char *);
};

/* A list of these texts, valid until its block ends. Adding to it needs an arena. */
#define STRINGS(...)                                                                               \
    ((struct strings){.items = (const char *[]){__VA_ARGS__, NULL},                                \
                      .count = COUNT_OF(((const char *[]){__VA_ARGS__}))})
#define TEXT_IS_ONE_OF(text, ...) strings_contain(&STRINGS(__VA_ARGS__), text)

void strings_add(struct arena *arena, struct strings *strings, const char *text);
#define strings_add_format(arena, strings, ...)                                                    \
    strings_add(arena, strings, arena_format(arena, __VA_ARGS__))
void strings_add_once(struct arena *arena, struct strings *strings, const char *text);
void strings_add_all(struct arena *arena, struct strings *strings, const struct strings *more);
/* A new list: these, and one more. */
struct strings strings_with(struct arena *arena, const struct strings *strings, const char *text);
/* Where the text stands first, or `count`. */
size_t strings_place(const struct strings *strings, const char *text);
bool strings_contain(const struct strings *strings, const char *text);
char *strings_join(struct arena *arena, const struct strings *strings, const char *separator);
/* For a sentence: "a, b, c, d, e and 7 more". */
char *strings_some(struct arena *arena, const struct strings *strings);
/* The words as one line to paste into a shell. */
char *strings_shell_line(struct arena *arena, const struct strings *words);

struct pair {
    const char *name, *value;
};

/* In the order added. No name stands twice. */
struct pairs {
    LIST_OF(struct pair);
};

/* Adds the name, or replaces its value. */
void pairs_set(struct arena *arena, struct pairs *pairs, const char *name, const char *value);
/* Also true for a name whose value is NULL. */
bool pairs_have(const struct pairs *pairs, const char *name);
/* The value, or NULL. */
const char *pairs_get(const struct pairs *pairs, const char *name);
/* A new list, which borrows the text of the others. */
struct pairs pairs_without(struct arena *arena, const struct pairs *pairs, const char *name);
/* True if every pair of `part` is in `whole`. */
bool pairs_include(const struct pairs *whole, const struct pairs *part);
/* A copy that owns its text. */
struct pairs pairs_copy(struct arena *arena, const struct pairs *pairs);
/* Splits NAME=VALUE at its first "=". False without one, or without a name. */
bool pair_parse(struct arena *arena, const char *text, struct pair *pair);

/* Packed pairs are names and values in turn, each ending in a NUL. A NULL value adds nothing. */
void pair_pack(struct strbuf *packed, const char *name, const char *value);
/* The pairs point into the bytes. False if those are no packed pairs. */
bool pairs_unpack(struct arena *arena, const char *bytes, size_t size, struct pairs *pairs);

#endif
