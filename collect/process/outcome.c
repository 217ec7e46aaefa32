#include "collect/process/outcome.h"

#include <errno.h>
#include <sys/wait.h>

#include "store/lib/notation/scale.h"

/* Helpers that a script calls may lack the preload, as long as they do little of the work. */
#define UNLOADED_SHARE_LIMIT 0.1
/* A wait for us is noted from this many seconds, and this share of the run. */
#define HELD_UP_LEAST 0.001
#define HELD_UP_LEAST_SHARE 0.01

static const char *why_not_started(const struct spawn_reply *reply, const struct spawner *spawner,
                                   const struct job *job, struct arena *arena)
{
    const char *cause = strerror(reply->failure);
    switch (reply->failed_step) {
    case STEP_FOLDER:
        return arena_format(arena, "cannot enter %s: %s", job->cwd, cause);
    case STEP_INPUT:
        return arena_format(arena, "cannot open the input %s: %s",
                            job->input ? job->input : "/dev/null", cause);
    case STEP_CPUS:
        if (job->launcher && reply->failure == EINVAL)
            cause = "the launcher has bound a rank to others; remove cpus, or change the binding";
        return arena_format(arena, "cannot run on the CPUs %s: %s", job->cpus, cause);
    case STEP_TRACE:
        return arena_format(arena, "cannot trace %s: %s", spawner->program, cause);
    default:
        return arena_format(arena, "cannot start %s: %s", spawner->program, cause);
    }
}

static const char *signal_name(int number, struct arena *arena)
{
    const char *name = sigabbrev_np(number);
    return name ? arena_format(arena, "SIG%s (signal %d)", name, number)
                : arena_format(arena, "signal %d", number);
}

static void read_ending(struct run *run, int status, const char *who, struct arena *arena)
{
    run->status = status ? STATUS_FAILED : STATUS_OK;
    if (WIFEXITED(status)) {
        run->exit_code = WEXITSTATUS(status);
        run->reason =
            status ? arena_format(arena, "%sexit code %d", who, (int)run->exit_code) : NULL;
        return;
    }
    run->signal = WTERMSIG(status);
    run->reason = arena_format(arena, "%skilled by %s", who, signal_name(run->signal, arena));
}

static void read_ranks_ending(struct outcome *outcome, const struct spawner *spawner,
                              const struct job *job, struct arena *arena)
{
    const struct ranks *ranks = &spawner->ranks;
    struct run *run = &outcome->run;
    outcome->lost_ranks = ranks->total.stopped || (int64_t)ranks->count != job->launcher->ranks;
    if (ranks->total.status) {
        read_ending(run, ranks->total.status, "a rank: ", arena);
    } else if (ranks->excused_status) {
        read_ending(run, ranks->excused_status, "a rank: ", arena);
        if (outcome->lost_ranks)
            run->reason = arena_format(
                arena, "%s, which ok_exit allows, but another rank did not run to its end",
                run->reason);
    } else {
        read_ending(run, spawner->reply.status, "the launcher: ", arena);
    }
}

static const struct spawn_reply *figures_of(const struct spawner *spawner)
{
    return spawner->launched ? &spawner->ranks.total : &spawner->reply;
}

static const char *spawner_fault(const struct spawner *spawner, struct arena *arena)
{
    if (!spawner->broken)
        return spawner->reply.spawner_suspended ? "the command's parent, pb-spawner, was stopped"
                                                : NULL;
    if (spawner->guard.status <= EXIT_SIGNALLED)
        return "the command's parent, pb-spawner, ended early";
    return arena_format(arena, "the command's parent, pb-spawner, was killed by %s",
                        signal_name(spawner->guard.status - EXIT_SIGNALLED, arena));
}

static void read_disturbances(struct outcome *outcome, const struct spawner *spawner,
                              struct arena *arena)
{
    const struct spawn_reply *reply = &spawner->reply, *figures = figures_of(spawner);
    if (reply->command_suspended || figures->command_suspended)
        outcome->suspension = "the command was suspended";
    outcome->spawner_fault = spawner_fault(spawner, arena);
    outcome->child_suspended = reply->orphan_suspended || figures->orphan_suspended;
    outcome->spawner_signalled = reply->spawner_signal && !reply->signal_was_own;
    if (reply->spawner_signal)
        pairs_set(arena, &outcome->run.notes, PARENT_SIGNAL_NOTE,
                  arena_format(arena, "the command's parent got %s, and ignored it",
                               signal_name(reply->spawner_signal, arena)));
}

void outcome_read(struct outcome *outcome, const struct spawner *spawner, const struct job *job,
                  struct arena *arena)
{
    const struct spawn_reply *reply = &spawner->reply, *figures = figures_of(spawner);
    struct run *run = &outcome->run;
    *outcome = (struct outcome){.run = run_blank(),
                                .interrupted = reply->stopped,
                                .err_tail = "",
                                .untraceable = figures->failed_step == STEP_TRACE,
                                .is_direct = !figures->wrappers};
    read_disturbances(outcome, spawner, arena);
    run->start = spawner->broken ? MOMENT_UNKNOWN : reply->start_us;
    if (spawner->broken) {
        run->status = STATUS_FAILED;
        run->reason = outcome->spawner_fault;
    } else if (reply->failed_step || figures->failed_step) {
        run->status = STATUS_FAILED;
        run->reason = why_not_started(reply->failed_step ? reply : figures, spawner, job, arena);
    } else if (reply->timed_out) {
        struct strbuf reason = {0};
        strbuf_add(&reason, "timed out after ");
        strbuf_add_quantity(&reason, job->timeout, "s");
        run->status = STATUS_TIMEOUT;
        run->reason = strbuf_finish(&reason, arena);
    } else if (spawner->launched) {
        read_ranks_ending(outcome, spawner, job, arena);
    } else {
        read_ending(run, reply->status, "", arena);
    }
    if ((double)figures->unloaded_ns > UNLOADED_SHARE_LIMIT * (double)figures->traced_ns)
        outcome->preload_fault =
            arena_format(arena,
                         "the preload %s was not loaded by %s: a wrapper drops LD_PRELOAD, or the "
                         "program is static or setuid",
                         strings_join(arena, &job->preloads, " or "), figures->unloaded_program);
}

