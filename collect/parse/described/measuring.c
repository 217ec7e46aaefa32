#include "collect/parse/described/measuring.h"

#include <math.h>

#include "collect/parse/described/quantity.h"

/* A metric, and what one of its rules has found. */
struct reading_of_metric {
    const struct rule *rule;
    const char *name;
    bool is_detail;
    struct findings findings;
};

struct sample {
    double value, count;
};

struct samples {
    LIST_OF(struct sample);
    struct meaning meaning;
};

/* The finding for the Nth value: one of as many as there are values, or the only one. */
static bool read_beside(struct notation notation, const struct findings *beside, size_t n,
                        size_t count, double *number, struct error *error)
{
    struct quantity quantity;
    notation.usual_unit = NULL;
    if (beside->count != 1 && beside->count != count)
        return error_set(error, "it has %zu values, but its per or counts has %zu", count,
                         beside->count);
    if (!quantity_read(&notation, &beside->items[beside->count == 1 ? 0 : n], &quantity, error))
        return false;
    *number = quantity.value;
    return true;
}

/* Absent values are left out. */
static bool read_samples(struct measuring *measuring, const struct reading_of_metric *metric,
                         struct samples *samples, struct error *error)
{
    struct search *search = &measuring->search;
    const struct rule *rule = metric->rule;
    const struct findings *findings = &metric->findings;
    struct notation notation = {.reading = measuring->reading,
                                .units = &measuring->form->units,
                                .decimal = search->part->decimal,
                                .usual_unit = search_text(search, &rule->unit)};
    struct findings divisors = search_rules(search, &rule->per);
    struct findings counts = search_rules(search, &rule->counts);
    for (size_t i = 0; i < findings->count && (divisors.count || !rule->per.count); i++) {
        struct finding own_count = {.text = findings->items[i].count};
        struct findings count = own_count.text ? (struct findings){&own_count, 1} : counts;
        struct sample sample = {.count = 1};
        struct quantity quantity;
        double divisor = 1;
        if (!quantity_read(&notation, &findings->items[i], &quantity, error) ||
            (divisors.count &&
             !read_beside(notation, &divisors, i, findings->count, &divisor, error)) ||
            (count.count &&
             !read_beside(notation, &count, i, findings->count, &sample.count, error)))
            return false;
        sample.value = quantity.value / divisor;
        if (!isfinite(sample.value))
            continue;
        if (!samples->count)
            samples->meaning = meaning_in(metric->name, quantity.unit);
        if (!text_equal(samples->meaning.unit, quantity.unit))
            return error_set(error, "its values have units that do not convert to each other");
        samples->meaning.converted |= quantity.is_converted;
        *list_add(search->arena, samples) = sample;
    }
    samples->meaning.better = rule->better ? rule->better : samples->meaning.better;
    samples->meaning.probe = metric->is_detail;
    samples->meaning.exact = rule->is_exact;
    return true;
}

static int by_value_and_count(const void *left, const void *right)
{
    const struct sample *a = left, *b = right;
    return a->value != b->value ? COMPARE(a->value, b->value) : COMPARE(a->count, b->count);
}

static bool add_distribution(struct measuring *measuring, struct samples *samples,
                             bool is_cumulative, struct error *error)
{
    struct arena *arena = measuring->search.arena;
    double counted = 0;
    results_declare(arena, &measuring->results, samples->meaning);
    if (is_cumulative)
        list_sort(samples, by_value_and_count);
    FOR_EACH (sample, samples) {
        if (!(sample->count >= 0) || sample->count != round(sample->count))
            return error_set(error, "%g is no count of samples", sample->count);
        double count = fmax(sample->count - counted, 0);
        counted += is_cumulative ? count : 0;
        struct bin bin = {.value = sample->value,
                          .count = (uint64_t)fmin(count, (double)RECORD_SAMPLES_LIMIT + 1)};
        if (!results_add_samples(arena, &measuring->results, samples->meaning.metric,
                                 &(struct pairs){0}, bin, error))
            return false;
    }
    return true;
}

static void add_repeats(struct arena *arena, struct repeats *repeats, const struct samples *samples)
{
    FOR_EACH (sample, samples)
        repeats_add(arena, repeats, samples->meaning, sample->value);
}

