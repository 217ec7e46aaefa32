#include "collect/plan/resume.h"

#include <sys/param.h>

#include "collect/client/call.h"
#include "collect/plan/rule_check.h"
#include "store/lib/base/utf8.h"
#include "store/lib/exchange/tally.h"
#include "store/lib/record/jsonl.h"
#include "store/lib/record/rules.h"
#include "store/lib/system/message.h"

enum { CHANGES_SHOWN = 8, METRICS_ASKED_LIMIT = 200 };

struct pairing_news {
    const struct build *rebuilt; /* a build without runs, of a point that has runs of another */
    struct pairs earlier_parts;
    const char *rules; /* the digest of the present ones, or NULL if nothing is parsed */
};

struct reading_tally {
    const struct resuming *resuming;
    struct counts *counts;
    struct arena arena, scratch;
    struct json_parser parser;
    struct names benchmarks, pairings; /* the campaign's come first, in its order */
    struct {
        LIST_OF(size_t);
    } first_pairings; /* of each benchmark */
    struct pairing_news *news;
    bool *has_other_build; /* by point */
    struct strings lacking, lacking_events;
    const char *other_host;
    uint64_t other_hosts_runs;
    bool rules_may_differ;
    bool is_in_made_file;
};

/* The pairings of a benchmark, from the returned one up to `end`. */
static size_t pairings_of(const struct reading_tally *reading, const char *benchmark, size_t *end)
{
    size_t at = names_find(&reading->benchmarks, benchmark);
    *end = at == NAME_ABSENT ? 0 : reading->first_pairings.items[at + 1];
    return at == NAME_ABSENT ? 0 : reading->first_pairings.items[at];
}

static bool check_key(const struct tally_benchmark *stored, const char *name, const char *place,
                      struct error *error)
{
    const char *was = pairs_get(&stored->keys, name);
    return !was || text_equal(was, place) ||
           error_set(error,
                     "the store has \"%s\" as %s of \"%s\", not as %s; give it another name, or "
                     "use another store",
                     name, was, stored->name, place);
}

static bool check_unit(struct reading_tally *reading, const struct tally_benchmark *stored,
                       const struct metric_rule *rule, struct error *error)
{
    const struct meaning *was =
        meanings_find(&stored->meanings, utf8_repaired(&reading->scratch, rule->name));
    if (!was || !rule->unit)
        return true;
    struct conversion conversion = unit_conversion(utf8_repaired(&reading->scratch, rule->unit));
    if (was->unit && !text_equal(was->unit, conversion.base))
        return error_set(error,
                         "%s: the store has \"%s\" in %s, which the unit %s does not convert to; "
                         "give the metric another name",
                         rule->place, rule->name, was->unit, rule->unit);
    if (!was->unit && conversion_scales(conversion) && reading->resuming->goal.role == ROLE_TIMED)
        return error_set(error,
                         "%s: the store has \"%s\" without a unit, so its values would pass for %s "
                         "beside the new ones; %s reads them again in %s, or give the metric "
                         "another name",
                         rule->place, rule->name, conversion.base,
                         reparse_command_for(&reading->scratch, reading->counts->campaign,
                                             reading->resuming->store),
                         rule->unit);
    return true;
}

static bool take_benchmark(void *context, const struct tally_benchmark *stored, struct error *error)
{
    struct reading_tally *reading = context;
    const struct campaign *campaign = reading->counts->campaign;
    bool done = true;
    units_enter(&reading->counts->units, stored->name, &stored->meanings);
    for (size_t end, at = pairings_of(reading, stored->name, &end); at < end; at++) {
        const struct pairing *pairing = &campaign->pairings.items[at];
        for (size_t i = 0; done && i < pairing->sweep.arguments.count; i++)
            done = check_key(stored, pairing->sweep.arguments.items[i].name, "argument", error);
        for (size_t i = 0; done && i < pairing->labels.count; i++)
            done = check_key(stored, pairing->labels.items[i].name, "label", error);
        for (size_t i = 0; done && i < pairing->settings.parse.metrics.count; i++)
            done = check_unit(reading, stored, &pairing->settings.parse.metrics.items[i], error);
    }
    return done;
}

