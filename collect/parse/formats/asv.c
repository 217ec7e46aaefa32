/*
 * The results of airspeed velocity, in versions 1 and 2 of their layout: one file for each commit,
 * machine and environment. Only benchmarks.json, a folder above, names parameters and units.
 */
#include "collect/parse/reading/reading.h"
#include "collect/parse/text/dates.h"
#include "store/lib/system/file.h"
#include "store/lib/system/path.h"

#define OLD_VERSION_KEY "old_version"

enum { COMBINATIONS_LIMIT = 100000, VERSION_SHOWN = 8 };

/* What a file says of one benchmark. The lists have an item for each combination of parameters. */
struct entry {
    const char *name;
    struct json_object *results, *samples; /* lists */
    struct json_object *parameters;        /* a list of each one's values */
    struct json_object *version, *start;
    struct json_object *description; /* from benchmarks.json; may be NULL */
};

/* Thousands of files may share one, so the last is kept. NULL if there is none. */
static struct json_object *read_descriptions(struct reading *reading)
{
    static struct {
        struct strbuf path;
        struct json_object *document;
    } last;
    struct arena *arena = &reading->scratch;
    if (!reading->path)
        return NULL;
    const char *machine_folder = path_folder(arena, path_real(arena, reading->path));
    const char *path = path_join(arena, path_folder(arena, machine_folder), "benchmarks.json");
    if (text_equal(path, strbuf_text(&last.path)))
        return last.document;
    SCOPED(strbuf) text = {0};
    struct json_parser parser = {.allow_non_finite = true};
    struct error unread; /* each benchmark that then lacks its description gets a warning */
    json_object_put(last.document);
    last.document = file_read(path, FILE_JSON_LIMIT, &text, &unread)
                        ? json_parse(&parser, strbuf_text(&text), text.length, &unread)
                        : NULL;
    json_parser_release(&parser);
    strbuf_set_length(&last.path, 0);
    strbuf_add(&last.path, path);
    return last.document;
}

static struct json_object *column(struct json_object *document, struct json_object *row,
                                  const char *name)
{
    struct json_object *columns = json_get(document, "result_columns");
    for (size_t i = 0; i < json_length(columns); i++)
        if (text_equal(json_object_get_string(json_at(columns, i)), name))
            return json_at(row, i);
    return NULL;
}

static struct entry entry_of(struct json_object *document, const char *name,
                             struct json_object *row)
{
    if (json_get(document, "result_columns"))
        return (struct entry){.name = name,
                              .results = column(document, row, "result"),
                              .samples = column(document, row, "samples"),
                              .parameters = column(document, row, "params"),
                              .version = column(document, row, "version"),
                              .start = column(document, row, "started_at")};
    bool is_bare = !json_object_is_type(row, json_type_object);
    return (struct entry){.name = name,
                          .results = is_bare ? row : json_get(row, "result"),
                          .samples = json_get(row, "samples"),
                          .parameters = json_get(row, "params"),
                          .version = json_get(json_get(document, "benchmark_version"), name),
                          .start = json_get(json_get(document, "started_at"), name)};
}

/* The start of a function's name says what it measures, as in time_sort and TimeSort. */
static struct meaning meaning_of(struct arena *arena, const struct entry *entry)
{
    const char *dot = strrchr(entry->name, '.'), *function = dot ? dot + 1 : entry->name;
    const char *type = json_get_text(arena, json_get(entry->description, "type"));
    const char *unit = json_get_text(arena, json_get(entry->description, "unit"));
    const char *kind = type ? type : function;
    if (!strncasecmp(kind, "time", strlen("time")))
        return meaning_in("time", "s");
    if (!strncasecmp(kind, "peakmem", strlen("peakmem")))
        return meaning_in("peak_memory", "B");
    if (!strncasecmp(kind, "mem", strlen("mem")))
        return meaning_in("object_size", "B");
    return meaning_in("value", text_equal(unit, "unit") ? NULL : unit);
}

/* A parameter's value is written as Python would, and so a text has quotes. */
static const char *unquoted(struct arena *arena, struct json_object *value)
{
    const char *text = json_get_text(arena, value);
    size_t length = text ? strlen(text) : 0;
    if (length > 2 && *text == '\'' && strchr(text + 1, '\'') == text + length - 1)
        return arena_bytes(arena, text + 1, length - 2);
    return text ? text : "None";
}

/* The last parameter changes fastest. */
static void add_parameters(struct arena *arena, const struct entry *entry, size_t combination,
                           size_t combinations, struct pairs *keys)
{
    struct json_object *names = json_get(entry->description, "param_names");
    bool are_named = json_length(names) == json_length(entry->parameters);
    for (size_t i = 0; i < json_length(entry->parameters); i++) {
        struct json_object *values = json_at(entry->parameters, i);
        const char *name = are_named ? json_get_text(arena, json_at(names, i)) : NULL;
        if (!name || pairs_have(keys, name))
            name = arena_format(arena, "param%zu", i + 1);
        combinations /= json_length(values);
        size_t at = combination / combinations % json_length(values);
        pairs_set(arena, keys, name, unquoted(arena, json_at(values, at)));
    }
}

/* Like asv, this keeps results apart that an earlier version of the benchmark's code gave. */
static void add_old_version(struct arena *arena, const struct entry *entry, struct pairs *keys)
{
    const char *measured = json_get_text(arena, entry->version);
    const char *present = json_get_text(arena, json_get(entry->description, "version"));
    if (measured && present && !text_equal(measured, present))
        pairs_set(arena, keys, OLD_VERSION_KEY,
                  arena_format(arena, "%.*s", VERSION_SHOWN, measured));
}

