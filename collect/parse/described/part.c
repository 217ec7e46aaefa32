#include "collect/parse/described/part.h"

#include "store/lib/base/utf8.h"

static bool matches(struct search *search, struct pattern *pattern, const char *text)
{
    int found = pattern_search(pattern, text, strlen(text), 0);
    search->failed |= found < 0;
    return found > 0;
}

static const char *level_group(const struct part *part, const char *name)
{
    for (; part; part = part->outer)
        if (pairs_get(&part->groups, name))
            return pairs_get(&part->groups, name);
    return NULL;
}

struct findings search_path(struct search *search, const struct json_path *path)
{
    const struct part *part = search->part;
    struct findings findings = {0};
    if (path->takes_file || part->text) {
        const char *text = path->takes_file ? part->file : level_group(part, path->text);
        if (text)
            *list_add(search->arena, &findings) = (struct finding){.text = text};
        return findings;
    }
    for (size_t up = 0; part->outer && (path->from_document || up < path->levels_up); up++)
        part = part->outer;
    struct json_members members = json_path_follow(search->arena, path, part->json);
    FOR_EACH (member, &members)
        *list_add(search->arena, &findings) = (struct finding){
            .text = path->takes_name ? member->name : json_get_text(search->arena, member->value),
            .name = member->name,
            .json = path->takes_name ? NULL : member->value};
    return findings;
}

bool search_meets(struct search *search, const struct requirements *requirements)
{
    FOR_EACH (requirement, requirements) {
        struct findings values = search_path(search, &requirement->path);
        if (!values.count && !matches(search, requirement->whole_value, ""))
            return false;
        FOR_EACH (value, &values)
            if (!value->text || !matches(search, requirement->whole_value, value->text))
                return false;
    }
    return true;
}

/* False if a group differs from a level's group of the same name. */
static bool read_match(struct search *search, const struct pattern *regex, const char *text,
                       struct finding *finding)
{
    const char *named_value = NULL, *first_unnamed = NULL;
    for (size_t group = 1; group <= pattern_group_count(regex); group++) {
        const char *name = pattern_group_name(regex, group);
        const char *held = pattern_group_text(regex, group, text, search->arena);
        if (!held)
            continue;
        if (!name)
            first_unnamed = first_unnamed ? first_unnamed : held;
        else if (text_equal(name, "value"))
            named_value = held;
        else if (text_equal(name, "unit"))
            finding->unit = held;
        else if (text_equal(name, "name"))
            finding->name = held;
        else if (text_equal(name, "count"))
            finding->count = held;
        else if (!text_equal(held, level_group(search->part, name)))
            return false;
    }
    finding->text = named_value ? named_value : first_unnamed;
    if (!finding->text)
        finding->text = pattern_group_text(regex, 0, text, search->arena);
    return true;
}

static void add_matches(struct search *search, struct pattern *regex, struct finding subject,
                        size_t length, struct findings *findings)
{
    size_t start, end;
    for (size_t from = 0; from <= length; from = MAX(end, start + 1)) {
        int found = pattern_search_valid(regex, subject.text, length, from);
        search->failed |= found < 0;
        if (found <= 0 || !pattern_group(regex, 0, &start, &end))
            return;
        struct finding finding = {.name = subject.name};
        if (read_match(search, regex, subject.text, &finding))
            *list_add(search->arena, findings) = finding;
    }
}

/* In the text before the first inner part, from the innermost outwards. */
static struct findings search_leads(struct search *search, const struct rule *rule,
                                    const struct part *part)
{
    struct findings findings = {0};
    for (; part && !findings.count; part = part->outer)
        add_matches(search, rule->regex, (struct finding){.text = part->text}, part->lead,
                    &findings);
    return findings;
}

static struct findings search_in_text(struct search *search, const struct rule *rule)
{
    const struct part *part = search->part;
    struct findings findings = {0};
    if (!part->text) {
        while (part->outer)
            part = part->outer;
        add_matches(search, rule->regex, (struct finding){.text = part->printed},
                    part->printed_length, &findings);
        return findings;
    }
    if (rule->is_outer && part->outer)
        part = part->outer;
    add_matches(search, rule->regex, (struct finding){.text = part->text}, part->length, &findings);
    if (search->is_for_metric)
        return findings;
    struct findings leading = search_leads(search, rule, part->outer);
    if (!findings.count)
        return leading;
    /* This may be the result's own value, or the heading of another process's results. */
    if (search->is_for_key && leading.count &&
        !text_equal(leading.items[0].text, findings.items[0].text))
        search->ambiguous = findings.items[0].text;
    return findings;
}

static struct findings search_source(struct search *search, const struct rule *rule)
{
    struct findings findings = {0};
    if (!rule->path && rule->regex)
        return search_in_text(search, rule);
    if (!rule->path) {
        *list_add(search->arena, &findings) = (struct finding){.text = rule->text};
        return findings;
    }
    struct findings values = search_path(search, rule->path);
    if (!rule->regex)
        return values;
    FOR_EACH (value, &values)
        if (value->text && utf8_is_valid(value->text, strlen(value->text)))
            add_matches(search, rule->regex, *value, strlen(value->text), &findings);
    return findings;
}

struct findings search_rule(struct search *search, const struct rule *rule)
{
    struct findings kept = {0};
    if (!search_meets(search, &rule->where))
        return kept;
    struct findings all = search_source(search, rule);
    FOR_EACH (finding, &all) {
        if (rule->before && text_equal(finding->name, rule->before))
            break;
        if (rule->except && finding->name && matches(search, rule->except, finding->name))
            continue;
        if (rule->text)
            *finding = (struct finding){.text = rule->text, .name = finding->name};
        if (rule->pick == PICK_LAST)
            kept.count = 0;
        if (rule->pick != PICK_FIRST || !kept.count)
            *list_add(search->arena, &kept) = *finding;
    }
    return kept;
}

struct findings search_rules(struct search *search, const struct rules *rules)
{
    FOR_EACH (rule, rules) {
        struct findings findings = search_rule(search, rule);
        if (findings.count && findings.items[0].text)
            return findings;
    }
    return (struct findings){0};
}

const char *search_text(struct search *search, const struct rules *rules)
{
    struct findings findings = search_rules(search, rules);
    return findings.count ? findings.items[0].text : NULL;
}

const char *search_field_name(struct search *search, const struct field *field,
                              const struct rule *rule, const struct finding *finding)
{
    if (!strstr(field->name, NAME_PLACEHOLDER))
        return field->name;
    const char *name = rule->name.count ? search_text(search, &rule->name) : finding->name;
    struct strbuf filled = {0};
    if (!name || !*name)
        return NULL;
    strbuf_add_replacing(&filled, field->name, NAME_PLACEHOLDER, name);
    return strbuf_finish(&filled, search->arena);
}

bool search_went_well(const struct search *search, struct error *error)
{
    if (search->ambiguous)
        return error_set(error,
                         "\"%.100s\" may belong to this result or head the next ones, since its "
                         "rule also matches before the first result; if it heads them, add its "
                         "line to the format's each, as a level before the others",
                         search->ambiguous);
    return !search->failed ||
           error_set(error, "a regular expression of the format takes too many steps here");
}
