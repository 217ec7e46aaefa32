#include "report/paper/number.h"

#include <math.h>

#include "report/table/tex.h"
#include "store/lib/notation/json.h"

static const char *const macro_endings[] = {"", "Low", "High"};

bool number_specify(struct arena *arena, const struct report_entry *entry,
                    struct specification *spec, struct error *error)
{
    bool is_ratio = spec->baseline.value;
    spec->subject = is_ratio ? SUBJECT_CONTRASTS : SUBJECT_POINTS;
    if (!spec->scope.metrics.count && !spec->scope.derive.count)
        strings_add(arena, &spec->scope.metrics, "primary");
    if (is_ratio && entry->number.statistic)
        return error_set(error, "a number with a baseline is a ratio, and has no statistic; "
                                "`baseline: null` sets the file's baseline aside");
    if (!is_ratio && entry->number.as_percent)
        return error_set(error, "percent is for a ratio, which needs a baseline");
    return specification_check_table(spec, error);
}

static bool need_one(struct arena *arena, const struct strings *found, const char *remedy,
                     struct error *error)
{
    if (found->count == 1)
        return true;
    if (!found->count)
        return error_set(error, "it selects no value");
    return error_set(error, "a number is one value, but this selects %zu: %s; %s", found->count,
                     strings_some(arena, found), remedy);
}

static const char *describe(const struct selection *selection, const struct pairs *keys,
                            const struct meaning *meaning)
{
    struct strbuf text = {0};
    keys_describe(keys, &text);
    return arena_format(selection->arena, "%s of %s", meaning->metric,
                        strbuf_finish(&text, selection->arena));
}

static void warn_of_failures(struct selection *selection, size_t failed)
{
    if (failed)
        strings_add_format(selection->arena, &selection->warnings,
                           "%zu failed run%s %s not in the number", failed, plural(failed),
                           failed == 1 ? "is" : "are");
}

static struct estimate statistic_of(const struct sample *sample, const char *name)
{
    struct summary summary = sample_summary(sample);
    if (!name || text_equal(name, "median"))
        return summary.median;
    if (text_equal(name, "mean"))
        return summary.mean;
    return (struct estimate){summary_statistic(&summary, 0, name), NAN, NAN};
}

static bool find_value(struct selection *selection, const char *statistic, struct number *number,
                       struct error *error)
{
    struct strings found = {0};
    FOR_EACH (group, &selection->groups)
        FOR_EACH (sample, &(*group)->samples)
            strings_add(selection->arena, &found,
                        describe(selection, &(*group)->keys, sample->meaning));
    if (!need_one(selection->arena, &found,
                  "choose with where and metric, which replace those of the file", error))
        return false;
    const struct group *group = selection->groups.items[0];
    const struct sample *sample = group->samples.items;
    number->estimate = statistic_of(sample, statistic);
    number->unit = text_equal(statistic, "n") ? NULL : sample->meaning->unit;
    number->digits = digits_of_metric(number->estimate, number->unit ? sample->meaning : NULL);
    warn_of_failures(selection, group->failed);
    return isfinite(number->estimate.value) ||
           error_set(error, "%s has no such value: %zu of its runs are good, and %zu failed",
                     found.items[0], group->ok, group->failed);
}

static bool find_ratio(const struct contrasts *contrasts, struct number *number,
                       struct error *error)
{
    struct selection *selection = contrasts->selection;
    struct strings found = {0};
    FOR_EACH (line, &contrasts->lines)
        strings_add(selection->arena, &found, describe(selection, &line->keys, line->meaning));
    if (!need_one(selection->arena, &found,
                  "choose with where, candidate and metric, or say overall: true", error))
        return false;
    const struct contrast *line = contrasts->lines.items;
    number->estimate = line->shift.ratio;
    number->verdict = verdict_names[line->verdict];
    warn_of_failures(selection, line->before.failed + line->after.failed);
    return isfinite(number->estimate.value) ||
           error_set(error, "%s has no ratio, as a side failed, is missing or is not above zero",
                     found.items[0]);
}

