#include "collect/probe/counters.h"

#include <errno.h>
#include <math.h>

#include "collect/probe/event_names.h"
#include "collect/probe/sysfs.h"
#include "collect/spawner/perf_event.h"
#include "store/lib/notation/number.h"
#include "store/lib/system/message.h"

/* The clocks of an event's parts differ slightly, even when none of them had to wait. */
#define WHOLE_SHARE 0.999

static const char detailed[] = "task-clock,context-switches,cpu-migrations,page-faults,"
                               "cycles,instructions,branches,branch-misses,"
                               "L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses,"
                               "L1-icache-loads,L1-icache-load-misses,"
                               "dTLB-loads,dTLB-load-misses,iTLB-loads,iTLB-load-misses";

static struct strings expand(struct arena *arena, const struct strings *names)
{
    struct strings all = {0}, distinct = {0};
    for (size_t i = 0; i < names->count; i++)
        text_split(arena, text_equal(names->items[i], "detailed") ? detailed : names->items[i], ',',
                   &all);
    for (size_t i = 0; i < all.count && distinct.count <= EVENT_LIMIT; i++)
        if (!strings_contain(&distinct, all.items[i]))
            strings_add(arena, &distinct, all.items[i]);
    return distinct;
}

bool counters_check_names(const struct strings *names, struct error *error)
{
    SCOPED(arena) arena = {0};
    struct strings all = expand(&arena, names);
    if (all.count > EVENT_LIMIT)
        return error_set(error, "there are more events than the limit of %d", EVENT_LIMIT);
    FOR_EACH (name, &all)
        if (!event_check(*name, error))
            return false;
    return true;
}

static int try_event(const struct event_request *event)
{
    int descriptor = perf_event_open_for_children(event);
    if (descriptor < 0)
        return errno;
    close(descriptor);
    return 0;
}

static bool is_software(const struct event_request *event, uint64_t one, uint64_t other)
{
    return event->type == PERF_TYPE_SOFTWARE && (event->config == one || event->config == other);
}

struct choice {
    struct arena *arena;
    struct counters *counters;
    LIST(uint64_t) core_kinds; /* the type of each one's PMU, the kernel's unit of counters */
    struct strings taken, lacking, denied, excess, partial; /* names of events */
};

/* The PMUs of cores have a file `cpus`, and others a `cpumask`. A hybrid CPU has several. */
static void find_core_kinds(struct choice *choice)
{
    struct strings lists = sysfs_find(choice->arena, "bus/event_source/devices/*/cpus");
    FOR_EACH (list, &lists) {
        int64_t type;
        if (*sysfs_text_beside(choice->arena, *list, "cpus") &&
            integer_parse(sysfs_text_beside(choice->arena, *list, "type"), &type))
            *list_add(choice->arena, &choice->core_kinds) = (uint64_t)type;
    }
}

/*
 * Adds the counters that an event needs, and returns why there is none, or 0. A generic event
 * counts on one kind of core, which the upper half of its `config` names.
 */
static int add_parts(struct choice *choice, struct event_request request, struct counted *event)
{
    enum { PMU_SHIFT = 32 };
    struct counters *counters = choice->counters;
    bool is_hybrid = choice->core_kinds.count > 1;
    bool is_generic = request.type == PERF_TYPE_HARDWARE || request.type == PERF_TYPE_HW_CACHE;
    bool is_kernels = request.type == PERF_TYPE_SOFTWARE || request.type == PERF_TYPE_TRACEPOINT;
    size_t wanted = is_hybrid && is_generic ? choice->core_kinds.count : 1;
    int failure = 0;
    if (counters->count + wanted > EVENT_LIMIT)
        return E2BIG;
    for (size_t i = 0; i < wanted; i++) {
        struct event_request part = request;
        if (wanted > 1)
            part.config |= choice->core_kinds.items[i] << PMU_SHIFT;
        int refusal = try_event(&part);
        if (refusal)
            failure = refusal;
        else
            counters->events[event->first + event->parts++] = part;
    }
    event->is_partial = is_hybrid && !is_kernels && event->parts < choice->core_kinds.count;
    return event->parts ? 0 : failure;
}

static bool is_denial(int failure)
{
    return failure == EACCES || failure == EPERM;
}

