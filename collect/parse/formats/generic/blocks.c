#include "collect/parse/formats/generic/blocks.h"

#include "collect/parse/formats/generic/guessing.h"
#include "collect/parse/reading/repeats.h"
#include "collect/parse/text/naming.h"
#include "collect/parse/text/outcomes.h"

enum { SETTINGS_LIMIT = 50, TEXTS_LIMIT = 100 * 1000 };

struct settings {
    LIST_OF(const struct named_field *);
};

/* The values that were measured under one combination of settings. */
struct block {
    struct pairs conditions;
    struct repeats values;
    enum status status;
    const char *reason;
};

struct block_list {
    struct settings outcomes; /* none, unless one of them reports a failure */
    struct strbuf identity;
    struct names identities;
    LIST_OF(struct block);
};

enum field_kind { FIELD_NUMBER = 'n', FIELD_TEXT = 't', FIELD_OUTCOME = 'o' };

static struct named_field *field_called(struct reading *reading, struct blocks *blocks,
                                        const char *name, enum field_kind kind)
{
    size_t size = strlen(name) + 1;
    char *key = arena_new(&reading->scratch, size + 1, 1);
    *key = (char)kind;
    memcpy(key + 1, name, size);
    size_t limit = kind == FIELD_TEXT ? RECORD_KEYS_LIMIT : 2 * RECORD_KEYS_LIMIT;
    if (blocks->count >= limit && names_find(&reading->names, key) == NAME_ABSENT)
        return NULL;
    size_t at = names_add(&reading->names, key);
    struct named_field *field = list_at(&reading->arena, blocks, at);
    field->meaning.metric = reading->names.items[at].text + 1;
    field->is_number = kind == FIELD_NUMBER;
    field->is_outcome = kind == FIELD_OUTCOME;
    return field;
}

static void mention(struct reading *reading, struct named_field *field, double number,
                    const char *text)
{
    *list_add(&reading->arena, field) = (struct mention){.line = (uint32_t)reading->line_number,
                                                         .number = number,
                                                         .text = arena_text(&reading->arena, text)};
}

bool blocks_add_number(struct reading *reading, struct blocks *blocks, struct meaning meaning,
                       double number, const char *text)
{
    struct conversion conversion = unit_conversion(meaning.unit);
    struct named_field *field = field_called(reading, blocks, meaning.metric, FIELD_NUMBER);
    if (!field || (field->count && !text_equal(field->meaning.unit, conversion.base)))
        return false;
    if (!field->count) {
        field->meaning.unit = arena_text(&reading->arena, conversion.base);
        field->meaning.better = meaning.better;
        enum name_role role = name_role(meaning.metric);
        field->may_be_setting = role == NAME_OF_SETTING || role == NAME_OF_SIZE ||
                                strings_contain(&reading->options.keys, meaning.metric);
    }
    field->meaning.converted |= conversion_scales(conversion);
    mention(reading, field, conversion_apply(&conversion, number),
            field->may_be_setting ? text : NULL);
    return true;
}

void blocks_add_text(struct reading *reading, struct blocks *blocks, const char *name,
                     const char *text)
{
    struct named_field *field = field_called(reading, blocks, name, FIELD_TEXT);
    if (field && blocks->mentions++ < TEXTS_LIMIT)
        mention(reading, field, 0, text);
}

void blocks_add_outcome(struct reading *reading, struct blocks *blocks, const char *name,
                        const char *text, enum status status, bool is_inline)
{
    struct named_field *field = field_called(reading, blocks, name, FIELD_OUTCOME);
    if (!field)
        return;
    field->is_inline = is_inline;
    blocks->has_failure |= status != STATUS_OK;
    mention(reading, field, status, status == STATUS_OK ? NULL : text);
}

