#include "collect/parse/described/result.h"

#include "collect/parse/described/measuring.h"
#include "collect/parse/text/dates.h"
#include "store/lib/base/utf8.h"

enum { REASON_LIMIT = 500 };

static void add_keys(struct search *search, const struct field *field, const struct rule *rule,
                     struct pairs *keys)
{
    struct findings findings = search_rule(search, rule);
    struct pairs found = {0};
    FOR_EACH (finding, &findings) {
        const char *name = search_field_name(search, field, rule, finding);
        if (!name || !finding->text || found.count > RECORD_KEYS_LIMIT)
            continue;
        const char *earlier = pairs_get(&found, name);
        if (!earlier)
            pairs_set(search->arena, &found, name, finding->text);
        else if (rule->pick == PICK_ALL && strlen(earlier) < RECORD_NAME_LIMIT)
            pairs_set(search->arena, &found, name,
                      arena_format(search->arena, "%s,%s", earlier, finding->text));
    }
    FOR_EACH (key, &found)
        if (!pairs_have(keys, key->name))
            *list_add(search->arena, keys) = *key;
}

/* Of each name, the first value that is found counts. */
static struct pairs find_keys(struct search *search, const struct fields *fields)
{
    struct pairs keys = {0};
    search->is_for_key = true;
    FOR_EACH (field, fields)
        FOR_EACH (rule, &field->rules)
            add_keys(search, field, rule, &keys);
    search->is_for_key = false;
    return keys;
}

static int64_t find_moment(struct reading *reading, struct search *search,
                           const struct rules *rules)
{
    const char *text = search_text(search, rules);
    int64_t moment = MOMENT_UNKNOWN;
    if (!text || date_read(text, date_order_named(reading->options.dates), &moment))
        return moment;
    reading_omit(reading, "dates that are ambiguous or malformed", text);
    return MOMENT_UNKNOWN;
}

static void find_commit(struct reading *reading, struct search *search, const struct form *form,
                        struct run *run)
{
    struct commit commit = {.hash = search_text(search, &form->commit)};
    if (!commit.hash || !*commit.hash)
        return;
    commit.date = find_moment(reading, search, &form->commit_date);
    commit.subject = search_text(search, &form->commit_subject);
    reading_add_commit(reading, &commit, search_text(search, &form->commit_url));
    pairs_set(search->arena, &run->point.labels, COMMIT_LABEL, commit.hash);
}

static void find_status(struct search *search, const struct form *form, struct run *run)
{
    const char *failure = search_text(search, &form->failed);
    const char *reason = failure ? failure : search_text(search, &form->skipped);
    if (!reason)
        return;
    run->status = failure ? STATUS_FAILED : STATUS_SKIPPED;
    run->reason =
        utf8_repaired(search->arena, arena_format(search->arena, "%.*s", REASON_LIMIT, reason));
}

static void state_conditions(struct reading *reading, struct search *search,
                             const struct form *form, const struct run *run)
{
    struct pairs conditions = find_keys(search, &form->conditions);
    reading_forget_conditions(reading);
    FOR_EACH (condition, &conditions)
        reading_state(reading, condition->name, condition->value);
    if (form->is_unique)
        reading_count_entry(reading, &run->point);
}

static void warn_if_repeated(struct reading *reading, const struct form *form,
                             const struct point *point)
{
    SCOPED(strbuf) identity = {0};
    point_identity(point, &identity);
    keys_identity(&reading->conditions, &identity);
    if (!names_insert_bytes(&reading->names, strbuf_text(&identity), identity.length))
        reading_warn(reading, form->if_repeated, point->benchmark);
}

static void remark(struct reading *reading, struct search *search, const struct form *form)
{
    FOR_EACH (field, &form->left_out)
        if (search_text(search, &field->rules))
            reading_omit(reading, field->name, NULL);
    FOR_EACH (field, &form->warnings) {
        const char *example = search_text(search, &field->rules);
        if (example)
            reading_warn(reading, field->name, example);
    }
}

static bool give_repetitions(struct reading *reading, struct run run,
                             const struct repeats *repetitions, struct error *error)
{
    for (size_t i = 0;; i++) {
        SCOPED(arena) arena = {0};
        run.results = (struct results){0};
        FOR_EACH (repeated, repetitions)
            if (i < repeated->count)
                results_set(&arena, &run.results, &run.results.metrics, repeated->meaning,
                            repeated->items[i]);
        if (!run.results.metrics.count)
            return true;
        if (!reading_give(reading, &run, error))
            return false;
    }
}

static const char *find_shortfall(const struct measuring *measuring, const struct run *run)
{
    const struct rules *naming = &measuring->form->benchmark;
    const char *name = run->point.benchmark;
    if (measuring->lacking)
        return arena_format(measuring->search.arena, "%.200s lacks the metric \"%s\"",
                            name ? name : "a result", measuring->lacking);
    return naming->count && !name && !naming->items[0].is_optional ? "a result has no name" : NULL;
}

bool result_give(struct reading *reading, const struct form *form, const struct part *part,
                 const char **shortfall, struct error *error)
{
    struct search search = {.arena = &reading->scratch, .part = part};
    struct measuring measuring = {.reading = reading, .form = form, .search = search};
    struct run run = run_blank();
    if (part->is_first) {
        reading_forget_entries(reading);
        names_release(&reading->names);
    }
    if (!form->metrics.count && !form->failed.count) {
        if (!part->is_missing)
            remark(reading, &search, form);
        return search_went_well(&search, error);
    }
    if (!measure(&measuring, error))
        return false;
    run.point.benchmark = search_text(&search, form->title.count ? &form->title : &form->benchmark);
    run.point.args = find_keys(&search, &form->keys);
    find_status(&search, form, &run);
    bool is_named = (run.point.benchmark && !form->title.count) || run.point.args.count;
    bool is_result = measuring.has_values || (is_named && !(part->is_missing && part->text));
    if (run.status == STATUS_OK && is_result)
        *shortfall = find_shortfall(&measuring, &run);
    if (run.status == STATUS_OK && (*shortfall || !measuring.has_values))
        return search_went_well(&search, error);

    run.role = measuring.is_summary ? ROLE_SUMMARY : ROLE_TIMED;
    run.results = measuring.has_values ? measuring.results : (struct results){0};
    run.start = find_moment(reading, &search, &form->date);
    run.host = search_text(&search, &form->host);
    find_commit(reading, &search, form, &run);
    state_conditions(reading, &search, form, &run);
    if (run.status == STATUS_OK && form->if_repeated)
        warn_if_repeated(reading, form, &run.point);
    if (run.status == STATUS_OK)
        remark(reading, &search, form);
    if (!search_went_well(&search, error))
        return false;
    return measuring.repetitions.count
               ? give_repetitions(reading, run, &measuring.repetitions, error)
               : reading_give(reading, &run, error);
}
