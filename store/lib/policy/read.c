/* The part of policy.h that reads a policy. */
#include "store/lib/notation/amount.h"
#include "store/lib/policy/policy.h"
#include "store/lib/system/lines.h"
#include "store/lib/yaml/document.h"

static const struct document_kind policy_kind = {
    .noun = "policy", .how_to_start = "write a section such as `gate: {threshold: 2%}`"};

static bool check_keys(const struct node *map, struct strings keys, struct error *error)
{
    for (size_t i = 0; i < node_size(map); i++)
        if (!node_need_key(map->items[i], &keys, error))
            return false;
    return true;
}

/* `text` becomes NULL where the map lacks the key. */
static bool read_text(const struct node *map, const char *key, const char **text,
                      struct error *error)
{
    const struct node *node = node_get(map, key);
    *text = NULL;
    if (!node)
        return true;
    if (!node_need_text(node, error))
        return false;
    /* Left out in silence, a metric or commit would widen its entry to everything. */
    if (node_is_empty(node) || !*node->text)
        return node_error(node, error, "%s has no value; give it one, or remove it", key);
    *text = node->text;
    return true;
}

static bool read_share(const struct node *map, const char *key, double *share, struct error *error)
{
    const char *text;
    *share = SHARE_UNSET;
    if (!read_text(map, key, &text, error))
        return false;
    if (!text)
        return true;
    if (!fraction_parse(text, share, error))
        return node_blame(node_get(map, key), error);
    if (*share >= 1 && !text_ends_with(text, "%"))
        return node_error(node_get(map, key), error,
                          "without a sign the %s %s is %g%%; write it like 2%%", key, text,
                          *share * 100);
    return true;
}

static bool read_shares(const struct node *map, double *threshold, double *catch,
                        struct error *error)
{
    if (!read_share(map, "threshold", threshold, error) || !read_share(map, "catch", catch, error))
        return false;
    if (*catch >= 0 && *catch < *threshold)
        return node_error(node_get(map, "catch"), error,
                          "catch is below the threshold, so a change between %g%% and %g%% could "
                          "neither pass nor fail; raise catch or lower the threshold",
                          *catch * 100, *threshold * 100);
    return true;
}

static bool read_subject(struct arena *arena, const struct node *map,
                         struct policy_subject *subject, struct error *error)
{
    struct node *where = node_get(map, "where");
    if (where && !node_length(where))
        return node_error(where, error,
                          "where has no filter; give one such as 'benchmark=parse', or remove it");
    for (size_t i = 0; i < node_length(where); i++) {
        const struct node *item = node_at(where, i);
        if (item->kind != NODE_TEXT)
            return node_error(item, error, "where takes filters, as in ['benchmark=parse']");
        if (!filter_parse(arena, item->text, list_add(arena, &subject->where), error))
            return node_blame(item, error);
    }
    subject->keys_seen = arena_new(arena, subject->where.count, sizeof *subject->keys_seen);
    return read_text(map, "metric", &subject->metric, error) &&
           read_text(map, "at", &subject->at, error);
}

static bool read_switch(const struct node *map, const char *key, bool *on, struct error *error)
{
    const struct node *node = node_get(map, key);
    *on = node_is_true(node);
    return !node || node_need_switch(node, error);
}

static bool read_rule(struct arena *arena, const struct node *map, struct policy_rule *rule,
                      struct error *error)
{
    if (map->kind != NODE_MAP)
        return node_error(map, error,
                          "a rule is a map, as in {where: ['benchmark=parse'], threshold: 10%%}");
    if (!check_keys(map, STRINGS("where", "metric", "threshold", "catch", "ignore"), error) ||
        !read_subject(arena, map, &rule->subject, error))
        return false;
    if (!read_shares(map, &rule->threshold, &rule->catch, error) ||
        !read_switch(map, "ignore", &rule->ignore, error))
        return false;
    bool sets_share = rule->threshold >= 0 || rule->catch >= 0;
    if (!sets_share && !node_get(map, "ignore"))
        return node_error(map, error, "this rule changes nothing; add threshold, catch or ignore");
    if (sets_share && rule->ignore)
        return node_error(map, error,
                          "a rule that ignores has no use for a threshold or catch; remove either");
    return true;
}

