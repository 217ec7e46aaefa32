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

static void add_words(struct arena *arena, const struct launcher *launcher, const struct pairs *env,
                      struct strings *words)
{
    strings_add(arena, words, arena_format(arena, "--ntasks=%jd", (intmax_t)launcher->ranks));
    if (launcher->hosts.count)
        strings_add(arena, words,
                    arena_format(arena, "--nodelist=%s", launcher_hosts(arena, launcher, false)));
    if (launcher->per_node)
        strings_add(arena, words,
                    arena_format(arena, "--ntasks-per-node=%jd", (intmax_t)launcher->per_node));
    if (launcher->bind)
        strings_add(arena, words, arena_format(arena, "--cpu-bind=%s", binding(launcher->bind)));
    strings_add_all(arena, words, &launcher->options);

    /* --export has no escapes, so a value that it would misread goes through env. */
    struct strings exported = {0}, awkward = {0};
    strings_add(arena, &exported, "--export=ALL");
    for (size_t i = 0; i < env->count; i++)
        strings_add(arena, strpbrk(env->items[i].value, ",'\"") ? &awkward : &exported,
                    arena_format(arena, "%s=%s", env->items[i].name, env->items[i].value));
    strings_add(arena, words, strings_join(arena, &exported, ","));
    if (awkward.count)
        strings_add(arena, words, "env");
    strings_add_all(arena, words, &awkward);
}

const struct launcher_kind srun_kind = {"srun", "srun", NULL, add_words};
