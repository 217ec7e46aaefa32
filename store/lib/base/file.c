#include "store/lib/base/file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/lib/base/random.h"

enum { READ_SIZE = 64 * 1024 };

bool write_all(int descriptor, const void *bytes, size_t size)
{
    for (const char *next = bytes; size;) {
        ssize_t written = write(descriptor, next, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return false;
        next += written;
        size -= (size_t)written;
    }
    return true;
}

bool read_all(int descriptor, size_t limit, struct strbuf *contents)
{
    for (size_t total = 0;;) {
        ssize_t got = read(descriptor, strbuf_reserve(contents, READ_SIZE), READ_SIZE);
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            return got == 0;
        strbuf_set_length(contents, contents->length + (size_t)got);
        total += (size_t)got;
        if (total > limit) {
            errno = EFBIG;
            return false;
        }
    }
}

bool descriptor_copy(int source, int sink, struct hasher *hasher)
{
    char *bytes = memory_resize(NULL, READ_SIZE, 1);
    ssize_t got;
    while ((got = read(source, bytes, READ_SIZE)) > 0
               ? sink < 0 || write_all(sink, bytes, (size_t)got)
               : got < 0 && errno == EINTR)
        if (hasher && got > 0)
            hasher_add(hasher, bytes, (size_t)got);
    int cause = errno;
    free(bytes);
    errno = cause;
    return got == 0;
}

bool file_read(const char *path, size_t limit, struct strbuf *contents, struct error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_system(error, "cannot open %s", path);
    struct stat facts;
    bool too_large =
        fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode) && (uint64_t)facts.st_size > limit;
    bool done = !too_large && read_all(descriptor, limit, contents);
    if (too_large || (!done && errno == EFBIG))
        error_write(error, "%s is larger than the limit of %zu bytes", path, limit);
    else if (!done)
        error_write_system(error, "cannot read %s", path);
    close(descriptor);
    return done;
}

static bool write_and_close(int descriptor, const void *bytes, size_t size)
{
    bool written = write_all(descriptor, bytes, size);
    int cause = errno;
    if (close(descriptor) != 0 && written)
        return false;
    errno = cause;
    return written;
}

static bool replace_regular(const char *path, const struct stat *earlier, const void *bytes,
                            size_t size)
{
    struct arena arena = {0};
    char *draft =
        arena_format(&arena, "%s/.draft-%016" PRIx64, path_folder(&arena, path), random_seed());
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool done = descriptor >= 0 && write_and_close(descriptor, bytes, size) &&
                (!earlier || chmod(draft, earlier->st_mode & 0777) == 0) &&
                rename(draft, path) == 0;
    int cause = errno;
    if (!done && descriptor >= 0)
        unlink(draft);
    arena_release(&arena);
    errno = cause;
    return done;
}

bool file_replace(const char *path, const void *bytes, size_t size, struct error *error)
{
    struct stat earlier;
    char resolved[PATH_MAX];
    bool done;
    if (stat(path, &earlier) != 0) {
        done = replace_regular(path, NULL, bytes, size);
    } else if (S_ISREG(earlier.st_mode) && realpath(path, resolved)) {
        done = access(resolved, W_OK) == 0 && replace_regular(resolved, &earlier, bytes, size);
    } else {
        /* A device or a pipe is written to, never replaced. */
        int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        done = descriptor >= 0 && write_and_close(descriptor, bytes, size);
    }
    return done || error_system(error, "cannot write %s", path);
}

int file_temporary(struct error *error)
{
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder)
        folder = "/tmp";
    struct strbuf path = {0};
    strbuf_format(&path, "%s/permbench-XXXXXX", folder);
    int descriptor = mkostemp(path.text, O_CLOEXEC);
    if (descriptor < 0) {
        error_write_system(error, "cannot make a temporary file in %s", folder);
        error_write_after(error, "; set TMPDIR to another folder");
    } else {
        unlink(path.text);
    }
    strbuf_release(&path);
    return descriptor;
}

static bool make_one_folder(const char *path)
{
    struct stat facts;
    if (mkdir(path, 0777) == 0)
        return true;
    int cause = errno;
    if (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode))
        return true;
    errno = cause == EEXIST ? ENOTDIR : cause;
    return false;
}

bool folder_make(const char *path, struct error *error)
{
    struct strbuf start = {0};
    bool done = true;
    do {
        size_t end = start.length + strspn(path + start.length, "/");
        end += strcspn(path + end, "/");
        strbuf_add_bytes(&start, path + start.length, end - start.length);
        done = make_one_folder(start.text) ||
               error_system(error, "cannot make the folder %s", start.text);
    } while (done && path[start.length]);
    strbuf_release(&start);
    return done;
}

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

char *file_name_for(struct arena *arena, const char *text)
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
