#include "store/lib/hdf5/vocabulary.h"

#include "store/lib/base/names.h"
#include "store/lib/hdf5/reader.h"

static void add_once(struct names *seen, struct arena *arena, struct strings *list,
                     const char *name)
{
    if (name && names_insert(seen, name))
        strings_add(arena, list, arena_text(arena, name));
}

void store_key_names(const struct store *store, struct arena *arena, struct strings *names)
{
    const struct catalogue *catalogue = store_catalogue(store);
    SCOPED(names) seen = {0};
    text_split(arena, "benchmark,target", ',', names);
    FOR_EACH (benchmark, &catalogue->benchmarks)
        FOR_EACH (key, &benchmark->keys)
            add_once(&seen, arena, names, key->name);
    text_split(arena, "host,build,batch,round,date", ',', names);
}

void store_metric_names(const struct store *store, unsigned places, struct arena *arena,
                        struct strings *names)
{
    const struct catalogue *catalogue = store_catalogue(store);
    SCOPED(names) seen = {0};
    FOR_EACH (benchmark, &catalogue->benchmarks)
        FOR_EACH (metric, &benchmark->metrics)
            if (metric->places & places)
                add_once(&seen, arena, names, metric->meaning.metric);
}

/* Is given each value, or NULL where the key is absent. False ends the visit. */
typedef bool value_visitor(void *context, const char *value);

static uint64_t readable_count(struct store *store, enum texts_name name)
{
    return store->container->file.failed ? 0 : texts_count(&store->container->texts[name]);
}

static bool visit_contexts(struct store *store, const char *key, value_visitor *visit,
                           void *context)
{
    for (uint64_t i = 0; i < readable_count(store, CONTEXTS); i++) {
        if (!store_uses(store, CONTEXTS, i))
            continue;
        const struct context *shared = store_context(store, i);
        struct run_set run_set = {
            .host = shared->host, .build = shared->build, .batch = shared->batch};
        if (!visit(context, run_set_get(&run_set, key)))
            return false;
    }
    return true;
}

/* As bits by enum key_place. */
static unsigned places_of(struct store *store, const char *name)
{
    unsigned places = 0;
    FOR_EACH (benchmark, &store->catalogue.benchmarks) {
        const struct stored_key *key = store_key(store, benchmark, name);
        places |= key ? 1U << key->place : 0;
    }
    return places;
}

static bool visit_rows(struct store *store, const char *name, value_visitor *visit, void *context)
{
    const struct key_set_list *renamed = store_renamed_key_sets(store);
    for (uint64_t i = 0; i < (renamed ? renamed->count : readable_count(store, KEY_SETS)); i++)
        if (!visit(context, pairs_get(renamed ? renamed->items[i] : store_key_set(store, i), name)))
            return false;
    return true;
}

static bool visit_points_and_rows(struct store *store, const char *name, value_visitor *visit,
                                  void *context)
{
    for (uint64_t i = 0; i < readable_count(store, POINTS); i++) {
        if (!store_uses(store, POINTS, i))
            continue;
        const struct point *point = store_point(store, i);
        const struct stored_benchmark *benchmark = store_benchmark(store, point->benchmark);
        const struct stored_key *key = benchmark ? store_key(store, benchmark, name) : NULL;
        if (!(key && key->place == AS_ROW_KEY) && !visit(context, point_get(point, name)))
            return false;
    }
    return !store_has_row_key(store, name) || visit_rows(store, name, visit, context);
}

/* False if the visitor ended it. */
static bool visit_values(struct store *store, const char *key, value_visitor *visit, void *context)
{
    if (text_equal(key, "host") || text_equal(key, "build") || text_equal(key, "batch"))
        return visit_contexts(store, key, visit, context);
    if (!text_equal(key, "benchmark") || corrected_count(store->container, RUNS_POINT))
        return visit_points_and_rows(store, key, visit, context);
    FOR_EACH (benchmark, &store->catalogue.benchmarks)
        if (!visit(context, benchmark->name))
            return false;
    return true;
}

struct collection {
    struct arena *arena;
    struct strings *values;
    struct names seen;
};

static bool collect_value(void *context, const char *value)
{
    struct collection *collection = context;
    if (value && names_insert(&collection->seen, value))
        strings_add(collection->arena, collection->values, arena_text(collection->arena, value));
    return true;
}

void store_key_values(struct store *store, const char *key, struct arena *arena,
                      struct strings *values)
{
    struct collection collection = {.arena = arena, .values = values};
    if (key_is_reserved(key) || places_of(store, key))
        visit_values(store, key, collect_value, &collection);
    names_release(&collection.seen);
}

struct question {
    const struct filter *filter;
    bool answer;
};

static bool answers_otherwise(void *context, const char *value)
{
    const struct question *question = context;
    return filter_accepts(question->filter, value) != question->answer;
}

bool store_key_may_answer(struct store *store, const struct filter *filter, bool answer)
{
    unsigned places = places_of(store, filter->key);
    bool is_unknown = !places && !key_is_reserved(filter->key);
    bool may_be_amended = places & 1U << AS_ROW_KEY && store->catalogue.amendment_count;
    return is_unknown || may_be_amended ||
           !visit_values(store, filter->key, answers_otherwise, &(struct question){filter, answer});
}

bool store_check_key(const struct store *store, const char *flag, const char *key,
                     struct error *error)
{
    SCOPED(arena) arena = {0};
    struct strings names = {0};
    store_key_names(store, &arena, &names);
    if (strings_contain(&names, key))
        return true;
    error_write(error, "%s: %s has no key \"%s\"", flag, store_path(store), key);
    error_list(error, "it has", names.items, names.count);
    error_suggest(error, key, names.items, names.count);
    return false;
}

static void add_filter_names(const struct store *store, struct arena *arena, struct strings *names)
{
    text_split(arena, "status,id,start", ',', names);
    store_metric_names(store, IN_RUNS, arena, names);
}

bool store_check_filter(const struct store *store, const char *flag, const struct filter *filter,
                        struct error *error)
{
    if (store_check_key(store, flag, filter->key, error))
        return true;
    SCOPED(arena) arena = {0};
    struct strings names = {0};
    add_filter_names(store, &arena, &names);
    if (!text_ends_with(error->message, "?") &&
        !error_suggest(error, filter->key, names.items, names.count))
        error_list(error, "a filter may also name", names.items, names.count);
    return false;
}

void store_complete(struct arena *arena, const char *path, const char *value,
                    struct strings *candidates)
{
    struct error ignored;
    bool is_stored = text_after(value, "KEY") || text_after(value, "METRIC");
    struct store *store = path && is_stored ? store_open(path, &ignored) : NULL;
    struct strings keys = {0};
    if (!store)
        return;
    if (text_after(value, "METRIC"))
        store_metric_names(store, IN_RUNS | IN_ROWS | IN_SERIES | IN_DISTRIBUTIONS, arena,
                           candidates);
    else
        store_key_names(store, arena, text_equal(value, "KEY=VALUE") ? &keys : candidates);
    for (size_t i = 0; keys.count && !strings_contain(&keys, "status") && i < STATUS_COUNT; i++)
        strings_add_format(arena, candidates, "status=%s", status_names[i]);
    for (size_t i = 0; i < keys.count; i++) {
        struct strings values = {0};
        store_key_values(store, keys.items[i], arena, &values);
        for (size_t j = 0; j < values.count; j++)
            strings_add_format(arena, candidates, "%s=%s", keys.items[i], values.items[j]);
    }
    store_close(store);
}
