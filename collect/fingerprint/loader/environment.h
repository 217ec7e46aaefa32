/* The variables and the folder that a program starts with, after what env or a shell did to them.
 */
#ifndef PB_LOADER_ENVIRONMENT_H
#define PB_LOADER_ENVIRONMENT_H

#include "collect/campaign/syntax/template.h"
#include "collect/process/job.h"

/* Those that decide which files the loader takes. */
#define LOADER_VARIABLES "LD_LIBRARY_PATH", "LD_PRELOAD", "GLIBC_TUNABLES", "LD_HWCAP_MASK"

enum change_kind {
    CHANGE_SET,    /* NAME=VALUE, or the NAME of a shell's variable that is exported */
    CHANGE_ASSIGN, /* NAME=VALUE in a shell, which programs see only if NAME is exported */
    CHANGE_UNSET,  /* NAME */
    CHANGE_CLEAR,
    CHANGE_FOLDER,
};

/* The last of a list of changes. NULL is none. */
struct change {
    enum change_kind kind;
    const char *text; /* unfilled */
    bool in_shell;    /* $NAME and ~ are expanded */
    bool is_optional; /* it stands in a branch or a loop, so the shell may pass it by */
    const struct change *earlier;
};

/* With only its job set, it is what the job starts with. */
struct environment {
    const struct job *job;
    const char *folder;      /* NULL while it is the job's */
    struct pairs changed;    /* a NULL value is a variable that was unset */
    struct pairs unexported; /* a shell's */
    bool is_cleared;
};

struct environment environment_after(struct arena *arena, const struct job *job,
                                     const struct change *changes, const struct scope *scope);
/* The value, or NULL. */
const char *environment_get(struct arena *arena, const struct environment *environment,
                            const char *name);
const char *environment_folder(const struct environment *environment);
/* As a shell would, for $NAME, ${NAME}, ${NAME:-fallback}, ${NAME:+alternative} and ~/. */
const char *environment_expand(struct arena *arena, const struct environment *environment,
                               const char *text);
/* The job with this PATH and folder, to look for programs with. */
struct job environment_job(struct arena *arena, const struct environment *environment);
/* Adds those texts, of the changes and of an unfilled `env`, that may lead a word to other files.
 */
void environment_add_texts(struct arena *arena, const struct pairs *env, const char *word,
                           const struct change *changes, struct strings *texts);

/* Of the variable's name that the text starts with, or 0. */
size_t variable_name_length(const char *text);

#endif
