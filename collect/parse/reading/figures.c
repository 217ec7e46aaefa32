#include "collect/parse/reading/figures.h"

#include <ctype.h>
#include <strings.h>

#include "store/lib/notation/number.h"

#define DIGITS "0123456789"

enum { FIGURE_LENGTH_LIMIT = 400 };

enum decimal_sign decimal_sign_named(const char *name)
{
    return text_equal(name, "comma")   ? DECIMAL_COMMA
           : text_equal(name, "point") ? DECIMAL_POINT
                                       : DECIMAL_UNKNOWN;
}

size_t word_place(const char *text, const char *const *words, size_t count)
{
    size_t at = 0;
    while (at < count && strcasecmp(text, words[at]) != 0)
        at++;
    return at;
}

static bool says_absent(const char *text)
{
    static const char *const words[] = {"",     "-",   "--",   "–",       "—",    "?",
                                        "na",   "n/a", "#n/a", "nan",     "-nan", "null",
                                        "none", "inf", "-inf", "infinity"};
    return WORD_IS_AMONG(text, words) ||
           (*text == '[' && text_ends_with(text, "]") && !strpbrk(text, DIGITS)) ||
           text_after(text, "<not ");
}

/* The length of a mark between thousands, if one stands here before just three digits. */
static size_t group_mark(const char *text, char other_sign)
{
    const char *const marks[] = {
        (char[]){other_sign, '\0'}, " ", "'", "_", "\u00a0", "\u202f", "\u2009", "’"};
    for (size_t i = 0; *text && i < COUNT_OF(marks); i++) {
        const char *after = text_after(text, marks[i]);
        if (after && strspn(after, DIGITS) == 3)
            return strlen(marks[i]);
    }
    return 0;
}

/* Returns the bytes read, or 0. */
static size_t read_with(const char *text, char sign, double *value)
{
    char plain[FIGURE_LENGTH_LIMIT + 1];
    const char *at =
        text_after(text, "−") ? text_after(text, "−") : text + (*text == '-' || *text == '+');
    size_t length = 0, lead = strspn(at, DIGITS), mark;
    plain[length++] = at > text && *text != '+' ? '-' : '+';
    for (bool groups = lead >= 1 && lead <= 3 && *at != '0';; at += mark) {
        while (isdigit((unsigned char)*at) && length < FIGURE_LENGTH_LIMIT)
            plain[length++] = *at++;
        if (!groups || length == FIGURE_LENGTH_LIMIT ||
            !(mark = group_mark(at, sign == '.' ? ',' : '.')))
            break;
    }
    size_t whole = length;
    for (const char *rest = at;
         *rest && length < FIGURE_LENGTH_LIMIT && (*rest == sign || strchr(DIGITS "eE+-", *rest));
         rest++)
        plain[length++] = *rest == sign ? '.' : *rest;
    plain[length] = '\0';
    size_t read = number_scan(plain, value);
    at += read >= whole ? read - whole : 0;
    bool goes_on = isdigit((unsigned char)*at) ||
                   ((*at == '.' || *at == ',') && isdigit((unsigned char)at[1]));
    return read && !goes_on ? (size_t)(at - text) : 0;
}

static struct figure no_figure(const char *text)
{
    return (struct figure){.kind = says_absent(text) ? FIGURE_ABSENT : FIGURE_NONE, .rest = text};
}

struct figure figure_read(const char *text, enum decimal_sign sign)
{
    struct figure figure = {FIGURE_NUMBER, .rest = ""};
    text = text ? text : "";
    if (sign == DECIMAL_POINT && number_parse(text, &figure.value))
        return figure;
    if (isalpha((unsigned char)*text))
        return no_figure(text);
    double with_comma = 0;
    size_t point = sign == DECIMAL_COMMA ? 0 : read_with(text, '.', &figure.value);
    size_t comma = sign == DECIMAL_POINT ? 0 : read_with(text, ',', &with_comma);
    /* In "5, 6" the comma ends the number. */
    comma -= comma && text[comma - 1] == ',';
    point -= point && text[point - 1] == '.';
    if (!point && !comma)
        return no_figure(text);
    if (point == comma && figure.value != with_comma)
        figure.kind = FIGURE_AMBIGUOUS;
    else if (point != comma && sign == DECIMAL_UNKNOWN)
        figure.sign = point > comma ? DECIMAL_POINT : DECIMAL_COMMA;
    figure.value = comma > point ? with_comma : figure.value;
    figure.rest = text + (point > comma ? point : comma);
    figure.rest += strspn(figure.rest, " \t");
    return figure;
}

struct figure figure_read_output(const char *text, enum decimal_sign sign)
{
    /* Without a comma, only "1.234.567" needs a second reading. */
    const char *point = text && !sign ? strchr(text, '.') : NULL;
    if (text && !sign && !strchr(text, ',') && !(point && strchr(point + 1, '.')))
        sign = DECIMAL_POINT;
    struct figure figure = figure_read(text, sign);
    if (figure.kind == FIGURE_AMBIGUOUS && memchr(text, '.', (size_t)(figure.rest - text)))
        figure.kind = FIGURE_NUMBER;
    return figure;
}

char *spaces_made_plain(char *text)
{
    static const char no_break_space[] = "\u00a0";
    char *kept = strstr(text, no_break_space);
    if (!kept)
        return text;
    for (const char *at = kept; *at;) {
        const char *rest = text_after(at, no_break_space);
        *kept++ = rest ? ' ' : *at;
        at = rest ? rest : at + 1;
    }
    *kept = '\0';
    return text;
}

size_t split_blanks(char *line, char **words, size_t most, bool *is_whole)
{
    size_t count = 0;
    for (char *rest, *word; (word = strtok_r(count ? NULL : line, " \t", &rest)); count++)
        if (count < most)
            words[count] = word;
    if (is_whole)
        *is_whole = count <= most;
    return MIN(count, most);
}

char *heading_take_unit(char *heading)
{
    /* As East Asian keyboards type them. */
    char *wide = text_ends_with(heading, "）") ? strstr(heading, "（") : NULL;
    if (wide) {
        memcpy(wide + strlen(wide) - strlen("）"), ")", sizeof ")");
        memset(wide, ' ', strlen("（"));
        *wide = '(';
    }
    char *open = text_ends_with(heading, ")")   ? strrchr(heading, '(')
                 : text_ends_with(heading, "]") ? strrchr(heading, '[')
                                                : NULL;
    if (!open || open == heading)
        return NULL;
    open[strlen(open) - 1] = '\0';
    *open = '\0';
    text_trim(heading);
    return text_trim(open + 1);
}

char *name_simplified(char *name)
{
    char *end = name;
    for (const char *at = name; *at; at++) {
        if (isalnum((unsigned char)*at) || (*at & 0x80))
            *end++ = (char)tolower((unsigned char)*at);
        else if (end > name && end[-1] != '_')
            *end++ = '_';
    }
    end[end > name && end[-1] == '_' ? -1 : 0] = '\0';
    return name;
}
