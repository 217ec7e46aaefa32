/* One pass of a format over a text: what its caller does, and what the format may use. */
#ifndef PB_READING_READING_H
#define PB_READING_READING_H

#include "collect/parse/reading/format.h"
#include "store/lib/base/names.h"
#include "store/lib/system/lines.h"

/* Of one run's output, which must be read in bounded memory. */
enum { OUTPUT_ROWS_LIMIT = 50000, OUTPUT_JSON_LIMIT = 4 * 1024 * 1024 };
enum {
    FILE_ROWS_LIMIT = 2000000,
    FILE_JSON_LIMIT = 128 * 1024 * 1024,
    FILE_LINE_LIMIT = FILE_JSON_LIMIT
};

/* Gets each run that was read, lent until it returns. It has no id, and maybe no benchmark. */
typedef bool take_run(void *context, const struct run *run, struct error *error);

/* Something that the text holds and the runs do not. */
struct omission {
    const char *what, *example;
    size_t count;
    bool is_warning; /* `what` is then a sentence about something that may have been misread */
};

/* Where the lines of several processes are mixed, those of all but the first wait for their turn.
 */
struct sources {
    struct names names;
    LIST_OF(struct strbuf);
    size_t bytes;
    struct strbuf current;
};

/* The meanings that a generic format has guessed so far, by metric and printed unit. */
struct guesses {
    struct names questions;
    LIST_OF(struct meaning);
    struct strbuf question;
};

/* The caller fills in the first part and zeroes the rest. */
struct reading {
    const struct format *format;
    struct read_options options;
    take_run *take;
    void *context;
    bool in_campaign; /* the text is one run's output, and settings are named as YAML keys */
    bool is_guessed;  /* nobody named the format, so a generic one refuses what it half grasps */
    bool is_prefixed; /* the lines have prefixes, which a generic format would take for its own */
    size_t indent;    /* the blanks that every line has gained by being pasted */
    const char *path; /* of the file; NULL for a run's output and for standard input */

    /* For the format. */
    void *state;            /* state_size zeroed bytes */
    struct arena arena;     /* until reading_release */
    struct arena scratch;   /* until the next line */
    struct arena run_arena; /* for a run that takes many lines; the format resets it */
    struct names names;     /* numbers whatever the format must tell apart */
    struct guesses guesses;
    struct run run;     /* handed over at the end, if it has any results */
    size_t line_number; /* from 1; where an error is said to be */
    bool line_ended;    /* false for a last line without a line end, which may have been cut */

    /* For the caller. The conditions are those of the run that is being handed over. */
    struct pairs conditions;
    size_t run_count;
    LIST(struct omission) omissions;
    struct commits commits; /* that the runs' label `commit` names */
    const char *commit_url; /* in which {commit} stands for a hash */
    bool is_companion;      /* the file belongs beside files of results, and has none itself */

    /* Private. */
    struct sources sources;
    const char *test_command; /* that ctest has announced */
    struct names entries, condition_texts, commit_hashes;
    struct strbuf document; /* the JSON that has begun */
    bool document_is_prefixed;
    size_t depth, document_line;
    struct json_parser parser;
};

/* For callers: start, give lines, finish unless something failed, and release in any case. */
void reading_start(struct reading *reading);
bool reading_line(struct reading *reading, char *line, size_t length, bool ended,
                  struct error *error);
bool reading_finish(struct reading *reading, struct error *error);
void reading_release(struct reading *reading);
/* Every line, and finish. Errors name the text and the line. */
bool reading_lines(struct reading *reading, struct lines *lines, struct error *error);
/* "WHAT (COUNT, such as EXAMPLE)" */
char *omission_describe(struct arena *arena, const struct omission *omission);

/* For formats: hands over a run, which the format may then reuse. */
bool reading_give(struct reading *reading, const struct run *run, struct error *error);
/* Hands over the reading's own run, if it has results or has failed, and starts a blank one. */
bool reading_next_run(struct reading *reading, struct error *error);
/* Counts one more of `what`, a plural phrase that outlives the reading. `example` may be NULL. */
void reading_omit(struct reading *reading, const char *what, const char *example);
/* The same for a doubt about what was read. `what` is a sentence. */
void reading_warn(struct reading *reading, const char *what, const char *example);
/*
 * States a condition of the runs that are handed over from now on; see parse/conditions.h. It
 * copies the texts, and a NULL value withdraws the condition.
 */
void reading_state(struct reading *reading, const char *name, const char *value);
/* Withdraws them all, where another process's output begins. */
void reading_forget_conditions(struct reading *reading);
/*
 * For a format that lists each result once. Call it for each, after stating its conditions. One
 * that nothing tells from an earlier one gets a warning, and another value of the condition
 * `entry`.
 */
void reading_count_entry(struct reading *reading, const struct point *point);
/* Starts a new list of results, in which those of the earlier lists may recur. */
void reading_forget_entries(struct reading *reading);
/* Describes a commit, once however often it is called. `url` is its web page, or NULL. */
void reading_add_commit(struct reading *reading, const struct commit *commit, const char *url);
/* "--decimal comma" or "decimal: comma under parse", as suits the reading. */
const char *reading_setting(struct reading *reading, const char *name, const char *value);
/* A new row of the reading's own run, or NULL past the limit. */
struct row *reading_add_row(struct reading *reading, struct error *error);
/* Sets a metric of that run, or of one of its rows, with a copy of the meaning's text. */
void reading_set(struct reading *reading, struct row *row, struct meaning meaning, double value);
/* Sets a metric of a run that the format makes in `scratch`. */
void reading_put(struct reading *reading, struct run *run, struct meaning meaning, double value);
/* Adds to a distribution of such a run. The format need not work out its percentiles. */
bool reading_put_samples(struct reading *reading, struct run *run, struct meaning meaning,
                         struct bin samples, struct error *error);

/* A meaning whose direction is the usual one for its unit. */
struct meaning meaning_in(const char *metric, const char *unit);
/* The same for a figure that default tables leave out. */
struct meaning detail_in(const char *metric, const char *unit);
bool results_are_empty(const struct results *results);

#endif
