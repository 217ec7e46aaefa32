#include "collect/parse/formats/perf/counts.h"

#include <math.h>

struct count count_blank(void)
{
    return (struct count){
        .value = NAN, .runtime = NAN, .share = NAN, .variation = NAN, .time = NAN};
}

static const char *place_of(struct reading *reading, const struct count *count)
{
    return arena_format(&reading->scratch, "%s\n%s", count->place ? count->place : "",
                        count->cgroup ? count->cgroup : "");
}

/* Places are numbered in the order of the run's rows. */
static struct row *row_of(struct reading *reading, const struct count *count, struct error *error)
{
    struct arena *arena = &reading->arena;
    size_t at = names_add(&reading->names, place_of(reading, count));
    if (at < reading->run.results.rows.count)
        return &reading->run.results.rows.items[at];
    struct row *row = reading_add_row(reading, error);
    if (row && count->place)
        pairs_set(arena, &row->keys, "cpu", arena_text(arena, count->place));
    if (row && count->cgroup)
        pairs_set(arena, &row->keys, "cgroup", arena_text(arena, count->cgroup));
    return row;
}

static void note_share(struct reading *reading, const struct count *count)
{
    const char *note = arena_format(&reading->scratch, "%s" RUNNING_SHARE_NOTE, count->event);
    if (count->share < 100 && !pairs_get(&reading->run.notes, note) &&
        reading->run.notes.count < RECORD_KEYS_LIMIT)
        pairs_set(&reading->arena, &reading->run.notes, arena_text(&reading->arena, note),
                  arena_format(&reading->arena, "%.4f", count->share / 100));
}

static bool store_count(struct reading *reading, struct count count, struct error *error)
{
    struct perf *perf = reading->state;
    struct results *results = &reading->run.results;
    struct row *row = NULL;
    if (count.death) {
        reading->run.status = STATUS_FAILED;
        reading->run.reason = count.death;
    }
    if (isnan(count.value)) {
        reading_omit(reading, "events that were not counted", count.event);
        return true;
    }
    if ((count.place || count.cgroup) && !(row = row_of(reading, &count, error)))
        return false;
    if ((!count.unit || !*count.unit) &&
        (text_after(count.event, "task-clock") || text_after(count.event, "cpu-clock")))
        count.unit = count.value * 1000 < count.runtime ? "ms" : "ns";
    struct conversion conversion = unit_conversion(count.unit);
    const struct metric *so_far =
        isnan(count.time) ? NULL
                          : metrics_find(row ? &row->metrics : &results->metrics, count.event);
    double value = conversion_apply(&conversion, count.value);
    reading_set(reading, row, (struct meaning){count.event, conversion.base, BETTER_LOWER},
                value + (so_far ? so_far->value : 0));
    if (isfinite(count.time) && meanings_find(&results->meanings, count.event) &&
        ++perf->samples <= (reading->in_campaign ? 10 * OUTPUT_ROWS_LIMIT : FILE_ROWS_LIMIT))
        series_add(&reading->arena,
                   results_series(&reading->arena, results, count.event,
                                  row ? &row->keys : &(struct pairs){0}),
                   count.time, value);
    if (isfinite(count.variation)) {
        reading->run.role = ROLE_SUMMARY;
        reading_set(reading, row,
                    detail_in(arena_format(&reading->scratch, "%s_variation", count.event), "%"),
                    count.variation);
    }
    note_share(reading, &count);
    return true;
}

static const char *identity_of(struct reading *reading, const struct count *count)
{
    return arena_format(&reading->scratch, "%s\n%s", place_of(reading, count), count->event);
}

/* An event that was asked for several times becomes NAME, NAME#2 and so on. */
static bool store_numbered(struct reading *reading, struct count count, struct error *error)
{
    struct perf *perf = reading->state;
    size_t at = names_add(&perf->counted, identity_of(reading, &count));
    size_t *times = list_at(&reading->arena, &perf->times_counted, at);
    *times = *times + 1;
    if (*times > 1 && !isnan(count.value)) {
        reading_warn(reading, "events share a name, so the later ones end in #2 and so on",
                     count.event);
        count.event = arena_format(&reading->scratch, "%s#%zu", count.event, *times);
    }
    return store_count(reading, count, error);
}

static void forget_events(struct perf *perf)
{
    names_release(&perf->counted);
    FOR_EACH (times, &perf->times_counted)
        *times = 0;
    perf->times_counted.count = 0;
}

static bool next_run(struct reading *reading, struct error *error)
{
    forget_events(reading->state);
    names_release(&reading->names);
    return reading_next_run(reading, error);
}

/* A file of one event, over and over, holds a run in each line. */
bool perf_end_run(struct reading *reading, struct error *error)
{
    struct perf *perf = reading->state;
    bool done = true;
    FOR_EACH (count, &perf->streak)
        done = done && next_run(reading, error) && store_count(reading, *count, error);
    perf->streak.count = 0;
    perf->time = 0;
    return done && next_run(reading, error);
}

static bool add_to_streak(struct reading *reading, struct count count, struct error *error)
{
    struct perf *perf = reading->state;
    count.event = arena_text(&reading->arena, count.event);
    count.unit = arena_text(&reading->arena, count.unit);
    count.place = arena_text(&reading->arena, count.place);
    count.cgroup = arena_text(&reading->arena, count.cgroup);
    *list_add(&reading->arena, &perf->streak) = count;
    return perf->streak.count < OUTPUT_ROWS_LIMIT || perf_end_run(reading, error);
}

bool perf_add_count(struct reading *reading, struct count count, struct error *error)
{
    struct perf *perf = reading->state;
    count.death = perf->death;
    perf->death = NULL;
    if (count.time < perf->time && !perf_end_run(reading, error))
        return false;
    if (count.time > perf->time) {
        forget_events(perf);
        perf->time = count.time;
    }
    bool starts_over = !perf->is_announced && isnan(count.time) &&
                       names_find(&perf->counted, identity_of(reading, &count)) == 0;
    if (starts_over && perf->counted.count == 1)
        return add_to_streak(reading, count, error);
    bool done = !starts_over || next_run(reading, error);
    FOR_EACH (held, &perf->streak)
        done = done && store_numbered(reading, *held, error);
    perf->streak.count = 0;
    return done && store_numbered(reading, count, error);
}

void perf_release(struct reading *reading)
{
    names_release(&((struct perf *)reading->state)->counted);
}
