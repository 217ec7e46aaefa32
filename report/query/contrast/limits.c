#include "report/query/contrast/limits.h"

#include <math.h>

#include "report/query/contrast/judging.h"
#include "store/lib/hdf5/vocabulary.h"
#include "store/lib/policy/policy.h"
#include "store/lib/record/builtin.h"

/*
 * Identical programs map different numbers of their files' pages, by how the files were written.
 * That was up to 5% of a small program's memory, and it does not grow with the heap.
 */
#define FILE_PAGES_BYTES (4.0 * 1024 * 1024)
#define FILE_PAGES_SHARE 0.1

struct limits {
    struct arena *arena;
    const struct specification *spec;
    struct store *stores[2];   /* the newer one first; the other may be NULL */
    struct metrics thresholds; /* of the flags, by the metrics' stored names */
    struct strings exact;      /* likewise */
    struct policy *given, blank;
    struct {
        LIST_OF(struct policy *);
    } policies;                   /* all that apply to some benchmark */
    struct policy **by_benchmark; /* of the newer store */
};

static const char *need_metric(struct limits *limits, const char *flag, const char *typed,
                               struct error *error)
{
    struct strings known = {0};
    for (size_t i = 0; i < COUNT_OF(limits->stores) && limits->stores[i]; i++)
        store_metric_names(limits->stores[i], IN_RUNS | IN_ROWS, limits->arena, &known);
    FOR_EACH (derivation, &limits->spec->scope.derive)
        strings_add(limits->arena, &known, derivation_name(limits->arena, *derivation));
    const char *metric = metric_named(&known, typed);
    /* A check may not have reached the benchmark that has it. limits_check_judged asks again. */
    if (metric || limits->spec->scope.points || is_alias_name(typed))
        return metric ? metric : typed;
    error_write(error, "%s: there is no metric \"%s\"", flag, typed);
    error_list(error, "there are", known.items, known.count);
    return NULL;
}

static bool find_named(struct limits *limits, struct strings *also, struct error *error)
{
    const struct baseline *baseline = &limits->spec->baseline;
    for (size_t i = 0; i < baseline->thresholds.count; i++) {
        const char *metric =
            need_metric(limits, "--threshold", baseline->thresholds.items[i].name, error);
        if (!metric)
            return false;
        metrics_set(limits->arena, &limits->thresholds, metric,
                    baseline->thresholds.items[i].value);
        *also = strings_with(limits->arena, also, metric);
    }
    for (size_t i = 0; i < baseline->exact.count; i++) {
        const char *metric = need_metric(limits, "--exact", baseline->exact.items[i], error);
        if (!metric)
            return false;
        strings_add(limits->arena, &limits->exact, metric);
        *also = strings_with(limits->arena, also, metric);
    }
    return true;
}

static struct policy *add_policy(struct limits *limits)
{
    struct policy *policy = arena_new(limits->arena, 1, sizeof *policy);
    return *list_add(limits->arena, &limits->policies) = policy;
}

static struct policy *policy_of_batch(struct limits *limits, const struct batch *batch,
                                      struct error *error)
{
    if (!batch->policy)
        return &limits->blank;
    for (size_t i = 0; i < limits->policies.count; i++)
        if (policy_is_of(limits->policies.items[i], batch))
            return limits->policies.items[i];
    struct policy *policy = add_policy(limits);
    const char *name = arena_format(limits->arena, "the policy of batch %s", batch->id);
    if (!policy_read_text(limits->arena, batch->policy, name, policy, error))
        return NULL;
    policy_rename(limits->arena, policy, &batch->renames);
    return policy;
}

static bool find_given_policy(struct limits *limits, struct error *error)
{
    const struct baseline *baseline = &limits->spec->baseline;
    if (baseline->ignores_policy) {
        limits->given = &limits->blank;
        return true;
    }
    if (baseline->policy_file) {
        limits->given = add_policy(limits);
        return policy_read_file(limits->arena, baseline->policy_file, limits->given, error);
    }
    if (!baseline->policy_batch)
        return true;
    const struct batch *batch = store_batch(limits->stores[0], baseline->policy_batch);
    if (!batch)
        return error_set(error, "%s has no batch %s", store_path(limits->stores[0]),
                         baseline->policy_batch);
    limits->given = policy_of_batch(limits, batch, error);
    return limits->given != NULL;
}

/* A benchmark follows the latest batch that names it, or that has a policy and names none. */
static bool find_stored_policies(struct limits *limits, struct error *error)
{
    const struct catalogue *catalogue = store_catalogue(limits->stores[0]);
    size_t count = catalogue->benchmarks.count;
    const struct batch **latest = arena_new(limits->arena, count, sizeof(const struct batch *));
    for (size_t i = 0; i < catalogue->batches.count; i++) {
        const struct batch *batch = &catalogue->batches.items[i];
        for (size_t j = 0; batch->policy && !batch->benchmarks.count && j < count; j++)
            latest[j] = batch;
        for (size_t j = 0; j < batch->benchmarks.count; j++) {
            const struct stored_benchmark *benchmark =
                store_benchmark(limits->stores[0], batch->benchmarks.items[j].name);
            if (benchmark)
                latest[benchmark - catalogue->benchmarks.items] = batch;
        }
    }
    limits->by_benchmark = arena_new(limits->arena, count, sizeof(struct policy *));
    for (size_t i = 0; i < count; i++) {
        limits->by_benchmark[i] =
            latest[i] ? policy_of_batch(limits, latest[i], error) : &limits->blank;
        if (!limits->by_benchmark[i])
            return false;
    }
    return true;
}

