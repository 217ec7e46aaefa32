#include "collect/fingerprint/runnable.h"

#include <sys/stat.h>
#include <unistd.h>

#include "collect/fingerprint/loader/libraries.h"
#include "collect/fingerprint/possible.h"
#include "store/lib/base/names.h"
#include "store/lib/system/message.h"

static bool check_cpus(const struct job *job, struct error *error)
{
    cpu_set_t wanted, before, granted;
    if (!job_cpus(job, &wanted, error))
        return false;
    /* Only trying shows which CPUs we may have: isolated ones are not among those we start with. */
    bool done = sched_getaffinity(0, sizeof before, &before) == 0 &&
                sched_setaffinity(0, sizeof wanted, &wanted) == 0;
    bool whole =
        done && sched_getaffinity(0, sizeof granted, &granted) == 0 && CPU_EQUAL(&granted, &wanted);
    if (done)
        sched_setaffinity(0, sizeof before, &before);
    return whole ||
           error_set(error,
                     "cpus \"%s\" names a CPU that is offline or not ours; this machine has 0-%ld",
                     job->cpus, sysconf(_SC_NPROCESSORS_CONF) - 1);
}

void job_warn_of_foreign_mpi(struct arena *arena, const struct job *job, const char *program,
                             const struct pairs *libraries)
{
    static struct names warned;
    FOR_EACH (library, libraries) {
        const char *name = job->launcher->name;
        const char *remedy = launcher_remedy_for(job->launcher, &job->env, library->name);
        if (remedy && names_insert(&warned, arena_format(arena, "%s %s", name, library->name)))
            message_warning("%s links %s, so under the launcher %s each process may take itself "
                            "for rank 0 of 1; %s",
                            program, library->name, name, remedy);
    }
}

/* A wrapper of the user's own may start any program that the command names. */
static void look_at_mentioned(struct arena *arena, const struct job *job)
{
    struct strings paths = programs_mentioned(arena, job);
    FOR_EACH (path, &paths) {
        struct executable file = executable_read(arena, *path);
        struct pairs libraries = libraries_linked(arena, &(struct environment){.job = job}, &file);
        job_warn_of_foreign_mpi(arena, job, *path, &libraries);
    }
}

bool job_check(struct arena *arena, const struct job *job, bool hooks_may_prepare,
               struct error *error)
{
    const struct launcher *launcher = job->launcher;
    const char *program = NULL;
    struct stat facts;
    if ((launcher && !job_need_launcher(arena, job, error)) ||
        (launcher && launcher->wrapper.count &&
         !job_need_program(arena, job, launcher->wrapper.items[0], error)) ||
        (job->prefix.count && !job_need_program(arena, job, job->prefix.items[0], error)) ||
        (job->cpus && !check_cpus(job, error)))
        return false;
    if (!hooks_may_prepare && (stat(job->cwd, &facts) != 0 || !S_ISDIR(facts.st_mode)))
        return error_set(error, "cwd %s is no folder; make it, or correct the path", job->cwd);
    if (!hooks_may_prepare && job->input && access(job->input, R_OK) != 0)
        return error_system(error, "cannot read stdin %s", job->input);
    if (!(program = job_need_program(arena, job, job->words.items[0], error)))
        return false;
    struct executable file = executable_read(arena, program);
    if (file.kind == EXECUTABLE_SCRIPT && file.interpreter &&
        !job_need_program(arena, job, file.interpreter, error))
        return error_prefix(error, "the first line of %s names an interpreter, but ", program);
    if (launcher)
        look_at_mentioned(arena, job);
    return true;
}