static bool find_mean(const struct contrasts *contrasts, struct number *number, struct error *error)
{
    struct selection *selection = contrasts->selection;
    struct strings found = {0};
    FOR_EACH (overall, &contrasts->overalls)
        strings_add(selection->arena, &found,
                    describe(selection, &overall->keys, overall->meaning));
    if (!need_one(selection->arena, &found, "choose with candidate and metric", error))
        return false;
    const char *left_out = overalls_left_out(contrasts, NULL);
    number->estimate = contrasts->overalls.items[0].ratio;
    number->verdict = verdict_names[contrasts->overalls.items[0].verdict];
    if (!isfinite(number->estimate.value))
        return error_set(error, "%s has no mean, since it leaves out %s", found.items[0], left_out);
    if (left_out)
        strings_add_format(selection->arena, &selection->warnings,
                           "the geometric mean leaves out %s", left_out);
    size_t failed = 0;
    FOR_EACH (line, &contrasts->overalls.items[0].lines)
        failed += (*line)->before.failed + (*line)->after.failed;
    warn_of_failures(selection, failed);
    return true;
}

static void turn_to_percent(struct number *number)
{
    struct estimate ratio = number->estimate;
    struct estimate rise = {100 * (ratio.value - 1), 100 * (ratio.low - 1), 100 * (ratio.high - 1)};
    number->estimate = rise;
    number->unit = "%";
    number->digits =
        (struct digits){.scale = {.divisor = 1, .label = "%"}, .decimals = fabs(rise.value) < 10};
}

bool numbers_add(struct arena *arena, struct numbers *numbers, const struct report_entry *entry,
                 const struct result *result, struct error *error)
{
    const struct specification *spec = result->selection->spec;
    struct number number = {.name = entry->name};
    if (spec->subject == SUBJECT_POINTS) {
        if (!find_value(result->selection, entry->number.statistic, &number, error))
            return false;
    } else {
        if (!(spec->table.overall ? find_mean : find_ratio)(&result->contrasts, &number, error))
            return false;
        number.digits = digits_for_ratio(number.estimate.value);
    }
    if (entry->number.as_percent)
        turn_to_percent(&number);
    if (entry->number.decimals != FLAG_NOT_GIVEN)
        number.digits.decimals = (int)entry->number.decimals;
    for (size_t i = 0; i < COUNT_OF(macro_endings); i++) {
        const char *macro = arena_format(arena, "%s%s", entry->name, macro_endings[i]);
        if (!names_insert(&numbers->macros, macro))
            return error_set(
                error,
                "\\%s would be defined twice, as each number also gets Low and High; rename one",
                macro);
    }
    number.unit = arena_text(arena, number.unit);
    FOR_EACH (warning, &result->selection->warnings)
        strings_add(arena, &number.warnings, arena_text(arena, *warning));
    *list_add(arena, numbers) = number;
    return true;
}

void numbers_add_tex(const struct numbers *numbers, struct strbuf *out)
{
    SCOPED(arena) arena = {0};
    strbuf_add(
        out,
        "% Written by pb-report make. Low and High are the ends of a number's 95% interval.\n");
    FOR_EACH (number, numbers) {
        const double values[] = {number->estimate.value, number->estimate.low,
                                 number->estimate.high};
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            struct cell cell = cell_quantity(&arena, values[i], &number->digits);
            if (!cell.text)
                continue;
            strbuf_format(out, "\\newcommand{\\%s%s}{", number->name, macro_endings[i]);
            latex_add_cell(out, &cell);
            strbuf_add(out, "}\n");
        }
    }
}

void numbers_add_json(const struct numbers *numbers, struct strbuf *out)
{
    strbuf_add_char(out, '{');
    FOR_EACH (number, numbers) {
        strbuf_format(out, "%s\n\"%s\":{\"value\":", number > numbers->items ? "," : "",
                      number->name);
        json_add_number(out, number->estimate.value);
        json_add_number_member(out, "low", number->estimate.low);
        json_add_number_member(out, "high", number->estimate.high);
        json_add_name(out, "unit");
        if (number->unit)
            json_add_string(out, number->unit);
        else
            strbuf_add(out, "null");
        json_add_text_member(out, "verdict", number->verdict);
        if (number->warnings.count)
            json_add_strings_member(out, "warnings", &number->warnings);
        strbuf_add_char(out, '}');
    }
    strbuf_add(out, "\n}\n");
}
