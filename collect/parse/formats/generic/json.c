/* Any JSON: each number is a metric, named by its path. An array of objects may be a table. */
#include "collect/parse/formats/generic/guessing.h"
#include "collect/parse/formats/generic/parallel.h"
#include "collect/parse/reading/figures.h"
#include "collect/parse/reading/repeats.h"
#include "collect/parse/text/dates.h"
#include "collect/parse/text/naming.h"
#include "store/lib/record/fields.h"

/* How many objects of a table show which of its numbers were swept. */
enum { OBJECTS_SEEN = 1000 };

struct json_values {
    struct pairs kinds;
    struct known_names known;
    LIST(bool) is_setting; /* by the reading's names: the paths of numbers */
};

/* What an object hands down to those of its tables. */
struct context {
    struct run run;
    struct pairs conditions;
    struct json_object *table; /* that the object is in, or NULL */
};

struct table {
    const char *path;
    struct json_object *objects; /* a reference of its own */
};

/* The reading of one object, which gives one run. */
struct walk {
    struct reading *reading;
    struct context context;
    struct json_object *object;
    struct repeats values;
    size_t settings; /* how many of those are conditions too */
    LIST(struct table) tables;
    bool has_outcome;
};

struct field {
    const char *path, *name, *unit;
    struct json_object *value;
    bool is_own; /* a member of the walk's object itself */
};

static struct name_traits traits(struct reading *reading, const char *name)
{
    return traits_of(reading, &((struct json_values *)reading->state)->known, name);
}

static char *text_of(struct arena *arena, struct json_object *value)
{
    return json_object_is_type(value, json_type_string) ? json_get_text(arena, value) : NULL;
}

static bool is_table(struct reading *reading, struct json_object *array)
{
    struct json_object *first = json_at(array, 0);
    FOR_EACH (key, &reading->options.keys)
        if (json_get(first, *key))
            return true;
    /* A path such as results.0.time would leave out what the first result is of. */
    if (!reading->is_guessed || reading->options.keys.count)
        return false;
    FOR_MEMBERS (member, first) {
        enum name_role role = name_role(member_name(member));
        bool may_be_key = role == NAME_OF_SETTING || role == NAME_OF_SIZE;
        if (json_object_is_type(member_value(member), json_type_string) ||
            (may_be_key && json_object_object_length(first) > 1))
            return true;
    }
    return false;
}

static void set_key(struct walk *walk, const char *name, const char *value)
{
    struct point *point = &walk->context.run.point;
    if (text_equal(name, "benchmark"))
        point->benchmark = value;
    else if (text_equal(name, "target"))
        point->target = value;
    else
        pairs_set(&walk->reading->scratch, &point->args, name, value);
}

static enum sweep sweep_of(struct walk *walk, const struct field *field, double own)
{
    struct json_object *table = field->is_own ? walk->context.table : NULL;
    size_t length = MIN(json_length(table), OBJECTS_SEEN), count = 0;
    double *values = arena_new(&walk->reading->scratch, length + 1, sizeof *values);
    for (size_t i = 0; i < length; i++)
        count += json_get_number(json_get(json_at(table, i), field->name), &values[count]);
    if (!count)
        values[count++] = own;
    bool leads = count > 1 && walk->values.count == walk->settings;
    return guess_sweep(field->name, values, count, leads && name_role(field->name) == NAME_OF_SIZE);
}

/* Its first occurrence decides. */
static bool is_setting(struct walk *walk, const struct field *field, double value)
{
    struct reading *reading = walk->reading;
    struct json_values *state = reading->state;
    if (reading->options.keys.count || state->is_setting.count >= RECORD_KEYS_LIMIT)
        return false;
    size_t at = names_add(&reading->names, field->path);
    if (at == state->is_setting.count)
        *list_add(&reading->arena, &state->is_setting) =
            sweep_of(walk, field, value) >= SWEEP_SHOWN;
    return state->is_setting.items[at];
}

