#include "collect/parse/rules.h"

#include "collect/parse/format.h"
#include "collect/parse/matcher.h"
#include "store/lib/record/builtin.h"

bool parse_settings_are_empty(const struct parse_settings *settings)
{
    return !settings->format && !settings->command.count && !settings->metrics.count;
}

static bool check_rule(const struct parse_settings *settings, const struct metric_rule *rule,
                       struct error *error)
{
    if (!record_check_name("metric", rule->name, error))
        return false;
    if (builtin_find(rule->name))
        return error_set(
            error,
            "\"%s\" is a built-in metric, which is always measured; give this one another name",
            rule->name);
    if (rule->regex && rule->path)
        return error_set(error, "the metric \"%s\" has both a regex and a path; remove one",
                         rule->name);
    if (!rule->regex && !settings->format && !settings->command.count)
        return error_set(
            error, "nothing finds the metric \"%s\"; give it a regex, or name a format under parse",
            rule->name);
    return !rule->regex || matcher_check(rule, error);
}

bool parse_settings_check(const struct parse_settings *settings, struct error *error)
{
    const struct format *format = settings->format ? format_find(settings->format, error) : NULL;
    if (settings->format && !format)
        return error_prefix(error, "%s: ", settings->place);
    if (format && format->read_bytes)
        return error_set(error, "%s: %s is a format of files, for `pb-collect import`",
                         settings->place, format->name);
    if (settings->place && !format && !settings->command.count && !settings->options.decimal)
        return error_set(error, "%s: parse needs a format or a command", settings->place);
    for (size_t i = 0; i < settings->metrics.count; i++)
        if (!check_rule(settings, &settings->metrics.items[i], error))
            return error_prefix(error, "%s: ", settings->metrics.items[i].place);
    return true;
}
