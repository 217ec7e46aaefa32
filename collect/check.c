#include "collect/check/checking.h"
#include "collect/client/sink.h"
#include "collect/commands.h"
#include "collect/display/closing.h"
#include "collect/process/interrupt.h"
#include "collect/source/trees.h"
#include "collect/source/work_tree.h"
#include "store/lib/system/message.h"

struct own_flags {
    struct check_flags check;
    const char *baseline, *against, *format;
};

static int judge(const struct invocation *invocation, const struct campaign *campaign,
                 struct lineups lineups, struct error *error)
{
    const struct own_flags *flags = invocation->settings;
    struct course course = {.lineups = lineups,
                            .arguments = checking_limits(&flags->check, invocation->arena),
                            .format = flags->format};
    return checking_run(invocation, &flags->check, campaign, &course, error);
}

/* The work tree comes first, so that the compiler's complaint about an edit comes at once. */
static bool build_both(const struct runner_flags *flags, const struct campaign *campaign,
                       struct trees *trees, struct tree_pair *pair, struct arena *arena,
                       struct error *error)
{
    struct tree *work = pair->candidate;
    if (!flags->dry_run) {
        if (!interrupt_catch(error) || !sink_check(arena, flags->store, error))
            return false;
        if (!flags->no_setup &&
            !work_tree_build(work, campaign->source, trees->loudness, arena, error))
            return false;
        if (interrupt_signal())
            return false;
        pair->baseline = trees_get(trees, pair->baseline->commit, error);
    }
    if (!pair->baseline)
        return false;
    if (pair->baseline->failure.reason) {
        failure_print(pair->baseline->name, &pair->baseline->failure);
        return error_set(error,
                         "that commit does not build; mend the cause above, or name another commit "
                         "with --against");
    }
    return work_tree_digest(work, &STRINGS(flags->store, campaign->path), arena, error);
}

static const struct campaign *campaign_against(const struct invocation *invocation,
                                               const struct campaign *campaign, struct trees *trees,
                                               struct error *error)
{
    const struct own_flags *flags = invocation->settings;
    struct arena *arena = invocation->arena;
    if (!trees_open(trees, campaign, runner_loudness(&flags->check.runner), arena, error))
        return NULL;
    const struct commit *commit = repository_find(&trees->repository, flags->against, error);
    if (!commit) {
        (void)error_prefix(error, "--against: ");
        return NULL;
    }
    /* A copy, which the runner does not build again. */
    struct tree *work = arena_new(arena, 1, sizeof *work);
    *work = *campaign->source->work_tree;
    struct tree_pair pair = {.baseline = trees_pretend(trees, commit), .candidate = work};
    /* What is wrong with the campaign shows before the builds, which may take long. */
    if (!campaign_of_pair(campaign, &pair, arena, error))
        return NULL;
    FOR_EACH (warning, &campaign->warnings)
        message_warning("%s", *warning);
    if (!build_both(&flags->check.runner, campaign, trees, &pair, arena, error))
        return NULL;
    return campaign_of_pair(campaign, &pair, arena, error);
}

static int check_against(const struct invocation *invocation, const struct campaign *campaign,
                         struct error *error)
{
    SCOPED(trees) trees = {0};
    const struct campaign *paired = campaign_against(invocation, campaign, &trees, error);
    if (!paired)
        return interrupt_signal() ? EXIT_SIGNALLED + interrupt_signal() : EXIT_NOT_DONE;
    return judge(invocation, paired, lineups_of_trees(paired, invocation->arena), error);
}

static int check(const struct invocation *invocation, struct error *error)
{
    const struct own_flags *flags = invocation->settings;
    if (flags->against && flags->baseline) {
        error_write(error, "with --against, each target's baseline is that target at the commit; "
                           "remove --baseline");
        return EXIT_NOT_DONE;
    }
    const struct campaign *campaign = checking_load(invocation, &flags->check, error);
    if (!campaign)
        return EXIT_NOT_DONE;
    if (flags->against)
        return check_against(invocation, campaign, error);
    struct lineups lineups;
    if (!lineups_find(&lineups, campaign, flags->baseline, invocation->arena, error))
        return EXIT_NOT_DONE;
    return judge(invocation, campaign, lineups, error);
}

#define AT(member) offsetof(struct own_flags, member)

static const struct flag verdict_flags[] = {
    {"baseline", 0, FLAG_TEXT, AT(baseline), "TARGET",
     "the target that the others are compared with (default: the first)"},
    {"against", 0, FLAG_TEXT, AT(against), "REV",
     "compare the work tree as it is with this commit; the campaign needs source:"},
    {"threshold", 0, FLAG_LIST, AT(check.thresholds), "[METRIC=]PERCENT",
     "fail on what is shown to be worse by more than this (default 2%)"},
    {"catch", 0, FLAG_TEXT, AT(check.must_catch), "PERCENT",
     "pass only what is shown to be worse by less than this (default 5%)"},
    {"judge", 0, FLAG_LIST, AT(check.judge), "METRIC,METRIC",
     "the metrics to judge (default: the declared ones, or else cpu_time and net_wall_time)"},
    {"format", 'f', FLAG_TEXT, AT(format), "FORMAT", "how to print the verdict", "table",
     "table|markdown|csv|json"},
    {0},
};

static const struct flag budget_flags[] = {
    {"budget", 0, FLAG_DURATION, AT(check.runner.budget), "DURATION",
     "start no run after this time, counted from the end of setup", "10m"},
    {0},
};

const struct command check_command = {
    .name = "check",
    .summary = "run pairs until each target is shown worse than a baseline, or harmless",
    .usage = "CAMPAIGN.yaml [options]\nCAMPAIGN.yaml --against REV [options]\n"
             "[options] -c 'OLD COMMAND' -c 'NEW COMMAND'",
    .description =
        "Runs each point's targets back to back in random order, and spends further runs only on "
        "what is undecided. The verdict alone goes to standard output. The runs are stored, so the "
        "same command resumes, or repeats its verdict. Flags override the campaign's gate: "
        "section.\n\n"
        "The exit status is 0 if every judged metric is shown to be worse by less than --catch. It "
        "is 1 if one is shown to be worse by more than --threshold, or fails, or is gone. It is 3 "
        "if the budget was too small to tell.",
    .examples = "pb-collect check -c 'old/parser big.json' -c 'new/parser big.json'\n"
                "pb-collect check campaign.yaml --baseline main --format markdown >verdict.md\n"
                "pb-collect check campaign.yaml --against origin/main\n"
                "pb-collect check campaign.yaml --simulate --threshold 0.5%",
    .groups =
        (const struct flag_group[]){{"The verdict", verdict_flags},
                                    {"The pairs", budget_flags},
                                    {NULL, check_pair_flags, AT(check)},
                                    {"Points", campaign_point_flags, AT(check.campaign)},
                                    {"Measuring", campaign_run_flags, AT(check.campaign)},
                                    {"Storing and showing", runner_common_flags, AT(check.runner)},
                                    {0}},
    .settings_size = sizeof(struct own_flags),
    .most_operands = ANY_NUMBER,
    .run = check,
};
