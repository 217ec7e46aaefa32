#include "store/lib/record/spool.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/lib/base/clock.h"
#include "store/lib/base/message.h"
#include "store/lib/base/path.h"
#include "store/lib/base/random.h"

enum { ID_LENGTH = 22, CREATE_ATTEMPTS = 100 };

bool spool_create(struct arena *arena, const char *store, struct spool *spool, struct error *error)
{
    /* Between open and flock another process may take the empty file for a leftover. */
    for (int attempt = 0; attempt < CREATE_ATTEMPTS; attempt++) {
        spool->path = arena_format(arena, "%s.spool-%014" PRIx64 "%08" PRIx32, store,
                                   (uint64_t)moment_now(), (uint32_t)random_seed());
        spool->descriptor =
            open(spool->path, O_RDWR | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
        if (spool->descriptor < 0)
            return error_system(error, "cannot write beside the store %s", store);
        struct stat facts;
        if (flock(spool->descriptor, LOCK_EX) != 0 || fstat(spool->descriptor, &facts) != 0) {
            error_write_system(error, "cannot lock %s", spool->path);
            unlink(spool->path);
            close(spool->descriptor);
            return false;
        }
        if (facts.st_nlink)
            return true;
        close(spool->descriptor);
    }
    return error_set(error, "something keeps removing the spools beside %s", store);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

bool spool_list(struct arena *arena, const char *store, struct strings *paths, struct error *error)
{
    const char *prefix = arena_format(arena, "%s.spool-", path_name(store));
    DIR *folder = opendir(path_folder(arena, store));
    if (!folder)
        return errno == ENOENT || error_system(error, "cannot look for spools beside %s", store);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *id = text_after(entry->d_name, prefix);
        if (id && strspn(id, "0123456789abcdef") == ID_LENGTH && !id[ID_LENGTH])
            strings_add(arena, paths, arena_format(arena, "%s.spool-%s", store, id));
    }
    closedir(folder);
    if (paths->count)
        qsort(paths->items, paths->count, sizeof *paths->items, by_text);
    return true;
}

bool spool_is_live(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return errno == ENOENT;
    bool live = flock(descriptor, LOCK_SH | LOCK_NB) != 0;
    close(descriptor);
    return live;
}

bool spool_claim(const char *path, struct spool *spool, bool *claimed, struct error *error)
{
    *spool = (struct spool){path, open(path, O_RDWR | O_CLOEXEC)};
    *claimed = false;
    if (spool->descriptor < 0)
        return errno == ENOENT || spool_is_live(path) ||
               error_system(error, "cannot open %s", path);
    /* A shared lock is a reader's glance, which is over at once. */
    int locked;
    while ((locked = flock(spool->descriptor, LOCK_EX | LOCK_NB)) != 0 && errno == EWOULDBLOCK &&
           !spool_is_live(path))
        usleep(1000);
    struct stat facts;
    *claimed = locked == 0 && fstat(spool->descriptor, &facts) == 0 && facts.st_nlink;
    if (!*claimed)
        close(spool->descriptor);
    return true;
}

char *spool_refused_path(struct arena *arena, const char *store)
{
    return arena_format(arena, "%s.refused.jsonl", store);
}

bool spool_remove(struct spool *spool, struct error *error)
{
    bool removed = unlink(spool->path) == 0 || errno == ENOENT ||
                   error_system(error, "cannot remove %s", spool->path);
    close(spool->descriptor);
    return removed;
}

bool spool_leave(struct spool *spool, struct error *error)
{
    bool synced = fdatasync(spool->descriptor) == 0;
    return (close(spool->descriptor) == 0 && synced) ||
           error_system(error, "cannot write %s", spool->path);
}

void spool_warn(const char *store)
{
    struct arena arena = {0};
    struct strings paths = {0};
    struct error ignored;
    size_t waiting = 0;
    spool_list(&arena, store, &paths, &ignored);
    for (size_t i = 0; i < paths.count; i++)
        waiting += !spool_is_live(paths.items[i]);
    if (waiting)
        message_warning("%zu spool%s of an interrupted campaign %s beside %s, and may hold runs "
                        "that it lacks; `pb-store recover %s` takes them in",
                        waiting, plural(waiting), waiting == 1 ? "is waiting" : "are waiting",
                        store, store);
    arena_release(&arena);
}
