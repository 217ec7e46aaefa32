#include "report/commands.h"

static int summary(const struct invocation *invocation, struct error *error)
{
    const struct spec_flags *flags = invocation->settings;
    if (flags->baseline && !flags->plain.table.pivot) {
        error_write(
            error,
            "--baseline goes with --pivot here; `pb-report compare` gives the ratios without one");
        return EXIT_NOT_DONE;
    }
    return report_tables(invocation, flags->baseline ? SUBJECT_CONTRASTS : SUBJECT_POINTS,
                         view_summary, error);
}

const struct command summary_command = {
    .name = "summary",
    .summary = "statistics for each point",
    .usage = "[FILE] [options]",
    .description =
        "Summarises the runs of each point, and the rows that they printed. A table shows the "
        "medians of the metrics that the campaign declared, wall time and peak memory. CSV and "
        "JSON have every metric and every statistic, in base units.",
    .examples =
        "pb-report results.h5\n"
        "pb-report results.h5 --pivot target --metric wall_time --where 'threads>=2'\n"
        "pb-report results.h5 --pivot target --metric primary --baseline glibc --format latex\n"
        "pb-report results.h5 --derive 'ipc[higher]=instructions/cycles' --format csv",
    .groups = (const struct flag_group[]){{"Selection", scope_flags},
                                          {"Output", table_flags},
                                          {NULL, summary_flags},
                                          {NULL, pivot_flags},
                                          {NULL, baseline_flags},
                                          {NULL, naming_flags},
                                          {0}},
    .settings_size = sizeof(struct spec_flags),
    .most_operands = 1,
    .run = summary,
};
