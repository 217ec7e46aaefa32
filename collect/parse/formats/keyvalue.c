/* Lines of `name=value` or `name: value unit`. A name that is repeated counts as its median. */
#include <ctype.h>

#include "collect/parse/reading/figures.h"
#include "collect/parse/reading/reading.h"
#include "collect/parse/reading/repeats.h"

enum { NAME_LIMIT = 100, WORDS_LIMIT = 500, VALUES_LIMIT = 1000 * 1000 };

struct keyvalue {
    struct repeats values;
    size_t count;
};

static bool add(struct reading *reading, char *name, char *value, struct error *error)
{
    struct keyvalue *keyvalue = reading->state;
    const char *unit = heading_take_unit(name = text_trim(name));
    value = text_trim(value);
    if (*value && strchr(",;", value[strlen(value) - 1]))
        value[strlen(value) - 1] = '\0';
    struct figure figure = figure_read_output(value, decimal_sign_named(reading->options.decimal));
    bool is_unit = (isalpha((unsigned char)*figure.rest) || strchr("%/\xc2\xce", *figure.rest) ||
                    text_after(figure.rest, "1/")) &&
                   !strchr(figure.rest, ' ') &&
                   (!*figure.rest || figure.rest[-1] == ' ' || *figure.rest == '%' ||
                    unit_is_known(figure.rest));
    if (figure.kind < FIGURE_AMBIGUOUS || !is_unit || !*name || strlen(name) > NAME_LIMIT)
        return true;
    if (figure.kind == FIGURE_AMBIGUOUS)
        return error_set(
            error,
            "\"%.40s\" may have a decimal comma or a comma between thousands; say which with %s",
            value, reading_setting(reading, "decimal", "comma|point"));
    if (++keyvalue->count > VALUES_LIMIT)
        return error_set(error, "there are more values than the limit of %d", VALUES_LIMIT);
    if (!repeats_add(&reading->arena, &keyvalue->values,
                     meaning_in(name, *figure.rest ? figure.rest : unit), figure.value))
        reading_omit(reading, "values in a second unit, or past the first thousand names", name);
    return true;
}

static bool read_line(struct reading *reading, char *line, struct error *error)
{
    char *sign = strpbrk(line, "=:"), *words[WORDS_LIMIT], *first = strchr(line, '=');
    if (!sign)
        return true;
    if (!first || (first == sign && !strchr(first + 1, '=')) ||
        (first > line && first[-1] == ' ')) {
        sign = first ? first : sign;
        *sign = '\0';
        return add(reading, line, sign + 1, error);
    }
    size_t count = split_blanks(line, words, COUNT_OF(words), NULL);
    for (size_t i = 0; i < count; i++) {
        char *value = words[i], *name = strsep(&value, "=");
        if (value && i + 1 < count && unit_is_known(words[i + 1]))
            value = arena_format(&reading->scratch, "%s %s", value, words[++i]);
        if (value && !add(reading, name, value, error))
            return false;
    }
    return true;
}

static bool finish(struct reading *reading, struct error *error)
{
    (void)error;
    repeats_store(&reading->arena, &((struct keyvalue *)reading->state)->values,
                  &reading->run.results);
    return true;
}

const struct format keyvalue_format = {
    .name = "keyvalue",
    .signature = "^[A-Za-z_][\\w .()/-]*[=:] *[-+]?[\\d.,]+(?:e[-+]?\\d+)? ?[\\pL%/]*(?:$| \\w+=)",
    .is_generic = true,
    .matches_tables = true,
    .state_size = sizeof(struct keyvalue),
    .read_line = read_line,
    .finish = finish};
