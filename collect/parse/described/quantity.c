#include "collect/parse/described/quantity.h"

#include <ctype.h>
#include <math.h>

static const char *meant_unit(const struct notation *notation, const char *printed)
{
    const char *meant = printed ? pairs_get(notation->units, printed) : NULL;
    const char *unit = meant ? meant : printed;
    return unit && *unit ? unit : NULL;
}

/* Goes on after the first number of 1:02:03 or 1m2.5s. */
static struct figure read_clock(struct figure figure, enum decimal_sign decimal)
{
    while (figure.kind == FIGURE_NUMBER && *figure.rest && strchr(":m", *figure.rest) &&
           isdigit((unsigned char)figure.rest[1])) {
        double minutes = figure.value;
        /* Seconds have no thousands, so a comma is the decimal sign. */
        figure =
            figure_read_output(figure.rest + 1, strchr(figure.rest, ',') ? DECIMAL_COMMA : decimal);
        figure.value += minutes * 60;
        figure.rest = *figure.rest ? figure.rest : "s";
    }
    return figure;
}

/* Takes k, M or G into the value, unless the format gives them another meaning. */
static void take_multiplier(const struct notation *notation, struct figure *figure)
{
    static const char *const letters[] = {"k", "M", "G"};
    size_t at = word_place(figure->rest, letters, COUNT_OF(letters));
    if (at == COUNT_OF(letters) || text_equal(figure->rest, "m") || text_equal(figure->rest, "g") ||
        pairs_have(notation->units, figure->rest))
        return;
    struct conversion thousands = {.times = pow(1000, (double)at + 1), .per = 1};
    figure->value = conversion_apply(&thousands, figure->value);
    figure->rest = "";
}

static bool read_figure(const struct notation *notation, const struct finding *finding,
                        struct figure *figure, struct error *error)
{
    *figure = (struct figure){.kind = FIGURE_NUMBER, .rest = ""};
    if (json_get_number(finding->json, &figure->value))
        return true;
    if (!finding->text && finding->json)
        return error_set(error, "it is a list or an object; end its path in [*] for all values");
    char *text =
        text_trim(arena_text(&notation->reading->scratch, finding->text ? finding->text : ""));
    if (*text && strchr(",;", text[strlen(text) - 1]))
        text[strlen(text) - 1] = '\0';
    *figure = read_clock(figure_read_output(text, notation->decimal), notation->decimal);
    if (figure->kind == FIGURE_AMBIGUOUS)
        return error_set(
            error,
            "\"%.40s\" may have a decimal comma or a comma between thousands; say which with %s",
            text, reading_setting(notation->reading, "decimal", "comma|point"));
    if (figure->kind == FIGURE_ABSENT)
        return true;
    unsigned char next = (unsigned char)*figure->rest;
    bool has_unit =
        isalpha(next) || next >= 0x80 || strchr("%/", next) || text_after(figure->rest, "1/");
    if (figure->kind == FIGURE_NONE || !has_unit)
        return error_set(error, "\"%.80s\" is no number", text);
    take_multiplier(notation, figure);
    return true;
}

bool quantity_read(const struct notation *notation, const struct finding *finding,
                   struct quantity *quantity, struct error *error)
{
    struct figure figure;
    *quantity = (struct quantity){.value = NAN};
    if (!read_figure(notation, finding, &figure, error))
        return false;
    if (figure.kind == FIGURE_ABSENT)
        return true;
    const char *printed = meant_unit(notation, *figure.rest ? figure.rest : finding->unit);
    const char *usual = meant_unit(notation, notation->usual_unit);
    struct conversion conversion = unit_conversion(printed ? printed : usual);
    if (printed && usual && !text_equal(conversion.base, unit_conversion(usual).base))
        return error_set(error,
                         "it is printed in \"%.40s\", which does not convert to %.40s; units can "
                         "say what that means",
                         printed, usual);
    *quantity = (struct quantity){.value = conversion_apply(&conversion, figure.value),
                                  .unit = conversion.base,
                                  .is_converted = conversion_scales(conversion)};
    return true;
}
