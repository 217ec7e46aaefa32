#include "report/commands.h"
#include "store/lib/hdf5/vocabulary.h"

static const struct command *const commands[] = {
    &summary_command,
    &runs_command,
    &samples_command,
    &show_command,
    &machines_command,
    &compare_command,
    &history_command,
    &plot_command,
    &allocations_command,
    &html_command,
    &make_command,
    &report_init_command,
    NULL,
};

static const struct command *const requests[] = {&imprecise_command, &check_command, NULL};

static const struct program program = {
    .name = "pb-report",
    .summary = "turn stored benchmark runs into statistics, figures and verdicts",
    .description = "pb-report reads a store that pb-collect or pb-store wrote, and never changes "
                   "it. It needs nothing but that file, and can follow a campaign that is still "
                   "running. FILE is " USUAL_STORE " unless it is named.",
    .commands = commands,
    .fallback = &summary_command,
    .requests = requests,
    .runs_bare = true,
    .complete = store_complete,
};

int main(int count, char **words)
{
    return program_main(&program, count, words);
}
