/* Any JSON: each number is a metric, named by its path. An array of objects is a table. */
#include "collect/parse/reading/reading.h"
#include "collect/parse/reading/repeats.h"
#include "store/lib/record/fields.h"

struct walk {
    struct reading *reading;
    struct run run;
    struct repeats values;
    struct error *error;
};

static bool read_object(struct reading *reading, struct json_object *object, bool in_table,
                        const struct point *outer, struct error *error);

static bool is_table(const struct reading *reading, struct json_object *array)
{
    const struct strings *keys = &reading->options.keys;
    for (size_t i = 0; i < keys->count && json_length(array); i++)
        if (json_get(json_at(array, 0), keys->items[i]))
            return true;
    return false;
}

static void set_key(struct walk *walk, const char *name, const char *value)
{
    struct point *point = &walk->run.point;
    if (text_equal(name, "benchmark") || text_equal(name, "target"))
        *(*name == 'b' ? &point->benchmark : &point->target) = value;
    else
        pairs_set(&walk->reading->scratch, &point->args, name, value);
}

static bool walk_value(struct walk *walk, const char *path, struct json_object *value)
{
    struct reading *reading = walk->reading;
    struct arena *arena = &reading->scratch;
    double number;
    bool done = true;
    if (strings_contain(&reading->options.keys, path) || strlen(path) > RECORD_NAME_LIMIT / 2)
        return true;
    if (json_get_number(value, &number) &&
        !repeats_add(arena, &walk->values, (struct meaning){*path ? path : "value"}, number))
        reading_omit(reading, "numbers past the first thousand names", path);
    FOR_MEMBERS (member, value)
        done = done &&
               walk_value(
                   walk, arena_format(arena, "%s%s%s", path, *path ? "." : "", member_name(member)),
                   member_value(member));
    for (size_t i = 0; done && i < json_length(value); i++) {
        struct json_object *item = json_at(value, i);
        if (is_table(reading, value))
            done = read_object(reading, item, true, &walk->run.point, walk->error);
        else
            done = walk_value(
                walk,
                json_get_number(item, &number) ? path : arena_format(arena, "%s.%zu", path, i),
                item);
    }
    return done;
}

static struct json_object *at_path(struct arena *arena, struct json_object *value, const char *path)
{
    char *rest = json_get(value, path) ? NULL : arena_text(arena, path);
    for (const char *name; rest && (name = strsep(&rest, "."));)
        if (!(value = json_get(value, name)) || !rest)
            return value;
    return json_get(value, path);
}

static bool read_object(struct reading *reading, struct json_object *object, bool in_table,
                        const struct point *outer, struct error *error)
{
    struct arena *arena = &reading->scratch;
    const struct strings *keys = &reading->options.keys;
    struct walk walk = {reading, run_blank(), .error = error};
    walk.run.point = point_copy(arena, outer);
    for (size_t i = 0; i < keys->count; i++) {
        const char *value = json_get_text(arena, at_path(arena, object, keys->items[i]));
        if (value)
            set_key(&walk, keys->items[i], value);
    }
    FOR_MEMBERS (member, object) {
        const char *name = member_name(member),
                   *text = json_object_is_type(member_value(member), json_type_string)
                               ? json_get_text(arena, member_value(member))
                               : NULL;
        if (text && ((in_table && !keys->count) ||
                     (!reading->in_campaign && TEXT_IS_ONE_OF(name, "benchmark", "target"))))
            set_key(&walk, name, text);
    }
    if (!walk_value(&walk, "", object))
        return false;
    repeats_store(arena, &walk.values, &walk.run.results);
    return !walk.run.results.metrics.count || reading_give(reading, &walk.run, error);
}

static bool read_json(struct reading *reading, struct json_object *document, struct error *error)
{
    struct run run = run_blank();
    struct error no_record;
    /* What a parse script prints may be the results of a run record. */
    if (reading->options.as_record &&
        json_get(json_at(json_get(document, "distributions"), 0), "metric"))
        return fields_results(&(struct fields){&reading->scratch, error}, document, &run.results) &&
               reading_give(reading, &run, error);
    if ((json_get(document, "metrics") || json_get(document, "rows")) &&
        reading->options.as_record &&
        fields_results(&(struct fields){&reading->scratch, &no_record}, document, &run.results))
        return reading_give(reading, &run, error);
    if (json_object_is_type(document, json_type_object))
        return read_object(reading, document, false, &run.point, error);
    bool done = true;
    for (size_t i = 0; done && i < json_length(document); i++, arena_reset(&reading->scratch))
        done = read_object(reading, json_at(document, i), true, &run.point, error);
    return done;
}

const struct format json_values_format = {.name = "json",
                                          .signature = "\\A\\s*(?:\\{\\s*\"|\\[\\s*\\{)",
                                          .is_generic = true,
                                          .matches_records = true,
                                          .read_json = read_json};
