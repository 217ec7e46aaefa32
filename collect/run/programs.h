/* Tells which words of a command name the code that it runs. */
#ifndef PB_RUN_PROGRAMS_H
#define PB_RUN_PROGRAMS_H

#include "collect/campaign/campaign.h"
#include "collect/run/job.h"

struct program_word {
    const char *word; /* unfilled */
    size_t index;     /* in the command, or SIZE_MAX inside a script */
    bool is_script;   /* a file for an interpreter, and no program */
};

struct program_words {
    LIST_OF(struct program_word);
};

/*
 * The first word; the program after a wrapper such as taskset; an interpreter's script; and the
 * same for each command of a shell script. `scope` and `job` are of one point that uses them.
 */
struct program_words programs_in(struct arena *arena, const struct strings *unfilled,
                                 const struct scope *scope, const struct job *job);
/* The file that the word stands for at a point, or NULL. */
const char *program_word_file(struct arena *arena, const struct program_word *word,
                              const struct scope *scope, const struct job *job);

#endif
