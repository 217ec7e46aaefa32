#include "collect/parse/described/cutting.h"

static bool cut(struct cutting *cutting, size_t depth, struct part *part, struct error *error);

static struct part inner_part(const struct part *outer)
{
    return (struct part){
        .outer = outer, .file = outer->file, .decimal = outer->decimal, .text = outer->text};
}

/* Cuts an inner part further, and counts it, if it meets its level's requirements. */
static bool enter(struct cutting *cutting, size_t depth, const struct part *inner, size_t *count,
                  struct error *error)
{
    SCOPED(arena) arena = {0};
    struct search search = {.arena = &arena, .part = inner};
    if (!search_meets(&search, &cutting->form->levels.items[depth].where))
        return search_went_well(&search, error);
    ++*count;
    cutting->has_new_process |= inner->text && depth == 0;
    SCOPED(match_memory) memory = {0};
    struct part entered = *inner;
    entered.memory = &memory;
    return cut(cutting, depth + 1, &entered, error);
}

struct boundary {
    bool exists;
    size_t start, end;
    struct pairs groups;
};

/* The next after `last`, which does not exist at the start. */
static struct boundary find_boundary(struct search *search, struct pattern *regex,
                                     struct boundary last)
{
    const struct part *part = search->part;
    struct boundary next = {0};
    size_t from = last.exists ? MAX(last.end, last.start + 1) : 0;
    int found =
        from > part->length ? 0 : pattern_search_valid(regex, part->text, part->length, from);
    search->failed |= found < 0;
    next.exists = found > 0 && pattern_group(regex, 0, &next.start, &next.end);
    /* A regex with \C can end inside a character. */
    next.start = pattern_character_start(part->text, part->length, next.start);
    next.end = pattern_character_start(part->text, part->length, next.end);
    for (size_t group = 1; next.exists && group <= pattern_group_count(regex); group++) {
        const char *name = pattern_group_name(regex, group);
        const char *held =
            name ? pattern_group_text(regex, group, part->text, search->arena) : NULL;
        if (held)
            pairs_set(search->arena, &next.groups, name, held);
    }
    return next;
}

static bool cut_text(struct cutting *cutting, size_t depth, struct part *part, size_t *count,
                     struct error *error)
{
    const struct level *level = &cutting->form->levels.items[depth];
    /* The groups of two boundaries are in use at a time. */
    SCOPED(arena) even = {0}, odd = {0};
    struct search search = {.part = part};
    struct boundary last = {0};
    do {
        search.arena = search.arena == &even ? &odd : &even;
        arena_reset(search.arena);
        struct boundary next = find_boundary(&search, level->regex, last);
        if (!search_went_well(&search, error))
            return false;
        size_t start = level->ends_part ? last.end : last.start, end = part->length;
        if (next.exists)
            end = level->ends_part ? next.end : next.start;
        struct part inner = inner_part(part);
        inner.text += start;
        inner.length = end - start;
        inner.groups = level->ends_part ? next.groups : last.groups;
        if (!last.exists && !level->ends_part)
            part->lead = end;
        else if (!enter(cutting, depth, &inner, count, error))
            return false;
        last = next;
    } while (last.exists);
    return true;
}

static const char *group_identity(struct search *search, const struct level *level)
{
    struct strings values = {0};
    FOR_EACH (path, &level->by) {
        struct findings found = search_path(search, path);
        strings_add(search->arena, &values,
                    found.count && found.items[0].text ? found.items[0].text : "");
    }
    return strings_join(search->arena, &values, "\n");
}

/* Each run of neighbours becomes a list, which the caller releases. */
static struct json_members group_members(struct search outer, const struct level *level,
                                         const struct json_members *members)
{
    struct json_members groups = {0};
    FOR_EACH (member, members) {
        struct part inner = inner_part(outer.part);
        inner.json = *member;
        struct search search = {.arena = outer.arena, .part = &inner};
        if (!search_meets(&search, &level->where))
            continue;
        const char *identity = group_identity(&search, level);
        if (!groups.count || !text_equal(groups.items[groups.count - 1].name, identity))
            *list_add(outer.arena, &groups) =
                (struct json_member){.name = identity, .value = json_object_new_array()};
        struct json_object *list = groups.items[groups.count - 1].value;
        if (!list || json_object_array_add(list, json_object_get(member->value)) != 0)
            memory_exhausted();
    }
    return groups;
}

static bool cut_json(struct cutting *cutting, size_t depth, const struct part *part, size_t *count,
                     struct error *error)
{
    const struct level *level = &cutting->form->levels.items[depth];
    SCOPED(arena) arena = {0};
    struct json_members members = json_path_follow(&arena, &level->path, part->json);
    if (level->by.count)
        members = group_members((struct search){.arena = &arena, .part = part}, level, &members);
    bool done = true;
    FOR_EACH (member, &members) {
        struct part inner = inner_part(part);
        inner.json = *member;
        if (level->by.count) {
            ++*count;
            done = done && cut(cutting, depth + 1, &inner, error);
            json_object_put(member->value);
        } else {
            done = done && enter(cutting, depth, &inner, count, error);
        }
    }
    return done;
}

static bool take(struct cutting *cutting, struct part *part, struct error *error)
{
    part->is_first = cutting->has_new_process;
    cutting->has_new_process = false;
    return cutting->take(cutting->context, part, error);
}

static bool cut(struct cutting *cutting, size_t depth, struct part *part, struct error *error)
{
    size_t count = 0;
    if (depth == cutting->form->levels.count)
        return take(cutting, part, error);
    if (!part->is_missing && !(part->text ? cut_text(cutting, depth, part, &count, error)
                                          : cut_json(cutting, depth, part, &count, error)))
        return false;
    if (count)
        return true;
    /* A part without any result may still tell of a failure. */
    struct part missing = inner_part(part);
    missing.is_missing = true;
    return cut(cutting, depth + 1, &missing, error);
}

bool cut_into_results(struct cutting *cutting, struct part *whole, struct error *error)
{
    struct json_object *list = whole->json.value;
    cutting->has_new_process = cutting->form->input != INPUT_TABLE;
    if (cutting->form->levels.count || !json_object_is_type(list, json_type_array))
        return cut(cutting, 0, whole, error);
    /* Without levels, each item of a list is a result, and so each row of a table. */
    for (size_t i = 0; i < json_length(list); i++) {
        struct part item = inner_part(whole);
        item.json.value = json_at(list, i);
        if (!take(cutting, &item, error))
            return false;
    }
    return true;
}
