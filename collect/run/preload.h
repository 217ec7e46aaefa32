/* Preloads, and the reasons for which the loader would drop one in silence. */
#ifndef PB_RUN_PRELOAD_H
#define PB_RUN_PRELOAD_H

#include "collect/run/job.h"

/*
 * The absolute path of a library to preload, or NULL. A name with a slash starts at `folder`; a
 * bare one is looked for as the loader would for the job's program, then in `folder`. Set the job's
 * words, env and cwd first.
 */
char *preload_resolve(struct arena *arena, const struct job *job, const char *folder,
                      const char *name, struct error *error);

/* Whether the job has preloads, be it through `preloads` or LD_PRELOAD in its `env`. */
bool preload_is_wanted(const struct job *job);
/* Adds their paths. Fails for one in LD_PRELOAD that cannot be found. */
bool preload_list(struct arena *arena, const struct job *job, struct strings *paths,
                  struct error *error);
/* The part of job_check that concerns preloads. */
bool preload_check(struct arena *arena, const struct job *job, struct error *error);

#endif
