#include "collect/parse/parser.h"

#include <unistd.h>

#include "collect/parse/extraction.h"
#include "collect/parse/formats/formats.h"
#include "collect/parse/matcher.h"
#include "store/lib/base/utf8.h"
#include "store/lib/system/child.h"
#include "store/lib/system/file.h"

/* Text is searched once there is this much of it. A match may reach as far as the overlap. */
enum {
    WINDOW = 1024 * 1024,
    OVERLAP = 64 * 1024,
    LOOK_BEHIND = 256,
    LINE_LIMIT = OUTPUT_JSON_LIMIT
};

struct stream {
    struct strbuf fresh; /* as it came */
    struct strbuf text;  /* for the regular expressions */
    struct strbuf line;  /* for the format: a line that has not ended */
    bool line_too_long;
    struct extraction extraction;
};

struct parser {
    const struct parse_settings *settings;
    struct stream streams[CHANNEL_COUNT];
    struct matcher *matchers; /* by rule */
    bool has_regex;
    int script_input; /* the whole output, for a script; or -1 */
    const char *fault;
    struct arena arena;
};

static bool is_for_format(const struct parser *parser, enum channel channel)
{
    return parser->settings->stream != (channel == CHANNEL_OUT ? SOURCE_STDERR : SOURCE_STDOUT);
}

struct parser *parser_start(const struct parse_settings *settings)
{
    if (parse_settings_are_empty(settings))
        return NULL;
    struct parser *parser = memory_new(1, sizeof *parser);
    struct error error;
    parser->settings = settings;
    parser->matchers = arena_new(&parser->arena, settings->metrics.count, sizeof *parser->matchers);
    for (size_t i = 0; i < settings->metrics.count; i++) {
        parser->matchers[i].rule = &settings->metrics.items[i];
        parser->matchers[i].sign = decimal_sign_named(settings->options.decimal);
        parser->has_regex |= settings->metrics.items[i].regex != NULL;
    }
    parser->script_input = settings->command.count ? file_temporary(&error) : -1;
    if (settings->command.count && parser->script_input < 0)
        parser->fault = arena_text(&parser->arena, error.message);
    for (size_t channel = 0;
         settings->format && !settings->command.count && channel < CHANNEL_COUNT; channel++)
        if (is_for_format(parser, channel))
            extraction_start(&parser->streams[channel].extraction, settings,
                             format_find(settings->format, &error));
    return parser;
}

static void repair(struct strbuf *text)
{
    if (utf8_is_valid(text->text, text->length))
        return;
    struct strbuf repaired = {0};
    utf8_add_repaired(&repaired, text->text, text->length);
    strbuf_release(text);
    *text = repaired;
}

/* Takes colours out, and leaves valid UTF-8 in which every line ends in a line feed. */
static void clean(struct strbuf *text)
{
    strbuf_set_length(text, text_strip_escapes(text->text, text->length));
    repair(text);
    char *kept = text->length ? memchr(text->text, '\r', text->length) : NULL;
    if (!kept)
        return;
    for (const char *at = kept; at < text->text + text->length; at++)
        if (*at != '\r' || at[1] != '\n')
            *kept++ = *at == '\r' ? '\n' : *at;
    strbuf_set_length(text, (size_t)(kept - text->text));
}

static void give_lines(struct stream *stream, const char *text, size_t length, bool last)
{
    for (const char *end = text + length, *feed; text < end || (last && stream->line.length);
         text = feed ? feed + 1 : end) {
        feed = text < end ? memchr(text, '\n', (size_t)(end - text)) : NULL;
        stream->line_too_long |= stream->line.length > LINE_LIMIT;
        strbuf_add_bytes(&stream->line, text,
                         stream->line_too_long ? 0 : (size_t)((feed ? feed : end) - text));
        if (!feed && !last)
            return;
        extraction_line(&stream->extraction, stream->line.text,
                        stream->line_too_long ? 0 : stream->line.length, feed != NULL);
        strbuf_set_length(&stream->line, 0);
        stream->line_too_long = false;
    }
}

