#include "collect/run/runner.h"

#include <math.h>

#include "collect/client/campaign_lock.h"
#include "collect/client/store_file.h"
#include "collect/display/closing.h"
#include "collect/display/warnings.h"
#include "collect/fingerprint/runnable.h"
#include "collect/plan/batch.h"
#include "collect/plan/file_sizes.h"
#include "collect/plan/precision.h"
#include "collect/probe/machine.h"
#include "collect/process/interrupt.h"
#include "collect/run/overlap.h"
#include "collect/run/preview.h"
#include "collect/run/rounds.h"
#include "collect/source/facts.h"
#include "collect/source/work_tree.h"
#include "store/lib/system/message.h"

/* It owns the parts, and hands each only those that it uses. */
struct runner {
    const struct request *request;
    struct arena *arena;
    struct precision precision;
    double deadline;
    bool prepared, owes_teardown;

    struct builds builds;
    struct hooks hooks;
    struct probes *probes;
    struct overlap *overlap;
    struct rig rig;
    struct resuming resuming;
    struct counts counts;
    struct plan plan;
    uint64_t seed;
    struct batch batch;
    struct sink *sink;
    struct lineups references;
    struct rounds rounds;
};

static struct goal goal_of(const struct runner *runner)
{
    const struct request *request = runner->request;
    const struct runner_flags *flags = &request->flags;
    bool has_number = request->role == ROLE_TIMED && !request->steering;
    return (struct goal){.role = request->role,
                         .runs = has_number ? runner->precision.first_runs : 1,
                         .more = flags->more,
                         .fresh = flags->fresh,
                         .retry_failed = flags->retry_failed,
                         .judged = request->steering != NULL,
                         .host = flags->any_host || request->elsewhere ? NULL : runner->rig.host};
}

struct runner *runner_new(const struct request *request)
{
    const struct campaign *campaign = request->campaign;
    const struct runner_flags *flags = &request->flags;
    const char *store = text_equal(flags->store, "-") ? NULL : flags->store;
    struct arena *arena = request->invocation->arena;
    struct runner *runner = arena_new(arena, 1, sizeof *runner);
    *runner = (struct runner){
        .request = request,
        .arena = arena,
        .precision =
            precision_asked(campaign, flags->precision, flags->max_runs, request->runs_given),
        .deadline = flags->budget >= 0 ? clock_seconds() + flags->budget : INFINITY,
        .builds = {.campaign = campaign, .arena = arena, .lenient = flags->dry_run, .store = store},
        .hooks = {.campaign = campaign,
                  .arena = arena,
                  .verbose = flags->verbose,
                  .show_output = flags->show_output},
        .probes = arena_new(arena, campaign->pairings.count, sizeof *runner->probes),
        .overlap = overlap_new(arena),
        .counts = counts_new(campaign, &runner->builds, arena),
        .seed = random_seed()};
    runner->rig =
        (struct rig){.campaign = campaign,
                     .builds = &runner->builds,
                     .hooks = &runner->hooks,
                     .server = server_new(&runner->hooks),
                     .probes = runner->probes,
                     .traits = arena_new(arena, campaign->point_count, sizeof *runner->rig.traits),
                     .role = request->role,
                     .host = machine_host(arena)};
    /* This comes first, so that the subcommand's observers see each run as it will be stored. */
    *list_add(arena, &runner->rig.observers) = overlap_observer(runner->overlap);
    for (size_t i = 0; i < request->observers.count; i++)
        *list_add(arena, &runner->rig.observers) = request->observers.items[i];
    runner->resuming = (struct resuming){.goal = goal_of(runner),
                                         .store = store,
                                         .tally_file = flags->counted,
                                         .made_file = flags->made};
    for (size_t i = 0; i < campaign->warnings.count; i++)
        message_warning("%s", campaign->warnings.items[i]);
    return runner;
}

