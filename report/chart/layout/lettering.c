#include "report/chart/layout/lettering.h"

#include <ctype.h>
#include <math.h>

#include "store/lib/base/names.h"
#include "store/lib/base/text.h"
#include "store/lib/base/utf8.h"

#define ELLIPSIS "…"
#define JOINERS " -_/:,"

struct lettering lettering_small(const struct lettering *lettering)
{
    struct lettering small = *lettering;
    small.size *= lettering->cell ? 1 : SMALL_TEXT;
    small.line *= lettering->cell ? 1 : SMALL_TEXT;
    return small;
}

const char *text_visible(struct arena *arena, const char *text)
{
    struct strbuf visible = {0};
    if (!text || !*text)
        return NULL;
    utf8_add_visible(&visible, text);
    return strbuf_finish(&visible, arena);
}

size_t line_count(const char *text)
{
    size_t count = text && *text;
    for (; text && (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

/* As a share of the font's size, in the wider of Helvetica and DejaVu Sans as it is drawn here. */
static double ascii_width(char character)
{
    if (strchr("iljIJ.,:;'|/\\ ", character))
        return 0.28;
    if (strchr("ftr()[]-!", character))
        return 0.35;
    if (strchr("mwMW%@=+<>#~^", character))
        return 0.83;
    if (strchr("cksvxyz_", character))
        return 0.5;
    return isupper((unsigned char)character) ? 0.68 : 0.556;
}

static size_t character_size(const char *text)
{
    size_t size = 1;
    while ((text[size] & 0xc0) == 0x80 && size < 4)
        size++;
    return size;
}

static double character_width(const struct lettering *lettering, const char *text)
{
    char own[5] = {0};
    if (!(*text & 0x80))
        return lettering->cell ? lettering->cell : ascii_width(*text) * lettering->size;
    memcpy(own, text, character_size(text));
    if (!lettering->cell && text_equal(own, ELLIPSIS))
        return 1.3 * lettering->size; /* as LaTeX sets it */
    double columns = (double)utf8_width(own);
    return lettering->cell ? columns * lettering->cell : fmin(columns * 0.75, 1) * lettering->size;
}

double text_width(const struct lettering *lettering, const char *text)
{
    double widest = 0, width = 0;
    for (; text && *text; text += character_size(text)) {
        width = *text == '\n' ? 0 : width + character_width(lettering, text);
        widest = fmax(widest, width);
    }
    return widest;
}

const char *text_wrapped(struct arena *arena, const struct lettering *lettering, const char *text,
                         double room)
{
    struct strbuf out = {0};
    size_t line = 0, space = 0;
    for (; *text; text += character_size(text)) {
        double width = text_width(lettering, strbuf_text(&out) + line);
        if (*text != ' ' && out.length > line && width + character_width(lettering, text) > room) {
            if (space <= line) {
                space = out.length;
                strbuf_add_char(&out, ' ');
            }
            out.text[space] = '\n';
            line = space + 1;
        }
        space = *text == ' ' ? out.length : space;
        strbuf_add_bytes(&out, text, character_size(text));
    }
    return strbuf_finish(&out, arena);
}

/* The narrowest way to break it at one of these signs, of which a space vanishes. */
static const char *broken_at(struct arena *arena, const struct lettering *lettering,
                             const char *text, const char *signs)
{
    const char *best = text;
    for (const char *sign = strpbrk(text, signs); sign && sign[1];
         sign = strpbrk(sign + 1, signs)) {
        int kept = (int)(sign - text) + (*sign != ' ');
        const char *broken = arena_format(arena, "%.*s\n%s", kept, text, sign + 1);
        if (text_width(lettering, broken) < text_width(lettering, best))
            best = broken;
    }
    return best;
}

const char *text_on_two_lines(struct arena *arena, const struct lettering *lettering,
                              const char *text, double room)
{
    return text_width(lettering, text) <= room ? text : broken_at(arena, lettering, text, " ");
}

const char *name_on_two_lines(struct arena *arena, const struct lettering *lettering,
                              const char *name, double room)
{
    return text_width(lettering, name) <= room ? name : broken_at(arena, lettering, name, JOINERS);
}

/* Keeps as much of its start as fits this share of the room, and fills the rest with its end. */
static const char *shortened(struct arena *arena, const struct lettering *lettering,
                             const char *name, double room, double share)
{
    if (text_width(lettering, name) <= room)
        return name;
    room -= text_width(lettering, ELLIPSIS);
    const char *cut = name, *rest;
    double kept = 0;
    for (; *cut && kept + character_width(lettering, cut) <= room * share;
         cut += character_size(cut))
        kept += character_width(lettering, cut);
    double left = text_width(lettering, cut);
    for (rest = cut; *rest && kept + left > room; rest += character_size(rest))
        left -= character_width(lettering, rest);
    return arena_format(arena, "%.*s" ELLIPSIS "%s", (int)(cut - name), name, rest);
}

/* Keeps the whole words at its start that fit, or else what fits of the first. */
static const char *first_words(struct arena *arena, const struct lettering *lettering,
                               const char *name, double room)
{
    const char *start = shortened(arena, lettering, name, room, 1);
    if (start == name)
        return name;
    size_t fitting = (size_t)(strstr(start, ELLIPSIS) - start), length = fitting;
    while (length && !strchr(JOINERS, name[length]))
        length--;
    return arena_format(arena, "%.*s" ELLIPSIS, (int)(length > 2 ? length : fitting), name);
}

static size_t count_distinct(const struct strings *names)
{
    SCOPED(names) seen = {0};
    FOR_EACH (name, names)
        names_add(&seen, *name);
    return seen.count;
}

/* The last resort, for names that differ only in their middle. */
static const char *numbered(struct arena *arena, const struct lettering *lettering,
                            const char *name, double room, size_t number)
{
    if (text_width(lettering, name) <= room)
        return name;
    const char *tag = arena_format(arena, "(%zu)", number);
    const char *start = shortened(arena, lettering, name, room - text_width(lettering, tag), 1);
    return arena_format(arena, "%s%s", start, tag);
}

enum shortening { FIRST_WORDS, BOTH_ENDS, START, END, NUMBERED };

static const char *shortened_by(enum shortening way, struct arena *arena,
                                const struct lettering *lettering, const struct strings *names,
                                size_t index, double room)
{
    static const double shares_of_start[] = {[BOTH_ENDS] = 0.5, [START] = 1, [END] = 0};
    const char *name = names->items[index];
    if (way == FIRST_WORDS)
        return first_words(arena, lettering, name, room);
    if (way == NUMBERED)
        return numbered(arena, lettering, name, room, index + 1);
    return shortened(arena, lettering, name, room, shares_of_start[way]);
}

void names_shorten(struct arena *arena, const struct lettering *lettering, struct strings *names,
                   double room, struct strings *explanations)
{
    size_t distinct = count_distinct(names);
    struct strings tried = {0};
    for (enum shortening way = FIRST_WORDS; way <= NUMBERED && count_distinct(&tried) < distinct;
         way++) {
        tried.count = 0;
        for (size_t i = 0; i < names->count; i++)
            strings_add(arena, &tried, shortened_by(way, arena, lettering, names, i, room));
    }
    for (size_t i = 0; i < tried.count; i++)
        if (tried.items[i] != names->items[i])
            strings_add_once(arena, explanations,
                             arena_format(arena, "%s is %s.", tried.items[i], names->items[i]));
    *names = tried;
}
