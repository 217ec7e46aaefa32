/* The part of fields.h that reads what a run measured. */
#include <math.h>

#include "store/lib/base/names.h"
#include "store/lib/record/builtin.h"
#include "store/lib/record/fields.h"

struct reader {
    const struct fields *fields;
    struct results *results;
    struct names converted; /* the metrics that come in another unit than their base unit */
    LIST(struct conversion) conversions;
};

static bool read_meaning(struct reader *reader, const char *metric, struct json_object *entry)
{
    static const char *const known[] = {"unit", "better", "probe", "exact", "counted", NULL};
    static const char *const directions[] = {"lower", "higher"};
    const struct fields *fields = reader->fields;
    struct meaning meaning = {.metric = arena_text(fields->arena, metric)};
    bool short_form = !entry || json_object_is_type(entry, json_type_string);
    size_t better = SIZE_MAX;
    if (!record_check_name("metric", metric, fields->error) ||
        (!short_form && !fields_check(fields, "an entry of \"units\"", entry, known)) ||
        !field_text(fields, "unit", short_form ? entry : json_get(entry, "unit"), &meaning.unit) ||
        !field_choice(fields, "direction", json_get(entry, "better"), directions, 2, &better) ||
        !field_text(fields, "counted", json_get(entry, "counted"), &meaning.counted) ||
        !field_switch(fields, "probe", json_get(entry, "probe"), &meaning.probe) ||
        !field_switch(fields, "exact", json_get(entry, "exact"), &meaning.exact))
        return false;
    struct conversion conversion = unit_conversion(meaning.unit);
    const struct meaning *builtin = builtin_find(metric);
    if (builtin && builtin->unit && conversion.base && !text_equal(builtin->unit, conversion.base))
        return error_set(fields->error,
                         "%s is built in and measured in %s, which \"%.100s\" does not convert to; "
                         "give the metric another name",
                         metric, builtin->unit, meaning.unit);
    meaning.better = better == 0 ? BETTER_LOWER : better == 1 ? BETTER_HIGHER : BETTER_UNKNOWN;
    meaning.counted = meaning.counted ? meaning.counted : unit_counted(meaning.unit);
    meaning.unit = conversion.base;
    meaning.converted = conversion_scales(conversion);
    *list_add(fields->arena, &reader->results->meanings) = meaning;
    if (meaning.converted) {
        names_add(&reader->converted, metric);
        *list_add(fields->arena, &reader->conversions) = conversion;
    }
    return true;
}

static bool convert(const struct reader *reader, const char *metric, double *value)
{
    size_t at = names_find(&reader->converted, metric);
    if (at != NAME_ABSENT)
        *value = conversion_apply(&reader->conversions.items[at], *value);
    return isfinite(*value) ||
           error_set(reader->fields->error, "the metric \"%.200s\" is too large for its base unit",
                     metric);
}

static bool read_value(const struct reader *reader, const char *metric, struct json_object *json,
                       double *value)
{
    if (!json_get_number(json, value))
        return error_set(reader->fields->error,
                         "the metric \"%.200s\" must be a finite number or null, not %.60s", metric,
                         json_object_to_json_string_ext(json, JSON_C_TO_STRING_PLAIN));
    return convert(reader, metric, value);
}

static bool take_lifted(const struct reader *reader, struct metrics *metrics)
{
    *metrics = *reader->fields->lifted;
    for (size_t i = 0; reader->converted.count && i < metrics->count; i++)
        if (!convert(reader, metrics->items[i].name, &metrics->items[i].value))
            return false;
    return true;
}

static bool check_count(const struct fields *fields, const char *name, struct json_object *object)
{
    return field_has_type(fields, name, object, json_type_object) &&
           (!object || json_object_object_length(object) <= RECORD_METRICS_LIMIT ||
            error_set(fields->error, "\"%s\" has more than the limit of %d names; use rows", name,
                      RECORD_METRICS_LIMIT));
}

static bool read_metrics(const struct reader *reader, struct json_object *object,
                         struct metrics *metrics)
{
    const struct fields *fields = reader->fields;
    if (!check_count(fields, "metrics", object))
        return false;
    metrics->capacity = object ? (size_t)json_object_object_length(object) : 0;
    metrics->items = arena_new(fields->arena, metrics->capacity, sizeof *metrics->items);
    FOR_MEMBERS (member, object) {
        struct metric *metric = &metrics->items[metrics->count];
        if (!member_value(member))
            continue;
        metric->name = arena_text(fields->arena, member_name(member));
        if (!record_check_name("metric", metric->name, fields->error) ||
            !read_value(reader, metric->name, member_value(member), &metric->value))
            return false;
        metrics->count++;
    }
    return true;
}

static bool read_row(const struct reader *reader, struct json_object *object)
{
    static const char *const known[] = {"keys", "metrics", NULL};
    struct row *row = list_add(reader->fields->arena, &reader->results->rows);
    return fields_check(reader->fields, "a row", object, known) &&
           field_keys(reader->fields, "keys", json_get(object, "keys"), &row->keys) &&
           read_metrics(reader, json_get(object, "metrics"), &row->metrics);
}