static void choose(struct choice *choice, const char *name)
{
    struct arena *arena = choice->arena;
    struct counted event = {.metric = name, .first = choice->counters->count};
    struct event_request request;
    int failure = event_find(name, &request) ? add_parts(choice, request, &event) : ENOENT;
    /* Switches and migrations happen in the kernel, so without it they would read as zero. */
    if (is_denial(failure) && !event_levels(name) && request.type != PERF_TYPE_TRACEPOINT &&
        !is_software(&request, PERF_COUNT_SW_CONTEXT_SWITCHES, PERF_COUNT_SW_CPU_MIGRATIONS)) {
        request.exclude_kernel = true;
        event.metric = arena_format(arena, "%s:u", name);
        failure = add_parts(choice, request, &event);
    }
    if (is_denial(failure))
        strings_add(arena, &choice->denied, name);
    else if (failure)
        strings_add(arena, failure == E2BIG ? &choice->excess : &choice->lacking, name);
    if (failure || strings_contain(&choice->taken, event.metric))
        return;
    if (event.is_partial)
        strings_add(arena, &choice->partial, event.metric);
    strings_add(arena, &choice->taken, event.metric);
    *list_add(arena, &choice->counters->counted) = event;
    choice->counters->count += event.parts;
}

static void warn_once(const struct choice *choice)
{
    static bool warned;
    const struct {
        const struct strings *names;
        const char *before, *after;
    } warnings[] = {
        {&choice->lacking, "this machine cannot count",
         "hardware events need bare metal, or a virtual machine with a PMU. The runs go without"},
        {&choice->denied, "you may not count",
         "`sysctl kernel.perf_event_paranoid=1` or CAP_PERFMON allows it. The runs go without"},
        {&choice->excess, "there is no room for",
         "this CPU needs a counter for each kind of core. The runs go without"},
        {&choice->partial, "only some kinds of this CPU's cores count",
         "a run that also uses the others goes without, so pin it with --cpus"}};
    if (warned)
        return;
    for (size_t i = 0; i < COUNT_OF(warnings); i++) {
        if (!warnings[i].names->count)
            continue;
        message_warning("%s %s; %s", warnings[i].before,
                        strings_join(choice->arena, warnings[i].names, ", "), warnings[i].after);
        warned = true;
    }
}

struct counters *counters_choose(struct arena *arena, const struct strings *names)
{
    struct choice choice = {.arena = arena,
                            .counters = arena_new(arena, 1, sizeof(struct counters))};
    struct strings all = expand(arena, names);
    find_core_kinds(&choice);
    FOR_EACH (name, &all)
        choose(&choice, *name);
    warn_once(&choice);
    return choice.counters;
}

/* Each part is enabled all the time, but runs only while the program is on its kind of core. */
static struct event_count sum_of_parts(const struct counted *event,
                                       const struct event_count *counts)
{
    struct event_count sum = {0};
    for (size_t i = event->first; i < event->first + event->parts; i++) {
        sum.count += counts[i].count;
        sum.running += counts[i].running;
        sum.enabled = counts[i].enabled > sum.enabled ? counts[i].enabled : sum.enabled;
    }
    return sum;
}

void counters_report(const struct counters *counters, const struct event_count *counts,
                     struct arena *arena, struct results *results, struct pairs *notes)
{
    if (!counters)
        return;
    FOR_EACH (event, &counters->counted) {
        struct event_count sum = sum_of_parts(event, counts);
        if (!sum.enabled || !sum.running)
            continue;
        double share = (double)sum.running / (double)sum.enabled;
        if ((event->parts > 1 || event->is_partial) && share > WHOLE_SHARE)
            share = 1;
        /* Time on other cores looks like multiplexing, and scaling would invent their counts. */
        if (event->is_partial && share < 1) {
            pairs_set(
                arena, notes, arena_format(arena, "%s absent", event->metric),
                arena_format(arena, "it was counted for only %.1f%% of the run", 100 * share));
            continue;
        }
        bool is_time = is_software(&counters->events[event->first], PERF_COUNT_SW_CPU_CLOCK,
                                   PERF_COUNT_SW_TASK_CLOCK);
        struct meaning meaning = {.metric = event->metric,
                                  .unit = is_time ? "ns" : NULL,
                                  .better = BETTER_LOWER,
                                  .probe = true};
        results_set(arena, results, &results->metrics, meaning, round((double)sum.count / share));
        if (share < 1)
            pairs_set(arena, notes, arena_format(arena, "%s" RUNNING_SHARE_NOTE, event->metric),
                      arena_format(arena, "%.4f", share));
    }
}
