/*
 * The formats that `parse`, `import` and `reparse` read. A format is one file that defines a struct
 * format, and a line in the table in format.c. It takes lines, JSON documents or bytes, and gives
 * runs: a file of results gives many, and one program's output fills `reading->run`.
 */
#ifndef PB_PARSE_FORMAT_H
#define PB_PARSE_FORMAT_H

#include "collect/parse/rules.h"
#include "store/lib/base/json.h"

struct reading;

struct format {
    const char *name;
    /* For `import`: a regular expression that the start of only such a file matches. */
    const char *signature;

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

extern const struct format allocbench_format, hyperfine_format, jmh_format, pytest_format,
    gbench_format, rebench_format, gobench_format, tflite_format, nvshmem_format, nccl_format,
    osu_format, perf_format, nvidia_smi_format, msprof_format, memusage_format, chattymalloc_format,
    json_values_format, csv_values_format, keyvalue_format;

/* NULL, with a message that lists the formats, for an unknown name. */
const struct format *format_find(const char *name, struct error *error);
/* The format of a file that starts with this text, or NULL with such a message. */
const struct format *format_recognise(const char *text, size_t length, struct error *error);

#endif