static void digest(struct parser *parser, enum channel channel, bool last)
{
    struct stream *stream = &parser->streams[channel];
    struct strbuf *text = &stream->text;
    clean(&stream->fresh);
    if (stream->extraction.reading.format)
        give_lines(stream, strbuf_text(&stream->fresh), stream->fresh.length, last);
    strbuf_add_bytes(text, strbuf_text(&stream->fresh),
                     parser->has_regex ? stream->fresh.length : 0);
    strbuf_set_length(&stream->fresh, 0);
    if (!last && text->length <= 2 * OVERLAP)
        return;
    size_t limit = last ? text->length : text->length - OVERLAP;
    size_t dropped =
        last ? 0 : pattern_character_start(text->text, text->length, limit - LOOK_BEHIND);
    for (size_t i = 0; i < parser->settings->metrics.count; i++)
        if (parser->matchers[i].rule->regex)
            matcher_search(&parser->matchers[i], channel, text->text, text->length, limit, dropped);
    memmove(text->text, text->text + dropped, text->length - dropped);
    strbuf_set_length(text, text->length - dropped);
}

void parser_hear(void *context, enum channel channel, const char *bytes, size_t size)
{
    struct parser *parser = context;
    if (!parser)
        return;
    /* A script gets standard output, unless `stream` asks for the other. */
    if (parser->script_input >= 0 &&
        (channel == CHANNEL_ERR) == (parser->settings->stream == SOURCE_STDERR) &&
        !write_all(parser->script_input, bytes, size))
        parser->fault = "the output does not fit in TMPDIR, where it waits for the parse script";
    struct strbuf *fresh = &parser->streams[channel].fresh;
    strbuf_add_bytes(fresh, bytes, size);
    if (fresh->length < WINDOW)
        return;
    /* Neither a line's end nor a character may be cut in two. */
    bool may_go_on = bytes[size - 1] == '\r' || (unsigned char)bytes[size - 1] >= 0x80;
    if (!may_go_on || fresh->length >= 2 * WINDOW)
        digest(parser, channel, false);
}

static bool run_script(struct parser *parser, const char *folder, struct error *error)
{
    const struct parse_settings *settings = parser->settings;
    struct child script = {.words = settings->command,
                           .folder = folder,
                           .in = {STREAM_DESCRIPTOR, parser->script_input}};
    SCOPED(strbuf) out = {0}, err = {0};
    struct stream *stream = &parser->streams[CHANNEL_OUT];
    if (lseek(parser->script_input, 0, SEEK_SET) != 0)
        return error_system(error, "cannot reread the output");
    if (!child_run(&script, NULL, &out, &err, error))
        return false;
    const char *said = text_trim(strbuf_finish(&err, &parser->arena)),
               *last_line = strrchr(said, '\n');
    if (script.status)
        return error_set(error, "the parse script ended with status %d%s%.300s", script.status,
                         *said ? ": " : "", last_line ? last_line + 1 : said);
    bool is_json = out.length && strchr("{[", out.text[strspn(out.text, " \t\n")]);
    extraction_start(&stream->extraction, settings,
                     settings->format ? format_find(settings->format, error)
                     : is_json        ? &json_values_format
                                      : &keyvalue_format);
    clean(&out);
    give_lines(stream, strbuf_text(&out), out.length, true);
    return true;
}

/* The first stream that holds results counts. */
static bool store_format(struct parser *parser, struct arena *arena, struct run *run,
                         struct error *error)
{
    const char *format = parser->settings->format ? parser->settings->format : "the parse script's",
               *failure = NULL;
    for (size_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct extraction *extraction = &parser->streams[channel].extraction;
        bool has_results = extraction->reading.format && extraction_finish(extraction);
        if (extraction->fault && (has_results || !failure))
            failure = arena_format(arena, "%s, %s", channel == CHANNEL_OUT ? "stdout" : "stderr",
                                   extraction->fault);
        if (!failure && extraction->failures.count)
            failure = extraction->failures.items[0];
        extraction_note_failures(extraction, arena, run);
        if (has_results && extraction->fault)
            break;
        if (has_results)
            return extraction_store(extraction, arena, run, error);
    }
    return (parser->settings->optional && !failure) ||
           error_set(error, "no %s results could be read from the output%s%s", format,
                     failure ? ": " : "", failure ? failure : "");
}