static bool make_plan(struct runner *runner, const struct resuming *resuming, struct error *error)
{
    if (!resume_count(&runner->counts, resuming, error))
        return false;
    plan_make(&runner->plan, &runner->counts, resuming->goal);
    for (size_t point = 0; point < runner->plan.campaign->point_count; point++)
        if (hooks_setup_failure(&runner->hooks, point))
            plan_set_missing(&runner->plan, point, 1);
    plan_match_references(&runner->plan);
    return true;
}

static bool setup_failed(void *hooks, size_t point)
{
    return hooks_setup_failure(hooks, point);
}

static void choose_counters(struct runner *runner)
{
    if (runner->request->role == ROLE_TIMED)
        runner->resuming.events =
            probes_choose_counters(runner->probes, runner->request->campaign, runner->arena);
}

static bool has_setup(const struct campaign *campaign)
{
    if (campaign->source)
        return true;
    for (size_t i = 0; i < campaign->pairings.count; i++)
        if (campaign->pairings.items[i].settings.hooks[HOOK_SETUP].command.words.count)
            return true;
    return false;
}

static bool take_store(struct runner *runner, const char *store, struct error *error)
{
    const struct campaign *campaign = runner->request->campaign;
    if (!sink_check(runner->arena, store, error) ||
        !campaign_lock(campaign, store, runner->arena, error))
        return false;
    /* This refuses a file that is no store before a long setup. */
    return !has_setup(campaign) || units_enter_store(&runner->counts.units, store, error);
}

static bool build_work_tree(struct runner *runner, struct error *error)
{
    const struct campaign *campaign = runner->request->campaign;
    const struct runner_flags *flags = &runner->request->flags;
    bool is_used = false;
    for (size_t i = 0; campaign->source && i < campaign->pairings.count; i++)
        is_used |= campaign->pairings.items[i].tree == campaign->source->work_tree;
    if (!is_used || flags->no_setup || runner->request->is_set_up)
        return true;
    return work_tree_build(campaign->source->work_tree, campaign->source, runner_loudness(flags),
                           runner->arena, error);
}

static bool set_up(struct runner *runner, struct error *error)
{
    const struct request *request = runner->request;
    if (!interrupt_catch(error) || !build_work_tree(runner, error))
        return false;
    runner->hooks.supervisor = supervisor_open(runner->arena, error);
    if (!runner->hooks.supervisor)
        return false;
    choose_counters(runner);
    pid_t root = supervisor_timed_root(runner->hooks.supervisor);
    bool monitored = request->role == ROLE_TIMED && !request->elsewhere;
    if (monitored &&
        !probes_open_monitors(runner->probes, request->campaign, root, runner->arena, error))
        return false;
    runner->owes_teardown = !request->flags.no_setup;
    if (!request->flags.no_setup && !request->is_set_up && !hooks_set_up(&runner->hooks, error))
        return false;
    file_sizes_survey(request->campaign, &runner->rig.found_files);
    return true;
}

static bool add_facts(struct runner *runner, struct error *error)
{
    struct found_facts facts = {0};
    if (!facts_find(&facts, runner->request->campaign, runner->hooks.supervisor, runner->arena,
                    error))
        return false;
    for (size_t i = 0; i < facts.warnings.count; i++)
        message_warning("%s", facts.warnings.items[i]);
    runner->batch.facts = facts.texts;
    return true;
}

static bool begin_batch(struct runner *runner, struct error *error)
{
    const struct request *request = runner->request;
    runner->batch = batch_describe(&runner->plan, &request->invocation->words, runner->rig.host,
                                   runner->seed, runner->arena);
    runner->rig.batch = runner->batch.id;
    if (!add_facts(runner, error))
        return false;
    runner->sink = sink_open(runner->arena, request->flags.store, error);
    if (!runner->sink || !sink_add_batch(runner->sink, &runner->batch, error))
        return false;
    if (!sink_commit_first(runner->sink, error))
        return false;
    /* A store that the commit has just made can only now be claimed under all its names. */
    return text_equal(request->flags.store, "-") ||
           campaign_lock(request->campaign, request->flags.store, runner->arena, error);
}

