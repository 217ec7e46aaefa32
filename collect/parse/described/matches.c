#include "collect/parse/described/matches.h"

static struct match read_match(struct arena *arena, const struct pattern *regex, const char *text)
{
    struct match match = {0};
    const char *first_unnamed = NULL;
    for (size_t group = 1; group <= pattern_group_count(regex); group++) {
        const char *name = pattern_group_name(regex, group);
        const char *held = pattern_group_text(regex, group, text, arena);
        if (!held)
            continue;
        if (!name)
            first_unnamed = first_unnamed ? first_unnamed : held;
        else if (text_equal(name, "value"))
            match.value = held;
        else if (text_equal(name, "unit"))
            match.unit = held;
        else if (text_equal(name, "name"))
            match.name = held;
        else if (text_equal(name, "count"))
            match.count = held;
        else
            *list_add(arena, &match.ties) = (struct pair){.name = name, .value = held};
    }
    if (!match.value)
        match.value = first_unnamed ? first_unnamed : pattern_group_text(regex, 0, text, arena);
    return match;
}

bool matches_find(struct arena *arena, struct pattern *regex, const char *text, size_t length,
                  struct matches *matches)
{
    size_t start, end;
    for (size_t from = 0; from <= length; from = MAX(end, start + 1)) {
        int found = pattern_search_valid(regex, text, length, from);
        if (found <= 0 || !pattern_group(regex, 0, &start, &end))
            return found >= 0;
        struct match match = read_match(arena, regex, text);
        *list_add(arena, matches) = match;
    }
    return true;
}

static const char *common_tie(const struct matches *matches)
{
    if (!matches->count || !matches->items[0].ties.count)
        return NULL;
    const char *tie = matches->items[0].ties.items[0].name;
    FOR_EACH (match, matches)
        if (!pairs_have(&match->ties, tie))
            return NULL;
    return tie;
}

const struct match_index *match_memory_recall(struct match_memory *memory, struct pattern *regex,
                                              const char *text, size_t length)
{
    FOR_EACH (index, memory)
        if (index->regex == regex && index->length == length)
            return index;
    struct arena *arena = &memory->arena;
    struct matches all = {0};
    if (!matches_find(arena, regex, text, length, &all))
        return NULL;
    struct match_index *index = list_add(arena, memory);
    *index = (struct match_index){.regex = regex, .length = length, .tie = common_tie(&all)};
    FOR_EACH (match, &all) {
        const char *value = index->tie ? pairs_get(&match->ties, index->tie) : "";
        size_t at = names_add(&index->values, value);
        struct matches *same = list_at(arena, &index->by_value, at);
        *list_add(arena, same) = *match;
    }
    return index;
}

struct matches match_index_get(const struct match_index *index, const char *value)
{
    size_t at = value ? names_find(&index->values, value) : NAME_ABSENT;
    return at == NAME_ABSENT ? (struct matches){0} : index->by_value.items[at];
}

void match_memory_release(struct match_memory *memory)
{
    FOR_EACH (index, memory)
        names_release(&index->values);
    arena_release(&memory->arena);
}
