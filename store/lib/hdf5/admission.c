/* Decides whether a record agrees with its benchmark's schema, and extends the schema by it. */
#include "store/lib/hdf5/schema.h"
#include "store/lib/record/builtin.h"

/* The record is walked once to check it and, if it brings anything new, again to add that. */
struct walk {
    struct schemas *schemas;
    struct stored_benchmark *schema;
    const struct point *point;
    const struct results *results;
    bool extending, brings_news;
    struct error *error;
};

static bool report_key(const struct walk *walk, const char *name, enum key_place here,
                       enum key_place there)
{
    return error_set(
        walk->error,
        "\"%s\" is %s %s here, but %s %s of the benchmark \"%s\"; give it another name", name,
        here == AS_ARGUMENT ? "an" : "a", key_place_names[here], there == AS_ARGUMENT ? "an" : "a",
        key_place_names[there], walk->schema->name);
}

static bool walk_keys(struct walk *walk, const struct pairs *keys, enum key_place place)
{
    const struct point *point = walk->point;
    FOR_EACH (key, keys) {
        const char *name = key->name;
        const struct stored_key *stored = schema_key(walk->schemas, walk->schema, name);
        if (stored && stored->place != place)
            return report_key(walk, name, place, stored->place);
        if (stored)
            continue;
        if (point && place != AS_ARGUMENT && pairs_get(&point->args, name))
            return report_key(walk, name, place, AS_ARGUMENT);
        if (point && place == AS_ROW_KEY && pairs_get(&point->labels, name))
            return report_key(walk, name, place, AS_LABEL);
        walk->brings_news = true;
        if (walk->extending)
            schema_add_key(walk->schemas, walk->schema, name, place);
    }
    return true;
}

static bool walk_metric(struct walk *walk, const char *name, size_t likely_at,
                        enum metric_place place)
{
    struct stored_benchmark *schema = walk->schema;
    struct stored_metric *stored =
        likely_at < schema->metrics.count &&
                strcmp(schema->metrics.items[likely_at].meaning.metric, name) == 0
            ? &schema->metrics.items[likely_at]
            : schema_metric(walk->schemas, schema, name);
    if (stored && stored->meaning.converted) {
        const struct meaning *declared = meanings_find(&walk->results->meanings, name);
        if (!declared || !declared->unit)
            return error_set(walk->error,
                             "the metric \"%s\" comes without a unit, while earlier values were "
                             "converted to %s; give its unit under \"units\"",
                             name, stored->meaning.unit);
    }
    if (stored && (stored->places & place))
        return true;
    walk->brings_news = true;
    if (walk->extending)
        (stored ? stored : schema_add_metric(walk->schemas, schema, name))->places |= place;
    return true;
}

static bool walk_metrics(struct walk *walk, const struct metrics *metrics, enum metric_place place)
{
    for (size_t i = 0; i < metrics->count; i++)
        if (!walk_metric(walk, metrics->items[i].name, i, place))
            return false;
    return true;
}

static bool walk_meaning(struct walk *walk, const struct meaning *given)
{
    struct stored_metric *stored = schema_metric(walk->schemas, walk->schema, given->metric);
    const struct meaning *known = stored ? &stored->meaning : NULL;
    if (known && given->unit &&
        (known->unit ? !text_equal(known->unit, given->unit) : given->converted && stored->places))
        return error_set(walk->error,
                         "the metric \"%s\" of \"%s\" is stored %s%s, which its unit here does not "
                         "convert to; use the same unit, or another name",
                         given->metric, walk->schema->name, known->unit ? "in " : "without a unit",
                         known->unit ? known->unit : "");
    /* A built-in metric's unit goes without saying. */
    const struct meaning *builtin = builtin_find(given->metric);
    bool converted = given->converted && !builtin;
    /* The latest entry decides, so that a metric stops being exact once nothing claims it. */
    bool exact = given->exact || (builtin && builtin->exact);
    if (known && exact == known->exact && (!given->unit || known->unit) &&
        (!given->better || given->better == known->better) && given->probe == known->probe &&
        (!converted || known->converted) && (!given->counted || known->counted))
        return true;
    walk->brings_news = true;
    if (!walk->extending)
        return true;
    struct meaning *meaning =
        &(stored ? stored : schema_add_metric(walk->schemas, walk->schema, given->metric))->meaning;
    meaning->unit = meaning->unit ? meaning->unit : arena_text(&walk->schemas->arena, given->unit);
    if (!meaning->counted)
        meaning->counted = arena_text(&walk->schemas->arena, given->counted);
    meaning->better = given->better ? given->better : meaning->better;
    meaning->probe = given->probe;
    meaning->exact = exact;
    meaning->converted = meaning->converted || converted;
    return true;
}