bool runner_prepare(struct runner *runner, struct error *error)
{
    const struct request *request = runner->request;
    const char *store = runner->resuming.store;
    if (!request_check(request, error) || !requires_check(request->campaign, error))
        return false;
    if (store && !take_store(runner, store, error))
        return false;
    if (!set_up(runner, error) || interrupt_signal())
        return false;
    /* Only now, since setup may build the programs. */
    if (!builds_find(&runner->builds, setup_failed, &runner->hooks, error))
        return false;
    if (store && !sink_recover(runner->arena, store, error))
        return false;
    if (!make_plan(runner, &runner->resuming, error) || interrupt_signal())
        return false;
    runner->prepared = begin_batch(runner, error);
    bool may_need_more = runner->precision.share > 0 && request->campaign->point_count;
    bool is_plan_final = !request->steering && (runner->plan.total || !may_need_more);
    if (runner->prepared && !request->flags.quiet && is_plan_final)
        preview_announce(&runner->plan, request->flags.store);
    return runner->prepared;
}

const struct plan *runner_hand_over(struct runner *runner, struct error *error)
{
    /* The other machines would not know of it, and measure all the same. */
    for (size_t point = 0; point < runner->plan.campaign->point_count; point++) {
        const struct failure *failure = hooks_setup_failure(&runner->hooks, point);
        if (!failure)
            continue;
        failure_print(campaign_pairing(runner->plan.campaign, point)->benchmark->name, failure);
        error_write(error, "nothing is submitted while a setup fails; mend it, or leave its "
                           "benchmark out with --where");
        return NULL;
    }
    return sink_commit(runner->sink, error) ? &runner->plan : NULL;
}

void runner_put_off_teardown(struct runner *runner)
{
    runner->owes_teardown = false;
}

bool runner_count_again(struct runner *runner, struct error *error)
{
    struct resuming after = runner->resuming;
    after.store = store_file_name();
    after.quiet = true;
    after.goal.fresh = after.goal.retry_failed = false;
    after.goal.more = after.goal.more >= 0 ? 0 : after.goal.more;
    return make_plan(runner, &after, error);
}

static bool reach_goal(struct runner *runner, struct rounds *rounds, struct error *error)
{
    do {
        if (!rounds_run(rounds, error))
            return false;
        if (runner->precision.share <= 0 || rounds->stopping || interrupt_signal())
            return true;
        if (!sink_commit(runner->sink, error) ||
            !precision_raise_goals(&runner->precision, &runner->plan, store_file_name(), error))
            return interrupt_signal();
    } while (runner->plan.total);
    return true;
}

static bool follow_steering(struct runner *runner, struct rounds *rounds, struct error *error)
{
    const struct steering *steering = runner->request->steering;
    rounds->lineups = steering->lineups;
    rounds->duet = steering->duet;
    /* A setup that builds both sides must not use the budget up. */
    rounds->deadline = clock_seconds() + runner->request->flags.budget;
    while (!rounds->stopping && !interrupt_signal()) {
        if (!steering->plan(steering->context, rounds, error))
            return interrupt_signal();
        if (!runner->plan.total)
            break;
        if (!rounds_run(rounds, error))
            return false;
    }
    return true;
}

static bool measure(struct runner *runner, struct error *error)
{
    const struct request *request = runner->request;
    const struct runner_flags *flags = &request->flags;
    struct rounds *rounds = &runner->rounds;
    if (!runner->plan.total && runner->precision.share <= 0 && !request->steering)
        return true;
    /* Pairs are made for busy machines. */
    if (runner->plan.total && request->role == ROLE_TIMED && !request->steering &&
        !request->campaign->reference)
        warn_about_machine(&runner->batch.machine);
    *rounds = (struct rounds){.rig = &runner->rig,
                              .plan = &runner->plan,
                              .sink = runner->sink,
                              .rebuilds = {.counts = &runner->counts,
                                           .resuming = runner->resuming,
                                           .sink = runner->sink,
                                           .batch = &runner->batch,
                                           .quiet = flags->quiet},
                              .order = order_new(request->campaign, runner->seed, runner->arena),
                              .deadline = runner->deadline,
                              .fail_fast = flags->fail_fast};
    if (request->campaign->reference) {
        runner->references = lineups_of_references(request->campaign, runner->arena);
        rounds->lineups = &runner->references;
    }
    progress_begin(&rounds->progress, &runner->plan, flags->quiet,
                   !flags->verbose && !flags->show_output);
    overlap_join(runner->overlap);
    bool done = request->steering ? follow_steering(runner, rounds, error)
                                  : reach_goal(runner, rounds, error);
    overlap_leave(runner->overlap);
    return done;
}

