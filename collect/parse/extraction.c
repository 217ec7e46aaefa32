#include "collect/parse/extraction.h"

#include "collect/parse/text/naming.h"
#include "store/lib/base/utf8.h"
#include "store/lib/record/builtin.h"

/* These keep the note within what a record can hold. */
enum { NOTE_LIMIT = RECORD_VALUE_LIMIT / 2, MESSAGE_LIMIT = 500 };

char *failed_result_line(struct arena *arena, const struct pairs *keys, const char *reason)
{
    SCOPED(strbuf) line = {0};
    for (size_t i = 0; i < keys->count; i++)
        strbuf_format(&line, "%s%s", i ? "/" : "", keys->items[i].value);
    if (line.length > RECORD_NAME_LIMIT)
        strbuf_set_length(&line, RECORD_NAME_LIMIT);
    strbuf_format(&line, "%s%.*s", keys->count ? ": " : "", MESSAGE_LIMIT,
                  reason ? reason : "failed");
    char *text = arena_text(arena, utf8_repaired(arena, line.text));
    for (char *end = text; (end = strpbrk(end, "\r\n"));)
        *end = ' ';
    return text;
}

static bool names_path(const char *path, const char *name)
{
    /* $.results[0].time is results.0.time */
    for (path += strspn(path, "$."); *path; path++)
        if (*path != ']' && (*path == '[' ? '.' : *path) != *name++)
            return false;
    return !*name;
}

static bool speaks_of(const struct metric_rule *rule, const char *name)
{
    if (rule->regex)
        return false;
    return rule->path ? text_equal(rule->path, name) || names_path(rule->path, name)
                      : text_equal(rule->name, name);
}

static bool declares(const struct parse_settings *settings, const char *name)
{
    FOR_EACH (rule, &settings->metrics)
        if (speaks_of(rule, name))
            return true;
    return false;
}

/* The meaning under which a value is kept, and the unit that it is still in. */
static struct meaning meaning_for(struct extraction *extraction, const struct results *from,
                                  const char *name)
{
    const struct meaning *read = meanings_find(&from->meanings, name),
                         *builtin = builtin_find(name);
    struct meaning meaning = read ? *read : builtin ? *builtin : (struct meaning){name};
    bool any_declared = false;
    if (!meaning.better && !meaning.unit && !declares(extraction->settings, name))
        meaning.better = name_direction(name, NULL);
    FOR_EACH (rule, &extraction->settings->metrics) {
        any_declared |= !rule->regex;
        if (!speaks_of(rule, name))
            continue;
        meaning = (struct meaning){
            rule->name, meaning.unit ? arena_text(&extraction->arena, meaning.unit) : rule->unit,
            rule->better ? rule->better : meaning.better, .converted = meaning.converted,
            .counted = meaning.counted ? meaning.counted : unit_counted(rule->unit)};
        meaning.better = meaning.better ? meaning.better : meaning_in(name, meaning.unit).better;
        return meaning;
    }
    const struct meaning *kept = meanings_find(&extraction->results.meanings, name);
    meaning.metric = kept ? kept->metric : arena_text(&extraction->arena, name);
    meaning.unit = kept && text_equal(kept->unit, meaning.unit)
                       ? kept->unit
                       : arena_text(&extraction->arena, meaning.unit);
    meaning.probe |= any_declared;
    return meaning;
}

/* Zero is zero in any unit, and programs often print it bare. */
static struct meaning kept_apart(struct extraction *extraction, struct meaning meaning,
                                 bool is_zero)
{
    struct arena *arena = &extraction->arena;
    const char *unit = unit_conversion(meaning.unit).base;
    const struct meaning *first = meanings_find(&extraction->first_meanings, meaning.metric);
    if (!unit && is_zero)
        return first ? *first : meaning;
    if (!first) {
        struct meaning *noted = list_add(arena, &extraction->first_meanings);
        *noted = meaning;
        noted->unit = unit;
        return meaning;
    }
    if (text_equal(first->unit, unit))
        return meaning;
    reading_warn(&extraction->reading,
                 "a metric comes in units that do not convert to each other, so the later ones "
                 "have their unit in their name",
                 meaning.metric);
    meaning.metric = arena_format(arena, "%.200s (%.40s)", meaning.metric, unit ? unit : "no unit");
    return meaning;
}