static int64_t moment_of(struct arena *arena, struct json_object *milliseconds)
{
    const char *text = json_get_text(arena, milliseconds);
    int64_t moment;
    return text && date_read(text, DATE_ORDER_UNKNOWN, &moment) ? moment : MOMENT_UNKNOWN;
}

static bool give_result(struct reading *reading, struct run run, struct meaning meaning,
                        struct json_object *result, struct json_object *samples,
                        struct error *error)
{
    double value;
    reading_count_entry(reading, &run.point);
    if (!json_get_number(result, &value)) {
        bool is_nan = json_object_is_type(result, json_type_double);
        run.status = is_nan ? STATUS_SKIPPED : STATUS_FAILED;
        run.reason = is_nan ? "asv skipped the benchmark" : "the benchmark failed under asv";
        return reading_give(reading, &run, error);
    }
    reading_put(reading, &run, meaning, value);
    bool is_each = reading->options.each_repetition && json_length(samples);
    for (size_t i = 0; i < json_length(samples); i++) {
        if (!json_get_number(json_at(samples, i), &value))
            continue;
        if (is_each)
            reading_put(reading, &run, meaning, value);
        bool done = is_each ? reading_give(reading, &run, error)
                            : reading_put_samples(reading, &run, detail_in("sample_time", "s"),
                                                  (struct bin){.value = value, .count = 1}, error);
        if (!done)
            return false;
    }
    return is_each || reading_give(reading, &run, error);
}

static bool read_entry(struct reading *reading, const struct entry *entry, struct run run,
                       struct error *error)
{
    struct arena *arena = &reading->run_arena;
    bool is_list = json_object_is_type(entry->results, json_type_array);
    struct meaning meaning = meaning_of(arena, entry);
    size_t combinations = 1;
    for (size_t i = 0; i < json_length(entry->parameters) && combinations <= COMBINATIONS_LIMIT;
         i++)
        combinations *= json_length(json_at(entry->parameters, i));
    if (combinations > COMBINATIONS_LIMIT || json_length(entry->parameters) > RECORD_KEYS_LIMIT)
        return error_set(error, "%.200s has more combinations of parameters than the limit of %d",
                         entry->name, COMBINATIONS_LIMIT);
    size_t count = is_list ? json_length(entry->results) : 1;
    if (entry->results && count != combinations)
        return error_set(error, "%.200s has %zu results for %zu combinations of parameters",
                         entry->name, count, combinations);
    if (!entry->description && (json_length(entry->parameters) || !meaning.unit))
        reading_warn(reading,
                     "no benchmarks.json in the folder above describes some benchmarks, so their "
                     "parameters are numbered and their tracked values have no unit",
                     entry->name);
    struct pairs shared = run.point.args;
    run.point.benchmark = entry->name;
    run.start = moment_of(arena, entry->start);
    for (size_t i = 0; i < combinations; i++, arena_reset(&reading->scratch)) {
        run.point.args = pairs_copy(&reading->scratch, &shared);
        add_parameters(&reading->scratch, entry, i, combinations, &run.point.args);
        add_old_version(&reading->scratch, entry, &run.point.args);
        struct json_object *result = is_list ? json_at(entry->results, i) : entry->results;
        struct json_object *samples = is_list ? json_at(entry->samples, i) : entry->samples;
        if (!give_result(reading, run, meaning, result, samples, error))
            return false;
    }
    return true;
}

static bool read_json(struct reading *reading, struct json_object *document, struct error *error)
{
    struct arena *arena = &reading->run_arena;
    struct json_object *results = json_get(document, "results");
    arena_reset(arena);
    struct commit commit = {.hash = json_get_text(arena, json_get(document, "commit_hash")),
                            .date = moment_of(arena, json_get(document, "date"))};
    if (!results && json_get(document, "version")) {
        reading->is_companion = true;
        return true;
    }
    if (!commit.hash || !*commit.hash || !results)
        return error_set(error, "the JSON lacks the \"commit_hash\" or the \"results\" of asv");
    reading->is_companion |= !json_first_member(results);
    reading_add_commit(reading, &commit, NULL);
    reading_forget_entries(reading);

    struct run run = run_blank();
    const char *environment = json_get_text(arena, json_get(document, "env_name"));
    if (!environment)
        environment = json_get_text(arena, json_get(document, "python"));
    run.host = json_get_text(arena, json_get(json_get(document, "params"), "machine"));
    pairs_set(arena, &run.point.labels, COMMIT_LABEL, commit.hash);
    if (run.host)
        pairs_set(arena, &run.point.args, "machine", run.host);
    if (environment)
        pairs_set(arena, &run.point.args, "environment", environment);
    struct json_object *descriptions = read_descriptions(reading);
    FOR_MEMBERS (member, results) {
        struct entry entry = entry_of(document, member_name(member), member_value(member));
        entry.description = json_get(descriptions, entry.name);
        if (!read_entry(reading, &entry, run, error))
            return false;
    }
    return true;
}

#define TEXT_MEMBERS "(?:\\s*\"\\w+\": \"[^\"]*\",)*"

const struct format asv_format = {
    .name = "asv",
    .signature = "\"result_columns\"\\s*:|\"ci_99\"\\s*:"
                 "|\\A(?=[\\s\\S]*\"commit_hash\"\\s*:)(?=[\\s\\S]*\"requirements\"\\s*:)"
                 /* benchmarks.json and machine.json, which a pattern for all files takes along */
                 "|\"param_names\"\\s*:\\s*\\[[^]]*\\],\\s*\"params\""
                 "|\\A\\{" TEXT_MEMBERS "\\s*\"machine\": \"[^\"]*\"," TEXT_MEMBERS
                 "\\s*\"version\": 1\\s*\\}",
    .is_history = true,
    .late_key = OLD_VERSION_KEY,
    .read_json = read_json};
