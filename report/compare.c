#include "report/commands.h"
#include "report/files/result_files.h"
#include "report/query/contrast/gate.h"
#include "store/lib/system/message.h"

struct compare_flags {
    struct spec_flags spec;
    struct file_flags files;
};

static bool has_result_file(const struct strings *paths)
{
    return paths->count == 2 &&
           (is_result_file(paths->items[0]) || is_result_file(paths->items[1]));
}

static bool check_usage(const struct invocation *invocation, struct error *error)
{
    const struct spec_flags *flags = invocation->settings;
    const struct gate *gate = &flags->plain.gate;
    const char *file_flag = file_flags_given(&((const struct compare_flags *)flags)->files);
    if (file_flag && !has_result_file(&invocation->operands))
        return error_set(error, "--%s says how to read result files, and a store is read already",
                         file_flag);
    if (invocation->operands.count == 2 && (flags->baseline || flags->candidate))
        return error_set(error, "with two stores the first is the baseline; remove --baseline and "
                                "--candidate, or merge the stores");
    if (invocation->operands.count < 2 && !flags->baseline)
        return error_set(error, "say what to compare against: --baseline KEY=VALUE, such as "
                                "--baseline target=glibc, or a second store");
    if (flags->plain.table.pivot && (invocation->operands.count == 2 || gate->is_on))
        return error_set(error, "--pivot makes a table of one store, and does not go with --gate");
    if (flags->must_catch && !flags->plain.baseline.sequential)
        return error_set(error, "--catch belongs to --sequential");
    return gate->is_on || !(gate->strict || gate->allow_missing) ||
           error_set(error, "--strict and --allow-missing belong to --gate");
}

void specify_verdicts(struct specification *spec)
{
    spec->scope.usual = spec->gate.is_on ? METRICS_JUDGED : METRICS_MAIN;
    if (spec->baseline.sequential)
        spec->scope.usual = METRICS_CHECKED;
    spec->table.folds = table_format_named(spec->table.format) == &markdown_format;
    spec->table.worst_first = scope_judges(&spec->scope) || spec->table.folds;
}

/* CSV and JSON have no room for sentences. */
static void tell_remarks(const struct contrasts *contrasts)
{
    struct strings notes = verdicts_footnotes(contrasts);
    for (size_t i = 0; i < notes.count; i++)
        message_note("%s", notes.items[i]);
}

int print_verdicts(const void *context, const struct result *result, struct error *error)
{
    static const enum tone tones[] = {[EXIT_DONE] = TONE_GOOD,
                                      [EXIT_BAD_NEWS] = TONE_BAD,
                                      [EXIT_NOT_DONE] = TONE_BAD,
                                      [EXIT_UNDECIDED] = TONE_DOUBTFUL};
    const struct selection *selection = result->selection;
    const struct specification *spec = selection->spec;
    const struct contrasts *contrasts = &result->contrasts;
    struct tables tables = {0};
    int status = contrasts->lines.count ? EXIT_DONE : EXIT_NOT_DONE;
    (void)context;
    if (!view_contrasts(result, &tables, error))
        return EXIT_NOT_DONE;
    if (spec->gate.is_on)
        status = gate_of_all(contrasts);
    if (spec->gate.is_on && tables.headline) {
        tables.headline = arena_format(selection->arena, "The %s. %s",
                                       gate_outcome(contrasts, status), tables.headline);
        tables.headline_tone = tones[status];
    }
    report_print(selection, &tables);
    if (spec->table.exact && scope_judges(&spec->scope))
        tell_remarks(contrasts);
    if (status == EXIT_NOT_DONE)
        error_write(error, "nothing was compared: no point has runs on both sides; if another key "
                           "differs between them, --pool that");
    else if (status == EXIT_UNDECIDED && contrasts->runs_needed)
        message_note("the gate cannot decide: each side needs at least %zu runs",
                     contrasts->runs_needed);
    else if (status != EXIT_DONE)
        message_note("the %s: %s", gate_outcome(contrasts, status), verdicts_counted(contrasts));
    else if (spec->gate.is_on && spec->table.exact)
        message_note("the %s", gate_outcome(contrasts, status));
    return status;
}

static int compare_files(const struct invocation *invocation, struct specification *spec,
                         struct error *error)
{
    const struct compare_flags *flags = invocation->settings;
    struct sources sources;
    if (result_files_open(invocation->arena, &invocation->operands, &flags->files, &sources,
                          &spec->scope.pool, error))
        return report_run_on(invocation, sources, spec, query_run, print_verdicts, NULL, error);
    store_close(sources.store);
    store_close(sources.older);
    return EXIT_NOT_DONE;
}

static int compare(const struct invocation *invocation, struct error *error)
{
    struct specification spec;
    const struct spec_flags *flags = invocation->settings;
    if (!check_usage(invocation, error))
        return EXIT_NOT_DONE;
    if (flags->plain.table.pivot)
        return report_tables(invocation, SUBJECT_CONTRASTS, view_summary, error);
    if (!report_specify(invocation, SUBJECT_CONTRASTS, &spec, error))
        return EXIT_NOT_DONE;
    specify_verdicts(&spec);
    if (has_result_file(&invocation->operands))
        return compare_files(invocation, &spec, error);
    return report_run(invocation, &spec, print_verdicts, NULL, error);
}

#define AT(member) offsetof(struct spec_flags, plain.member)

static const struct flag flags[] = {
    {"gate", 'g', FLAG_SWITCH, AT(gate.is_on), NULL,
     "exit with 1 for a regression, and with 3 where it cannot decide"},
    {"strict", 0, FLAG_SWITCH, AT(gate.strict), NULL, "exit with 3 for an unclear verdict too"},
    {"allow-missing", 0, FLAG_SWITCH, AT(gate.allow_missing), NULL,
     "let a point pass that the candidate lacks"},
    {0},
};

const struct command compare_command = {
    .name = "compare",
    .summary = "set targets, commits, builds or two files against a baseline",
    .usage = "[FILE] --baseline KEY=VALUE [options]\nOLD NEW [options]",
    .description =
        "Gives for each point and metric the ratio with its 95% interval, an adjusted p and a "
        "verdict: better, worse, same, changed, unclear, too_few_runs, missing or failed.\n\n"
        "OLD and NEW are two stores, or two result files of any format that `pb-collect import` "
        "reads.\n\n"
        "A gate judges the metrics that the campaign declared or parsed, else wall_time, and any "
        "that a flag or the policy names.\n\n"
        "With --sequential it judges pairs of runs, as `pb-collect check` does. The verdict within "
        "then means that a comparison is shown to be worse by less than --catch, if at all.",
    .examples = "pb-report compare results.h5 --baseline target=glibc\n"
                "pb-report compare results.h5 --baseline commit=3f9a --gate --threshold 3% "
                "--format markdown\n"
                "pb-report compare old.h5 new.h5\n"
                "pb-report compare old.txt new.txt --gate",
    .groups = (const struct flag_group[]){{"Comparison", baseline_flags},
                                          {NULL, judging_flags},
                                          {NULL, overall_flags},
                                          {NULL, flags},
                                          {"Selection", scope_flags},
                                          {"Output", table_flags},
                                          {NULL, pivot_flags},
                                          {NULL, naming_flags},
                                          {"Result files", file_flags,
                                           offsetof(struct compare_flags, files)},
                                          {0}},
    .settings_size = sizeof(struct compare_flags),
    .most_operands = 2,
    .run = compare,
};
