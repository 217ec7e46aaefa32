#include "report/spec/flags.h"

#include <math.h>
#include <unistd.h>

#include "store/lib/notation/amount.h"
#include "store/lib/notation/number.h"

#define AT(member) offsetof(struct spec_flags, member)

const struct flag scope_flags[] = {
    {"metric", 'm', FLAG_LIST, AT(plain.scope.metrics), "METRIC,METRIC",
     "the metrics to show, or all; primary and memory mean each benchmark's own"},
    {"where", 'w', FLAG_REPEATED, AT(where), "KEY=VALUE",
     "only the runs that pass this filter: KEY=A,B, KEY!=A, 'KEY~GLOB' or a comparison such as "
     "'size>=4K'; KEY may also be status, id, start or a metric, as in 'wall_time>2s'"},
    {"by", 0, FLAG_LIST, AT(plain.scope.by), "KEY,KEY",
     "split further, by host, build, batch, round or date"},
    {"pool", 0, FLAG_LIST, AT(plain.scope.pool), "KEY,KEY",
     "merge the runs that differ only in these keys"},
    {"derive", 'd', FLAG_REPEATED, AT(plain.scope.derive), "NAME=EXPRESSION",
     "a metric made from others and from numeric keys; NAME[UNIT,higher] gives its unit and "
     "direction"},
    {"role", 0, FLAG_LIST, AT(plain.scope.roles), "ROLE", "only runs of this role", NULL,
     "timed|profile|monitor|summary"},
    {0},
};

const struct flag baseline_flags[] = {
    {"baseline", 0, FLAG_TEXT, AT(baseline), "KEY=VALUE",
     "what the key's other values are set against; a bare name is a target"},
    {"candidate", 0, FLAG_TEXT, AT(candidate), "KEY=VALUE", "set only this value against it"},
    {"threshold", 0, FLAG_LIST, AT(thresholds), "[METRIC=]PERCENT",
     "the least change that matters (default 2%)"},
    {0},
};

const struct flag judging_flags[] = {
    {"sequential", 0, FLAG_SWITCH, AT(plain.baseline.sequential), NULL,
     "judge the pairs of each round, as `pb-collect check` does"},
    {"catch", 0, FLAG_TEXT, AT(must_catch), "PERCENT",
     "with --sequential, the slowdown that a pass rules out (default 5%)"},
    {"exact", 0, FLAG_LIST, AT(plain.baseline.exact), "METRIC,METRIC",
     "these never vary, so one run of each side settles them"},
    {"policy", 0, FLAG_TEXT, AT(plain.baseline.policy_file), "FILE",
     "a YAML file whose gate: section replaces the stored one"},
    {0},
};

const struct flag history_flags[] = {
    {"along", 'a', FLAG_TEXT, AT(plain.along), "KEY",
     "the key to follow, such as commit, version or date"},
    {0},
};

const struct flag naming_flags[] = {
    {"names", 0, FLAG_REPEATED, AT(names), "NAME=TEXT",
     "print this text for a target, benchmark, key, value or metric; CSV and JSON keep the name"},
    {"order", 0, FLAG_REPEATED, AT(orders), "KEY=A,B",
     "these values of the key, or these metrics, stand first; for a history, also a file of its "
     "values, oldest first, as from `git rev-list --reverse`"},
    {0},
};

const struct flag table_flags[] = {
    {"format", 'f', FLAG_TEXT, AT(plain.table.format), "FORMAT", "how to print the results",
     "table", "table|csv|json|markdown|latex"},
    {"verbatim", 0, FLAG_SWITCH, AT(plain.table.verbatim), NULL,
     "in CSV, put no ' before text that a spreadsheet would take for a formula"},
    {0},
};

const struct flag overall_flags[] = {
    {"overall", 0, FLAG_SWITCH, AT(plain.table.overall), NULL, "show only the geometric means"},
    {0},
};

const struct flag pivot_flags[] = {
    {"pivot", 0, FLAG_TEXT, AT(plain.table.pivot), "KEY",
     "one table of all benchmarks, with a column for each value of this key"},
    {"medians", 0, FLAG_SWITCH, AT(plain.table.shows_medians), NULL,
     "with --pivot and --baseline, medians in place of ratios"},
    {0},
};

const struct flag summary_flags[] = {
    {"full", 0, FLAG_SWITCH, AT(plain.table.full), NULL,
     "a table for each metric, with every statistic"},
    {"percentiles", 0, FLAG_LIST, AT(percentiles), "P,P", "further percentiles, such as 90,99"},
    {"sort", 0, FLAG_TEXT, AT(plain.table.sort), "NAME",
     "sort by a key, a metric or a statistic; -NAME descends"},
    {"ends", 0, FLAG_SWITCH, AT(plain.table.ends), NULL,
     "of each table that runs printed, only the first and the last row"},
    {"winner", 0, FLAG_SWITCH, AT(plain.table.winner), NULL,
     "say which target won each benchmark, and by how much"},
    {"judged", 0, FLAG_SWITCH, AT(judged), NULL, "only the metrics that a gate judges"},
    {"points-of", 0, FLAG_TEXT, AT(plain.scope.points_of), "BATCH",
     "only the points that this batch ran"},
    {"quiet", 'q', FLAG_SWITCH, AT(plain.table.quiet), NULL,
     "no warnings about builds and machines"},
    {0},
};

