#include "collect/parse/formats/generic/guessing.h"

#include <math.h>

#include "collect/parse/reading/figures.h"
#include "collect/parse/text/dates.h"
#include "collect/parse/text/naming.h"

bool may_guess_unit(const struct reading *reading, const char *metric)
{
    return !reading->in_campaign && !strings_contain(&reading->options.unguessed, metric);
}

static bool units_differ(const char *one, const char *other)
{
    struct conversion a = unit_conversion(one), b = unit_conversion(other);
    return text_equal(a.base, b.base) && a.times * b.per != b.times * a.per;
}

static struct meaning guess_anew(struct reading *reading, const char *metric, const char *unit)
{
    struct arena *arena = &reading->scratch;
    const char *asked = pairs_get(&reading->options.units, metric);
    if (unit && asked && units_differ(unit, asked))
        reading_warn(reading, "--unit is not used where the file names another", metric);
    if (unit && name_is_per_second(metric)) {
        const char *rate = arena_format(arena, "%s/s", unit);
        unit = unit_is_known(rate) ? rate : unit;
    }
    unit = unit ? unit : asked;
    if (!unit && may_guess_unit(reading, metric))
        unit = name_unit(arena, metric);
    unit = unit && *unit ? unit : NULL;
    return (struct meaning){.metric = metric, .unit = unit, .better = name_direction(metric, unit)};
}

/* A guess takes ten times as long as reading a number, so each is made once. */
struct meaning guess_meaning(struct reading *reading, const char *metric, const char *unit)
{
    struct guesses *guesses = &reading->guesses;
    if (guesses->count >= RECORD_METRICS_LIMIT)
        return guess_anew(reading, metric, unit);
    strbuf_set_length(&guesses->question, 0);
    pair_pack(&guesses->question, metric, unit ? unit : "\n");
    size_t at =
        names_add_bytes(&guesses->questions, guesses->question.text, guesses->question.length);
    if (at == guesses->count) {
        struct meaning guess = guess_anew(reading, metric, unit);
        guess.unit = arena_text(&reading->arena, guess.unit);
        *list_add(&reading->arena, guesses) = guess;
    }
    struct meaning meaning = guesses->items[at];
    meaning.metric = metric;
    return meaning;
}

static bool has_word(const char *simplified, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = simplified; (at = strstr(at, word)); at++)
        if ((at == simplified || at[-1] == '_') && (!at[length] || at[length] == '_'))
            return true;
    return false;
}

bool field_gives_unit(struct arena *arena, const char *field, const char *metric, bool is_only)
{
    char *subject = name_simplified(arena_text(arena, field));
    size_t ending = text_ends_with(subject, "units") ? strlen("units") : strlen("unit");
    if (!text_ends_with(subject, "unit") && !text_ends_with(subject, "units"))
        return false;
    subject[strlen(subject) - ending] = '\0';
    if (!*name_simplified(subject))
        return is_only || name_takes_plain_unit(metric);
    return has_word(name_simplified(arena_text(arena, metric)), subject) &&
           name_role(metric) != NAME_OF_SETTING;
}

const char *metric_of_kind(struct reading *reading, struct pairs *kinds, const char *metric,
                           const char *unit)
{
    const char *base = unit_conversion(unit).base, *first = pairs_get(kinds, metric);
    if (base && first && !text_equal(first, base))
        return arena_format(&reading->scratch, "%s (%s)", metric, base);
    if (base && !first && kinds->count < RECORD_KEYS_LIMIT)
        pairs_set(&reading->arena, kinds, arena_text(&reading->arena, metric),
                  arena_text(&reading->arena, base));
    return metric;
}

/* What the distinct values of a field have in common. */
struct pattern_of_values {
    size_t distinct;
    bool are_whole, are_round;
    bool are_balanced; /* each occurs equally often, and more than once */
    bool have_one_step, have_one_factor;
    double step, span; /* the second is the greatest over the least */
};

