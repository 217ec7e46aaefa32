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
    const char *programs; /* the usual ones, best first, parted by commas */
    const char
        *library; /* starts the name of the MPI library that belongs to another kind, or NULL */
    /* Adds the words after the program, up to the command. `env` is for the ranks alone. */
    void (*add_words)(struct arena *arena, const struct launcher *launcher, const struct pairs *env,
                      struct strings *words);
};

extern const struct launcher_kind mpirun_kind, oshrun_kind, hydra_kind, srun_kind;

/* NULL for an unknown name. */
const struct launcher_kind *launcher_kind(const char *name);
/* Checks the kind and the hosts. Looks at no file. */
bool launcher_check(const struct launcher *launcher, struct error *error);

/* For kinds: adds a flag and its value. */
void launcher_add(struct arena *arena, struct strings *words, const char *flag, const char *value);
/*
 * The hosts with commas between them. With `slots`, each that names none gets its share of the
 * ranks.
 */
const char *launcher_hosts(struct arena *arena, const struct launcher *launcher, bool slots);

#endif
