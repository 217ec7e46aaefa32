#include "collect/parse/described/reader.h"

#include "collect/parse/described/cutting.h"
#include "collect/parse/described/result.h"
#include "collect/parse/described/table.h"
#include "store/lib/base/utf8.h"

/* Where a line of the held text starts, and which line of the input it was. */
struct held_line {
    uint32_t offset;
    size_t number;
};

struct reader {
    struct strbuf text;
    LIST(struct held_line) lines;
    const struct form *form; /* that is being read */
    size_t given;
    const char *shortfall; /* of the first result that was not whole */
    size_t shortfall_line;
    bool has_part;
};

static const struct description *description_of(const struct reading *reading)
{
    return &((const struct described_format *)reading->format)->description;
}

static void point_at(struct reading *reading, const char *place)
{
    const struct reader *reader = reading->state;
    if (!place || !reader->lines.count)
        return;
    size_t after = FIRST_AT_LEAST(reader->lines.items, reader->lines.count, offset,
                                  (uint64_t)(place - reader->text.text) + 1);
    reading->line_number = reader->lines.items[after - 1].number;
}

static bool note_shortfall(struct reading *reading, const char *shortfall, struct error *error)
{
    struct reader *reader = reading->state;
    if (reading->in_campaign)
        return error_set(error, "%s", shortfall);
    if (!reader->shortfall) {
        reader->shortfall = arena_text(&reading->arena, shortfall);
        reader->shortfall_line = reading->line_number;
    }
    reading_omit(reading, "results that are not whole",
                 arena_format(&reading->scratch, "line %zu: %s", reading->line_number, shortfall));
    return true;
}

static bool take_part(void *context, const struct part *part, struct error *error)
{
    struct reading *reading = context;
    struct reader *reader = reading->state;
    size_t runs_before = reading->run_count;
    const char *shortfall = NULL;
    arena_reset(&reading->scratch);
    point_at(reading, part->text ? part->text : table_row_place(part->json.value));
    reader->has_part |= !part->is_missing;
    if (!result_give(reading, reader->form, part, &shortfall, error))
        return false;
    reader->given += reading->run_count - runs_before;
    return !shortfall || note_shortfall(reading, shortfall, error);
}

static bool read_whole(struct reading *reading, const struct form *form, struct part whole,
                       struct error *error)
{
    struct cutting cutting = {.form = form, .take = take_part, .context = reading};
    SCOPED(match_memory) memory = {0};
    ((struct reader *)reading->state)->form = form;
    whole.memory = &memory;
    whole.file = reading->path;
    if (reading->options.decimal)
        whole.decimal = decimal_sign_named(reading->options.decimal);
    else if (!whole.decimal)
        whole.decimal = form->decimal;
    return cut_into_results(&cutting, &whole, error);
}

static bool read_json(struct reading *reading, struct json_object *document, struct error *error)
{
    const struct reader *reader = reading->state;
    struct part whole = {.file = reading->path, .json.value = document};
    size_t given_before = reader->given;
    bool fits_any = false;
    FOR_EACH (form, &description_of(reading)->forms) {
        struct search search = {.arena = &reading->scratch, .part = &whole};
        if (form->input != INPUT_JSON || (form->is_fallback && reader->given > given_before) ||
            !search_meets(&search, &form->where))
            continue;
        fits_any = true;
        if (!read_whole(reading, form, whole, error))
            return false;
    }
    if (!fits_any || (reader->given == given_before && !reader->shortfall))
        reading_omit(reading, "JSON documents without results", NULL);
    return true;
}

static void add_unignored(struct strbuf *text, const char *line, struct pattern *ignored)
{
    size_t length = strlen(line), kept = 0, start, end;
    while (ignored && pattern_search(ignored, line, length, kept) > 0 &&
           pattern_group(ignored, 0, &start, &end) && end > kept) {
        strbuf_add_bytes(text, line + kept, start - kept);
        kept = end;
    }
    strbuf_add_bytes(text, line + kept, length - kept);
}

