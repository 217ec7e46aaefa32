#include "collect/run/capture.h"

#include "store/lib/base/text.h"

enum { TAIL_BYTES = 2000, TAIL_LINES = 10 };

/* A record is one line of at most 1 GiB, and a byte can take six there. */
#define KEEP_LIMIT (UINT64_C(80) * 1024 * 1024)

void capture_begin(struct capture *capture, uint64_t keep)
{
    capture->keep = keep < KEEP_LIMIT ? keep : KEEP_LIMIT;
    capture->seen = 0;
    strbuf_set_length(&capture->start, 0);
    strbuf_set_length(&capture->end, 0);
}

/* `start` has the first half of what is kept. `end` has at least the other half, and the tail. */
void capture_add(struct capture *capture, const char *bytes, size_t size)
{
    size_t half = capture->keep / 2, room = half - capture->start.length;
    size_t wanted = capture->keep - half > TAIL_BYTES ? capture->keep - half : TAIL_BYTES;
    struct strbuf *end = &capture->end;
    capture->seen += size;
    strbuf_add_bytes(&capture->start, bytes, size < room ? size : room);
    if (size >= wanted) {
        strbuf_set_length(end, 0);
        bytes += size - wanted;
        size = wanted;
    } else if (end->length + size > 2 * wanted) {
        memmove(end->text, end->text + end->length - wanted, wanted);
        strbuf_set_length(end, wanted);
    }
    strbuf_add_bytes(end, bytes, size);
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

struct output capture_output(const struct capture *capture, struct arena *arena)
{
    if (!capture->keep)
        return (struct output){0};
    const char *start = strbuf_text(&capture->start),
               *end = strbuf_text(&capture->end) + capture->end.length;
    size_t first = capture->start.length,
           second = (capture->seen < capture->keep ? capture->seen : capture->keep) - first;
    /* A cut through a character would make the whole stream binary. */
    for (int i = 0; capture->seen > capture->keep && i < 4; i++) {
        second -= second && continues_character(*(end - second));
        first -= first && (start[first - 1] & 0x80) &&
                 (first == capture->start.length || continues_character(start[first]));
    }
    char *bytes = arena_new(arena, first + second + 1, 1);
    memcpy(bytes, start, first);
    memcpy(bytes + first, end - second, second);
    uint64_t cut = capture->seen - first - second;
    return (struct output){bytes, first + second, cut ? first : 0, cut};
}

char *capture_tail(const struct capture *capture, struct arena *arena)
{
    size_t size = capture->end.length < TAIL_BYTES ? capture->end.length : TAIL_BYTES;
    char *text = arena_bytes(arena, strbuf_text(&capture->end) + capture->end.length - size, size);
    size = text_strip_escapes(text, size);
    for (size_t i = 0; i < size; i++)
        text[i] = text[i] && text[i] != '\r' && text[i] != '\t' ? text[i] : ' ';
    text = text_trim(text);
    char *start = text + strlen(text);
    for (int lines = 0; start > text && (lines += start[-1] == '\n') < TAIL_LINES;)
        start--;
    return start;
}

void capture_release(struct capture *capture)
{
    strbuf_release(&capture->start);
    strbuf_release(&capture->end);
}
