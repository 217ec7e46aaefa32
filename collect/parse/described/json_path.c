#include "collect/parse/described/json_path.h"

#include "collect/parse/reading/figures.h"
#include "store/lib/notation/number.h"

/* Each of these returns what follows its step, or NULL if that is malformed. */

static const char *parse_brackets(struct arena *arena, const char *at, struct strings *names)
{
    if (text_after(at, "[*]"))
        return at + strlen("[*]");
    do {
        at += 1 + strspn(at + 1, " ");
        bool is_quoted = *at == '"' || *at == '\'';
        const char *end = is_quoted ? strchr(at + 1, *at) : strpbrk(at, ",]");
        if (!end || end == at)
            return NULL;
        char *name = arena_bytes(arena, at + is_quoted, (size_t)(end - at) - is_quoted);
        strings_add(arena, names, is_quoted ? name : text_trim(name));
        at = end + is_quoted;
    } while (*at == ',');
    return *at == ']' ? at + 1 : NULL;
}

static const char *parse_name(struct arena *arena, const char *at, struct strings *names)
{
    size_t length = strcspn(at, ".[");
    if (length != 1 || *at != '*')
        strings_add(arena, names, arena_bytes(arena, at, length));
    return length ? at + length : NULL;
}

bool json_path_parse(struct arena *arena, const char *text, struct json_path *path,
                     struct error *error)
{
    *path = (struct json_path){
        .text = text, .from_document = *text == '$', .takes_file = text_equal(text, "file()")};
    const char *at = path->takes_file ? "" : text + path->from_document;
    for (; *at == '^'; at += at[1] == '.' && at[2] == '^' ? 2 : 1)
        path->levels_up++;
    while (at && *at && path->steps.count < JSON_PATH_STEPS_LIMIT) {
        at += *at == '.';
        path->takes_name = text_equal(at, "name()");
        if (path->takes_name)
            return true;
        struct strings *names = list_add(arena, &path->steps);
        at = *at == '[' ? parse_brackets(arena, at, names) : parse_name(arena, at, names);
    }
    return (at && !*at && !strstr(text, "[?")) ||
           error_set(error, "bad path '%.200s'; write it as in results[*].time or a['b.c'][0]",
                     text);
}

static void add_item(struct arena *arena, struct json_members *found, struct json_object *array,
                     size_t index)
{
    *list_add(arena, found) = (struct json_member){.name = arena_format(arena, "%zu", index),
                                                   .value = json_at(array, index)};
}

static void add_all(struct arena *arena, struct json_members *found, struct json_object *holder)
{
    FOR_MEMBERS (member, holder)
        *list_add(arena, found) =
            (struct json_member){.name = member_name(member), .value = member_value(member)};
    for (size_t i = 0; i < json_length(holder); i++)
        add_item(arena, found, holder, i);
}

static bool find_alike(struct arena *arena, struct json_object *holder, struct json_member *wanted)
{
    const char *simple = name_simplified(arena_text(arena, wanted->name));
    FOR_MEMBERS (member, holder) {
        if (*simple &&
            text_equal(name_simplified(arena_text(arena, member_name(member))), simple)) {
            wanted->value = member_value(member);
            return true;
        }
    }
    return false;
}

static void add_named(struct arena *arena, struct json_members *found, struct json_object *holder,
                      const char *name, bool is_lenient)
{
    struct json_member member = {.name = name};
    int64_t index, length = (int64_t)json_length(holder);
    if (json_object_object_get_ex(holder, name, &member.value) ||
        (is_lenient && find_alike(arena, holder, &member)))
        *list_add(arena, found) = member;
    else if (integer_parse(name, &index) && index >= -length && index < length)
        add_item(arena, found, holder, (size_t)(index < 0 ? index + length : index));
}

struct json_members json_path_follow(struct arena *arena, const struct json_path *path,
                                     struct json_member start)
{
    struct json_members found = {0};
    *list_add(arena, &found) = start;
    FOR_EACH (step, &path->steps) {
        struct json_members holders = found;
        found = (struct json_members){0};
        FOR_EACH (holder, &holders) {
            if (!step->count)
                add_all(arena, &found, holder->value);
            FOR_EACH (name, step)
                add_named(arena, &found, holder->value, *name, path->is_lenient);
        }
    }
    return found;
}
