/* Finds the print names and orders that fit nothing in a store, as they may be mistyped. */
#include "report/query/query.h"
#include "store/lib/hdf5/vocabulary.h"

static struct strings metrics_of(struct arena *arena, struct store *store,
                                 const struct scope *scope)
{
    struct strings metrics = STRINGS("primary", "memory");
    metrics = strings_with(arena, &metrics, "geomean");
    store_metric_names(store, IN_RUNS | IN_ROWS | IN_SERIES | IN_DISTRIBUTIONS, arena, &metrics);
    FOR_EACH (derivation, &scope->derive)
        strings_add(arena, &metrics, derivation_name(arena, *derivation));
    return metrics;
}

static void add_known(struct arena *arena, struct store *store, struct names *known)
{
    struct strings keys = {0};
    store_key_names(store, arena, &keys);
    FOR_EACH (key, &keys) {
        struct strings values = {0};
        store_key_values(store, *key, arena, &values);
        names_add(known, *key);
        FOR_EACH (value, &values) {
            names_add(known, *value);
            names_add(known, arena_format(arena, "%s=%s", *key, *value));
        }
    }
}

struct strings naming_find_unknown(struct arena *arena, struct store *store,
                                   const struct specification *spec)
{
    const struct naming *naming = &spec->naming;
    struct strings unknown = {0};
    if (!naming->names.count && !naming->orders.count)
        return unknown;
    SCOPED(names) known = {0};
    struct strings metrics = metrics_of(arena, store, &spec->scope);
    add_known(arena, store, &known);
    FOR_EACH (metric, &metrics) {
        names_add(&known, *metric);
        names_add(&known, arena_format(arena, "metric=%s", *metric));
    }
    FOR_EACH (name, &naming->names)
        if (names_find(&known, name->name) == NAME_ABSENT)
            strings_add(arena, &unknown, name->name);
    FOR_EACH (order, &naming->orders) {
        FOR_EACH (value, &order->values) {
            const char *pair = arena_format(arena, "%s=%s", order->key, *value);
            if (!TEXT_IS_ONE_OF(order->key, "date", "round") &&
                names_find(&known, pair) == NAME_ABSENT)
                strings_add_once(arena, &unknown, pair);
        }
    }
    return unknown;
}
