/* JMH: the format, and its JSON. Each fork is a process, and so one run. */
#include <math.h>

#include "collect/parse/formats/jmh/scores.h"

enum { LINE_LIMIT = 16384 };

static struct json_object *forks_of(struct json_object *metric)
{
    return json_get(metric,
                    json_length(json_get(metric, "rawData")) ? "rawData" : "rawDataHistogram");
}

static bool read_bin(struct json_object *bin, double *value, double *count)
{
    return json_length(bin) == 2 && json_get_number(json_at(bin, 0), value) &&
           json_get_number(json_at(bin, 1), count);
}

/* An iteration is a score, or a histogram of [value, count] whose mean is its score. */
static double score_of(struct json_object *iteration)
{
    double value, count, sum = 0, total = 0;
    if (json_get_number(iteration, &value))
        return value;
    for (size_t i = 0; i < json_length(iteration); i++) {
        if (read_bin(json_at(iteration, i), &value, &count)) {
            sum += value * count;
            total += count;
        }
    }
    return total > 0 ? sum / total : NAN;
}

/* `only` is one iteration, or SIZE_MAX for all. */
static void add_metric(struct reading *reading, struct json_object *metric, struct meaning meaning,
                       size_t fork, size_t only, struct repeats *values)
{
    struct json_object *forks = forks_of(metric), *iterations = json_at(forks, fork);
    if (!meaning.probe && !json_length(forks))
        repeats_add(&reading->scratch, values, meaning, score_of(json_get(metric, "score")));
    for (size_t i = 0; i < json_length(iterations); i++)
        if (only == SIZE_MAX || only == i)
            repeats_add(&reading->scratch, values, meaning, score_of(json_at(iterations, i)));
}

/* The mode "sample" times single calls. */
static bool add_samples(struct reading *reading, struct json_object *iteration, const char *unit,
                        struct run *run, struct error *error)
{
    for (size_t i = 0; i < json_length(iteration); i++) {
        struct bin samples;
        double count;
        if (!read_bin(json_at(iteration, i), &samples.value, &count) || count < 1)
            continue;
        samples.count = (uint64_t)fmin(count, (double)RECORD_SAMPLES_LIMIT + 1);
        if (!reading_put_samples(reading, run, detail_in("sample_time", unit), samples, error))
            return false;
    }
    return true;
}

static const char *unit_of(struct arena *arena, struct json_object *metric)
{
    return json_get_text(arena, json_get(metric, "scoreUnit"));
}

static struct point point_of(struct arena *arena, struct json_object *entry)
{
    struct point point = {.benchmark = json_get_text(arena, json_get(entry, "benchmark")),
                          .args = json_get_pairs(arena, json_get(entry, "params"))};
    jmh_add_keys(arena, &point.args, json_get_text(arena, json_get(entry, "mode")),
                 json_get_text(arena, json_get(entry, "threads")));
    return point;
}

static bool read_fork(struct reading *reading, struct json_object *entry, size_t fork, size_t only,
                      struct error *error)
{
    struct arena *arena = &reading->scratch;
    struct json_object *primary = json_get(entry, "primaryMetric");
    const char *mode = json_get_text(arena, json_get(entry, "mode"));
    const char *unit = unit_of(arena, primary);
    struct run run = run_blank();
    struct repeats values = {0};
    run.point = point_of(arena, entry);
    run.role = json_length(forks_of(primary)) ? ROLE_TIMED : ROLE_SUMMARY;
    add_metric(reading, primary, jmh_primary(mode, unit), fork, only, &values);
    FOR_MEMBERS (member, json_get(entry, "secondaryMetrics"))
        add_metric(reading, member_value(member),
                   jmh_secondary(member_name(member), unit_of(arena, member_value(member))), fork,
                   only, &values);
    repeats_store(arena, &values, &run.results);
    struct json_object *iterations = json_at(forks_of(primary), fork);
    bool done = true;
    for (size_t i = 0; done && i < json_length(iterations); i++)
        if (only == SIZE_MAX || only == i)
            done = add_samples(reading, json_at(iterations, i), unit, &run, error);
    done = done && reading_give(reading, &run, error);
    arena_reset(arena);
    return done;
}

static bool begin_entry(struct reading *reading, struct json_object *entry, struct error *error)
{
    struct arena *arena = &reading->scratch;
    struct point point = point_of(arena, entry);
    struct strings options = {0};
    if (!point.benchmark || !json_get_text(arena, json_get(entry, "mode")) ||
        !json_get(entry, "primaryMetric"))
        return error_set(error, "an entry lacks \"benchmark\", \"mode\" or \"primaryMetric\"");
    for (size_t i = 0; i < json_length(json_get(entry, "jvmArgs")); i++) {
        const char *option = json_get_text(arena, json_at(json_get(entry, "jvmArgs"), i));
        strings_add(arena, &options, option ? option : "");
    }
    reading_state(reading, "jvm_args", options.count ? strings_join(arena, &options, " ") : "none");
    reading_state(reading, "jdk", json_get_text(arena, json_get(entry, "jdkVersion")));
    reading_state(reading, "vm_name", json_get_text(arena, json_get(entry, "vmName")));
    reading_count_entry(reading, &point);
    return true;
}

static bool read_json(struct reading *reading, struct json_object *document, struct error *error)
{
    bool done = true;
    reading_forget_entries(reading);
    if (!json_length(document))
        reading_omit(reading, "JSON documents that are no list of results", NULL);
    for (size_t i = 0; done && i < json_length(document); i++) {
        struct json_object *entry = json_at(document, i),
                           *forks = forks_of(json_get(entry, "primaryMetric"));
        done = begin_entry(reading, entry, error);
        for (size_t fork = 0; done && (fork == 0 || fork < json_length(forks)); fork++) {
            size_t each = reading->options.each_repetition ? json_length(json_at(forks, fork)) : 0;
            done = each || read_fork(reading, entry, fork, SIZE_MAX, error);
            for (size_t iteration = 0; done && iteration < each; iteration++)
                done = read_fork(reading, entry, fork, iteration, error);
        }
    }
    return done;
}

static bool read_line(struct reading *reading, char *line, struct error *error)
{
    struct jmh *jmh = reading->state;
    line = text_trim(line);
    if (strlen(line) > LINE_LIMIT)
        return true;
    if (!jmh_read_log(reading, line, error))
        return false;
    /* The table that ends a log only sums up its forks. */
    return jmh->has_logged || jmh_read_table(reading, line, error);
}

const struct format jmh_format = {
    .name = "jmh",
    .signature =
        "\"primaryMetric\"\\s*:|^# (?:JMH |Benchmark mode: )"
        "|^\"?Benchmark\"?([,;\\t])\"?Mode\"?\\1\"?Threads|^Benchmark .*Mode .*Score .*Units"
        "|^[\\w.$]+ .*\\b(?:thrpt|avgt|sample|ss) [ \\d]*\\d[.,]\\d+ .*(?:ops/\\w+|s/op)$",
    .state_size = sizeof(struct jmh),
    .read_line = read_line,
    .read_json = read_json,
    .finish = jmh_give};
