/* Slurm's commands. A job is named as sbatch prints it: ID, or ID;CLUSTER. */
#ifndef PB_CLUSTER_QUEUE_H
#define PB_CLUSTER_QUEUE_H

#include "store/lib/base/error.h"
#include "store/lib/base/strings.h"

/* Takes sbatch's arguments. Returns the job, or NULL. */
const char *queue_submit(struct arena *arena, const struct strings *arguments, struct error *error);
/* The job's tasks that wait or run. */
bool queue_count(const char *job, size_t *count, struct error *error);
bool queue_cancel(const char *job, struct error *error);

#endif
