#include <limits.h>
#include <unistd.h>

#include "collect/campaign/syntax/words.h"
#include "collect/client/store_file.h"
#include "collect/commands.h"
#include "collect/display/logs.h"
#include "collect/fingerprint/loader/preload.h"
#include "collect/parse/formats/formats.h"
#include "collect/parse/reading/reading.h"
#include "collect/process/tracing.h"
#include "collect/run/inputs.h"
#include "collect/run/runner.h"
#include "store/lib/system/file.h"
#include "store/lib/system/guard.h"
#include "store/lib/system/message.h"
#include "store/lib/system/path.h"

struct profile_flags {
    struct campaign_flags campaign;
    struct runner_flags runner;
    const char *with, *folder;
};

struct profiling {
    const struct profile_flags *flags;
    struct strings profiler; /* unfilled; none for our own tracer */
    const char *folder, *own_folder;
    struct tracing tracing;
    size_t made;
};

static bool is_memusage(const struct profiling *profiling)
{
    return profiling->profiler.count == 1 && text_equal(profiling->profiler.items[0], "memusage");
}

/*
 * Its script would replace the target's preload, so its library is put in front of that directly.
 */
static bool put_under_memusage(const struct profiling *profiling, struct arena *arena,
                               struct job *job, struct error *error)
{
    struct strings targets = job->preloads, library = {0};
    strings_add(arena, &library, "libmemusage.so");
    job->preloads = (struct strings){0};
    job->env = pairs_copy(arena, &job->env);
    pairs_set(arena, &job->env, "MEMUSAGE_OUTPUT",
              path_join(arena, profiling->own_folder, "memusage.dat"));
    bool done = preloads_resolve(arena, job, &library, error);
    strings_add_all(arena, &job->preloads, &targets);
    return done;
}

/* The profiler itself must not get the target's preload. */
static void put_under_profiler(const struct profiling *profiling, struct arena *arena,
                               struct job *job)
{
    struct scope scope = {0};
    struct strings prefix = {0};
    pairs_set(arena, &scope.fixed, "dir", profiling->own_folder);
    for (size_t i = 0; i < profiling->profiler.count; i++) {
        strings_add(arena, &prefix, template_fill(profiling->profiler.items[i], &scope, arena));
        if (i == 1 && text_equal(path_name(prefix.items[0]), "perf") &&
            !strstr(profiling->flags->with, "{dir}"))
            launcher_add(
                arena, &prefix, "-o",
                path_join(arena, profiling->own_folder,
                          text_equal(prefix.items[1], "record") ? "perf.data" : "perf.txt"));
    }
    if (job->preloads.count)
        launcher_add(
            arena, &prefix, "env",
            arena_format(arena, "LD_PRELOAD=%s", strings_join(arena, &job->preloads, ":")));
    strings_add_all(arena, &prefix, &job->prefix);
    job->prefix = prefix;
    job->preloads.count = 0;
}

static bool starting(void *context, struct trial *trial, struct error *error)
{
    struct profiling *profiling = context;
    struct job *job = jobs_measured(&trial->jobs);
    trial->settings.server.restart_per_target = false;
    if (!profiling->profiler.count)
        return tracing_begin(&profiling->tracing, trial->arena, job, error);
    profiling->own_folder = path_join(trial->arena, profiling->folder,
                                      point_file_name(trial->arena, &trial->run.point));
    trial->settings.output_limit = UINT64_MAX;
    if (is_memusage(profiling) && !put_under_memusage(profiling, trial->arena, job, error))
        return false;
    if (!is_memusage(profiling))
        put_under_profiler(profiling, trial->arena, job);
    trial->run.command = job_command_line(trial->arena, job);
    return profiling->flags->runner.dry_run || folder_make(profiling->own_folder, error);
}

/* A script's shell prints a table too; the program's own is the one with most calls. */
static bool take_table(void *context, const struct run *read, struct error *error)
{
    struct trial *trial = context;
    const struct metric *most = metrics_find(&trial->run.results.metrics, "allocations");
    (void)error;
    if (most && most->value >= read->results.metrics.items[0].value)
        return true;
    trial->run.results = (struct results){0};
    struct results *results = &trial->run.results;
    for (size_t i = 0; i < read->results.meanings.count; i++)
        results_declare(trial->arena, results, read->results.meanings.items[i]);
    for (size_t at = 0; at <= read->results.rows.count; at++) {
        const struct row *from = at ? &read->results.rows.items[at - 1]
                                    : &(struct row){.metrics = read->results.metrics};
        struct row *row = at ? list_add(trial->arena, &results->rows) : NULL;
        if (row)
            row->keys = pairs_copy(trial->arena, &from->keys);
        for (size_t i = 0; i < from->metrics.count; i++)
            metrics_set(trial->arena, row ? &row->metrics : &results->metrics,
                        from->metrics.items[i].name, from->metrics.items[i].value);
    }
    return true;
}

