/*
 * The formats that `parse`, `import` and `reparse` read. A format is one file that defines a struct
 * format, and a line in the table in format.c. It takes lines, a JSON document or bytes, and gives
 * runs: a file of results gives many, and one program's output fills `reading->run`.
 */
#ifndef PB_PARSE_FORMAT_H
#define PB_PARSE_FORMAT_H

#include "collect/parse/rules.h"
#include "store/lib/base/json.h"

struct reading;

struct format {
    const char *name;
    bool many;      /* it holds many benchmarks: in a campaign they become the run's rows */
    bool scattered; /* in a campaign both streams count, not only the first that holds results */

    /* For `import`: true for what only this format holds. Any may be NULL. */
    bool (*knows_line)(const char *line);
    bool (*knows_json)(struct json_object *document);

    /*
     * A format has read_line, read_json, both, or read_bytes. A line is UTF-8 without its end and
     * without colour codes; it may be changed, and is lent until the call returns. An error needs
     * no place: the caller adds the file and the line.
     */
    size_t state_size;
    bool (*read_line)(struct reading *reading, char *line, struct error *error);
    bool (*read_json)(struct reading *reading, struct json_object *document, struct error *error);
    bool (*read_bytes)(struct reading *reading, const unsigned char *bytes, size_t size,
                       struct error *error);
    /* After the last line, unless something failed. May be NULL. */
    bool (*finish)(struct reading *reading, struct error *error);
    /* Frees what the state holds outside the reading's arena. Always called; may be NULL. */
    void (*release)(struct reading *reading);
};

/* In the order in which `import` tries them. Ends in NULL. */
extern const struct format *const formats[];

/* NULL, with a message that lists the formats, for an unknown name. */
const struct format *format_find(const char *name, struct error *error);

#endif
