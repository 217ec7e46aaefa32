#include "collect/commands.h"

static int run(const struct invocation *invocation, struct error *error)
{
    (void)invocation;
    error_write(error, "this build cannot run campaigns yet");
    return EXIT_NOT_DONE;
}

static const struct flag_group groups[] = {{0}};

const struct command collect_run_command = {
    .name = "run",
    .summary = "run a campaign, or compare commands",
    .usage = "CAMPAIGN.yaml [options]",
    .description = "",
    .examples = "",
    .groups = groups,
    .most_operands = ANY_NUMBER,
    .run = run,
};
