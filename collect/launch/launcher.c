#include "collect/launch/launcher.h"

#include "store/lib/notation/number.h"

static const struct launcher_kind *const kinds[] = {&mpirun_kind, &oshrun_kind, &hydra_kind,
                                                    &srun_kind};

const struct strings launcher_search_paths = {.items = (const char *[]){"PATH", "LD_LIBRARY_PATH"},
                                              .count = 2};

const struct launcher_kind *launcher_kind(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_equal(kinds[i]->name, name))
            return kinds[i];
    return NULL;
}

bool launcher_check(const struct launcher *launcher, struct error *error)
{
    if (!launcher_kind(launcher->kind))
        return error_set(error, "a launcher needs a kind, one of " LAUNCHER_CHOICES);
    for (size_t i = 0; i < launcher->hosts.count; i++) {
        const char *host = launcher->hosts.items[i];
        size_t length =
            strspn(host, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-@");
        int64_t slots;
        if (!length || *host == '-' ||
            (host[length] &&
             (host[length] != ':' || !integer_parse(host + length + 1, &slots) || slots < 1)))
            return error_set(error, "\"%.100s\" is no host; list each as NAME or NAME:SLOTS", host);
        for (size_t j = 0; j < i; j++)
            if (strcspn(launcher->hosts.items[j], ":") == length &&
                strncmp(launcher->hosts.items[j], host, length) == 0)
                return error_set(
                    error, "the host \"%.*s\" is listed twice; for two ranks on it, write %.*s:2",
                    (int)length, host, (int)length, host);
    }
    return true;
}

bool launcher_reads(const struct launcher *launcher, const char *variable)
{
    for (const char *const *start = launcher_kind(launcher->kind)->own_variables; *start; start++)
        if (text_after(variable, *start))
            return true;
    return false;
}

static bool has_binding_variable(const struct launcher *launcher, const struct pairs *env)
{
    FOR_EACH (variable, env)
        if (launcher_reads(launcher, variable->name) && strcasestr(variable->name, "bind"))
            return true;
    return false;
}

bool launcher_is_told_to_bind(const struct launcher *launcher, const struct pairs *env)
{
    FOR_EACH (option, &launcher->options)
        if (strstr(*option, "bind"))
            return true;
    return launcher->bind || has_binding_variable(launcher, &launcher->env) ||
           has_binding_variable(launcher, env);
}

const char *launcher_remedy_for(const struct launcher *launcher, const struct pairs *env,
                                const char *library)
{
    const struct launcher_kind *kind = launcher_kind(launcher->kind);
    if (text_after(library, "libmpi.so.40"))
        return kind->remedy_for(MPI_OPEN_MPI, launcher, env);
    if (text_after(library, "libmpich.so") || text_after(library, "libmpi.so.12"))
        return kind->remedy_for(MPI_MPICH, launcher, env);
    return NULL;
}

struct pairs launcher_add_words(struct arena *arena, const struct launcher *launcher,
                                const struct pairs *env, struct strings *words)
{
    const struct launcher_kind *kind = launcher_kind(launcher->kind);
    struct pairs untold = {0};
    kind->add_options(arena, launcher, words);
    strings_add_all(arena, words, &launcher->options);
    FOR_EACH (variable, env) {
        bool is_altered =
            kind->prepends_paths && strings_contain(&launcher_search_paths, variable->name);
        if (is_altered || !kind->add_variable || !kind->add_variable(arena, variable, words))
            *list_add(arena, &untold) = *variable;
    }
    return untold;
}

void launcher_add(struct arena *arena, struct strings *words, const char *flag, const char *value)
{
    strings_add(arena, words, flag);
    strings_add(arena, words, value);
}

const char *launcher_hosts(struct arena *arena, const struct launcher *launcher, bool slots)
{
    int64_t count = (int64_t)launcher->hosts.count, share = launcher->per_node;
    if (!share && count)
        share = (launcher->ranks + count - 1) / count;
    /* Hosts that would get no rank are left out, since Slurm insists on using each. */
    if (launcher->per_node && (launcher->ranks + share - 1) / share < count)
        count = (launcher->ranks + share - 1) / share;
    struct strbuf hosts = {0};
    for (int64_t i = 0; i < count && i < launcher->ranks; i++) {
        const char *host = launcher->hosts.items[i];
        strbuf_format(&hosts, "%s%.*s", i ? "," : "",
                      (int)(slots ? strlen(host) : strcspn(host, ":")), host);
        if (slots && !strchr(host, ':'))
            strbuf_format(&hosts, ":%jd", (intmax_t)share);
    }
    return strbuf_finish(&hosts, arena);
}
