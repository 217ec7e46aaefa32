/* Lines of `name=value` or `name: value unit`. */
#include <ctype.h>

#include "collect/parse/formats/generic/blocks.h"
#include "collect/parse/formats/generic/guessing.h"
#include "collect/parse/reading/figures.h"
#include "collect/parse/text/naming.h"

enum { NAME_LIMIT = 100, WORDS_LIMIT = 500, VALUES_LIMIT = 1000 * 1000 };

struct keyvalue {
    struct blocks blocks;
    struct known_names known;
    size_t values, outcomes;
    bool has_several; /* pairs in this line */

    /* To judge whether this is the text's format at all. */
    size_t lines_read, lines_unread;
    bool line_is_read, has_complex_value;
    const char *unread;
    size_t unread_line;
};

static bool is_unit(const char *name, const char *rest)
{
    if (!*rest || *rest == '%')
        return !strchr(rest, ' ');
    if (TEXT_IS_ONE_OF(rest, "k", "K", "M", "G") && name_is_per_second(name))
        return true;
    bool starts_well =
        isalpha((unsigned char)*rest) || strchr("/\xc2\xce", *rest) || text_after(rest, "1/");
    return starts_well && !strchr(rest, ' ') && (rest[-1] == ' ' || unit_is_known(rest));
}

static void add_text(struct reading *reading, const char *name, const char *value,
                     const struct figure *figure)
{
    struct keyvalue *keyvalue = reading->state;
    struct name_traits traits = traits_of(reading, &keyvalue->known, name);
    bool may_be_setting = text_may_be_setting(traits, name, value);
    bool is_measured = traits.has_meaning && !traits.is_key;
    bool has_lost_number = figure->kind >= FIGURE_AMBIGUOUS &&
                           (is_measured || isblank((unsigned char)figure->rest[-1]));
    if (may_be_setting && has_lost_number) {
        keyvalue->has_complex_value = true;
        return;
    }
    keyvalue->line_is_read = true;
    if (is_measured)
        reading_omit(reading, "measurements that are no numbers", name);
    else if (may_be_setting && figure->kind != FIGURE_ABSENT && strlen(value) <= NAME_LIMIT)
        blocks_add_text(reading, &keyvalue->blocks, name, value);
}

/* A line "error: ..." is as likely to be a log's, so only a pair among others counts. */
static bool add_outcome(struct reading *reading, const char *name, const char *value)
{
    struct keyvalue *keyvalue = reading->state;
    enum outcome_field field = traits_of(reading, &keyvalue->known, name).outcome;
    enum status status;
    if (!outcome_in_field(field, value, &status))
        return false;
    if (field == OUTCOME_MESSAGE && !keyvalue->has_several) {
        if (status != STATUS_OK)
            reading_warn(reading, "a line reports an error, but the values count as good", value);
        return false;
    }
    keyvalue->line_is_read = true;
    blocks_add_outcome(reading, &keyvalue->blocks, name, value, status, keyvalue->has_several);
    return true;
}

static bool add(struct reading *reading, char *name, char *value, struct error *error)
{
    struct keyvalue *keyvalue = reading->state;
    name = text_trim(name);
    value = text_trim(value);
    const char *unit = heading_take_unit(name);
    if (*value && strchr(",;", value[strlen(value) - 1]))
        value[strlen(value) - 1] = '\0';
    if (!*name || strlen(name) > NAME_LIMIT)
        return true;
    struct figure figure = figure_read_output(value, decimal_sign_named(reading->options.decimal));
    bool is_outcome = add_outcome(reading, name, value);
    bool is_number = figure.kind >= FIGURE_AMBIGUOUS && is_unit(name, figure.rest);
    keyvalue->values += is_number;
    keyvalue->outcomes += is_outcome;
    if (MAX(keyvalue->values, keyvalue->outcomes) > VALUES_LIMIT)
        return error_set(error, "there are more values than the limit of %d", VALUES_LIMIT);
    if (!is_number) {
        if (!is_outcome)
            add_text(reading, name, value, &figure);
        return true;
    }
    if (figure.kind == FIGURE_AMBIGUOUS)
        return error_set(
            error,
            "\"%.40s\" may have a decimal comma or a comma between thousands; say which with %s",
            value, reading_setting(reading, "decimal", "comma|point"));
    keyvalue->line_is_read = true;
    struct meaning meaning = guess_meaning(reading, name, *figure.rest ? figure.rest : unit);
    if (!blocks_add_number(reading, &keyvalue->blocks, meaning, figure.value, value))
        reading_omit(reading, "values in a second unit, or past the first thousand names", name);
    return true;
}

