/* perf stat: as it prints for people, with -x and any separator, and with -j. */
#include <math.h>
#include <signal.h>

#include "collect/parse/formats/perf/counts.h"
#include "collect/parse/reading/figures.h"
#include "collect/parse/reading/pattern.h"
#include "collect/parse/text/dates.h"
#include "store/lib/notation/number.h"

#define PLACE_NAME "(?:CPU|S|N)\\d[\\w-]*|\\S+-\\d+"

/* The share that a counter ran shows which decimal sign the line has. */
#define LINE_WITH(value, sign)                                                                     \
    "(?<![\\d.])(<not [a-z]+>|" value                                                              \
    ")([^\\w.<%/]+?)([A-Za-z]*+)\\2([A-Za-z][^\\s/]*?(?:/[^/]*+/\\w*+)?)\\2"                       \
    "(?:([A-Za-z/][\\w./@-]*+)?\\2){0,1}?(?:(\\d+" sign "\\d+)%\\2)?(\\d++)\\2(\\d++" sign         \
    "\\d\\d)(?!\\d)"
#define WITH_POINTS LINE_WITH("\\d++(?:\\.\\d++)?", "\\.")
#define WITH_COMMAS                                                                                \
    LINE_WITH(                                                                                     \
        "\\d++,\\d\\d(?=[^\\w]+?(?:msec|Joules|MiB))|\\d++,\\d{6}(?=[^\\w]+\\w+-clock)|\\d++",     \
        ",")
#define BEFORE_VALUE                                                                               \
    "\\A *(?:(\\d+[.,]\\d{9})[^\\w]+)?(?:(" PLACE_NAME ")[^\\w]+(?:\\d+[^\\w]+)?)?\\z"
enum { VALUE = 1, SEPARATOR, UNIT, EVENT, CGROUP, VARIATION, RUNTIME, SHARE };

#define GROUPED "\\d++(?:[.,'’\\x{a0}\\x{202f}]\\d++| \\d{3}(?!\\d))*+"
#define PLAIN_LINE                                                                                 \
    "\\A\\s*+(?:(\\d++[.,]\\d{9}) ++)?(?:(" PLACE_NAME ") ++(?:\\d++ {2,}(?=[\\d<]))?)?"           \
    "(<not [a-z]++>|" GROUPED ")\\s++(?:(msec|[mun]s|Joules|MiB|MB|Bytes) ++)?([A-Za-z]\\S*+)"     \
    "( \\(msec\\))?(?: ++([A-Za-z/][\\w./@-]*+))?\\s*+(?:#.*?)?"                                   \
    "(?:\\( \\+- *+([\\d.,]++)% \\))?\\s*+(?:[(\\[] *+([\\d.,]++)%[)\\]])?\\s*+\\z"
enum {
    PLAIN_TIME = 1,
    PLAIN_PLACE,
    PLAIN_VALUE,
    PLAIN_UNIT,
    PLAIN_EVENT,
    PLAIN_OLD_UNIT,
    PLAIN_CGROUP,
    PLAIN_VARIATION,
    PLAIN_SHARE
};

#define SECONDS_LINE "\\A\\s*+([\\d.,]++)(?: \\+- [\\d.,]++)? seconds (time elapsed|user|sys)"
/* Some versions leave out a value or the closing brace, or print decimal commas. */
#define JSON_MEMBER "\"([\\w-]++)\"\\s*+:\\s*+(?|\"([^\"]*+)\"|(\\d++(?:[.,]\\d++)?))"

enum { LINE_LIMIT = 1024 };

static double number_in(const char *text)
{
    double value;
    char plain[64];
    snprintf(plain, sizeof plain, "%s", text ? text : "");
    *strchrnul(plain, ',') = strchr(plain, ',') ? '.' : '\0';
    return number_parse(plain, &value) ? value : NAN;
}

/* perf prints two or six decimals, so a mark before three digits parts thousands in any locale. */
static double grouped_number_in(const char *text)
{
    char plain[64];
    size_t length = 0;
    for (const char *at = text; *at && length + 1 < sizeof plain; at++) {
        bool is_sign = (*at == '.' || *at == ',') && strspn(at + 1, "0123456789") != 3;
        if (is_sign || (*at >= '0' && *at <= '9'))
            plain[length++] = *at;
    }
    plain[length] = '\0';
    return number_in(plain);
}

static struct pattern *matching(const char *regex, const char *line, size_t length)
{
    struct error unused;
    struct pattern *pattern = pattern_compile(regex, &unused);
    return pattern_search(pattern, line, length, 0) > 0 ? pattern : NULL;
}

#define PART(group) pattern_group_text(found, group, line, &reading->scratch)

