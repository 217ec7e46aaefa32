#include "store/lib/base/path.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/lib/base/hash.h"
#include "store/lib/base/random.h"

char *path_join(struct arena *arena, const char *folder, const char *path)
{
    if (*path == '/' || !folder || !*folder)
        return arena_text(arena, path);
    while (path[0] == '.' && path[1] == '/')
        path += 1 + strspn(path + 1, "/");
    if (!*path || strcmp(path, ".") == 0)
        return arena_text(arena, folder);
    return arena_format(arena, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                        path);
}

char *path_absolute(struct arena *arena, const char *path)
{
    char here[PATH_MAX];
    return path_join(arena, getcwd(here, sizeof here), path);
}

char *path_folder(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return arena_text(arena, ".");
    return arena_bytes(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_draft(struct arena *arena, const char *path)
{
    return arena_format(arena, "%s/.draft-%016" PRIx64, path_folder(arena, path), random_seed());
}

const char *path_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

char *path_name_for(struct arena *arena, const char *text)
{
    enum { LONGEST = 150 };
    char *name = arena_bytes(arena, text, strnlen(text, LONGEST)), hash[HASH_TEXT_SIZE];
    bool changed = text[strlen(name)] != '\0';
    for (char *at = name; *at; at++) {
        bool harmless =
            isalnum((unsigned char)*at) || *at == '=' || (at > name && strchr("_.-", *at));
        changed |= !harmless && *at != ' ';
        *at = harmless ? *at : *at == ' ' ? '+' : '_';
    }
    hash_print(hash_bytes(text, strlen(text)), hash);
    return changed || !*name ? arena_format(arena, "%s-%.6s", name, hash) : name;
}

static char *if_executable(char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && access(path, X_OK) == 0 ? path
                                                                                        : NULL;
}

char *path_find_program(struct arena *arena, const char *name, const char *search,
                        const char *folder)
{
    if (strchr(name, '/'))
        return if_executable(path_join(arena, folder, name));
    if (!search)
        search = getenv("PATH");
    char *entries = arena_text(arena, search ? search : "/usr/local/bin:/usr/bin:/bin");
    for (const char *entry; *name && (entry = strsep(&entries, ":"));) {
        char *path = path_join(arena, path_join(arena, folder, *entry ? entry : "."), name);
        if (if_executable(path))
            return path;
    }
    return NULL;
}

char *path_own(struct arena *arena, const char *place, const char *name, struct error *error)
{
    char program[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", program, sizeof program - 1);
    if (length < 0) {
        error_write_system(error, "cannot find %s, since /proc/self/exe is unreadable", name);
        return NULL;
    }
    program[length] = '\0';
    /* Programs lie one folder below the prefix, and the tests' programs two. */
    const char *prefix = path_folder(arena, path_folder(arena, program));
    const char *prefixes[] = {prefix, path_folder(arena, prefix)};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        char *path = path_join(arena, path_join(arena, prefixes[i], place), name);
        if (access(path, F_OK) == 0)
            return path;
    }
    error_write(error, "%s is missing from %s; build or install permbench again", name,
                path_join(arena, prefix, place));
    return NULL;
}
