#include "collect/cluster/slurm.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

#include "collect/campaign/syntax/words.h"
#include "collect/client/call.h"
#include "collect/client/store_file.h"
#include "collect/cluster/queue.h"
#include "collect/cluster/shard_files.h"
#include "collect/cluster/submission.h"
#include "collect/process/interrupt.h"
#include "store/lib/exchange/spool.h"
#include "store/lib/system/message.h"
#include "store/lib/system/path.h"

/* Seconds. The controller is asked less and less often. */
#define FIRST_PAUSE 0.5
#define LONGEST_PAUSE 30.0
#define GATHER_PAUSE 120.0
#define CANCEL_PATIENCE 40.0
/* For a sign of life from shards that Slurm does not list, and that have not ended. */
#define SILENCE_PATIENCE 2.0

enum { USUAL_SHARDS = 16, SHARDS_LIMIT = 1000 };

struct array {
    struct request *request;
    struct slurm_flags flags;
    struct arena *arena;
    const char *folder;
    struct strings options;
    const char *job;       /* the one that is queued, as sbatch named it; or NULL */
    uint64_t earlier_runs; /* in its files, and gathered before the plan was made */
    bool warned;
};

/* Its tasks that wait or run. One that cannot be asked about is taken to be there. */
static size_t count_tasks(struct array *array)
{
    struct error error;
    size_t listed = 0;
    bool answered = queue_count(array->job, &listed, &error);
    if (listed)
        return listed;
    size_t writing = shard_files_count_writers(array->folder);
    if (answered && !writing)
        return 0;
    if (answered)
        error_write(&error, "squeue does not list it, but a shard still has its file locked in %s",
                    array->folder);
    if (!array->warned)
        message_warning("taking the job array %s to be under way: %s", array->job, error.message);
    array->warned = true;
    return MAX(writing, 1);
}

/* Runs have ids, so gathering twice stores nothing twice. */
static bool gather(struct array *array, struct error *error)
{
    struct arena *arena = array->arena;
    if (!store_file_follow(error))
        return false;
    if (store_file_name())
        array->request->flags.store = store_file_name();
    const char *store = array->request->flags.store;
    struct call append = {"pb-store", "append --quiet --set-aside", .store = store,
                          .files = shard_files_records(arena, array->folder),
                          .uninterruptible = true};
    strings_add(arena, &append.arguments, spool_refused_path(arena, store));
    return !append.files.count || call_run(&append, error) <= EXIT_BAD_NEWS;
}

/*
 * Files go only when Slurm and the shards agree that the array is over. Slurm may fail to show a
 * live one, and a shard that has ended may be requeued.
 */
static bool gather_and_tidy(struct array *array, struct error *error)
{
    bool is_queued = array->job && count_tasks(array);
    size_t unended = shard_files_count_unended(array->folder);
    if (!gather(array, error))
        return false;
    if (is_queued || !array->job)
        return true;
    shard_files_close_submission(array->folder);
    if (unended)
        message_note("%zu shard%s of the job array %s left the queue without ending properly, so "
                     "%s stays; all runs in it are stored",
                     unended, plural(unended), array->job, array->folder);
    else if (!shard_files_remove(array->folder))
        message_note("%s stays, for what shards said or what killed ones left; all runs in it are "
                     "stored",
                     array->folder);
    array->job = NULL;
    return true;
}

static size_t shard_count(const struct array *array)
{
    const struct campaign *campaign = array->request->campaign;
    size_t comparisons = 0,
           most = array->flags.shards > 0 ? (size_t)array->flags.shards : USUAL_SHARDS;
    for (size_t i = 0; i < campaign->pairings.count; i++)
        comparisons += i == 0 || campaign->pairings.items[i].benchmark !=
                                     campaign->pairings.items[i - 1].benchmark
                           ? campaign->pairings.items[i].sweep.count
                           : 0;
    return comparisons < most ? comparisons : most;
}

