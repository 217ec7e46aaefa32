#include "report/query/contrast/judging.h"
#include "report/query/selection/sides.h"
#include "store/lib/record/builtin.h"

/* The groups that differ only in their side. */
struct meeting {
    /* The baseline, then each candidate; NULL where it lacks the point. */
    const struct group **sides;
    const struct group **runs; /* the same, with groups that are there only for their rows */
    const struct group *any;
    bool has_rows;
};

struct pairing_up {
    struct arena *arena;
    struct contrasts *contrasts;
    struct limits *limits;
    const char *only_metric; /* or NULL for all */
    struct store *stores[2];
    struct names identities;
    LIST_OF(struct meeting); /* on the heap */
    struct arena scratch;    /* for the sides of the meetings */
    struct error *error;
};

/* The meetings are needed only until the lines are made. */
static void forget_meetings(struct pairing_up *pairing)
{
    names_release(&pairing->identities);
    arena_release(&pairing->scratch);
    free(pairing->items);
    pairing->items = NULL;
    pairing->count = pairing->capacity = 0;
}

/* The keys that all sides of the group's meeting have. */
static struct pairs shared_keys(const struct pairing_up *pairing, const struct group *group,
                                struct arena *arena)
{
    bool is_timed =
        group->role == ROLE_TIMED && text_equal(pairs_get(&group->keys, "role"), "timed");
    return keys_without(arena, &group->keys, pairing->contrasts->key, is_timed ? "role" : NULL);
}

static struct meeting *meeting_of(struct pairing_up *pairing, const struct group *group,
                                  bool may_add)
{
    SCOPED(arena) scratch = {0};
    SCOPED(strbuf) identity = {0};
    struct pairs keys = shared_keys(pairing, group, &scratch);
    size_t sides = pairing->contrasts->candidates.count + 1;
    strbuf_add_char(&identity, group->parent ? 'r' : 'g');
    keys_identity(&keys, &identity);
    size_t at = may_add ? names_add_bytes(&pairing->identities, identity.text, identity.length)
                        : names_find_bytes(&pairing->identities, identity.text, identity.length);
    if (at == pairing->count)
        *list_add(NULL, pairing) =
            (struct meeting){.sides = arena_new(&pairing->scratch, sides, sizeof(struct group *)),
                             .runs = arena_new(&pairing->scratch, sides, sizeof(struct group *)),
                             .any = group};
    return at < pairing->count ? &pairing->items[at] : NULL;
}

static void meet(struct pairing_up *pairing, const struct group *group, size_t side)
{
    const struct group *runs = group->parent ? group->parent : group;
    meeting_of(pairing, runs, true)->runs[side] = runs;
    meeting_of(pairing, group, true)->sides[side] = group;
}

/* Runs that all failed printed no rows, so it is their point that tells. */
static const struct group *side_of(struct pairing_up *pairing, const struct meeting *meeting,
                                   size_t side)
{
    const struct meeting *point = !meeting->sides[side] && meeting->any->parent
                                      ? meeting_of(pairing, meeting->any->parent, false)
                                      : NULL;
    return point && point->sides[side] && !point->sides[side]->ok ? point->sides[side]
                                                                  : meeting->sides[side];
}

struct contrast_side contrast_side_of(const struct group *group, const char *metric)
{
    const struct sample *sample = group_sample(group, metric);
    return (struct contrast_side){.group = group,
                                  .count = sample ? sample->count : 0,
                                  .ok = group ? group->ok : 0,
                                  .failed = group ? group->failed : 0,
                                  .median = sample_median(sample).value};
}

const struct group *contrast_group(const struct contrast *line)
{
    return line->after.group ? line->after.group : line->before.group;
}

/* Where rows have a cpu_time, that of their process only says how long the harness chose to run. */
static bool is_of_harness(const struct pairing_up *pairing, const struct meeting *meeting,
                          const char *metric)
{
    const struct selection *selection = pairing->contrasts->selection;
    const struct scope *scope = &selection->spec->scope;
    if (!scope_judges(scope) || scope->metrics.count || meeting->any->parent ||
        !meeting->has_rows || !builtin_find(metric))
        return false;
    const struct stored_benchmark *benchmark =
        store_benchmark(selection->store, meeting->any->benchmark->name);
    const struct stored_metric *stored =
        benchmark ? store_metric(selection->store, benchmark, metric) : NULL;
    return stored && stored->places & IN_ROWS;
}

/*
 * Google Benchmark's latency is the run's own while there is one benchmark, and that of the rows
 * once there are several. A side that has a metric in the other place does not lack it.
 */
