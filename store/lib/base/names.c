#include "store/lib/base/names.h"

#include "store/lib/base/hash.h"

enum { FIRST_SLOT_COUNT = 16 };

/* A slot holds a name's number plus one. Returns the name's slot, or the empty one it would get. */
static uint32_t *find_slot(const struct names *names, const void *bytes, size_t size, uint32_t hash)
{
    size_t mask = names->slot_count - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        uint32_t *slot = &names->slots[at];
        if (!*slot)
            return slot;
        const struct name *name = &names->items[*slot - 1];
        if (name->hash == hash && name->size == size &&
            (size == 0 || memcmp(name->text, bytes, size) == 0))
            return slot;
    }
}

static void double_slots(struct names *names)
{
    free(names->slots);
    names->slot_count = names->slot_count ? names->slot_count * 2 : FIRST_SLOT_COUNT;
    names->slots = memory_new(names->slot_count, sizeof *names->slots);
    for (size_t i = 0; i < names->count; i++) {
        const struct name *name = &names->items[i];
        *find_slot(names, name->text, name->size, name->hash) = (uint32_t)i + 1;
    }
}

size_t names_add(struct names *names, const char *text)
{
    return names_add_bytes(names, text, strlen(text));
}

size_t names_add_bytes(struct names *names, const void *bytes, size_t size)
{
    if (size > UINT32_MAX || names->count >= INT32_MAX)
        memory_exhausted();
    if (names->count * 2 >= names->slot_count)
        double_slots(names);
    uint32_t hash = (uint32_t)hash_bytes(bytes, size).low;
    uint32_t *slot = find_slot(names, bytes, size, hash);
    if (!*slot) {
        struct name name = {arena_bytes(&names->arena, bytes, size), (uint32_t)size, hash};
        *list_add(NULL, names) = name;
        *slot = (uint32_t)names->count;
    }
    return *slot - 1;
}

bool names_insert(struct names *names, const char *text)
{
    return names_insert_bytes(names, text, strlen(text));
}

bool names_insert_bytes(struct names *names, const void *bytes, size_t size)
{
    size_t before = names->count;
    return names_add_bytes(names, bytes, size) == before;
}

size_t names_find(const struct names *names, const char *text)
{
    return names_find_bytes(names, text, strlen(text));
}

size_t names_find_bytes(const struct names *names, const void *bytes, size_t size)
{
    if (!names->count)
        return NAME_ABSENT;
    uint32_t slot = *find_slot(names, bytes, size, (uint32_t)hash_bytes(bytes, size).low);
    return slot ? slot - 1 : NAME_ABSENT;
}

void names_release(struct names *names)
{
    free(names->items);
    free(names->slots);
    arena_release(&names->arena);
    *names = (struct names){0};
}
