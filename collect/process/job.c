#include "collect/process/job.h"

#include <limits.h>
#include <unistd.h>

#include "collect/campaign/syntax/secrets.h"
#include "collect/spawner/protocol.h"
#include "store/lib/base/names.h"
#include "store/lib/notation/number.h"
#include "store/lib/system/path.h"

char *job_find_program(struct arena *arena, const struct job *job, const char *name)
{
    const char *search = pairs_get(&job->env, "PATH");
    char *path = path_find_program(arena, name, search, job->folder);
    return path || text_equal(job->cwd, job->folder)
               ? path
               : path_find_program(arena, name, search, job->cwd);
}

static struct {
    struct names searches;
    struct strings paths; /* by search, and in the arena of those */
} remembered;

const char *job_recall_program(struct arena *arena, const struct job *job, const char *name)
{
    const char *own_path = pairs_get(&job->env, "PATH");
    const char *parts[] = {name, job->folder, job->cwd, own_path};
    struct strbuf search = {0};
    for (size_t i = 0; i < COUNT_OF(parts) && parts[i]; i++)
        strbuf_add_bytes(&search, parts[i], strlen(parts[i]) + 1);
    size_t number = names_add_bytes(&remembered.searches, search.text, search.length);
    strbuf_release(&search);
    struct arena *lasting = &remembered.searches.arena;
    if (number == remembered.paths.count)
        strings_add(lasting, &remembered.paths, NULL);
    if (!remembered.paths.items[number])
        remembered.paths.items[number] = arena_text(lasting, job_find_program(arena, job, name));
    return remembered.paths.items[number];
}

void job_forget_programs(void)
{
    names_release(&remembered.searches);
    memset(&remembered, 0, sizeof remembered);
}

char *job_need_program(struct arena *arena, const struct job *job, const char *name,
                       struct error *error)
{
    char *path = job_find_program(arena, job, name);
    if (path)
        return path;
    const char *beside = path_join(arena, job->folder, name);
    if (*name && access(beside, F_OK) == 0 && strchr(name, '/'))
        error_write(error, "%s is not an executable file; make it one with chmod +x", beside);
    else if (strchr(name, '/'))
        error_write(error, "the program %s does not exist; build it, or correct the path", beside);
    else if (*name && access(beside, X_OK) == 0)
        error_write(error, "the program \"%s\" is not in the PATH; for the one in %s, write ./%s",
                    name, job->folder, name);
    else if (strchr(name, ' '))
        error_write(error,
                    "the program \"%s\" is not in the PATH; give its arguments as separate words, "
                    "or use -c",
                    name);
    else
        error_write(error, "the program \"%s\" is not in the PATH; %s", name,
                    strchr(name, '=') ? "set variables with env: or --env"
                                      : "install it, or correct the name");
    return NULL;
}

char *job_need_launcher(struct arena *arena, const struct job *job, struct error *error)
{
    const struct launcher *launcher = job->launcher;
    struct job own = {.env = launcher->env, .folder = job->folder, .cwd = job->folder};
    struct strings usual = {0};
    text_split(arena, launcher_kind(launcher->kind)->programs, ',', &usual);
    /* Debian's mpirun may be MPICH's, but one of the user's own comes before Debian's Open MPI. */
    char *last =
        launcher->path ? NULL : job_find_program(arena, &own, usual.items[usual.count - 1]);
    char *first = job_find_program(arena, &own, launcher->path ? launcher->path : usual.items[0]);
    char *path =
        first && (!last || text_after(last, "/usr/bin/") || !text_equal(launcher->kind, "mpirun"))
            ? first
            : last;
    if (!path)
        error_write(error,
                    "the launcher %s is missing; install it, or give its path: in the campaign",
                    launcher->path ? launcher->path : strings_join(arena, &usual, " or "));
    return path;
}

bool job_cpus(const struct job *job, cpu_set_t *cpus, struct error *error)
{
    struct arena arena = {0};
    struct strings parts = {0};
    bool done = true;
    CPU_ZERO(cpus);
    text_split(&arena, job->cpus, ',', &parts);
    for (size_t i = 0; done && i < parts.count; i++) {
        char *last_text = arena_text(&arena, parts.items[i]),
             *first_text = text_trim(strsep(&last_text, "-"));
        int64_t first = 0, last = 0;
        done = integer_parse(first_text, &first) &&
               integer_parse(last_text ? text_trim(last_text) : first_text, &last) &&
               first <= last && last < CPU_SETSIZE;
        for (; done && first <= last; first++)
            CPU_SET((size_t)first, cpus);
    }
    arena_release(&arena);
    return done || error_set(error, "cpus \"%s\" is no list of CPUs below %d; write it like 0-3,8",
                             job->cpus, CPU_SETSIZE);
}

static struct pairs measured_variables(struct arena *arena, const struct job *job,
                                       struct pairs variables)
{
    variables = pairs_copy(arena, &variables);
    for (size_t i = 0; i < job->env.count; i++)
        pairs_set(arena, &variables, job->env.items[i].name, job->env.items[i].value);
    const char *inherited = getenv("LD_PRELOAD");
    if (job->preloads.count)
        pairs_set(arena, &variables, "LD_PRELOAD",
                  arena_format(arena, "%s%s%s", strings_join(arena, &job->preloads, ":"),
                               inherited && *inherited ? ":" : "", inherited ? inherited : ""));
    return variables;
}

