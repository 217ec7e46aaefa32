/* The keys of a kind of file: one table for checking, for suggestions and for the JSON Schema. */
#ifndef PB_YAML_SHAPE_H
#define PB_YAML_SHAPE_H

#include "store/lib/yaml/node.h"

enum key_shape {
    SHAPE_TEXT,   /* one value */
    SHAPE_LIST,   /* one value, or a list of them */
    SHAPE_PAIRS,  /* a map of any names to values */
    SHAPE_MAP,    /* a map of the inner keys */
    SHAPE_EITHER, /* that, or something shorter that stands for it, or a list of either */
    SHAPE_NAMED,  /* a map of any names to SHAPE_EITHER, or a list of names */
    SHAPE_FREE,   /* checked by whoever reads it */
};

struct known_key {
    const char *name; /* NULL ends a table, and then `inner` is a table that continues it */
    enum key_shape shape;
    const char *help;
    const struct known_key *inner;
    const char *choices; /* "a|b", if nothing else is accepted */
};

/* The choices of a key that is on or off. */
#define SWITCH "true|false|yes|no"

/* NULL after the last. */
const struct known_key *known_key_next(const struct known_key *key);
/* Checks a map and all below it for unknown keys and wrong shapes. */
bool keys_check(struct arena *arena, const struct node *map, const struct known_key *keys,
                struct error *error);
void keys_write_schema(const struct known_key *keys, const char *title, struct strbuf *out);

#endif