/* The store wants each name to be one kind of key. */
static bool settle_keys(struct arena *arena, const struct point *point, struct pairs *keys,
                        struct error *error)
{
    FOR_EACH (key, keys)
        if (key_is_reserved(key->name) || point_get(point, key->name))
            key->name = arena_format(arena, "row_%s", key->name);
    return record_check_keys(keys, error);
}

/* If the store would refuse the rows or the distributions, the run keeps neither. */
static bool settle_results(struct arena *arena, struct run *run, struct error *error)
{
    struct results *results = &run->results;
    bool done = true;
    FOR_EACH (row, &results->rows)
        done = done && settle_keys(arena, &run->point, &row->keys, error);
    FOR_EACH (distribution, &results->distributions)
        done = done && settle_keys(arena, &run->point, &distribution->keys, error);
    done = done && results_add_percentiles(arena, results, error);
    if (!done)
        results->rows.count = results->distributions.count = 0;
    return done;
}

static void mark_declared_metrics(const struct parse_settings *settings, struct results *results)
{
    FOR_EACH (rule, &settings->metrics) {
        struct meaning *meaning = meanings_find(&results->meanings, rule->name);
        if (!meaning)
            continue;
        meaning->exact = rule->exact;
        meaning->probe = false;
    }
}

static bool store_all(struct parser *parser, const char *folder, struct arena *arena,
                      struct run *run, struct error *error)
{
    const struct parse_settings *settings = parser->settings;
    if (parser->fault)
        return error_set(error, "%s", parser->fault);
    for (size_t channel = 0; channel < CHANNEL_COUNT; channel++)
        digest(parser, channel, true);
    bool done = true;
    for (size_t i = 0; i < settings->metrics.count; i++) {
        struct error own;
        if (!matcher_store(&parser->matchers[i], arena, &run->results, &own) && done)
            done = error_set(error, "the metric \"%s\": %s", settings->metrics.items[i].name,
                             own.message);
    }
    done = done && (!settings->command.count || run_script(parser, folder, error)) &&
           ((!settings->format && !settings->command.count) ||
            store_format(parser, arena, run, error));
    /* A distribution's percentiles take its marks, unless they have rules of their own. */
    mark_declared_metrics(settings, &run->results);
    bool is_storable = settle_results(arena, run, error);
    mark_declared_metrics(settings, &run->results);
    struct strings missing = {0};
    FOR_EACH (metric, &settings->metrics)
        if (!metric->optional && !meanings_find(&run->results.meanings, metric->name))
            strings_add(arena, &missing, metric->name);
    return is_storable && done &&
           (!missing.count ||
            error_set(error, "the output lacks the metric%s %s", plural(missing.count),
                      strings_join(arena, &missing, ", ")));
}

void parser_finish(struct parser *parser, const char *folder, struct arena *arena, struct run *run)
{
    struct error error;
    if (parser && run->status == STATUS_OK && !store_all(parser, folder, arena, run, &error)) {
        run->status = STATUS_INVALID;
        run->reason = arena_text(arena, error.message);
    }
    parser_abandon(parser);
}

void parser_abandon(struct parser *parser)
{
    if (!parser)
        return;
    for (size_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct stream *stream = &parser->streams[channel];
        strbuf_release(&stream->fresh);
        strbuf_release(&stream->text);
        strbuf_release(&stream->line);
        extraction_release(&stream->extraction);
    }
    for (size_t i = 0; i < parser->settings->metrics.count; i++)
        matcher_release(&parser->matchers[i]);
    if (parser->script_input >= 0)
        close(parser->script_input);
    arena_release(&parser->arena);
    free(parser);
}
