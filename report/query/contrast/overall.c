/* The geometric mean of a candidate's ratios, which shows a slowdown that is spread thinly. */
#include <math.h>

#include "report/query/contrast/judging.h"
#include "report/stats/distributions.h"
#include "report/stats/geomean.h"

static void find_keys(struct contrasts *contrasts)
{
    const struct strings *by = &contrasts->selection->spec->scope.by;
    bool has_modes = false;
    for (size_t i = 0; i < contrasts->lines.count; i++)
        has_modes = has_modes || check_mode_metric(&contrasts->lines.items[i].keys);
    for (size_t i = 0; i < contrasts->keys.count; i++) {
        const char *name = contrasts->keys.items[i];
        if (text_equal(name, contrasts->key) || (has_modes && text_equal(name, CHECK_MODE_LABEL)) ||
            strings_contain(by, name))
            strings_add(contrasts->selection->arena, &contrasts->overall_keys, name);
    }
}

static struct pairs overall_keys_of(const struct contrasts *contrasts, const struct contrast *line,
                                    struct arena *arena)
{
    struct pairs keys = {0};
    FOR_EACH (key, &line->keys)
        if (strings_contain(&contrasts->overall_keys, key->name))
            *list_add(arena, &keys) = *key;
    return keys;
}

/* The number of the metric with these keys, which are taken without the compared one. */
static size_t number_of(const struct contrasts *contrasts, struct names *seen,
                        const struct pairs *keys, const char *metric)
{
    SCOPED(arena) scratch = {0};
    struct pairs rest = keys_without(&scratch, keys, contrasts->key, NULL);
    *list_add(&scratch, &rest) = (struct pair){"", metric};
    return keys_number(seen, &rest);
}

/* Where a line belongs. Rivals are the means that differ only in their candidate. */
struct placing {
    size_t overall, rivals, point;
};

static const struct meaning *meaning_under(struct arena *arena, const struct meaning *meaning,
                                           const char *alias)
{
    if (!alias || text_equal(alias, meaning->metric))
        return meaning;
    struct meaning *aliased = arena_new(arena, 1, sizeof *aliased);
    *aliased = *meaning;
    aliased->metric = alias;
    aliased->stands_for = meaning->metric;
    return aliased;
}

/* The caller frees the placings. */
static struct placing *place_lines(struct contrasts *contrasts, const struct contrast_list *lines,
                                   const char *alias)
{
    struct arena *arena = contrasts->selection->arena;
    struct placing *placings = memory_new(lines->count + 1, sizeof *placings);
    SCOPED(names) overalls = {0}, rivals = {0}, points = {0};
    SCOPED(strbuf) identity = {0};
    SCOPED(arena) scratch = {0};
    for (size_t i = 0; i < lines->count; i++, arena_reset(&scratch)) {
        const struct contrast *line = lines->items[i];
        const char *metric = alias ? alias : line->meaning->metric;
        struct pairs keys = overall_keys_of(contrasts, line, &scratch);
        struct placing *placing = &placings[i];
        placing->rivals = number_of(contrasts, &rivals, &keys, metric);
        placing->point = number_of(contrasts, &points, &line->keys, metric);
        strbuf_set_length(&identity, 0);
        strbuf_format(&identity, "%zu %s", placing->rivals, line->candidate);
        placing->overall = names_add(&overalls, identity.text);
        if (placing->overall == contrasts->overalls.count)
            *list_add(arena, &contrasts->overalls) =
                (struct overall){.keys = overall_keys_of(contrasts, line, arena),
                                 .candidate = line->candidate,
                                 .meaning = meaning_under(arena, line->meaning, alias)};
    }
    return placings;
}

/*
 * Why the line's ratio can be in no mean, or NULL. Some failed runs are no reason, or a single
 * crash would rid a candidate of its worst point.
 */
static const char *flaw_of(const struct contrasts *contrasts, const struct contrast *line,
                           bool has_direction)
{
    const struct selection *selection = contrasts->selection;
    double ratio = line->shift.ratio.value;
    if (!line->before.count || !line->after.count) {
        const struct contrast_side *side = line->before.count ? &line->after : &line->before;
        const char *name = line->before.count ? line->candidate : contrasts->baseline;
        return arena_format(selection->arena, "%s in %s", side->failed ? "failed" : "missing",
                            name ? value_text(selection, contrasts->key, name) : "the new store");
    }
    if (line->exemption)
        return line->exemption;
    if (!(ratio > 0 && isfinite(ratio)))
        return line->verdict == VERDICT_FAILED ? "failed" : "not above zero";
    return has_direction && !line->meaning->better ? "no direction" : NULL;
}

/* What is known of a set of rivals, or of a point. */
struct tally {
    unsigned directions; /* a bit for each one that is known */
    size_t candidates;   /* with any line that can be in a mean */
    const char *flaw;
};

