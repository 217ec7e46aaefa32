#include "collect/parse/formats/generic/parallel.h"

#include "collect/parse/formats/generic/guessing.h"
#include "collect/parse/reading/figures.h"
#include "store/lib/notation/number.h"

static bool is_plain_list(struct json_object *value)
{
    struct json_object *first = json_at(value, 0);
    return json_length(value) > 1 && !json_object_is_type(first, json_type_object) &&
           !json_object_is_type(first, json_type_array);
}

/* It may be quoted. */
static bool read_number(struct json_object *item, double *value)
{
    if (json_object_is_type(item, json_type_string))
        return number_parse(json_object_get_string(item), value);
    return json_get_number(item, value);
}

static bool holds_texts(const struct parallel_list *list)
{
    double value;
    for (size_t i = 0; i < json_length(list->items); i++)
        if (read_number(json_at(list->items, i), &value))
            return false;
    return true;
}

/* Texts may be a command's words, which are as many as its times by chance. */
static enum sweep sweep_of(struct arena *arena, const struct parallel_list *list, bool leads)
{
    static const char *const labels[] = {"name", "names", "label", "labels", "benchmarks"};
    if (holds_texts(list))
        return WORD_IS_AMONG(list->member, labels) ? SWEEP_NAMED : SWEEP_PERHAPS;
    size_t length = json_length(list->items), count = 0;
    double *values = arena_new(arena, length, sizeof *values);
    for (size_t i = 0; i < length; i++)
        count += read_number(json_at(list->items, i), &values[count]);
    enum sweep sweep = guess_sweep(list->member, values, count, leads);
    return sweep && values[0] < values[count - 1] ? sweep : SWEEP_NONE;
}

static struct parallel lists_as_long(struct reading *reading, struct json_object *object,
                                     const char *path, size_t length)
{
    struct parallel lists = {.object = object, .length = length};
    FOR_MEMBERS (member, object) {
        struct parallel_list list = {.member = member_name(member), .items = member_value(member)};
        if (json_length(list.items) != length || !is_plain_list(list.items))
            continue;
        list.path = list.member;
        if (*path && !strings_contain(&reading->options.keys, list.member))
            list.path = arena_format(&reading->scratch, "%s.%s", path, list.member);
        list.is_key = strings_contain(&reading->options.keys, list.path);
        *list_add(&reading->scratch, &lists) = list;
    }
    return lists;
}

/* Returns whether some of the lists are keys, and some are not. */
static bool find_keys(struct reading *reading, struct parallel *lists)
{
    bool may_choose = !reading->in_campaign && !reading->options.keys.count;
    size_t numbers = 0, keys = 0, measured = 0;
    FOR_EACH (list, lists)
        numbers += !holds_texts(list) && !list->is_key;
    FOR_EACH (list, lists) {
        bool is_last_hope = !holds_texts(list) && numbers == 1;
        enum sweep sweep = SWEEP_NONE;
        if (numbers && !list->is_key && !is_last_hope)
            sweep = sweep_of(&reading->scratch, list, !measured);
        if (may_choose && sweep >= SWEEP_SHOWN) {
            list->is_key = true;
            numbers -= !holds_texts(list);
        } else if (sweep && !reading->options.keys.count) {
            warn_of_pooling(reading, list->path);
        }
        keys += list->is_key;
        measured += !list->is_key && !holds_texts(list);
    }
    return keys && measured;
}

struct parallel parallel_find(struct reading *reading, struct json_object *object, const char *path)
{
    SCOPED(names) lengths = {0};
    if (json_object_object_length(object) > RECORD_KEYS_LIMIT)
        return (struct parallel){0};
    FOR_MEMBERS (member, object) {
        size_t length = json_length(member_value(member));
        if (!is_plain_list(member_value(member)) ||
            !names_insert_bytes(&lengths, &length, sizeof length))
            continue;
        struct parallel lists = lists_as_long(reading, object, path, length);
        if (lists.count > 1 && find_keys(reading, &lists))
            return lists;
    }
    return (struct parallel){0};
}

bool parallel_has(const struct parallel *lists, const struct json_object *value)
{
    FOR_EACH (list, lists)
        if (list->items == value)
            return true;
    return false;
}

static struct json_object *made(struct json_object *value)
{
    if (!value)
        memory_exhausted();
    return value;
}

static void add_member(struct json_object *object, const char *name, struct json_object *value)
{
    if (json_object_object_add(object, name, value) != 0)
        memory_exhausted();
}

struct json_object *parallel_table(struct arena *arena, const struct parallel *lists,
                                   const struct pairs *units)
{
    struct json_object *table = made(json_object_new_array());
    for (size_t i = 0; i < lists->length; i++) {
        struct json_object *row = made(json_object_new_object());
        if (json_object_array_add(table, row) != 0)
            memory_exhausted();
        FOR_EACH (list, lists) {
            struct json_object *item = json_at(list->items, i);
            const char *key = list->is_key ? json_get_text(arena, item) : NULL;
            const char *unit = pairs_get(units, list->member);
            add_member(row, list->path,
                       key ? made(json_object_new_string(key)) : json_object_get(item));
            if (unit)
                add_member(row, unit, json_object_get(json_get(lists->object, unit)));
        }
    }
    return table;
}
