/* Has a campaign's missing runs made by a Slurm job array. */
#ifndef PB_CLUSTER_SLURM_H
#define PB_CLUSTER_SLURM_H

#include "collect/run/runner.h"

struct slurm_flags {
    const char *options; /* for sbatch; NULL without --slurm */
    int64_t shards;
    bool detach;
};

/* As runner_run. What earlier shards have left is taken in first. */
int slurm_run(struct request *request, const struct slurm_flags *flags, struct error *error);
/* For a batch without --slurm: refuses to set up or tear down under the campaign's live array. */
bool slurm_check_undisturbed(const struct request *request, struct error *error);

/* Writes each task's script, and the tally that it starts from. Returns its path, or NULL. */
const char *slurm_write_script(const struct request *request, const char *folder, size_t shards,
                               struct error *error);

#endif
