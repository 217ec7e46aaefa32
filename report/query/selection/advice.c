/* What a query says besides its groups: warnings, or why there are none. */
#include <stdlib.h>

#include "report/query/selection/samples.h"
#include "store/lib/hdf5/vocabulary.h"
#include "store/lib/record/rules.h"

struct firsts {
    struct names keys;
    LIST_OF(const struct filling *);
};

/* The first group with read metrics of this benchmark, or of a target of it unless that is "". */
static const struct filling *first_of(struct arena *arena, struct firsts *firsts,
                                      const struct filling *filling, const char *target)
{
    const char *key = arena_format(arena, "%s\n%s", filling->group.benchmark->name, target);
    size_t at = names_add(&firsts->keys, key);
    if (at == firsts->count)
        *list_add(arena, firsts) = filling;
    return firsts->items[at];
}

/* A campaign may give its targets rules of their own, and then one batch shows both. */
static bool are_meant_to_differ(const struct filling *one, const struct filling *other)
{
    return !one->pool->was_reparsed && !other->pool->was_reparsed &&
           text_equal(one->group.origin.batch, other->group.origin.batch);
}

/* A unit that was corrected for some points only would make those look 1000 times better. */
static void warn_of_unlike_rules(struct gathering *gathering)
{
    struct selection *selection = gathering->selection;
    SCOPED(arena) scratch = {0};
    struct firsts firsts = {0};
    FOR_EACH (group, &gathering->groups) {
        const struct filling *own = (const struct filling *)*group;
        if (!own->pool || !own->pool->rules.count)
            continue;
        const char *target = own->pool->point->target ? own->pool->point->target : "";
        const struct filling *other = first_of(&scratch, &firsts, own, target);
        if (other == own) {
            other = first_of(&scratch, &firsts, own, "");
            if (are_meant_to_differ(own, other))
                continue;
        }
        const char *metric = rules_first_changed(&other->pool->rules, &own->pool->rules);
        if (!metric)
            continue;
        strings_add_format(
            gathering->arena, &selection->warnings,
            "%s and %s were read by different rules (%s), so a difference between them may be "
            "false; unless that is meant, run `pb-collect reparse` on the whole campaign",
            keys_text(selection, &other->group.keys), keys_text(selection, &own->group.keys),
            rules_describe_change(gathering->arena, metric, &other->pool->rules,
                                  &own->pool->rules));
        break;
    }
    names_release(&firsts.keys);
}

void advice_warn(struct gathering *gathering)
{
    struct selection *selection = gathering->selection;
    for (size_t i = 0; i < selection->derivations.count; i++) {
        const struct derivation *derivation = &selection->derivations.items[i];
        if (derivation->undefined)
            strings_add(gathering->arena, &selection->warnings,
                        arena_format(gathering->arena,
                                     "%s has no value %ju time%s, as for a division by zero",
                                     derivation->meaning.metric, (uintmax_t)derivation->undefined,
                                     plural(derivation->undefined)));
    }
    doubts_describe(&selection->doubts, &selection->warnings);
    if (!selection->doubts.unlike_rules)
        warn_of_unlike_rules(gathering);
}

/* Of a point of rows, it is the rows that have the metric. */
static void warn_of_lacking(struct gathering *gathering, const struct alias *alias)
{
    bool *has_it = arena_new(gathering->arena, gathering->groups.count, sizeof *has_it);
    FOR_EACH (group, &gathering->groups)
        if (group_sample(*group, alias->name))
            has_it[(*group)->parent ? (*group)->parent->order : (*group)->order] = true;
    struct strings lacking = {0};
    FOR_EACH (group, &gathering->groups) {
        const struct stored_benchmark *benchmark = (*group)->benchmark;
        if ((*group)->parent || (*group)->role != ROLE_TIMED || has_it[(*group)->order])
            continue;
        strings_add_once(
            gathering->arena, &lacking,
            arena_format(gathering->arena, "%s (%s)", benchmark->name,
                         alias_use_in(gathering, alias, benchmark)->meaning.stands_for));
    }
    if (!lacking.count)
        return;
    const char *names = strings_some(gathering->arena, &lacking);
    strings_add_format(gathering->arena, &gathering->selection->warnings,
                       "points that lack their %s metric are left out, in %s", alias->name, names);
    strings_add_format(gathering->arena, &gathering->selection->gaps,
                       "points without the metric, in %s", names);
}

static bool is_filtered_by_name(const struct gathering *gathering, const char *benchmark)
{
    FOR_EACH (filter, &gathering->filters)
        if (text_equal(filter->key, "benchmark") && !filter_accepts(filter, benchmark))
            return true;
    return false;
}