static bool read_series(const struct reader *reader, struct json_object *object)
{
    static const char *const known[] = {"metric", "keys", "time", "values", NULL};
    const struct fields *fields = reader->fields;
    struct series *series = list_add(fields->arena, &reader->results->series);
    struct json_object *times = json_get(object, "time"), *values = json_get(object, "values");
    if (!fields_check(fields, "a series", object, known) ||
        !field_name(fields, "metric", json_get(object, "metric"), &series->metric) ||
        !field_keys(fields, "keys", json_get(object, "keys"), &series->keys) ||
        !field_has_type(fields, "time", times, json_type_array) ||
        !field_has_type(fields, "values", values, json_type_array))
        return false;
    if (!series->metric || json_length(times) != json_length(values))
        return error_set(fields->error,
                         "a series needs a \"metric\", and as many \"values\" as \"time\" has");
    for (size_t i = 0; i < json_length(times); i++) {
        double time, value;
        if (!json_get_number(json_at(times, i), &time))
            return error_set(fields->error, "a series' \"time\" must hold numbers of seconds");
        if (!json_at(values, i))
            continue;
        if (!read_value(reader, series->metric, json_at(values, i), &value))
            return false;
        series_add(fields->arena, series, time, value);
    }
    return true;
}

/* A distribution's values or counts: an array, or the list that was lifted out in its place. */
struct column {
    struct json_object *array;
    struct number_list *lifted;
    size_t length;
};

static bool open_column(const struct fields *fields, struct json_object *object, const char *name,
                        struct column *column)
{
    column->array = json_get(object, name);
    column->lifted = number_lists_take(fields->samples, column->array);
    column->length = column->lifted ? column->lifted->count : json_length(column->array);
    return column->lifted || field_has_type(fields, name, column->array, json_type_array);
}

/* Take the indices in order. NaN for anything but a number. */
static double column_at(const struct column *column, size_t index)
{
    double number;
    if (column->lifted)
        return number_list_next(column->lifted);
    return json_get_number(json_at(column->array, index), &number) ? number : NAN;
}

static bool read_samples(const struct reader *reader, const char *metric, const struct pairs *keys,
                         const struct column *values, const struct column *counts)
{
    const struct fields *fields = reader->fields;
    for (size_t i = 0; i < values->length; i++) {
        struct bin samples = {.value = column_at(values, i)};
        double count = counts->array ? column_at(counts, i) : 1;
        if (isnan(samples.value) && !json_at(values->array, i))
            continue;
        if (isnan(samples.value))
            return error_set(fields->error,
                             "a sample of \"%.200s\" must be a finite number or null", metric);
        if (count < 0 || count != floor(count))
            return error_set(fields->error,
                             "the \"counts\" of \"%.200s\" must be whole numbers from 0", metric);
        samples.count = (uint64_t)fmin(count, (double)RECORD_SAMPLES_LIMIT + 1);
        if (!convert(reader, metric, &samples.value) ||
            !results_add_samples(fields->arena, reader->results, metric, keys, samples,
                                 fields->error))
            return false;
    }
    return true;
}

static bool read_distribution(const struct reader *reader, struct json_object *object)
{
    static const char *const known[] = {"metric", "keys", "values", "counts", NULL};
    const struct fields *fields = reader->fields;
    struct column values, counts;
    const char *metric = NULL;
    struct pairs keys = {0};
    if (!fields_check(fields, "a distribution", object, known) ||
        !field_name(fields, "metric", json_get(object, "metric"), &metric) ||
        !field_keys(fields, "keys", json_get(object, "keys"), &keys) ||
        !open_column(fields, object, "values", &values) ||
        !open_column(fields, object, "counts", &counts))
        return false;
    if (!metric || !values.array)
        return error_set(fields->error, "a distribution needs a \"metric\" and \"values\"");
    if (counts.array && counts.length != values.length)
        return error_set(fields->error,
                         "the distribution of \"%.200s\" needs as many \"counts\" as \"values\"",
                         metric);
    return read_samples(reader, metric, &keys, &values, &counts);
}

bool fields_results(const struct fields *fields, struct json_object *record,
                    struct results *results)
{
    struct reader reader = {fields, results};
    struct json_object *units = json_get(record, "units"), *rows = json_get(record, "rows"),
                       *series = json_get(record, "series"),
                       *distributions = json_get(record, "distributions");
    bool done = check_count(fields, "units", units) &&
                field_has_type(fields, "rows", rows, json_type_array) &&
                field_has_type(fields, "series", series, json_type_array) &&
                field_has_type(fields, "distributions", distributions, json_type_array);
    FOR_MEMBERS (member, units)
        done = done && read_meaning(&reader, member_name(member), member_value(member));
    done = done &&
           (fields->lifted ? take_lifted(&reader, &results->metrics)
                           : read_metrics(&reader, json_get(record, "metrics"), &results->metrics));
    for (size_t i = 0; done && i < json_length(rows); i++)
        done = read_row(&reader, json_at(rows, i));
    for (size_t i = 0; done && i < json_length(series); i++)
        done = read_series(&reader, json_at(series, i));
    for (size_t i = 0; done && i < json_length(distributions); i++)
        done = read_distribution(&reader, json_at(distributions, i));
    names_release(&reader.converted);
    return done;
}