static struct count separated_count(struct reading *reading, const struct pattern *found,
                                    const char *line)
{
    struct count count = {.event = PART(EVENT),
                          .unit = PART(UNIT),
                          .cgroup = PART(CGROUP),
                          .value = number_in(PART(VALUE)),
                          .runtime = number_in(PART(RUNTIME)),
                          .share = number_in(PART(SHARE)),
                          .variation = number_in(PART(VARIATION)),
                          .time = NAN};
    size_t start, end;
    pattern_group(found, 0, &start, &end);
    if (start && (found = matching(BEFORE_VALUE, line, start))) {
        count.time = number_in(PART(1));
        count.place = PART(2);
    }
    return count;
}

static struct count plain_count(struct reading *reading, const struct pattern *found,
                                const char *line)
{
    struct count count = {.event = PART(PLAIN_EVENT),
                          .unit = PART(PLAIN_OLD_UNIT) ? "msec" : PART(PLAIN_UNIT),
                          .place = PART(PLAIN_PLACE),
                          .cgroup = PART(PLAIN_CGROUP),
                          .value = grouped_number_in(PART(PLAIN_VALUE)),
                          .share = number_in(PART(PLAIN_SHARE)),
                          .variation = number_in(PART(PLAIN_VARIATION)),
                          .time = number_in(PART(PLAIN_TIME))};
    /* A clock without a unit is in milliseconds if it has decimals. */
    count.runtime = count.value == floor(count.value) ? 0 : INFINITY;
    return count;
}

static bool read_seconds(struct reading *reading, const struct pattern *found, const char *line,
                         struct error *error)
{
    struct perf *perf = reading->state;
    struct count count = count_blank();
    const char *what = PART(2);
    count.event = *what == 't' ? "wall_time" : *what == 'u' ? "user_time" : "system_time";
    count.unit = "s";
    count.value = number_in(PART(1));
    perf->is_plain = false;
    return perf_add_count(reading, count, error);
}

static bool end_object(struct reading *reading, struct error *error)
{
#define TEXT(name) pairs_get(&perf->members, name)
    static const char *const places[] = {"cpu", "core",   "cluster", "cache",
                                         "die", "socket", "node",    "thread"};
    struct perf *perf = reading->state;
    struct count count = {.event = TEXT("event"),
                          .unit = TEXT("unit"),
                          .cgroup = TEXT("cgroup") && *TEXT("cgroup") ? TEXT("cgroup") : NULL,
                          .value = number_in(TEXT("counter-value")),
                          .runtime = number_in(TEXT("event-runtime")),
                          .share = number_in(TEXT("pcnt-running")),
                          .variation = number_in(TEXT("variance")),
                          .time = number_in(TEXT("interval"))};
    for (size_t i = 0; i < COUNT_OF(places) && !count.place; i++)
        count.place = TEXT(places[i]);
    bool done = !count.event || !*count.event || perf_add_count(reading, count, error);
    perf->members = (struct pairs){0};
    arena_reset(&reading->run_arena);
    return done;
#undef TEXT
}

static bool read_members(struct reading *reading, const char *line, struct error *error)
{
    struct perf *perf = reading->state;
    struct arena *arena = &reading->run_arena;
    struct pattern *member = pattern_compile(JSON_MEMBER, error);
    size_t length = strlen(line), start, end = 0;
    while (pattern_search(member, line, length, end) > 0) {
        size_t gap = end;
        pattern_group(member, 0, &start, &end);
        if (memchr(line + gap, '{', start - gap) && !end_object(reading, error))
            return false;
        if (perf->members.count < RECORD_KEYS_LIMIT)
            pairs_set(arena, &perf->members, pattern_group_text(member, 1, line, arena),
                      pattern_group_text(member, 2, line, arena));
    }
    if (strpbrk(line + end, "{}"))
        return end_object(reading, error);
    return reading->line_ended || reading->in_campaign ||
           error_set(error, "the last line is no whole count, so the file was cut short");
}

#undef PART

static bool finish(struct reading *reading, struct error *error)
{
    return end_object(reading, error) && perf_end_run(reading, error);
}

static bool announce(struct reading *reading, struct error *error)
{
    struct perf *perf = reading->state;
    int64_t start = results_are_empty(&reading->run.results) ? reading->run.start : MOMENT_UNKNOWN;
    bool done = finish(reading, error);
    reading_forget_conditions(reading);
    reading->run.start = start;
    perf->is_announced = true;
    return done;
}

/* " Performance counter stats for 'gzip -9 x' (3 runs):" */
static void read_title(struct reading *reading, const char *subject)
{
    const char *close = strrchr(subject, '\'');
    ((struct perf *)reading->state)->is_plain = true;
    if (strstr(close ? close : subject, " runs)"))
        reading->run.role = ROLE_SUMMARY;
    if (*subject != '\'' || close == subject)
        return;
    const char *command = arena_bytes(&reading->arena, subject + 1, (size_t)(close - subject - 1));
    reading_state(reading, "command", command);
    reading->run.command = text_equal(command, "system wide") ? NULL : command;
}

