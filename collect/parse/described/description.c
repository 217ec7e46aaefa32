#include "collect/parse/described/description.h"

#include "store/lib/record/record.h"

/* The reading of one form. */
struct loading {
    struct arena *arena;
    struct node *root, *node;
    struct form *form;
    struct strings groups; /* the named groups of its levels */
    size_t *rule_count;
    struct error *error;
};

bool group_has_role(const char *name)
{
    return TEXT_IS_ONE_OF(name, "value", "unit", "name", "count");
}

/* The member, or NULL also where it is empty. */
static struct node *given(const struct node *map, const char *key)
{
    struct node *member = node_get(map, key);
    return node_is_empty(member) ? NULL : member;
}

static const char *text_of(const struct node *node)
{
    return node ? node->text : NULL;
}

/* A form's own, or else the file's. */
static struct node *setting(const struct loading *loading, const char *key)
{
    return given(node_get(loading->node, key) ? loading->node : loading->root, key);
}

/* Its place among the choices, or 0 without a node. */
static size_t choice_of(const struct loading *loading, const struct node *node, const char *choices)
{
    struct strings words = {0};
    text_split(loading->arena, choices, '|', &words);
    return node ? strings_place(&words, node->text) : 0;
}

static bool read_regex(const struct loading *loading, const struct node *node,
                       struct pattern **pattern)
{
    if (!node)
        return true;
    *pattern = pattern_compile(node->text, loading->error);
    return *pattern || node_blame(node, loading->error);
}

static bool read_whole_regex(const struct loading *loading, const struct node *node,
                             struct pattern **pattern)
{
    /* Compiled as it is typed first, so that a message points into that. */
    if (!node || !read_regex(loading, node, pattern))
        return !node;
    struct node whole = *node;
    whole.text = arena_format(loading->arena, "\\A(?:%s)\\z", node->text);
    return read_regex(loading, &whole, pattern);
}

static bool read_path(const struct loading *loading, const struct node *node, const char *text,
                      struct json_path *path)
{
    struct error *error = loading->error;
    if (!json_path_parse(loading->arena, text, path, error))
        return node_blame(node, error);
    path->is_lenient = loading->form->input == INPUT_TABLE;
    if (loading->form->input != INPUT_TEXT || path->takes_file ||
        strings_contain(&loading->groups, text))
        return true;
    error_write(error, "nothing finds \"%.200s\"", text);
    if (!error_suggest(error, text, loading->groups.items, loading->groups.count))
        error_write_after(error,
                          "; give it a regex, or a group (?<%.200s>...) in each, or say "
                          "input: json or input: table",
                          text);
    return node_blame(node, error);
}

static bool read_where(const struct loading *loading, const struct node *map,
                       struct requirements *requirements)
{
    for (size_t i = 0; i < node_size(map); i++) {
        const struct node *entry = map->items[i];
        struct requirement *requirement = list_add(loading->arena, requirements);
        if (!read_path(loading, entry, entry->key, &requirement->path) ||
            !read_whole_regex(loading, entry, &requirement->whole_value))
            return false;
    }
    return true;
}

static bool check_groups(const struct loading *loading, const struct node *node,
                         const struct pattern *regex)
{
    for (size_t group = 1; regex && group <= pattern_group_count(regex); group++) {
        const char *name = pattern_group_name(regex, group);
        if (name && !group_has_role(name) && !strings_contain(&loading->groups, name))
            return node_error(node, loading->error,
                              "the group \"%s\" means nothing here; to get a result for each "
                              "match, move the regex to each and list the group under keys",
                              name);
    }
    return true;
}

/* A rule that says nothing of where to look takes its field's name as its path. */
static bool read_source(const struct loading *loading, const struct node *node,
                        const char *field_name, struct rule *rule)
{
    const struct node *regex = given(node, "regex");
    const char *path = text_of(given(node, "path"));
    if (node->kind == NODE_TEXT && !node_is_empty(node)) {
        bool is_regex =
            loading->form->input == INPUT_TEXT && !strings_contain(&loading->groups, node->text);
        regex = is_regex ? node : NULL;
        path = is_regex ? NULL : node->text;
    }
    rule->text = text_of(node_get(node, "text"));
    enum input input = loading->form->input;
    bool searches_text = regex && (input == INPUT_TEXT || (input == INPUT_TABLE && rule->is_outer));
    if (!path && !searches_text && (regex || !rule->text))
        path = field_name;
    struct json_path *parsed = path ? arena_new(loading->arena, 1, sizeof *parsed) : NULL;
    rule->path = parsed;
    return (!path || read_path(loading, node, path, parsed)) &&
           read_regex(loading, regex, &rule->regex) && check_groups(loading, regex, rule->regex);
}