static bool has_moved(const struct meeting *meeting, size_t candidate, const struct contrast *line)
{
    const struct contrast_side *lacking = line->before.count ? &line->after : &line->before;
    const struct group *runs = meeting->runs[line->before.count ? candidate + 1 : 0];
    const struct group *group = lacking->group ? lacking->group : runs;
    if (!group || !group->ok)
        return false;
    const char *metric = line->meaning->metric;
    if (group->parent)
        return contrast_side_of(group->parent, metric).count > 0;
    const struct stored_benchmark *benchmark =
        store_benchmark(lacking->store, group->benchmark->name);
    const struct stored_metric *stored =
        benchmark ? store_metric(lacking->store, benchmark, metric) : NULL;
    return stored && stored->places & IN_ROWS && !builtin_find(metric);
}

static bool add_line(struct pairing_up *pairing, const struct meeting *meeting, size_t candidate,
                     const struct group *const sides[2], const struct meaning *meaning)
{
    const struct sample *other = group_sample(sides[1], meaning->metric);
    if (other && other->meaning->unit && meaning->unit &&
        !text_equal(other->meaning->unit, meaning->unit))
        return error_set(
            pairing->error,
            "\"%s\" is in %s on one side and in %s on the other; leave it out with --metric",
            meaning->metric, meaning->unit, other->meaning->unit);
    struct contrast line = {.keys = shared_keys(pairing, meeting->any, pairing->arena),
                            .candidate = pairing->contrasts->candidates.items[candidate],
                            .meaning = other && other->meaning->better ? other->meaning : meaning,
                            .before = contrast_side_of(sides[0], meaning->metric),
                            .after = contrast_side_of(sides[1], meaning->metric)};
    const struct meeting *point =
        meeting->any->parent ? meeting_of(pairing, meeting->any->parent, false) : NULL;
    line.before.runs = point ? point->runs[0] : NULL;
    line.after.runs = point ? point->runs[candidate + 1] : NULL;
    line.before.store = pairing->stores[0];
    line.after.store = pairing->stores[1];
    if (pairing->contrasts->key)
        pairs_set(pairing->arena, &line.keys, pairing->contrasts->key, line.candidate);
    /*
     * Where a point of nothing but rows failed on one side, the other side's rows have the lines.
     */
    bool told_by_rows = !meeting->any->parent && meeting->has_rows && !line.before.count &&
                        !line.after.count &&
                        (!sides[0] || !sides[1] || sides[0]->ok || sides[1]->ok);
    const struct scope *scope = &pairing->contrasts->selection->spec->scope;
    if (!scope->metrics.count && !line.before.count != !line.after.count &&
        has_moved(meeting, candidate, &line))
        return true;
    if (!told_by_rows && !is_of_harness(pairing, meeting, meaning->metric) &&
        check_mode_judges(pairing->contrasts->selection, &line) &&
        (line.before.count || line.after.count || line.before.failed || line.after.failed))
        *list_add(pairing->arena, &pairing->contrasts->lines) = line;
    return true;
}

static void warn_of_sides(struct contrasts *contrasts)
{
    struct side_doubts doubts = {0};
    FOR_EACH (line, &contrasts->lines)
        if (line->before.group && line->after.group)
            sides_examine(contrasts->selection->arena, line->before.group, line->after.group,
                          &doubts);
    sides_warn(contrasts->selection, &doubts);
}

static void warn_of_directions(struct contrasts *contrasts)
{
    struct selection *selection = contrasts->selection;
    struct strings unknown = {0};
    SCOPED(names) seen = {0};
    FOR_EACH (line, &contrasts->lines) {
        const char *benchmark = contrast_group(line)->benchmark->name;
        if (meaning_is_primary(line->meaning) && !line->meaning->better &&
            names_insert(&seen, benchmark))
            strings_add_format(selection->arena, &unknown, "%s of %s", line->meaning->stands_for,
                               benchmark);
    }
    if (unknown.count)
        strings_add_format(selection->arena, &selection->warnings,
                           "nothing says whether lower or higher is better in %s, so that ratio is "
                           "no speed-up; give the metric `better: lower` or `better: higher`",
                           strings_some(selection->arena, &unknown));
    FOR_EACH (overall, &contrasts->overalls)
        if (overall->is_speedup && !meaning_is_primary(overall->meaning))
            strings_add_once(
                selection->arena, &selection->warnings,
                arena_format(selection->arena,
                             "higher %s is better in some benchmarks and lower in "
                             "others, so its geometric mean is of speed-ups: above 1 is better",
                             overall->meaning->metric));
}