static bool add_metrics(struct extraction *extraction, const struct results *from,
                        const struct metrics *metrics, struct pairs keys, struct error *error)
{
    struct results *results = &extraction->results;
    if (++extraction->given > OUTPUT_ROWS_LIMIT || results->meanings.count > RECORD_KEYS_LIMIT)
        return error_set(error, "there are more results than the limit of %d rows or %d metrics",
                         OUTPUT_ROWS_LIMIT, RECORD_KEYS_LIMIT);
    struct row *row =
        keys.count && metrics->count ? list_add(&extraction->arena, &results->rows) : NULL;
    if (row)
        row->keys = keys;
    FOR_EACH (metric, metrics) {
        struct meaning meaning = meaning_for(extraction, from, metric->name);
        meaning = kept_apart(extraction, meaning, metric->value == 0);
        bool is_own = text_equal(metric->name, extraction->reading.format->own_metric) &&
                      !meanings_find(&from->meanings, metric->name)->probe;
        if (!row || is_own)
            repeats_add(&extraction->arena, &extraction->own, meaning, metric->value);
        else
            results_set(&extraction->arena, results, &row->metrics, meaning, metric->value);
    }
    return true;
}

static void add_pairs(struct arena *arena, struct pairs *to, const struct pairs *from)
{
    FOR_EACH (pair, from)
        pairs_set(arena, to, arena_text(arena, pair->name), arena_text(arena, pair->value));
}

static struct pairs keys_of(struct extraction *extraction, const struct run *run,
                            const struct pairs *more)
{
    struct arena *arena = &extraction->arena;
    struct pairs keys = {0};
    if (run->point.benchmark)
        pairs_set(arena, &keys, "name", arena_text(arena, run->point.benchmark));
    if (run->point.target)
        pairs_set(arena, &keys, "target", arena_text(arena, run->point.target));
    add_pairs(arena, &keys, &run->point.args);
    add_pairs(arena, &keys, &run->point.labels);
    add_pairs(arena, &keys, more);
    return keys;
}

static bool take_failure(struct extraction *extraction, const struct run *run, struct error *error)
{
    struct arena *arena = &extraction->arena;
    struct pairs keys = keys_of(extraction, run, &(struct pairs){0});
    const char *line = failed_result_line(arena, &keys, run->reason);
    if (extraction->failure_bytes < NOTE_LIMIT) {
        extraction->failure_bytes += strlen(line) + 1;
        strings_add(arena, &extraction->failures, line);
        if (extraction->failure_bytes >= NOTE_LIMIT)
            strings_add(arena, &extraction->failures, "...: any further failures are not listed");
    }
    return ++extraction->given <= OUTPUT_ROWS_LIMIT || error_set(error, "%s", line);
}

static bool take_distribution(struct extraction *extraction, const struct run *run,
                              struct distribution read, struct error *error)
{
    struct arena *arena = &extraction->arena;
    struct meaning meaning = meaning_for(extraction, &run->results, read.metric);
    meaning = kept_apart(extraction, meaning, false);
    struct conversion conversion = results_declare(arena, &extraction->results, meaning);
    read.metric = meaning.metric;
    read.keys = keys_of(extraction, run, &read.keys);
    return results_add_distribution(arena, &extraction->results, &read, &conversion, error);
}