static bool finished(void *context, struct trial *trial, struct error *error)
{
    struct profiling *profiling = context;
    struct run *run = &trial->run;
    profiling->made++;
    if (!profiling->profiler.count) {
        tracing_end(&profiling->tracing, trial->arena, run);
        return true;
    }
    if (is_memusage(profiling) && run->status == STATUS_OK) {
        struct reading reading = {&memusage_format, .take = take_table, .context = trial,
                                  .in_campaign = true};
        struct lines lines;
        lines_from_bytes(&lines, run->err.bytes, run->err.size, "stderr");
        reading_start(&reading);
        reading_lines(&reading, &lines, &(struct error){""});
        reading_release(&reading);
        lines_close(&lines);
    }
    pairs_set(trial->arena, &run->notes, "files", profiling->own_folder);
    bool done = file_replace(path_join(trial->arena, profiling->own_folder, "stdout"),
                             run->out.bytes, run->out.size, error) &&
                file_replace(path_join(trial->arena, profiling->own_folder, "stderr"),
                             run->err.bytes, run->err.size, error);
    run->out = (struct output){0};
    run->err = (struct output){trial->err_tail, strlen(trial->err_tail)};
    return done;
}

static bool read_profiler(struct profiling *profiling, struct arena *arena, struct error *error)
{
    struct scope scope = {0};
    pairs_set(arena, &scope.fixed, "dir", "");
    if (!words_split(arena, profiling->flags->with, &profiling->profiler, NULL, error) ||
        !template_check(profiling->flags->with, &scope, arena, NULL, error))
        return error_prefix(error, "--with: ");
    return (profiling->profiler.count &&
            (is_memusage(profiling) ||
             path_find_program(arena, profiling->profiler.items[0], NULL, NULL))) ||
           error_set(
               error,
               "--with: the profiler \"%s\" is not in the PATH; install it, or correct the name",
               profiling->flags->with);
}

/* Of the files that we write, or tell a profiler to write. */
static bool check_files(const struct profiling *profiling, const struct request *request,
                        struct error *error)
{
    static const char *const names[] = {"stdout", "stderr", "memusage.dat", "perf.data",
                                        "perf.txt"};
    struct arena arena = {0};
    const struct profile_flags *flags = request->invocation->settings;
    inputs_guard(request, &flags->campaign);
    bool done = guard_check(profiling->folder, error);
    for (size_t number = 0; done && number < request->campaign->point_count; number++) {
        struct point point = campaign_point(request->campaign, number, &arena);
        const char *folder = path_join(&arena, profiling->folder, point_file_name(&arena, &point));
        done = guard_check(folder, error);
        for (size_t i = 0; done && i < COUNT_OF(names); i++)
            done = guard_check(path_join(&arena, folder, names[i]), error);
        arena_reset(&arena);
    }
    arena_release(&arena);
    return done || error_prefix(error, "--profile-dir: ");
}

static int profile(const struct invocation *invocation, struct error *error)
{
    const struct profile_flags *flags = invocation->settings;
    struct arena *arena = invocation->arena;
    struct profiling profiling = {flags, .folder = path_absolute(arena, flags->folder),
                                  .tracing = {-1}};
    struct request request = {invocation, campaign_load(invocation, &flags->campaign, error),
                              flags->runner, .role = ROLE_PROFILE};
    request.flags.more = request.flags.max_runs = FLAG_NOT_GIVEN;
    request.flags.precision = request.flags.budget = FLAG_NOT_GIVEN;
    if (!request.campaign || (flags->with && !read_profiler(&profiling, arena, error)))
        return EXIT_NOT_DONE;
    if (flags->with && !check_files(&profiling, &request, error))
        return EXIT_NOT_DONE;
    *list_add(arena, &request.observers) =
        (struct observer){&profiling, starting, .finished = finished};
    int status = runner_run(&request, error);
    if (profiling.made && !flags->runner.quiet && flags->with)
        message_note("each point's files are in a folder under %s", flags->folder);
    else if (profiling.made && !flags->runner.quiet && !text_equal(flags->runner.store, "-"))
        message_note("`pb-report allocations %s` prints the profiles", store_file_name());
    return status;
}

#define AT(member) offsetof(struct profile_flags, member)

static const struct flag flags[] = {
    {"with", 0, FLAG_TEXT, AT(with), "COMMAND",
     "another profiler, such as memusage or 'perf record'; {dir} is the point's folder"},
    {"profile-dir", 0, FLAG_TEXT, AT(folder), "DIR", "where that profiler's files are kept",
     "profiles"},
    {0},
};

const struct command profile_command = {
    .name = "profile",
    .summary = "run each point once, untimed, under a profiler",
    .usage = "CAMPAIGN.yaml [options]\n[options] -- COMMAND ARGUMENT...",
    .description = "By default it counts allocations: the calls of the malloc family and of C++'s "
                   "new, their sizes, and the heap over time, in front of each target's allocator. "
                   "These runs never enter timing statistics.",
    .examples = "pb-collect profile campaign.yaml --where target=glibc\npb-collect profile "
                "campaign.yaml --with 'perf record -g'",
    .groups = (const struct flag_group[]){{"Profiling", flags},
                                          {"Points", campaign_point_flags, AT(campaign)},
                                          {"Storing and showing", runner_common_flags, AT(runner)},
                                          {0}},
    .settings_size = sizeof(struct profile_flags),
    .most_operands = ANY_NUMBER,
    .run = profile,
};
