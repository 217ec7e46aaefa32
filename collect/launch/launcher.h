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

/* MPICH stands for its offspring too, such as Intel's MPI and MVAPICH. */
enum mpi { MPI_OPEN_MPI, MPI_MPICH };

struct launcher_kind {
    const char *name;
    const char *programs;             /* the usual ones, best first, parted by commas */
    const char *const *own_variables; /* how the names of those that it reads start; NULL ends it */
    bool prepends_paths;              /* puts its own folders ahead of the ranks' search paths */
    /* Adds the words after the program, up to the variables. */
    void (*add_options)(struct arena *arena, const struct launcher *launcher,
                        struct strings *words);
    /* Adds the flag that gives the ranks a variable, or returns false if none would. May be NULL.
     */
    bool (*add_variable)(struct arena *arena, const struct pair *variable, struct strings *words);
    /* What to do if it cannot join this MPI's processes into one job, or else NULL. */
    const char *(*remedy_for)(enum mpi mpi, const struct launcher *launcher,
                              const struct pairs *env);
};

extern const struct launcher_kind mpirun_kind, oshrun_kind, hydra_kind, srun_kind;

/* NULL for an unknown name. */
const struct launcher_kind *launcher_kind(const char *name);
/* Checks the kind and the hosts. Looks at no file. */
bool launcher_check(const struct launcher *launcher, struct error *error);

/* Whether the variable is a setting of the launcher itself, which must therefore get it too. */
bool launcher_reads(const struct launcher *launcher, const char *variable);
/* Whether the user has chosen a binding, by `bind`, an option, or its or the target's `env`. */
bool launcher_is_told_to_bind(const struct launcher *launcher, const struct pairs *env);
/* What to do if a program that links this library may run as lone processes, or else NULL. */
const char *launcher_remedy_for(const struct launcher *launcher, const struct pairs *env,
                                const char *library);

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
