#include "store/lib/hdf5/schema.h"

#include "store/lib/notation/json.h"
#include "store/lib/record/builtin.h"

const char *const key_place_names[KEY_PLACE_COUNT] = {"argument", "label", "row key"};

struct member_name {
    uint32_t schema;
    char text[RECORD_NAME_LIMIT + 1];
};

/* Returns the size of the part that counts. */
static size_t spell_member(struct member_name *member, const struct stored_benchmark *schema,
                           char kind, const char *name)
{
    size_t length = strnlen(name, RECORD_NAME_LIMIT);
    member->schema = schema->number;
    member->text[0] = kind;
    memcpy(member->text + 1, name, length);
    return sizeof member->schema + 1 + length;
}

static size_t find_member(struct schemas *schemas, const struct stored_benchmark *schema, char kind,
                          const char *name)
{
    struct member_name member;
    size_t at =
        names_find_bytes(&schemas->members, &member, spell_member(&member, schema, kind, name));
    return at == NAME_ABSENT ? at : schemas->positions.items[at];
}

static void add_member(struct schemas *schemas, const struct stored_benchmark *schema, char kind,
                       const char *name, size_t position)
{
    struct member_name member;
    if (names_add_bytes(&schemas->members, &member, spell_member(&member, schema, kind, name)) ==
        schemas->positions.count)
        *list_add(&schemas->arena, &schemas->positions) = position;
}

struct stored_metric *schema_metric(struct schemas *schemas, const struct stored_benchmark *schema,
                                    const char *name)
{
    size_t at = find_member(schemas, schema, 'm', name);
    return at == NAME_ABSENT ? NULL : &schema->metrics.items[at];
}

struct stored_key *schema_key(struct schemas *schemas, const struct stored_benchmark *schema,
                              const char *name)
{
    size_t at = find_member(schemas, schema, 'k', name);
    return at == NAME_ABSENT ? NULL : &schema->keys.items[at];
}

struct stored_metric *schema_add_metric(struct schemas *schemas, struct stored_benchmark *schema,
                                        const char *name)
{
    const struct meaning *builtin = builtin_find(name);
    add_member(schemas, schema, 'm', name, schema->metrics.count);
    struct stored_metric *metric = list_add(&schemas->arena, &schema->metrics);
    metric->meaning = builtin ? *builtin : (struct meaning){arena_text(&schemas->arena, name)};
    return metric;
}

void schema_add_key(struct schemas *schemas, struct stored_benchmark *schema, const char *name,
                    enum key_place place)
{
    add_member(schemas, schema, 'k', name, schema->keys.count);
    *list_add(&schemas->arena, &schema->keys) =
        (struct stored_key){arena_text(&schemas->arena, name), place};
}

uint32_t schemas_stored_for(struct schemas *schemas, uint64_t benchmark)
{
    struct container *container = schemas->container;
    if (!schemas->of_benchmark) {
        struct dataset *log = &container->datasets[BENCHMARK_SCHEMAS];
        uint64_t count = dataset_count(log);
        LIST(uint32_t) found = {0};
        (void)list_add(&schemas->arena, &found);
        /*
         * A benchmark's first entry comes after those of all earlier benchmarks. Its last counts.
         */
        for (uint64_t i = 0; i < count && !container->file.failed; i++) {
            struct schema_entry entry;
            dataset_read(log, i, 1, &entry);
            if (entry.benchmark == found.count - 1)
                (void)list_add(&schemas->arena, &found);
            if (entry.benchmark < found.count - 1)
                found.items[entry.benchmark] = entry.schema;
        }
        schemas->of_benchmark = found.items;
        schemas->benchmark_count = found.count - 1;
    }
    return benchmark < schemas->benchmark_count ? schemas->of_benchmark[benchmark] : UINT32_MAX;
}

static void read_schema(struct schemas *schemas, struct json_object *object,
                        struct stored_benchmark *schema)
{
    FOR_MEMBERS (member, json_get(object, "keys")) {
        const char *place = json_object_get_string(member_value(member));
        schema_add_key(schemas, schema, member_name(member),
                       text_equal(place, key_place_names[AS_LABEL])     ? AS_LABEL
                       : text_equal(place, key_place_names[AS_ROW_KEY]) ? AS_ROW_KEY
                                                                        : AS_ARGUMENT);
    }
    FOR_MEMBERS (member, json_get(object, "metrics")) {
        struct json_object *entry = member_value(member);
        struct stored_metric *metric = schema_add_metric(schemas, schema, member_name(member));
        metric->meaning.unit = json_get_text(&schemas->arena, json_get(entry, "unit"));
        metric->meaning.counted = json_get_text(&schemas->arena, json_get(entry, "counted"));
        direction_parse(json_object_get_string(json_get(entry, "better")), &metric->meaning.better);
        metric->meaning.probe = json_object_get_boolean(json_get(entry, "probe"));
        metric->meaning.converted = json_object_get_boolean(json_get(entry, "converted"));
        metric->meaning.exact |= json_object_get_boolean(json_get(entry, "exact"));
        metric->places = (unsigned)json_object_get_int(json_get(entry, "places"));
    }
}

struct stored_benchmark schemas_load(struct schemas *schemas, uint32_t stored)
{
    struct stored_benchmark schema = {.number = ++schemas->last_number};
    if (stored == UINT32_MAX)
        return schema;
    SCOPED(json_parser) parser = {0};
    SCOPED(arena) scratch = {0};
    struct error ignored;
    size_t size;
    const char *text = texts_get(&schemas->container->texts[SCHEMAS], stored, &scratch, &size);
    struct json_object *object = json_parse(&parser, text, size, &ignored);
    if (!object)
        hdf5_file_fault(&schemas->container->file, "a schema is not JSON");
    read_schema(schemas, object, &schema);
    json_object_put(object);
    return schema;
}

void schema_write(const struct stored_benchmark *schema, struct strbuf *out)
{
    strbuf_add(out, "{\"keys\":{");
    FOR_EACH (key, &schema->keys)
        json_add_text_member(out, key->name, key_place_names[key->place]);
    strbuf_add(out, "},\"metrics\":{");
    FOR_EACH (metric, &schema->metrics) {
        const struct meaning *meaning = &metric->meaning;
        json_open(out, meaning->metric, '{');
        strbuf_format(out, "\"places\":%u%s%s%s", metric->places,
                      meaning->probe ? ",\"probe\":true" : "",
                      meaning->exact ? ",\"exact\":true" : "",
                      meaning->converted ? ",\"converted\":true" : "");
        json_add_text_member(out, "unit", meaning->unit);
        json_add_text_member(out, "counted", meaning->counted);
        json_add_text_member(out, "better", direction_name(meaning->better));
        strbuf_add_char(out, '}');
    }
    strbuf_add(out, "}}");
}

void schemas_release(struct schemas *schemas)
{
    names_release(&schemas->members);
    arena_release(&schemas->arena);
}