void outcome_read_output(struct outcome *outcome, struct spawner *spawner, struct arena *arena)
{
    struct run *run = &outcome->run;
    run->out = capture_output(&spawner->captures[CHANNEL_OUT], arena);
    run->err = capture_output(&spawner->captures[CHANNEL_ERR], arena);
    if (run->status != STATUS_OK)
        outcome->err_tail = capture_tail(&spawner->captures[CHANNEL_ERR], arena);
}

void outcome_note_held_up(struct outcome *outcome, double seconds, struct arena *arena)
{
    const struct metric *wall = metrics_find(&outcome->run.results.metrics, "wall_time");
    if (!wall || seconds < HELD_UP_LEAST || seconds < HELD_UP_LEAST_SHARE * wall->value)
        return;
    struct strbuf note = {0};
    strbuf_add(&note, "its output waited in a full pipe for up to ");
    strbuf_add_quantity(&note, seconds, "s");
    pairs_set(arena, &outcome->run.notes, HELD_UP_NOTE, strbuf_finish(&note, arena));
}

static void set_bytes(struct outcome *outcome, struct arena *arena, const char *metric,
                      int64_t bytes)
{
    if (bytes > 0)
        metrics_set(arena, &outcome->run.results.metrics, metric, (double)bytes);
}

static void measure_memory(struct outcome *outcome, const struct spawner *spawner,
                           const struct memory_probe *memory, struct arena *arena)
{
    const struct spawn_reply *figures = figures_of(spawner);
    int64_t peak = figures->exit_peak ? figures->exit_peak : figures->usage.peak_rss;
    if (spawner->launched) {
        set_bytes(outcome, arena, "peak_rss", peak);
        set_bytes(outcome, arena, "tree_peak_rss", spawner->ranks.peak_sum);
        return;
    }
    /* A sample may have seen a process that nobody waited for. */
    peak = memory->peak > peak ? memory->peak : peak;
    struct process_memory highest =
        figures->exit_rss > memory->highest.rss
            ? (struct process_memory){0, figures->exit_rss, figures->exit_rss_file}
            : memory->highest;
    set_bytes(outcome, arena, "peak_rss", peak);
    set_bytes(outcome, arena, "rss_at_peak", highest.rss);
    if (highest.rss && highest.rss_file >= 0)
        metrics_set(arena, &outcome->run.results.metrics, "rss_file_at_peak",
                    (double)highest.rss_file);
    set_bytes(outcome, arena, "tree_peak_rss", memory->tree_peak > peak ? memory->tree_peak : peak);
    set_bytes(outcome, arena, "tree_peak_pss", memory->tree_peak_pss);
    memory_probe_store(memory, "rss", arena, &outcome->run.results);
}

void outcome_measure(struct outcome *outcome, const struct spawner *spawner, const struct job *job,
                     const struct memory_probe *memory, struct waiting_probe *waiting,
                     const struct counters *counters, struct arena *arena)
{
    const struct spawn_reply *figures = figures_of(spawner);
    const struct usage *usage = &figures->usage;
    struct run *run = &outcome->run;
    struct metrics *metrics = &run->results.metrics;
    if (job->launcher && (int64_t)spawner->ranks.count != job->launcher->ranks) {
        if (run->status == STATUS_OK) {
            run->status = STATUS_INVALID;
            run->reason = arena_format(arena,
                                       "%zu of %jd ranks reported their figures; the launcher must "
                                       "start each and pass on its standard error",
                                       spawner->ranks.count, (intmax_t)job->launcher->ranks);
        }
        return;
    }
    if (spawner->broken || spawner->reply.failed_step || figures->failed_step)
        return;
    metrics_set(arena, metrics, "wall_time", (double)figures->wall_ns / 1e9);
    metrics_set(arena, metrics, "cpu_time", (double)(usage->user_us + usage->system_us) / 1e6);
    metrics_set(arena, metrics, "user_time", (double)usage->user_us / 1e6);
    metrics_set(arena, metrics, "system_time", (double)usage->system_us / 1e6);
    measure_memory(outcome, spawner, memory, arena);
    metrics_set(arena, metrics, "minor_faults", (double)usage->minor_faults);
    metrics_set(arena, metrics, "major_faults", (double)usage->major_faults);
    metrics_set(arena, metrics, "voluntary_switches", (double)usage->voluntary_switches);
    metrics_set(arena, metrics, "involuntary_switches", (double)usage->involuntary_switches);
    if (figures->queueing.known)
        metrics_set(arena, metrics, "net_wall_time",
                    (double)(figures->wall_ns - waiting_probe_lost_ns(waiting, figures)) / 1e9);
    counters_report(counters, figures->events, arena, &run->results, &run->notes);
    if (spawner->reply.left_behind && !spawner->launched)
        pairs_set(arena, &run->notes, LEFT_BEHIND_NOTE,
                  "processes that were still running were ended");
}
