#include <math.h>

#include "report/query/contrast/judging.h"
#include "report/stats/ranks.h"
#include "report/stats/rates.h"
#include "store/lib/system/parallel.h"

const char *const verdict_names[VERDICT_COUNT] = {
    "failed", "worse", "missing", "too_few_runs", "changed", "unclear", "better", "within", "same"};

double worsening(const struct meaning *meaning, double ratio)
{
    if (meaning->better == BETTER_UNKNOWN)
        return fmax(ratio, 1 / ratio) - 1;
    return (meaning->better == BETTER_HIGHER ? 1 / ratio : ratio) - 1;
}

enum verdict verdict_of_change(const struct meaning *meaning, bool has_grown)
{
    if (meaning->better == BETTER_UNKNOWN)
        return VERDICT_CHANGED;
    return has_grown == (meaning->better == BETTER_HIGHER) ? VERDICT_BETTER : VERDICT_WORSE;
}

bool sample_varies(const struct sample *sample)
{
    for (size_t i = 1; sample && i < sample->count; i++)
        if (sample->values[i] != sample->values[0])
            return true;
    return false;
}

void warn_of_inexact(struct selection *selection, const struct strings *metrics)
{
    for (size_t i = 0; i < metrics->count; i++)
        strings_add_once(selection->arena, &selection->warnings,
                         arena_format(selection->arena,
                                      "%s is said to be exact, but it varies between runs, so "
                                      "statistics judge it there",
                                      metrics->items[i]));
}

static bool varies(const struct contrast *line, const struct contrast_side *side)
{
    return sample_varies(group_sample(side->group, line->meaning->metric));
}

void verdicts_limit(struct contrasts *contrasts, struct limits *limits)
{
    struct selection *selection = contrasts->selection;
    struct strings inexact = {0};
    for (size_t i = 0; i < contrasts->lines.count; i++) {
        struct contrast *line = &contrasts->lines.items[i];
        struct allowance allowance =
            limits_allow(limits, (struct judged){.benchmark = contrast_group(line)->benchmark,
                                                 .keys = &line->keys,
                                                 .meaning = line->meaning,
                                                 .size = line->before.median});
        line->threshold = allowance.threshold;
        line->must_catch = allowance.must_catch;
        line->has_page_slack = allowance.has_page_slack;
        if (allowance.is_ignored || allowance.accepted)
            line->exemption = allowance.is_ignored ? "ignored" : "accepted";
        line->excuse = allowance.is_ignored ? NULL : allowance.accepted;
        line->is_exact =
            allowance.is_exact && !varies(line, &line->before) && !varies(line, &line->after);
        if (allowance.is_exact && !line->is_exact)
            strings_add_once(selection->arena, &inexact, line->meaning->metric);
    }
    warn_of_inexact(selection, &inexact);
    if (!contrasts->unmeasured.count)
        limits_warn_of_unmatched(limits, &selection->warnings);
}

/* The change as a share of the baseline. From a baseline of zero, any change is infinite. */
static struct estimate relative_change(const struct contrast *line)
{
    struct estimate ratio = line->shift.ratio, difference = line->shift.difference;
    if (!isnan(ratio.value))
        return (struct estimate){ratio.value - 1, ratio.low - 1, ratio.high - 1};
    double size = fabs(line->before.median);
    return (struct estimate){difference.value == 0 ? 0 : difference.value / size,
                             difference.low == 0 ? 0 : difference.low / size,
                             difference.high == 0 ? 0 : difference.high / size};
}

static bool has_failed(const struct contrast *line, size_t family)
{
    const struct contrast_side *before = &line->before, *after = &line->after;
    if (before->failed && !before->ok && (after->group || after->failed))
        return true;
    if (!after->failed)
        return false;
    if (!after->ok || (before->count && !before->failed))
        return true;
    return stats_rate_rose(before->failed, before->ok, after->failed, after->ok) *
               (double)(family ? family : 1) <=
           SIGNIFICANCE;
}

static enum verdict verdict_of_values(const struct contrast *line, size_t family,
                                      bool is_sequential)
{
    struct estimate change = relative_change(line);
    double threshold = line->threshold > 0 ? line->threshold + ROUNDING_SLACK : 0;
    if ((line->is_exact || line->p_adjusted <= SIGNIFICANCE) && fabs(change.value) > threshold)
        return verdict_of_change(line->meaning, change.value > 0);
    if (line->is_exact)
        return is_sequential ? VERDICT_WITHIN : VERDICT_SAME;
    if (ranks_least_p(line->before.count, line->after.count) * (double)family > SIGNIFICANCE)
        return VERDICT_TOO_FEW_RUNS;
    return change.low >= -threshold && change.high <= threshold ? VERDICT_SAME : VERDICT_UNCLEAR;
}

