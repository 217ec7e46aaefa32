/* The part of derive.h that reads --derive. */
#include <string.h>

#include "report/query/selection/derive.h"
#include "store/lib/base/text.h"

const char *metric_named(const struct strings *metrics, const char *name)
{
    const char *variant = NULL;
    size_t variants = 0;
    for (size_t i = 0; i < metrics->count; i++) {
        const char *stored = metrics->items[i], *slash = strchr(stored, '/');
        const char *after = text_after(stored, name),
                   *inside = slash ? text_after(slash + 1, name) : NULL;
        if (after && !*after)
            return stored;
        if ((after && *after == ':') || (inside && *inside == '/')) {
            variant = stored;
            variants++;
        }
    }
    return variants == 1 ? variant : NULL;
}

static bool read_head(struct arena *arena, const char *text, size_t length,
                      struct derivation *derivation, struct error *error)
{
    char *name = text_trim(arena_bytes(arena, text, length)), *bracket = strchr(name, '[');
    struct strings facts = {0};
    const char *unit = NULL;
    if (!text[length] || !*name || bracket == name || (bracket && !text_ends_with(name, "]")))
        return error_set(error,
                         "bad expression \"%.300s\" at position %zu: expected NAME=EXPRESSION or "
                         "NAME[UNIT,higher]=EXPRESSION",
                         text, length + 1);
    if (bracket) {
        name[strlen(name) - 1] = '\0';
        *bracket = '\0';
        text_split(arena, bracket + 1, ',', &facts);
    }
    for (size_t i = 0; i < facts.count; i++) {
        const char *fact = text_trim(arena_text(arena, facts.items[i]));
        enum direction better;
        if (direction_parse(fact, &better))
            derivation->meaning.better = better;
        else if (unit || nearest_name(fact, (const char *const[]){"lower", "higher"}, 2))
            return error_set(error,
                             "bad expression \"%.300s\" at position %zu: expected a unit, and "
                             "lower or higher, not \"%s\"",
                             text, (size_t)(bracket - name) + 2, fact);
        else if (*fact)
            unit = fact;
    }
    derivation->conversion = unit_conversion(unit);
    derivation->meaning.metric = text_trim(name);
    derivation->meaning.unit = derivation->conversion.base;
    derivation->meaning.counted = unit_counted(unit);
    return true;
}

static bool resolve_inputs(struct arena *arena, const char *text, const struct strings *metrics,
                           const struct strings *keys, struct derivation *derivation,
                           struct error *error)
{
    size_t count = derivation->expression.inputs.count;
    derivation->is_key = arena_new(arena, count, sizeof *derivation->is_key);
    derivation->inputs = arena_new(arena, count, sizeof *derivation->inputs);
    for (size_t i = 0; i < count; i++) {
        struct input *input = &derivation->expression.inputs.items[i];
        const char *metric = metric_named(metrics, input->name);
        derivation->is_key[i] = !metric;
        input->name = metric ? metric : input->name;
        if (metric || strings_contain(keys, input->name))
            continue;
        error_write(error,
                    "bad expression \"%.300s\" at position %zu: \"%s\" is no metric or key (a name "
                    "with a hyphen goes in braces)",
                    text, input->position, input->name);
        error_list(error, "the metrics are", metrics->items, metrics->count);
        error_list(error, "the keys are", keys->items, keys->count);
        return false;
    }
    return true;
}

const char *derivation_name(struct arena *arena, const char *text)
{
    return text_trim(arena_bytes(arena, text, strcspn(text, "[=")));
}

bool derivations_parse(struct arena *arena, const struct strings *texts,
                       const struct strings *metrics, const struct strings *keys,
                       struct derivations *derivations, struct error *error)
{
    struct strings known = {0};
    if (texts->count)
        strings_add_all(arena, &known, metrics);
    for (size_t i = 0; i < texts->count; i++) {
        const char *text = texts->items[i];
        size_t length = strcspn(text, "=");
        struct derivation *derivation = list_add(arena, derivations);
        if (!read_head(arena, text, length, derivation, error) ||
            !expression_parse(arena, text, length + 1, &derivation->expression, error) ||
            !resolve_inputs(arena, text, &known, keys, derivation, error))
            return error_prefix(error, "--derive: ");
        if (strings_contain(&known, derivation->meaning.metric))
            return error_set(error,
                             "--derive: there is a metric \"%s\" already; choose another name",
                             derivation->meaning.metric);
        strings_add(arena, &known, derivation->meaning.metric);
    }
    return true;
}
