#include "collect/parse/matcher.h"

#include "collect/parse/reading/reading.h"
#include "collect/parse/reading/repeats.h"
#include "store/lib/base/utf8.h"

enum { TEXT_LIMIT = 400 };

#define UNLIKE_UNITS "it was printed in units that do not convert to each other"

/*
 * The number is the group called `value` or like the metric, else the first without a name, else
 * the last.
 */
static bool prepare(struct matcher *matcher, struct error *error)
{
    if (!(matcher->pattern = pattern_compile(matcher->rule->regex, error)))
        return false;
    size_t count = pattern_group_count(matcher->pattern), unnamed = 0, last = 0;
    for (size_t group = 1; group <= count; group++) {
        const char *name = pattern_group_name(matcher->pattern, group);
        if (text_equal(name, "unit"))
            matcher->unit_group = group;
        else if (text_equal(name, "value") || text_equal(name, matcher->rule->name))
            matcher->value_group = group;
        else if (name)
            last = group;
        else if (!unnamed)
            unnamed = group;
    }
    matcher->value_group = matcher->value_group ? matcher->value_group : unnamed ? unnamed : last;
    for (size_t group = 1; group <= count; group++)
        matcher->key_count += group != matcher->value_group && group != matcher->unit_group &&
                              pattern_group_name(matcher->pattern, group);
    return true;
}

static enum match match_of(const struct matcher *matcher)
{
    return matcher->rule->match != MATCH_USUAL ? matcher->rule->match
           : matcher->key_count                ? MATCH_ALL
                                               : MATCH_LAST;
}

static const char *group_text(const struct matcher *matcher, const char *text, size_t group,
                              struct arena *arena)
{
    size_t start, end;
    struct strbuf repaired = {0};
    if (!pattern_group(matcher->pattern, group, &start, &end))
        return NULL;
    utf8_add_repaired(&repaired, text + start, end - start < TEXT_LIMIT ? end - start : TEXT_LIMIT);
    return text_trim(strbuf_finish(&repaired, arena));
}

static bool read_found(const struct metric_rule *rule, const struct found *found,
                       enum decimal_sign sign, const char **unit, double *value,
                       struct error *error)
{
    struct figure figure = figure_read_output(found->value, sign);
    const char *printed = found->unit && *found->unit                  ? found->unit
                          : *figure.rest && unit_is_known(figure.rest) ? figure.rest
                                                                       : NULL;
    if (figure.kind == FIGURE_AMBIGUOUS)
        return error_set(error,
                         "\"%.40s\" may have a decimal comma or a comma between thousands; say "
                         "which with parse: {decimal: comma} or {decimal: point}",
                         found->value);
    if (figure.kind != FIGURE_NUMBER ||
        (*figure.rest && !printed && (figure.rest[1] || !strchr("%,;.)", *figure.rest))))
        return error_set(error, "its regular expression matched \"%.60s\", which is no number",
                         found->value ? found->value : "");
    if (printed && rule->unit && !text_equal(printed, rule->unit) &&
        !text_equal(unit_conversion(printed).base, unit_conversion(rule->unit).base))
        return error_set(error, "it was printed in \"%.40s\", which does not convert to %s",
                         printed, rule->unit);
    *unit = printed ? printed : rule->unit;
    *value = figure.value;
    return true;
}

static struct meaning meaning_of(const struct metric_rule *rule, const char *unit,
                                 struct arena *arena)
{
    return (struct meaning){.metric = rule->name,
                            .unit = arena_text(arena, unit),
                            .better = rule->better ? rule->better : unit_usual_direction(unit)};
}

/* Looking a unit up costs more than all else that a sample needs, so the last one is kept. */
static bool take_unit(struct matcher *matcher, const char *unit, struct error *error)
{
    struct sampler *sampler = &matcher->sampler;
    struct meanings *meanings = &sampler->results.meanings;
    if (meanings->count && text_equal(unit, sampler->unit))
        return true;
    if (!meanings->count)
        results_declare(&matcher->arena, &sampler->results,
                        meaning_of(matcher->rule, unit, &matcher->arena));
    sampler->conversion = unit_conversion(unit);
    if (!text_equal(sampler->conversion.base, meanings->items[0].unit))
        return error_set(error, UNLIKE_UNITS);
    meanings->items[0].converted |= conversion_scales(sampler->conversion);
    arena_reset(&sampler->unit_arena);
    sampler->unit = arena_text(&sampler->unit_arena, unit);
    return true;
}

static bool take_sample(struct matcher *matcher, const struct found *found, struct error *error)
{
    struct sampler *sampler = &matcher->sampler;
    struct bin sample = {.count = 1};
    const char *unit;
    if (!read_found(matcher->rule, found, matcher->sign, &unit, &sample.value, error))
        return figure_read(found->value, matcher->sign).kind == FIGURE_ABSENT;
    if (!take_unit(matcher, unit, error))
        return false;
    sample.value = conversion_apply(&sampler->conversion, sample.value);
    return results_add_samples(&matcher->arena, &sampler->results, matcher->rule->name,
                               &found->keys, sample, error);
}