const struct flag chart_flags[] = {
    {"kind", 'k', FLAG_TEXT, AT(plain.chart.kind), "KIND", "the chart, if not what suits the data",
     NULL,
     "line|speedup|bar|stacked|box|histogram|cdf|tail|heatmap|scatter|timeline|history|forest|"
     "allocations"},
    {"x", 'x', FLAG_TEXT, AT(plain.chart.x), "KEY",
     "the key along the horizontal axis; in a scatter chart, the metric"},
    {"y", 'y', FLAG_TEXT, AT(plain.chart.y), "KEY",
     "a heatmap's other key; in a scatter chart, the other metric"},
    {"series", 0, FLAG_TEXT, AT(plain.chart.series), "KEY",
     "the key whose values are the lines or bars (default target); or metric, for the metrics"},
    {"baseline", 0, FLAG_TEXT, AT(baseline), "KEY=VALUE", "draw ratios to this"},
    {0},
};

const struct flag look_flags[] = {
    {"style", 0, FLAG_TEXT, AT(plain.chart.style), "FILE", "paper, slides, or a file of your own",
     "paper"},
    {"size", 0, FLAG_TEXT, AT(plain.chart.size), "WIDTHxHEIGHT",
     "such as 3.3x2in or 12x8cm; or only a width"},
    {"title", 0, FLAG_TEXT, AT(plain.chart.title), "TEXT", "above the figure"},
    {"xlabel", 0, FLAG_TEXT, AT(plain.chart.x_axis.label), "TEXT",
     "the horizontal axis's name; its unit is added"},
    {"ylabel", 0, FLAG_TEXT, AT(plain.chart.y_axis.label), "TEXT", "the vertical axis's name"},
    {"xrange", 0, FLAG_TEXT, AT(x_range), "LOW:HIGH",
     "in base units, or with a unit; an end may be left out"},
    {"yrange", 0, FLAG_TEXT, AT(y_range), "LOW:HIGH", "likewise, as in 0:5ms"},
    {"logx", 0, FLAG_SWITCH, AT(plain.chart.x_axis.log), NULL, "a logarithmic horizontal axis"},
    {"logy", 0, FLAG_SWITCH, AT(plain.chart.y_axis.log), NULL, "a logarithmic vertical axis"},
    {"linearx", 0, FLAG_SWITCH, AT(plain.chart.x_axis.linear), NULL,
     "a linear one, whatever the data"},
    {"lineary", 0, FLAG_SWITCH, AT(plain.chart.y_axis.linear), NULL,
     "likewise for the vertical axis"},
    {"values", 0, FLAG_SWITCH, AT(plain.chart.shows_values), NULL,
     "write each value above its bar or point"},
    {"no-hatch", 0, FLAG_SWITCH, AT(plain.chart.is_plain), NULL,
     "plain bars and solid lines, which differ only in colour"},
    {"columns", 0, FLAG_COUNT, AT(plain.chart.columns), "N", "so many panels side by side"},
    {"share", 0, FLAG_LIST, AT(plain.chart.share), "AXIS,AXIS",
     "panels of one unit get the same range on these axes", NULL, "x|y"},
    {"legend", 0, FLAG_TEXT, AT(plain.chart.legend), "PLACE",
     "beside the panels, or in a corner of the first", "above",
     "above|below|right|top-left|top-right|bottom-left|bottom-right|none"},
    {"notes", 0, FLAG_TEXT, AT(plain.chart.notes), "PLACE",
     "where footnotes go; auto leaves them to the caption if --size has no room for them", NULL,
     "auto|below|caption"},
    {0},
};

static void read_sides(struct arena *arena, const struct spec_flags *flags,
                       struct baseline *baseline)
{
    struct pair pair = {.name = "target", .value = flags->baseline};
    if (flags->baseline)
        pair_parse(arena, flags->baseline, &pair);
    baseline->key = pair.name;
    baseline->value = pair.value;
    bool has_key = flags->candidate && pair_parse(arena, flags->candidate, &pair);
    baseline->candidate =
        has_key && text_equal(pair.name, baseline->key) ? pair.value : flags->candidate;
}

static bool read_share(const char *flag, const char *text, double *share, struct error *error)
{
    if (!fraction_parse(text, share, error))
        return error_prefix(error, "%s: ", flag);
    if (*share >= 1 && !text_ends_with(text, "%"))
        return error_set(error, "%s %s: without a sign this is %g%%; write it like 2%%", flag, text,
                         *share * 100);
    return true;
}