static void give_direction(struct arena *arena, struct overall *overall, unsigned directions)
{
    struct meaning *meaning = arena_new(arena, 1, sizeof *meaning);
    bool has_higher = directions & 1U << BETTER_HIGHER, has_lower = directions & 1U << BETTER_LOWER;
    *meaning = *overall->meaning;
    overall->is_speedup = (has_higher && has_lower) || (directions && meaning_is_primary(meaning));
    if (directions)
        meaning->better = has_higher || overall->is_speedup ? BETTER_HIGHER : BETTER_LOWER;
    overall->meaning = meaning;
}

/*
 * A point counts only if it does for every candidate, or else crashing where it is slow would help
 * a candidate to win. One that has no ratio at all takes no part.
 */
static void gather(struct contrasts *contrasts, const struct contrast_list *list, const char *alias)
{
    struct arena *arena = contrasts->selection->arena;
    size_t count = list->count;
    const struct contrast *const *lines = list->items;
    struct placing *placings = place_lines(contrasts, list, alias);
    struct tally *rivals = memory_new(count + 1, sizeof *rivals),
                 *points = memory_new(count + 1, sizeof *points);
    for (size_t i = 0; i < count; i++)
        if (lines[i]->meaning->better)
            rivals[placings[i].rivals].directions |= 1U << lines[i]->meaning->better;
    for (size_t i = 0; i < count; i++) {
        struct tally *all = &rivals[placings[i].rivals], *point = &points[placings[i].point];
        const char *flaw = flaw_of(contrasts, lines[i], all->directions);
        point->flaw = point->flaw ? point->flaw : flaw;
        point->candidates += !flaw;
        struct overall *overall = &contrasts->overalls.items[placings[i].overall];
        all->candidates += !flaw && !overall->takes_part;
        overall->takes_part |= !flaw;
    }
    for (size_t i = 0; i < count; i++) {
        const struct tally *all = &rivals[placings[i].rivals], *point = &points[placings[i].point];
        struct overall *overall = &contrasts->overalls.items[placings[i].overall];
        if (!overall->lines.count && !overall->left_out.count)
            give_direction(arena, overall, all->directions);
        if (overall->takes_part && point->candidates == all->candidates) {
            *list_add(arena, &overall->lines) = lines[i];
            continue;
        }
        struct pairs keys = keys_without(arena, &lines[i]->keys, contrasts->key, NULL);
        strings_add_format(arena, &overall->left_out, "%s (%s)",
                           keys_text(contrasts->selection, &keys),
                           point->flaw ? point->flaw : "missing");
    }
    free(placings);
    free(rivals);
    free(points);
}

static bool is_cost_in(const struct overall *overall, const struct contrast *line)
{
    return overall->is_speedup && line->meaning->better == BETTER_LOWER;
}

struct estimate overall_line_ratio(const struct overall *overall, const struct contrast *line)
{
    return is_cost_in(overall, line) ? estimate_inverse(line->shift.ratio) : line->shift.ratio;
}

const char *overalls_left_out(const struct contrasts *contrasts, const char *metric)
{
    struct arena *arena = contrasts->selection->arena;
    struct strings points = {0};
    SCOPED(names) seen = {0};
    FOR_EACH (overall, &contrasts->overalls) {
        if (metric && !text_equal(overall->meaning->metric, metric))
            continue;
        const char *side = value_text(contrasts->selection, contrasts->key, overall->candidate);
        if (!overall->takes_part)
            strings_add_once(
                arena, &points,
                arena_format(arena, "all of %s in %s", side,
                             name_text(contrasts->selection, overall->meaning->metric)));
        FOR_EACH (point, &overall->left_out)
            if (overall->takes_part && names_insert(&seen, *point))
                strings_add(arena, &points, *point);
    }
    return points.count ? strings_some(arena, &points) : NULL;
}

/* Without rounds, runs of the same place in the stored order stand for pairs. */
static struct pair_logs logs_of(const struct contrast *line, double sign, struct arena *scratch)
{
    const struct sample *before = group_sample(line->before.group, line->meaning->metric),
                        *after = group_sample(line->after.group, line->meaning->metric);
    size_t count = line->changes ? line->pair_count : MIN(before->count, after->count);
    double *logs = arena_new(scratch, count, sizeof *logs);
    for (size_t i = 0; i < count; i++)
        logs[i] = sign * (line->changes ? line->changes[i]
                                        : pair_change(before->values[i], after->values[i]));
    return (struct pair_logs){logs, count};
}

/*
 * In logarithms. The points' own intervals take them for independent, while the rounds show what
 * they share, such as the rows of one process. So the wider margin counts. A sequential line's own
 * interval is too wide to be of use, as it stopped as soon as it could.
 */
