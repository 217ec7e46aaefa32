/* Go's benchmark format, also inside `go test -json`. Lines of configuration become labels. */
#include <ctype.h>

#include "collect/parse/reading/figures.h"
#include "collect/parse/reading/reading.h"
#include "collect/parse/text/naming.h"
#include "store/lib/notation/number.h"

enum { WORDS_LIMIT = 200, LABELS_LIMIT = 100, PACKAGES_LIMIT = 10000 };

struct gobench {
    struct pairs labels, directions;
    const char *pending;       /* a name whose figures follow after the benchmark's own output */
    LIST(struct strbuf) lines; /* by the reading's names: the line that each package has begun */
    bool has_failure;          /* in this package */
    const char *time;          /* of the current event */
};

static struct meaning meaning_of(struct reading *reading, const char *unit)
{
    static const struct meaning usual[] = {{"time", "ns/op", BETTER_LOWER},
                                           {"time", "sec/op", BETTER_LOWER},
                                           {"throughput", "MB/s", BETTER_HIGHER},
                                           {"bytes_per_op", "B/op", BETTER_LOWER}};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (text_equal(unit, usual[i].unit))
            return usual[i];
    if (text_equal(unit, "allocs/op"))
        return (struct meaning){"allocs_per_op", NULL, BETTER_LOWER};
    const char *dash = strrchr(unit, '-'), *physical = dash ? dash + 1 : unit;
    struct meaning meaning = meaning_in(unit, unit_is_known(physical) ? physical : NULL);
    /* In ns/byte the time is a cost. */
    const char *above = arena_bytes(&reading->scratch, physical, strcspn(physical, "/"));
    if (text_equal(unit_conversion(above).base, "s"))
        meaning.better = BETTER_LOWER;
    else if (!meaning.better && text_ends_with(unit, "/s") && !name_is_adverse(unit))
        meaning.better = BETTER_HIGHER;
    else if (!meaning.better)
        meaning.better = name_direction(unit, meaning.unit);
    const char *said = pairs_get(&((struct gobench *)reading->state)->directions, unit);
    if (said)
        direction_parse(said, &meaning.better);
    return meaning;
}

static void read_configuration(struct reading *reading, char *line)
{
    struct gobench *gobench = reading->state;
    struct pairs *labels = &gobench->labels;
    size_t length = strcspn(line, ": \tABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (!islower((unsigned char)*line) || line[length] != ':' ||
        (line[length + 1] && !isblank((unsigned char)line[length + 1])) || strlen(line) > 1000)
        return;
    line[length] = '\0';
    const char *name =
        arena_format(&reading->scratch, key_is_reserved(line) ? "go_%s" : "%s", line);
    /* A benchmark runs once before its name is printed, so its own line may be a label by now. */
    if (gobench->pending && !TEXT_IS_ONE_OF(line, "goos", "goarch", "pkg", "cpu")) {
        reading_omit(reading, "lines that a benchmark printed itself", line);
        if (pairs_have(labels, name))
            *labels = pairs_without(&reading->arena, labels, name);
    } else if (labels->count < LABELS_LIMIT &&
               !TEXT_IS_ONE_OF(line, "panic", "go", "testing", "signal", "runtime")) {
        pairs_set(&reading->arena, labels, arena_text(&reading->arena, name),
                  arena_text(&reading->arena, text_trim(line + length + 1)));
    }
}

/* Where GOMAXPROCS is 1, a name has no ending. */
static void split_off_procs(struct arena *arena, struct point *point)
{
    const char *name = point->benchmark;
    size_t length = go_stem_length(name);
    pairs_set(arena, &point->args, GO_PROCS_KEY, name[length] ? name + length + 1 : "1");
    point->benchmark = arena_bytes(arena, name, length);
}

static bool give(struct reading *reading, struct run *run, const char *name, struct error *error)
{
    const struct gobench *gobench = reading->state;
    run->point.benchmark = name;
    if (strings_contain(&reading->options.keys, GO_PROCS_KEY))
        split_off_procs(&reading->scratch, &run->point);
    if (gobench->time)
        moment_parse(gobench->time, &run->start);
    FOR_EACH (label, &gobench->labels)
        if (*label->value && (!reading->in_campaign || text_equal(label->name, "pkg")))
            *list_add(&reading->scratch, &run->point.labels) = *label;
    return reading_give(reading, run, error);
}

