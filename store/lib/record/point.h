/* A point: one benchmark, target, argument permutation and set of labels. The store's key. */
#ifndef PB_RECORD_POINT_H
#define PB_RECORD_POINT_H

#include "store/lib/base/strbuf.h"
#include "store/lib/base/text.h"

/* The least number of bytes that stand for a build, a batch, or a hash other than a commit's. */
enum { ID_PREFIX_LENGTH = 6 };

struct point {
    const char *benchmark;
    const char *target; /* NULL if it has none */
    struct pairs args;
    struct pairs labels;
};

/* The value of `benchmark`, `target`, an argument or a label; NULL if the point has no such key. */
const char *point_get(const struct point *point, const char *key);
/* Adds bytes that are equal just for equal points, whatever the order of arguments and labels. */
void point_identity(const struct point *point, struct strbuf *identity);
void keys_identity(const struct pairs *keys, struct strbuf *identity);
/* Adds "loop jemalloc threads=2 commit=3f9a", for messages. */
void point_describe(const struct point *point, struct strbuf *out);
void keys_describe(const struct pairs *keys, struct strbuf *out);
/* A value as people read it: a hash, or the id of a build or batch, is cut to a prefix that selects
 * it. */
const char *key_value_shown(struct arena *arena, const char *key, const char *value);
/* The point as a store has it, which reads text that is no UTF-8 as Latin-1. */
struct point point_as_stored(struct arena *arena, struct point point);
/* A copy that owns its text. */
struct point point_copy(struct arena *arena, const struct point *point);

/* Go ends a benchmark's name in -8 where GOMAXPROCS is 8. An import can make that this key. */
#define GO_PROCS_KEY "gomaxprocs"
/* The length of the name without such an ending. */
size_t go_stem_length(const char *benchmark);

/* benchmark, target, host, build, batch, round and date: no argument, label or row key's name. */
bool key_is_reserved(const char *name);

/* Whether the text could be the start of a hash that the key has as a value. */
bool hash_may_begin_with(const char *key, const char *typed);
/* The value that was typed, if it is among them; else the hashes and ids that it begins. */
struct strings key_values_meant(struct arena *arena, const char *key, const struct strings *values,
                                const char *typed);

#endif
