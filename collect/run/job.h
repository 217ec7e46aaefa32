/* One command and how it starts, with every placeholder filled in. A job borrows all its text. */
#ifndef PB_RUN_JOB_H
#define PB_RUN_JOB_H

#include "collect/launch/launcher.h"
#include "store/lib/base/error.h"
#include "store/lib/base/text.h"

struct job {
    struct strings words;    /* the program and its arguments; for `shell:`, sh -c and its script */
    struct strings prefix;   /* goes before the words, and gets `env` and the preloads too */
    struct pairs env;        /* laid over our own environment */
    struct strings preloads; /* paths that preload_resolve gave */
    const char *cwd;         /* NULL stays here */
    const char *input;       /* the file for standard input, as seen from here; NULL is /dev/null */
    const char *cpus;        /* "0-3,8", or NULL */
    double timeout;          /* seconds; 0 is none */
    const struct launcher *launcher; /* starts the command on many ranks, or NULL */
};

/* The file that a command name stands for under the job's PATH and folder, or NULL. */
char *job_find_program(struct arena *arena, const struct job *job, const char *name);

/*
 * Refuses what cannot start or would measure the wrong thing: a missing program, prefix, launcher,
 * folder or input, CPUs that are not ours, and a preload that the program would not load.
 * It reads files, so call it before the first run and not between runs.
 */
bool job_check(const struct job *job, struct error *error);

/* The job as one line to paste into a shell: cd, variables, preloads, launcher, words and input. */
char *job_command_line(struct arena *arena, const struct job *job);

#endif
