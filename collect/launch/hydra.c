/* Hydra, which MPICH ships as mpiexec.hydra and NVSHMEM as nvshmrun. */
#include "collect/launch/launcher.h"

static void add_options(struct arena *arena, const struct launcher *launcher, struct strings *words)
{
    launcher_add(arena, words, "-n", arena_format(arena, "%jd", (intmax_t)launcher->ranks));
    if (launcher->hosts.count)
        launcher_add(arena, words, "-hosts", launcher_hosts(arena, launcher, !launcher->per_node));
    if (launcher->per_node)
        launcher_add(arena, words, "-ppn",
                     arena_format(arena, "%jd", (intmax_t)launcher->per_node));
    if (launcher->bind)
        launcher_add(arena, words, "-bind-to", launcher->bind);
}

static bool add_variable(struct arena *arena, const struct pair *variable, struct strings *words)
{
    /* A lone colon starts a second program, wherever it stands. */
    if (TEXT_IS_ONE_OF(variable->value, "", ":"))
        return false;
    strings_add(arena, words, "-genv");
    launcher_add(arena, words, variable->name, variable->value);
    return true;
}

static const char *remedy_for(enum mpi mpi, const struct launcher *launcher,
                              const struct pairs *env)
{
    (void)launcher;
    (void)env;
    return mpi == MPI_MPICH ? NULL : "that is another MPI than Hydra's, so use the kind mpirun";
}

static const char *const own_variables[] = {"HYDRA_", "MPIEXEC_", "I_MPI_", NULL};

const struct launcher_kind hydra_kind = {
    .name = "hydra",
    .programs = "mpiexec.hydra,nvshmrun",
    .own_variables = own_variables,
    .remedy_for = remedy_for,
    .add_options = add_options,
    .add_variable = add_variable,
};