static struct estimate estimate_of(const struct overall *overall, bool is_sequential)
{
    struct arena scratch = {0};
    size_t count = overall->lines.count, varying = 0;
    struct estimate *ratios = arena_new(&scratch, count, sizeof *ratios);
    struct pair_logs *logs = arena_new(&scratch, count, sizeof *logs);
    double exact_sum = 0;
    for (size_t i = 0; i < count; i++) {
        const struct contrast *line = overall->lines.items[i];
        ratios[i] = overall_line_ratio(overall, line);
        if (line->is_exact)
            exact_sum += log(ratios[i].value);
        else
            logs[varying++] =
                logs_of(line, line->is_turned || is_cost_in(overall, line) ? -1 : 1, &scratch);
    }
    struct estimate mean = geomean_of_estimates(ratios, count),
                    rounds = geomean_of_pairs(logs, varying);
    double share = (double)varying / (double)count, offset = exact_sum / (double)count;
    arena_release(&scratch);
    if (!varying)
        return mean;
    if (is_sequential)
        return (struct estimate){mean.value, fmin(mean.value, offset + share * rounds.low),
                                 fmax(mean.value, offset + share * rounds.high)};
    double margin = isfinite(rounds.high) ? share * (rounds.high - rounds.value) : INFINITY;
    return (struct estimate){mean.value, fmin(mean.low, mean.value - margin),
                             fmax(mean.high, mean.value + margin)};
}

static enum verdict verdict_of_pairs(const struct overall *overall, struct estimate change,
                                     double threshold)
{
    if (change.low > threshold || change.high < -threshold)
        return verdict_of_change(overall->meaning, change.low > threshold);
    for (size_t i = 0; i < overall->lines.count; i++)
        if (overall->lines.items[i]->verdict < VERDICT_BETTER)
            return VERDICT_UNCLEAR;
    return VERDICT_WITHIN;
}

static enum verdict verdict_of_values(const struct overall *overall, struct estimate change,
                                      double threshold, size_t family)
{
    double size = fabs(change.value),
           margin = change.value > 0 ? change.value - change.low : change.high - change.value;
    double p = erfc(size / margin * NORMAL_QUANTILE / sqrt(2));
    if (size > threshold && p * (double)family <= SIGNIFICANCE)
        return verdict_of_change(overall->meaning, change.value > 0);
    if (isinf(change.low) && isinf(change.high))
        return VERDICT_TOO_FEW_RUNS;
    return change.low >= -threshold && change.high <= threshold ? VERDICT_SAME : VERDICT_UNCLEAR;
}

static void judge(const struct contrasts *contrasts, struct overall *overall)
{
    bool is_sequential = contrasts->selection->spec->baseline.sequential;
    size_t count = overall->lines.count;
    if (count < 2) {
        overall->ratio = count ? overall_line_ratio(overall, overall->lines.items[0])
                               : (struct estimate){NAN, NAN, NAN};
        overall->verdict = count ? overall->lines.items[0]->verdict : VERDICT_MISSING;
        return;
    }
    double threshold = ROUNDING_SLACK;
    for (size_t i = 0; i < count; i++)
        threshold += log1p(overall->lines.items[i]->threshold) / (double)count;
    struct estimate change = estimate_of(overall, is_sequential);
    overall->verdict =
        is_sequential ? verdict_of_pairs(overall, change, threshold)
                      : verdict_of_values(overall, change, threshold, contrasts->overalls.count);
    FOR_EACH (line, &overall->lines)
        if ((*line)->verdict == VERDICT_FAILED && overall->verdict != VERDICT_WORSE)
            overall->verdict = VERDICT_FAILED;
    overall->ratio = (struct estimate){exp(change.value), isinf(change.low) ? NAN : exp(change.low),
                                       isinf(change.high) ? NAN : exp(change.high)};
}

static void find_means(struct contrasts *contrasts, const struct contrast_list *lines,
                       const char *alias)
{
    gather(contrasts, lines, alias);
    FOR_EACH (overall, &contrasts->overalls)
        judge(contrasts, overall);
}

void overalls_find(struct contrasts *contrasts)
{
    struct contrast_list lines = {0};
    if (!contrasts->overall_keys.count)
        find_keys(contrasts);
    FOR_EACH (line, &contrasts->lines)
        *list_add(NULL, &lines) = line;
    find_means(contrasts, &lines, NULL);
    free(lines.items);
}

struct contrasts contrasts_means(const struct contrasts *whole, const struct contrast_list *lines,
                                 const char *metric, const struct strings *keys)
{
    struct contrasts means = {.selection = whole->selection,
                              .overall_keys = *keys,
                              .key = whole->key,
                              .baseline = whole->baseline};
    find_means(&means, lines, metric);
    return means;
}

struct contrasts contrasts_part(const struct contrasts *whole, const struct contrast_list *lines)
{
    struct contrasts part = {.selection = whole->selection,
                             .keys = whole->keys,
                             .overall_keys = whole->overall_keys,
                             .key = whole->key,
                             .baseline = whole->baseline,
                             .candidates = whole->candidates};
    FOR_EACH (line, lines)
        *list_add(whole->selection->arena, &part.lines) = **line;
    overalls_find(&part);
    return part;
}
