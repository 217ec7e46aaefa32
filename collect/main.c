#include "collect/commands.h"
#include "collect/parse/formats/formats.h"

static const struct command *const commands[] = {
    &run_command,     &check_command,   &bisect_command,  &init_command, &import_command,
    &reparse_command, &profile_command, &monitor_command, NULL,
};

static void complete(struct arena *arena, const char *store, const char *value,
                     struct strings *candidates)
{
    (void)store;
    if (text_equal(value, "FORMAT"))
        format_names(arena, candidates, &(struct error){0});
}

static const struct program program = {
    .name = "pb-collect",
    .summary = "run benchmarks and record what they measure",
    .description = "Runs every permutation of a benchmark's arguments on every target, in shuffled "
                   "rounds, and hands each run to pb-store as it ends. pb-report turns the stored "
                   "runs into tables, charts and verdicts.",
    .commands = commands,
    .fallback = &run_command,
    .complete = complete,
};

int main(int count, char **words)
{
    return program_main(&program, count, words);
}
