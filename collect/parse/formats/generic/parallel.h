/* JSON lists that are the columns of a table, as in {"sizes": [1, 2], "time_ms": [5, 9]}. */
#ifndef PB_GENERIC_PARALLEL_H
#define PB_GENERIC_PARALLEL_H

#include "collect/parse/reading/reading.h"

struct parallel_list {
    const char *member, *path;
    struct json_object *items;
    bool is_key;
};

struct parallel {
    struct json_object *object;
    size_t length; /* of each list; 0 where the object has none that is a key to others */
    LIST_OF(struct parallel_list);
};

/* The result lies in the reading's scratch arena. */
struct parallel parallel_find(struct reading *reading, struct json_object *object,
                              const char *path);
bool parallel_has(const struct parallel *lists, const struct json_object *value);
/*
 * A new list of objects, in which the keys are texts. `units` names, by member, the member that
 * holds its unit.
 */
struct json_object *parallel_table(struct arena *arena, const struct parallel *lists,
                                   const struct pairs *units);

#endif
