/* A file of results, for importing. */
#ifndef PB_PARSE_FILE_H
#define PB_PARSE_FILE_H

#include "collect/parse/reading/reading.h"
#include "store/lib/base/hash.h"

struct result_file {
    const char *name;
    const char *path; /* NULL for a stream */
    int descriptor;
    struct hash contents;
    const struct format *format;
    const char *other_format;     /* the name of a second program's, which is not read; or NULL */
    bool is_guessed, is_prefixed; /* as in a reading */
    bool is_stream;               /* it cannot be opened a second time */
    size_t indent;
};

/*
 * "-" is standard input. Without a format's name, the contents tell it; `is_table` then favours
 * CSV.
 */
bool result_file_open(struct result_file *file, const char *path, const char *format, bool is_table,
                      struct error *error);
/* Starts and finishes the reading. A file without any result is an error. */
bool result_file_read(const struct result_file *file, struct reading *reading, struct error *error);
void result_file_close(struct result_file *file);

#endif