static bool is_setting(struct reading *reading, const struct named_field *field, bool leads)
{
    const struct strings *keys = &reading->options.keys;
    if (!field->count || !field->items[0].text || field->is_outcome)
        return false;
    if (keys->count || !field->is_number)
        return !keys->count || strings_contain(keys, field->meaning.metric);
    double *values = arena_new(&reading->scratch, field->count, sizeof *values);
    for (size_t i = 0; i < field->count; i++)
        values[i] = field->items[i].number;
    return guess_sweep(field->meaning.metric, values, field->count, leads) >= SWEEP_SHOWN;
}

static bool varies(const struct named_field *field)
{
    FOR_EACH (mention, field)
        if (!text_equal(mention->text, field->items[0].text))
            return true;
    return false;
}

static bool is_among(const struct settings *settings, const struct named_field *field)
{
    FOR_EACH (setting, settings)
        if (*setting == field)
            return true;
    return false;
}

static struct settings find_settings(struct reading *reading, const struct blocks *blocks)
{
    struct settings all = {0}, telling = {0};
    size_t last_number = 0, measured = 0;
    bool any_recurs = false;
    for (size_t i = 0; i < blocks->count; i++)
        last_number = blocks->items[i].is_number ? i : last_number;
    for (size_t i = 0; i < blocks->count; i++) {
        const struct named_field *field = &blocks->items[i];
        bool is_last_hope = i == last_number && !measured;
        bool leads = !measured && field->count > 2;
        if (!is_last_hope && all.count < SETTINGS_LIMIT && is_setting(reading, field, leads)) {
            *list_add(&reading->arena, &all) = field;
        } else if (field->is_number) {
            measured++;
            any_recurs |= field->count > 1;
        } else if (field->is_outcome) {
            any_recurs |= field->count > 1;
        }
    }
    /* Where each name stands once, the names keep the values apart. */
    FOR_EACH (setting, &all)
        if (any_recurs || !varies(*setting))
            *list_add(&reading->arena, &telling) = *setting;
    return telling;
}

/* A setting may be printed before the values that it applies to, or after them. */
static const struct mention *mention_at(const struct named_field *setting,
                                        const struct named_field *metric, uint32_t line)
{
    bool leads = setting->items[0].line <= metric->items[0].line;
    size_t at = FIRST_AT_LEAST(setting->items, setting->count, line, line + (leads ? 1U : 0U));
    return &setting->items[leads ? at - 1 : MIN(at, setting->count - 1)];
}

/* The field that calls the value on that line a failure, or NULL. */
static const struct named_field *failure_at(const struct settings *outcomes,
                                            const struct named_field *metric, uint32_t line)
{
    FOR_EACH (outcome, outcomes) {
        const struct mention *said = mention_at(*outcome, metric, line);
        if (said->text && (!(*outcome)->is_inline || said->line == line))
            return *outcome;
    }
    return NULL;
}

static struct block *block_of(struct reading *reading, struct block_list *list,
                              const struct settings *settings, const struct named_field *metric,
                              uint32_t line)
{
    struct strbuf *identity = &list->identity;
    const struct named_field *failure = failure_at(&list->outcomes, metric, line);
    const struct mention *said = failure ? mention_at(failure, metric, line) : NULL;
    strbuf_set_length(identity, 0);
    FOR_EACH (setting, settings)
        pair_pack(identity, (*setting)->meaning.metric, mention_at(*setting, metric, line)->text);
    size_t conditions_length = identity->length;
    if (said)
        strbuf_add_char(identity, (char)said->number);
    size_t at = names_add_bytes(&list->identities, strbuf_text(identity), identity->length);
    bool is_new = at == list->count;
    struct block *block = list_at(&reading->arena, list, at);
    if (is_new)
        pairs_unpack(&reading->arena, list->identities.items[at].text, conditions_length,
                     &block->conditions);
    if (is_new && said) {
        block->status = (enum status)said->number;
        block->reason = outcome_reason(&reading->arena, failure->meaning.metric, said->text);
    }
    return block;
}