struct point contrasts_point_on(const struct contrasts *contrasts, const struct group *group,
                                const char *side)
{
    struct arena *arena = contrasts->selection->arena;
    struct point point = group_point(group, arena);
    if (text_equal(contrasts->key, "target"))
        point.target = side;
    else
        pairs_set(arena, &point.labels, contrasts->key, side);
    return point;
}

/* A side that a check has yet to measure was neither added nor removed. */
static bool awaits_runs(struct pairing_up *pairing, const struct meeting *meeting, const char *side)
{
    const struct selection *selection = pairing->contrasts->selection;
    if (!pairing->contrasts->unmeasured.count)
        return false;
    struct point point = contrasts_point_on(pairing->contrasts, meeting->any, side);
    size_t at = listed_points_find(selection->spec->scope.points, &point);
    return at != NAME_ABSENT && !selection->has_runs[at];
}

/* Lines are large, and a list in an arena leaves its old items behind when it grows. */
static void reserve_lines(struct pairing_up *pairing)
{
    struct contrasts *contrasts = pairing->contrasts;
    size_t likely = 0;
    FOR_EACH (meeting, pairing) {
        size_t metrics = pairing->only_metric ? 1 : meeting->any->samples.count;
        for (size_t side = 1; side <= contrasts->candidates.count; side++)
            likely += meeting->sides[0] || meeting->sides[side] ? metrics : 0;
    }
    contrasts->lines.items = arena_new(pairing->arena, likely, sizeof(struct contrast));
    contrasts->lines.capacity = likely;
}

/* One for each metric that either side has. */
static bool add_lines_of(struct pairing_up *pairing, const struct meeting *meeting,
                         size_t candidate, const struct group *const sides[2])
{
    const struct group *own[2] = {meeting->sides[0], meeting->sides[candidate + 1]};
    if (pairing->only_metric) {
        const struct sample *sample = group_sample(own[0], pairing->only_metric);
        sample = sample ? sample : group_sample(own[1], pairing->only_metric);
        return !sample || add_line(pairing, meeting, candidate, sides, sample->meaning);
    }
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; own[side] && i < own[side]->samples.count; i++) {
            const struct meaning *meaning = own[side]->samples.items[i].meaning;
            bool is_new = !side || !group_sample(own[0], meaning->metric);
            if (is_new && !add_line(pairing, meeting, candidate, sides, meaning))
                return false;
        }
    }
    return true;
}

static bool add_lines(struct pairing_up *pairing)
{
    bool done = true;
    reserve_lines(pairing);
    for (size_t i = 0; i < pairing->count; i++) {
        struct meeting *point = pairing->items[i].any->parent
                                    ? meeting_of(pairing, pairing->items[i].any->parent, false)
                                    : NULL;
        if (point)
            point->has_rows = true;
    }
    for (size_t i = 0; i < pairing->count; i++) {
        const struct meeting *meeting = &pairing->items[i];
        for (size_t candidate = 0; candidate < pairing->contrasts->candidates.count; candidate++) {
            if (awaits_runs(pairing, meeting, pairing->contrasts->baseline) ||
                awaits_runs(pairing, meeting, pairing->contrasts->candidates.items[candidate]))
                continue;
            const struct group *sides[2] = {side_of(pairing, meeting, 0),
                                            side_of(pairing, meeting, candidate + 1)};
            done = done && add_lines_of(pairing, meeting, candidate, sides);
        }
    }
    return done;
}

static void meet_all(struct pairing_up *pairing, struct groups groups, const struct strings *values)
{
    struct contrasts *contrasts = pairing->contrasts;
    struct names sides = {0};
    names_add(&sides, contrasts->baseline);
    for (size_t i = 0; i < values->count; i++)
        if (names_insert(&sides, values->items[i]))
            strings_add(pairing->arena, &pairing->contrasts->candidates, values->items[i]);
    for (size_t i = 0; i < groups.count; i++) {
        const struct group *group = groups.items[i];
        const char *value = pairs_get(&group->keys, contrasts->key);
        size_t side = value ? names_find(&sides, value) : NAME_ABSENT;
        if (side != NAME_ABSENT)
            meet(pairing, group, side);
    }
    names_release(&sides);
}

