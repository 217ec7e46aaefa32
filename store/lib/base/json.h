/* JSON: read through json-c with its silent repairs turned into errors, and written to a strbuf. */
#ifndef PB_BASE_JSON_H
#define PB_BASE_JSON_H

#include <json-c/json_object.h>

#include "store/lib/base/error.h"
#include "store/lib/base/strbuf.h"

enum { JSON_DEPTH_LIMIT = 64 };

/* A zeroed parser is ready. It serves any number of documents, on one thread. */
struct json_parser {
    bool allow_non_finite; /* take the bare NaN and Infinity that other tools write */
    size_t error_line;     /* after a failure: where in the text, from 1 */
    struct json_tokener *tokener;
    struct strbuf widened;
};

/*
 * One object or array of valid UTF-8, with nothing after it. Refuses a name that stands twice or
 * holds \u0000, and keeps integers of any size. The caller owns the result: json_object_put().
 */
struct json_object *json_parse(struct json_parser *parser, const char *text, size_t length,
                               struct error *error);
void json_parser_release(struct json_parser *parser);

/* False unless the value is a finite number. */
bool json_get_number(struct json_object *value, double *number);
/* A string, or a number or boolean as it was typed. NULL for anything else, or text with a NUL. */
char *json_get_text(struct arena *arena, struct json_object *value);

/* Writers. Bytes that are no UTF-8 are read as Latin-1, so the result is always valid. */
void json_add_string(struct strbuf *out, const char *text);
void json_add_bytes(struct strbuf *out, const char *bytes, size_t size);
/* null for a value that is not finite. */
void json_add_number(struct strbuf *out, double value);
/* A comma, unless an object or array has only just opened. */
void json_add_separator(struct strbuf *out);
/* The separator, the name and its colon. */
void json_add_name(struct strbuf *out, const char *name);

#endif
