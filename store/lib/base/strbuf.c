#include "store/lib/base/strbuf.h"

enum { FIRST_CAPACITY = 64 };

char *strbuf_reserve(struct strbuf *buffer, size_t extra)
{
    if (extra > PTRDIFF_MAX / 2)
        memory_exhausted();
    size_t needed = buffer->length + extra + 1;
    if (!buffer->text || needed > buffer->capacity) {
        size_t grown = buffer->capacity + buffer->capacity / 2 + FIRST_CAPACITY;
        buffer->capacity = needed > grown ? needed : grown;
        buffer->text = memory_resize(buffer->text, buffer->capacity, 1);
        buffer->text[buffer->length] = '\0';
    }
    return buffer->text + buffer->length;
}

void strbuf_set_length(struct strbuf *buffer, size_t length)
{
    buffer->length = length;
    if (buffer->text)
        buffer->text[length] = '\0';
}

void strbuf_add(struct strbuf *buffer, const char *text)
{
    strbuf_add_bytes(buffer, text, strlen(text));
}

void strbuf_add_bytes(struct strbuf *buffer, const void *bytes, size_t size)
{
    char *end = strbuf_reserve(buffer, size);
    if (size)
        memcpy(end, bytes, size);
    strbuf_set_length(buffer, buffer->length + size);
}

void strbuf_add_char(struct strbuf *buffer, char character)
{
    if (!buffer->text || buffer->length + 2 > buffer->capacity)
        strbuf_reserve(buffer, 1);
    buffer->text[buffer->length++] = character;
    buffer->text[buffer->length] = '\0';
}

void strbuf_add_repeated(struct strbuf *buffer, char character, size_t count)
{
    memset(strbuf_reserve(buffer, count), character, count);
    strbuf_set_length(buffer, buffer->length + count);
}

void strbuf_add_replacing(struct strbuf *buffer, const char *text, const char *part, const char *by)
{
    for (const char *at; (at = strstr(text, part)); text = at + strlen(part))
        strbuf_format(buffer, "%.*s%s", (int)(at - text), text, by);
    strbuf_add(buffer, text);
}

void strbuf_format(struct strbuf *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    strbuf_vformat(buffer, format, arguments);
    va_end(arguments);
}

void strbuf_vformat(struct strbuf *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char *end = strbuf_reserve(buffer, 0);
    size_t room = buffer->capacity - buffer->length;
    int length = vsnprintf(end, room, format, arguments);
    if (length < 0)
        memory_exhausted();
    if ((size_t)length >= room)
        vsnprintf(strbuf_reserve(buffer, (size_t)length), (size_t)length + 1, format, again);
    va_end(again);
    buffer->length += (size_t)length;
}

void strbuf_add_shell_word(struct strbuf *buffer, const char *word)
{
    static const char harmless[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-";
    if (*word && !word[strspn(word, harmless)]) {
        strbuf_add(buffer, word);
        return;
    }
    strbuf_add_char(buffer, '\'');
    strbuf_add_replacing(buffer, word, "'", "'\\''");
    strbuf_add_char(buffer, '\'');
}

const char *strbuf_text(const struct strbuf *buffer)
{
    return buffer->text ? buffer->text : "";
}

char *strbuf_finish(struct strbuf *buffer, struct arena *arena)
{
    char *text = arena_bytes(arena, strbuf_text(buffer), buffer->length);
    strbuf_release(buffer);
    return text;
}

void strbuf_release(struct strbuf *buffer)
{
    free(buffer->text);
    *buffer = (struct strbuf){0};
}
