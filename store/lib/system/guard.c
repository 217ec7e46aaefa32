#include "store/lib/system/guard.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/lib/base/names.h"
#include "store/lib/base/text.h"
#include "store/lib/system/path.h"

static const char a_store[] = "a store", a_spool[] = "a spool, which holds runs for a store",
                  an_input[] = "an input of this command", a_program[] = "a program or library",
                  a_campaign[] = "a campaign file", a_yaml_file[] = "a YAML file, and so an input",
                  unreadable[] = "unreadable, so it may be a store";

enum { TELLING_SIZE = 16 * 1024 };

struct guarded {
    const char *path, *what;
};

/* A file is found by its real path, or through a hard link by its device and inode. */
static struct {
    struct arena arena;
    struct names keys;
    LIST_OF(struct guarded);
} all;

static const char *inode_key(struct arena *arena, const struct stat *facts)
{
    return arena_format(arena, "%ju:%ju", (uintmax_t)facts->st_dev, (uintmax_t)facts->st_ino);
}

static void add_key(const char *key, const char *path, const char *what)
{
    size_t at = names_add(&all.keys, key);
    struct guarded *guarded = list_at(&all.arena, &all, at);
    if (!text_equal(guarded->path, path))
        *guarded = (struct guarded){.path = arena_text(&all.arena, path), .what = what};
}

static const struct guarded *find_key(const char *key)
{
    size_t at = names_find(&all.keys, key);
    return at == NAME_ABSENT ? NULL : &all.items[at];
}

static void protect(const char *path, const char *what)
{
    SCOPED(arena) arena = {0};
    struct stat facts;
    const char *real = path_real(&arena, path);
    add_key(real, real, what);
    if (stat(real, &facts) == 0)
        add_key(inode_key(&arena, &facts), real, what);
}

void guard_input(const char *path)
{
    protect(text_equal(path, "-") ? "/dev/stdin" : path, an_input);
}

void guard_store(const char *path)
{
    protect(path, a_store);
}

void guard_spool(const char *path)
{
    protect(path, a_spool);
}

const char *spool_suffix(const char *name)
{
    const char *suffix = strrchr(name, '.'), *id = suffix ? text_after(suffix, SPOOL_INFIX) : NULL;
    bool fits = id && strspn(id, "0123456789abcdef") == SPOOL_ID_LENGTH && !id[SPOOL_ID_LENGTH];
    return fits ? suffix : NULL;
}

/* It starts with a key, after any comments, and lists benchmarks. */
static bool is_campaign(const char *text)
{
    if (text_after(text, "\xef\xbb\xbf"))
        text += strlen("\xef\xbb\xbf");
    while (*(text += strspn(text, " \r\n-{")) == '#')
        text = strchrnul(text, '\n');
    const char *after_key = text + strspn(text, "abcdefghijklmnopqrstuvwxyz_");
    if (after_key == text || *after_key != ':')
        return false;
    return text_after(text, "benchmarks:") || strstr(text, "\nbenchmarks:");
}

static const char *tell_by_contents(const char *path)
{
    /* In mid-commit the signature is blank, before the superblock's version and two sizes. */
    static const char committing[] = {0, 0, 0, 0, 0, 0, 0, 0, 3, 8, 8};
    char start[TELLING_SIZE + 1] = {0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return unreadable;
    ssize_t got = read(descriptor, start, TELLING_SIZE);
    close(descriptor);
    if (got < 0)
        return unreadable;
    if (memcmp(start, HDF5_SIGNATURE, strlen(HDF5_SIGNATURE)) == 0 ||
        memcmp(start, committing, sizeof committing) == 0)
        return a_store;
    if (memcmp(start, ELFMAG, SELFMAG) == 0)
        return a_program;
    return is_campaign(start) ? a_campaign : NULL;
}

/* Hidden files are no part of a folder that is an input, as they are none of its fingerprint. */
static const char *tell_by_folder(struct arena *arena, const char *real)
{
    while (*path_name(real) && *path_name(real) != '.') {
        real = path_folder(arena, real);
        const struct guarded *folder = find_key(real);
        if (folder)
            return folder->what;
    }
    return NULL;
}

/* What the path is, if it may not be written. */
static const char *tell(struct arena *arena, const char *path)
{
    struct stat facts;
    bool exists = stat(path, &facts) == 0;
    if (exists && !S_ISREG(facts.st_mode))
        return NULL;
    const char *real = path_real(arena, path);
    if (spool_suffix(path_name(real)))
        return a_spool;
    const struct guarded *guarded = find_key(real);
    if (guarded)
        return guarded->what;
    if (!exists)
        return NULL;
    /* The inode's number may have passed to a new file since. */
    guarded = find_key(inode_key(arena, &facts));
    if (guarded && path_same_file(guarded->path, path))
        return guarded->what;
    const char *what = facts.st_size ? tell_by_contents(path) : NULL;
    /* No result is written as YAML, while policies, formats and report files are. */
    if (!what && facts.st_size && (text_ends_with(real, ".yaml") || text_ends_with(real, ".yml")))
        return a_yaml_file;
    return what ? what : tell_by_folder(arena, real);
}

bool guard_check(const char *path, struct error *error)
{
    SCOPED(arena) arena = {0};
    const char *what = tell(&arena, path);
    return !what ||
           error_set(error, "will not write to %s, which is %s; name another file", path, what);
}

bool guard_is_store(int descriptor)
{
    struct stat facts;
    if (fstat(descriptor, &facts) != 0 || !S_ISREG(facts.st_mode) || !facts.st_size)
        return false;
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    return tell_by_contents(path) == a_store;
}
