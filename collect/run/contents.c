#include "collect/run/contents.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "store/lib/base/file.h"
#include "store/lib/base/path.h"
#include "store/lib/base/text.h"

static bool hash_file(const char *path, const struct stat *facts, struct hasher *hasher)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    /* A program may be executable without being readable. */
    if (descriptor < 0 && errno == EACCES && access(path, X_OK) == 0) {
        hasher_add(hasher, &facts->st_size, sizeof facts->st_size);
        hasher_add(hasher, &facts->st_mtim.tv_sec, sizeof facts->st_mtim.tv_sec);
        return true;
    }
    bool done = descriptor >= 0 && descriptor_hash(descriptor, hasher);
    if (descriptor >= 0)
        close(descriptor);
    return done;
}

/* What tools keep beside the files that matter changes without them. */
static int counts(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && !text_equal(entry->d_name, "__pycache__");
}

static bool hash_folder(struct contents *contents, const char *path, struct hasher *hasher,
                        struct error *error)
{
    struct dirent **entries;
    struct arena arena = {0};
    int count = scandir(path, &entries, counts, alphasort);
    bool done = count >= 0 || error_system(error, "cannot read %s", path);
    for (int i = 0; i < count; free(entries[i++])) {
        const char *inner = path_join(&arena, path, entries[i]->d_name);
        struct stat link, target;
        struct hash hash = {0};
        bool followed = lstat(inner, &link) == 0 && stat(inner, &target) == 0 &&
                        !(S_ISLNK(link.st_mode) && S_ISDIR(target.st_mode));
        done = done && (!followed || contents_hash(contents, inner, &hash, error));
        hasher_add_text(hasher, entries[i]->d_name);
        hasher_add(hasher, &hash, sizeof hash);
    }
    if (count >= 0)
        free(entries);
    arena_release(&arena);
    return done;
}

bool contents_hash(struct contents *contents, const char *path, struct hash *hash,
                   struct error *error)
{
    size_t at = names_find(&contents->paths, path);
    struct content content = {0};
    struct hasher hasher = {0};
    if (at < contents->count) {
        *hash = contents->items[at].hash;
        return true;
    }
    if (stat(path, &content.facts) != 0 ||
        (S_ISREG(content.facts.st_mode) && !hash_file(path, &content.facts, &hasher)))
        return error_system(error, "cannot read %s", path);
    if (S_ISDIR(content.facts.st_mode) && !hash_folder(contents, path, &hasher, error))
        return false;
    *hash = content.hash = hasher_result(&hasher);
    names_add(&contents->paths, path);
    *list_add(NULL, contents) = content;
    return true;
}

const char *contents_changed(const struct contents *contents)
{
    for (size_t i = 0; i < contents->count; i++) {
        const struct content *then = &contents->items[i];
        const char *path = contents->paths.items[i].text;
        struct stat now;
        struct hasher hasher = {0};
        if (!S_ISREG(then->facts.st_mode) || stat(path, &now) != 0 ||
            memcmp(&now.st_ctim, &then->facts.st_ctim, sizeof now.st_ctim) == 0)
            continue;
        if (hash_file(path, &now, &hasher) && hasher_result(&hasher).low != then->hash.low)
            return path;
    }
    return NULL;
}

void contents_release(struct contents *contents)
{
    names_release(&contents->paths);
    free(contents->items);
}