/* The sides are the targets or trees of a check's campaign, whether or not they have runs. */
static bool meet_listed(struct pairing_up *pairing, struct query query)
{
    struct contrasts *contrasts = pairing->contrasts;
    const struct listed_points *points = query.scope.points;
    struct strings sides = {0};
    query.with_times = query.allow_empty = true;
    contrasts->selection = query_select(&query);
    if (!contrasts->selection)
        return false;
    contrasts->key = query.spec->baseline.key;
    contrasts->keys = selection_key_names(contrasts->selection, NULL);
    contrasts->baseline = query.spec->baseline.value;
    for (size_t i = 0; i < points->count; i++) {
        const struct point *point = &points->items[i];
        strings_add_once(query.arena, &sides,
                         text_equal(contrasts->key, "target")
                             ? point->target
                             : pairs_get(&point->labels, contrasts->key));
        if (!contrasts->selection->has_runs[i])
            *list_add(query.arena, &contrasts->unmeasured) = point;
    }
    meet_all(pairing, selection_groups(contrasts->selection), &sides);
    return true;
}

/* A check vouches for all of its benchmarks, unless the user chose metrics that only some have. */
static void find_unjudged(struct contrasts *contrasts, const struct query *query)
{
    const struct listed_points *points = query->scope.points;
    struct selection *selection = contrasts->selection;
    struct names seen = {0};
    for (size_t i = 0; i < contrasts->lines.count; i++)
        names_add(&seen, contrast_group(&contrasts->lines.items[i])->benchmark->name);
    for (size_t i = 0; !contrasts->unmeasured.count && i < points->count; i++) {
        const char *name = points->items[i].benchmark;
        if (!names_insert(&seen, name))
            continue;
        size_t at = (size_t)(store_benchmark(query->store, name) -
                             store_catalogue(query->store)->benchmarks.items);
        if (query->scope.judged.count || query->judged[at].only.count)
            strings_add(query->arena, &selection->warnings,
                        arena_format(query->arena,
                                     "%s is not judged, since it has none of the chosen metrics",
                                     name));
        else
            strings_add(query->arena, &contrasts->unjudged, name);
    }
    names_release(&seen);
}

static bool meet_within(struct pairing_up *pairing, struct query query)
{
    const struct baseline *baseline = &query.spec->baseline;
    struct contrasts *contrasts = pairing->contrasts;
    const struct key *key =
        query_select_along(query, baseline->key, "--baseline", &contrasts->selection);
    if (!key)
        return false;
    contrasts->key = key->name;
    contrasts->keys = selection_key_names(contrasts->selection, NULL);
    contrasts->baseline = key_value_named(key, "--baseline", baseline->value, query.error);
    if (!contrasts->baseline)
        return false;
    const char *chosen = baseline->candidate;
    if (chosen && !(chosen = key_value_named(key, "--candidate", chosen, query.error)))
        return false;
    meet_all(pairing, selection_groups(contrasts->selection),
             chosen ? &(struct strings){.items = &chosen, .count = 1} : &key->values);
    return pairing->contrasts->candidates.count ||
           error_set(query.error, "nothing to compare: %s has no other value than %s", key->name,
                     baseline->value);
}

static bool meet_between(struct pairing_up *pairing, struct query query, struct store *older)
{
    struct contrasts *contrasts = pairing->contrasts;
    struct strings warnings = {0};
    query.with_times = query.allow_empty = true;
    contrasts->baseline = store_path(older);
    strings_add(query.arena, &pairing->contrasts->candidates, store_path(query.store));
    for (size_t side = 0; side < COUNT_OF(pairing->stores); side++) {
        query.store = pairing->stores[side];
        query.judged = limits_judged(pairing->limits, query.store);
        const struct selection *selection = contrasts->selection = query_select(&query);
        if (!selection)
            return false;
        for (size_t i = 0; i < selection->groups.count; i++)
            meet(pairing, selection->groups.items[i], side);
        for (size_t i = 0; i < selection->keys.count; i++)
            strings_add_once(query.arena, &contrasts->keys, selection->keys.items[i].name);
        strings_add_all(query.arena, &warnings, &selection->warnings);
    }
    contrasts->selection->warnings = warnings;
    return true;
}

static bool check_all_judged(struct pairing_up *pairing)
{
    struct contrasts *contrasts = pairing->contrasts;
    struct strings judged = {0};
    struct names seen = {0};
    bool may_come = contrasts->unmeasured.count;
    for (size_t i = 0; i < contrasts->lines.count; i++) {
        const struct contrast *line = &contrasts->lines.items[i];
        may_come |= line->verdict == VERDICT_FAILED;
        if (names_insert(&seen, line->meaning->metric))
            strings_add(pairing->arena, &judged, line->meaning->metric);
    }
    names_release(&seen);
    return limits_check_judged(pairing->limits, contrasts->selection, &judged, may_come,
                               pairing->error);
}

static bool judge_meetings(struct pairing_up *pairing)
{
    struct contrasts *contrasts = pairing->contrasts;
    bool done = add_lines(pairing);
    forget_meetings(pairing);
    if (!done || !failures_find(contrasts, pairing->error))
        return false;
    verdicts_limit(contrasts, pairing->limits);
    if (contrasts->selection->spec->baseline.sequential)
        pairs_find(contrasts);
    verdicts_find(contrasts);
    overalls_find(contrasts);
    return true;
}

