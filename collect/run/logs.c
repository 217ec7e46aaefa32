#include "collect/run/logs.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "store/lib/base/file.h"
#include "store/lib/base/path.h"

struct logs {
    const char *folder, *path;
    int descriptor, failure;
};

const char *point_file_name(struct arena *arena, const struct point *point)
{
    struct strbuf text = {0};
    point_describe(point, &text);
    return path_name_for(arena, strbuf_finish(&text, arena));
}

static void hear(void *context, enum channel channel, const char *bytes, size_t size)
{
    struct logs *logs = context;
    (void)channel;
    if (!logs->failure && !write_all(logs->descriptor, bytes, size))
        logs->failure = errno;
}

static bool starting(void *context, struct trial *trial, struct error *error)
{
    struct logs *logs = context;
    const char *heading = arena_format(trial->arena, "$ %s\n", trial->run.command);
    logs->path =
        arena_format(trial->arena, "%s/%s.%d.log", logs->folder,
                     point_file_name(trial->arena, &trial->run.point), (int)trial->run.round);
    if (logs->descriptor >= 0)
        close(logs->descriptor);
    logs->descriptor = -1;
    if (trial->settings.skip_reason)
        return true;
    if (!folder_make(logs->folder, error))
        return false;
    logs->descriptor = open(logs->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return (logs->descriptor >= 0 && write_all(logs->descriptor, heading, strlen(heading))) ||
           error_system(error, "cannot write %s", logs->path);
}

static bool finished(void *context, struct trial *trial, struct error *error)
{
    struct logs *logs = context;
    if (logs->descriptor < 0)
        return true;
    const char *ending =
        trial->run.reason ? arena_format(trial->arena, "\n# %s\n", trial->run.reason) : "";
    hear(logs, CHANNEL_ERR, ending, strlen(ending));
    if (close(logs->descriptor) != 0 && !logs->failure)
        logs->failure = errno;
    logs->descriptor = -1;
    errno = logs->failure;
    return !logs->failure || error_system(error, "cannot write %s", logs->path);
}

struct observer logs_observer(struct arena *arena, const char *folder)
{
    struct logs *logs = arena_new(arena, 1, sizeof *logs);
    *logs = (struct logs){folder, .descriptor = -1};
    return (struct observer){logs, starting, hear, finished};
}