static bool submit(struct array *array, struct error *error)
{
    struct arena *arena = array->arena;
    size_t shards = shard_count(array);
    if (!shard_files_make_room(array->folder, error))
        return false;
    array->earlier_runs = shard_files_count_runs(array->folder);
    const char *script = slurm_write_script(array->request, array->folder, shards, error);
    if (!script || !submission_write(array->request, array->folder, error))
        return false;
    struct strbuf log = {0};
    strbuf_add_replacing(&log, array->folder, "%", "%%");
    /* Without --exclusive, shards and strangers would disturb each other. */
    struct strings words = STRINGS("--job-name=permbench", "--exclusive", "--open-mode=append");
    strings_add_format(arena, &words, "--array=1-%zu", shards);
    strings_add_format(arena, &words, "--output=%s/%%a.log", strbuf_finish(&log, arena));
    strings_add_all(arena, &words, &array->options);
    strings_add(arena, &words, script);
    array->job = queue_submit(arena, &words, error);
    if (!array->job) {
        shard_files_remove(array->folder);
        return false;
    }
    message_note("submitted the job array %s with %zu shard%s; Ctrl-C cancels it, and any other "
                 "end leaves it to the same command",
                 array->job, shards, plural(shards));
    return shard_files_write_job(array->folder, array->job, shards, error);
}

static void cancel(struct array *array)
{
    struct error error;
    message_note("cancelling the job array %s", array->job);
    if (!queue_cancel(array->job, &error))
        message_warning("%s", error.message);
    interrupt_acknowledge();
    for (double deadline = clock_seconds() + CANCEL_PATIENCE;
         count_tasks(array) && !interrupt_pending() && clock_seconds() < deadline;)
        interrupt_sleep(FIRST_PAUSE);
}

static size_t await_sign_of_tasks(struct array *array)
{
    double deadline = clock_seconds() + SILENCE_PATIENCE;
    size_t tasks;
    while (!(tasks = count_tasks(array)) && shard_files_count_unended(array->folder) &&
           !interrupt_signal() && clock_seconds() < deadline)
        interrupt_sleep(FIRST_PAUSE);
    return tasks;
}

static bool follow(struct array *array, uint64_t missing, struct error *error)
{
    double began = clock_seconds(), gathered = began;
    uint64_t shown = UINT64_MAX;
    for (size_t tasks; !interrupt_signal() && (tasks = await_sign_of_tasks(array));) {
        uint64_t made = shard_files_count_runs(array->folder) - array->earlier_runs;
        char line[128];
        snprintf(line, sizeof line, "job array %.40s: %ju/%ju runs, %zu shard%s left", array->job,
                 (uintmax_t)made, (uintmax_t)missing, tasks, plural(tasks));
        if (!array->request->flags.quiet && isatty(STDERR_FILENO))
            message_status(line);
        else if (!array->request->flags.quiet && made != shown)
            message_note("%s", line);
        shown = made;
        if (clock_seconds() - gathered > GATHER_PAUSE) {
            if (!gather(array, error))
                return false;
            gathered = clock_seconds();
        }
        interrupt_sleep(fmin(fmax((clock_seconds() - began) / 10, FIRST_PAUSE), LONGEST_PAUSE));
    }
    message_status(NULL);
    return true;
}

static void explain_shortfall(struct array *array, uint64_t missing)
{
    if (shard_files_count_runs(array->folder) - array->earlier_runs >= missing)
        return;
    const char *last_words = shard_files_last_words(array->arena, array->folder);
    if (last_words)
        message_note("a shard's log ends with an error; %s", last_words);
}

static enum runner_ending have_runs_made(struct array *array, uint64_t missing, struct error *error)
{
    if (array->job)
        message_note("attaching to the job array %s", array->job);
    else if (!missing)
        return RUNNER_FINISHED;
    else if (!submit(array, error))
        return RUNNER_FAILED;
    if (!array->flags.detach && !follow(array, missing, error))
        return RUNNER_FAILED;
    if (interrupt_signal() == SIGINT) {
        cancel(array);
    } else if (array->flags.detach || interrupt_signal()) {
        message_note(
            "detached from the job array %s; the same command attaches again and gathers its runs",
            array->job);
        return RUNNER_DETACHED;
    }
    if (!interrupt_signal())
        explain_shortfall(array, missing);
    return gather_and_tidy(array, error) ? RUNNER_FINISHED : RUNNER_FAILED;
}

static bool read_flags(struct array *array, struct error *error)
{
    const struct request *request = array->request;
    const struct slurm_flags *flags = &array->flags;
    if (request->campaign->shards || text_equal(request->flags.store, "-") || flags->shards == 0 ||
        flags->shards > SHARDS_LIMIT)
        return error_set(
            error, "--slurm needs a store, makes its own shards, and takes --shards from 1 to %d",
            SHARDS_LIMIT);
    if (!words_split(array->arena, flags->options, &array->options, NULL, error))
        return error_prefix(error, "--slurm: ");
    FOR_EACH (option, &array->options)
        if (text_after(*option, "--chdir") || text_after(*option, "-D"))
            message_warning("--slurm: %s does not move the commands, which run where they would "
                            "without Slurm; to move them, set cwd in the campaign",
                            *option);
    return true;
}

