#include "collect/parse/formats/gbench/reports.h"

#include "collect/parse/reading/repeats.h"
#include "collect/parse/text/naming.h"

static const char *const statistic_names[OTHER_STATISTIC] = {"", "mean", "median", "stddev", "cv"};

/* The reports of one benchmark in one process. */
struct entry {
    const struct report *first, *last, *failure;
    struct repeats values[OTHER_STATISTIC];
    size_t raw_count;
};

struct entries {
    LIST_OF(struct entry);
};

enum report_kind statistic_named(const char *name)
{
    enum report_kind kind = MEAN;
    while (kind < OTHER_STATISTIC && !text_equal(name, statistic_names[kind]))
        kind++;
    return kind;
}

struct report *report_add(struct reading *reading, const char *name, struct error *error)
{
    struct gbench *gbench = reading->state;
    if (gbench->reports.count >= (reading->in_campaign ? OUTPUT_ROWS_LIMIT : FILE_ROWS_LIMIT)) {
        error_write(error, "there are more results than the limit for one process");
        return NULL;
    }
    if (!gbench->process) {
        struct process *process = arena_new(&reading->arena, 1, sizeof *process);
        *process = gbench->next;
        process->start = process->start ? process->start : MOMENT_UNKNOWN;
        process->conditions = pairs_copy(&reading->arena, &reading->conditions);
        gbench->process = process;
    }
    struct report *report = list_add(&reading->arena, &gbench->reports);
    *report = (struct report){.name = arena_text(&reading->arena, name),
                              .repetition = -1,
                              .family = -1,
                              .process = gbench->process};
    return report;
}

void report_count(struct reading *reading, struct report *report, const char *name,
                  const char *unit, double value)
{
    if (text_equal(name, "bytes_per_second"))
        unit = "B/s";
    else if (text_equal(name, "items_per_second"))
        unit = "1/s";
    struct meaning meaning =
        meaning_in(arena_text(&reading->arena, name), arena_text(&reading->arena, unit));
    meaning.better = unit ? meaning.better : name_direction(name, NULL);
    *list_add(&reading->arena, &report->counters) = (struct counter){meaning, value};
}

/* What follows "BASE_" in the report's name, if it could be a statistic beside `first`. */
static const char *ending_of(const struct report *report, const struct report *first,
                             const char *base)
{
    const char *rest = text_after(report->name, base);
    bool counts_alike = report->iterations == first->iterations || !report->iterations;
    bool fits = report->kind == UNTOLD && report->process == first->process && counts_alike;
    return fits && rest && *rest == '_' ? rest + 1 : NULL;
}

/*
 * A name may end like a statistic by chance. Real ones come after several repetitions, or together.
 * Returns how many reports it has settled.
 */
static size_t settle_kinds(struct arena *arena, struct report *reports, size_t at, size_t count)
{
    const struct report first = reports[at];
    char *base = arena_text(arena, first.name), *ending = strrchr(base, '_');
    if (!ending || statistic_named(ending + 1) == OTHER_STATISTIC) {
        reports[at].kind = RAW;
        return 1;
    }
    *ending = '\0';
    size_t end = at, usual = 0;
    for (const char *name; end < count && (name = ending_of(&reports[end], &first, base)); end++) {
        /* A statistic stands once, so these are the repetitions of a benchmark that is called so.
         */
        if (end > at && text_equal(reports[end].name, first.name))
            break;
        usual += statistic_named(name) != OTHER_STATISTIC;
    }
    bool follows_repetitions =
        at >= 2 && text_equal(reports[at - 1].name, base) && text_equal(reports[at - 2].name, base);
    bool are_together = usual >= 2 && text_equal(ending + 1, "mean");
    for (size_t i = at; i < end; i++) {
        if (!follows_repetitions && !are_together) {
            reports[i].kind = RAW;
            continue;
        }
        reports[i].kind = statistic_named(ending_of(&reports[i], &first, base));
        reports[i].name = base;
    }
    return MAX(end - at, 1);
}

static bool statistics_follow(const struct report *report, const struct report *end)
{
    const struct report *next = report;
    while (next < end && next->kind == RAW && next->process == report->process &&
           text_equal(next->name, report->name))
        next++;
    return next < end && next->kind != RAW && text_equal(next->name, report->name);
}

/* The repetitions of one process stand together, and have the same number of iterations. */
static bool belongs_to(const struct entry *entry, const struct report *report,
                       const struct report *end)
{
    const struct report *last = entry->last;
    if (last->process != report->process || last->family != report->family)
        return false;
    if (report->kind != RAW)
        return true;
    if (report->repetition >= 0)
        return report->repetition > last->repetition;
    if (last + 1 != report || last->kind != RAW)
        return false;
    return entry->raw_count > 1 || last->iterations == report->iterations || last->status ||
           report->status || statistics_follow(report, end);
}

