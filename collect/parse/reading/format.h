/*
 * The formats that `parse`, `import` and `reparse` read. A format is a YAML file, of which
 * described/ makes a struct format, or a C file that defines one and has a line in formats.c. It
 * takes lines, JSON documents or bytes, and gives runs: a file of results gives many, and one
 * program's output fills `reading->run`.
 */
#ifndef PB_READING_FORMAT_H
#define PB_READING_FORMAT_H

#include "store/lib/notation/json.h"
#include "store/lib/record/record.h"

struct reading;

/* What a file or an output does not say about itself. Zeroed, everything is inferred. */
struct read_options {
    struct strings keys;      /* the columns or fields that tell results apart */
    struct strings columns;   /* the header of a table that has none */
    struct pairs units;       /* by metric, for those that name none */
    struct strings unguessed; /* metrics that get no unit from their names */
    const char *delimiter;    /* one character, or "tab" */
    const char *decimal;      /* "point" or "comma" */
    const char *dates;        /* "day-first" or "month-first" */
    bool each_repetition;     /* repetitions within a process are runs of their own */
    bool as_record;           /* JSON may have the results and units of a run record */
};

/* What the benchmark of a format's runs stands for. */
enum benchmark_names {
    NAMES_RESULT,  /* it tells results apart, so it stays a key beside the user's name */
    NAMES_PROGRAM, /* a title, which the user's name replaces in a campaign and an import */
    NAMES_NOTHING, /* a placeholder, which `import --benchmark` replaces */
};

struct format {
    const char *name;
    /* For `import`: a regular expression that the start of only such a file matches. */
    const char *signature;
    const char *version; /* a digest of a user's own format file; NULL for any other format */

    /* Traits. Shared code asks for these, and never which format it has. */
    bool is_generic;      /* it fits any program, so it is tried last and guesses at meanings */
    bool matches_tables;  /* a table may fit the signature, so --keys and --columns win */
    bool matches_records; /* run records fit the signature, and are refused unless --as asks */
    bool repeats_names;   /* its JSON may have a name twice, and then the last counts */
    bool is_history;      /* its file is rewritten as it grows, so commit and date identify a run */
    enum benchmark_names benchmark_names;
    const char *json_after; /* text that may stand before a JSON document; or NULL */
    const char *late_key;   /* a key that a history's run may gain when it is read again; or NULL */
    const char *target_key; /* the key for a target that --target displaces; or NULL */
    const char *own_metric; /* a copy of another metric; in a campaign the run's, unless a detail */

    /*
     * A format has read_line, read_json, both, or read_bytes. A line is UTF-8 without its end and
     * without colour codes or prefixes; it may be changed, and is lent until the call returns. An
     * error needs no place: the caller adds the file and the line.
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

#endif
