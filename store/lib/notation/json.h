/* JSON: read through json-c with its silent repairs turned into errors, and written to a strbuf. */
#ifndef PB_NOTATION_JSON_H
#define PB_NOTATION_JSON_H

#include <json-c/json_object.h>
#include <json-c/linkhash.h>

#include "store/lib/base/error.h"
#include "store/lib/base/strbuf.h"
#include "store/lib/base/text.h"

enum { JSON_DEPTH_LIMIT = 64 };

/* A zeroed parser is ready. It serves any number of documents, on one thread. */
struct json_parser {
    bool allow_non_finite; /* take the bare NaN and Infinity that other tools write */
    bool allow_repeats;    /* of a name that stands twice, take the last value */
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

/* These take any value, also NULL, and find nothing in one of another type. */
struct json_object *json_get(struct json_object *object, const char *name);
size_t json_length(struct json_object *array);
struct json_object *json_at(struct json_object *array, size_t index);
struct lh_entry *json_first_member(struct json_object *object);

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares the name */
#define FOR_MEMBERS(member, object)                                                                \
    for (struct lh_entry *member = json_first_member(object); member; member = member->next)
/* NOLINTEND(bugprone-macro-parentheses) */
#define member_name(member) ((const char *)lh_entry_k(member))
#define member_value(member) ((struct json_object *)lh_entry_v(member))

/* False unless the value is a finite number. */
bool json_get_number(struct json_object *value, double *number);
/* A string, or a number or boolean as it was typed. NULL for anything else, or text with a NUL. */
char *json_get_text(struct arena *arena, struct json_object *value);
/* The members that have such a text. The names are lent by the object. */
struct pairs json_get_pairs(struct arena *arena, struct json_object *object);

/* Writers. Bytes that are no UTF-8 are read as Latin-1, so the result is always valid. */
void json_add_string(struct strbuf *out, const char *text);
/* What json_add_string puts between its quotes. */
void json_add_escaped(struct strbuf *out, const char *bytes, size_t size);
/* null for a value that is not finite. */
void json_add_number(struct strbuf *out, double value);
/* A comma, unless an object or array has only just opened. */
void json_add_separator(struct strbuf *out);
/* The separator, the name and its colon. */
void json_add_name(struct strbuf *out, const char *name);

/* Whole members. One that is NULL, false or empty is left out. */
void json_add_text_member(struct strbuf *out, const char *name, const char *text);
void json_add_true_member(struct strbuf *out, const char *name, bool value);
void json_add_pairs_member(struct strbuf *out, const char *name, const struct pairs *pairs);
void json_add_strings_member(struct strbuf *out, const char *name, const struct strings *strings);
/* null for a value that is not finite. */
void json_add_number_member(struct strbuf *out, const char *name, double value);
/* The separator or the name, if there is one, and then `bracket`. */
void json_open(struct strbuf *out, const char *name, char bracket);

#endif
