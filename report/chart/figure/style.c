#include "report/chart/figure/style.h"

#include "store/lib/notation/color.h"
#include "store/lib/notation/number.h"
#include "store/lib/system/guard.h"
#include "store/lib/system/lines.h"

enum { STYLE_SIZE_LIMIT = 64 * 1024, LARGEST_NUMBER = 1200, LARGEST_INCHES = 100 };

static const char paper[] = {
#include "data/styles/paper.inc"
    '\0'};
static const char slides[] = {
#include "data/styles/slides.inc"
    '\0'};

static bool is_color(const char *word)
{
    uint32_t rgb;
    return color_parse(word, &rgb);
}

static bool is_point_type(const char *word)
{
    int64_t type;
    return integer_parse(word, &type);
}

static bool is_hatch(const char *word)
{
    bool repeats = !word[1] || (word[1] == word[0] && !word[2]);
    return text_equal(word, "none") || (strchr("/\\x-|+", *word) && repeats);
}

static bool read_list(struct arena *arena, char *value, bool (*is_valid)(const char *word),
                      const char *what, struct strings *list, struct error *error)
{
    *list = (struct strings){0};
    for (const char *word; (word = strsep(&value, " \t"));) {
        if (*word && !is_valid(word))
            return error_set(error, "\"%s\" is no %s", word, what);
        if (*word)
            strings_add(arena, list, word);
    }
    return list->count || error_set(error, "the list is empty");
}

static bool read_setting(struct arena *arena, char *line, struct style *style, struct error *error)
{
    static const char *const names[] = {
        "font_size",      "line_width", "point_size", "panel_width", "panel_height", "widest",
        "png_resolution", "font",       "palette",    "markers",     "hatches"};
    double *const numbers[] = {&style->font_size,     &style->line_width,   &style->point_size,
                               &style->panel_width,   &style->panel_height, &style->widest,
                               &style->png_resolution};
    const char *name = text_trim(strsep(&line, "="));
    if (!*name || *name == '#')
        return true;
    char *value = line ? text_trim(line) : NULL;
    for (size_t i = 0; value && i < COUNT_OF(numbers); i++)
        if (text_equal(name, names[i]))
            return (number_parse(value, numbers[i]) && *numbers[i] > 0 &&
                    *numbers[i] <= LARGEST_NUMBER) ||
                   error_set(error, "%s must be a number above 0", name);
    if (value && text_equal(name, "font"))
        return (style->font = value);
    if (value && text_equal(name, "palette"))
        return read_list(arena, value, is_color, "colour", &style->palette, error);
    if (value && text_equal(name, "markers"))
        return read_list(arena, value, is_point_type, "point type", &style->markers, error);
    if (value && text_equal(name, "hatches"))
        return read_list(arena, value, is_hatch,
                         "hatch; write none, or one of / \\ x - | + once or twice", &style->hatches,
                         error);
    error_write(error, "expected NAME = VALUE, not \"%.60s\"", name);
    error_list(error, "the names are", names, COUNT_OF(names));
    return false;
}

static bool read_text(struct arena *arena, const char *text, const char *name, struct style *style,
                      struct error *error)
{
    char *rest = arena_text(arena, text);
    for (size_t number = 1; rest; number++)
        if (!read_setting(arena, strsep(&rest, "\n"), style, error))
            return error_prefix(error, "%s:%zu: ", name, number);
    return true;
}

static const char *read_length(const char *text, double *length, bool *in_cm)
{
    text += number_scan(text, length);
    *in_cm = text_after(text, "cm");
    return text + (*in_cm || text_after(text, "in") ? 2 : 0);
}

static bool read_size(const char *size, struct style *style, struct error *error)
{
    bool width_in_cm, height_in_cm = false;
    const char *rest = read_length(size, &style->width, &width_in_cm);
    bool has_height = *rest == 'x' || *rest == ',', has_own_unit = rest > size && rest[-1] > '9';
    rest = has_height ? read_length(rest + 1, &style->height, &height_in_cm) : rest;
    style->width /= (has_own_unit ? width_in_cm : height_in_cm) ? 2.54 : 1;
    style->height /= height_in_cm ? 2.54 : 1;
    return (!*rest && style->width >= 1 && style->width <= LARGEST_INCHES &&
            (!has_height || (style->height >= 0.75 && style->height <= LARGEST_INCHES))) ||
           error_set(error,
                     "--size %s: write a width, or a width and a height, from 1 to 100 inches, "
                     "like 3.3x2in or 12x8cm",
                     size);
}

bool style_load(struct arena *arena, const char *name, const char *size, struct style *style,
                struct error *error)
{
    SCOPED(strbuf) text = {0};
    *style = (struct style){0};
    bool built_in = text_equal(name, "paper") || text_equal(name, "slides");
    if (!built_in)
        guard_input(name);
    bool done = read_text(arena, paper, "paper", style, error) &&
                (built_in || file_read_text(name, STYLE_SIZE_LIMIT, &text, error) ||
                 error_append(error, "; --style takes paper, slides or a file")) &&
                read_text(arena, text_equal(name, "slides") ? slides : strbuf_text(&text), name,
                          style, error) &&
                (!size || read_size(size, style, error));
    return done;
}
