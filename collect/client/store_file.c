#include "collect/client/store_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/lib/base/text.h"
#include "store/lib/system/file.h"
#include "store/lib/system/guard.h"
#include "store/lib/system/message.h"
#include "store/lib/system/path.h"

enum { LOCK_ATTEMPTS = 200, ATTEMPT_PAUSE_US = 10000 };

static struct {
    struct arena *arena;
    const char *name;
    const char *real; /* where the file itself lay, without links */
    int descriptor;   /* -1 while there is no store */
    struct stat confirmed;
} held = {.descriptor = -1};

static void let_go(void)
{
    if (held.descriptor >= 0)
        close(held.descriptor);
    held.descriptor = -1;
}

static void set_name(const char *name)
{
    held.name = name;
    held.real = path_real(held.arena, name);
    guard_store(name);
}

/* An empty file is no store yet: the first commit puts another in its place. */
static void take_hold(void)
{
    let_go();
    held.descriptor = open(held.name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fstat(held.descriptor, &held.confirmed) != 0 || !held.confirmed.st_size)
        let_go();
}

void store_file_attach(struct arena *arena, const char *store)
{
    held.arena = arena;
    set_name(store);
    take_hold();
}

const char *store_file_name(void)
{
    return held.name;
}

/* Lets another writer's commit end. Whoever holds the lock for longer is only keeping it open. */
static bool copy_held(int copy)
{
    for (int i = 0; i < LOCK_ATTEMPTS && flock(held.descriptor, LOCK_SH | LOCK_NB) != 0; i++)
        usleep(ATTEMPT_PAUSE_US);
    bool done = lseek(held.descriptor, 0, SEEK_SET) == 0 &&
                descriptor_copy(held.descriptor, copy) && fdatasync(copy) == 0;
    int cause = errno;
    flock(held.descriptor, LOCK_UN);
    errno = cause;
    return done;
}

/* The store's own name if that is free, else NAME.rescued.h5, NAME.rescued-2.h5 and so on. */
static const char *free_name(struct arena *arena, const char *real)
{
    int stem = (int)(strlen(real) - (text_ends_with(real, ".h5") ? strlen(".h5") : 0));
    const char *name = real;
    struct stat facts;
    for (int number = 1; lstat(name, &facts) == 0; number++)
        name = number == 1 ? arena_format(arena, "%.*s.rescued.h5", stem, real)
                           : arena_format(arena, "%.*s.rescued-%d.h5", stem, real, number);
    return name;
}

/* Returns the copy's name, or NULL. */
static const char *write_back(struct arena *arena, const char *real, struct error *error)
{
    if (!folder_make(path_folder(arena, real), error))
        return NULL;
    const char *draft = path_draft(arena, real);
    int copy = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool done = copy >= 0 && copy_held(copy);
    done = (copy < 0 || close(copy) == 0) && done;
    /* A filesystem without modes refuses this, and the copy is no worse for it. */
    if (done)
        chmod(draft, held.confirmed.st_mode & 0777);
    const char *name = free_name(arena, real);
    if (done && rename(draft, name) == 0)
        return name;
    error_write_system(error, "cannot write %s", name);
    unlink(draft);
    return NULL;
}

static bool rescue(struct arena *arena, struct error *error)
{
    /* A relative name still leads to the right folder after that was renamed. */
    const char *was = held.name, *place = path_follow(arena, was);
    bool is_link = !text_equal(place, was);
    place = is_link ? held.real : place;
    const char *name = write_back(arena, place, error);
    if (!name)
        return error_prefix(error, "%s was deleted or replaced, and cannot be saved: ", was);
    if (text_equal(name, place))
        message_warning("%s was deleted during the campaign; it is written back as %s with all "
                        "its runs, and the campaign goes on there",
                        was, name);
    else
        message_warning("%s was replaced by another file during the campaign; that file is left "
                        "alone, and the store with all its runs is now %s, where the campaign goes "
                        "on; `pb-store merge %s %s` joins the two",
                        was, name, was, name);
    set_name(arena_text(held.arena, name));
    take_hold();
    return true;
}

static bool name_holds(void)
{
    struct stat facts;
    return stat(held.name, &facts) == 0 && facts.st_ino == held.confirmed.st_ino &&
           facts.st_dev == held.confirmed.st_dev;
}

/* Nothing is left to save, and the next commit puts a new store in its place. */
static bool was_emptied(void)
{
    struct stat facts;
    return fstat(held.descriptor, &facts) == 0 && !facts.st_size;
}

bool store_file_follow(struct error *error)
{
    if (held.descriptor < 0 || name_holds() || was_emptied())
        return true;
    struct arena arena = {0};
    const char *name = path_of_descriptor(&arena, held.descriptor);
    /* NFS keeps a deleted file under such a name until it is closed. */
    bool moved = name && !text_after(path_name(name), ".nfs");
    if (moved) {
        message_note("%s was renamed, or leads elsewhere now; the campaign follows its store to %s",
                     held.name, name);
        set_name(arena_text(held.arena, name));
    }
    bool done = moved || rescue(&arena, error);
    arena_release(&arena);
    return done;
}

bool store_file_confirm(void)
{
    struct stat facts;
    if (fstat(held.descriptor, &facts) != 0 || !facts.st_size) {
        take_hold();
        return true;
    }
    held.confirmed = facts;
    return name_holds();
}

bool store_file_was_touched(void)
{
    struct stat facts;
    if (fstat(held.descriptor, &facts) != 0)
        return false;
    return facts.st_size != held.confirmed.st_size ||
           memcmp(&facts.st_mtim, &held.confirmed.st_mtim, sizeof facts.st_mtim) != 0;
}
