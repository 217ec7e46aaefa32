/*
 * A condition is something that a text states about how a result was measured, such as its data
 * type. It becomes a key only where it tells apart runs that would otherwise be pooled, so that a
 * plain file keeps plain keys. Show every run to conditions_see first, then to conditions_apply.
 */
#ifndef PB_PARSE_CONDITIONS_H
#define PB_PARSE_CONDITIONS_H

#include "store/lib/base/names.h"
#include "store/lib/record/record.h"

struct condition {
    const char *first;   /* the first value seen */
    const char *unkeyed; /* the value of stored runs that lack the key, and which it still means */
    bool is_key;
};

/* A zeroed one is empty. */
struct conditions {
    struct strings named; /* those that the user wants as keys in any case */
    struct names places;  /* a condition's name with a point, or with a benchmark */
    LIST_OF(struct condition);
    size_t key_count;
    struct strbuf place;
    struct arena arena;
};

void conditions_see(struct conditions *conditions, const struct point *point,
                    const struct pairs *stated);
/* For a stored run, by its note. */
void conditions_see_stored(struct conditions *conditions, const struct run *run);
/* Returns the keys that it added to the run's arguments. */
struct pairs conditions_apply(struct conditions *conditions, struct arena *arena, struct run *run,
                              const struct pairs *stated);
/* Keeps them with a run that will be stored, for later imports. */
void conditions_note(struct arena *arena, struct run *run, const struct pairs *stated);
void conditions_release(struct conditions *conditions);

#endif
