#include "collect/run/preload.h"

#include <limits.h>
#include <unistd.h>

#include "collect/run/libraries.h"
#include "store/lib/base/path.h"

enum { INTERPRETER_DEPTH = 4, VERSION_LIMIT = 32 };

/* The ELF file that runs in the end, or this program where that cannot be told. */
static struct executable binary_of(struct arena *arena, const struct job *job)
{
    const char *path = job_find_program(arena, job, job->words.items[0]);
    for (int depth = 0; path && depth < INTERPRETER_DEPTH; depth++) {
        struct executable file = executable_read(arena, path);
        if (file.kind != EXECUTABLE_SCRIPT && (file.kind != EXECUTABLE_OTHER || file.privileged))
            return file;
        path = file.interpreter ? job_find_program(arena, job, file.interpreter) : NULL;
    }
    return executable_read(arena, "/proc/self/exe");
}

static bool check_library(struct arena *arena, const struct job *job,
                          const struct executable *program, const char *path, struct error *error)
{
    struct executable library = executable_read(arena, path);
    struct pairs needed = {0};
    if (strpbrk(path, " :"))
        return error_set(error,
                         "the preload \"%s\" has a space or colon in its path, where the loader "
                         "would cut it; move it",
                         path);
    if (library.bits && !executables_fit(&library, program))
        return error_set(
            error, "the preload %s is for the architecture %s, but %s is for %s; build it for that",
            path, executable_architecture(arena, &library), program->path,
            executable_architecture(arena, program));
    if (!library.can_be_preloaded)
        return error_set(
            error, "the preload %s is not a readable shared library; build it with -shared", path);
    library.rpath = library.rpath ? library.rpath : program->rpath;
    libraries_list(arena, job, &library, &needed);
    for (size_t i = 0; i < needed.count; i++) {
        bool preloaded = false;
        for (size_t j = 0; j < job->preloads.count; j++)
            preloaded |=
                text_after(path_name(job->preloads.items[j]), needed.items[i].name) != NULL;
        if (!needed.items[i].value && !preloaded)
            return error_set(
                error,
                "the preload %s needs %s, which is missing; install it, or set LD_LIBRARY_PATH",
                path, needed.items[i].name);
    }
    return true;
}

/* Distributions differ in a library's version, so libx.so also stands for the one libx.so.N. */
static bool find_by_name(struct arena *arena, const struct job *job,
                         const struct executable *program, const char *name, const char **path,
                         struct error *error)
{
    *path = libraries_find(arena, job, program, name);
    if (*path || !text_ends_with(name, ".so") ||
        access(path_join(arena, job->folder, name), F_OK) == 0)
        return true;
    for (int version = 0; version < VERSION_LIMIT; version++) {
        const char *found =
            libraries_find(arena, job, program, arena_format(arena, "%s.%d", name, version));
        if (found && *path)
            return error_set(error, "the preload %s could be %s or %s; name one", name, *path,
                             found);
        *path = found ? found : *path;
    }
    return true;
}

bool preloads_resolve(struct arena *arena, struct job *job, const struct strings *names,
                      struct error *error)
{
    if (!names->count)
        return true;
    struct executable program = binary_of(arena, job);
    if (program.kind == EXECUTABLE_STATIC || program.privileged)
        return error_set(
            error, "%s is %s, so it would ignore the preload %s; %s", program.path,
            program.privileged ? "setuid or setgid, or has capabilities" : "linked statically",
            names->items[0], program.privileged ? "measure a plain copy" : "link it dynamically");
    size_t first = job->preloads.count;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i], *path = NULL;
        if (!strchr(name, '/') && !find_by_name(arena, job, &program, name, &path, error))
            return false;
        char real[PATH_MAX];
        if (!realpath(path ? path : path_join(arena, job->folder, name), real))
            return error_set(error, "the preload %s %s; install it, or correct its path", name,
                             strchr(name, '/') ? "does not exist"
                                               : "is in none of the loader's folders");
        strings_add(arena, &job->preloads, arena_text(arena, real));
    }
    for (size_t i = first; i < job->preloads.count; i++)
        if (!check_library(arena, job, &program, job->preloads.items[i], error))
            return false;
    return true;
}
