/*
 * The matches of a rule's regex. Every result may search the text that encloses it, so such a text
 * is searched once and its matches are remembered.
 */
#ifndef PB_DESCRIBED_MATCHES_H
#define PB_DESCRIBED_MATCHES_H

#include "collect/parse/reading/pattern.h"
#include "store/lib/base/names.h"
#include "store/lib/record/record.h"

struct match {
    const char *value;
    const char *name, *unit, *count; /* what the groups of these names hold, or NULL */
    struct pairs ties;               /* the groups that are named like a level's */
};

struct matches {
    LIST_OF(struct match);
};

/* All the matches of one regex in the first bytes of a text. */
struct match_index {
    const struct pattern *regex;
    size_t length;
    const char *tie;     /* a group that every match has, or NULL */
    struct names values; /* of that group; without one, just "" */
    LIST(struct matches) by_value;
};

/* Of one text. A zeroed one is empty. */
struct match_memory {
    LIST_OF(struct match_index);
    struct arena arena;
};

/* The text is valid UTF-8. False if the regex takes too many steps. */
bool matches_find(struct arena *arena, struct pattern *regex, const char *text, size_t length,
                  struct matches *matches);
/* Lent until the next call. NULL if the regex takes too many steps. */
const struct match_index *match_memory_recall(struct match_memory *memory, struct pattern *regex,
                                              const char *text, size_t length);
/* Those in which the index's tie holds this value, in the order of the text. */
struct matches match_index_get(const struct match_index *index, const char *value);
void match_memory_release(struct match_memory *memory);

#endif
