/* The middle of an attempt: the command runs under its probes, and its outcome becomes the run. */
#include "collect/run/attempt.h"
#include "store/lib/system/message.h"

/* Keeping more of a stream than this while it comes would slow the command. */
enum { KEPT_AT_ONCE = 1024 * 1024 };

static void hear(void *context, enum channel channel, const char *bytes, size_t size)
{
    struct attempt *attempt = context;
    const struct observers *observers = &attempt->rig->observers;
    parser_hear(attempt->parser, channel, bytes, size);
    for (size_t i = 0; i < observers->count; i++)
        if (observers->items[i].hear)
            observers->items[i].hear(observers->items[i].context, channel, bytes, size);
}

static bool is_heard(const struct attempt *attempt)
{
    const struct observers *observers = &attempt->rig->observers;
    for (size_t i = 0; i < observers->count; i++)
        if (observers->items[i].hear)
            return true;
    return !parse_settings_are_empty(&attempt->trial.settings.parse);
}

/* A warm-up defers its output like the runs, only to make the deferral's pages ready for them. */
static struct listening listening_for(struct attempt *attempt)
{
    uint64_t keep = attempt->trial.settings.output_limit;
    bool is_run = attempt->kind == ATTEMPT_RUN;
    return (struct listening){.keep = is_run ? keep : 0,
                              .show = attempt->rig->hooks->show_output,
                              .deferred = is_heard(attempt) || keep > KEPT_AT_ONCE,
                              .hear = is_run ? hear : NULL,
                              .context = attempt};
}

static void take_proof(struct rig *rig, size_t point, const struct outcome *outcome)
{
    static bool warned;
    struct build *build = builds_of(rig->builds, point);
    const char *fault = outcome->preload_fault;
    if (outcome->untraceable && !warned)
        message_warning(
            "this system allows no ptrace, so it is not proved that wrappers pass the preloads on");
    warned |= outcome->untraceable;
    build->proved =
        outcome->untraceable || (outcome->is_direct && outcome->run.status == STATUS_OK && !fault);
    rig->traits[point].lacks_preload = fault != NULL;
    if (fault && !text_equal(fault, build->preload_fault))
        build->preload_fault = arena_text(rig->builds->arena, fault);
}

/* Nothing shows who stopped a process. Where it happens in every attempt, the benchmark did. */
static void judge_stopped_child(struct attempt *attempt)
{
    struct trial *trial = &attempt->trial;
    bool *is_own_work = &attempt->rig->traits[trial->point].stops_processes;
    *is_own_work |= attempt->number == ATTEMPT_LIMIT && !attempt->disturbance;
    if (*is_own_work)
        pairs_set(trial->arena, &trial->run.notes, STOPPED_PROCESSES_NOTE,
                  "a process was stopped during the run, which seems to be part of the work");
    else
        attempt_disturb(attempt, "a process of the benchmark was suspended", STATUS_INVALID);
}

static void take_outcome(struct attempt *attempt, const struct outcome *outcome)
{
    struct run *run = &attempt->trial.run;
    const struct run *ended = &outcome->run;
    bool excused = ended->status == STATUS_FAILED && ended->exit_code != NUMBER_UNKNOWN &&
                   !outcome->lost_ranks && attempt->trial.settings.ok_exit[ended->exit_code];
    run->status = excused ? STATUS_OK : ended->status;
    run->reason = excused ? NULL : ended->reason;
    run->start = ended->start;
    run->exit_code = ended->exit_code;
    run->signal = ended->signal;
    run->notes = ended->notes;
    if (run->role == ROLE_TIMED)
        run->results = ended->results;
    attempt->interrupted = outcome->interrupted;
    attempt->spawner_signalled = outcome->spawner_signalled;
    attempt_disturb(attempt, outcome->suspension, STATUS_INVALID);
    attempt_disturb(attempt, outcome->spawner_fault, STATUS_FAILED);
    if (outcome->child_suspended)
        judge_stopped_child(attempt);
}