static bool read_rules(const struct loading *loading, struct node *node, const char *field_name,
                       struct rules *rules);

static bool read_inner_rules(const struct loading *loading, const struct node *map, const char *key,
                             struct rules *rules)
{
    return !given(map, key) || read_rules(loading, given(map, key), key, rules);
}

static bool read_metric(const struct loading *loading, const struct node *node, struct rule *rule)
{
    const struct node *unit = given(node, "unit");
    direction_parse(text_of(given(node, "better")), &rule->better);
    rule->is_exact = node_is_true(given(node, "exact"));
    rule->is_summary = node_is_true(given(node, "summary"));
    rule->is_cumulative = node_is_true(given(node, "cumulative"));
    if (rule->pick != PICK_SAMPLES && (rule->is_cumulative || given(node, "counts")))
        return node_error(node, loading->error, "counts and cumulative need match: samples");
    if (text_of(unit))
        list_add(loading->arena, &rule->unit)->text = unit->text;
    else if (!read_inner_rules(loading, node, "unit", &rule->unit))
        return false;
    return read_inner_rules(loading, node, "per", &rule->per) &&
           read_inner_rules(loading, node, "counts", &rule->counts) &&
           read_inner_rules(loading, node, "repetitions", &rule->repetitions);
}

static bool read_rule(const struct loading *loading, const struct node *node,
                      const char *field_name, struct rule *rule)
{
    if (++*loading->rule_count > FORMAT_RULES_LIMIT)
        return node_error(node, loading->error, "the format has more rules than the limit of %d",
                          FORMAT_RULES_LIMIT);
    if (node->kind == NODE_LIST)
        return node_error(node, loading->error, "a list of rules cannot hold a list");
    rule->is_outer = node_is_true(given(node, "outer"));
    rule->is_optional = node_is_true(given(node, "optional"));
    rule->before = text_of(given(node, "before"));
    rule->pick = (enum pick)choice_of(loading, given(node, "match"), PICK_CHOICES);
    return read_source(loading, node, field_name, rule) &&
           read_where(loading, given(node, "where"), &rule->where) &&
           read_whole_regex(loading, given(node, "except"), &rule->except) &&
           read_inner_rules(loading, node, "name", &rule->name) && read_metric(loading, node, rule);
}

static bool read_rules(const struct loading *loading, struct node *node, const char *field_name,
                       struct rules *rules)
{
    for (size_t i = 0; i < (node->kind == NODE_LIST ? node->count : 1); i++)
        if (!read_rule(loading, node_at(node, i), field_name, list_add(loading->arena, rules)))
            return false;
    return true;
}

/* From a map of names to rules, or a list of names. */
static bool read_fields(const struct loading *loading, const char *key, struct fields *fields)
{
    struct node *node = setting(loading, key);
    bool has_rules = node && node->kind == NODE_MAP;
    for (size_t i = 0; i < (has_rules ? node_size(node) : node_length(node)); i++) {
        struct node *entry = has_rules ? node->items[i] : node_at(node, i);
        struct node nothing = {.kind = NODE_MAP, .source = entry->source, .line = entry->line};
        struct field *field = list_add(loading->arena, fields);
        field->name = has_rules ? entry->key : entry->text;
        if (!record_check_name("field", field->name, loading->error))
            return node_blame(entry, loading->error);
        if (!read_rules(loading, has_rules ? entry : &nothing, field->name, &field->rules))
            return false;
    }
    return true;
}

static bool read_text_level(struct loading *loading, struct node *node, struct level *level)
{
    const struct node *begins = node->kind == NODE_TEXT ? node : given(node, "regex");
    const struct node *ends = given(node, "until");
    if (!begins == !ends || given(node, "path") || given(node, "by"))
        return node_error(node, loading->error,
                          "in text, each takes either a regex or until; for a path, say "
                          "input: json");
    level->ends_part = ends != NULL;
    if (!read_regex(loading, ends ? ends : begins, &level->regex))
        return error_append(loading->error, "; if it is a path, say input: json");
    for (size_t group = 1; group <= pattern_group_count(level->regex); group++)
        if (pattern_group_name(level->regex, group))
            strings_add_once(loading->arena, &loading->groups,
                             pattern_group_name(level->regex, group));
    return true;
}

static bool read_json_level(const struct loading *loading, struct node *node, struct level *level)
{
    const struct node *path = node->kind == NODE_TEXT ? node : given(node, "path");
    struct node *by = given(node, "by");
    if (!path || given(node, "regex") || given(node, "until"))
        return node_error(node, loading->error, "in JSON and tables, each takes a path");
    for (size_t i = 0; i < node_length(by); i++)
        if (!read_path(loading, by, node_at(by, i)->text, list_add(loading->arena, &level->by)))
            return false;
    return read_path(loading, path, path->text, &level->path);
}

