/* What JMH's JSON, tables and log have in common. */
#ifndef PB_JMH_SCORES_H
#define PB_JMH_SCORES_H

#include "collect/parse/reading/reading.h"
#include "collect/parse/reading/repeats.h"

/* The state of reading its text or CSV. */
struct jmh {
    struct run run; /* that further lines add to, in the reading's run arena */
    struct repeats scores;
    const char *mode;

    /* Of a table. */
    struct strings parameters;
    LIST(size_t) ends; /* in the text, where each parameter's column ends */
    char delimiter;    /* of CSV, or 0 */

    /* Of the log. */
    const char *benchmark, *threads;
    struct pairs arguments;
    bool has_logged, in_fork, awaits_score, has_score;
};

/* The meaning of a benchmark's main score, and of a profiler's. They borrow their texts. */
struct meaning jmh_primary(const char *mode, const char *unit);
struct meaning jmh_secondary(const char *name, const char *unit);
/* Adds the keys `mode` and, unless it is NULL, `threads` to the benchmark's parameters. */
void jmh_add_keys(struct arena *arena, struct pairs *args, const char *mode, const char *threads);
/* With a point or a comma as the decimal sign. NaN for anything else. */
double jmh_number(const char *text);
/* Hands over the state's run, if one has begun. */
bool jmh_give(struct reading *reading, struct error *error);

/* Each reads the lines that are its own, and passes over the others. */
bool jmh_read_log(struct reading *reading, char *line, struct error *error);
bool jmh_read_table(struct reading *reading, char *line, struct error *error);

#endif
