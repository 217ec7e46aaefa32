#include "collect/import/placing.h"

#include <uninorm.h>

#include "collect/parse/extraction.h"
#include "collect/parse/reread.h"
#include "collect/parse/text/naming.h"
#include "store/lib/record/builtin.h"

bool placing_read_units(struct arena *arena, struct import_request *request, struct error *error)
{
    struct pairs given = request->options.units;
    request->options.units = (struct pairs){0};
    FOR_EACH (pair, &given) {
        struct meaning meaning = {.metric = pair->name};
        char *unit = arena_text(arena, pair->value), *comma = strrchr(unit, ',');
        if (direction_parse(comma ? comma + 1 : unit, &meaning.better))
            *(comma ? comma : unit) = '\0';
        else if (comma)
            return error_set(error, "--unit %s: after the comma, write lower or higher",
                             pair->name);
        meaning.unit = *unit ? unit : NULL;
        *list_add(arena, &request->meanings) = meaning;
        if (meaning.unit || !meaning.better)
            pairs_set(arena, &request->options.units, pair->name, unit);
    }
    return true;
}

/* Unicode can spell é as one character or as two, and macOS favours the second way. */
static const char *composed(struct arena *arena, const char *text)
{
    const char *at = text;
    while (at && *at && !(*at & 0x80))
        at++;
    if (!at || !*at)
        return text;
    size_t length;
    uint8_t *bytes = u8_normalize(UNINORM_NFC, (const uint8_t *)text, strlen(text), NULL, &length);
    if (!bytes)
        memory_exhausted();
    text = arena_bytes(arena, bytes, length);
    free(bytes);
    return text;
}

static struct pairs placed_keys(struct arena *arena, const struct import_request *request,
                                const struct pairs *keys)
{
    struct pairs placed = {0};
    FOR_EACH (key, keys) {
        const char *name = key->name;
        if (key_is_reserved(name))
            name = arena_format(arena, "%s_", name);
        if (pairs_get(&request->labels, name))
            name = arena_format(arena, "%s_", name);
        *list_add(arena, &placed) = (struct pair){name, composed(arena, key->value)};
    }
    return placed;
}

/* Here the result is a failed run of its own. The note is the one that a campaign would give. */
static void note_failure(struct arena *arena, struct run *run)
{
    struct pairs keys = {0};
    pairs_set(arena, &keys, "name", run->point.benchmark);
    run->notes = pairs_copy(arena, &run->notes);
    pairs_set(arena, &run->notes, FAILED_RESULT_NOTE,
              failed_result_line(arena, &keys, run->reason));
}

/* What a flag displaces becomes an argument, so that runs which the file tells apart stay apart. */
void place_point(struct arena *arena, const struct import_request *request,
                 const struct format *format, const char *unnamed, struct run *run)
{
    struct point *point = &run->point;
    const char *benchmark = composed(arena, point->benchmark);
    const char *target = composed(arena, point->target);
    bool names_result = benchmark && format->benchmark_names == NAMES_RESULT;
    if (names_result && run->status != STATUS_OK && run->status != STATUS_SKIPPED)
        note_failure(arena, run);
    point->args = placed_keys(arena, request, &point->args);
    point->labels = placed_keys(arena, request, &point->labels);
    if (request->benchmark && names_result && !text_equal(request->benchmark, benchmark))
        pairs_set(arena, &point->args, pairs_get(&point->args, "name") ? "benchmark_" : "name",
                  benchmark);
    if (request->target && target && !text_equal(request->target, target))
        pairs_set(arena, &point->args, format->target_key ? format->target_key : "target_", target);
    point->benchmark = benchmark ? benchmark : unnamed;
    if (request->benchmark)
        point->benchmark = request->benchmark;
    point->target = request->target ? request->target : target;
    FOR_EACH (label, &request->labels)
        *list_add(arena, &point->labels) = *label;
}

static void convert(const struct metrics *metrics, const char *name, struct conversion conversion)
{
    struct metric *metric = metrics_find(metrics, name);
    if (metric)
        metric->value = conversion_apply(&conversion, metric->value);
}

static void place_unit(struct arena *arena, const struct meaning *asked, struct results *results)
{
    const struct meaning *read = meanings_find(&results->meanings, asked->metric);
    struct meaning meaning = read ? *read : (struct meaning){.metric = asked->metric};
    bool takes_unit =
        asked->unit && !meaning.unit && !results_have_distribution(results, asked->metric);
    if (takes_unit) {
        meaning.unit = asked->unit;
        meaning.better =
            meaning.better ? meaning.better : name_direction(asked->metric, asked->unit);
    }
    meaning.better = asked->better ? asked->better : meaning.better;
    struct conversion conversion = results_declare(arena, results, meaning);
    if (!takes_unit)
        return;
    convert(&results->metrics, asked->metric, conversion);
    FOR_EACH (row, &results->rows)
        convert(&row->metrics, asked->metric, conversion);
    FOR_EACH (series, &results->series)
        for (size_t i = 0; text_equal(series->metric, asked->metric) && i < series->count; i++)
            series->values[i] = conversion_apply(&conversion, series->values[i]);
}

void place_units(struct arena *arena, const struct import_request *request, struct run *run)
{
    bool is_copy = false;
    FOR_EACH (asked, &request->meanings) {
        const struct meaning *read = meanings_find(&run->results.meanings, asked->metric);
        bool is_settled = read && read->unit && (!asked->better || asked->better == read->better);
        if (is_settled || (!read && builtin_find(asked->metric)) ||
            !results_have(&run->results, asked->metric))
            continue;
        if (!is_copy)
            run->results = results_copy(arena, &run->results);
        is_copy = true;
        place_unit(arena, asked, &run->results);
    }
}