static bool read_line(struct reading *reading, char *line, struct error *error)
{
    struct reader *reader = reading->state;
    size_t limit = reading->in_campaign ? OUTPUT_TEXT_LIMIT : FILE_TEXT_LIMIT;
    size_t offset = reader->text.length;
    add_unignored(&reader->text, spaces_made_plain(line), description_of(reading)->ignored);
    if (*line && reader->text.length == offset)
        return true;
    while (reader->text.length > offset &&
           strchr(" \t", reader->text.text[reader->text.length - 1]))
        strbuf_set_length(&reader->text, reader->text.length - 1);
    strbuf_add_char(&reader->text, '\n');
    *list_add(NULL, &reader->lines) =
        (struct held_line){.offset = (uint32_t)offset, .number = reading->line_number};
    return reader->text.length + reader->lines.count * sizeof *reader->lines.items <= limit ||
           error_set(error, "the text is longer than the limit of %zu MiB for a format file",
                     limit >> 20);
}

static bool read_tables(struct reading *reading, const struct form *form, struct error *error)
{
    const struct strbuf *text = &((struct reader *)reading->state)->text;
    const char *end = strbuf_text(text) + text->length;
    for (const char *from = strbuf_text(text); from < end;) {
        struct printed_table table;
        bool done = table_find(form->heading, from, (size_t)(end - from), &table, error);
        struct part whole = {.json.value = table.rows, .decimal = table.decimal};
        if (table.rows) {
            whole.printed = table.start;
            whole.printed_length = (size_t)(MIN(table.end, end) - table.start);
        }
        if (!done)
            point_at(reading, table.end);
        done = done && (!table.rows || read_whole(reading, form, whole, error));
        json_object_put(table.rows);
        if (!done)
            return false;
        from = whole.json.value ? table.end + 1 : end;
    }
    return true;
}

/* Whoever writes a format needs to know which of its steps found nothing. */
static bool explain_nothing(struct reading *reading, struct error *error)
{
    const struct reader *reader = reading->state;
    const struct form *form = &description_of(reading)->forms.items[0];
    if (reader->shortfall) {
        reading->line_number = reader->shortfall_line;
        return error_set(error, "%s; %s", reader->shortfall,
                         reading->format->version ? "correct its rule, or say optional: true"
                                                  : "the file may have been cut short");
    }
    if (!reading->format->version || reading->in_campaign || !form->metrics.count)
        return true;
    if (reader->has_part)
        return error_set(error, "the format finds none of its metrics, such as \"%s\"",
                         form->metrics.items[0].name);
    if (reader->form)
        return error_set(error, "nothing matches the format's each");
    return error_set(error, "there is no %s that the format reads",
                     form->input == INPUT_JSON ? "JSON document" : "table with a heading");
}

static bool finish(struct reading *reading, struct error *error)
{
    const struct reader *reader = reading->state;
    struct part whole = {.text = strbuf_text(&reader->text), .length = reader->text.length};
    size_t last_line = reading->line_number;
    /* Checked once here, and then by none of the searches. */
    if (!utf8_is_valid(whole.text, whole.length))
        return error_set(error, "the text is not valid UTF-8");
    FOR_EACH (form, &description_of(reading)->forms) {
        if (form->input == INPUT_JSON || (form->is_fallback && reader->given))
            continue;
        if (!(form->input == INPUT_TEXT ? read_whole(reading, form, whole, error)
                                        : read_tables(reading, form, error)))
            return false;
    }
    reading->line_number = last_line;
    return reader->given || explain_nothing(reading, error);
}

static void release(struct reading *reading)
{
    struct reader *reader = reading->state;
    strbuf_release(&reader->text);
    free(reader->lines.items);
}

void described_format_equip(struct described_format *described)
{
    struct format *format = &described->format;
    format->benchmark_names = NAMES_PROGRAM;
    format->state_size = sizeof(struct reader);
    format->finish = finish;
    format->release = release;
    FOR_EACH (form, &described->description.forms) {
        if (form->input == INPUT_JSON)
            format->read_json = read_json;
        else
            format->read_line = read_line;
        if (form->benchmark.count)
            format->benchmark_names = NAMES_RESULT;
        format->is_history |= form->commit.count && form->date.count;
    }
}
