/* The JSON Schema that gives editors completion, from the table of keys. */
#include "store/lib/notation/json.h"
#include "store/lib/yaml/shape.h"

#define SCALAR "\"string\",\"number\",\"boolean\",\"null\""

/* Each table becomes one definition, named after the first key that leads to it. */
struct definitions {
    LIST_OF(const struct known_key *);
};

/* A later table under a key of the same name gets its number too. */
static void add_name(struct strbuf *out, const struct definitions *definitions, size_t at)
{
    const char *name = definitions->items[at]->name;
    size_t first = 0;
    while (!text_equal(definitions->items[first]->name, name))
        first++;
    strbuf_add(out, name);
    if (first < at)
        strbuf_format(out, "-%zu", at);
}

static void add_reference(struct strbuf *out, struct definitions *definitions,
                          const struct known_key *key)
{
    size_t at = 0;
    while (at < definitions->count && definitions->items[at]->inner != key->inner)
        at++;
    if (at == definitions->count)
        *list_add(NULL, definitions) = key;
    strbuf_add(out, "{\"$ref\":\"#/definitions/");
    add_name(out, definitions, at);
    strbuf_add(out, "\"}");
}

static void add_choices(struct strbuf *out, const char *choices)
{
    SCOPED(arena) arena = {0};
    struct strings values = {0};
    text_split(&arena, choices, '|', &values);
    if (strings_contain(&values, "true"))
        strbuf_add(out, ",\"type\":\"boolean\"");
    else
        json_add_strings_member(out, "enum", &values);
}

static void add_shape(struct strbuf *out, struct definitions *definitions,
                      const struct known_key *key)
{
    if (key->choices) {
        add_choices(out, key->choices);
    } else if (key->shape == SHAPE_TEXT || key->shape == SHAPE_LIST) {
        strbuf_format(out, ",\"type\":[%s" SCALAR "]",
                      key->shape == SHAPE_LIST ? "\"array\"," : "");
    } else if (key->shape == SHAPE_PAIRS) {
        strbuf_add(out,
                   ",\"type\":[\"object\",\"null\"],\"additionalProperties\":{\"type\":[" SCALAR
                   "]}");
    } else if (key->shape == SHAPE_NAMED) {
        strbuf_add(out, ",\"additionalProperties\":");
        add_reference(out, definitions, key);
    } else if (key->inner) {
        strbuf_add(out, key->shape == SHAPE_MAP ? ",\"type\":[\"object\",\"null\"],\"allOf\":["
                                                : ",\"allOf\":[");
        add_reference(out, definitions, key);
        strbuf_add(out, "],\"items\":");
        add_reference(out, definitions, key);
    }
}

static void add_table(struct strbuf *out, struct definitions *definitions,
                      const struct known_key *key)
{
    strbuf_add(out, "\"additionalProperties\":false,\"properties\":{");
    for (bool first = true; key; key = known_key_next(key), first = false) {
        strbuf_format(out, "%s\n  \"%s\":{", first ? "" : ",", key->name);
        json_add_text_member(out, "description", key->help);
        add_shape(out, definitions, key);
        strbuf_add_char(out, '}');
    }
    strbuf_add_char(out, '}');
}

void keys_write_schema(const struct known_key *keys, const char *title, struct strbuf *out)
{
    struct definitions definitions = {0};
    strbuf_add(out, "{\"$schema\":\"http://json-schema.org/draft-07/schema#\"");
    json_add_text_member(out, "title", title);
    strbuf_add(out, ",\n\"type\":\"object\",");
    add_table(out, &definitions, keys);
    strbuf_add(out, ",\n\"definitions\":{");
    for (size_t i = 0; i < definitions.count; i++) {
        strbuf_add(out, i ? ",\n\"" : "\n\"");
        add_name(out, &definitions, i);
        strbuf_add(out, "\":{");
        add_table(out, &definitions, definitions.items[i]->inner);
        strbuf_add_char(out, '}');
    }
    strbuf_add(out, "}}\n");
    free(definitions.items);
}
