#include "collect/cluster/shard_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/lib/base/text.h"
#include "store/lib/system/file.h"
#include "store/lib/system/guard.h"
#include "store/lib/system/lines.h"
#include "store/lib/system/path.h"

enum { TEXT_LIMIT = 64 * 1024 * 1024 };

bool shard_files_write_job(const char *folder, const char *job, size_t shards, struct error *error)
{
    SCOPED(arena) arena = {0};
    const char *text = arena_format(&arena, "%s\n%zu\n", job, shards);
    return file_replace(path_join(&arena, folder, "job"), text, strlen(text), error);
}

char *shard_files_text(struct arena *arena, const char *folder, const char *name)
{
    struct strbuf text = {0};
    struct error absent;
    file_read(path_join(arena, folder, name), TEXT_LIMIT, &text, &absent);
    return strbuf_finish(&text, arena);
}

const char *shard_files_read_job(struct arena *arena, const char *folder)
{
    char *text = shard_files_text(arena, folder, "job");
    return *text ? strsep(&text, "\n") : NULL;
}

static struct strings files_ending(struct arena *arena, const char *folder, const char *ending)
{
    struct strings paths = {0};
    DIR *listing = opendir(folder);
    if (!listing)
        return paths;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (*entry->d_name != '.' && text_ends_with(entry->d_name, ending))
            strings_add(arena, &paths, path_join(arena, folder, entry->d_name));
    closedir(listing);
    return paths;
}

struct strings shard_files_records(struct arena *arena, const char *folder)
{
    return files_ending(arena, folder, ".jsonl");
}

uint64_t shard_files_count_runs(const char *folder)
{
    SCOPED(arena) arena = {0};
    struct strings paths = shard_files_records(&arena, folder);
    struct error ignored;
    uint64_t count = 0;
    FOR_EACH (path, &paths) {
        struct lines lines;
        if (!lines_open(&lines, *path, SIZE_MAX, &ignored))
            continue;
        while (lines_next(&lines, &ignored))
            count += lines.ended && lines.number > 1;
        lines_close(&lines);
    }
    return count;
}

/* 0 for a file that is no shard's. */
static size_t shard_of(const char *path)
{
    return strtoul(path_name(path), NULL, 10);
}

static bool has_ended(struct arena *arena, const char *folder, size_t shard)
{
    return access(arena_format(arena, "%s/%zu.ended", folder, shard), F_OK) == 0;
}

size_t shard_files_count_writers(const char *folder)
{
    SCOPED(arena) arena = {0};
    struct strings paths = shard_files_records(&arena, folder);
    size_t count = 0;
    FOR_EACH (path, &paths) {
        size_t shard = shard_of(*path);
        if (!shard || has_ended(&arena, folder, shard))
            continue;
        int file = open(*path, O_RDONLY | O_CLOEXEC);
        if (file < 0)
            continue;
        count += flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        close(file);
    }
    return count;
}

size_t shard_files_count_unended(const char *folder)
{
    SCOPED(arena) arena = {0};
    size_t shards = strtoul(strchrnul(shard_files_text(&arena, folder, "job"), '\n'), NULL, 10);
    size_t ended = files_ending(&arena, folder, ".ended").count;
    return shards > ended ? shards - ended : 0;
}

const char *shard_files_last_words(struct arena *arena, const char *folder)
{
    struct strings logs = files_ending(arena, folder, ".log");
    FOR_EACH (path, &logs) {
        const char *text = text_trim(shard_files_text(arena, folder, path_name(*path)));
        const char *last_break = strrchr(text, '\n');
        const char *line = last_break ? last_break + 1 : text;
        if (strstr(line, "error: "))
            return arena_format(arena, "%s: %.500s", *path, line);
    }
    return NULL;
}

static void remove_unless_guarded(const char *path)
{
    struct error guarded;
    if (guard_check(path, &guarded))
        unlink(path);
}

void shard_files_close_submission(const char *folder)
{
    SCOPED(arena) arena = {0};
    remove_unless_guarded(path_join(&arena, folder, SUBMISSION_FILE));
}

static void remove_finished_files(struct arena *arena, const char *folder)
{
    struct strings records = shard_files_records(arena, folder),
                   logs = files_ending(arena, folder, ".log"),
                   marks = files_ending(arena, folder, ".ended");
    FOR_EACH (path, &records)
        if (has_ended(arena, folder, shard_of(*path)))
            remove_unless_guarded(*path);
    FOR_EACH (path, &logs) {
        struct stat facts;
        if (stat(*path, &facts) == 0 && !facts.st_size)
            remove_unless_guarded(*path);
    }
    FOR_EACH (path, &marks)
        remove_unless_guarded(*path);
    remove_unless_guarded(path_join(arena, folder, "job"));
}

bool shard_files_make_room(const char *folder, struct error *error)
{
    SCOPED(arena) arena = {0};
    remove_finished_files(&arena, folder);
    /* A new shard of the same number must neither count these as its own, nor vouch for them. */
    struct strings records = shard_files_records(&arena, folder);
    FOR_EACH (path, &records) {
        const char *kept = arena_format(&arena, "%s/kept.%s", folder, path_name(*path));
        if (shard_of(*path) && rename(*path, kept) != 0)
            return error_system(error, "cannot rename %s", *path);
    }
    return folder_make(folder, error);
}

bool shard_files_remove(const char *folder)
{
    SCOPED(arena) arena = {0};
    remove_finished_files(&arena, folder);
    remove_unless_guarded(path_join(&arena, folder, "shard.sh"));
    remove_unless_guarded(path_join(&arena, folder, "counted"));
    shard_files_close_submission(folder);
    return rmdir(folder) == 0;
}
