#include "report/commands.h"
#include "store/lib/system/message.h"

static int print_history(const void *context, const struct result *result, struct error *error)
{
    const struct specification *spec = result->selection->spec;
    struct tables tables = {0};
    (void)context;
    if (!view_history(result, &tables, error))
        return EXIT_NOT_DONE;
    report_print(result->selection, &tables);
    int status = spec->gate.is_on ? history_gate(&result->history) : EXIT_DONE;
    if (status != EXIT_DONE)
        message_note("%s", history_outcome(&result->history));
    return status;
}

static int history(const struct invocation *invocation, struct error *error)
{
    struct specification spec;
    if (!report_specify(invocation, SUBJECT_HISTORY, &spec, error))
        return EXIT_NOT_DONE;
    spec.along = spec.along ? spec.along : COMMIT_LABEL;
    spec.scope.usual = METRICS_FOLLOWED;
    spec.table.folds = table_format_named(spec.table.format) == &markdown_format;
    return report_run(invocation, &spec, print_history, NULL, error);
}

#define AT(member) offsetof(struct spec_flags, member)

static const struct flag alert_flags[] = {
    {"gate", 'g', FLAG_SWITCH, AT(plain.gate.is_on), NULL,
     "exit with 1 while a regression stands, and with 3 where it cannot tell"},
    {"threshold", 0, FLAG_LIST, AT(thresholds), "[METRIC=]PERCENT",
     "leave out smaller changes (default 1%)"},
    {"since", 0, FLAG_TEXT, AT(plain.since), "VALUE", "leave out the changes before this value"},
    {"exact", 0, FLAG_LIST, AT(plain.baseline.exact), "METRIC,METRIC",
     "these have no noise, so every difference is real"},
    {"policy", 0, FLAG_TEXT, AT(plain.baseline.policy_file), "FILE",
     "a YAML file whose gate: section replaces the stored one"},
    {0},
};

const struct command history_command = {
    .name = "history",
    .summary = "find where a metric changed, and which regressions still stand",
    .usage = "[FILE] [--along KEY] [options]",
    .description =
        "Follows each point along a key, which is commit unless --along names another, and lists "
        "each change: a step, a jump in the newest values, an excursion that ended, or a drift.\n\n"
        "Commits that `pb-collect --commits` measured go in the order of their first parents. "
        "Numbers, versions and dates ascend. Other values go in the order first measured, or as "
        "--order says.",
    .examples = "pb-report history results.h5\n"
                "pb-report history results.h5 --gate --since 3f9a1c2 --format markdown\n"
                "git rev-list --reverse HEAD | pb-report history results.h5 --along rev --order -",
    .groups = (const struct flag_group[]){{"History", history_flags},
                                          {NULL, alert_flags},
                                          {"Selection", scope_flags},
                                          {"Output", table_flags},
                                          {NULL, naming_flags},
                                          {0}},
    .settings_size = sizeof(struct spec_flags),
    .most_operands = 1,
    .run = history,
};
