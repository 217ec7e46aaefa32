#include "store/lib/record/point.h"

#include "store/lib/base/utf8.h"
#include "store/lib/record/record.h"

const char *point_get(const struct point *point, const char *key)
{
    if (strcmp(key, "benchmark") == 0)
        return point->benchmark;
    if (strcmp(key, "target") == 0)
        return point->target;
    const char *value = pairs_get(&point->args, key);
    return value ? value : pairs_get(&point->labels, key);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct pair *)left)->name, ((const struct pair *)right)->name);
}

static void pack_sorted(const struct pairs *first, const struct pairs *second, struct strbuf *out)
{
    struct pair few[16];
    size_t count = first->count + second->count;
    struct pair *all = count <= COUNT_OF(few) ? few : memory_new(count, sizeof *all);
    for (size_t i = 0; i < count; i++)
        all[i] = i < first->count ? first->items[i] : second->items[i - first->count];
    qsort(all, count, sizeof *all, by_name);
    for (size_t i = 0; i < count; i++)
        pair_pack(out, all[i].name, all[i].value);
    if (all != few)
        free(all);
}

void point_identity(const struct point *point, struct strbuf *identity)
{
    pair_pack(identity, "benchmark", point->benchmark);
    pair_pack(identity, "target", point->target);
    pack_sorted(&point->args, &point->labels, identity);
}

void keys_identity(const struct pairs *keys, struct strbuf *identity)
{
    strbuf_reserve(identity, 0);
    pack_sorted(keys, &(struct pairs){0}, identity);
}

void keys_describe(const struct pairs *keys, struct strbuf *out)
{
    FOR_EACH (key, keys) {
        bool bare = text_equal(key->name, "benchmark") || text_equal(key->name, "target");
        strbuf_format(out, "%s%s%s%s", out->length ? " " : "", bare ? "" : key->name,
                      bare ? "" : "=", key->value);
    }
}

void point_describe(const struct point *point, struct strbuf *out)
{
    strbuf_add(out, point->benchmark);
    if (point->target)
        strbuf_format(out, " %s", point->target);
    keys_describe(&point->args, out);
    keys_describe(&point->labels, out);
}

static struct pairs keys_as_stored(struct arena *arena, const struct pairs *keys)
{
    struct pairs stored = {0};
    FOR_EACH (key, keys)
        *list_add(arena, &stored) =
            (struct pair){utf8_repaired(arena, key->name), utf8_repaired(arena, key->value)};
    return stored;
}

struct point point_as_stored(struct arena *arena, struct point point)
{
    return (struct point){utf8_repaired(arena, point.benchmark), utf8_repaired(arena, point.target),
                          keys_as_stored(arena, &point.args), keys_as_stored(arena, &point.labels)};
}

struct point point_copy(struct arena *arena, const struct point *point)
{
    return (struct point){arena_text(arena, point->benchmark), arena_text(arena, point->target),
                          pairs_copy(arena, &point->args), pairs_copy(arena, &point->labels)};
}

bool key_is_reserved(const char *name)
{
    return TEXT_IS_ONE_OF(name, "benchmark", "target", "host", "build", "batch", "round", "date");
}

size_t go_stem_length(const char *benchmark)
{
    const char *dash = text_after(benchmark, "Benchmark") ? strrchr(benchmark, '-') : NULL;
    bool has_ending = dash && dash[1] && !dash[1 + strspn(dash + 1, "0123456789")];
    return has_ending ? (size_t)(dash - benchmark) : strlen(benchmark);
}

static size_t hex_digits(const char *text)
{
    return strspn(text, "0123456789abcdef");
}

/* SHA-1's or SHA-256's. */
static bool is_full_hash(const char *value)
{
    return !value[hex_digits(value)] && (strlen(value) == 40 || strlen(value) == 64);
}

static bool names_ids(const char *key)
{
    return text_equal(key, "build") || text_equal(key, "batch");
}

const char *key_value_shown(struct arena *arena, const char *key, const char *value)
{
    enum { ID_SHOWN = 8, HASH_SHOWN = 10, LONG_HASH = 16 };
    if (!value || !*value)
        return value ? "\"\"" : NULL;
    bool is_long = hex_digits(value) >= LONG_HASH && !value[hex_digits(value)];
    if (is_long && names_ids(key))
        return arena_bytes(arena, value, ID_SHOWN);
    if (is_full_hash(value) || (is_long && text_equal(key, COMMIT_LABEL)))
        return arena_bytes(arena, value, HASH_SHOWN);
    return value;
}

bool hash_may_begin_with(const char *key, const char *typed)
{
    if (names_ids(key) || !*typed || typed[hex_digits(typed)])
        return false;
    return text_equal(key, COMMIT_LABEL) || strlen(typed) >= ID_PREFIX_LENGTH;
}

static bool stands_for(const char *key, const char *typed, const char *value)
{
    if (!text_after(value, typed))
        return false;
    if (names_ids(key))
        return strlen(typed) >= ID_PREFIX_LENGTH;
    /* Where commits are numbered, 1 does not stand for 10. */
    bool is_commit = text_equal(key, COMMIT_LABEL) && hex_digits(value) >= ID_PREFIX_LENGTH;
    return hash_may_begin_with(key, typed) && (is_commit || is_full_hash(value));
}

struct strings key_values_meant(struct arena *arena, const char *key, const struct strings *values,
                                const char *typed)
{
    struct strings meant = {0};
    if (strings_contain(values, typed))
        return strings_with(arena, &meant, typed);
    for (size_t i = 0; i < values->count; i++)
        if (stands_for(key, typed, values->items[i]))
            strings_add_once(arena, &meant, values->items[i]);
    return meant;
}