static void find_shift(void *context, size_t index)
{
    const struct contrasts *contrasts = context;
    struct contrast *line = &contrasts->lines.items[index];
    const struct sample *before = group_sample(line->before.group, line->meaning->metric),
                        *after = group_sample(line->after.group, line->meaning->metric);
    line->shift = (struct shift){{NAN, NAN, NAN}, {NAN, NAN, NAN}, NAN};
    line->p_adjusted = line->pairs_needed = NAN;
    if (!line->before.count || !line->after.count)
        return;
    if (line->is_exact) {
        double was = line->before.median, is = line->after.median;
        if (was > 0 && is > 0)
            line->shift.ratio = (struct estimate){is / was, is / was, is / was};
        else
            line->shift.difference = (struct estimate){is - was, is - was, is - was};
    } else if (!contrasts->selection->spec->baseline.sequential) {
        line->shift = stats_shift(before->values, before->count, after->values, after->count);
    }
}

/* What cannot fail a gate is no reason to be stricter with the rest. */
static bool is_in_family(const struct contrast *line)
{
    return line->before.count && line->after.count && !line->is_exact && !line->exemption;
}

static size_t adjust_p(struct contrasts *contrasts)
{
    double *p = arena_new(contrasts->selection->arena, contrasts->lines.count, sizeof *p);
    size_t family = 0;
    for (size_t i = 0; i < contrasts->lines.count; i++)
        if (is_in_family(&contrasts->lines.items[i]))
            p[family++] = contrasts->lines.items[i].shift.p;
    if (contrasts->selection->spec->baseline.sequential)
        return family;
    stats_holm(p, family);
    for (size_t i = 0; i < contrasts->lines.count; i++) {
        struct contrast *line = &contrasts->lines.items[i];
        line->p_adjusted = is_in_family(line) ? *p++ : line->shift.p;
    }
    return family;
}

static void turn_to_speedup(struct contrasts *contrasts, struct contrast *line)
{
    if (!meaning_is_primary(line->meaning) || line->meaning->better != BETTER_LOWER ||
        isnan(line->shift.ratio.value))
        return;
    struct meaning *turned = arena_new(contrasts->selection->arena, 1, sizeof *turned);
    *turned = *line->meaning;
    turned->better = BETTER_HIGHER;
    line->meaning = turned;
    line->shift.ratio = estimate_inverse(line->shift.ratio);
    line->is_turned = true;
}

void verdicts_find(struct contrasts *contrasts)
{
    bool is_sequential = contrasts->selection->spec->baseline.sequential;
    parallel_for(contrasts->lines.count, find_shift, contrasts);
    size_t family = adjust_p(contrasts);
    for (size_t i = 0; i < contrasts->lines.count; i++) {
        struct contrast *line = &contrasts->lines.items[i];
        bool has_both = line->before.count && line->after.count;
        contrasts->compared += has_both;
        if (!has_both)
            line->verdict = VERDICT_MISSING;
        else if (is_sequential && !line->is_exact)
            pairs_judge(line, family ? family : 1);
        else
            line->verdict = verdict_of_values(line, line->exemption ? 1 : family, is_sequential);
        if (has_failed(line, family))
            line->verdict = VERDICT_FAILED;
        if (line->verdict == VERDICT_TOO_FEW_RUNS && !line->exemption && !contrasts->runs_needed)
            contrasts->runs_needed = stats_runs_needed(SIGNIFICANCE / (double)family);
        turn_to_speedup(contrasts, line);
    }
}

bool verdicts_of_selection(struct contrasts *contrasts, struct error *error)
{
    struct selection *selection = contrasts->selection;
    struct query query = {.spec = selection->spec,
                          .store = selection->store,
                          .arena = selection->arena,
                          .error = error};
    if (!selection->limits)
        selection->limits = limits_find(&query, NULL);
    if (!selection->limits)
        return false;
    verdicts_limit(contrasts, selection->limits);
    verdicts_find(contrasts);
    return true;
}