static bool read_result(struct reading *reading, const char *name, char **words, size_t count,
                        struct error *error)
{
    struct run run = run_blank();
    if (count < 3 || count % 2 == 0)
        return error_set(error, "a result is not of the form NAME ITERATIONS VALUE UNIT...; it may "
                                "have been cut short");
    for (size_t i = 1; i < count; i += 2) {
        struct figure figure = figure_read(words[i], DECIMAL_POINT);
        if (figure.kind == FIGURE_NONE || (figure.kind == FIGURE_NUMBER && *figure.rest))
            return error_set(error, "\"%.40s\" is no number", words[i]);
        if (figure.kind == FIGURE_NUMBER)
            reading_put(reading, &run, meaning_of(reading, words[i + 1]), figure.value);
    }
    return give(reading, &run, name, error);
}

static bool give_failure(struct reading *reading, const char *name, enum status status,
                         const char *reason, struct error *error)
{
    struct run run = run_blank();
    struct gobench *gobench = reading->state;
    gobench->pending = NULL;
    gobench->has_failure |= status == STATUS_FAILED;
    run.status = status;
    run.reason = reason;
    return give(reading, &run, name, error);
}

static void read_unit(struct reading *reading, char **words, size_t count)
{
    struct pairs *directions = &((struct gobench *)reading->state)->directions;
    for (size_t i = 2; i < count && directions->count < LABELS_LIMIT; i++)
        if (text_after(words[i], "better="))
            pairs_set(&reading->arena, directions, arena_text(&reading->arena, words[1]),
                      arena_text(&reading->arena, text_after(words[i], "better=")));
}

static bool read_line(struct reading *reading, char *line, struct error *error);

/* What the benchmark prints while it runs begins on the line of its name. */
static bool read_name(struct reading *reading, char *line, struct error *error)
{
    struct gobench *gobench = reading->state;
    int length = (int)MIN(strcspn(line, " \t"), RECORD_NAME_LIMIT);
    char *rest = line + length + strspn(line + length, " \t");
    gobench->pending = arena_format(&reading->arena, "%.*s", length, line);
    return text_after(rest, "Benchmark") || read_line(reading, rest, error);
}

/* Go asks for a capital after "Benchmark", but its own tool bent writes small letters too. */
static bool read_named(struct reading *reading, char *line, char **words, size_t count,
                       struct error *error)
{
    struct gobench *gobench = reading->state;
    int64_t iterations;
    double value;
    bool is_whole = count > 1 && integer_parse(words[1], &iterations);
    bool is_small = islower((unsigned char)words[0][strlen("Benchmark")]);
    if (is_small && !(is_whole && count >= 4 && count % 2 == 0 && number_parse(words[2], &value)))
        return true;
    /* A title, such as "Benchmark results". */
    if (!is_whole && TEXT_IS_ONE_OF(words[0], "Benchmark", "Benchmark:"))
        return true;
    if (!is_whole)
        return read_name(reading, line, error);
    gobench->pending = NULL;
    return read_result(reading, words[0], words + 1, count - 1, error);
}

/* The figures may follow the benchmark's own output, where that ends in no line feed. */
static bool read_pending(struct reading *reading, char **words, size_t count, struct error *error)
{
    struct gobench *gobench = reading->state;
    const char *name = gobench->pending;
    int64_t iterations;
    for (size_t at = 0; name && at + 2 < count; at++) {
        if (text_equal(words[at + 2], "ns/op") && integer_parse(words[at], &iterations)) {
            gobench->pending = NULL;
            return read_result(reading, name, words + at, count - at, error);
        }
    }
    return true;
}