static void add_value(struct measuring *measuring, const struct samples *samples, enum pick pick)
{
    struct arena *arena = measuring->search.arena;
    struct results *results = &measuring->results;
    struct repeats repeats = {0};
    double sum = 0;
    if (pick == PICK_ALL) {
        results_declare(arena, results, samples->meaning);
        add_repeats(arena, &repeats, samples);
        repeats_store(arena, &repeats, results);
        return;
    }
    FOR_EACH (sample, samples)
        sum += sample->value;
    results_set(arena, results, &results->metrics, samples->meaning, sum / (double)samples->count);
}

static bool add_repetitions(struct measuring *measuring, struct reading_of_metric metric,
                            struct error *error)
{
    const struct rule *rule = metric.rule;
    struct samples samples = {0};
    if (rule->repetitions.count)
        metric.findings = search_rules(&measuring->search, &rule->repetitions);
    else if (rule->pick != PICK_ALL && rule->pick != PICK_MEAN)
        return true;
    if (!read_samples(measuring, &metric, &samples, error))
        return false;
    add_repeats(measuring->search.arena, &measuring->repetitions, &samples);
    return true;
}

/* Sets `found` if there is a value. */
static bool add_metric(struct measuring *measuring, const struct reading_of_metric *metric,
                       bool *found, struct error *error)
{
    const struct rule *rule = metric->rule;
    struct samples samples = {0};
    if (measuring->results.meanings.count >= RECORD_KEYS_LIMIT)
        return error_set(error, "there are more metrics than the limit of %d", RECORD_KEYS_LIMIT);
    if (rule->pick == PICK_ONLY &&
        (metric->findings.count > 1 || meanings_find(&measuring->results.meanings, metric->name)))
        return error_set(error, "it is found more than once in one result; in the format, each "
                                "says where a result begins, and match picks among values");
    if (!read_samples(measuring, metric, &samples, error))
        return false;
    if (!samples.count)
        return true;
    *found = true;
    measuring->has_values |= rule->path || rule->regex;
    measuring->is_summary |= rule->is_summary;
    if (rule->pick == PICK_SAMPLES)
        return add_distribution(measuring, &samples, rule->is_cumulative, error);
    add_value(measuring, &samples, rule->pick);
    return !measuring->reading->options.each_repetition ||
           add_repetitions(measuring, *metric, error);
}

/* With a placeholder in the field's name, the findings of each name are a metric. */
static bool apply_rule(struct measuring *measuring, const struct field *field,
                       struct reading_of_metric metric, bool *found, struct error *error)
{
    struct search *search = &measuring->search;
    struct findings findings = search_rule(search, metric.rule);
    SCOPED(names) names = {0};
    LIST(struct findings) by_name = {0};
    FOR_EACH (finding, &findings) {
        const char *name = search_field_name(search, field, metric.rule, finding);
        if (!name)
            continue;
        size_t at = names_add(&names, name);
        struct findings *same = list_at(search->arena, &by_name, at);
        *list_add(search->arena, same) = *finding;
    }
    for (size_t i = 0; i < by_name.count; i++) {
        metric.name = arena_text(search->arena, names.items[i].text);
        metric.findings = by_name.items[i];
        if (!record_check_name("metric", metric.name, error) ||
            !add_metric(measuring, &metric, found, error))
            return error_prefix(error, "the metric \"%.200s\": ", metric.name);
    }
    return true;
}

static bool read_fields(struct measuring *measuring, const struct fields *fields, bool are_details,
                        struct error *error)
{
    FOR_EACH (field, fields) {
        bool found = false, is_optional = are_details;
        FOR_EACH (rule, &field->rules) {
            struct reading_of_metric metric = {.rule = rule, .is_detail = are_details};
            is_optional |= rule->is_optional;
            if (!found && !apply_rule(measuring, field, metric, &found, error))
                return false;
        }
        if (!found && !is_optional && !measuring->lacking)
            measuring->lacking = field->name;
    }
    return true;
}

bool measure(struct measuring *measuring, struct error *error)
{
    measuring->search.is_for_metric = true;
    return read_fields(measuring, &measuring->form->metrics, false, error) &&
           read_fields(measuring, &measuring->form->details, true, error) &&
           search_went_well(&measuring->search, error);
}