/* Each step is taken whatever became of the others. The first error is the one reported. */
static bool clean_up(struct runner *runner, enum runner_ending ending, struct error *first)
{
    const struct observers *observers = &runner->rig.observers;
    bool done = ending != RUNNER_FAILED;
    struct error later;
    builds_stop_watching(&runner->builds);
    if (runner->owes_teardown)
        done &= hooks_tear_down(&runner->hooks, done ? first : &later);
    supervisor_close(runner->hooks.supervisor);
    probes_close(runner->probes, runner->request->campaign);
    if (!runner->sink)
        return done;
    bool stored = sink_close(runner->sink, done && !interrupt_signal(), done ? first : &later);
    if (!stored && !done)
        message_warning("%s", later.message);
    done &= stored;
    for (size_t i = 0; i < observers->count; i++)
        if (observers->items[i].closing)
            done &= observers->items[i].closing(observers->items[i].context, &runner->plan,
                                                done ? first : &later);
    return done;
}

static int report(const struct runner *runner, struct error *error)
{
    const struct request *request = runner->request;
    if (request->steering)
        return request->steering->conclude(request->steering->context, &runner->rounds, error);
    const struct plan *plan = &runner->plan;
    bool has_store = runner->resuming.store != NULL;
    if (has_store && request->role == ROLE_TIMED && !request->flags.quiet && !interrupt_signal())
        closing_print_table(plan, store_file_name(), request->elsewhere ? NULL : runner->batch.id);
    size_t failed = closing_list_failures(plan, has_store);
    closing_say_what_is_left(plan, clock_seconds() >= runner->deadline, has_store);
    if (interrupt_signal())
        return EXIT_SIGNALLED + interrupt_signal();
    return failed || runner->hooks.closing_failed || (request->elsewhere && plan->total)
               ? EXIT_BAD_NEWS
               : EXIT_DONE;
}

static void release(struct runner *runner)
{
    contents_release(&runner->builds.contents);
    counts_release(&runner->counts);
    names_release(&runner->rig.found_files);
}

int runner_end(struct runner *runner, enum runner_ending ending, struct error *error)
{
    int status = clean_up(runner, ending, error) ? EXIT_DONE : EXIT_NOT_DONE;
    message_status(NULL);
    if (!runner->prepared && interrupt_signal())
        status = EXIT_SIGNALLED + interrupt_signal();
    else if (status == EXIT_DONE && ending == RUNNER_FINISHED)
        status = report(runner, error);
    release(runner);
    return status;
}

static bool dry_run(struct runner *runner, struct error *error)
{
    if (!request_check(runner->request, error))
        return false;
    choose_counters(runner);
    if (!builds_find(&runner->builds, setup_failed, &runner->hooks, error) ||
        !make_plan(runner, &runner->resuming, error))
        return false;
    return preview_print_commands(&runner->rig, &runner->plan, error);
}

int runner_run(const struct request *request, struct error *error)
{
    struct runner *runner = runner_new(request);
    if (request->flags.dry_run) {
        bool done = dry_run(runner, error);
        release(runner);
        return done ? EXIT_DONE : EXIT_NOT_DONE;
    }
    bool done = runner_prepare(runner, error) && measure(runner, error);
    return runner_end(runner, done ? RUNNER_FINISHED : RUNNER_FAILED, error);
}
