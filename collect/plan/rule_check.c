#include "collect/plan/rule_check.h"

#include "collect/client/call.h"
#include "collect/fingerprint/programs.h"
#include "collect/parse/reread.h"
#include "collect/plan/file_sizes.h"
#include "store/lib/base/utf8.h"
#include "store/lib/record/jsonl.h"
#include "store/lib/record/rules.h"
#include "store/lib/system/file.h"

#define HOOKS_NOTE "hooks_digest"

struct checking {
    struct counts *counts;
    struct goal goal;
    const char *store;
    struct json_parser parser;
    struct arena scratch;
};

const char *reparse_command_for(struct arena *arena, const struct campaign *campaign,
                                const char *store)
{
    if (!campaign->path)
        return "`pb-collect reparse`, with the same benchmark, metrics and command,";
    return arena_format(arena, "`pb-collect reparse %s -s %s`", campaign->path, store);
}

/* Only code counts, and none of the system's: another file may be one that each run writes. */
static void add_scripts(struct strbuf *code, const struct strings *command, struct scope scope,
                        const struct job *job, struct arena *arena)
{
    struct program_words words = programs_in(arena, command, NULL, &scope, job);
    bool awk_has_file = strstr(strings_join(arena, command, " "), " -f") != NULL;
    for (size_t i = 0; i < words.count; i++) {
        const struct program_word *word = &words.items[i];
        const char *path = program_at(arena, word, &scope, job).path;
        bool is_interpreter = i + 1 < words.count && word[1].is_script;
        bool is_awk_input =
            word->is_script && i && text_ends_with(word[-1].word, "awk") && !awk_has_file;
        bool is_own = path && !program_is_the_systems(path);
        if (is_own && !is_interpreter && !is_awk_input)
            file_read(path, SIZE_MAX, code, &(struct error){0}); /* unreadable, it fails to run */
    }
}

struct pairs rules_at_point(const struct campaign *campaign, size_t point, struct arena *arena)
{
    const struct parse_settings *parse = &campaign_pairing(campaign, point)->settings.parse;
    struct pairs rules = parse_settings_describe(parse, arena);
    struct job job = {.folder = campaign->folder, .cwd = campaign->folder};
    struct strbuf code = {0};
    if (parse->command.count)
        add_scripts(&code, &parse->command, campaign_scope(campaign, point, 0, arena), &job, arena);
    if (code.length)
        pairs_set(arena, &rules, RULE_FOR_THE_SCRIPT,
                  arena_format(arena, "the script's version %016jx",
                               (uintmax_t)hash_bytes(code.text, code.length).low));
    strbuf_release(&code);
    const struct size_rules *sizes = &campaign_pairing(campaign, point)->settings.sizes;
    for (size_t i = 0; i < sizes->count; i++)
        pairs_set(
            arena, &rules, utf8_repaired(arena, sizes->items[i].meaning.metric),
            arena_format(arena, "the size of %s", utf8_repaired(arena, sizes->items[i].path)));
    return rules;
}

static bool refuse_unreadable(const struct run *run, const struct pairs *rules, const char *changed,
                              const char *why, struct arena *arena, struct error *error)
{
    return error_set(error,
                     "the stored runs of \"%s\" were read in another way than the new ones would "
                     "be (%s), and reparse cannot read them again, since %s; --fresh measures "
                     "anew, or give the metric another name",
                     run->point.benchmark,
                     rules_describe_change(arena, changed, &run->rules, rules), why);
}

static bool has_new_rule(const struct run *run, const struct pairs *rules)
{
    for (size_t i = 0; i < rules->count; i++)
        if (!pairs_get(&run->rules, rules->items[i].name))
            return true;
    return false;
}

/* Hooks are no part of a build, yet they may prepare the command's input. NULL if there are none.
 */
static const char *hooks_digest(const struct campaign *campaign, size_t point, struct arena *arena)
{
    const struct hook *hooks = campaign_pairing(campaign, point)->settings.hooks;
    if (!hooks[HOOK_BEFORE_TARGET].command.words.count &&
        !hooks[HOOK_BEFORE_RUN].command.words.count)
        return NULL;
    struct settings settings = campaign_fill(campaign, point, 0, arena);
    const char *text =
        arena_format(arena, "%s\n%s",
                     strings_shell_line(arena, &settings.hooks[HOOK_BEFORE_TARGET].command.words),
                     strings_shell_line(arena, &settings.hooks[HOOK_BEFORE_RUN].command.words));
    return hash_text(arena, hash_bytes(text, strlen(text)), BUILD_ID_LENGTH);
}

static bool is_meant_otherwise(const struct run *run, struct meaning now)
{
    const struct meaning *was = meanings_find(&run->results.meanings, now.metric);
    return was && ((now.better && now.better != was->better) || now.exact != was->exact);
}

/* What the campaign says now and did not say for this run, in words; or NULL. */
static const char *find_edit(const struct run *run, const struct settings *settings,
                             const struct pairs *rules, const char *hooks, struct arena *arena)
{
    const char *earlier_hooks = pairs_get(&run->notes, HOOKS_NOTE);
    if (earlier_hooks && !text_equal(earlier_hooks, hooks))
        return "before_run or before_target has changed";
    FOR_EACH (rule, &run->rules)
        if (!text_after(rule->name, RULE_FOR_THE_REST) && !pairs_get(rules, rule->name))
            return arena_format(arena, "the metric \"%s\" is gone", rule->name);
    const char *changed = NULL;
    FOR_EACH (rule, &settings->parse.metrics)
        if (is_meant_otherwise(run, (struct meaning){.metric = rule->name,
                                                     .better = rule->better,
                                                     .exact = rule->exact}))
            changed = rule->name;
    FOR_EACH (rule, &settings->sizes)
        if (is_meant_otherwise(run, rule->meaning))
            changed = rule->meaning.metric;
    return changed ? arena_format(arena, "`better` or `exact` of \"%s\" has changed", changed)
                   : NULL;
}