static bool read_accepted(struct arena *arena, const struct node *map,
                          struct accepted_regression *accepted, struct error *error)
{
    const struct policy_subject *subject = &accepted->subject;
    if (map->kind != NODE_MAP)
        return node_error(map, error,
                          "an accepted regression is a map, as in {at: 3f9a1c2, why: TEXT}");
    if (!check_keys(map, STRINGS("at", "where", "metric", "why"), error) ||
        !read_subject(arena, map, &accepted->subject, error) ||
        !read_text(map, "why", &accepted->why, error))
        return false;
    if (!subject->at && !subject->where.count && !subject->metric)
        return node_error(map, error, "this would accept every regression; add at or where");
    if (!accepted->why)
        return node_error(map, error, "an accepted regression needs its reason; add why");
    return true;
}

static bool read_judge(struct arena *arena, struct node *judge, struct strings *names,
                       struct error *error)
{
    for (size_t i = 0; i < node_length(judge); i++) {
        const struct node *item = node_at(judge, i);
        if (item->kind != NODE_TEXT || node_is_empty(item) || !*item->text)
            return node_error(item, error, "judge takes names of metrics, as in [cpu_time]");
        strings_add(arena, names, item->text);
    }
    return true;
}

struct policy policy_blank(void)
{
    return (struct policy){.threshold = SHARE_UNSET, .catch = SHARE_UNSET};
}

bool policy_read(struct arena *arena, struct node *gate, struct policy *policy, struct error *error)
{
    struct node *rules = node_get(gate, "rules"), *accepted = node_get(gate, "accepted");
    *policy = policy_blank();
    if (!node_need_map(gate, error) ||
        !check_keys(gate, STRINGS("judge", "threshold", "catch", "rules", "accepted"), error))
        return false;
    if (!read_judge(arena, node_get(gate, "judge"), &policy->judge, error) ||
        !read_shares(gate, &policy->threshold, &policy->catch, error))
        return false;
    for (size_t i = 0; i < node_length(rules); i++)
        if (!read_rule(arena, node_at(rules, i), list_add(arena, &policy->rules), error))
            return false;
    for (size_t i = 0; i < node_length(accepted); i++)
        if (!read_accepted(arena, node_at(accepted, i), list_add(arena, &policy->accepted), error))
            return false;
    policy->text = node_size(gate) ? node_as_line(arena, gate) : NULL;
    if (policy->text && strlen(policy->text) > DOCUMENT_SIZE_LIMIT)
        return node_error(gate, error, "with its aliases written out, the policy is past %d bytes",
                          DOCUMENT_SIZE_LIMIT);
    return true;
}

static bool is_campaign(const struct node *top)
{
    return node_get(top, "benchmarks") || node_get(top, "targets") || node_get(top, "command") ||
           node_get(top, "shell");
}

bool policy_read_text(struct arena *arena, const char *text, const char *name,
                      struct policy *policy, struct error *error)
{
    struct node *top = document_parse(arena, text, name, &policy_kind, error);
    if (!top)
        return false;
    struct node *gate = node_get(top, "gate");
    if (!gate && (top->kind != NODE_MAP || is_campaign(top)))
        return error_set(error, "%s has no gate: section; %s", name, policy_kind.how_to_start);
    return policy_read(arena, gate ? gate : top, policy, error);
}

bool policy_read_file(struct arena *arena, const char *path, struct policy *policy,
                      struct error *error)
{
    SCOPED(strbuf) text = {0};
    if (!file_read_text(path, DOCUMENT_SIZE_LIMIT, &text, error))
        return false;
    if (strlen(strbuf_text(&text)) != text.length)
        return error_set(error, "%s is not text, so it is no policy", path);
    return policy_read_text(arena, strbuf_text(&text), path, policy, error);
}
