/* Paths into JSON, such as `jobs[*].read.iops`. docs/formats.md gives their notation. */
#ifndef PB_DESCRIBED_JSON_PATH_H
#define PB_DESCRIBED_JSON_PATH_H

#include "store/lib/notation/json.h"

enum { JSON_PATH_STEPS_LIMIT = JSON_DEPTH_LIMIT };

struct json_path {
    const char *text;
    bool from_document; /* it starts with $ */
    size_t levels_up;   /* how many ^ it starts with */
    bool takes_name;    /* it ends in name() */
    bool takes_file;    /* it is file() */
    bool is_lenient;    /* as for a table's columns: avg_time finds "Avg Time" */
    /* Each step has the names or indexes that it takes, and none for all. */
    LIST(struct strings) steps;
};

/* A value, with its name or index in what holds it. A JSON null is NULL. */
struct json_member {
    const char *name;
    struct json_object *value;
};

struct json_members {
    LIST_OF(struct json_member);
};

bool json_path_parse(struct arena *arena, const char *text, struct json_path *path,
                     struct error *error);
/* What the path's steps lead to, in the document's order. */
struct json_members json_path_follow(struct arena *arena, const struct json_path *path,
                                     struct json_member start);

#endif
