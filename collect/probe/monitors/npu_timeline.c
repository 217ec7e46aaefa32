/*
 * The AI Core's frequency and the voltages, which msprof exports only in its timeline. That is a
 * JSON array of trace events. It has thousands for each second, so they are parsed one at a time.
 */
#include <fcntl.h>
#include <json-c/json_tokener.h>
#include <unistd.h>

#include "collect/probe/monitors/npu.h"
#include "store/lib/notation/json.h"
#include "store/lib/notation/number.h"

static const struct gauge {
    const char *event; /* a counter's name, after which " Die N" may follow */
    struct quantity quantity;
    double times;
} gauges[] = {
    {"AI Core Freq", {.name = "npu_aicore_frequency", .unit = "Hz", .device_key = "die"}, 1e6},
    {"Aicore Voltage", {.name = "npu_aicore_voltage", .unit = "V", .device_key = "die"}, 1e-3},
    {"Bus Voltage", {.name = "npu_bus_voltage", .unit = "V", .device_key = "die"}, 1e-3},
};

/* The value holds until the counter's next. */
struct change {
    double microseconds, value;
};

struct counter {
    const struct gauge *gauge;
    const char *die;
    LIST(struct change) changes;
};

struct timeline {
    struct arena arena;
    struct names names;
    LIST(struct counter) counters; /* by name */
};

static const struct gauge *gauge_named(const char *name, const char **die)
{
    for (size_t i = 0; name && i < COUNT_OF(gauges); i++) {
        const char *rest = text_after(name, gauges[i].event);
        *die = rest ? text_after(rest, " Die ") : NULL;
        if (rest && (*die || !*rest))
            return &gauges[i];
    }
    return NULL;
}

/* msprof writes some numbers as text. */
static bool get_number(struct json_object *value, double *number)
{
    return value && number_parse(json_object_get_string(value), number);
}

static void take_event(struct timeline *timeline, struct json_object *event)
{
    const char *name = json_object_get_string(json_get(event, "name")), *die;
    const struct gauge *gauge = gauge_named(name, &die);
    struct lh_entry *reading = json_first_member(json_get(event, "args"));
    struct change change;
    if (!gauge || !reading || !text_equal(json_object_get_string(json_get(event, "ph")), "C"))
        return;
    if (!get_number(json_get(event, "ts"), &change.microseconds) ||
        !get_number(member_value(reading), &change.value))
        return;
    size_t at = names_add(&timeline->names, name);
    if (at == timeline->counters.count)
        *list_add(&timeline->arena, &timeline->counters) =
            (struct counter){.gauge = gauge, .die = arena_text(&timeline->arena, die)};
    *list_add(&timeline->arena, &timeline->counters.items[at].changes) = change;
}

struct scanner {
    struct json_tokener *tokener;
    bool is_in_event, is_closed;
};

/* False if the bytes are no part of an array of objects. */
static bool scan(struct scanner *scanner, const char *bytes, size_t size, struct timeline *timeline)
{
    for (size_t at = 0; at < size;) {
        if (!scanner->is_in_event && bytes[at] != '{') {
            scanner->is_closed |= bytes[at] == ']';
            if (!strchr("[], \t\r\n", bytes[at++]))
                return false;
            continue;
        }
        struct json_object *event =
            json_tokener_parse_ex(scanner->tokener, bytes + at, (int)(size - at));
        scanner->is_in_event = !event;
        if (!event)
            return json_tokener_get_error(scanner->tokener) == json_tokener_continue;
        at += json_tokener_get_parse_end(scanner->tokener);
        take_event(timeline, event);
        json_object_put(event);
    }
    return true;
}

static bool read_file(struct timeline *timeline, const char *path, struct error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_system(error, "cannot read %s", path);
    struct scanner scanner = {.tokener = json_tokener_new()};
    if (!scanner.tokener)
        memory_exhausted();
    char bytes[BUFSIZ];
    ssize_t got = 0;
    bool done = true;
    while (done && (got = read(descriptor, bytes, sizeof bytes)) > 0)
        done = scan(&scanner, bytes, (size_t)got, timeline);
    if (got < 0)
        done = error_system(error, "cannot read %s", path);
    else if (!done || !scanner.is_closed)
        done = error_set(error, "%s is not a whole timeline of msprof's", path);
    json_tokener_free(scanner.tokener);
    close(descriptor);
    return done;
}

static int by_time(const void *left, const void *right)
{
    const struct change *one = left, *other = right;
    return (one->microseconds > other->microseconds) - (one->microseconds < other->microseconds);
}

/* As in msprof's tables, a series starts at its own first time. */
static void replay(struct meters *meters, struct counter *counter)
{
    const struct gauge *gauge = counter->gauge;
    list_sort(&counter->changes, by_time);
    const struct change *first = counter->changes.items;
    FOR_EACH (change, &counter->changes) {
        meters->now = (change->microseconds - first->microseconds) / 1e6;
        if (change > first && change[-1].value != change->value)
            meter_level(meters, &gauge->quantity, counter->die, change[-1].value * gauge->times);
        meter_level(meters, &gauge->quantity, counter->die, change->value * gauge->times);
    }
}

bool npu_read_timelines(struct meters *meters, const struct strings *paths, struct error *error)
{
    struct timeline timeline = {0};
    bool done = true;
    for (size_t i = 0; done && i < paths->count; i++)
        done = read_file(&timeline, paths->items[i], error);
    if (done && !timeline.counters.count)
        done = error_set(error, "msprof exported neither a frequency nor a voltage");
    for (size_t i = 0; done && i < timeline.counters.count; i++)
        replay(meters, &timeline.counters.items[i]);
    names_release(&timeline.names);
    arena_release(&timeline.arena);
    return done;
}
