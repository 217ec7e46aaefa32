/* One pass of a format over a text: what its caller does, and what the format may use. */
#ifndef PB_PARSE_READING_H
#define PB_PARSE_READING_H

#include "collect/parse/format.h"

enum {
    READING_LINE_LIMIT = 1024 * 1024, /* bytes; a longer line holds no result */
    READING_ROWS_LIMIT = 1000 * 1000, /* rows and samples of one run */
};

/* Gets each run that was read, lent until it returns. The run has no id, and maybe no benchmark. */
typedef bool take_run(void *context, struct run *run, struct error *error);

/* Something that the text holds and the runs do not. */
struct omission {
    const char *what, *example;
    size_t count;
};

/* The caller fills in the first part and zeroes the rest. */
struct reading {
    const struct format *format;
    struct read_options options;
    take_run *take;
    void *context;
    bool in_campaign; /* the text is one run's output, and settings are named as YAML keys */

    /* For the format. */
    void *state;        /* state_size zeroed bytes */
    struct arena arena; /* until reading_release */
    struct run run;     /* handed over at the end, if it has any results */
    size_t line_number; /* from 1; where an error is said to be */
    bool line_ended;    /* false for a last line without a line end, which may have been cut */

    /* For the caller, afterwards. */
    size_t run_count;
    struct {
        LIST_OF(struct omission);
    } omissions;
};

/* For callers: start, give lines, finish unless something failed, and release in any case. */
void reading_start(struct reading *reading);
bool reading_line(struct reading *reading, char *line, size_t length, bool ended,
                  struct error *error);
bool reading_finish(struct reading *reading, struct error *error);
void reading_release(struct reading *reading);
/* Start, every line of a file, and finish. Errors name the file and line. Release afterwards. */
bool reading_file(struct reading *reading, const char *path, struct error *error);

/* For formats: hands over a run, which the format may then reuse. */
bool reading_give(struct reading *reading, struct run *run, struct error *error);
/* Counts one more of `what`, a plural phrase that outlives the reading. `example` may be NULL. */
void reading_omit(struct reading *reading, const char *what, const char *example);

#endif
