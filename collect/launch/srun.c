/* Slurm's srun. */
#include "collect/launch/launcher.h"

static const char *binding(const char *bind)
{
    static const struct pair names[] = {
        {"core", "cores"}, {"socket", "sockets"}, {"numa", "ldoms"}, {"hwthread", "threads"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_equal(bind, names[i].name))
            return names[i].value;
    return bind;
}

static void add_options(struct arena *arena, const struct launcher *launcher, struct strings *words)
{
    strings_add_format(arena, words, "--ntasks=%jd", (intmax_t)launcher->ranks);
    if (launcher->hosts.count)
        strings_add_format(arena, words, "--nodelist=%s", launcher_hosts(arena, launcher, false));
    if (launcher->per_node)
        strings_add_format(arena, words, "--ntasks-per-node=%jd", (intmax_t)launcher->per_node);
    if (launcher->bind)
        strings_add_format(arena, words, "--cpu-bind=%s", binding(launcher->bind));
    /* By default, the other ranks would wait for a dead one until the time is up. */
    strings_add(arena, words, "--kill-on-bad-exit=1");
    strings_add(arena, words, "--export=ALL");
}

/* The value of --mpi, or of the variable that stands in for it; or NULL. */
static const char *mpi_type(const struct launcher *launcher, const struct pairs *env)
{
    const struct strings *options = &launcher->options;
    for (size_t i = options->count; i-- > 0;) {
        if (text_after(options->items[i], "--mpi="))
            return text_after(options->items[i], "--mpi=");
        if (i > 0 && text_equal(options->items[i - 1], "--mpi"))
            return options->items[i];
    }
    const char *type = pairs_get(env, "SLURM_MPI_TYPE");
    if (!type)
        type = pairs_get(&launcher->env, "SLURM_MPI_TYPE");
    return type ? type : getenv("SLURM_MPI_TYPE");
}

/* Only the controller knows the cluster's default, and a dry run must not need it. */
static const char *remedy_for(enum mpi mpi, const struct launcher *launcher,
                              const struct pairs *env)
{
    const char *type = mpi_type(launcher, env);
    if (type && !text_equal(type, "none"))
        return NULL;
    return mpi == MPI_MPICH
               ? "unless your cluster's default suits MPICH, add options: [--mpi=pmi2]"
               : "unless your cluster's default suits Open MPI, add options: [--mpi=pmix]";
}

static const char *const own_variables[] = {"SLURM_", "SRUN_", NULL};

/* It is told no variable, since with --export=ALL,NAME=VALUE the caller's own NAME wins. */
const struct launcher_kind srun_kind = {.name = "srun",
                                        .programs = "srun",
                                        .own_variables = own_variables,
                                        .add_options = add_options,
                                        .remedy_for = remedy_for};