static bool tells_of_crash(const struct gobench *gobench, const char *line)
{
    if (text_after(line, "panic: ") || text_after(line, "fatal error: ") ||
        text_after(line, "*** Test killed") || text_ends_with(line, " [build failed]"))
        return true;
    /* `go test` says these after any failure. */
    bool is_last_word = text_after(line, "exit status ") || text_after(line, "FAIL\t") ||
                        TEXT_IS_ONE_OF(line, "signal: killed", "signal: terminated");
    return is_last_word && (gobench->pending || !gobench->has_failure);
}

static bool read_crash(struct reading *reading, const char *line, struct error *error)
{
    struct gobench *gobench = reading->state;
    if (gobench->pending)
        return give_failure(reading, gobench->pending, STATUS_FAILED, line, error);
    gobench->has_failure = true;
    reading_warn(reading, "a package crashed or did not build, so results may be missing", line);
    return true;
}

static bool read_line(struct reading *reading, char *line, struct error *error)
{
    struct gobench *gobench = reading->state;
    char *words[WORDS_LIMIT];
    bool is_whole;
    if (tells_of_crash(gobench, line))
        return read_crash(reading, line, error);
    if (text_equal(line, "PASS") || text_after(line, "FAIL\t")) {
        gobench->pending = NULL;
        gobench->has_failure = false;
    }
    /* The name may have been printed already, on the same line. */
    const char *failed = strstr(line, "--- FAIL: Benchmark");
    const char *outcome = failed ? failed : strstr(line, "--- SKIP: Benchmark");
    char *copy = arena_text(&reading->scratch, outcome ? outcome : line);
    size_t count = split_blanks(copy, words, COUNT_OF(words), &is_whole);
    if (islower((unsigned char)*line))
        read_configuration(reading, line);
    if (!is_whole || !count)
        return true;
    if (failed)
        return give_failure(reading, words[2], STATUS_FAILED, "the benchmark failed", error);
    if (outcome)
        return give_failure(reading, words[2], STATUS_SKIPPED, "it skipped itself", error);
    if (text_equal(words[0], "Unit"))
        read_unit(reading, words, count);
    if (text_after(words[0], "Benchmark"))
        return read_named(reading, line + strspn(line, " \t"), words, count, error);
    return read_pending(reading, words, count, error);
}

static bool finish(struct reading *reading, struct error *error)
{
    const struct gobench *gobench = reading->state;
    (void)error;
    if (gobench->pending)
        reading_warn(reading, "the text ends before a benchmark's result", gobench->pending);
    return true;
}

/* An event holds any piece of a line. */
static bool read_json(struct reading *reading, struct json_object *event, struct error *error)
{
#define TEXT(name) json_get_text(&reading->scratch, json_get(event, name))
    struct gobench *gobench = reading->state;
    const char *output = TEXT("Output"), *package = TEXT("Package");
    if (!output || !json_get(event, "Action"))
        return true;
    size_t at = names_add(&reading->names, package ? package : "");
    struct strbuf *begun = list_at(&reading->arena, &gobench->lines, at);
    if (at > PACKAGES_LIMIT || begun->length > OUTPUT_JSON_LIMIT)
        return error_set(error, "there are more packages, or a longer line, than the limit");
    strbuf_add(begun, output);
    if (!strchr(output, '\n'))
        return true;
    char *rest = strbuf_finish(begun, &reading->scratch);
    bool done = true;
    gobench->time = TEXT("Time");
    while (done && strchr(rest, '\n'))
        done = read_line(reading, strsep(&rest, "\n"), error);
    gobench->time = NULL;
    strbuf_add(begun, rest);
    return done;
#undef TEXT
}

static void release(struct reading *reading)
{
    FOR_EACH (line, &((struct gobench *)reading->state)->lines)
        strbuf_release(line);
}

const struct format gobench_format = {
    .name = "gobench",
    .signature = "^Benchmark\\S*\\s+\\d+\\s+[-+.\\deE]+ +\\S|^ +\\d+\\s+[\\d.]+ ns/op"
                 "|^Benchmark\\S*\\s+(?:panic|fatal error): "
                 "|\"Action\": ?\"output\".*\"Output\":",
    .state_size = sizeof(struct gobench),
    .read_line = read_line,
    .read_json = read_json,
    .finish = finish,
    .release = release};
