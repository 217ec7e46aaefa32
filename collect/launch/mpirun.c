/* Open MPI's mpirun, and its oshrun for OpenSHMEM, which takes the same flags. */
#include "collect/launch/launcher.h"

static void add_options(struct arena *arena, const struct launcher *launcher, struct strings *words)
{
    launcher_add(arena, words, "-np", arena_format(arena, "%jd", (intmax_t)launcher->ranks));
    if (launcher->hosts.count)
        launcher_add(arena, words, "--host", launcher_hosts(arena, launcher, true));
    if (launcher->per_node)
        launcher_add(arena, words, "--map-by",
                     arena_format(arena, "ppr:%jd:node", (intmax_t)launcher->per_node));
    if (launcher->bind)
        launcher_add(arena, words, "--bind-to", launcher->bind);
}

static bool add_variable(struct arena *arena, const struct pair *variable, struct strings *words)
{
    launcher_add(arena, words, "-x", arena_format(arena, "%s=%s", variable->name, variable->value));
    return true;
}

static const char *remedy_for(enum mpi mpi, const struct launcher *launcher,
                              const struct pairs *env)
{
    (void)launcher;
    (void)env;
    return mpi == MPI_OPEN_MPI ? NULL : "that is another MPI than Open MPI, so use the kind hydra";
}

static const char *const own_variables[] = {"OMPI_MCA_", "PRTE_MCA_", "PMIX_MCA_", NULL};

/* Started by its full path, it acts as if given --prefix. */
#define OPEN_MPI                                                                                   \
    .own_variables = own_variables, .remedy_for = remedy_for, .prepends_paths = true,              \
    .add_options = add_options, .add_variable = add_variable

const struct launcher_kind mpirun_kind = {
    .name = "mpirun", .programs = "mpirun.openmpi,mpirun", OPEN_MPI};
const struct launcher_kind oshrun_kind = {.name = "oshrun", .programs = "oshrun", OPEN_MPI};
