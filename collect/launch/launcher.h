/* Launchers start one command on many ranks. */
#ifndef PB_LAUNCH_LAUNCHER_H
#define PB_LAUNCH_LAUNCHER_H

#include "store/lib/base/error.h"
#include "store/lib/base/text.h"

#define LAUNCHER_CHOICES "mpirun|oshrun|hydra|srun"

/* One point's way of launching. It borrows its text. */
struct launcher {
    const char *kind;        /* mpirun, oshrun, hydra or srun */
    const char *name;        /* the value of the key `launcher` */
    const char *path;        /* NULL for the kind's usual program */
    int64_t ranks, per_node; /* 0 where not given */
    struct strings hosts;    /* NAME or NAME:SLOTS */
    const char *bind;        /* none, core, socket, numa, hwthread or the launcher's own; or NULL */
    struct strings wrapper;  /* goes before the command on each rank */
    struct strings options;  /* for the launcher itself */
    struct pairs env;        /* for the launcher and its ranks */
};

/* Adds the name of each kind. */
void launcher_kind_names(struct arena *arena, struct strings *names);
/* Checks the kind, the hosts and the counts. Looks at no file. */
bool launcher_check(const struct launcher *launcher, struct error *error);

#endif
