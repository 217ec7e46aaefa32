#include "report/commands.h"

static int runs(const struct invocation *invocation, struct error *error)
{
    return report_tables(invocation, SUBJECT_RUNS, view_runs, error);
}

static const struct flag flags[] = {
    {"details", 0, FLAG_SWITCH, offsetof(struct spec_flags, plain.table.details), NULL,
     "also each run's id, start, host, batch, build, reason and command"},
    {0},
};

const struct command runs_command = {
    .name = "runs",
    .summary = "one line for each run",
    .usage = "[FILE] [options]",
    .description = "Lists the runs in the order stored, with a further line for each row that they "
                   "printed. --by adds the columns host, build, batch, round and date. In CSV and "
                   "JSON, the lines of one run share the number in `run`, and `row` is empty in "
                   "the line of the process itself.",
    .examples = "pb-report runs results.h5 --where target=jemalloc --by round\npb-report runs "
                "results.h5 --details --where 'wall_time>2s'\npb-report runs "
                "results.h5 --format csv >runs.csv",
    .groups = (const struct flag_group[]){{"Selection", scope_flags},
                                          {"Columns", flags},
                                          {"Output", table_flags},
                                          {NULL, naming_flags},
                                          {0}},
    .settings_size = sizeof(struct spec_flags),
    .most_operands = 1,
    .run = runs,
};