/* "Reads:", "[reads]" or "== Reads ==". NULL for another line, and for "Run 2:". */
static const char *heading_in(struct arena *arena, const char *line)
{
    const char *start = line + strspn(line, "[=#*- ");
    size_t length = strcspn(start, ":=]");
    char *heading = text_trim(arena_bytes(arena, start, length));
    bool is_marked = start > line || start[length] == ':';
    if (!is_marked || start[length + strspn(start + length, ":=] ")] || length > NAME_LIMIT)
        return NULL;
    char *word = arena_bytes(arena, heading, strcspn(heading, " #"));
    return *heading && name_role(word) != NAME_OF_COUNTER ? heading : NULL;
}

static bool read_pairs(struct reading *reading, char *line, struct error *error)
{
    struct keyvalue *keyvalue = reading->state;
    char *sign = strpbrk(line, "=:"), *words[WORDS_LIMIT], *first = strchr(line, '=');
    keyvalue->has_several = false;
    if (!sign)
        return true;
    if (!first || (first == sign && !strchr(first + 1, '=')) ||
        (first > line && first[-1] == ' ')) {
        sign = first ? first : sign;
        *sign = '\0';
        return add(reading, line, sign + 1, error);
    }
    size_t count = split_blanks(line, words, COUNT_OF(words), NULL);
    keyvalue->has_several = true;
    /* In "sort: n=8 t=2", the first word says what the line is about. */
    if (count && text_ends_with(words[0], ":") && !strchr(words[0], '=')) {
        words[0][strlen(words[0]) - 1] = '\0';
        if (text_may_be_setting(traits_of(reading, &keyvalue->known, words[0]), words[0], words[0]))
            blocks_add_text(reading, reading->state, "section", words[0]);
    }
    for (size_t i = 0; i < count; i++) {
        char *value = words[i], *name = strsep(&value, "=");
        if (value && i + 1 < count && !strchr(words[i + 1], '=') && unit_is_known(words[i + 1]))
            value = arena_format(&reading->scratch, "%s %s", value, words[++i]);
        if (value && !add(reading, name, value, error))
            return false;
    }
    return true;
}

static void note_unread(struct reading *reading, const char *line, bool is_worse)
{
    struct keyvalue *keyvalue = reading->state;
    reading_omit(reading, "lines with numbers in another form than `name: value unit`", line);
    if (!keyvalue->lines_unread++ || is_worse) {
        keyvalue->unread = arena_format(&reading->arena, "%.80s", line);
        keyvalue->unread_line = reading->line_number;
    }
}

static bool read_line(struct reading *reading, char *line, struct error *error)
{
    struct keyvalue *keyvalue = reading->state;
    line = text_trim(line);
    const char *heading = heading_in(&reading->scratch, line);
    if (heading) {
        blocks_add_text(reading, &keyvalue->blocks, "section", heading);
        return true;
    }
    bool had_complex_value = keyvalue->has_complex_value;
    keyvalue->line_is_read = false;
    if (!read_pairs(reading, arena_text(&reading->scratch, line), error))
        return false;
    keyvalue->lines_read += keyvalue->line_is_read;
    bool is_first_complex = keyvalue->has_complex_value && !had_complex_value;
    if (is_first_complex || (!keyvalue->line_is_read && strpbrk(line, "0123456789")))
        note_unread(reading, line, is_first_complex);
    return true;
}

static bool finish(struct reading *reading, struct error *error)
{
    const struct keyvalue *keyvalue = reading->state;
    bool is_half_read =
        keyvalue->has_complex_value || keyvalue->lines_unread > keyvalue->lines_read;
    if (reading->is_guessed && is_half_read && keyvalue->unread) {
        reading->line_number = keyvalue->unread_line;
        return error_set(error,
                         "cannot tell its format: some lines are `name: value unit`, but \"%s\" is "
                         "not; --as keyvalue reads those that are, and --as FILE.yaml takes a "
                         "format of your own",
                         keyvalue->unread);
    }
    return blocks_give(reading, &keyvalue->blocks, error);
}

static void release(struct reading *reading)
{
    names_release(&((struct keyvalue *)reading->state)->known.names);
}

const struct format keyvalue_format = {
    .name = "keyvalue",
    .signature =
        "^ *[A-Za-z_][\\w .()/-]*[=:] *[-+]?[\\d.,]+(?:e[-+]?\\d+)? ?[\\pL%/]*(?: *$| \\w+=)"
        "|^(?:\\w+: )?(?:\\w+=\\S+ +)+\\w+=[-+]?[\\d.]",
    .is_generic = true,
    .matches_tables = true,
    .state_size = sizeof(struct keyvalue),
    .read_line = read_line,
    .finish = finish,
    .release = release};