/* The program's own output may say "3 files" too. Outside a table, a line must prove itself. */
static bool is_credible(const struct perf *perf, const struct count *count, const char *line)
{
    enum { VALUE_WIDTH = 18 };
    size_t indent = strspn(line, " ");
    bool is_aligned = indent && indent + strcspn(line + indent, " ") == VALUE_WIDTH;
    return perf->is_plain || isfinite(count->time) || strstr(line, "  #  ") ||
           (is_aligned && !perf->is_announced);
}

static bool read_count(struct reading *reading, const char *line, struct error *error)
{
    size_t length = strlen(line);
    const struct pattern *found;
    if ((found = matching(SECONDS_LINE, line, length)))
        return read_seconds(reading, found, line, error);
    if ((found = matching(WITH_POINTS, line, length)) ||
        (found = matching(WITH_COMMAS, line, length)))
        return perf_add_count(reading, separated_count(reading, found, line), error);
    if ((found = matching(PLAIN_LINE, line, length))) {
        struct count count = plain_count(reading, found, line);
        return !is_credible(reading->state, &count, line) || perf_add_count(reading, count, error);
    }
    return reading->line_ended || reading->in_campaign || !line[strspn(line, " ,")] ||
           *line == ',' ||
           error_set(error, "the last line is no whole count, so the file was cut short");
}

/* Before its counts, perf names the signal that ended the command, as in "gzip: Aborted". */
static int signal_in(const char *line)
{
    const char *said = strstr(line, ": ");
    if (!said || memchr(line, ' ', (size_t)(said - line)))
        return 0;
    for (int number = 1; number <= SIGSYS; number++)
        if (text_equal(said + strlen(": "), strsignal(number)))
            return number;
    return 0;
}

static void read_death(struct reading *reading, const char *line, int number)
{
    struct perf *perf = reading->state;
    /* Ctrl-C and --timeout are usual ways to end a measurement. */
    if (number == SIGINT || number == SIGTERM)
        reading_warn(reading, "a command was stopped, so its counts may be partial", line);
    else
        perf->death = arena_text(&reading->arena, line);
}

/* The command could not be started, and no counts follow. */
static bool read_false_start(struct reading *reading, const char *line, struct error *error)
{
    if (!finish(reading, error))
        return false;
    reading->run.status = STATUS_FAILED;
    reading->run.reason = arena_text(&reading->arena, line);
    return perf_end_run(reading, error);
}

static bool read_line(struct reading *reading, char *line, struct error *error)
{
    const struct perf *perf = reading->state;
    const char *first = line + strspn(line, " \t"), *rest;
    int number = signal_in(first);
    if (number) {
        read_death(reading, first, number);
        return true;
    }
    if (text_after(first, "Workload failed: "))
        return read_false_start(reading, first, error);
    if ((rest = text_after(first, "# started on "))) {
        bool done = announce(reading, error);
        date_read(rest, DATE_ORDER_UNKNOWN, &reading->run.start);
        return done;
    }
    if ((rest = strstr(line, "Performance counter stats for "))) {
        bool done = announce(reading, error);
        read_title(reading, rest + strlen("Performance counter stats for "));
        return done;
    }
    if (*first == '{' || *first == '"' || (perf->members.count && *first == '}') ||
        text_after(first, "[{") || strstr(line, "\"counter-value\""))
        return read_members(reading, line, error);
    size_t length = strlen(line);
    return read_count(reading, line + (length > LINE_LIMIT ? length - LINE_LIMIT : 0), error);
}

const struct format perf_format = {
    .name = "perf",
    .signature =
        "\"counter-value\"|Performance counter stats for |^# +time .*counts .*events|^Workload "
        "failed: "
        "|^ *[\\d.,]+ +(?:msec (?:task|cpu)-clock|\\S+ +# +[\\d.,]+ +(?:insn|GHz|\\w?/sec))"
        "|^ *[\\d.,]+ (?:\\+- [\\d.,]+ )?seconds time elapsed"
        "|(?:\\d|<not [a-z]+>)([^\\w.<%/\\n])(?:msec|ns|Joules)?\\1"
        "[A-Za-z][^\\s]*?\\1(?:[\\d.,]+%\\1)?\\d+\\1\\d+[.,]\\d\\d(?:\\1|$)",
    .matches_tables = true,
    .state_size = sizeof(struct perf),
    .read_line = read_line,
    .finish = finish,
    .release = perf_release};