static size_t longest(const struct repeats *values)
{
    size_t count = 0;
    FOR_EACH (repeated, values)
        count = MAX(count, repeated->count);
    return count;
}

static bool give_each(struct reading *reading, const struct repeats *values, struct error *error)
{
    for (size_t i = 0, count = longest(values); i < count; i++) {
        struct run run = run_blank();
        arena_reset(&reading->scratch);
        FOR_EACH (repeated, values)
            if (i < repeated->count)
                reading_put(reading, &run, repeated->meaning, repeated->items[i]);
        if (!reading_give(reading, &run, error))
            return false;
    }
    return true;
}

static bool give_block(struct reading *reading, const struct block *block, struct error *error)
{
    struct run run = run_blank();
    arena_reset(&reading->scratch);
    reading_forget_conditions(reading);
    FOR_EACH (condition, &block->conditions)
        reading_state(reading, condition->name, condition->value);
    run.status = block->status;
    run.reason = block->reason;
    if (reading->options.each_repetition && block->status == STATUS_OK)
        return give_each(reading, &block->values, error);
    if (!reading->in_campaign && block->status == STATUS_OK && longest(&block->values) > 1)
        reading_warn(reading,
                     "a name that recurs counts once, by its median; if each value is a run of "
                     "its own, give --each-repetition",
                     NULL);
    repeats_store(&reading->scratch, &block->values, &run.results);
    return reading_give(reading, &run, error);
}

/* A campaign's run keeps its plain metrics, which its rules and its stored runs speak of. */
static void drop_varying(struct reading *reading, struct settings *settings)
{
    FOR_EACH (setting, settings)
        if (varies(*setting))
            reading_warn(reading,
                         "values of one name count as their median though a setting differs "
                         "between them; a regex with named groups keeps them apart",
                         (*setting)->meaning.metric);
    settings->count = 0;
}

/* A number that never changes, such as a size, describes every run. */
static void repeat_constant(struct reading *reading, struct block *block,
                            const struct named_field *constant)
{
    size_t missing = MAX(longest(&block->values), 1);
    FOR_EACH (repeated, &block->values)
        if (text_equal(repeated->meaning.metric, constant->meaning.metric))
            missing -= repeated->count;
    while (missing--)
        repeats_add(&reading->arena, &block->values, constant->meaning, constant->items[0].number);
}

bool blocks_give(struct reading *reading, const struct blocks *blocks, struct error *error)
{
    struct settings settings = find_settings(reading, blocks);
    struct block_list list = {0};
    if (reading->in_campaign)
        drop_varying(reading, &settings);
    FOR_EACH (field, blocks)
        if (field->is_outcome && blocks->has_failure)
            *list_add(&reading->arena, &list.outcomes) = field;
    FOR_EACH (field, blocks) {
        if (!field->is_number || (is_among(&settings, field) && varies(field)))
            continue;
        FOR_EACH (mention, field) {
            /* A setting with one value is a metric too, until something makes it a key. */
            if (is_among(&settings, field) && mention > field->items)
                break;
            struct block *block = block_of(reading, &list, &settings, field, mention->line);
            if (!repeats_add(&reading->arena, &block->values, field->meaning, mention->number))
                reading_omit(reading, "values past the first thousand names",
                             field->meaning.metric);
        }
    }
    /* A failure may have left no value. */
    FOR_EACH (outcome, &list.outcomes)
        FOR_EACH (mention, *outcome)
            if (mention->text)
                block_of(reading, &list, &settings, *outcome, mention->line);
    FOR_EACH (setting, &settings) {
        if (!(*setting)->is_number || varies(*setting))
            continue;
        FOR_EACH (block, &list)
            repeat_constant(reading, block, *setting);
    }
    bool done = true;
    FOR_EACH (block, &list)
        done = done && give_block(reading, block, error);
    names_release(&list.identities);
    strbuf_release(&list.identity);
    return done;
}
