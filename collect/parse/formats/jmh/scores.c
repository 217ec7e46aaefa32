#include "collect/parse/formats/jmh/scores.h"

#include <math.h>

#include "collect/parse/reading/figures.h"

/* The GC profiler divides by 1024 twice. */
static const char *real_unit(const char *unit)
{
    if (text_equal(unit, "MB/sec"))
        return "MiB/s";
    return text_equal(unit, "counts") ? NULL : unit;
}

struct meaning jmh_primary(const char *mode, const char *unit)
{
    return meaning_in(text_equal(mode, "thrpt") ? "throughput" : "time", real_unit(unit));
}

struct meaning jmh_secondary(const char *name, const char *unit)
{
    const char *bare = text_after(name, "·");
    return (struct meaning){.metric = bare ? bare : name, .unit = real_unit(unit), .probe = true};
}

void jmh_add_keys(struct arena *arena, struct pairs *args, const char *mode, const char *threads)
{
    pairs_set(arena, args, pairs_get(args, "mode") ? "jmh_mode" : "mode", mode);
    if (threads)
        pairs_set(arena, args, pairs_get(args, "threads") ? "jmh_threads" : "threads", threads);
}

double jmh_number(const char *text)
{
    struct figure figure =
        figure_read(text, text && strchr(text, ',') ? DECIMAL_COMMA : DECIMAL_POINT);
    return figure.kind == FIGURE_NUMBER && !*figure.rest ? figure.value : NAN;
}

bool jmh_give(struct reading *reading, struct error *error)
{
    struct jmh *jmh = reading->state;
    repeats_store(&reading->run_arena, &jmh->scores, &jmh->run.results);
    bool has_news = jmh->run.results.metrics.count || jmh->run.status != STATUS_OK;
    bool done = !has_news || reading_give(reading, &jmh->run, error);
    jmh->run = run_blank();
    jmh->scores = (struct repeats){0};
    arena_reset(&reading->run_arena);
    return done;
}