static size_t number_pairing(struct reading_tally *reading, const char *benchmark,
                             const char *target)
{
    struct strbuf identity = {0};
    struct point pairing = point_as_stored(&reading->arena, (struct point){benchmark, target});
    point_identity(&pairing, &identity);
    size_t number = names_add_bytes(&reading->pairings, identity.text, identity.length);
    strbuf_release(&identity);
    return number;
}

static bool take_batch(void *context, const struct batch *batch, struct error *error)
{
    struct reading_tally *reading = context;
    (void)error;
    /* No batch lists the parts of a side's build. */
    if (reading->counts->campaign->original)
        return true;
    for (size_t i = 0; i < batch->builds.count; i++) {
        const struct found_build *found = &batch->builds.items[i];
        size_t at = number_pairing(reading, found->benchmark, found->target);
        if (at >= reading->counts->campaign->pairings.count)
            continue;
        struct pairs *parts = &reading->news[at].earlier_parts;
        for (size_t j = 0; j < found->parts.count; j++)
            if (!pairs_get(parts, found->parts.items[j].name))
                *list_add(&reading->arena, parts) =
                    (struct pair){arena_text(&reading->arena, found->parts.items[j].name),
                                  arena_text(&reading->arena, found->parts.items[j].value)};
    }
    return true;
}

static void note_lacking(struct reading_tally *reading, const struct settings *settings,
                         const struct strings *lacking)
{
    for (size_t i = 0; i < lacking->count; i++) {
        const char *name = lacking->items[i];
        bool is_event = settings->events.count && strings_contain(&reading->resuming->events, name),
             is_asked = is_event;
        FOR_EACH (rule, &settings->parse.metrics) {
            bool gives = rule->match == MATCH_SAMPLES ? metric_is_percentile_of(name, rule->name)
                                                      : text_equal(rule->name, name);
            is_asked |= gives && !rule->optional;
        }
        struct strings *list = is_event ? &reading->lacking_events : &reading->lacking;
        if (is_asked && !strings_contain(list, name))
            strings_add(&reading->arena, list, arena_text(&reading->arena, name));
    }
}

static void count_entry(struct reading_tally *reading, size_t point,
                        const struct tally_entry *entry)
{
    struct point_count *count = &reading->counts->points[point];
    uint64_t failed =
        entry->runs[STATUS_FAILED] + entry->runs[STATUS_TIMEOUT] + entry->runs[STATUS_INVALID];
    count->ok += (uint32_t)entry->runs[STATUS_OK];
    count->failed += (uint32_t)failed;
    if (reading->is_in_made_file)
        count->made += (uint32_t)(entry->runs[STATUS_OK] + failed);
    count->skipped |= entry->runs[STATUS_SKIPPED] > 0;
    count->seconds = (float)entry->seconds;
    if (entry->highest_round >= count->last_round) {
        uint64_t in_a_row = reading->resuming->goal.retry_failed ? 0 : entry->trailing_failures;
        count->last_round = entry->highest_round;
        count->failures_in_a_row =
            in_a_row < FAILURES_IN_A_ROW_LIMIT ? (uint8_t)in_a_row : FAILURES_IN_A_ROW_LIMIT;
    }
    if (failed)
        counts_enter_failure(reading->counts, point,
                             (struct failure){entry->reason, entry->command});
}

static void take_entry(struct reading_tally *reading, size_t point, const struct tally_entry *entry)
{
    const struct campaign *campaign = reading->counts->campaign;
    const struct pairing *pairing = campaign_pairing(campaign, point);
    struct intent intent = goal_intent(reading->resuming->goal, reading->counts, point);
    switch (select_bearing(intent, entry->build, entry->host)) {
    case BEARING_NONE:
        return;
    case BEARING_OTHER_BUILD:
        reading->has_other_build[point] |=
            !text_after(entry->build, NO_BUILD) && !entry->runs[STATUS_SKIPPED];
        return;
    case BEARING_OTHER_HOST:
        if (!reading->other_host)
            reading->other_host =
                arena_text(&reading->arena, entry->host ? entry->host : "an unnamed one");
        reading->other_hosts_runs += entry->runs[STATUS_OK];
        break;
    case BEARING_COUNTS:
        count_entry(reading, point, entry);
        note_lacking(reading, &pairing->settings, &entry->lacking);
        break;
    }
    const char *rules = reading->news[pairing - campaign->pairings.items].rules;
    bool is_in_doubt = reading->resuming->goal.judged || pairing->settings.sizes.count ||
                       (rules && !text_equal(rules, entry->rules));
    reading->rules_may_differ |= entry->runs[STATUS_OK] && is_in_doubt;
}