static bool walk_record(struct walk *walk)
{
    const struct point *point = walk->point;
    const struct results *results = walk->results;
    bool done = !point || (walk_keys(walk, &point->args, AS_ARGUMENT) &&
                           walk_keys(walk, &point->labels, AS_LABEL));
    /* When extending, meanings come first, so that a new metric is never seen without its unit. */
    for (size_t i = 0; done && i < results->meanings.count; i++)
        done = walk_meaning(walk, &results->meanings.items[i]);
    done = done && walk_metrics(walk, &results->metrics, IN_RUNS);
    for (size_t i = 0; done && i < results->rows.count; i++)
        done = walk_keys(walk, &results->rows.items[i].keys, AS_ROW_KEY) &&
               walk_metrics(walk, &results->rows.items[i].metrics, IN_ROWS);
    for (size_t i = 0; done && i < results->series.count; i++)
        done = walk_metric(walk, results->series.items[i].metric, SIZE_MAX, IN_SERIES);
    FOR_EACH (distribution, &results->distributions)
        done = done && walk_metric(walk, distribution->metric, SIZE_MAX, IN_DISTRIBUTIONS);
    return done;
}

bool schema_admit(struct schemas *schemas, struct stored_benchmark *schema,
                  const struct point *point, const struct results *results, bool *changed,
                  struct error *error)
{
    struct walk walk = {
        .schemas = schemas, .schema = schema, .point = point, .results = results, .error = error};
    if (!walk_record(&walk))
        return false;
    walk.extending = walk.brings_news;
    *changed |= walk.extending;
    return !walk.extending || walk_record(&walk);
}

static bool check_same_unit(const struct stored_benchmark *schema, const struct meaning *own,
                            const struct stored_benchmark *other, const struct meaning *theirs,
                            struct error *error)
{
    const char *unit = own->unit ? own->unit : theirs->unit;
    bool one_is_bare = !own->unit || !theirs->unit;
    /* Values in a unit that is never converted have the scale that they were given in. */
    if (text_equal(own->unit, theirs->unit) || (one_is_bare && !unit_is_known(unit)))
        return true;
    return error_set(error,
                     "the metric \"%s\" has the unit %s in \"%s\" and %s in \"%s\", so the two "
                     "cannot become one benchmark; choose another name",
                     own->metric, theirs->unit ? theirs->unit : "(none)", other->name,
                     own->unit ? own->unit : "(none)", schema->name);
}

static void join_metric(struct schemas *schemas, struct stored_benchmark *schema,
                        const struct stored_metric *theirs)
{
    const char *name = theirs->meaning.metric;
    struct stored_metric *own = schema_metric(schemas, schema, name);
    if (!own) {
        *schema_add_metric(schemas, schema, name) = *theirs;
        return;
    }
    struct meaning *meaning = &own->meaning;
    own->places |= theirs->places;
    meaning->unit = meaning->unit ? meaning->unit : theirs->meaning.unit;
    meaning->better = meaning->better ? meaning->better : theirs->meaning.better;
    meaning->converted |= theirs->meaning.converted;
    meaning->exact &= theirs->meaning.exact;
}

bool schema_join(struct schemas *schemas, struct stored_benchmark *schema,
                 const struct stored_benchmark *other, struct error *error)
{
    FOR_EACH (key, &other->keys) {
        const struct stored_key *own = schema_key(schemas, schema, key->name);
        if (own && own->place != key->place)
            return error_set(error,
                             "\"%s\" is among the %ss of \"%s\" and the %ss of \"%s\", so the two "
                             "cannot become one benchmark; choose another name",
                             key->name, key_place_names[key->place], other->name,
                             key_place_names[own->place], schema->name);
    }
    FOR_EACH (metric, &other->metrics) {
        const struct stored_metric *own = schema_metric(schemas, schema, metric->meaning.metric);
        if (own && !check_same_unit(schema, &own->meaning, other, &metric->meaning, error))
            return false;
    }
    FOR_EACH (key, &other->keys)
        if (!schema_key(schemas, schema, key->name))
            schema_add_key(schemas, schema, key->name, key->place);
    FOR_EACH (metric, &other->metrics)
        join_metric(schemas, schema, metric);
    return true;
}
