#include "collect/parse/conditions.h"

/* It has a line NAME=VALUE for each. */
#define CONDITIONS_NOTE "conditions"

enum reach { OF_POINT, OF_BENCHMARK };

/* The result is lent until the next call. */
static struct condition *find(struct conditions *conditions, enum reach reach,
                              const struct point *point, const char *name)
{
    struct strbuf *place = &conditions->place;
    strbuf_set_length(place, 0);
    pair_pack(place, name, reach == OF_BENCHMARK && point->benchmark ? point->benchmark : "");
    strbuf_add_char(place, (char)reach);
    if (reach == OF_POINT)
        point_identity(point, place);
    size_t at = names_add_bytes(&conditions->places, place->text, place->length);
    return list_at(&conditions->arena, conditions, at);
}

/* A key holds in the whole benchmark, so that its targets can still be compared. */
static void make_key(struct conditions *conditions, const struct point *point, const char *name)
{
    struct condition *whole = find(conditions, OF_BENCHMARK, point, name);
    conditions->key_count += !whole->is_key;
    whole->is_key = true;
}

void conditions_see(struct conditions *conditions, const struct point *point,
                    const struct pairs *stated)
{
    FOR_EACH (pair, stated) {
        struct condition *own = find(conditions, OF_POINT, point, pair->name);
        if (!own->first)
            own->first = arena_text(&conditions->arena, pair->value);
        else if (!text_equal(own->first, pair->value))
            make_key(conditions, point, pair->name);
    }
}

static const char *key_name(struct arena *arena, const struct run *run, const struct pair *pair)
{
    const char *name = pair->name;
    const char *taken = point_get(&run->point, name);
    bool is_taken = key_is_reserved(name) || (taken && !text_equal(taken, pair->value));
    FOR_EACH (row, &run->results.rows)
        is_taken |= pairs_have(&row->keys, name);
    return is_taken ? arena_format(arena, "%s_", name) : name;
}

void conditions_see_stored(struct conditions *conditions, const struct run *run)
{
    SCOPED(arena) scratch = {0};
    char *lines = arena_text(&scratch, pairs_get(&run->notes, CONDITIONS_NOTE));
    /* A table's swept column is a key outright, and stays one where a later table has one value. */
    for (size_t i = 0; !lines && i < run->point.args.count; i++)
        make_key(conditions, &run->point, run->point.args.items[i].name);
    for (const char *line; lines && (line = strsep(&lines, "\n"));) {
        struct pair pair;
        if (!pair_parse(&scratch, line, &pair))
            continue;
        if (pairs_have(&run->point.args, key_name(&scratch, run, &pair))) {
            make_key(conditions, &run->point, pair.name);
            continue;
        }
        for (enum reach reach = OF_POINT; reach <= OF_BENCHMARK; reach++) {
            struct condition *known = find(conditions, reach, &run->point, pair.name);
            if (!known->first)
                known->first = known->unkeyed = arena_text(&conditions->arena, pair.value);
        }
    }
}

static bool needs_key(struct conditions *conditions, const struct point *point,
                      const struct pair *pair)
{
    if (strings_contain(&conditions->named, pair->name))
        return true;
    if (!conditions->key_count)
        return false;
    struct condition whole = *find(conditions, OF_BENCHMARK, point, pair->name);
    const char *unkeyed = find(conditions, OF_POINT, point, pair->name)->unkeyed;
    return whole.is_key && !text_equal(unkeyed ? unkeyed : whole.unkeyed, pair->value);
}

/* A number such as `threads` is a metric until it turns out to be a key. */
static void drop_metric(struct arena *arena, struct results *results, const char *name)
{
    struct results before = *results;
    results->metrics = (struct metrics){0};
    results->meanings = (struct meanings){0};
    FOR_EACH (metric, &before.metrics)
        if (!text_equal(metric->name, name))
            *list_add(arena, &results->metrics) = *metric;
    FOR_EACH (meaning, &before.meanings)
        if (!text_equal(meaning->metric, name))
            *list_add(arena, &results->meanings) = *meaning;
}

struct pairs conditions_apply(struct conditions *conditions, struct arena *arena, struct run *run,
                              const struct pairs *stated)
{
    struct pairs keys = {0};
    FOR_EACH (pair, stated) {
        if (!needs_key(conditions, &run->point, pair))
            continue;
        const char *name = key_name(arena, run, pair);
        if (pairs_have(&run->point.labels, name))
            continue;
        pairs_set(arena, &keys, name, pair->value);
        drop_metric(arena, &run->results, key_is_reserved(pair->name) ? pair->name : name);
    }
    if (keys.count)
        run->point.args = pairs_copy(arena, &run->point.args);
    FOR_EACH (key, &keys)
        pairs_set(arena, &run->point.args, key->name, key->value);
    return keys;
}

void conditions_note(struct arena *arena, struct run *run, const struct pairs *stated)
{
    struct strbuf lines = {0};
    if (!stated->count)
        return;
    FOR_EACH (pair, stated) {
        if (lines.length)
            strbuf_add_char(&lines, '\n');
        strbuf_add(&lines, pair->name);
        strbuf_add_char(&lines, '=');
        strbuf_add(&lines, pair->value);
    }
    run->notes = pairs_copy(arena, &run->notes);
    pairs_set(arena, &run->notes, CONDITIONS_NOTE, strbuf_finish(&lines, arena));
}

void conditions_release(struct conditions *conditions)
{
    names_release(&conditions->places);
    strbuf_release(&conditions->place);
    arena_release(&conditions->arena);
}
