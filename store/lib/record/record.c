#include "store/lib/record/record.h"

#include <math.h>

#include "store/lib/base/hash.h"
#include "store/lib/base/random.h"

const char *const status_names[STATUS_COUNT] = {"ok", "failed", "timeout", "invalid", "skipped"};
const char *const role_names[ROLE_COUNT] = {"timed", "profile", "monitor", "summary"};

struct run run_blank(void)
{
    return (struct run){.start = MOMENT_UNKNOWN,
                        .round = NUMBER_UNKNOWN,
                        .exit_code = NUMBER_UNKNOWN,
                        .signal = NUMBER_UNKNOWN};
}

struct batch batch_blank(void)
{
    return (struct batch){.start = MOMENT_UNKNOWN};
}

char *record_new_id(struct arena *arena)
{
    /* A random start and a count: ids that share their start take little room in a store. */
    static struct hash next;
    if (!next.low && !next.high)
        next = (struct hash){random_seed() << 32, random_seed()};
    char *id = arena_new(arena, HASH_TEXT_SIZE, 1);
    for (int place = 0; place < 32; place++)
        id[place] =
            "0123456789abcdef"[(place < 16 ? next.high : next.low) >> (60 - place % 16 * 4) & 15];
    next.low++;
    return id;
}

struct metric *metrics_find(const struct metrics *metrics, const char *name)
{
    for (size_t i = 0; i < metrics->count; i++)
        if (strcmp(metrics->items[i].name, name) == 0)
            return &metrics->items[i];
    return NULL;
}

void metrics_set(struct arena *arena, struct metrics *metrics, const char *name, double value)
{
    if (!isfinite(value))
        return;
    struct metric *metric = metrics_find(metrics, name);
    if (!metric)
        metric = list_add(arena, metrics);
    *metric = (struct metric){name, value};
}

struct meaning *meanings_find(const struct meanings *meanings, const char *metric)
{
    for (size_t i = 0; i < meanings->count; i++)
        if (strcmp(meanings->items[i].metric, metric) == 0)
            return &meanings->items[i];
    return NULL;
}

struct conversion results_declare(struct arena *arena, struct results *results,
                                  struct meaning meaning)
{
    struct conversion conversion = unit_conversion(meaning.unit);
    struct meaning *noted = meanings_find(&results->meanings, meaning.metric);
    if (!noted)
        noted = list_add(arena, &results->meanings);
    *noted = meaning;
    noted->unit = conversion.base;
    return conversion;
}

void results_set(struct arena *arena, struct results *results, struct metrics *into,
                 struct meaning meaning, double value)
{
    if (!isfinite(value))
        return;
    struct conversion conversion = results_declare(arena, results, meaning);
    metrics_set(arena, into, meaning.metric, conversion_apply(&conversion, value));
}

static double *with_room(struct arena *arena, const double *values, size_t count, size_t capacity)
{
    double *larger = arena_new(arena, capacity, sizeof *larger);
    return count ? memcpy(larger, values, count * sizeof *larger) : larger;
}

void series_add(struct arena *arena, struct series *series, double time, double value)
{
    if (series->count >= series->capacity) {
        series->capacity = series->count * 2 + 4;
        series->time = with_room(arena, series->time, series->count, series->capacity);
        series->values = with_room(arena, series->values, series->count, series->capacity);
    }
    series->time[series->count] = time;
    series->values[series->count++] = value;
}

struct series *results_series(struct arena *arena, struct results *results, const char *metric,
                              const struct pairs *keys)
{
    for (size_t i = 0; i < results->series.count; i++) {
        struct series *series = &results->series.items[i];
        if (text_equal(series->metric, metric) && series->keys.count == keys->count &&
            pairs_include(&series->keys, keys))
            return series;
    }
    struct series *series = list_add(arena, &results->series);
    *series = (struct series){.metric = arena_text(arena, metric), .keys = pairs_copy(arena, keys)};
    return series;
}

void run_amend(struct arena *arena, struct run *run, const struct amendment *amendment)
{
    const struct results *changes = &amendment->results;
    struct results *results = &run->results;
    if (amendment->has_status) {
        run->status = amendment->status;
        run->reason = amendment->reason;
    }
    if (amendment->has_rows)
        results->rows = changes->rows;
    for (size_t i = 0; i < changes->metrics.count; i++)
        metrics_set(arena, &results->metrics, changes->metrics.items[i].name,
                    changes->metrics.items[i].value);
    for (size_t i = 0; i < changes->meanings.count; i++)
        results_declare(arena, results, changes->meanings.items[i]);
    for (size_t i = 0; i < changes->series.count; i++) {
        const struct series *more = &changes->series.items[i];
        struct series *series = results_series(arena, results, more->metric, &more->keys);
        for (size_t at = 0; at < more->count; at++)
            series_add(arena, series, more->time[at], more->values[at]);
    }
}

bool record_check_name(const char *what, const char *name, struct error *error)
{
    if (!*name)
        return error_set(error, "the %s has an empty name; give it one", what);
    return strlen(name) <= RECORD_NAME_LIMIT ||
           error_set(error, "the %s \"%.40s...\" is longer than the limit of %d bytes", what, name,
                     RECORD_NAME_LIMIT);
}

bool record_check_keys(const struct pairs *keys, struct error *error)
{
    if (keys->count > RECORD_KEYS_LIMIT)
        return error_set(error, "there are more keys than the limit of %d", RECORD_KEYS_LIMIT);
    for (size_t i = 0; i < keys->count; i++) {
        const struct pair *key = &keys->items[i];
        if (!record_check_name("key", key->name, error))
            return false;
        if (key_is_reserved(key->name))
            return error_set(error, "the name \"%s\" is reserved; call the key something else",
                             key->name);
        if (strlen(key->value) > RECORD_VALUE_LIMIT)
            return error_set(error, "the value of \"%.100s\" is longer than the limit of %d bytes",
                             key->name, RECORD_VALUE_LIMIT);
    }
    return true;
}

const char *round_key(int32_t round, char text[MOMENT_TEXT_SIZE])
{
    snprintf(text, MOMENT_TEXT_SIZE, "%d", (int)round);
    return round == NUMBER_UNKNOWN ? NULL : text;
}

const char *date_key(int64_t start, char text[MOMENT_TEXT_SIZE])
{
    if (start == MOMENT_UNKNOWN)
        return NULL;
    moment_print(start, text);
    text[DATE_LENGTH] = '\0';
    return text;
}
