#include "collect/parse/reading/reading.h"

#include "collect/parse/text/naming.h"
#include "store/lib/base/hash.h"

enum { CONDITIONS_LIMIT = 100, CONDITION_SIZE = 1000, ENTRIES_LIMIT = 100 };

bool results_are_empty(const struct results *results)
{
    return !results->metrics.count && !results->rows.count && !results->series.count &&
           !results->distributions.count;
}

bool reading_give(struct reading *reading, const struct run *run, struct error *error)
{
    reading->run_count++;
    return reading->take(reading->context, run, error);
}

bool reading_next_run(struct reading *reading, struct error *error)
{
    bool is_blank = results_are_empty(&reading->run.results) && reading->run.status == STATUS_OK;
    bool done = is_blank || reading_give(reading, &reading->run, error);
    reading->run = run_blank();
    return done;
}

static void count_omission(struct reading *reading, const char *what, const char *example,
                           bool is_warning)
{
    FOR_EACH (omission, &reading->omissions) {
        if (omission->what == what) {
            omission->count++;
            return;
        }
    }
    *list_add(&reading->arena, &reading->omissions) = (struct omission){
        .what = what,
        .example = example ? arena_format(&reading->arena, "%.80s", example) : NULL,
        .count = 1,
        .is_warning = is_warning};
}

void reading_omit(struct reading *reading, const char *what, const char *example)
{
    count_omission(reading, what, example, false);
}

void reading_warn(struct reading *reading, const char *what, const char *example)
{
    count_omission(reading, what, example, true);
}

char *omission_describe(struct arena *arena, const struct omission *omission)
{
    if (omission->is_warning && omission->count == 1)
        return arena_format(arena, omission->example ? "%s (%s)" : "%s", omission->what,
                            omission->example);
    if (!omission->example)
        return arena_format(arena, "%s (%zu)", omission->what, omission->count);
    return arena_format(arena, "%s (%zu, such as %s)", omission->what, omission->count,
                        omission->example);
}

/* So that a million runs under a few conditions take little memory. */
static const char *interned(struct reading *reading, const char *text, const char *banned)
{
    char *line = arena_text(&reading->scratch, text);
    if (strlen(line) > CONDITION_SIZE)
        line = hash_text(&reading->scratch, hash_bytes(line, strlen(line)), BUILD_ID_LENGTH);
    for (char *at = line; (at = strpbrk(at, banned));)
        *at = ' ';
    size_t number = names_add(&reading->condition_texts, line);
    return reading->condition_texts.items[number].text;
}

void reading_state(struct reading *reading, const char *name, const char *value)
{
    struct pairs *conditions = &reading->conditions;
    name = interned(reading, name, "=\r\n");
    if (!value && pairs_have(conditions, name))
        *conditions = pairs_without(&reading->arena, conditions, name);
    else if (value && *name && conditions->count < CONDITIONS_LIMIT)
        pairs_set(&reading->arena, conditions, name, interned(reading, value, "\r\n"));
}

void reading_forget_conditions(struct reading *reading)
{
    reading->conditions.count = 0;
    if (reading->test_command)
        reading_state(reading, "test_command", reading->test_command);
}

void reading_count_entry(struct reading *reading, const struct point *point)
{
    SCOPED(strbuf) identity = {0};
    struct pairs others = pairs_without(&reading->scratch, &reading->conditions, "entry");
    point_identity(point, &identity);
    keys_identity(&others, &identity);
    size_t length = identity.length, number = 0;
    do {
        strbuf_set_length(&identity, length);
        strbuf_format(&identity, "%zu", ++number);
    } while (!names_insert_bytes(&reading->entries, identity.text, identity.length) &&
             number < ENTRIES_LIMIT);
    reading_state(reading, "entry", identity.text + length);
    if (number > 1)
        reading_warn(reading,
                     "nothing but their order tells some results apart, so the key `entry` "
                     "numbers them",
                     point->target ? point->target : point->benchmark);
}

void reading_forget_entries(struct reading *reading)
{
    names_release(&reading->entries);
}

void reading_add_commit(struct reading *reading, const struct commit *commit, const char *url)
{
    struct arena *arena = &reading->arena;
    if (!names_insert(&reading->commit_hashes, commit->hash))
        return;
    *list_add(arena, &reading->commits) =
        (struct commit){.hash = arena_text(arena, commit->hash),
                        .date = commit->date,
                        .subject = arena_text(arena, commit->subject)};
    if (reading->commit_url || !url || !text_ends_with(url, commit->hash))
        return;
    int length = (int)(strlen(url) - strlen(commit->hash));
    reading->commit_url = arena_format(arena, "%.*s{commit}", length, url);
}

const char *reading_setting(struct reading *reading, const char *name, const char *value)
{
    return arena_format(&reading->arena, reading->in_campaign ? "%s: %s under parse" : "--%s %s",
                        name, value);
}

struct row *reading_add_row(struct reading *reading, struct error *error)
{
    size_t limit = reading->in_campaign ? OUTPUT_ROWS_LIMIT : FILE_ROWS_LIMIT;
    if (reading->run.results.rows.count < limit)
        return list_add(&reading->arena, &reading->run.results.rows);
    error_write(error, "one run has more rows than the limit of %zu", limit);
    return NULL;
}

void reading_set(struct reading *reading, struct row *row, struct meaning meaning, double value)
{
    struct results *results = &reading->run.results;
    const struct meaning *known = meanings_find(&results->meanings, meaning.metric);
    if (!known && results->meanings.count >= RECORD_KEYS_LIMIT) {
        reading_omit(reading, "metrics past the first thousand", meaning.metric);
        return;
    }
    meaning.metric = known ? known->metric : arena_text(&reading->arena, meaning.metric);
    if (!unit_is_known(meaning.unit))
        meaning.unit = known && text_equal(known->unit, meaning.unit)
                           ? known->unit
                           : arena_text(&reading->arena, meaning.unit);
    results_set(&reading->arena, results, row ? &row->metrics : &results->metrics, meaning, value);
}

void reading_put(struct reading *reading, struct run *run, struct meaning meaning, double value)
{
    results_set(&reading->scratch, &run->results, &run->results.metrics, meaning, value);
}

bool reading_put_samples(struct reading *reading, struct run *run, struct meaning meaning,
                         struct bin samples, struct error *error)
{
    struct conversion conversion = results_declare(&reading->scratch, &run->results, meaning);
    samples.value = conversion_apply(&conversion, samples.value);
    return results_add_samples(&reading->scratch, &run->results, meaning.metric, &(struct pairs){0},
                               samples, error);
}

struct meaning meaning_in(const char *metric, const char *unit)
{
    struct meaning meaning = {.metric = metric, .unit = unit, .better = unit_usual_direction(unit)};
    if (meaning.better == BETTER_HIGHER && (name_is_adverse(metric) || name_is_adverse(unit)))
        meaning.better = BETTER_UNKNOWN;
    return meaning;
}

struct meaning detail_in(const char *metric, const char *unit)
{
    struct meaning meaning = meaning_in(metric, unit);
    meaning.probe = true;
    return meaning;
}
