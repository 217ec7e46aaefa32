/* Checks that jobs can start. */
#ifndef PB_FINGERPRINT_RUNNABLE_H
#define PB_FINGERPRINT_RUNNABLE_H

#include "collect/campaign/campaign.h"
#include "collect/process/job.h"

/*
 * Refuses what cannot start: a missing program, prefix, launcher, library, folder or input, or CPUs
 * that are not ours.
 */
bool job_check(struct arena *arena, const struct job *job, bool hooks_may_prepare,
               struct error *error);

/* For a job with a launcher. A program of another MPI runs as single ranks, and exits with 0. */
void job_warn_of_foreign_mpi(struct arena *arena, const struct job *job, const char *program,
                             const struct pairs *libraries);

/* Lists all that `requires` names and is missing, for the whole campaign. */
bool requires_check(const struct campaign *campaign, struct error *error);

#endif
