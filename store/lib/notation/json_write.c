/* The writing half of json.h. */
#include <math.h>

#include "store/lib/base/utf8.h"
#include "store/lib/notation/json.h"
#include "store/lib/notation/number.h"

static void add_escape(struct strbuf *out, char character)
{
    static const char plain[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    static const char hex[] = "0123456789abcdef";
    const char *known = character ? strchr(plain, character) : NULL;
    if (known)
        strbuf_add_bytes(out, (char[]){'\\', letters[known - plain]}, 2);
    else
        strbuf_add_bytes(
            out, (char[]){'\\', 'u', '0', '0', hex[character >> 4], hex[character & 15]}, 6);
}

static bool is_plain(char character)
{
    return character >= ' ' && character <= '~' && character != '"' && character != '\\';
}

void json_add_string(struct strbuf *out, const char *text)
{
    /* Names are short and plain, and the general way takes five times as long for them. */
    size_t length = 0;
    while (is_plain(text[length]))
        length++;
    if (!text[length]) {
        char *end = strbuf_reserve(out, length + 2);
        end[0] = end[length + 1] = '"';
        memcpy(end + 1, text, length);
        strbuf_set_length(out, out->length + length + 2);
        return;
    }
    strbuf_add_char(out, '"');
    json_add_escaped(out, text, strlen(text));
    strbuf_add_char(out, '"');
}

void json_add_escaped(struct strbuf *out, const char *bytes, size_t size)
{
    size_t start = 0;
    for (size_t at = 0; at < size; at++) {
        if ((unsigned char)bytes[at] >= ' ' && bytes[at] != '"' && bytes[at] != '\\')
            continue;
        utf8_add_repaired(out, bytes + start, at - start);
        add_escape(out, bytes[at]);
        start = at + 1;
    }
    if (size)
        utf8_add_repaired(out, bytes + start, size - start);
}

void json_add_number(struct strbuf *out, double value)
{
    if (!isfinite(value))
        strbuf_add(out, "null");
    else if (value == 0 && signbit(value))
        strbuf_add(out, "-0.0"); /* readers take -0 for an integer, and drop its sign */
    else
        strbuf_add_number(out, value);
}

void json_add_separator(struct strbuf *out)
{
    if (out->length && out->text[out->length - 1] != '{' && out->text[out->length - 1] != '[')
        strbuf_add_char(out, ',');
}

void json_add_name(struct strbuf *out, const char *name)
{
    json_add_separator(out);
    json_add_string(out, name);
    strbuf_add_char(out, ':');
}

void json_open(struct strbuf *out, const char *name, char bracket)
{
    if (name)
        json_add_name(out, name);
    else
        json_add_separator(out);
    strbuf_add_char(out, bracket);
}

void json_add_text_member(struct strbuf *out, const char *name, const char *text)
{
    if (!text)
        return;
    json_add_name(out, name);
    json_add_string(out, text);
}

void json_add_number_member(struct strbuf *out, const char *name, double value)
{
    json_add_name(out, name);
    json_add_number(out, value);
}

void json_add_true_member(struct strbuf *out, const char *name, bool value)
{
    if (!value)
        return;
    json_add_name(out, name);
    strbuf_add(out, "true");
}

void json_add_pairs_member(struct strbuf *out, const char *name, const struct pairs *pairs)
{
    if (!pairs->count)
        return;
    json_open(out, name, '{');
    FOR_EACH (pair, pairs)
        json_add_text_member(out, pair->name, pair->value);
    strbuf_add_char(out, '}');
}

void json_add_strings_member(struct strbuf *out, const char *name, const struct strings *strings)
{
    if (!strings->count)
        return;
    json_open(out, name, '[');
    for (size_t i = 0; i < strings->count; i++) {
        json_add_separator(out);
        json_add_string(out, strings->items[i]);
    }
    strbuf_add_char(out, ']');
}