/*
 * A target's mean is the same whether or not --candidate hides the others, so that a number in a
 * paper's text is that of its figure. A gate is about its candidate alone.
 */
static bool take_means_of_all_targets(const struct pairing_up *chosen)
{
    struct contrasts *contrasts = chosen->contrasts;
    const struct specification *spec = contrasts->selection->spec;
    if (!spec->baseline.candidate || !text_equal(contrasts->key, "target") || spec->gate.is_on ||
        spec->baseline.sequential)
        return true;
    struct contrasts *all = arena_new(chosen->arena, 1, sizeof *all);
    *all = (struct contrasts){.selection = contrasts->selection,
                              .keys = contrasts->keys,
                              .key = contrasts->key,
                              .baseline = contrasts->baseline};
    struct pairing_up pairing = {.arena = chosen->arena,
                                 .contrasts = all,
                                 .limits = chosen->limits,
                                 .stores = {chosen->stores[0], chosen->stores[1]},
                                 .error = chosen->error};
    meet_all(&pairing, selection_groups(all->selection),
             &selection_key(all->selection, all->key)->values);
    if (!judge_meetings(&pairing))
        return false;
    contrasts->with_rivals = all;
    contrasts->overalls.count = 0;
    FOR_EACH (overall, &all->overalls)
        if (strings_contain(&contrasts->candidates, overall->candidate))
            *list_add(chosen->arena, &contrasts->overalls) = *overall;
    return true;
}

struct selection *contrasts_find(struct query query, struct store *older,
                                 struct contrasts *contrasts)
{
    struct pairing_up pairing = {.arena = query.arena,
                                 .contrasts = contrasts,
                                 .stores = {older ? older : query.store, query.store},
                                 .error = query.error};
    query.keep_runs = true;
    query.with_rounds = query.spec->baseline.sequential;
    pairing.limits = limits_find(&query, older);
    if (!pairing.limits)
        return NULL;
    check_modes_add_metrics(&query);
    query.judged = limits_judged(pairing.limits, query.store);
    bool done;
    if (older)
        done = meet_between(&pairing, query, older);
    else
        done = query.scope.points ? meet_listed(&pairing, query) : meet_within(&pairing, query);
    if (!done) {
        forget_meetings(&pairing);
        return NULL;
    }
    if (!judge_meetings(&pairing) || !take_means_of_all_targets(&pairing) ||
        !check_all_judged(&pairing))
        return NULL;
    if (query.scope.points)
        find_unjudged(contrasts, &query);
    warn_of_sides(contrasts);
    warn_of_directions(contrasts);
    return contrasts->selection;
}

bool contrasts_among(struct selection *selection, struct rivalry rivalry,
                     struct contrasts *contrasts, struct error *error)
{
    struct pairing_up pairing = {.arena = selection->arena,
                                 .contrasts = contrasts,
                                 .only_metric = rivalry.metric,
                                 .stores = {selection->store, selection->store},
                                 .error = error};
    struct strings sides = {0};
    SCOPED(names) seen = {0};
    FOR_EACH (group, &rivalry.groups) {
        const char *side = pairs_get(&(*group)->keys, rivalry.key);
        if (side && names_insert(&seen, side))
            strings_add(selection->arena, &sides, side);
    }
    *contrasts = (struct contrasts){.selection = selection,
                                    .keys = selection_key_names(selection, NULL),
                                    .key = rivalry.key,
                                    .baseline = rivalry.baseline};
    meet_all(&pairing, rivalry.groups, &sides);
    bool done = add_lines(&pairing) && verdicts_of_selection(contrasts, error);
    forget_meetings(&pairing);
    if (rivalry.in_one_mean)
        strings_add(selection->arena, &contrasts->overall_keys, rivalry.key);
    if (done)
        overalls_find(contrasts);
    return done;
}

struct contrast_lists contrasts_by_metric(const struct contrasts *contrasts, size_t first,
                                          size_t end)
{
    struct arena *arena = contrasts->selection->arena;
    struct contrast_lists lists = {0};
    struct names metrics = {0};
    for (size_t i = first; i < end; i++) {
        size_t at = names_add(&metrics, contrasts->lines.items[i].meaning->metric);
        if (at == lists.count)
            (void)list_add(arena, &lists);
        *list_add(arena, &lists.items[at]) = &contrasts->lines.items[i];
    }
    names_release(&metrics);
    return lists;
}
