/*
 * Numbers distinct byte strings 0, 1, 2… in the order first seen. With an array beside it, this is
 * the project's hash map. A zeroed one is empty. It keeps its own copy of each name.
 */
#ifndef PB_BASE_NAMES_H
#define PB_BASE_NAMES_H

#include <stdbool.h>

#include "store/lib/base/memory.h"

#define NAME_ABSENT SIZE_MAX

struct name {
    const char *text; /* followed by a NUL; stays where it is until names_release */
    uint32_t size;
    uint32_t hash;
};

struct names {
    LIST_OF(struct name);
    uint32_t *slots;
    size_t slot_count;
    struct arena arena;
};

/* The name's number. It is new if that equals `count` before the call. */
size_t names_add(struct names *names, const char *text);
size_t names_add_bytes(struct names *names, const void *bytes, size_t size);
/* Adds the name, and says whether it is new. */
bool names_insert(struct names *names, const char *text);
bool names_insert_bytes(struct names *names, const void *bytes, size_t size);
/* The name's number, or NAME_ABSENT. */
size_t names_find(const struct names *names, const char *text);
size_t names_find_bytes(const struct names *names, const void *bytes, size_t size);
void names_release(struct names *names);

#endif
