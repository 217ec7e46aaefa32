/* The callers' half of reading.h: gives a format its lines and JSON documents. */
#include "collect/parse/reading/prefixes.h"
#include "collect/parse/reading/reading.h"

/* Past this many waiting bytes, lines are read in the order that they come. */
enum { OUTPUT_WAITING_LIMIT = 16 * 1024 * 1024, FILE_WAITING_LIMIT = 512 * 1024 * 1024 };

/* A waiting line is this, its text and a NUL. */
struct line_facts {
    size_t number;
    bool ended, is_prefixed;
};

void reading_start(struct reading *reading)
{
    reading->state = arena_new(&reading->arena, 1, reading->format->state_size);
    reading->run = run_blank();
    reading->parser.allow_non_finite = true;
    reading->parser.allow_repeats = reading->format->repeats_names;
    reading->test_command = NULL;
    reading_forget_conditions(reading);
}

/* "[INFO] ..." and "[1,0]<stdout>:" start with a bracket too. */
static bool starts_document(const char *line)
{
    line += strspn(line, " \t");
    const char *next = *line ? line + 1 + strspn(line + 1, " \t") : line;
    return (*line == '{' && (!*next || *next == '"')) ||
           (*line == '[' && (!*next || *next == '{' || *next == ']'));
}

/* Returns the end of the document, or NULL if it goes on in the next line. */
static char *find_document_end(struct reading *reading, char *line)
{
    for (bool in_string = false; *line; line++) {
        if (in_string && *line == '\\' && line[1])
            line++;
        else if (*line == '"')
            in_string = !in_string;
        else if (!in_string && (*line == '{' || *line == '['))
            reading->depth++;
        else if (!in_string && (*line == '}' || *line == ']') && reading->depth &&
                 !--reading->depth)
            return line + 1;
    }
    return NULL;
}

static bool read_document(struct reading *reading, struct error *error)
{
    struct json_object *document =
        json_parse(&reading->parser, reading->document.text, reading->document.length, error);
    bool done = document && reading->format->read_json(reading, document, error);
    if (!done)
        reading->line_number =
            reading->document_line + (document ? 0 : reading->parser.error_line - 1);
    json_object_put(document);
    strbuf_set_length(&reading->document, 0);
    return done;
}

static bool add_to_document(struct reading *reading, char *line, struct error *error)
{
    size_t limit = reading->in_campaign ? OUTPUT_JSON_LIMIT : FILE_JSON_LIMIT;
    for (char *end; line && (reading->depth || starts_document(line)); line = end) {
        reading->document_line = reading->depth ? reading->document_line : reading->line_number;
        end = find_document_end(reading, line);
        size_t length = end ? (size_t)(end - line) : strlen(line);
        if (reading->document.length + length > limit)
            return error_set(error, "a JSON document is larger than the limit of %zu MiB",
                             limit >> 20);
        strbuf_add_bytes(&reading->document, line, length);
        strbuf_add_char(&reading->document, '\n');
        if (end && !read_document(reading, error))
            return false;
    }
    return true;
}

static bool give_line(struct reading *reading, char *line, struct line_facts facts,
                      struct error *error)
{
    const struct format *format = reading->format;
    const char *command = facts.is_prefixed ? text_after(line, "Test command: ") : NULL;
    reading->line_number = facts.number;
    reading->line_ended = facts.ended;
    arena_reset(&reading->scratch);
    if (command) {
        reading->test_command = arena_text(&reading->arena, command);
        reading_state(reading, "test_command", command);
    }
    if (!reading->depth)
        reading->document_is_prefixed = facts.is_prefixed;
    if (!reading->depth && format->json_after && text_after(line, format->json_after))
        line += strlen(format->json_after);
    if (format->read_json && (reading->depth || starts_document(line)))
        return add_to_document(reading, line, error);
    return !format->read_line || format->read_line(reading, line, error);
}

static bool give_waiting(struct reading *reading, struct strbuf *waiting, struct error *error)
{
    for (size_t at = 0; at < waiting->length;) {
        struct line_facts facts;
        memcpy(&facts, waiting->text + at, sizeof facts);
        char *line = waiting->text + at + sizeof facts;
        at += sizeof facts + strlen(line) + 1;
        if (!give_line(reading, line, facts, error))
            return false;
    }
    strbuf_release(waiting);
    return true;
}

