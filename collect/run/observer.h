/* How a subcommand follows or changes the runs of a batch. Warm-ups are not shown to observers. */
#ifndef PB_RUN_OBSERVER_H
#define PB_RUN_OBSERVER_H

#include "collect/campaign/settings.h"
#include "collect/run/capture.h"
#include "collect/run/job.h"
#include "collect/run/plan.h"

/* One run in the making. All of it is lent until `finished` returns. */
struct trial {
    struct arena *arena;
    size_t point; /* its number in the campaign */
    const struct pairing *pairing;
    struct settings settings; /* filled */
    struct job job;           /* the command; with a server, its client */
    struct job *server;       /* NULL without one, or while one runs on from an earlier run */
    struct run run;           /* id, point, role, round and command from the start */
    const char *err_tail;     /* once finished: the end of standard error of what failed, or "" */
};

/*
 * Any call may be NULL. One that fails stops the batch with status 2. Between `starting` and
 * `finished`, a run that is interrupted is dropped without a further call.
 */
struct observer {
    void *context;
    /* Once every check has passed, before the first run. Not for --dry-run. */
    bool (*planned)(void *context, const struct plan *plan, struct error *error);
    /*
     * Before the run's hooks and server. It may change the jobs, but must copy a list before it
     * adds to it. With --dry-run it is called too, and nothing follows.
     */
    bool (*starting)(void *context, struct trial *trial, struct error *error);
    /* The command's whole output, as it comes. */
    void (*hear)(void *context, enum channel channel, const char *bytes, size_t size);
    /*
     * After `after_run` and before the run is stored; it may change the run. It is called also for
     * a run that is skipped, or that a hook has failed. The progress bar is off the screen.
     */
    bool (*finished)(void *context, struct trial *trial, struct error *error);
    /* Whenever `planned` was called, also after a signal. The runs are in the store. */
    bool (*closing)(void *context, const struct plan *plan, struct error *error);
};

struct observers {
    LIST_OF(struct observer);
};

#endif
