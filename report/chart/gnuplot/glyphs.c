#include "report/chart/gnuplot/glyphs.h"

#include <stdlib.h>

#include "store/lib/base/utf8.h"
#include "store/lib/system/child.h"

/* Latin-1, and the arrows and the ellipsis that the layout adds. */
static bool is_in_any_font(uint32_t code_point)
{
    return code_point < 0x100 || (code_point >= 0x2190 && code_point <= 0x2193) ||
           code_point == 0x2026;
}

/* The characters of all fonts, as in "20-7e a0 "; or NULL. fc-list comes with gnuplot's Pango. */
static const char *installed_ranges(struct arena *arena)
{
    struct child list = {.words = STRINGS("fc-list", "--format", "%{charset} ")};
    SCOPED(strbuf) printed = {0}, said = {0};
    struct error error;
    if (!child_run(&list, NULL, &printed, &said, &error) || list.status)
        return NULL;
    return arena_text(arena, strbuf_text(&printed));
}

static bool ranges_hold(const char *ranges, uint32_t code_point)
{
    for (char *end;; ranges = end) {
        unsigned long first = strtoul(ranges, &end, 16), last = first;
        if (end == ranges)
            return false;
        if (*end == '-')
            last = strtoul(end + 1, &end, 16);
        if (first <= code_point && code_point <= last)
            return true;
    }
}

const char *glyphs_replace_missing(struct arena *arena, const char *text, struct strings *missing)
{
    SCOPED(strbuf) shown = {0};
    const char *ranges = NULL;
    for (size_t at = 0, size = strlen(text), step; at < size; at += step) {
        uint32_t code_point = 0;
        step = utf8_decode(text + at, size - at, &code_point);
        step += !step;
        if (!is_in_any_font(code_point) && !ranges && !(ranges = installed_ranges(arena)))
            return text;
        if (is_in_any_font(code_point) || ranges_hold(ranges, code_point)) {
            strbuf_add_bytes(&shown, text + at, step);
            continue;
        }
        strbuf_add_char(&shown, '?');
        strings_add_once(arena, missing, arena_bytes(arena, text + at, step));
    }
    return arena_text(arena, strbuf_text(&shown));
}