static bool read_threshold(struct arena *arena, const char *text, struct baseline *baseline,
                           struct error *error)
{
    const char *equals = strrchr(text, '=');
    double share;
    if (!read_share("--threshold", equals ? equals + 1 : text, &share, error))
        return false;
    if (equals)
        *list_add(arena, &baseline->thresholds) = (struct metric){
            .name = arena_bytes(arena, text, (size_t)(equals - text)), .value = share};
    else
        baseline->threshold = share;
    return true;
}

static bool read_percentile(struct arena *arena, const char *text, struct metrics *percentiles,
                            struct error *error)
{
    const char *number = text + (*text == 'p');
    double percent;
    if (!number_parse(number, &percent) || percent < 0 || percent > 100)
        return error_set(error, "--percentiles: \"%s\" is no number from 0 to 100", text);
    *list_add(arena, percentiles) =
        (struct metric){.name = arena_format(arena, "p%s", number), .value = percent / 100};
    return true;
}

/* "5ms", "1GiB" or a number in base units. Nothing leaves the end to the data. */
static bool read_end(const char *text, double *end)
{
    const char *unit = text + number_scan(text, end);
    struct conversion conversion = unit_conversion(unit);
    *end = unit == text ? NAN : conversion_apply(&conversion, *end);
    return unit == text ? !*text || text_equal(text, "*") : !*unit || unit_is_known(unit);
}

static bool read_range(struct arena *arena, const char *text, struct axis_layout *axis,
                       struct error *error)
{
    if (!text)
        return true;
    const char *colon = strchr(text, ':'), *middle = colon ? colon : strstr(text, "..");
    axis->has_range = middle &&
                      read_end(arena_bytes(arena, text, (size_t)(middle - text)), &axis->low) &&
                      read_end(middle + (colon ? 1 : 2), &axis->high);
    if (axis->has_range && !(axis->low >= axis->high))
        return true;
    return error_set(
        error, "\"%s\" is no range; write LOW:HIGH with the lower first, as in 0:5ms or 1:", text);
}

/* In threads=8=Eight the name is all before the last sign. */
static bool read_name(struct arena *arena, const char *text, struct naming *naming,
                      struct error *error)
{
    const char *equals = strrchr(text, '=');
    if (!equals || equals == text || !equals[1])
        return error_set(error, "--names %s: write NAME=TEXT, as in glibc=ptmalloc2", text);
    pairs_set(arena, &naming->names, arena_bytes(arena, text, (size_t)(equals - text)), equals + 1);
    return true;
}

static bool read_order(struct arena *arena, const char *text, struct specification *spec,
                       struct error *error)
{
    struct pair pair;
    if (access(text, F_OK) == 0 || !pair_parse(arena, text, &pair)) {
        spec->order = text;
        return true;
    }
    if (naming_order(&spec->naming, pair.name))
        return error_set(error, "--order: %s has two orders; keep one", pair.name);
    struct listed_order *order = list_add(arena, &spec->naming.orders);
    order->key = pair.name;
    text_split(arena, pair.value, ',', &order->values);
    return true;
}

bool specification_read(struct arena *arena, const struct spec_flags *flags,
                        struct specification *spec, struct error *error)
{
    *spec = flags->plain;
    spec->scope.usual = flags->judged ? METRICS_JUDGED : METRICS_MAIN;
    spec->baseline.threshold = spec->baseline.must_catch = NAN;
    scope_split_by(arena, &spec->scope, spec->table.pivot);
    read_sides(arena, flags, &spec->baseline);
    if (!filters_parse(arena, &flags->where, &spec->scope.filters, error))
        return error_prefix(error, "--where: ");
    for (size_t i = 0; i < flags->thresholds.count; i++)
        if (!read_threshold(arena, flags->thresholds.items[i], &spec->baseline, error))
            return false;
    if (flags->must_catch &&
        !read_share("--catch", flags->must_catch, &spec->baseline.must_catch, error))
        return false;
    if (spec->baseline.must_catch == 0)
        return error_set(
            error, "--catch must be above 0, since no number of runs can rule out every slowdown");
    if (spec->baseline.must_catch < spec->baseline.threshold)
        return error_set(error,
                         "--catch %s is less than --threshold, below which a change does not "
                         "matter; raise it, or lower the threshold",
                         flags->must_catch);
    for (size_t i = 0; i < flags->percentiles.count; i++)
        if (!read_percentile(arena, flags->percentiles.items[i], &spec->table.percentiles, error))
            return false;
    FOR_EACH (name, &flags->names)
        if (!read_name(arena, *name, &spec->naming, error))
            return false;
    FOR_EACH (order, &flags->orders)
        if (!read_order(arena, *order, spec, error))
            return false;
    return read_range(arena, flags->x_range, &spec->chart.x_axis, error) &&
           read_range(arena, flags->y_range, &spec->chart.y_axis, error);
}