/* One that only the older store has follows the policy that was met last. */
static struct policy *policy_for(struct limits *limits, const char *name)
{
    const struct stored_benchmark *benchmark =
        name ? store_benchmark(limits->stores[0], name) : NULL;
    if (limits->given)
        return limits->given;
    if (benchmark)
        return limits
            ->by_benchmark[benchmark - store_catalogue(limits->stores[0])->benchmarks.items];
    return limits->policies.count ? limits->policies.items[limits->policies.count - 1]
                                  : &limits->blank;
}

/* A bound that fits no value matches nothing, which limits_warn_of_unmatched says. */
static void choose_kinds(const struct limits *limits, const struct filters *filters)
{
    FOR_EACH (filter, filters) {
        struct strings values = {0};
        if (!filter_orders(filter))
            continue;
        store_key_values(limits->stores[0], filter->key, limits->arena, &values);
        filter_choose_kind(filter, &values, &(struct error){""});
    }
}

struct limits *limits_find(struct query *query, struct store *older)
{
    struct limits *limits = arena_new(query->arena, 1, sizeof *limits);
    *limits = (struct limits){.arena = query->arena,
                              .spec = query->spec,
                              .stores = {query->store, older},
                              .blank = policy_blank()};
    if (!find_named(limits, &query->scope.also, query->error) ||
        !find_given_policy(limits, query->error))
        return NULL;
    if (!limits->given && !find_stored_policies(limits, query->error))
        return NULL;
    FOR_EACH (policy, &limits->policies) {
        FOR_EACH (rule, &(*policy)->rules)
            choose_kinds(limits, &rule->subject.where);
        FOR_EACH (accepted, &(*policy)->accepted)
            choose_kinds(limits, &accepted->subject.where);
    }
    return limits;
}

static bool may_concern(const struct policy_subject *subject, const char *benchmark)
{
    for (size_t i = 0; i < subject->where.count; i++)
        if (text_equal(subject->where.items[i].key, "benchmark") &&
            !filter_accepts(&subject->where.items[i], benchmark))
            return false;
    return true;
}

struct judged_metrics *limits_judged(struct limits *limits, struct store *store)
{
    const struct catalogue *catalogue = store_catalogue(store);
    struct judged_metrics *judged =
        arena_new(limits->arena, catalogue->benchmarks.count, sizeof *judged);
    for (size_t i = 0; i < catalogue->benchmarks.count; i++) {
        const char *name = catalogue->benchmarks.items[i].name;
        const struct policy *policy = policy_for(limits, name);
        judged[i].only = policy->judge;
        for (size_t j = 0; !limits->spec->scope.judged.count && j < policy->rules.count; j++) {
            const struct policy_rule *rule = &policy->rules.items[j];
            if (rule->subject.metric && !rule->ignore && may_concern(&rule->subject, name))
                strings_add(limits->arena, &judged[i].also, rule->subject.metric);
        }
    }
    return judged;
}

/* From the most general to the most particular. NaN and SHARE_UNSET say nothing. */
enum layer { OF_PERMBENCH, OF_POLICY, OF_FLAG, OF_RULE, OF_METRIC, LAYER_COUNT };

static enum layer last_set(const double shares[LAYER_COUNT])
{
    enum layer layer = LAYER_COUNT - 1;
    while (!(shares[layer] >= 0))
        layer--;
    return layer;
}

/* Whether a flag that names a metric means this one. */
static bool is_called(struct judged judged, const char *name)
{
    const char *stored = meaning_stored_name(judged.meaning);
    if (text_equal(name, stored))
        return true;
    return is_alias_name(name) && text_equal(alias_resolve(judged.benchmark, name), stored);
}

static double own_threshold(const struct limits *limits, struct judged judged)
{
    double threshold = NAN;
    FOR_EACH (own, &limits->thresholds)
        threshold = is_called(judged, own->name) ? own->value : threshold;
    return threshold;
}