static bool add_run(struct extraction *extraction, const struct run *run, struct error *error)
{
    struct arena *arena = &extraction->arena;
    const struct results *from = &run->results;
    if (run->status == STATUS_SKIPPED) {
        reading_warn(&extraction->reading, "results were skipped", run->point.benchmark);
        return true;
    }
    if (run->status != STATUS_OK)
        return take_failure(extraction, run, error);
    bool done = add_metrics(extraction, from, &from->metrics,
                            keys_of(extraction, run, &(struct pairs){0}), error);
    for (size_t i = 0; done && i < from->rows.count; i++, extraction->given--)
        done = add_metrics(extraction, from, &from->rows.items[i].metrics,
                           keys_of(extraction, run, &from->rows.items[i].keys), error);
    FOR_EACH (read, &from->series) {
        struct meaning meaning = meaning_for(extraction, from, read->metric);
        struct conversion conversion = results_declare(arena, &extraction->results, meaning);
        struct series *series =
            results_series(arena, &extraction->results, meaning.metric, &read->keys);
        for (size_t at = 0; at < read->count; at++)
            series_add(arena, series, read->time[at],
                       conversion_apply(&conversion, read->values[at]));
    }
    FOR_EACH (read, &from->distributions)
        done = done && take_distribution(extraction, run, *read, error);
    add_pairs(arena, &extraction->notes, &run->notes);
    return done;
}

/* A generic format only guesses at conditions, and a campaign's rules speak of plain metrics. */
static void watch_conditions(struct extraction *extraction, const struct run *run)
{
    struct reading *reading = &extraction->reading;
    FOR_EACH (condition, &reading->conditions) {
        size_t keys_before = extraction->conditions.key_count;
        conditions_see(&extraction->conditions, &run->point,
                       &(struct pairs){.items = condition, .count = 1});
        if (extraction->conditions.key_count > keys_before)
            reading_warn(reading,
                         "results are not kept apart though a field differs between them; if they "
                         "should be, name it in `keys` under parse",
                         condition->name);
    }
}

static bool take(void *context, const struct run *read, struct error *error)
{
    struct extraction *extraction = context;
    struct arena *arena = &extraction->arena;
    const struct reading *reading = &extraction->reading;
    struct run run = *read;
    if (reading->format->benchmark_names != NAMES_RESULT)
        run.point.benchmark = NULL;
    if (reading->format->is_generic)
        watch_conditions(extraction, &run);
    if (reading->format->is_generic || (!reading->conditions.count && !extraction->held.count))
        return add_run(extraction, &run, error);
    if (extraction->held.count == OUTPUT_ROWS_LIMIT)
        return error_set(error, "there are more results than the limit of %d", OUTPUT_ROWS_LIMIT);
    *list_add(arena, &extraction->held) =
        (struct held_run){.run = {.point = point_copy(arena, &run.point),
                                  .status = run.status,
                                  .reason = arena_text(arena, run.reason),
                                  .notes = pairs_copy(arena, &run.notes),
                                  .results = results_copy(arena, &run.results)},
                          .conditions = pairs_copy(arena, &reading->conditions)};
    return true;
}

static bool add_held(struct extraction *extraction, struct error *error)
{
    struct conditions *conditions = &extraction->conditions;
    FOR_EACH (held, &extraction->held)
        conditions_see(conditions, &held->run.point, &held->conditions);
    FOR_EACH (held, &extraction->held) {
        conditions_apply(conditions, &extraction->arena, &held->run, &held->conditions);
        if (!add_run(extraction, &held->run, error))
            return false;
    }
    return true;
}

static void note_doubts(struct extraction *extraction)
{
    struct arena *arena = &extraction->arena;
    struct strings lines = {0};
    FOR_EACH (omission, &extraction->reading.omissions)
        if (omission->is_warning)
            strings_add(arena, &lines, omission_describe(arena, omission));
    if (lines.count)
        pairs_set(arena, &extraction->notes, DOUBTS_NOTE, strings_join(arena, &lines, "\n"));
}

void extraction_start(struct extraction *extraction, const struct parse_settings *settings,
                      const struct format *format)
{
    *extraction =
        (struct extraction){settings, {format, settings->options, take, extraction, true}};
    extraction->reading.options.as_record = settings->command.count > 0;
    reading_start(&extraction->reading);
}

static void note_fault(struct extraction *extraction, const struct error *error)
{
    extraction->fault = arena_format(&extraction->arena, "line %zu: %s",
                                     extraction->reading.line_number, error->message);
}