static bool take_output(struct attempt *attempt, size_t seat, struct outcome *outcome,
                        struct error *error)
{
    struct trial *trial = &attempt->trial;
    if (trial->run.status != STATUS_OK || attempt->interrupted || attempt->disturbance)
        attempt_abandon(attempt);
    bool done =
        supervisor_finish_run(attempt->rig->hooks->supervisor, seat, trial->arena, outcome, error);
    trial->run.out = outcome->run.out;
    trial->run.err = outcome->run.err;
    trial->err_tail = outcome->err_tail;
    return done;
}

static void check_preloads(const struct rig *rig, struct trial *trial)
{
    const char *fault = server_preload_fault(rig->server);
    if (rig->traits[trial->point].lacks_preload)
        fault = builds_of(rig->builds, trial->point)->preload_fault;
    if (fault && trial->run.status == STATUS_OK) {
        trial->run.status = STATUS_INVALID;
        trial->run.reason = arena_text(trial->arena, fault);
    }
}

static bool is_timed(const struct attempt *attempt)
{
    return attempt->rig->role == ROLE_TIMED && attempt->kind == ATTEMPT_RUN;
}

static struct probes probes_of(const struct attempt *attempt)
{
    const struct rig *rig = attempt->rig;
    if (!is_timed(attempt))
        return (struct probes){0};
    return rig->probes[attempt->trial.pairing - rig->campaign->pairings.items];
}

static struct timed_run begin_measuring(struct attempt *attempt)
{
    struct rig *rig = attempt->rig;
    struct trial *trial = &attempt->trial;
    const struct settings *settings = &trial->settings;
    bool timed = is_timed(attempt);
    struct probes probes = probes_of(attempt);
    struct timed_run run = {
        .job = &trial->jobs.command,
        .measuring = {.counters = probes.counters,
                      .interval = settings->interval,
                      .pss = timed && settings->pss,
                      .traced = attempt->proving || (timed && settings->stop_at_exit)},
        .listening = listening_for(attempt),
        .outcome = {.run = run_blank(), .err_tail = ""}};
    if (rig->hooks->verbose)
        message_note("%s%s", attempt->kind == ATTEMPT_RUN ? "" : "warm-up: ",
                     job_command_line(trial->arena, run.job));
    attempt->parser = timed ? parser_start(&settings->parse) : NULL;
    if (probes.monitors)
        monitors_follow(
            probes.monitors, supervisor_timed_root(rig->hooks->supervisor),
            job_variable(trial->arena, jobs_measured(&trial->jobs), "CUDA_VISIBLE_DEVICES"));
    monitors_start(probes.monitors);
    run.measuring.server = server_begin_run(rig->server, settings->interval);
    return run;
}

static void end_measuring(struct attempt *attempt, const struct outcome *outcome)
{
    struct trial *trial = &attempt->trial;
    struct monitors *monitors = probes_of(attempt).monitors;
    take_outcome(attempt, outcome);
    server_end_run(attempt->rig->server, trial, &attempt->failure);
    monitors_stop(monitors);
    monitors_report(monitors, trial->arena, &trial->run);
}

bool attempts_measure(struct attempt *attempts, size_t count, struct error *error)
{
    struct rig *rig = attempts->rig;
    struct timed_run runs[DUET_SIZE];
    for (size_t i = 0; i < count; i++)
        runs[i] = begin_measuring(&attempts[i]);
    bool done =
        supervisor_measure(rig->hooks->supervisor, attempts->trial.arena, runs, count, error);
    for (size_t i = 0; i < count; i++)
        end_measuring(&attempts[i], &runs[i].outcome);
    for (size_t i = 0; done && i < count; i++) {
        struct trial *trial = &attempts[i].trial;
        if (!take_output(&attempts[i], i, &runs[i].outcome, error))
            return false;
        if (attempts[i].proving && !runs[i].outcome.interrupted)
            take_proof(rig, trial->point, &runs[i].outcome);
        check_preloads(rig, trial);
    }
    return done;
}
