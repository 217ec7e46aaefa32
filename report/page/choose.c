/* Which kind of page a store gets. */
#include <malloc.h>
#include <math.h>

#include "report/page/page.h"

/* Two commits are a comparison. Other labels are followed once they are enough to show a change. */
enum { LEAST_COMMITS = 3 };

enum { LARGE_BLOCK_SIZE = 1024 * 1024 };

static bool has_only_hashes(const struct key *key)
{
    FOR_EACH (value, &key->values)
        if (!value_is_hash(*value))
            return false;
    return true;
}

static bool tells_time(const struct key *key)
{
    if (key->kind != KEY_LABEL || key->values.count < CHANGES_LEAST_COUNT ||
        TEXT_IS_ONE_OF(key->name, TREE_LABEL, REFERENCE_LABEL))
        return false;
    if (key->value_kind == VALUES_DATES || key->value_kind == VALUES_VERSIONS)
        return true;
    return !key->numeric && has_only_hashes(key);
}

static const struct key *key_to_follow(const struct selection *survey)
{
    const struct key *commits = selection_key(survey, COMMIT_LABEL);
    if (commits && commits->values.count >= LEAST_COMMITS)
        return commits;
    FOR_EACH (key, &survey->keys)
        if (tells_time(key))
            return key;
    return NULL;
}

static void choose_baseline(struct arena *arena, struct selection *survey,
                            struct baseline *baseline)
{
    const struct key *targets = selection_key(survey, "target");
    const struct key *commits = selection_key(survey, COMMIT_LABEL);
    if (targets && targets->values.count > 1) {
        baseline->value = arena_text(arena, targets->values.items[0]);
    } else if (commits && commits->values.count > 1) {
        baseline->key = COMMIT_LABEL;
        baseline->value = arena_text(arena, commits_in_order(survey, commits).items[0]);
    }
}

/* Fills in the key to follow or the baseline, from a first look at the runs. */
static bool survey_runs(struct arena *arena, struct sources sources, struct specification *spec,
                        struct error *error)
{
    /* Otherwise glibc, once it sees these large blocks freed, keeps later ones in its heap. */
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_SIZE);
    SCOPED(arena) scratch = {0};
    struct specification plain = {
        .subject = SUBJECT_POINTS, .scope = spec->scope, .naming = spec->naming};
    const struct result *survey = query_run(&scratch, sources, &plain, error);
    if (!survey)
        return false;
    const struct key *along = key_to_follow(survey->selection);
    if (along && spec->subject != SUBJECT_CONTRASTS)
        spec->along = arena_text(arena, along->name);
    else if (spec->subject == SUBJECT_HISTORY)
        spec->along = COMMIT_LABEL;
    else
        choose_baseline(arena, survey->selection, &spec->baseline);
    return true;
}

static bool says_how_to_judge(const struct baseline *baseline)
{
    return baseline->candidate || baseline->sequential || baseline->policy_file ||
           baseline->exact.count || baseline->thresholds.count || !isnan(baseline->threshold);
}

const struct result *page_query(struct arena *arena, struct sources sources,
                                const struct specification *asked, struct error *error)
{
    struct specification *spec = arena_new(arena, 1, sizeof *spec);
    *spec = *asked;
    if (!spec->along && !spec->baseline.value && !survey_runs(arena, sources, spec, error))
        return NULL;
    if (spec->along) {
        spec->subject = SUBJECT_HISTORY;
        spec->scope.usual = METRICS_FOLLOWED;
    } else if (spec->baseline.value) {
        spec->subject = SUBJECT_CONTRASTS;
        spec->scope.usual = spec->baseline.sequential ? METRICS_CHECKED : METRICS_MAIN;
        spec->scope.with_memory = !spec->baseline.sequential;
    } else {
        spec->subject = SUBJECT_OVERVIEW;
    }
    const struct result *result = query_run(arena, sources, spec, error);
    if (result && spec->subject == SUBJECT_OVERVIEW && says_how_to_judge(&spec->baseline))
        strings_add(arena, &result->selection->warnings,
                    "nothing is compared, so the settings for verdicts have no effect; --baseline "
                    "KEY=VALUE says what to compare");
    return result;
}
