/* Launchers start one command on many ranks. A kind is one file, and a line in launcher.c. */
#ifndef PB_LAUNCH_LAUNCHER_H
#define PB_LAUNCH_LAUNCHER_H

#include "store/lib/base/error.h"
#include "store/lib/base/text.h"

#define LAUNCHER_CHOICES "mpirun|oshrun|hydra|srun"

/* One point's way of launching. It borrows its text. */
struct launcher {
    const char *kind;
    const char *name;        /* the value of the key `launcher` */
    const char *path;        /* NULL for the kind's usual program */
    int64_t ranks, per_node; /* 0 where not given */
    struct strings hosts;    /* NAME or NAME:SLOTS */
    const char *bind;        /* none, core, socket, numa, hwthread or the launcher's own; or NULL */
    struct strings wrapper;  /* goes before the command on each rank */
    struct strings options;  /* for the launcher itself */
    struct pairs env;        /* for the launcher and its ranks */
};

struct launcher_kind {
    const char *name;
    const char *programs;        /* the usual ones, best first, parted by commas */
    const char *foreign_library; /* starts the name of another kind's MPI library; or NULL */
    bool prepends_paths;         /* puts its own folders ahead of the ranks' search paths */
    /* Adds the words after the program, up to the variables. */
    void (*add_options)(struct arena *arena, const struct launcher *launcher,
                        struct strings *words);
    /* Adds the flag that gives the ranks a variable, or returns false if none would. May be NULL.
     */
    bool (*add_variable)(struct arena *arena, const struct pair *variable, struct strings *words);
};

extern const struct launcher_kind mpirun_kind, oshrun_kind, hydra_kind, srun_kind;

/* NULL for an unknown name. */
const struct launcher_kind *launcher_kind(const char *name);
/* Checks the kind and the hosts. Looks at no file. */
bool launcher_check(const struct launcher *launcher, struct error *error);

/* The variables that `prepends_paths` is about. */
extern const struct strings launcher_search_paths;

/*
 * Adds the words after the launcher's program. `env` is for the ranks alone. Returns those of its
 * variables that the launcher cannot be told.
 */
struct pairs launcher_add_words(struct arena *arena, const struct launcher *launcher,
                                const struct pairs *env, struct strings *words);

/* For kinds: adds a flag and its value. */
void launcher_add(struct arena *arena, struct strings *words, const char *flag, const char *value);
/*
 * The hosts with commas between them. With `slots`, each that names none gets its share of the
 * ranks.
 */
const char *launcher_hosts(struct arena *arena, const struct launcher *launcher, bool slots);

#endif