static void set_shares(const struct limits *limits, const struct policy *policy,
                       const struct policy_rule *rule, struct judged judged,
                       struct allowance *allowance)
{
    const struct baseline *baseline = &limits->spec->baseline;
    const struct meaning *meaning = judged.meaning;
    bool is_history = limits->spec->subject == SUBJECT_HISTORY;
    const double thresholds[] = {is_history ? USUAL_HISTORY_THRESHOLD : USUAL_THRESHOLD,
                                 policy->threshold, baseline->threshold,
                                 rule ? rule->threshold : NAN, own_threshold(limits, judged)};
    const double catches[] = {USUAL_CATCH, policy->catch, baseline->must_catch,
                              rule ? rule->catch : NAN, NAN};
    enum layer of_threshold = last_set(thresholds), of_catch = last_set(catches);
    double threshold = thresholds[of_threshold];
    /* Where the two collide, the more particular one stands. */
    if (baseline->sequential && of_catch > of_threshold && catches[of_catch] <= threshold)
        threshold = catches[of_catch] * USUAL_THRESHOLD / USUAL_CATCH;
    bool is_own = of_threshold == OF_METRIC || (of_threshold == OF_RULE && rule->subject.metric);
    bool is_resident = builtin_find(meaning_stored_name(meaning)) && text_equal(meaning->unit, "B");
    double slack = fmin(FILE_PAGES_SHARE, FILE_PAGES_BYTES / judged.size);
    allowance->has_page_slack = is_resident && !is_own && slack > threshold;
    allowance->threshold = allowance->has_page_slack ? slack : threshold;
    allowance->must_catch = fmax(catches[of_catch], allowance->threshold);
}

/* The key that a history follows stands for a commit, whatever kind of key it is. */
static void note_what_is_no_label(const struct limits *limits, struct policy *policy,
                                  const struct stored_benchmark *benchmark)
{
    policy->not_labels.count = 0;
    for (size_t i = 0; policy->accepted.count && i < benchmark->keys.count; i++) {
        const struct stored_key *key = &benchmark->keys.items[i];
        if (key->place != AS_LABEL && !text_equal(key->name, limits->spec->along))
            strings_add(limits->arena, &policy->not_labels, key->name);
    }
}

struct allowance limits_allow(struct limits *limits, struct judged judged)
{
    const char *metric = meaning_stored_name(judged.meaning);
    struct policy *policy = policy_for(limits, pairs_get(judged.keys, "benchmark"));
    note_what_is_no_label(limits, policy, judged.benchmark);
    struct ruling ruling = policy_rule_for(policy, judged.keys, metric);
    struct allowance allowance = {.is_exact = judged.meaning->exact,
                                  .is_ignored = ruling.ignore,
                                  .accepted = ruling.accepted};
    FOR_EACH (name, &limits->exact)
        allowance.is_exact |= is_called(judged, *name);
    set_shares(limits, policy, ruling.rule, judged, &allowance);
    return allowance;
}

void limits_warn_of_unmatched(struct limits *limits, struct strings *warnings)
{
    const struct specification *spec = limits->spec;
    if (!spec->gate.is_on && !spec->baseline.policy_file)
        return;
    for (size_t i = 0; i < limits->policies.count; i++) {
        struct policy *policy = limits->policies.items[i];
        /* A check sees no past commits, and the regressions accepted there are history's. */
        for (size_t j = 0; spec->baseline.sequential && j < policy->accepted.count; j++)
            policy->accepted.items[j].subject.matched |=
                policy->accepted.items[j].subject.at != NULL;
        struct strings unmatched = policy_describe_unmatched(policy, limits->arena);
        FOR_EACH (warning, &unmatched)
            if (policy->was_asked)
                strings_add_once(limits->arena, warnings, *warning);
    }
}

struct judged_check {
    struct selection *selection;
    const struct strings *judged;
    struct strings known;
    bool may_come;
};

static bool check_judged(const struct judged_check *check, const struct strings *names,
                         const char *source, struct error *error)
{
    const struct strings *known = &check->known;
    struct selection *selection = check->selection;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        if (is_alias_name(name) || strings_contain(check->judged, name))
            continue;
        if (!check->may_come && !strings_contain(known, name)) {
            error_write(error, "%s names the metric \"%s\", which no run has", source, name);
            error_list(error, "they have", known->items, known->count);
            error_suggest(error, name, known->items, known->count);
            return false;
        }
        strings_add(selection->arena, &selection->warnings,
                    arena_format(selection->arena,
                                 "%s is not judged, since none of the compared runs has it", name));
    }
    return true;
}

bool limits_check_judged(struct limits *limits, struct selection *selection,
                         const struct strings *judged, bool may_come, struct error *error)
{
    const struct scope *scope = &limits->spec->scope;
    struct judged_check check = {.selection = selection, .judged = judged, .may_come = may_come};
    struct strings flagged = {0}, listed = {0};
    store_metric_names(limits->stores[0], IN_RUNS | IN_ROWS, limits->arena, &check.known);
    strings_add_all(limits->arena, &flagged, &scope->judged);
    for (size_t i = 0; i < limits->thresholds.count; i++)
        strings_add_once(limits->arena, &flagged, limits->thresholds.items[i].name);
    bool follows_policy = limits->policies.count && scope_judges(scope) && !scope->judged.count &&
                          !scope->metrics.count;
    for (size_t i = 0; follows_policy && i < selection->groups.count; i++) {
        const struct group *group = selection->groups.items[i];
        const struct strings *judge = &policy_for(limits, group->benchmark->name)->judge;
        for (size_t j = 0; !check_mode_metric(&group->keys) && j < judge->count; j++)
            strings_add_once(limits->arena, &listed, judge->items[j]);
    }
    return check_judged(&check, &flagged, "a flag", error) &&
           check_judged(&check, &listed, "the policy", error);
}
