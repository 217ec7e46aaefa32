/* Open MPI's launcher for OpenSHMEM, which takes the flags of mpirun. */
#include "collect/launch/launcher.h"

static void add_words(struct arena *arena, const struct launcher *launcher, const struct pairs *env,
                      struct strings *words)
{
    mpirun_kind.add_words(arena, launcher, env, words);
}

const struct launcher_kind oshrun_kind = {"oshrun", "oshrun", "libmpich.so", add_words};