static void add_condition(struct walk *walk, const char *path, const char *text)
{
    if (walk->context.conditions.count < RECORD_KEYS_LIMIT)
        pairs_set(&walk->reading->scratch, &walk->context.conditions, path, text);
}

static void add_number(struct walk *walk, const struct field *field, double value)
{
    struct reading *reading = walk->reading;
    struct json_values *state = reading->state;
    const char *metric = *field->path ? field->path : "value";
    if (field->unit)
        metric = metric_of_kind(reading, &state->kinds, metric, field->unit);
    /* In a campaign, the rules give the meanings. */
    struct meaning meaning = reading->in_campaign ? (struct meaning){.metric = metric}
                                                  : guess_meaning(reading, metric, field->unit);
    if (!repeats_add(&reading->scratch, &walk->values, meaning, value))
        reading_omit(reading, "numbers past the first thousand names", field->path);
}

/* "12 ms" and "0.5" are measurements under a name such as `time`. */
static bool add_quoted_number(struct walk *walk, struct field field, const char *text)
{
    struct figure figure = figure_read_output(text, DECIMAL_UNKNOWN);
    if (walk->reading->in_campaign || figure.kind != FIGURE_NUMBER ||
        (*figure.rest && !unit_is_known(figure.rest)) ||
        !traits(walk->reading, field.name).is_measured)
        return false;
    field.unit = *figure.rest ? figure.rest : field.unit;
    add_number(walk, &field, figure.value);
    return true;
}

static void add_text(struct walk *walk, const struct field *field, const char *text)
{
    const struct reading *reading = walk->reading;
    struct run *run = &walk->context.run;
    bool is_string = json_object_is_type(field->value, json_type_string);
    bool names_point = !reading->in_campaign && TEXT_IS_ONE_OF(field->path, "benchmark", "target");
    bool is_column = walk->context.table && field->is_own && !reading->options.keys.count;
    if (add_quoted_number(walk, *field, text))
        return;
    if (!reading->in_campaign && (text_after(text, "±") || text_after(text, "+/-"))) {
        reading_omit(walk->reading, "margins of error that are written as text", field->path);
        return;
    }
    if (run->start == MOMENT_UNKNOWN && strpbrk(text, "-/:"))
        date_read(text, date_order_named(reading->options.dates), &run->start);
    if (is_string && (names_point || is_column))
        set_key(walk, field->name, text);
    else if (TEXT_IS_ONE_OF(field->name, "host", "hostname", "host_name") && *text)
        run->host = text;
    else if (!reading->options.keys.count &&
             text_may_be_setting(traits(walk->reading, field->name), field->name, text))
        add_condition(walk, field->path, text);
}

/* Returns whether the field says how the run ended. */
static bool read_outcome(struct walk *walk, const struct field *field)
{
    struct reading *reading = walk->reading;
    struct run *run = &walk->context.run;
    enum outcome_field kind = traits(reading, field->name).outcome;
    const char *text = kind ? json_get_text(&reading->scratch, field->value) : NULL;
    enum status status;
    if (!outcome_in_field(kind, text, &status) || (status == STATUS_SKIPPED && !field->is_own))
        return false;
    /* An object's own word counts for more than that of the document around it. */
    if (field->is_own && !walk->has_outcome && kind != OUTCOME_SKIP && kind != OUTCOME_TIMEOUT) {
        run->status = STATUS_OK;
        run->reason = NULL;
    }
    walk->has_outcome |= field->is_own || status != STATUS_OK;
    outcome_apply(&reading->scratch, run, status, field->path, text);
    bool is_column = walk->context.table && field->is_own && !reading->options.keys.count;
    if (status != STATUS_OK || !is_column || !json_object_is_type(field->value, json_type_string))
        return true;
    /* As a condition, it stays a key in a store that has it as one. */
    if (reading->in_campaign)
        set_key(walk, field->name, text);
    else
        add_condition(walk, field->name, text);
    return true;
}

