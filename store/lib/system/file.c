#include "store/lib/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/lib/system/guard.h"
#include "store/lib/system/path.h"

enum { READ_SIZE = 64 * 1024 };

bool write_all(int descriptor, const void *bytes, size_t size)
{
    for (const char *next = bytes; size;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, next, size));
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
        char *room = strbuf_reserve(contents, READ_SIZE);
        ssize_t got = TEMP_FAILURE_RETRY(read(descriptor, room, READ_SIZE));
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

static bool pass_on(int source, int sink, struct hasher *hasher)
{
    char bytes[READ_SIZE];
    for (;;) {
        ssize_t got = TEMP_FAILURE_RETRY(read(source, bytes, sizeof bytes));
        if (got <= 0)
            return got == 0;
        if (hasher)
            hasher_add(hasher, bytes, (size_t)got);
        else if (!write_all(sink, bytes, (size_t)got))
            return false;
    }
}

bool descriptor_copy(int source, int sink)
{
    return pass_on(source, sink, NULL);
}

bool descriptor_hash(int source, struct hasher *hasher)
{
    return pass_on(source, -1, hasher);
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

/* Opens a new file beside `target`, with the mode of the earlier one if there is any. */
static bool open_draft(struct arena *arena, const char *target, const struct stat *earlier,
                       struct file_draft *draft)
{
    draft->target = target;
    draft->name = path_draft(arena, target);
    draft->descriptor = open(draft->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (draft->descriptor < 0)
        return false;
    if (!earlier || fchmod(draft->descriptor, earlier->st_mode & 0777) == 0)
        return true;
    file_draft_abandon(draft);
    return false;
}

static bool close_draft(struct file_draft *draft)
{
    int descriptor = draft->descriptor;
    draft->descriptor = -1;
    return close(descriptor) == 0;
}

void file_draft_abandon(struct file_draft *draft)
{
    int cause = errno;
    if (draft->descriptor >= 0)
        close_draft(draft);
    if (draft->name)
        unlink(draft->name);
    errno = cause;
}

/* The name of a new file beside `path`, or NULL with errno set. */
static const char *write_draft(struct arena *arena, const char *path, const struct stat *earlier,
                               const void *bytes, size_t size)
{
    struct file_draft draft;
    if (!open_draft(arena, path, earlier, &draft))
        return NULL;
    if (write_all(draft.descriptor, bytes, size) && close_draft(&draft))
        return draft.name;
    file_draft_abandon(&draft);
    return NULL;
}

static bool file_holds(const char *path, const struct strbuf *contents)
{
    SCOPED(strbuf) held = {0};
    struct error differs;
    return file_read(path, contents->length, &held, &differs) && held.length == contents->length &&
           memcmp(strbuf_text(&held), strbuf_text(contents), held.length) == 0;
}

static bool draft_if_changed(struct arena *arena, struct new_file *file, struct error *error)
{
    struct stat earlier;
    bool exists = stat(file->path, &earlier) == 0;
    if (!guard_check(file->path, error))
        return false;
    if (exists && !S_ISREG(earlier.st_mode))
        return error_set(error, "cannot write %s, which is no plain file", file->path);
    if (exists && file_holds(file->path, file->contents))
        return true;
    if (!exists || access(file->path, W_OK) == 0)
        file->draft = write_draft(arena, path_follow(arena, file->path), exists ? &earlier : NULL,
                                  strbuf_text(file->contents), file->contents->length);
    return file->draft || error_system(error, "cannot write %s", file->path);
}

bool files_update(struct new_files *files, size_t *changed, struct error *error)
{
    SCOPED(arena) arena = {0};
    bool done = true;
    *changed = 0;
    FOR_EACH (file, files)
        done = done && draft_if_changed(&arena, file, error);
    FOR_EACH (file, files) {
        if (!file->draft)
            continue;
        if (done && rename(file->draft, path_follow(&arena, file->path)) != 0)
            done = error_system(error, "cannot write %s", file->path);
        if (!done)
            unlink(file->draft);
        *changed += done;
        file->draft = NULL;
    }
    return done;
}

bool file_draft_start(struct arena *arena, const char *path, struct file_draft *draft,
                      struct error *error)
{
    struct stat earlier;
    char resolved[PATH_MAX];
    bool is_open;
    *draft = (struct file_draft){.descriptor = -1, .path = path};
    if (!guard_check(path, error))
        return false;
    if (stat(path, &earlier) != 0) {
        is_open = open_draft(arena, path, NULL, draft);
    } else if (S_ISREG(earlier.st_mode) && realpath(path, resolved)) {
        is_open = access(resolved, W_OK) == 0 &&
                  open_draft(arena, arena_text(arena, resolved), &earlier, draft);
    } else {
        /* A device or a pipe is written to, never replaced. */
        draft->descriptor = open(path, O_WRONLY | O_CLOEXEC);
        is_open = draft->descriptor >= 0;
    }
    return is_open || error_system(error, "cannot write %s", path);
}

bool file_draft_finish(struct file_draft *draft, struct error *error)
{
    if (close_draft(draft) && (!draft->name || rename(draft->name, draft->target) == 0))
        return true;
    file_draft_abandon(draft);
    return error_system(error, "cannot write %s", draft->path);
}

bool file_replace(const char *path, const void *bytes, size_t size, struct error *error)
{
    SCOPED(arena) arena = {0};
    struct file_draft draft;
    if (!file_draft_start(&arena, path, &draft, error))
        return false;
    if (write_all(draft.descriptor, bytes, size))
        return file_draft_finish(&draft, error);
    file_draft_abandon(&draft);
    return error_system(error, "cannot write %s", path);
}

bool file_replace_or_print(const char *path, const struct strbuf *text, struct error *error)
{
    if (strcmp(path, "-") != 0)
        return file_replace(path, text->text, text->length, error);
    return fwrite(strbuf_text(text), 1, text->length, stdout) == text->length ||
           error_system(error, "cannot write to standard output");
}

int file_create(const char *path, int how, struct error *error)
{
    if (!guard_check(path, error))
        return -1;
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | how, 0666);
    if (descriptor < 0)
        error_write_system(error, "cannot write %s", path);
    return descriptor;
}

int file_temporary(struct error *error)
{
    const char *folder = path_temporary_folder();
    SCOPED(strbuf) path = {0};
    strbuf_format(&path, "%s/permbench-XXXXXX", folder);
    int descriptor = mkostemp(path.text, O_CLOEXEC);
    if (descriptor < 0) {
        error_write_system(error, "cannot make a temporary file in %s", folder);
        error_write_after(error, "; set TMPDIR to another folder");
    } else {
        unlink(path.text);
    }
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
    SCOPED(strbuf) start = {0};
    do {
        size_t end = start.length + strspn(path + start.length, "/");
        end += strcspn(path + end, "/");
        strbuf_add_bytes(&start, path + start.length, end - start.length);
        if (!guard_check(start.text, error))
            return false;
        if (!make_one_folder(start.text))
            return error_system(error, "cannot make the folder %s", start.text);
    } while (path[start.length]);
    return true;
}