static bool check_run(struct checking *checking, const struct run *run, size_t point,
                      struct error *error)
{
    const struct campaign *campaign = checking->counts->campaign;
    struct arena *arena = &checking->scratch;
    struct pairs rules = rules_at_point(campaign, point, arena);
    const char *changed = rules_first_changed(&run->rules, &rules);
    struct settings settings =
        campaign_fill(campaign, point, run->round > 0 ? run->round : 0, arena);
    if (!file_sizes_check(&settings, run, arena, error))
        return false;
    const char *edit =
        checking->goal.judged
            ? find_edit(run, &settings, &rules, hooks_digest(campaign, point, arena), arena)
            : NULL;
    if (edit)
        return error_set(error,
                         "%s since the stored runs of \"%s\" were made, so their verdict would be "
                         "stale; --fresh measures anew",
                         edit, run->point.benchmark);
    if (pairs_include(&run->rules, &rules))
        return true;
    if (checking->goal.judged && has_new_rule(run, &rules))
        return error_set(error,
                         "the campaign reads metrics of \"%s\" that were not read from its stored "
                         "runs, and a check must judge those too; %s reads them from the stored "
                         "output, and --fresh measures anew",
                         run->point.benchmark,
                         reparse_command_for(arena, campaign, checking->store));
    if (!reread_is_possible(run))
        return !changed || refuse_unreadable(run, &rules, changed,
                                             "their output was cut or not kept", arena, error);
    /* A script may read more than the output, so another value alone proves nothing. */
    if (settings.parse.command.count && !changed)
        return true;
    struct run parsed = reread(run, &settings.parse, campaign->folder, arena);
    const char *metric = results_first_changed(&parsed.results, &run->results);
    if (metric)
        return error_set(
            error,
            "the stored runs of \"%s\" have other values of \"%s\" than the present "
            "unit, expression, format or script reads from their output, and the two must not be "
            "pooled; %s corrects the stored ones, and --fresh measures anew",
            run->point.benchmark, metric, reparse_command_for(arena, campaign, checking->store));
    bool lost = changed && (text_after(changed, RULE_FOR_THE_REST)
                                ? parsed.status != STATUS_OK
                                : results_have(&run->results, changed) &&
                                      !results_have(&parsed.results, changed));
    return !lost || refuse_unreadable(run, &rules, changed,
                                      "the new way finds nothing in their output", arena, error);
}

static bool take_line(void *context, const struct lines *lines, struct error *error)
{
    struct checking *checking = context;
    struct record record;
    arena_reset(&checking->scratch);
    if (!record_read(&checking->parser, &checking->scratch, lines->text, lines->length, &record,
                     error))
        return false;
    if (record.kind != RECORD_RUN || record.run.status != STATUS_OK)
        return true;
    size_t point = point_index_find(&checking->counts->index, &record.run.point);
    if (point == NAME_ABSENT)
        return true;
    struct intent intent = goal_intent(checking->goal, checking->counts, point);
    enum bearing bearing = select_bearing(intent, record.run.build, record.run.host);
    bool would_pool = bearing == BEARING_COUNTS || bearing == BEARING_OTHER_HOST;
    return !would_pool || check_run(checking, &record.run, point, error);
}

bool rule_check_store(struct counts *counts, struct goal goal, const char *store,
                      struct error *error)
{
    struct checking checking = {counts, goal, store};
    struct call runs = {"pb-store", "tally --runs",
                        call_filters(counts->arena, counts->campaign, NULL), store,
                        .taker = {take_line, &checking}};
    bool done = call_run(&runs, error) == EXIT_DONE;
    json_parser_release(&checking.parser);
    arena_release(&checking.scratch);
    return done;
}

void rule_check_run(struct counts *counts, struct goal goal, size_t point, struct arena *arena,
                    struct run *run)
{
    struct meanings *meanings = &run->results.meanings;
    struct error clash;
    if (run->role != ROLE_TIMED || run->status != STATUS_OK)
        return;
    struct meaning *meaning = units_check(&counts->units, run, &clash);
    if (!meaning) {
        const char *hooks = goal.judged ? hooks_digest(counts->campaign, point, arena) : NULL;
        if (hooks)
            pairs_set(arena, &run->notes, HOOKS_NOTE, hooks);
        run->rules = rules_at_point(counts->campaign, point, arena);
        return;
    }
    run->status = STATUS_INVALID;
    run->reason = arena_format(
        arena, "%s; give it a unit under metrics, and run `pb-collect reparse`", clash.message);
    /* Otherwise the store would lend this unit to the earlier values. */
    const char *metric = meaning->metric;
    size_t kept = 0;
    FOR_EACH (other, meanings)
        if (!text_equal(other->metric, metric) && !metric_is_percentile_of(other->metric, metric))
            meanings->items[kept++] = *other;
    meanings->count = kept;
}