static void add_report(struct reading *reading, struct entry *entry, const struct report *report)
{
    entry->last = report;
    entry->raw_count += report->kind == RAW;
    if (report->status != STATUS_OK)
        entry->failure = report;
    if (report->kind == OTHER_STATISTIC) {
        reading_omit(reading, "statistics other than mean, median, stddev and cv", report->name);
        return;
    }
    FOR_EACH (counter, &report->counters) {
        /* The CSV of some versions scales this ratio as if it were a time. */
        if (report->kind == VARIATION &&
            text_equal(unit_conversion(counter->meaning.unit).base, "s"))
            reading_omit(reading, "coefficients of variation that are printed as times",
                         report->name);
        else
            repeats_add(&reading->arena, &entry->values[report->kind], counter->meaning,
                        counter->value);
    }
}

static struct entries group_reports(struct reading *reading)
{
    struct gbench *gbench = reading->state;
    struct entries entries = {0};
    LIST(size_t) latest = {0}; /* by the reading's names: the entry's number, from 1 */
    FOR_EACH (report, &gbench->reports) {
        const struct report *end = gbench->reports.items + gbench->reports.count;
        size_t name = names_add(&reading->names, report->name);
        size_t *number = list_at(&reading->arena, &latest, name);
        const struct entry *earlier = *number ? &entries.items[*number - 1] : NULL;
        if (!earlier || !belongs_to(earlier, report, end)) {
            if (earlier && earlier->last->process == report->process &&
                report->process->has_heading)
                reading_warn(reading,
                             "a name stands twice in one table; both count as runs of one point",
                             report->name);
            list_add(&reading->arena, &entries)->first = report;
            *number = entries.count;
        }
        add_report(reading, &entries.items[*number - 1], report);
    }
    return entries;
}

static void add_statistics(struct reading *reading, const struct entry *entry, struct run *run)
{
    for (size_t kind = MEAN; kind < OTHER_STATISTIC; kind++) {
        for (size_t i = 0; kind != MEDIAN && i < entry->values[kind].count && i < 2; i++) {
            const struct repeated *value = &entry->values[kind].items[i];
            const char *name = arena_format(&reading->scratch, "%s_%s", value->meaning.metric,
                                            statistic_names[kind]);
            if (value->count)
                reading_put(reading, run, detail_in(name, value->meaning.unit), value->items[0]);
        }
    }
}

static bool give_each(struct reading *reading, const struct repeats *values, struct run blank,
                      struct error *error)
{
    bool done = true;
    for (size_t repetition = 0; done && repetition < values->items[0].count; repetition++) {
        struct run run = blank;
        FOR_EACH (value, values)
            if (value->count == values->items[0].count)
                reading_put(reading, &run, value->meaning, value->items[repetition]);
        done = reading_give(reading, &run, error);
    }
    return done;
}

static bool give_entry(struct reading *reading, const struct entry *entry, bool is_alone,
                       struct error *error)
{
    const struct repeats *raw = &entry->values[RAW];
    struct run run = run_blank();
    run.point.benchmark = entry->first->name;
    run.start = entry->first->process->start;
    run.host = entry->first->process->host;
    if (entry->failure) {
        run.status = entry->failure->status;
        run.reason = entry->failure->reason;
        return reading_give(reading, &run, error);
    }
    if (raw->count && reading->options.each_repetition)
        return give_each(reading, raw, run, error);
    if (entry->raw_count > 1 && entry->last->kind == RAW && entry->last->repetition < 0)
        reading_warn(reading,
                     "lines of one name count as the repetitions of one process, though no "
                     "statistics follow them; if they are not, give --each-repetition",
                     run.point.benchmark);
    const struct repeats *centre = &entry->values[entry->values[MEDIAN].count ? MEDIAN : MEAN];
    run.role = raw->count ? ROLE_TIMED : ROLE_SUMMARY;
    repeats_store(&reading->scratch, raw->count ? raw : centre, &run.results);
    add_statistics(reading, entry, &run);
    /* The name that TFLite's result has too, so that one chart can show both. */
    const struct metric *time = metrics_find(&run.results.metrics, "real_time");
    if (time)
        reading_put(reading, &run, (is_alone ? meaning_in : detail_in)("latency", "s"),
                    time->value);
    return reading_give(reading, &run, error);
}

static bool has_one_benchmark(const struct entries *entries)
{
    SCOPED(names) names = {0};
    FOR_EACH (entry, entries)
        if (entry->first->status != STATUS_SKIPPED)
            names_add(&names, entry->first->name);
    return names.count == 1;
}

bool reports_give(struct reading *reading, struct error *error)
{
    struct gbench *gbench = reading->state;
    struct report *reports = gbench->reports.items;
    for (size_t at = 0; at < gbench->reports.count;)
        at += reports[at].kind == UNTOLD
                  ? settle_kinds(&reading->arena, reports, at, gbench->reports.count)
                  : 1;
    struct entries entries = group_reports(reading);
    /* An import must not judge a metric that a second benchmark would turn into a detail. */
    bool is_alone = reading->in_campaign && has_one_benchmark(&entries);
    const struct process *process = NULL;
    FOR_EACH (entry, &entries) {
        arena_reset(&reading->scratch);
        if (entry->first->process != process) {
            process = entry->first->process;
            reading->conditions = pairs_copy(&reading->arena, &process->conditions);
            reading_forget_entries(reading);
        }
        if (entry->first->family >= 0)
            reading_count_entry(reading, &(struct point){.benchmark = entry->first->name});
        if (!give_entry(reading, entry, is_alone, error))
            return false;
    }
    return true;
}
