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

/* It is told no variable, since with --export=ALL,NAME=VALUE the caller's own NAME wins. */
const struct launcher_kind srun_kind = {
    .name = "srun", .programs = "srun", .add_options = add_options};
