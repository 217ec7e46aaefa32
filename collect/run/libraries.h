/* Finds shared libraries as the loader would under a job's LD_LIBRARY_PATH and folder. */
#ifndef PB_RUN_LIBRARIES_H
#define PB_RUN_LIBRARIES_H

#include "collect/run/executable.h"
#include "collect/run/job.h"

/*
 * Adds each library that the file links, directly or through others, and its loader: the name that
 * it asks for, and the path, which is NULL for one that is missing.
 */
void libraries_list(struct arena *arena, const struct job *job, const struct executable *file,
                    struct pairs *libraries);
/* The library of that bare name that suits `user`'s architecture, or NULL. */
char *libraries_find(struct arena *arena, const struct job *job, const struct executable *user,
                     const char *name);

#endif
