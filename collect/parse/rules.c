#include "collect/parse/rules.h"

#include "collect/parse/formats/formats.h"
#include "collect/parse/reading/format.h"
#include "collect/parse/reading/pattern.h"
#include "store/lib/base/utf8.h"
#include "store/lib/record/builtin.h"
#include "store/lib/record/rules.h"

bool parse_settings_are_empty(const struct parse_settings *settings)
{
    return !settings->format && !settings->command.count && !settings->metrics.count;
}

static void add_detail(struct strbuf *text, const char *lead, const char *detail)
{
    if (detail && *detail)
        strbuf_format(text, "%s%s", lead, detail);
}

static void add_stream(struct strbuf *text, enum streams stream)
{
    static const char *const names[] = {[SOURCE_STDOUT] = "stdout", [SOURCE_STDERR] = "stderr"};
    add_detail(text, " on ", names[stream]);
}

static void add_format(struct strbuf *text, const struct parse_settings *settings,
                       struct arena *arena)
{
    const struct read_options *options = &settings->options;
    const struct format *format =
        settings->format ? format_find(settings->format, &(struct error){0}) : NULL;
    add_detail(text, "the script ", strings_shell_line(arena, &settings->command));
    add_detail(text, settings->command.count ? " and the format " : "the format ",
               format ? format->name : NULL);
    add_detail(text, " in its version ", format ? format->version : NULL);
    add_stream(text, settings->stream);
    add_detail(text, " with the keys ", strings_join(arena, &options->keys, ","));
    add_detail(text, " with the columns ", strings_join(arena, &options->columns, ","));
    add_detail(text, " with the delimiter ", options->delimiter);
    add_detail(text, " with a decimal ", options->decimal);
    FOR_EACH (unit, &options->units)
        strbuf_format(text, " with %s in %s", unit->name, unit->value);
}

static void add_rule(struct strbuf *text, const struct parse_settings *settings,
                     const struct metric_rule *rule, struct arena *arena)
{
    static const char *const matches[] = {[MATCH_FIRST] = "first",
                                          [MATCH_LAST] = "last",
                                          [MATCH_ALL] = "all",
                                          [MATCH_SAMPLES] = "samples"};
    if (rule->regex) {
        strbuf_format(text, "the regex %s", rule->regex);
        add_stream(text, rule->stream);
        add_detail(text, " matching ", matches[rule->match]);
        add_detail(text, " with a decimal ", settings->options.decimal);
    } else {
        add_format(text, settings, arena);
        add_detail(text, " at ", rule->path);
    }
    add_detail(text, " in ", rule->unit);
}

struct pairs parse_settings_describe(const struct parse_settings *settings, struct arena *arena)
{
    struct pairs rules = {0};
    struct strbuf text = {0};
    if (settings->format || settings->command.count) {
        add_format(&text, settings, arena);
        pairs_set(arena, &rules, RULE_FOR_THE_REST,
                  utf8_repaired(arena, strbuf_finish(&text, arena)));
    }
    FOR_EACH (metric, &settings->metrics) {
        add_rule(&text, settings, metric, arena);
        pairs_set(arena, &rules, utf8_repaired(arena, metric->name),
                  utf8_repaired(arena, strbuf_finish(&text, arena)));
    }
    return rules;
}

bool metric_check_declared_name(const char *name, struct error *error)
{
    if (!record_check_name("metric", name, error))
        return false;
    return !builtin_find(name) ||
           error_set(
               error,
               "\"%s\" is a built-in metric, which is always measured; give this one another name",
               name);
}

static bool check_rule(const struct parse_settings *settings, const struct metric_rule *rule,
                       struct error *error)
{
    if (!metric_check_declared_name(rule->name, error))
        return false;
    if (rule->regex && rule->path)
        return error_set(error, "the metric \"%s\" has both a regex and a path; remove one",
                         rule->name);
    if (!rule->regex && rule->match == MATCH_SAMPLES)
        return error_set(error, "the metric \"%s\" has match: samples, which needs a regex",
                         rule->name);
    if (!rule->regex && !settings->format && !settings->command.count)
        return error_set(
            error, "nothing finds the metric \"%s\"; give it a regex, or name a format under parse",
            rule->name);
    return !rule->regex || pattern_compile(rule->regex, error);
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
    FOR_EACH (metric, &settings->metrics)
        if (!check_rule(settings, metric, error))
            return error_prefix(error, "%s: ", metric->place);
    return true;
}
