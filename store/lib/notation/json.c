/* The reading half of json.h. */
#include "store/lib/notation/json.h"

#include <errno.h>
#include <json-c/json_tokener.h>
#include <json-c/linkhash.h>
#include <limits.h>
#include <math.h>

#include "store/lib/base/names.h"
#include "store/lib/base/text.h"
#include "store/lib/base/utf8.h"

enum { SAFE_INTEGER_DIGITS = 18 };

/* Follows an integer that json-c would clamp, to make it a real. json_get_text takes it off. */
#define WIDENING "E+00000"

/* A pass over the text that finds what json-c would let through. */
struct survey {
    struct json_parser *parser;
    const char *text, *end, *at;
    const char *copied; /* the text before this is in `widened`, if anything is */
    size_t names;
};

static bool fail_at(struct json_parser *parser, const char *text, const char *at)
{
    parser->error_line = 1;
    for (; text < at; text++)
        parser->error_line += *text == '\n';
    return false;
}

/* From an opening quote to the closing one, or to the end of the text. */
static const char *string_end(const char *at, const char *end)
{
    for (at++; at < end && *at != '"'; at++)
        at += *at == '\\' && at + 1 < end;
    return at;
}

static bool is_digit(const struct survey *survey)
{
    return survey->at < survey->end && *survey->at >= '0' && *survey->at <= '9';
}

static void survey_number(struct survey *survey)
{
    const char *start = survey->at;
    while (is_digit(survey))
        survey->at++;
    const char *after_digits = survey->at;
    while (is_digit(survey) ||
           (survey->at < survey->end && (*survey->at == '.' || (*survey->at | 0x20) == 'e' ||
                                         *survey->at == '-' || *survey->at == '+')))
        survey->at++;
    if (survey->at != after_digits || after_digits - start <= SAFE_INTEGER_DIGITS)
        return;
    strbuf_add_bytes(&survey->parser->widened, survey->copied,
                     (size_t)(survey->at - survey->copied));
    strbuf_add(&survey->parser->widened, WIDENING);
    survey->copied = survey->at;
}

static bool holds_escaped_nul(const char *at, const char *end)
{
    for (; (at = memchr(at, '\\', (size_t)(end - at))) && end - at >= 6; at += 2)
        if (memcmp(at, "\\u0000", 6) == 0)
            return true;
    return false;
}

static bool survey_text(struct survey *survey, struct error *error)
{
    const char *string = survey->text, *after_string = string;
    while (survey->at < survey->end) {
        char next = *survey->at;
        if (is_digit(survey)) {
            survey_number(survey);
            continue;
        }
        if (next == '"') {
            string = survey->at;
            survey->at = after_string = string_end(string, survey->end);
        } else if (next == ':') {
            survey->names++;
            if (holds_escaped_nul(string, after_string))
                return error_set(error, "a name holds \\u0000; remove it");
            string = after_string;
        } else if ((next == 'N' || next == 'I') && !survey->parser->allow_non_finite) {
            return error_set(error, "not valid JSON; write null for a value that is not known, "
                                    "never NaN, None or Infinity");
        } else if (next == '\'' || next == '\0') {
            return error_set(error, "not valid JSON (%s)",
                             next ? "text takes double quotes" : "it holds a NUL byte");
        }
        survey->at += survey->at < survey->end;
    }
    return true;
}

static size_t count_names(struct json_object *value)
{
    size_t count = 0;
    for (size_t i = 0; i < json_length(value); i++)
        count += count_names(json_at(value, i));
    FOR_MEMBERS (member, value)
        count += 1 + count_names(member_value(member));
    return count;
}

/* The text is valid JSON, and some object in it lost a member. */
static void report_duplicate(struct json_parser *parser, const char *text, const char *end,
                             struct error *error)
{
    struct names open[JSON_DEPTH_LIMIT + 2] = {0};
    size_t depth = 0;
    const char *string = text, *after_string = text, *at = text;
    error_write(error, "a name stands twice in one object; remove one");
    for (; at < end; at++) {
        if (*at == '"') {
            string = at + 1;
            at = after_string = string_end(at, end);
        } else if (*at == '{' && depth <= JSON_DEPTH_LIMIT) {
            depth++;
        } else if (*at == '}' && depth) {
            names_release(&open[depth--]);
        } else if (*at == ':') {
            size_t size = (size_t)(after_string - string);
            if (names_insert_bytes(&open[depth], string, size))
                continue;
            error_write(error, "duplicate name \"%.*s\"; remove one", size < 200 ? (int)size : 200,
                        string);
            break;
        }
    }
    fail_at(parser, text, at < end ? at : text);
    for (size_t i = 0; i <= depth; i++)
        names_release(&open[i]);
}

static struct json_object *run_tokener(struct json_parser *parser, int flags, const char *text,
                                       size_t length)
{
    if (!parser->tokener && !(parser->tokener = json_tokener_new_ex(JSON_DEPTH_LIMIT)))
        memory_exhausted();
    json_tokener_reset(parser->tokener);
    json_tokener_set_flags(parser->tokener, flags);
    errno = 0;
    struct json_object *value = json_tokener_parse_ex(parser->tokener, text, (int)length);
    /* Without memory, json-c 0.16 stops where it is and calls that success. */
    if (errno == ENOMEM && json_tokener_get_parse_end(parser->tokener) < length)
        memory_exhausted();
    return value;
}

