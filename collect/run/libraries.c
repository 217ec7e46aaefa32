#include "collect/run/libraries.h"

#include "store/lib/base/file.h"
#include "store/lib/base/path.h"

#define CACHE_MAGIC "glibc-ld.so.cache1.1"

enum { CACHE_LIMIT = 64 * 1024 * 1024, CACHE_HEADER_SIZE = 48, LIBRARY_LIMIT = 1000 };

struct cache_entry {
    uint32_t flags, name, path, unused;
    uint64_t capabilities;
};

static char *if_fitting(struct arena *arena, const struct executable *user, const char *path)
{
    struct executable library = executable_read(arena, path);
    return library.bits && executables_fit(&library, user) ? arena_text(arena, path) : NULL;
}

static char *find_in_cache(struct arena *arena, const struct executable *user, const char *name)
{
    static struct strbuf cache;
    struct error ignored;
    if (!cache.text && !file_read("/etc/ld.so.cache", CACHE_LIMIT, &cache, &ignored))
        strbuf_reserve(&cache, 0);
    const char *start = memmem(strbuf_text(&cache), cache.length, CACHE_MAGIC, strlen(CACHE_MAGIC));
    size_t size = start ? cache.length - (size_t)(start - cache.text) : 0;
    uint32_t count = 0;
    if (start && size >= CACHE_HEADER_SIZE)
        memcpy(&count, start + strlen(CACHE_MAGIC), sizeof count);
    char *found = NULL;
    for (size_t i = 0;
         !found && i < count && CACHE_HEADER_SIZE + (i + 1) * sizeof(struct cache_entry) <= size;
         i++) {
        struct cache_entry entry;
        memcpy(&entry, start + CACHE_HEADER_SIZE + i * sizeof entry, sizeof entry);
        if (entry.name < size && entry.path < size && !entry.capabilities &&
            text_equal(start + entry.name, name))
            found = if_fitting(arena, user, start + entry.path);
    }
    return found;
}

static char *find_in_list(struct arena *arena, const struct job *job, const struct executable *user,
                          const char *list, const char *name)
{
    char *rest = list && *list ? arena_text(arena, list) : NULL, *found = NULL;
    for (const char *folder; !found && (folder = strsep(&rest, ":;"));) {
        const char *after = text_after(folder, "$ORIGIN") ? text_after(folder, "$ORIGIN")
                                                          : text_after(folder, "${ORIGIN}");
        char *real = after ? realpath(user->path, NULL) : NULL;
        if (real)
            folder = arena_format(arena, "%s%s", path_folder(arena, real), after);
        free(real);
        found = if_fitting(arena, user, path_join(arena, path_join(arena, job->cwd, folder), name));
    }
    return found;
}

static char *find_for(struct arena *arena, const struct job *job, const struct executable *program,
                      const struct executable *user, const char *name)
{
    const char *search = pairs_get(&job->env, "LD_LIBRARY_PATH");
    if (!search && job->launcher)
        search = pairs_get(&job->launcher->env, "LD_LIBRARY_PATH");
    if (strchr(name, '/'))
        return if_fitting(arena, user, path_join(arena, job->cwd, name));
    char *found = user->runpath ? NULL : find_in_list(arena, job, user, user->rpath, name);
    found = found || user->runpath || program->runpath
                ? found
                : find_in_list(arena, job, program, program->rpath, name);
    found = found ? found
                  : find_in_list(arena, job, program, search ? search : getenv("LD_LIBRARY_PATH"),
                                 name);
    found = found ? found : find_in_list(arena, job, user, user->runpath, name);
    found = found ? found : find_in_cache(arena, user, name);
    return found ? found
                 : find_in_list(
                       arena, job, user,
                       "/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:/lib/aarch64-linux-gnu:"
                       "/usr/lib/aarch64-linux-gnu:/lib64:/usr/lib64:/lib:/usr/lib",
                       name);
}

char *libraries_find(struct arena *arena, const struct job *job, const struct executable *user,
                     const char *name)
{
    return find_for(arena, job, user, user, name);
}

static void add_needed(struct arena *arena, const struct job *job, const struct executable *program,
                       const struct executable *user, struct pairs *libraries)
{
    size_t first = libraries->count;
    for (size_t i = 0; i < user->needed.count && libraries->count < LIBRARY_LIMIT; i++) {
        size_t at = 0;
        while (at < libraries->count &&
               !text_equal(libraries->items[at].name, user->needed.items[i]))
            at++;
        if (at == libraries->count)
            *list_add(arena, libraries) = (struct pair){
                user->needed.items[i], find_for(arena, job, program, user, user->needed.items[i])};
    }
    for (size_t i = first, end = libraries->count; i < end; i++) {
        if (!libraries->items[i].value)
            continue;
        struct executable library = executable_read(arena, libraries->items[i].value);
        add_needed(arena, job, program, &library, libraries);
    }
}

void libraries_list(struct arena *arena, const struct job *job, const struct executable *file,
                    struct pairs *libraries)
{
    if (file->kind == EXECUTABLE_DYNAMIC)
        pairs_set(arena, libraries, path_name(file->interpreter), file->interpreter);
    add_needed(arena, job, file, file, libraries);
}