static int ascending(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

static bool is_near(double one, double other)
{
    return fabs(one - other) <= 1e-9 * fabs(one);
}

static bool is_round(double value)
{
    int exponent;
    double fraction = frexp(value, &exponent);
    return fraction == 0.5 || fraction == 0.75 || fmod(value, 10) == 0;
}

static struct pattern_of_values find_pattern(double *values, size_t count)
{
    struct pattern_of_values found = {.are_whole = true,
                                      .are_round = true,
                                      .are_balanced = true,
                                      .have_one_step = true,
                                      .have_one_factor = true};
    size_t first_count = 0;
    double factor = 0;
    qsort(values, count, sizeof *values, ascending);
    for (size_t at = 0, end = 0; at < count; at = end) {
        double value = values[at], before = at ? values[at - 1] : NAN;
        while (end < count && values[end] == value)
            end++;
        first_count = at ? first_count : end;
        if (++found.distinct == 2) {
            found.step = value - before;
            factor = value / before;
        }
        found.are_whole &= value == floor(value) && value >= 0;
        found.are_round &= is_round(value);
        found.are_balanced &= end - at == first_count && first_count > 1;
        found.have_one_step &= !at || is_near(value - before, found.step);
        found.have_one_factor &= !at || is_near(value / before, factor);
    }
    found.span = found.distinct > 1 ? values[count - 1] / values[0] : 1;
    found.are_balanced &= found.distinct > 1;
    found.have_one_step &= found.distinct > 2;
    found.have_one_factor &= found.distinct > 2;
    return found;
}

/* Sizes that follow a measurement and lie close together are likely to be measured too. */
static enum sweep sweep_of_size(const struct pattern_of_values *found, bool leads)
{
    if (!leads && found->distinct > 1 && found->span < 2)
        return found->are_round || found->have_one_step ? SWEEP_PERHAPS : SWEEP_NONE;
    if (found->are_round)
        return SWEEP_NAMED;
    bool is_regular = found->are_balanced || found->have_one_factor || found->have_one_step;
    return is_regular || (leads && found->are_whole) ? SWEEP_SHOWN : SWEEP_NONE;
}

enum sweep guess_sweep(const char *name, double *values, size_t count, bool leads)
{
    enum name_role role = name_role(name);
    if (!count || (role != NAME_OF_SETTING && role != NAME_OF_SIZE && role != NAME_OF_OTHER))
        return SWEEP_NONE;
    struct pattern_of_values found = find_pattern(values, count);
    bool is_regular = found.are_balanced || found.have_one_factor;
    /* A build or a batch may have been timed. */
    if (!found.are_whole && TEXT_IS_ONE_OF(name, "build", "batch"))
        return SWEEP_NONE;
    if (role == NAME_OF_SETTING)
        return SWEEP_NAMED;
    if (role == NAME_OF_SIZE)
        return sweep_of_size(&found, leads);
    if (name_is_measured(name))
        return SWEEP_NONE;
    if (!leads)
        return found.are_balanced && found.are_whole ? SWEEP_PERHAPS : SWEEP_NONE;
    bool spans_scales = found.are_round && found.are_whole && found.span >= 4;
    if (spans_scales || (is_regular && (found.are_whole || found.distinct > 2)) ||
        (found.have_one_step && found.step != 1 && found.distinct > 3))
        return SWEEP_SHOWN;
    bool looks_chosen = found.have_one_step || found.are_whole || found.are_balanced;
    return found.distinct > 1 && (looks_chosen || found.are_round) ? SWEEP_PERHAPS : SWEEP_NONE;
}

bool counter_looks_swept(double *values, size_t count)
{
    struct pattern_of_values found = find_pattern(values, count);
    return found.distinct > 1 && found.are_round && values[0] > 0 && found.span >= 8;
}

static struct name_traits find_traits(struct reading *reading, const char *name)
{
    static const char *const chatter[] = {"info", "warn",     "warning", "error", "debug",  "trace",
                                          "note", "progress", "log",     "msg",   "message"};
    bool is_key = strings_contain(&reading->options.keys, name);
    return (struct name_traits){.outcome = is_key ? OUTCOME_NONE : outcome_field_called(name),
                                .is_key = is_key,
                                .is_measured = name_is_measured(name),
                                .has_meaning = name_direction(name, NULL) ||
                                               name_unit(&reading->scratch, name) ||
                                               name_is_per_second(name),
                                .is_chatter = WORD_IS_AMONG(name, chatter),
                                .is_counter = name_is_id(name, "1")};
}

struct name_traits traits_of(struct reading *reading, struct known_names *known, const char *name)
{
    size_t at = names_find(&known->names, name);
    if (at != NAME_ABSENT)
        return known->items[at];
    struct name_traits traits = find_traits(reading, name);
    if (known->count < RECORD_KEYS_LIMIT) {
        names_add(&known->names, name);
        *list_add(&reading->arena, known) = traits;
    }
    return traits;
}

bool text_may_be_setting(struct name_traits traits, const char *name, const char *text)
{
    int64_t moment;
    if (traits.is_key)
        return true;
    if (traits.is_chatter || (traits.is_counter && name_is_id(name, text)))
        return false;
    bool is_clock = strchr(text, ':') && !text[strspn(text, "0123456789:.")];
    return !is_clock && !(strpbrk(text, "-/: ") && date_read(text, DATE_DAY_FIRST, &moment));
}

void warn_of_pooling(struct reading *reading, const char *name)
{
    reading_warn(reading,
                 reading->in_campaign
                     ? "results are not kept apart though a field differs between them; if they "
                       "should be, name it in `keys` under parse"
                     : "results are not kept apart though a field differs between them; if they "
                       "should be, name it in --keys",
                 name);
}