/*
 * When strict, json-c 0.18 refuses all but printable ASCII in a string. So it judges a copy with
 * the rest blanked out, and reads the text itself leniently.
 */
static struct json_object *read_beyond_ascii(struct json_parser *parser, const char *text,
                                             size_t length)
{
    SCOPED(strbuf) plain = {0};
    strbuf_add_bytes(&plain, text, length);
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte && (byte < ' ' || byte > '~'))
            plain.text[i] = byte < ' ' ? ' ' : '?';
    }
    struct json_object *value = run_tokener(parser, JSON_TOKENER_STRICT, plain.text, length);
    if (!value)
        return NULL;
    json_object_put(value);
    return run_tokener(parser, 0, text, length);
}

static struct json_object *tokenise(struct json_parser *parser, const char *text, size_t length,
                                    struct error *error)
{
    struct json_object *value = run_tokener(parser, JSON_TOKENER_STRICT, text, length);
    if (json_tokener_get_error(parser->tokener) == json_tokener_error_parse_string)
        value = read_beyond_ascii(parser, text, length);
    enum json_tokener_error cause = json_tokener_get_error(parser->tokener);
    size_t offset = json_tokener_get_parse_end(parser->tokener);
    if (json_object_is_type(value, json_type_object) || json_object_is_type(value, json_type_array))
        return value;
    json_object_put(value);
    if (cause == json_tokener_error_depth)
        error_write(error, "JSON is nested more deeply than the limit of %d levels",
                    JSON_DEPTH_LIMIT);
    else if (cause == json_tokener_success)
        error_write(error, "expected a JSON object");
    else if (cause == json_tokener_continue)
        error_write(error, "not valid JSON (it ends too early)");
    else
        error_write(error, "not valid JSON (%s, before \"%.*s\")", json_tokener_error_desc(cause),
                    (int)(length - offset < 20 ? length - offset : 20), text + offset);
    fail_at(parser, text, text + (offset < length || !length ? offset : length - 1));
    return NULL;
}

struct json_object *json_parse(struct json_parser *parser, const char *text, size_t length,
                               struct error *error)
{
    struct survey survey = {parser, text, text + length, text, text, 0};
    parser->error_line = 1;
    strbuf_set_length(&parser->widened, 0);
    if (length > INT_MAX / 2 || !utf8_is_valid(text, length)) {
        error_write(error,
                    length > INT_MAX / 2 ? "JSON is past the limit of 1 GiB" : "JSON is not UTF-8");
        return NULL;
    }
    if (!survey_text(&survey, error)) {
        fail_at(parser, text, survey.at);
        return NULL;
    }
    if (parser->widened.length) {
        strbuf_add_bytes(&parser->widened, survey.copied, (size_t)(survey.end - survey.copied));
        text = parser->widened.text;
        length = parser->widened.length;
    }
    struct json_object *value = tokenise(parser, text, length, error);
    if (!value || parser->allow_repeats || count_names(value) == survey.names)
        return value;
    json_object_put(value);
    report_duplicate(parser, text, text + length, error);
    return NULL;
}

void json_parser_release(struct json_parser *parser)
{
    if (parser->tokener)
        json_tokener_free(parser->tokener);
    parser->tokener = NULL;
    strbuf_release(&parser->widened);
}

struct json_object *json_get(struct json_object *object, const char *name)
{
    return json_object_is_type(object, json_type_object) ? json_object_object_get(object, name)
                                                         : NULL;
}

size_t json_length(struct json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

struct json_object *json_at(struct json_object *array, size_t index)
{
    return index < json_length(array) ? json_object_array_get_idx(array, index) : NULL;
}

struct lh_entry *json_first_member(struct json_object *object)
{
    return json_object_is_type(object, json_type_object) ? json_object_get_object(object)->head
                                                         : NULL;
}

bool json_get_number(struct json_object *value, double *number)
{
    enum json_type type = json_object_get_type(value);
    if (type != json_type_double && type != json_type_int)
        return false;
    *number = json_object_get_double(value);
    return isfinite(*number);
}

char *json_get_text(struct arena *arena, struct json_object *value)
{
    enum json_type type = json_object_get_type(value);
    if (type == json_type_null || type == json_type_array || type == json_type_object)
        return NULL;
    const char *text = json_object_get_string(value);
    if (!text)
        memory_exhausted();
    size_t length = strlen(text);
    if (type == json_type_string && length != (size_t)json_object_get_string_len(value))
        return NULL;
    if (type == json_type_double && text_ends_with(text, WIDENING))
        length -= strlen(WIDENING);
    return arena_bytes(arena, text, length);
}

struct pairs json_get_pairs(struct arena *arena, struct json_object *object)
{
    struct pairs pairs = {0};
    FOR_MEMBERS (member, object) {
        const char *text = json_get_text(arena, member_value(member));
        if (text)
            *list_add(arena, &pairs) = (struct pair){member_name(member), text};
    }
    return pairs;
}
