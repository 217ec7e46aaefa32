#include "collect/run/runner.h"

enum { MORE_LIMIT = 1000 * 1000 * 1000 };

#define AT(member) offsetof(struct runner_flags, member)

const struct flag runner_common_flags[] = {
    {"store", 's', FLAG_TEXT, AT(store), "FILE",
     "where runs are kept; - writes records to standard output, and never resumes", USUAL_STORE},
    {"dry-run", 0, FLAG_SWITCH, AT(dry_run), NULL,
     "print each command and the number of runs, and start nothing"},
    {"quiet", 'q', FLAG_SWITCH, AT(quiet), NULL, "print no progress and no closing table"},
    {"verbose", 'v', FLAG_SWITCH, AT(verbose), NULL, "echo each command"},
    {"show-output", 0, FLAG_SWITCH, AT(show_output), NULL,
     "pass the commands' output through, to standard error"},
    {"fail-fast", 0, FLAG_SWITCH, AT(fail_fast), NULL, "stop at the first failed run"},
    {"no-setup", 0, FLAG_SWITCH, AT(no_setup), NULL,
     "leave out the hooks setup and teardown, and the build of the work tree"},
    {0},
};

const struct flag runner_goal_flags[] = {
    {"more", 0, FLAG_COUNT, AT(more), "N", "add N runs to every point"},
    {"fresh", 0, FLAG_SWITCH, AT(fresh), NULL,
     "measure these points anew, and keep their earlier runs out of reports"},
    {"retry-failed", 0, FLAG_SWITCH, AT(retry_failed), NULL,
     "do not count failed runs towards the goal"},
    {"any-host", 0, FLAG_SWITCH, AT(any_host), NULL,
     "count the runs of other machines too; with --fresh, retire them too"},
    {"precision", 0, FLAG_FRACTION, AT(precision), "PERCENT",
     "double each point's runs, from 20, until its median's interval is this narrow; that "
     "describes only the minutes measured"},
    {"max-runs", 0, FLAG_COUNT, AT(max_runs), "N",
     "the most runs for --precision (default: -n, or else 640)"},
    {"budget", 0, FLAG_DURATION, AT(budget), "DURATION", "start no run after this time"},
    {"counted", 0, FLAG_TEXT, AT(counted), "FILE",
     "also count the runs in this output of `pb-store tally`, as a shard does"},
    {"made", 0, FLAG_TEXT, AT(made), "FILE",
     "the same for runs that count towards --more too, as a requeued shard's own do"},
    {0},
};

struct loudness runner_loudness(const struct runner_flags *flags)
{
    return (struct loudness){
        .quiet = flags->quiet, .verbose = flags->verbose, .show_output = flags->show_output};
}

bool request_check(const struct request *request, struct error *error)
{
    const struct runner_flags *flags = &request->flags;
    if (flags->more >= 0 && (flags->fresh || request->runs_given || flags->precision >= 0))
        return error_set(error, "--more adds to what is stored, so it does not go with -n, --fresh "
                                "or --precision; remove one");
    if (flags->more > MORE_LIMIT || flags->max_runs > MORE_LIMIT)
        return error_set(error, "--more and --max-runs have a limit of %d", MORE_LIMIT);
    if (flags->precision == 0 || flags->precision >= 1)
        return error_set(error, "--precision must lie between 0 and 100%%; write it like 1%%");
    if (flags->precision > 0 && (text_equal(flags->store, "-") || request->elsewhere))
        return error_set(
            error,
            "--precision reads the store as it goes, so it does not go with -s - or --slurm");
    if (flags->max_runs >= 0 && flags->precision <= 0)
        return error_set(error, "--max-runs belongs to --precision; for a fixed number, use -n");
    return true;
}