static void take_match(struct matcher *matcher, struct findings *findings, const char *text)
{
    if (match_of(matcher) == MATCH_LAST || match_of(matcher) == MATCH_SAMPLES) {
        arena_reset(&findings->arena);
        findings->count = 0;
    }
    struct found *found = list_add(NULL, findings);
    found->value = group_text(matcher, text, matcher->value_group, &findings->arena);
    found->unit = matcher->unit_group
                      ? group_text(matcher, text, matcher->unit_group, &findings->arena)
                      : NULL;
    for (size_t group = 1; group <= pattern_group_count(matcher->pattern); group++) {
        const char *name = pattern_group_name(matcher->pattern, group);
        const char *value =
            group == matcher->value_group || group == matcher->unit_group || (!name && found->value)
                ? NULL
                : group_text(matcher, text, group, &findings->arena);
        if (name && value)
            pairs_set(&findings->arena, &found->keys, name, value);
        else if (value)
            found->value = value; /* of another alternative */
    }
    struct error error;
    if (match_of(matcher) == MATCH_SAMPLES && !take_sample(matcher, found, &error))
        matcher->fault = arena_text(&matcher->arena, error.message);
    if (findings->count > OUTPUT_ROWS_LIMIT)
        matcher->fault = "it matches more often than the limit of 50000 times; "
                         "match: samples takes any number";
}

void matcher_search(struct matcher *matcher, enum channel channel, const char *text, size_t length,
                    size_t limit, size_t dropped)
{
    struct findings *findings = &matcher->channels[channel];
    struct error checked_before;
    if (matcher->rule->stream == (channel == CHANNEL_OUT ? SOURCE_STDERR : SOURCE_STDOUT) ||
        (!matcher->pattern && !prepare(matcher, &checked_before)))
        return;
    while (!matcher->fault && findings->resume < limit &&
           !(findings->count && match_of(matcher) == MATCH_FIRST)) {
        size_t start = limit, end;
        int result = pattern_search_valid(matcher->pattern, text, length, findings->resume);
        if (result < 0)
            matcher->fault =
                "its regular expression backtracks past the limit; make it more specific";
        if (result <= 0 || !pattern_group(matcher->pattern, 0, &start, &end) || start >= limit)
            break;
        take_match(matcher, findings, text);
        findings->resume = end > start ? end : end + 1;
    }
    findings->resume = (findings->resume > limit ? findings->resume : limit) - dropped;
}

/* Rows that another metric made with the same keys take this one too. */
static struct row *row_for(const struct pairs *keys, const char *metric, size_t *next,
                           struct arena *arena, struct results *results)
{
    struct row *row = *next < results->rows.count ? &results->rows.items[*next] : NULL;
    if (row && row->keys.count == keys->count && pairs_include(&row->keys, keys) &&
        !metrics_find(&row->metrics, metric)) {
        ++*next;
        return row;
    }
    row = list_add(arena, &results->rows);
    row->keys = pairs_copy(arena, keys);
    return row;
}

static bool store_samples(const struct results *samples, struct arena *arena,
                          struct results *results, struct error *error)
{
    FOR_EACH (read, &samples->meanings) {
        struct meaning meaning = *read;
        meaning.unit = arena_text(arena, read->unit);
        results_declare(arena, results, meaning);
    }
    FOR_EACH (read, &samples->distributions)
        if (!results_add_distribution(arena, results, read, NULL, error))
            return false;
    return true;
}

bool matcher_store(const struct matcher *matcher, struct arena *arena, struct results *results,
                   struct error *error)
{
    struct repeats repeats = {0};
    size_t next_row = 0;
    if (matcher->fault)
        return error_set(error, "%s", matcher->fault);
    if (match_of(matcher) == MATCH_SAMPLES)
        return store_samples(&matcher->sampler.results, arena, results, error);
    for (size_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        const struct findings *findings = &matcher->channels[channel];
        FOR_EACH (found, findings) {
            const char *unit;
            double value;
            if (!read_found(matcher->rule, found, matcher->sign, &unit, &value, error)) {
                if (figure_read(found->value, matcher->sign).kind == FIGURE_ABSENT &&
                    (matcher->rule->optional || findings->count > 1))
                    continue;
                return false;
            }
            struct meaning meaning = meaning_of(matcher->rule, unit, arena);
            if (matcher->key_count)
                results_set(
                    arena, results,
                    &row_for(&found->keys, meaning.metric, &next_row, arena, results)->metrics,
                    meaning, value);
            else if (!repeats_add(arena, &repeats, meaning, value))
                return error_set(error, UNLIKE_UNITS);
        }
        if (findings->count && match_of(matcher) != MATCH_ALL)
            break;
    }
    repeats_store(arena, &repeats, results);
    return true;
}

void matcher_release(struct matcher *matcher)
{
    for (size_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        free(matcher->channels[channel].items);
        arena_release(&matcher->channels[channel].arena);
    }
    arena_release(&matcher->sampler.unit_arena);
    arena_release(&matcher->arena);
}