static bool has_new_goal(const struct runner_flags *flags, struct likeness likeness)
{
    return (flags->fresh || flags->more > 0) && !likeness.same_goal;
}

/* The array that is under way goes on as it was submitted, so nothing may disturb it. */
static void join_queued_array(struct array *array, struct likeness likeness)
{
    struct request *request = array->request;
    bool is_edited = request->campaign->text && !likeness.same_text;
    if (likeness.exists &&
        (is_edited || !likeness.same_work || has_new_goal(&request->flags, likeness)))
        message_warning("the job array %s was submitted with another %s, and measures what was "
                        "asked for then; this only gathers its runs, so run it again afterwards",
                        array->job, is_edited ? "text of the campaign file" : "command");
    request->is_set_up = true;
    request->flags.fresh = false;
}

/* The command that submitted the array has come back for its runs, which have met its goal. */
static void conclude_ended_array(struct array *array, const char *job)
{
    struct runner_flags *flags = &array->request->flags;
    array->request->is_set_up = true;
    if (!flags->fresh && flags->more <= 0)
        return;
    message_note("the job array %s has ended, and its runs are gathered; from now on, %s would "
                 "submit another",
                 job, flags->fresh ? "--fresh" : "--more");
    flags->fresh = false;
    flags->more = flags->more > 0 ? 0 : flags->more;
}

static bool take_over_earlier_array(struct array *array, struct error *error)
{
    struct arena *arena = array->arena;
    if (!path_find_program(arena, "sbatch", NULL, NULL) ||
        !path_find_program(arena, "squeue", NULL, NULL))
        return error_set(
            error,
            "--slurm: sbatch or squeue is not in the PATH; run this on a node of the cluster");
    const char *job = array->job = shard_files_read_job(arena, array->folder);
    struct likeness likeness = submission_compare(array->request, array->folder);
    if (!gather_and_tidy(array, error))
        return false;
    array->earlier_runs = shard_files_count_runs(array->folder);
    if (array->job)
        join_queued_array(array, likeness);
    else if (job && likeness.same_work && !has_new_goal(&array->request->flags, likeness))
        conclude_ended_array(array, job);
    return true;
}

static const char *folder_of(const struct request *request)
{
    struct arena *arena = request->invocation->arena;
    return path_absolute(arena, arena_format(arena, "%s.slurm", request->flags.store));
}

static bool has_setup_or_teardown(const struct campaign *campaign)
{
    FOR_EACH (pairing, &campaign->pairings)
        if (pairing->settings.hooks[HOOK_SETUP].command.words.count ||
            pairing->settings.hooks[HOOK_TEARDOWN].command.words.count)
            return true;
    return campaign->source != NULL;
}

bool slurm_check_undisturbed(const struct request *request, struct error *error)
{
    if (request->flags.dry_run || request->flags.no_setup ||
        !has_setup_or_teardown(request->campaign))
        return true;
    const char *folder = folder_of(request);
    const char *job = shard_files_read_job(request->invocation->arena, folder);
    struct likeness likeness = submission_compare(request, folder);
    if (!job || !(likeness.same_work || likeness.same_text))
        return true;
    size_t tasks = 0;
    struct error unanswered;
    queue_count(job, &tasks, &unanswered);
    return (!tasks && !shard_files_count_writers(folder)) ||
           error_set(error,
                     "the job array %s is measuring this campaign, and setup or teardown would "
                     "disturb it; attach to it with --slurm, or add --no-setup",
                     job);
}

int slurm_run(struct request *request, const struct slurm_flags *flags, struct error *error)
{
    struct array array = {.request = request,
                          .flags = *flags,
                          .arena = request->invocation->arena,
                          .folder = folder_of(request)};
    request->elsewhere = true;
    if (!read_flags(&array, error))
        return EXIT_NOT_DONE;
    if (request->flags.dry_run)
        return runner_run(request, error);
    if (!take_over_earlier_array(&array, error))
        return EXIT_NOT_DONE;

    struct runner *runner = runner_new(request);
    const struct plan *plan =
        runner_prepare(runner, error) ? runner_hand_over(runner, error) : NULL;
    enum runner_ending ending = plan ? have_runs_made(&array, plan->total, error) : RUNNER_FAILED;
    if (ending == RUNNER_FINISHED && !runner_count_again(runner, error))
        ending = RUNNER_FAILED;
    if (array.job)
        runner_put_off_teardown(runner);
    return runner_end(runner, ending, error);
}