static void warn_of_keyless(struct gathering *gathering, const struct filter *filter)
{
    struct strings lacking = {0};
    if (filter->subject != ABOUT_KEY || key_is_reserved(filter->key) || filter->spares_others ||
        filter_accepts(filter, NULL))
        return;
    FOR_EACH (benchmark, &store_catalogue(gathering->store)->benchmarks)
        if (benchmark->metrics.count && !store_key(gathering->store, benchmark, filter->key) &&
            !is_filtered_by_name(gathering, benchmark->name))
            strings_add(gathering->arena, &lacking, benchmark->name);
    if (lacking.count)
        strings_add_format(gathering->arena, &gathering->selection->warnings,
                           "%s leaves out the benchmarks that have no %s: %s", filter->text,
                           filter->key, strings_some(gathering->arena, &lacking));
}

/* The benchmarks that have the filter's key, but no run that passes. */
static void warn_of_unmatched(struct gathering *gathering, const struct filter *filter)
{
    const struct catalogue *catalogue = store_catalogue(gathering->store);
    if (filter->subject != ABOUT_KEY || key_is_reserved(filter->key) ||
        strings_contain(&gathering->query.scope.pool, "benchmark"))
        return;
    bool *has_runs = arena_new(gathering->arena, catalogue->benchmarks.count, sizeof *has_runs);
    FOR_EACH (group, &gathering->selection->groups)
        has_runs[(*group)->benchmark - catalogue->benchmarks.items] = true;
    struct strings unmatched = {0};
    FOR_EACH (benchmark, &catalogue->benchmarks)
        if (!has_runs[benchmark - catalogue->benchmarks.items] &&
            store_key(gathering->store, benchmark, filter->key) &&
            !is_filtered_by_name(gathering, benchmark->name))
            strings_add(gathering->arena, &unmatched, benchmark->name);
    if (!unmatched.count)
        return;
    const char *gap =
        arena_format(gathering->arena, "%s, where no run with the metric passes the filters",
                     strings_some(gathering->arena, &unmatched));
    strings_add_once(gathering->arena, &gathering->selection->gaps, gap);
    strings_add_once(gathering->arena, &gathering->selection->warnings,
                     arena_format(gathering->arena, "the report leaves out %s", gap));
}

static void warn_of_namesakes(struct selection *selection, const struct key *key)
{
    SCOPED(names) printed = {0};
    FOR_EACH (value, &key->values) {
        const char *text = value_text(selection, key->name, *value);
        if (!names_insert(&printed, text))
            strings_add_once(selection->arena, &selection->warnings,
                             arena_format(selection->arena,
                                          "several values of %s are printed as \"%s\"", key->name,
                                          text));
    }
}

void advice_warn_of_gaps(struct gathering *gathering)
{
    const struct specification *spec = gathering->query.spec;
    bool spans_benchmarks = text_equal(spec->chart.x, "benchmark") || spec->table.overall ||
                            (spec->table.pivot && !spec->table.exact);
    FOR_EACH (filter, &gathering->filters) {
        if (spans_benchmarks)
            warn_of_keyless(gathering, filter);
        if ((spans_benchmarks || filter->spares_others) && gathering->selection->groups.count)
            warn_of_unmatched(gathering, filter);
    }
    FOR_EACH (key, &gathering->selection->keys)
        if (spec->naming.names.count)
            warn_of_namesakes(gathering->selection, key);
    FOR_EACH (alias, &gathering->selection->aliases)
        if (!gathering->query.without_values)
            warn_of_lacking(gathering, alias);
}

bool advice_check_filter(struct gathering *gathering, const struct filter *filter)
{
    struct strings values = {0};
    store_key_values(gathering->store, filter->key, gathering->arena, &values);
    FOR_EACH (value, &values)
        if (filter_accepts(filter, *value))
            return true;
    if (!values.count)
        return true;
    values_sort(&values);
    error_write(gathering->error, "--where %s: no run of %s matches", filter->text,
                store_path(gathering->store));
    error_list(gathering->error, arena_format(gathering->arena, "%s has the values", filter->key),
               values.items, values.count);
    return false;
}

void advice_explain_empty(struct gathering *gathering)
{
    struct error *error = gathering->error;
    const char *path = store_path(gathering->store);
    FOR_EACH (filter, &gathering->filters)
        if (!advice_check_filter(gathering, filter))
            return;
    if (!store_catalogue(gathering->store)->run_count)
        error_write(error, "%s holds no runs yet", path);
    else
        error_write(error, "no run of %s matches%s; `pb-store list %s` shows what it holds", path,
                    gathering->named.count ? " and has that metric" : "", path);
    for (size_t i = 0; i < gathering->selection->warnings.count; i++)
        error_write_after(error, "; %s", gathering->selection->warnings.items[i]);
}