static bool is_recounted(const struct reading_tally *reading, size_t point)
{
    return !reading->resuming->only ||
           builds_of(reading->counts->builds, point) == reading->resuming->only;
}

static bool take_point(void *context, const struct tally_point *stored, struct error *error)
{
    struct reading_tally *reading = context;
    (void)error;
    if (reading->resuming->goal.role != ROLE_TIMED)
        return true;
    int32_t *highest = &reading->counts->highest_round;
    for (size_t i = 0; i < stored->entries.count; i++)
        *highest = MAX(*highest, stored->entries.items[i].highest_round);
    size_t point = point_index_find(&reading->counts->index, &stored->point);
    if (point == NAME_ABSENT || !is_recounted(reading, point))
        return true;
    for (size_t i = 0; i < stored->entries.count; i++)
        take_entry(reading, point, &stored->entries.items[i]);
    return true;
}

static bool take_line(void *context, const struct lines *lines, struct error *error)
{
    struct reading_tally *reading = context;
    arena_reset(&reading->scratch);
    return tally_read_line(&reading->parser, &reading->scratch, lines->text, lines->length,
                           &(struct tally_reader){reading, take_benchmark, take_batch, take_point},
                           error);
}

static void say_rebuilt(struct reading_tally *reading, const struct pairing *pairing,
                        const struct pairing_news *news)
{
    struct strings changed = {0};
    for (size_t i = 0; i < news->rebuilt->parts.count; i++)
        if (!text_equal(pairs_get(&news->earlier_parts, news->rebuilt->parts.items[i].name),
                        news->rebuilt->parts.items[i].value))
            strings_add(&reading->arena, &changed, news->rebuilt->parts.items[i].name);
    const struct hook *hooks = pairing->settings.hooks;
    bool has_hook =
        hooks[HOOK_BEFORE_TARGET].command.words.count || hooks[HOOK_BEFORE_RUN].command.words.count;
    bool is_known = changed.count && news->earlier_parts.count;
    const char *commit =
        pairing->tree && pairing->tree->commit
            ? arena_format(&reading->arena, " at %.8s", pairing->tree->commit->hash)
            : "";
    message_note(
        "%s%s%s%s is a new build (%s changed), so it is measured afresh%s; the earlier runs "
        "are kept apart",
        pairing->benchmark->name, pairing->target ? " " : "",
        pairing->target ? pairing->target->name : "", commit,
        is_known ? strings_join(&reading->arena, &changed, ", ") : "a file or setting",
        has_hook ? ", unless its hooks bring the earlier one back" : "");
}

static void say_news(struct reading_tally *reading)
{
    const struct counts *counts = reading->counts;
    const struct campaign *campaign = counts->campaign;
    size_t rebuilt = 0, with_runs = 0;
    for (size_t point = 0; point < campaign->point_count; point++) {
        const struct pairing *pairing = campaign_pairing(campaign, point);
        struct pairing_news *news = &reading->news[pairing - campaign->pairings.items];
        bool has_runs = counts->points[point].ok || counts->points[point].failed;
        with_runs += has_runs;
        if (!reading->has_other_build[point] || has_runs || news->rebuilt ||
            !builds_of(counts->builds, point)->parts.count)
            continue;
        news->rebuilt = builds_of(counts->builds, point);
        if (rebuilt++ < CHANGES_SHOWN)
            say_rebuilt(reading, pairing, news);
    }
    if (rebuilt > CHANGES_SHOWN)
        message_note("%zu more benchmarks and targets are new builds too", rebuilt - CHANGES_SHOWN);
    if (reading->other_hosts_runs && reading->resuming->goal.fresh)
        message_warning(
            "--fresh retires only this host's runs, so %ju of these points' runs from "
            "other hosts, such as %s, stay in reports; with --any-host it retires those too",
            (uintmax_t)reading->other_hosts_runs, reading->other_host);
    else if (reading->other_host && !with_runs)
        message_note(
            "the stored runs are from %s, so this machine makes its own; --any-host counts them",
            reading->other_host);
    if (reading->lacking.count)
        message_warning("the stored runs lack the metric %s; %s reads "
                        "it from their output, and --fresh measures anew",
                        strings_join(&reading->arena, &reading->lacking, ", "),
                        reparse_command_for(&reading->arena, campaign, reading->resuming->store));
    if (reading->lacking_events.count)
        message_warning("the stored runs lack the event %s; --fresh measures anew, and --more N "
                        "adds runs that have it",
                        strings_join(&reading->arena, &reading->lacking_events, ", "));
}

