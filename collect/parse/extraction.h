/* Gathers what a format reads from one run's output into that run's results. */
#ifndef PB_PARSE_EXTRACTION_H
#define PB_PARSE_EXTRACTION_H

#include "collect/parse/conditions.h"
#include "collect/parse/reading/reading.h"
#include "collect/parse/reading/repeats.h"
#include "collect/parse/rules.h"

/* The note on a run whose output leaves doubts about how it was read. Each has a line. */
#define DOUBTS_NOTE "reading"

/* A result that waits until the whole output has shown which of its conditions are keys. */
struct held_run {
    struct run run;
    struct pairs conditions;
};

struct extraction {
    const struct parse_settings *settings;
    struct reading reading;
    struct arena arena;
    struct results results;
    struct repeats own;             /* the values that belong to no row */
    struct meanings first_meanings; /* that each metric came with, in base units */
    struct pairs notes;
    LIST(struct held_run) held;
    struct conditions conditions;
    size_t given;
    struct strings failures; /* a line for each result that the output itself calls failed */
    size_t failure_bytes;
    const char *fault; /* why reading stopped */
};

void extraction_start(struct extraction *extraction, const struct parse_settings *settings,
                      const struct format *format);
void extraction_line(struct extraction *extraction, const char *line, size_t length, bool ended);
/* Returns whether there are any results. */
bool extraction_finish(struct extraction *extraction);
/* Adds copies. No metric that the run has already is replaced. */
bool extraction_store(const struct extraction *extraction, struct arena *arena, struct run *run,
                      struct error *error);
/* Sets FAILED_RESULT_NOTE if there are any, even where nothing else was read. */
void extraction_note_failures(const struct extraction *extraction, struct arena *arena,
                              struct run *run);
void extraction_release(struct extraction *extraction);

/* A line of that note, for the result with these keys. The reason may be NULL. */
char *failed_result_line(struct arena *arena, const struct pairs *keys, const char *reason);

#endif