static bool sort_line(struct reading *reading, char *line, struct line_facts facts,
                      struct error *error)
{
    struct sources *sources = &reading->sources;
    size_t limit = reading->in_campaign ? OUTPUT_WAITING_LIMIT : FILE_WAITING_LIMIT;
    /* A line that names no source goes with the first. */
    if (!sources->current.length || sources->bytes > limit)
        return give_line(reading, line, facts, error);
    size_t at = names_add(&sources->names, strbuf_text(&sources->current));
    struct strbuf *waiting = list_at(&reading->arena, sources, at);
    if (at == 0)
        return give_line(reading, line, facts, error);
    sources->bytes -= waiting->capacity;
    strbuf_add_bytes(waiting, &facts, sizeof facts);
    strbuf_add_bytes(waiting, line, strlen(line) + 1);
    sources->bytes += waiting->capacity;
    for (size_t i = 0; sources->bytes > limit && i < sources->count; i++)
        if (!give_waiting(reading, &sources->items[i], error))
            return false;
    return true;
}

bool reading_line(struct reading *reading, char *line, size_t length, bool ended,
                  struct error *error)
{
    struct line_facts facts = {.number = ++reading->line_number, .ended = ended};
    length = text_strip_escapes(line, length);
    if (strlen(line) != length && !reading->in_campaign)
        return error_set(error, "a NUL byte: this is no text file, or it is damaged");
    for (char *nul = line; (nul = memchr(nul, '\0', (size_t)(line + length - nul)));)
        *nul = ' ';
    if (reading->format->is_generic && !reading->is_prefixed)
        return give_line(reading, line, facts, error);
    /* In JSON, "[0]" is no rank. */
    bool is_plain_json = reading->depth && !reading->document_is_prefixed;
    strbuf_set_length(&reading->sources.current, 0);
    size_t prefix = is_plain_json ? 0 : prefixes_length(line, length, &reading->sources.current);
    facts.is_prefixed = prefix > 0;
    line += prefix;
    return sort_line(reading, line + MIN(strspn(line, " "), reading->indent), facts, error);
}

static bool finish_source(struct reading *reading, size_t runs_before, struct error *error)
{
    const struct format *format = reading->format;
    if (reading->depth)
        return error_set(error,
                         "the JSON that starts on line %zu never ends, so the text was cut short",
                         reading->document_line);
    size_t last_line = reading->line_number;
    if (!format->finish || format->finish(reading, error))
        return reading_next_run(reading, error);
    /* Most ranks print nothing but chatter. */
    if (reading->sources.count < 2 || reading->run_count > runs_before)
        return false;
    reading_omit(reading, "processes whose lines hold no whole result", error->message);
    reading->line_number = last_line;
    *error->message = '\0';
    return true;
}

static void release_state(struct reading *reading)
{
    if (reading->state && reading->format->release)
        reading->format->release(reading);
    names_release(&reading->names);
    reading_forget_entries(reading);
}

bool reading_finish(struct reading *reading, struct error *error)
{
    size_t runs_before = 0;
    FOR_EACH (waiting, &reading->sources) {
        if (!waiting->length)
            continue;
        if (!finish_source(reading, runs_before, error))
            return false;
        runs_before = reading->run_count;
        release_state(reading);
        reading_start(reading);
        if (!give_waiting(reading, waiting, error))
            return false;
    }
    return finish_source(reading, runs_before, error);
}

bool reading_lines(struct reading *reading, struct lines *lines, struct error *error)
{
    bool done = true;
    while (done && lines_next(lines, error))
        done = reading_line(reading, lines->text, lines->length, lines->ended, error);
    if (lines->failed)
        return false;
    return (done && reading_finish(reading, error)) ||
           error_prefix(error, "%s:%zu: ", lines->name,
                        reading->line_number ? reading->line_number : 1);
}

void reading_release(struct reading *reading)
{
    release_state(reading);
    json_parser_release(&reading->parser);
    strbuf_release(&reading->document);
    FOR_EACH (waiting, &reading->sources)
        strbuf_release(waiting);
    names_release(&reading->sources.names);
    names_release(&reading->condition_texts);
    names_release(&reading->guesses.questions);
    strbuf_release(&reading->guesses.question);
    names_release(&reading->commit_hashes);
    strbuf_release(&reading->sources.current);
    arena_release(&reading->run_arena);
    arena_release(&reading->scratch);
    arena_release(&reading->arena);
}