void extraction_line(struct extraction *extraction, const char *line, size_t length, bool ended)
{
    SCOPED(strbuf) text = {0};
    struct error error;
    if (extraction->fault)
        return;
    utf8_add_repaired(&text, line, length);
    if (!reading_line(&extraction->reading, text.text, text.length, ended, &error))
        note_fault(extraction, &error);
}

bool extraction_finish(struct extraction *extraction)
{
    struct error error;
    if (!extraction->fault && !reading_finish(&extraction->reading, &error))
        note_fault(extraction, &error);
    if (!add_held(extraction, &error) && !extraction->fault)
        note_fault(extraction, &error);
    note_doubts(extraction);
    repeats_store(&extraction->arena, &extraction->own, &extraction->results);
    return !results_are_empty(&extraction->results);
}

static void copy_metrics(const struct extraction *extraction, const struct metrics *from,
                         struct arena *arena, struct results *results, struct row *row)
{
    FOR_EACH (pair, from) {
        struct meaning meaning = *meanings_find(&extraction->results.meanings, pair->name);
        const struct meaning *builtin = builtin_find(meaning.metric);
        bool taken = row ? builtin && !text_equal(builtin->unit, meaning.unit)
                         : builtin || metrics_find(&results->metrics, meaning.metric);
        taken |= results_have_distribution(results, meaning.metric);
        const char *name =
            arena_format(arena, taken ? "parsed_%.4000s" : "%.4000s", meaning.metric);
        meaning.metric = name;
        meaning.unit = arena_text(arena, meaning.unit);
        if (*name)
            results_set(arena, results, row ? &row->metrics : &results->metrics, meaning,
                        pair->value);
    }
}

/* `ruled` is what the run had before, from the rules with a regex. */
static bool copy_distribution(const struct results *from, struct distribution read,
                              const struct results *ruled, struct arena *arena,
                              struct results *results, struct error *error)
{
    struct meaning meaning = *meanings_find(&from->meanings, read.metric);
    bool taken = builtin_find(read.metric) || meanings_find(&ruled->meanings, read.metric);
    read.metric = arena_format(arena, taken ? "parsed_%.4000s" : "%.4000s", read.metric);
    meaning.metric = read.metric;
    meaning.unit = arena_text(arena, meaning.unit);
    results_declare(arena, results, meaning);
    return results_add_distribution(arena, results, &read, NULL, error);
}

bool extraction_store(const struct extraction *extraction, struct arena *arena, struct run *run,
                      struct error *error)
{
    const struct results *from = &extraction->results;
    struct results *results = &run->results;
    const struct results ruled = *results;
    copy_metrics(extraction, &from->metrics, arena, results, NULL);
    FOR_EACH (read, &from->rows) {
        struct row *row = list_add(arena, &results->rows);
        row->keys = pairs_copy(arena, &read->keys);
        copy_metrics(extraction, &read->metrics, arena, results, row);
    }
    FOR_EACH (read, &from->series) {
        struct series *series = results_series(arena, results, read->metric, &read->keys);
        struct meaning meaning = *meanings_find(&from->meanings, read->metric);
        results_declare(arena, results,
                        (struct meaning){series->metric, arena_text(arena, meaning.unit),
                                         meaning.better, meaning.probe});
        for (size_t at = 0; at < read->count; at++)
            series_add(arena, series, read->time[at], read->values[at]);
    }
    add_pairs(arena, &run->notes, &extraction->notes);
    FOR_EACH (read, &from->distributions)
        if (!copy_distribution(from, *read, &ruled, arena, results, error))
            return false;
    return true;
}

void extraction_note_failures(const struct extraction *extraction, struct arena *arena,
                              struct run *run)
{
    if (extraction->failures.count)
        pairs_set(arena, &run->notes, FAILED_RESULT_NOTE,
                  strings_join(arena, &extraction->failures, "\n"));
}

void extraction_release(struct extraction *extraction)
{
    if (extraction->reading.format)
        reading_release(&extraction->reading);
    conditions_release(&extraction->conditions);
    arena_release(&extraction->arena);
}