const char *job_variable(struct arena *arena, const struct job *job, const char *name)
{
    struct pairs launchers = job->launcher ? job->launcher->env : (struct pairs){0};
    struct pairs variables = measured_variables(arena, job, launchers);
    const char *value = pairs_get(&variables, name);
    return value ? value : getenv(name);
}

struct pairs job_variables(struct arena *arena, const struct job *job)
{
    if (!job->launcher)
        return measured_variables(arena, job, (struct pairs){0});
    struct pairs variables = pairs_copy(arena, &job->launcher->env);
    FOR_EACH (variable, &job->env)
        if (launcher_reads(job->launcher, variable->name))
            pairs_set(arena, &variables, variable->name, variable->value);
    return variables;
}

bool job_overrules_binding(const struct job *job)
{
    return job->cpus && !launcher_is_told_to_bind(job->launcher, &job->env);
}

/* A relative program starts at the campaign's folder, which the command itself may not be in. */
static void add_command(struct arena *arena, const struct job *job, const struct strings *command,
                        struct strings *words)
{
    for (size_t i = 0; i < command->count; i++) {
        bool moved = i == 0 && strchr(command->items[0], '/') && !text_equal(job->cwd, job->folder);
        const char *path = moved ? job_find_program(arena, job, command->items[0]) : NULL;
        strings_add(arena, words, path ? path : command->items[i]);
    }
}

/* What stands in for the spawner in a line that is pasted into a shell. */
static void add_for_shell(struct arena *arena, const struct pairs *variables,
                          const struct strings *command, struct strings *words)
{
    if (variables->count)
        strings_add(arena, words, "env");
    FOR_EACH (variable, variables)
        strings_add_format(arena, words, "%s=%s", variable->name, variable->value);
    /* Every launcher starts a second program at a lone colon. */
    if (strings_contain(command, ":"))
        strings_add_all(arena, words, &STRINGS("sh", "-c", strings_shell_line(arena, command)));
    else
        strings_add_all(arena, words, command);
}

static void add_for_spawner(struct arena *arena, const struct job *job,
                            const struct pairs *variables, const struct strings *command,
                            struct strings *words)
{
    FOR_EACH (variable, variables)
        strings_add_format(arena, words, "%c%s=%s", RANK_SET, variable->name, variable->value);
    FOR_EACH (name, &launcher_search_paths) {
        if (!launcher_kind(job->launcher->kind)->prepends_paths || pairs_have(variables, *name))
            continue;
        const char *inherited = getenv(*name);
        if (inherited)
            strings_add_format(arena, words, "%c%s=%s", RANK_SET, *name, inherited);
        else
            strings_add_format(arena, words, "%c%s", RANK_UNSET, *name);
    }
    for (int code = 1; code <= UINT8_MAX; code++)
        if (job->ok_exit[code])
            strings_add_format(arena, words, "%c%d", RANK_OK_EXIT, code);
    FOR_EACH (word, command)
        strings_add_format(arena, words, "%c%s", RANK_WORD, *word);
}

struct strings job_words(struct arena *arena, const struct job *job, const struct strings *spawner)
{
    const struct launcher *launcher = job->launcher;
    struct strings command = {0}, words = {0};
    if (launcher)
        add_command(arena, job, &launcher->wrapper, &command);
    add_command(arena, job, &job->prefix, &command);
    add_command(arena, job, &job->words, &command);
    if (!launcher)
        return command;

    struct error checked_before;
    const char *path = job_need_launcher(arena, job, &checked_before);
    strings_add(arena, &words, path ? path : launcher->path ? launcher->path : launcher->kind);
    struct pairs variables = measured_variables(arena, job, launcher->env);
    struct pairs untold = launcher_add_words(arena, launcher, &variables, &words);
    if (spawner) {
        strings_add_all(arena, &words, spawner);
        add_for_spawner(arena, job, &variables, &command, &words);
    } else {
        if (job_overrules_binding(job))
            strings_add_all(arena, &words, &STRINGS("taskset", "-c", job->cpus));
        add_for_shell(arena, &untold, &command, &words);
    }
    return words;
}

void job_add_command(struct arena *arena, const struct job *job, const char *starter,
                     struct strbuf *line)
{
    struct pairs variables = job_variables(arena, job);
    struct strings words = job_words(arena, job, NULL);
    FOR_EACH (variable, &variables) {
        strbuf_add_shell_word(line, variable->name);
        strbuf_add_char(line, '=');
        secrets_add_shell_word(line, variable->value);
        strbuf_add_char(line, ' ');
    }
    strbuf_add(line, starter);
    if (job->cpus)
        strbuf_format(line, "taskset -c %s ", job->cpus);
    for (size_t i = 0; i < words.count; i++) {
        strbuf_add(line, i ? " " : "");
        secrets_add_shell_word(line, words.items[i]);
    }
    if (job->input) {
        strbuf_add(line, " <");
        strbuf_add_shell_word(line, job->input);
    }
}

char *job_command_line(struct arena *arena, const struct job *job)
{
    static char here[PATH_MAX];
    if (!*here && !getcwd(here, sizeof here))
        *here = '?';
    struct strbuf line = {0};
    if (!text_equal(job->cwd, here)) {
        strbuf_add(&line, "cd ");
        strbuf_add_shell_word(&line, job->cwd);
        strbuf_add(&line, " && ");
    }
    job_add_command(arena, job, "", &line);
    return strbuf_finish(&line, arena);
}
