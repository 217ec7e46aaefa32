/* Runs msprof beside a run, and reads the files that it writes. */
#include "collect/probe/monitors/npu.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "store/lib/system/child.h"
#include "store/lib/system/file.h"
#include "store/lib/system/path.h"

/* Until msprof has printed this, it records nothing, and an interrupt would kill it. */
#define STARTED "Start profiling."
#define EXPORTED "PROF_*/mindstudio_profiler_output/"

enum { START_SECONDS = 30, EXPORT_SECONDS = 300, PAUSE_US = 5000, LOG_LIMIT = 1024 * 1024 };

static struct npu npu;
static struct child msprof; /* without a pid once it has ended */
static int wait_status;
static const char *folder, *log_path;

static bool open_source(struct meters *meters, struct error *error)
{
    struct arena *arena = &meters->arena;
    struct strings words = {0};
    if (!npu_find(arena, meters->request, &npu, error))
        return false;
    if (!npu_command(arena, meters->request, &npu, meters->request->raw_dir, &words, error))
        return false;
    return path_find_program(arena, "msprof", NULL, NULL) ||
           error_set(error, "msprof is not in the PATH; source the CANN toolkit's set_env.sh");
}

static bool has_ended(void)
{
    if (msprof.pid && waitpid(msprof.pid, &wait_status, WNOHANG) != 0)
        msprof.pid = 0;
    return !msprof.pid;
}

static bool has_started(void)
{
    SCOPED(strbuf) log = {0};
    struct error unreadable;
    if (has_ended())
        return true;
    return file_read(log_path, LOG_LIMIT, &log, &unreadable) && strstr(strbuf_text(&log), STARTED);
}

static bool await(bool (*condition)(void), double seconds)
{
    for (double deadline = clock_seconds() + seconds; !condition(); usleep(PAUSE_US))
        if (clock_seconds() > deadline)
            return false;
    return true;
}

static bool point_to_log(struct error *error)
{
    return error_append(error, "; its words are in %s", log_path);
}

static bool begin(struct meters *meters, struct error *error)
{
    struct arena *arena = &meters->run_arena;
    msprof = (struct child){.in = {STREAM_DISCARD}};
    folder = npu_new_folder(arena, meters->request);
    log_path = path_join(arena, folder, "msprof.log");
    if (!npu_command(arena, meters->request, &npu, folder, &msprof.words, error))
        return false;
    if (!folder_make(folder, error))
        return false;
    int log = file_create(log_path, O_TRUNC, error);
    if (log < 0)
        return false;
    msprof.out = msprof.err = (struct child_stream){.kind = STREAM_DESCRIPTOR, .descriptor = log};
    bool done = child_start(&msprof, error);
    close(log);
    if (done && !await(has_started, START_SECONDS)) {
        error_write(error, "msprof had not started after %d s", START_SECONDS);
        done = point_to_log(error);
    }
    meters->began = clock_seconds();
    return done;
}

/* In the current folder, since the name of msprof's might itself read as a pattern. */
static struct strings find_files(struct arena *arena, const char *pattern)
{
    struct strings paths = {0};
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return paths;
    for (size_t i = 0; i < found.gl_pathc; i++)
        strings_add(arena, &paths, path_join(arena, folder, found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

static bool read_files(struct meters *meters, struct error *error)
{
    if (chdir(folder) != 0)
        return error_system(error, "cannot open %s", folder);
    struct strings tables = find_files(&meters->run_arena, EXPORTED "*.csv");
    struct strings timelines = find_files(&meters->run_arena, EXPORTED "msprof_*.json");
    bool done = npu_read_tables(meters, &tables, error);
    if (strings_contain(&meters->request->modes, "power"))
        return npu_read_timelines(meters, &timelines, error) && done;
    return tables.count ? done : error_set(error, "msprof wrote no CSV file");
}

static bool stop_msprof(const struct meters *meters, struct error *error)
{
    /* Before its period is over, it takes an interrupt as the word to write its files. */
    bool is_early = !meters->request->duration || meters->now < meters->request->duration;
    if (!meters->request->duration && has_ended())
        return error_set(error, "msprof ended before the run did");
    if (is_early && !has_ended())
        kill(msprof.pid, SIGINT);
    if (!await(has_ended, EXPORT_SECONDS)) {
        kill(msprof.pid, SIGKILL);
        return error_set(error, "msprof did not finish");
    }
    bool failed = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) != 0 : !is_early;
    return !failed || error_set(error, "msprof failed");
}

static bool end(struct meters *meters, struct error *error)
{
    return (stop_msprof(meters, error) && read_files(meters, error)) || point_to_log(error);
}

const struct source npu_source = {
    .mode = "npu", .open = open_source, .begin = begin, .end = end, .patience = 2 * EXPORT_SECONDS};