static void walk_field(struct walk *walk, const struct field *field);

static const char *joined(struct arena *arena, const char *path, const char *name)
{
    return *path ? arena_format(arena, "%s.%s", path, name) : name;
}

static bool holds_numbers(struct json_object *value)
{
    double number;
    return json_get_number(value, &number) || json_get_number(json_at(value, 0), &number);
}

/* By the name of a member, the name of another that holds its unit. */
static struct pairs find_unit_members(struct walk *walk, struct json_object *object,
                                      const char *path)
{
    struct arena *arena = &walk->reading->scratch;
    struct pairs givers = {0};
    size_t measured = 0;
    if (json_object_object_length(object) > RECORD_KEYS_LIMIT)
        return givers;
    FOR_MEMBERS (giver, object) {
        const char *name = member_name(giver);
        if (!strcasestr(name, "unit") || strings_contain(&walk->reading->options.keys, name))
            continue;
        const char *unit = text_of(arena, member_value(giver));
        if (!unit || !(unit_is_known(unit) || json_get(object, "value")))
            continue;
        measured = 0;
        FOR_MEMBERS (member, object)
            measured += holds_numbers(member_value(member)) && !name_is_given(member_name(member));
        FOR_MEMBERS (member, object) {
            const char *metric = member_name(member);
            bool is_only = measured == 1 && !name_is_given(metric);
            if (holds_numbers(member_value(member)) &&
                may_guess_unit(walk->reading, joined(arena, path, metric)) &&
                field_gives_unit(arena, name, metric, is_only))
                pairs_set(arena, &givers, metric, name);
        }
    }
    return givers;
}

static void walk_members(struct walk *walk, struct json_object *object, const char *path)
{
    struct arena *arena = &walk->reading->scratch;
    struct pairs givers = find_unit_members(walk, object, path);
    struct parallel lists = parallel_find(walk->reading, object, path);
    if (lists.length)
        *list_add(arena, &walk->tables) =
            (struct table){path, parallel_table(arena, &lists, &givers)};
    FOR_MEMBERS (member, object) {
        const char *name = member_name(member), *giver = pairs_get(&givers, name);
        bool is_unit = false;
        FOR_EACH (pair, &givers)
            is_unit |= text_equal(pair->value, name);
        struct field field = {.path = joined(arena, path, name),
                              .name = name,
                              .unit = giver ? text_of(arena, json_get(object, giver)) : NULL,
                              .value = member_value(member),
                              .is_own = object == walk->object};
        if (!is_unit && !parallel_has(&lists, field.value))
            walk_field(walk, &field);
    }
}

/* Numbers in an array are repetitions. */
static void walk_items(struct walk *walk, const struct field *array)
{
    for (size_t i = 0; i < json_length(array->value); i++) {
        struct field item = {.name = array->name, .value = json_at(array->value, i)};
        double number;
        if (json_get_number(item.value, &number)) {
            add_number(walk, array, number);
            continue;
        }
        item.path = arena_format(&walk->reading->scratch, "%s.%zu", array->path, i);
        walk_field(walk, &item);
    }
}

static void walk_field(struct walk *walk, const struct field *field)
{
    struct reading *reading = walk->reading;
    struct arena *arena = &reading->scratch;
    const char *text;
    double number;
    if (strings_contain(&reading->options.keys, field->path))
        return;
    if (strlen(field->path) > RECORD_NAME_LIMIT / 2) {
        reading_omit(reading, "fields whose paths are too long for a name", field->path);
    } else if (json_object_is_type(field->value, json_type_object)) {
        walk_members(walk, field->value, field->path);
    } else if (json_length(field->value) && is_table(reading, field->value)) {
        *list_add(arena, &walk->tables) =
            (struct table){field->path, json_object_get(field->value)};
    } else if (json_length(field->value)) {
        walk_items(walk, field);
    } else if (json_get_number(field->value, &number)) {
        read_outcome(walk, field);
        if (is_setting(walk, field, number)) {
            add_condition(walk, field->path, json_get_text(arena, field->value));
            walk->settings++;
        }
        add_number(walk, field, number);
    } else if (!json_object_is_type(field->value, json_type_double) && !read_outcome(walk, field) &&
               (text = json_get_text(arena, field->value))) {
        add_text(walk, field, text);
    }
}

