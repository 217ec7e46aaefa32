/* One command and how it starts, with every placeholder filled in. A job borrows all its text. */
#ifndef PB_PROCESS_JOB_H
#define PB_PROCESS_JOB_H

#include <sched.h>

#include "collect/launch/launcher.h"

struct job {
    struct strings words;    /* the program and its arguments; for `shell:`, sh -c and its script */
    struct strings prefix;   /* goes before the words, and gets `env` and the preloads too */
    struct pairs env;        /* laid over our own environment */
    struct strings preloads; /* paths that preload_resolve gave */
    const char *folder;      /* the campaign's, where relative programs are looked for first */
    const char *cwd;
    const char *input;               /* the file for standard input; NULL is /dev/null */
    const char *cpus;                /* "0-3,8", or NULL */
    double timeout;                  /* seconds; 0 is none */
    const struct launcher *launcher; /* starts the command on many ranks, or NULL */
    const bool *ok_exit;             /* with a launcher: whether each exit code means success */
};

/* The file that a command name stands for under the job's PATH and folders, or NULL. */
char *job_find_program(struct arena *arena, const struct job *job, const char *name);
/*
 * The same without a search, if that was made before. Only for programs whose places are watched:
 * whoever watches calls job_forget_programs after a change.
 */
const char *job_recall_program(struct arena *arena, const struct job *job, const char *name);
void job_forget_programs(void);
/* As job_find_program, with an error that says why there is none. */
char *job_need_program(struct arena *arena, const struct job *job, const char *name,
                       struct error *error);
/* The launcher's program, or NULL. */
char *job_need_launcher(struct arena *arena, const struct job *job, struct error *error);
bool job_cpus(const struct job *job, cpu_set_t *cpus, struct error *error);

/* A variable as the job's program gets it, or NULL. */
const char *job_variable(struct arena *arena, const struct job *job, const char *name);
/* The variables that the first process gets beyond ours. */
struct pairs job_variables(struct arena *arena, const struct job *job);
/* With a launcher: whether a rank that it has put outside `cpus` is moved there. */
bool job_overrules_binding(const struct job *job);
/*
 * All the words that start it. With a launcher, `spawner` are those that start one on each rank,
 * which then sets the variables and starts the command. NULL gives a line for people.
 */
struct strings job_words(struct arena *arena, const struct job *job, const struct strings *spawner);
/* The job as one line to paste into a shell: cd, variables, launcher, words and input. */
char *job_command_line(struct arena *arena, const struct job *job);
/* The same without the cd. `starter` is "", or words such as "setsid " that follow the variables.
 */
void job_add_command(struct arena *arena, const struct job *job, const char *starter,
                     struct strbuf *line);

#endif
