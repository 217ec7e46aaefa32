#include "report/commands.h"

/* A campaign ends on one screen. */
enum { CLOSING_LINES_LIMIT = 32 };

struct summary_settings {
    struct spec_flags spec;
    bool digest;
};

static int digest(const struct invocation *invocation, struct error *error)
{
    struct summary_settings settings = *(const struct summary_settings *)invocation->settings;
    struct specification *plain = &settings.spec.plain;
    const struct table_layout *layout = &plain->table;
    bool is_shaped = layout->pivot || layout->full || layout->percentiles.count || layout->sort ||
                     layout->ends || settings.spec.baseline;
    if (is_shaped || plain->scope.metrics.count > 1 || table_format_named(layout->format)->exact) {
        error_write(error, "--digest is a table of one metric for people; it goes with neither CSV "
                           "and JSON, nor flags that shape the whole table");
        return EXIT_NOT_DONE;
    }
    if (!plain->scope.metrics.count)
        strings_add(invocation->arena, &plain->scope.metrics, "primary");
    struct invocation with_metric = *invocation;
    with_metric.settings = &settings;
    return report_tables(&with_metric, SUBJECT_POINTS, view_digest, error);
}

static int print_if_short(const void *context, const struct result *result, struct error *error)
{
    bool *const *is_long = context;
    struct tables tables = {0};
    **is_long = result->selection->groups.count > CLOSING_LINES_LIMIT;
    if (**is_long)
        return EXIT_DONE;
    if (!view_summary(result, &tables, error))
        return EXIT_NOT_DONE;
    report_print(result->selection, &tables);
    return EXIT_DONE;
}

/* Only the store knows how many rows the campaign's runs have printed. */
static int close_campaign(const struct invocation *invocation, struct error *error)
{
    struct specification spec;
    bool is_long = false;
    if (!report_specify(invocation, SUBJECT_POINTS, &spec, error))
        return EXIT_NOT_DONE;
    int status = report_run(invocation, &spec, print_if_short, &(bool *){&is_long}, error);
    return is_long ? digest(invocation, error) : status;
}

static int summary(const struct invocation *invocation, struct error *error)
{
    const struct summary_settings *settings = invocation->settings;
    const struct spec_flags *flags = &settings->spec;
    if (settings->digest)
        return digest(invocation, error);
    if (invocation->has_caller && flags->plain.table.winner)
        return close_campaign(invocation, error);
    if (flags->baseline && !flags->plain.table.pivot) {
        error_write(
            error,
            "--baseline goes with --pivot here; `pb-report compare` gives the ratios without one");
        return EXIT_NOT_DONE;
    }
    return report_tables(invocation, flags->baseline ? SUBJECT_CONTRASTS : SUBJECT_POINTS,
                         view_summary, error);
}

static const struct flag digest_flags[] = {
    {"digest", 0, FLAG_SWITCH, offsetof(struct summary_settings, digest), NULL,
     "one line for each benchmark, as a large campaign ends"},
    {0},
};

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
                                          {NULL, digest_flags},
                                          {NULL, pivot_flags},
                                          {NULL, baseline_flags},
                                          {NULL, naming_flags},
                                          {0}},
    .settings_size = sizeof(struct summary_settings),
    .most_operands = 1,
    .run = summary,
};