static bool read_levels(struct loading *loading)
{
    struct node *each = setting(loading, "each");
    if (node_length(each) > FORMAT_LEVELS_LIMIT)
        return node_error(each, loading->error, "each has more levels than the limit of %d",
                          FORMAT_LEVELS_LIMIT);
    for (size_t i = 0; i < node_length(each); i++) {
        struct node *node = node_at(each, i);
        struct level *level = list_add(loading->arena, &loading->form->levels);
        bool done = loading->form->input == INPUT_TEXT ? read_text_level(loading, node, level)
                                                       : read_json_level(loading, node, level);
        if (!done || !read_where(loading, given(node, "where"), &level->where))
            return false;
    }
    return true;
}

static bool read_findings(const struct loading *loading)
{
    struct form *form = loading->form;
    const struct {
        const char *key;
        struct rules *rules;
    } singles[] = {{"benchmark", &form->benchmark},
                   {"title", &form->title},
                   {"date", &form->date},
                   {"host", &form->host},
                   {"failed", &form->failed},
                   {"skipped", &form->skipped},
                   {"commit", &form->commit},
                   {"commit_date", &form->commit_date},
                   {"commit_subject", &form->commit_subject},
                   {"commit_url", &form->commit_url}};
    for (size_t i = 0; i < COUNT_OF(singles); i++) {
        struct node *node = setting(loading, singles[i].key);
        if (node && !read_rules(loading, node, singles[i].key, singles[i].rules))
            return false;
    }
    return read_fields(loading, "keys", &form->keys) &&
           read_fields(loading, "conditions", &form->conditions) &&
           read_fields(loading, "metrics", &form->metrics) &&
           read_fields(loading, "details", &form->details) &&
           read_fields(loading, "left_out", &form->left_out) &&
           read_fields(loading, "warnings", &form->warnings);
}

static bool check_form(const struct loading *loading)
{
    const struct form *form = loading->form;
    const char *fault = NULL;
    bool only_remarks = loading->node != loading->root && form->left_out.count;
    if (!form->metrics.count && !form->failed.count && !only_remarks)
        fault = "there are no metrics; add some, as in metrics: {time: 'took (\\S+ ms)'}";
    else if ((form->input == INPUT_TABLE) != (form->heading != NULL))
        fault = "input: table and heading, a regex that its heading matches, go together";
    else if (form->input != INPUT_JSON && form->where.count)
        fault = "where picks JSON documents; for other input, put it under each";
    else if (form->benchmark.count && form->title.count)
        fault = "there is both a benchmark and a title; remove one";
    else if (form->is_unique && form->if_repeated)
        fault = "unique keeps repeated results apart, and if_repeated pools them; remove one";
    return !fault || node_error(loading->node, loading->error, "%s", fault);
}

static bool read_form(struct loading *loading)
{
    struct form *form = loading->form;
    const struct node *units = setting(loading, "units");
    if (!node_need_map(loading->node, loading->error))
        return false;
    form->input = (enum input)choice_of(loading, setting(loading, "input"), INPUT_CHOICES);
    form->is_fallback = node_is_true(setting(loading, "fallback"));
    form->is_unique = node_is_true(setting(loading, "unique"));
    form->if_repeated = text_of(setting(loading, "if_repeated"));
    form->decimal = decimal_sign_named(text_of(setting(loading, "decimal")));
    for (size_t i = 0; i < node_size(units); i++)
        *list_add(loading->arena, &form->units) =
            (struct pair){.name = units->items[i]->key, .value = units->items[i]->text};
    return read_regex(loading, setting(loading, "heading"), &form->heading) &&
           read_levels(loading) && read_where(loading, setting(loading, "where"), &form->where) &&
           read_findings(loading) && check_form(loading);
}

bool description_read(struct arena *arena, struct node *root, struct description *description,
                      struct error *error)
{
    size_t rule_count = 0;
    struct loading file = {.arena = arena, .root = root, .rule_count = &rule_count, .error = error};
    if (!node_need_map(root, error) || !keys_check(arena, root, format_keys, error) ||
        !read_regex(&file, given(root, "ignore"), &description->ignored))
        return false;
    struct node *forms = node_length(given(root, "forms")) ? given(root, "forms") : root;
    for (size_t i = 0; i < node_length(forms); i++) {
        struct loading loading = file;
        loading.node = node_at(forms, i);
        loading.form = list_add(arena, &description->forms);
        if (!read_form(&loading))
            return false;
    }
    return true;
}
