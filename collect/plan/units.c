#include "collect/plan/units.h"

#include "collect/client/call.h"
#include "store/lib/exchange/tally.h"
#include "store/lib/record/builtin.h"

/* A metric that is new gets this meaning's unit. */
static const char **unit_of(struct units *units, const char *benchmark,
                            const struct meaning *meaning)
{
    strbuf_set_length(&units->key, 0);
    pair_pack(&units->key, benchmark, meaning->metric);
    size_t at = names_add_bytes(&units->metrics, units->key.text, units->key.length);
    if (at == units->count)
        *list_add(&units->arena, units) = arena_text(&units->arena, meaning->unit);
    return &units->items[at];
}

void units_enter(struct units *units, const char *benchmark, const struct meanings *stored)
{
    for (size_t i = 0; i < stored->count; i++)
        unit_of(units, benchmark, &stored->items[i]);
}

static bool take_benchmark(void *context, const struct tally_benchmark *stored, struct error *error)
{
    struct units *units = context;
    (void)error;
    if (!units->forgotten || names_find(units->forgotten, stored->name) == NAME_ABSENT)
        units_enter(units, stored->name, &stored->meanings);
    return true;
}

static bool take_line(void *context, const struct lines *lines, struct error *error)
{
    struct json_parser parser = {0};
    struct arena arena = {0};
    struct tally_reader reader = {.context = context, .benchmark = take_benchmark};
    bool done = tally_read_line(&parser, &arena, lines->text, lines->length, &reader, error);
    json_parser_release(&parser);
    arena_release(&arena);
    return done;
}

bool units_enter_store(struct units *units, const char *store, struct error *error)
{
    struct call tally = {"pb-store", "tally --benchmarks", .store = store,
                         .taker = {take_line, units}};
    return call_run(&tally, error) == EXIT_DONE;
}

static bool is_nonzero(const struct metrics *metrics, const char *name)
{
    const struct metric *metric = metrics_find(metrics, name);
    return metric && metric->value != 0;
}

/* Zero is zero in any unit, and programs often print it bare. */
static bool needs_unit(const struct results *results, const char *name)
{
    for (size_t i = 0; i < results->rows.count; i++)
        if (is_nonzero(&results->rows.items[i].metrics, name))
            return true;
    FOR_EACH (distribution, &results->distributions)
        FOR_EACH (bin, &distribution->histogram)
            if (bin->value != 0 && text_equal(distribution->metric, name))
                return true;
    return is_nonzero(&results->metrics, name);
}

struct meaning *units_check(struct units *units, const struct run *run, struct error *error)
{
    for (size_t i = 0; run->status == STATUS_OK && i < run->results.meanings.count; i++) {
        struct meaning *meaning = &run->results.meanings.items[i];
        if (builtin_find(meaning->metric) ||
            (!meaning->unit && !needs_unit(&run->results, meaning->metric)))
            continue;
        const char **earlier = unit_of(units, run->point.benchmark, meaning);
        if (*earlier && unit_is_known(*earlier) && !meaning->unit) {
            error_write(error, "the metric \"%s\" has no unit here, while earlier values are in %s",
                        meaning->metric, *earlier);
            return meaning;
        }
        if (!*earlier && meaning->converted) {
            error_write(
                error,
                "the metric \"%s\" is converted to %s here, while earlier values have no unit",
                meaning->metric, meaning->unit);
            return meaning;
        }
        if (!*earlier)
            *earlier = arena_text(&units->arena, meaning->unit);
    }
    return NULL;
}

bool units_convert(struct units *units, const struct run *run, struct error *error)
{
    FOR_EACH (meaning, &run->results.meanings) {
        if (run->status != STATUS_OK || !meaning->unit || builtin_find(meaning->metric))
            continue;
        const char *earlier = *unit_of(units, run->point.benchmark, meaning);
        if (earlier && !text_equal(unit_conversion(earlier).base, meaning->unit))
            return error_set(error,
                             "the metric \"%s\" of \"%s\" is in %s here, which does not convert to "
                             "the %s of earlier values",
                             meaning->metric, run->point.benchmark, meaning->unit, earlier);
    }
    return true;
}

void units_release(struct units *units)
{
    names_release(&units->metrics);
    strbuf_release(&units->key);
    arena_release(&units->arena);
}
