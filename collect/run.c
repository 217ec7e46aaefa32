#include <unistd.h>

#include "collect/cluster/slurm.h"
#include "collect/commands.h"
#include "collect/commits/commits.h"
#include "collect/display/junit.h"
#include "collect/display/logs.h"
#include "collect/display/suite_lines.h"
#include "collect/run/inputs.h"
#include "store/lib/system/guard.h"
#include "store/lib/system/path.h"

struct run_flags {
    struct campaign_flags campaign;
    struct runner_flags runner;
    struct commits_flags commits;
    struct slurm_flags slurm;
    const char *logs, *junit;
    bool ends;
};

static bool check_outputs(const struct run_flags *flags, const struct request *request,
                          struct error *error)
{
    if (!flags->junit && !flags->logs)
        return true;
    inputs_guard(request, &flags->campaign);
    if (flags->junit && access(path_folder(request->invocation->arena, flags->junit), W_OK) != 0)
        return error_system(error, "--junit: cannot write %s", flags->junit);
    if (flags->junit && !guard_check(flags->junit, error))
        return error_prefix(error, "--junit: ");
    if (flags->logs && !logs_check(request->campaign, flags->logs, flags->runner.store, error))
        return error_prefix(error, "--logs: ");
    return true;
}

static bool check_commits(const struct run_flags *flags, const struct request *request,
                          struct error *error)
{
    if (flags->commits.revisions.count && (flags->junit || flags->slurm.options))
        return error_set(error, "--commits does not go with --junit or --slurm; remove one");
    return commits_check(request, &flags->commits, error);
}

static int run(const struct invocation *invocation, struct error *error)
{
    const struct run_flags *flags = invocation->settings;
    struct arena *arena = invocation->arena;
    struct request request = {invocation, campaign_load(invocation, &flags->campaign, error),
                              flags->runner, flags->campaign.runs != NULL};
    if (!request.campaign || !check_commits(flags, &request, error) ||
        !check_outputs(flags, &request, error))
        return EXIT_NOT_DONE;
    if (flags->logs && !flags->runner.dry_run)
        *list_add(arena, &request.observers) = logs_observer(arena, flags->logs);
    if (!flags->runner.quiet)
        *list_add(arena, &request.observers) = suite_lines_observer(
            arena, text_equal(flags->runner.store, "-") ? stderr : stdout, flags->ends);
    if (flags->junit)
        *list_add(arena, &request.observers) = junit_observer(flags->junit);
    if (flags->commits.revisions.count)
        return commits_run(&request, &flags->commits, error);
    if (flags->slurm.options)
        return slurm_run(&request, &flags->slurm, error);
    return slurm_check_undisturbed(&request, error) ? runner_run(&request, error) : EXIT_NOT_DONE;
}

#define AT(member) offsetof(struct run_flags, member)

static const struct flag test_flags[] = {
    {"logs", 0, FLAG_TEXT, AT(logs), "DIR",
     "keep each run's whole output there, under its command line"},
    {"junit", 0, FLAG_TEXT, AT(junit), "FILE", "write each point as a test case, for CI"},
    {"ends", 0, FLAG_SWITCH, AT(ends), NULL,
     "print the first and last row of each table of a suite's tests"},
    {"slurm", 0, FLAG_OPTIONAL, AT(slurm.options), "SBATCH_OPTIONS",
     "have the missing runs made by a job array"},
    {"shards", 0, FLAG_COUNT, AT(slurm.shards), "N", "the most tasks of that array (default 16)"},
    {"detach", 0, FLAG_SWITCH, AT(slurm.detach), NULL,
     "submit it and return; the same command without this attaches"},
    {"campaign-copy", 0, FLAG_TEXT, AT(campaign.copy), "FILE",
     "take the campaign's text from this copy of its file, as a shard does"},
    {0},
};

const struct command run_command = {
    .name = "run",
    .summary = "run a campaign, or compare commands",
    .usage = "CAMPAIGN.yaml [options]\n[options] -- COMMAND ARGUMENT...\n[options] -c 'COMMAND' -c "
             "'COMMAND'",
    .description = "Brings every point to its number of runs, so the same command resumes or tops "
                   "up a campaign. No shell runs unless it is asked for. Flags override the "
                   "campaign file, which permbench-campaign(5) describes.",
    .examples = "pb-collect -c 'gzip -1 -k -f big.txt' -c 'gzip -9 -k -f big.txt'\n"
                "pb-collect -p size=64..4096:x4 -t glibc -t jemalloc:LD_PRELOAD=libjemalloc.so.2 "
                "-- ./bench {size}\n"
                "pb-collect campaign.yaml -n 50 --where threads=1,2 --label commit=3f9a\n"
                "pb-collect campaign.yaml --commits v1.0..HEAD --reference v1.0",
    .groups = (const struct flag_group[]){{"Points", campaign_point_flags, AT(campaign)},
                                          {"Measuring", campaign_count_flags, AT(campaign)},
                                          {NULL, campaign_run_flags, AT(campaign)},
                                          {"How many runs", runner_goal_flags, AT(runner)},
                                          {"Storing and showing", runner_common_flags, AT(runner)},
                                          {"Commits", commits_flags, AT(commits)},
                                          {"Suites and clusters", test_flags},
                                          {0}},
    .settings_size = sizeof(struct run_flags),
    .most_operands = ANY_NUMBER,
    .run = run,
};