static struct json_object *at_path(struct arena *arena, struct json_object *value, const char *path)
{
    char *rest = json_get(value, path) ? NULL : arena_text(arena, path);
    for (const char *name; rest && (name = strsep(&rest, "."));)
        if (!(value = json_get(value, name)) || !rest)
            return value;
    return json_get(value, path);
}

static bool give(struct walk *walk, struct error *error)
{
    struct reading *reading = walk->reading;
    struct run *run = &walk->context.run;
    bool has_only_settings = walk->values.count == walk->settings;
    bool is_empty = !walk->values.count && run->status == STATUS_OK;
    if (is_empty && !walk->tables.count)
        reading_omit(reading, "objects without any number", NULL);
    if (is_empty || (has_only_settings && walk->tables.count))
        return true;
    reading_forget_conditions(reading);
    /* Where nothing else was measured, a size is the measurement. */
    FOR_EACH (condition, &walk->context.conditions)
        reading_state(reading, condition->name, condition->value);
    for (size_t i = 0; has_only_settings && i < walk->values.count; i++)
        reading_state(reading, walk->values.items[i].meaning.metric, NULL);
    repeats_store(&reading->scratch, &walk->values, &run->results);
    return reading_give(reading, run, error);
}

static bool read_object(struct reading *reading, struct json_object *object,
                        const struct context *outer, struct error *error)
{
    struct arena *arena = &reading->scratch;
    struct walk walk = {.reading = reading, .context = *outer, .object = object};
    walk.context.run.point = point_copy(arena, &outer->run.point);
    walk.context.conditions = pairs_copy(arena, &outer->conditions);
    FOR_EACH (key, &reading->options.keys) {
        const char *value = json_get_text(arena, at_path(arena, object, *key));
        if (value)
            set_key(&walk, *key, value);
    }
    walk_field(&walk, &(struct field){.path = "", .name = "", .value = object});
    bool done = true;
    FOR_EACH (table, &walk.tables) {
        struct context inner = walk.context;
        inner.table = table->objects;
        if (walk.tables.count > 1) {
            inner.conditions = pairs_copy(arena, &inner.conditions);
            pairs_set(arena, &inner.conditions, "section", table->path);
        }
        for (size_t i = 0; done && i < json_length(inner.table); i++)
            done = read_object(reading, json_at(inner.table, i), &inner, error);
        json_object_put(inner.table);
    }
    return done && give(&walk, error);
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
    struct context context = {.run = run_blank()};
    if (json_object_is_type(document, json_type_object))
        return read_object(reading, document, &context, error);
    bool done = true;
    context.table = document;
    for (size_t i = 0; done && i < json_length(document); i++, arena_reset(&reading->scratch))
        done = read_object(reading, json_at(document, i), &context, error);
    return done;
}

static bool read_line(struct reading *reading, char *line, struct error *error)
{
    (void)error;
    if (strpbrk(line, "0123456789"))
        reading_omit(reading, "lines with numbers that are no JSON", text_trim(line));
    return true;
}

static void release(struct reading *reading)
{
    names_release(&((struct json_values *)reading->state)->known.names);
}

const struct format json_values_format = {.name = "json",
                                          .signature =
                                              "\\A\\s*(?:```\\w*\\s+)?(?:\\{\\s*\"|\\[\\s*\\{)",
                                          .is_generic = true,
                                          .matches_records = true,
                                          .state_size = sizeof(struct json_values),
                                          .read_line = read_line,
                                          .read_json = read_json,
                                          .release = release};
