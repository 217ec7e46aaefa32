#include "report/commands.h"
#include "report/view/view.h"

struct summary_flags {
    struct query_flags query;
    struct table_flags table;
    struct summary_layout layout;
    bool judged, quiet;
    const char *points_of;
};

static int summary(const struct invocation *invocation, struct error *error)
{
    const struct summary_flags *flags = invocation->settings;
    struct summary_layout layout = flags->layout;
    layout.exact = table_format_chosen(&flags->table)->exact;
    struct query query = {flags->query,
                          flags->judged  ? METRICS_JUDGED
                          : layout.exact ? METRICS_ALL
                                         : METRICS_MAIN,
                          .points_of = flags->points_of};
    if (layout.pivot && key_is_reserved(layout.pivot))
        query.flags.by = strings_with(invocation->arena, &query.flags.by, layout.pivot);
    struct store *store = report_open(invocation, 0, error);
    struct selection *selection =
        store ? query_select(invocation->arena, store, &query, error) : NULL;
    struct tables tables = {0};
    bool done = selection && view_summary(selection, &layout, &tables, error);
    if (done)
        report_print(store, &tables, &flags->table,
                     flags->quiet ? &(struct strings){0} : &selection->warnings);
    store_close(store);
    return done ? EXIT_DONE : EXIT_NOT_DONE;
}

#define AT(member) offsetof(struct summary_flags, member)

static const struct flag flags[] = {
    {"full", 0, FLAG_SWITCH, AT(layout.full), NULL,
     "a table for each metric, with every statistic"},
    {"percentiles", 0, FLAG_LIST, AT(layout.percentiles), "P,P",
     "further percentiles, such as 90,99"},
    {"pivot", 0, FLAG_TEXT, AT(layout.pivot), "KEY",
     "a column of medians for each value of this key"},
    {"sort", 0, FLAG_TEXT, AT(layout.sort), "NAME",
     "sort by a key, a metric or a statistic; -NAME descends"},
    {"ends", 0, FLAG_SWITCH, AT(layout.ends), NULL,
     "of each table that runs printed, only the first and the last row"},
    {"winner", 0, FLAG_SWITCH, AT(layout.winner), NULL,
     "say which target won each benchmark, and by how much"},
    {"judged", 0, FLAG_SWITCH, AT(judged), NULL, "only the metrics that a gate judges"},
    {"points-of", 0, FLAG_TEXT, AT(points_of), "BATCH", "only the points that this batch ran"},
    {"quiet", 'q', FLAG_SWITCH, AT(quiet), NULL, "no warnings about builds and machines"},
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
    .examples = "pb-report results.h5\n"
                "pb-report results.h5 --pivot target --metric wall_time --where 'threads>=2'\n"
                "pb-report results.h5 --derive 'ipc[higher]=instructions/cycles' --format csv",
    .groups = (const struct flag_group[]){{"Selection", query_flag_table, AT(query)},
                                          {"Output", table_flag_table, AT(table)},
                                          {NULL, flags},
                                          {0}},
    .settings_size = sizeof(struct summary_flags),
    .most_operands = 1,
    .run = summary,
};
