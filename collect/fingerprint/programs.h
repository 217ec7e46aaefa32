/* Tells which words of a command name the code that it runs. */
#ifndef PB_FINGERPRINT_PROGRAMS_H
#define PB_FINGERPRINT_PROGRAMS_H

#include "collect/campaign/campaign.h"
#include "collect/fingerprint/loader/environment.h"

/* What the close reading leaves in a word of a command substitution. */
#define SUBSTITUTION "$(...)"

struct program_word {
    const char *word;             /* unfilled */
    size_t index;                 /* in the command, or SIZE_MAX inside a script */
    bool is_script;               /* a file for an interpreter, and no program */
    const struct change *changes; /* what the words before it do to its environment */
};

struct program_words {
    LIST_OF(struct program_word);
    struct change *changes; /* those that hold for words after these, as after a prefix */
    const char *unknown;    /* a word that runs code which cannot be told from the text, or NULL */
};

/* What a word stands for at one point. */
struct found_program {
    const char *path;     /* NULL if there is no such file */
    struct strings tried; /* the places in the PATH that come before it */
    struct environment environment;
};

/*
 * The first word; the program after a wrapper such as taskset; an interpreter's script; and the
 * same for each command of a shell script. `scope` and `job` are of one point that uses them.
 */
struct program_words programs_in(struct arena *arena, const struct strings *unfilled,
                                 struct change *changes, const struct scope *scope,
                                 const struct job *job);
/* The same, but it follows a shell's quotes, substitutions and loops, and notes its branches. */
struct program_words programs_read_closely(struct arena *arena, const struct strings *unfilled,
                                           struct change *changes, const struct scope *scope,
                                           const struct job *job);
bool program_is_the_systems(const char *path);
struct found_program program_at(struct arena *arena, const struct program_word *word,
                                const struct scope *scope, const struct job *job);

#endif