static void begin(struct reading_tally *reading)
{
    const struct campaign *campaign = reading->counts->campaign;
    for (size_t point = 0; point < campaign->point_count; point++)
        if (is_recounted(reading, point))
            reading->counts->points[point] = (struct point_count){0};
    reading->news = arena_new(&reading->arena, campaign->pairings.count, sizeof *reading->news);
    reading->has_other_build =
        arena_new(&reading->arena, campaign->point_count, sizeof *reading->has_other_build);
    for (size_t i = 0; i < campaign->pairings.count; i++) {
        const struct pairing *pairing = &campaign->pairings.items[i];
        struct pairs rules = parse_settings_describe(&pairing->settings.parse, &reading->arena);
        reading->news[i].rules = rules.count ? rules_digest(&reading->arena, &rules) : NULL;
        number_pairing(reading, pairing->benchmark->name,
                       pairing->target ? pairing->target->name : NULL);
        if (names_insert(&reading->benchmarks,
                         utf8_repaired(&reading->arena, pairing->benchmark->name)))
            *list_add(&reading->arena, &reading->first_pairings) = i;
    }
    *list_add(&reading->arena, &reading->first_pairings) = campaign->pairings.count;
}

static bool read_file(struct reading_tally *reading, const char *path, struct error *error)
{
    struct lines lines;
    if (!lines_open(&lines, path, RECORD_LINE_LIMIT, error))
        return false;
    bool done = true;
    while (done && lines_next(&lines, error))
        done = take_line(reading, &lines, error);
    lines_close(&lines);
    return done && !lines.failed;
}

static bool read_store(struct reading_tally *reading, const char *store, struct error *error)
{
    const struct campaign *campaign = reading->counts->campaign;
    struct arena *arena = &reading->arena;
    struct call tally = {"pb-store", "tally", call_tally_flags(arena, campaign), store,
                         .taker = {take_line, reading}};
    struct strings metrics = {0};
    strings_add_all(arena, &metrics, &reading->resuming->events);
    for (size_t i = 0; i < campaign->pairings.count; i++) {
        const struct parse_settings *parse = &campaign->pairings.items[i].settings.parse;
        for (size_t j = 0; j < parse->metrics.count && metrics.count < METRICS_ASKED_LIMIT; j++)
            if (!strings_contain(&metrics, parse->metrics.items[j].name))
                strings_add(arena, &metrics, parse->metrics.items[j].name);
    }
    for (size_t i = 0; i < metrics.count; i++)
        strings_add(arena, &tally.arguments,
                    arena_format(arena, "--metric=%s", utf8_repaired(arena, metrics.items[i])));
    if (call_run(&tally, error) != EXIT_DONE)
        return false;
    return !reading->rules_may_differ ||
           rule_check_store(reading->counts, reading->resuming->goal, store, error);
}

bool resume_count(struct counts *counts, const struct resuming *resuming, struct error *error)
{
    struct reading_tally reading = {resuming, counts};
    begin(&reading);
    bool done = !resuming->tally_file || read_file(&reading, resuming->tally_file, error);
    done = done && (!resuming->store || read_store(&reading, resuming->store, error));
    reading.is_in_made_file = true;
    done = done && (!resuming->made_file || read_file(&reading, resuming->made_file, error));
    if (done && !resuming->quiet)
        say_news(&reading);
    json_parser_release(&reading.parser);
    names_release(&reading.benchmarks);
    names_release(&reading.pairings);
    arena_release(&reading.scratch);
    arena_release(&reading.arena);
    return done;
}
