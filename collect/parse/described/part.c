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

static bool is_about(const struct match *match, const struct part *part)
{
    FOR_EACH (tie, &match->ties)
        if (!text_equal(tie->value, level_group(part, tie->name)))
            return false;
    return true;
}

static void add_findings(struct search *search, const struct matches *matches, const char *name,
                         struct findings *findings)
{
    FOR_EACH (match, matches)
        if (is_about(match, search->part))
            *list_add(search->arena, findings) =
                (struct finding){.text = match->value,
                                 .name = match->name ? match->name : name,
                                 .unit = match->unit,
                                 .count = match->count};
}

static void add_matches(struct search *search, struct pattern *regex, struct finding subject,
                        size_t length, struct findings *findings)
{
    struct matches found = {0};
    search->failed |= !matches_find(search->arena, regex, subject.text, length, &found);
    add_findings(search, &found, subject.name, findings);
}

/* In the first bytes of the result's text, or of one that encloses it. */
static struct findings search_part(struct search *search, struct pattern *regex,
                                   const struct part *part, size_t length)
{
    const char *text = part->text ? part->text : part->printed;
    struct findings findings = {0};
    if (part == search->part || !part->memory) {
        add_matches(search, regex, (struct finding){.text = text}, length, &findings);
        return findings;
    }
    const struct match_index *index = match_memory_recall(part->memory, regex, text, length);
    search->failed |= !index;
    if (!index)
        return findings;
    const char *value = index->tie ? level_group(search->part, index->tie) : "";
    struct matches found = match_index_get(index, value);
    add_findings(search, &found, NULL, &findings);
    return findings;
}

/* In the text before the first inner part, from the innermost outwards. */
static struct findings search_leads(struct search *search, const struct rule *rule,
                                    const struct part *part)
{
    struct findings findings = {0};
    for (; part && !findings.count; part = part->outer)
        findings = search_part(search, rule->regex, part, part->lead);
    return findings;
}

static struct findings search_in_text(struct search *search, const struct rule *rule)
{
    const struct part *part = search->part;
    if (!part->text) {
        while (part->outer)
            part = part->outer;
        return search_part(search, rule->regex, part, part->printed_length);
    }
    if (rule->is_outer && part->outer)
        part = part->outer;
    struct findings findings = search_part(search, rule->regex, part, part->length);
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
