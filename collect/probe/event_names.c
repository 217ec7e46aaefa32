#include "collect/probe/event_names.h"

#include <dlfcn.h>
#include <linux/perf_event.h>

#include "store/lib/base/text.h"

#define HARDWARE(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name
#define SOFTWARE(name) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name

static const struct {
    const char *name;
    uint32_t type;
    uint64_t config;
} named_events[] = {
    {"cycles", HARDWARE(CPU_CYCLES)},
    {"cpu-cycles", HARDWARE(CPU_CYCLES)},
    {"instructions", HARDWARE(INSTRUCTIONS)},
    {"cache-references", HARDWARE(CACHE_REFERENCES)},
    {"cache-misses", HARDWARE(CACHE_MISSES)},
    {"branches", HARDWARE(BRANCH_INSTRUCTIONS)},
    {"branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS)},
    {"branch-misses", HARDWARE(BRANCH_MISSES)},
    {"bus-cycles", HARDWARE(BUS_CYCLES)},
    {"ref-cycles", HARDWARE(REF_CPU_CYCLES)},
    {"stalled-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND)},
    {"idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND)},
    {"stalled-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND)},
    {"idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND)},
    {"cpu-clock", SOFTWARE(CPU_CLOCK)},
    {"task-clock", SOFTWARE(TASK_CLOCK)},
    {"page-faults", SOFTWARE(PAGE_FAULTS)},
    {"faults", SOFTWARE(PAGE_FAULTS)},
    {"minor-faults", SOFTWARE(PAGE_FAULTS_MIN)},
    {"major-faults", SOFTWARE(PAGE_FAULTS_MAJ)},
    {"context-switches", SOFTWARE(CONTEXT_SWITCHES)},
    {"cs", SOFTWARE(CONTEXT_SWITCHES)},
    {"cpu-migrations", SOFTWARE(CPU_MIGRATIONS)},
    {"migrations", SOFTWARE(CPU_MIGRATIONS)},
    {"alignment-faults", SOFTWARE(ALIGNMENT_FAULTS)},
    {"emulation-faults", SOFTWARE(EMULATION_FAULTS)},
};

/* In the kernel's order. */
static const char *const caches[] = {"L1-dcache", "L1-icache", "LLC", "dTLB",
                                     "iTLB",      "branch",    "node"};
static const char *const accesses[] = {"loads",        "load-misses", "stores",
                                       "store-misses", "prefetches",  "prefetch-misses"};

/* From libpfm4's pfmlib.h and pfmlib_perf_event.h. */
enum { PFM_SUCCESS = 0, PFM_KERNEL_AND_USER = 0x9, PFM_OS_PERF_EVENT_EXT = 2 };

struct pfm_encoding {
    struct perf_event_attr *attributes;
    char **full_name;
    size_t size;
    int index, cpu, flags, padding;
};

static bool find_named(const char *name, struct event_request *event)
{
    for (size_t i = 0; i < COUNT_OF(named_events); i++) {
        if (!text_equal(named_events[i].name, name))
            continue;
        event->type = named_events[i].type;
        event->config = named_events[i].config;
        return true;
    }
    return false;
}

static bool find_cache(const char *name, struct event_request *event)
{
    for (size_t cache = 0; cache < COUNT_OF(caches); cache++) {
        const char *rest = text_after(name, caches[cache]);
        for (size_t access = 0; rest && *rest == '-' && access < COUNT_OF(accesses); access++) {
            if (!text_equal(rest + 1, accesses[access]))
                continue;
            event->type = PERF_TYPE_HW_CACHE;
            event->config = cache | access / 2 << 8 | access % 2 << 16;
            return true;
        }
    }
    return false;
}

static bool find_raw(const char *name, struct event_request *event)
{
    const char *digits = text_after(name, text_after(name, "r0x") ? "r0x" : "r");
    if (!digits || !*digits || strlen(digits) > 16 ||
        digits[strspn(digits, "0123456789abcdefABCDEF")])
        return false;
    event->type = PERF_TYPE_RAW;
    event->config = strtoull(digits, NULL, 16);
    return true;
}

/* Loaded only for a name that needs it, since its tables of every CPU would slow each start. */
static void *libpfm(void)
{
    static void *library;
    if (library)
        return library;
    library = dlopen("libpfm.so.4", RTLD_NOW);
    if (library)
        ((int (*)(void))dlsym(library, "pfm_initialize"))();
    return library;
}

static bool find_in_libpfm(const char *name, struct event_request *event)
{
    struct perf_event_attr attributes = {.size = sizeof attributes};
    struct pfm_encoding encoding = {.attributes = &attributes, .size = sizeof encoding};
    if (!libpfm())
        return false;
    int (*encode)(const char *, int, int, void *) =
        (int (*)(const char *, int, int, void *))dlsym(libpfm(), "pfm_get_os_event_encoding");
    if (encode(name, PFM_KERNEL_AND_USER, PFM_OS_PERF_EVENT_EXT, &encoding) != PFM_SUCCESS)
        return false;
    *event = (struct event_request){.type = attributes.type,
                                    .config = attributes.config,
                                    .config1 = attributes.config1,
                                    .exclude_user = attributes.exclude_user,
                                    .exclude_kernel = attributes.exclude_kernel};
    /* These would be lost on the way to the spawner. */
    return !attributes.config2 && !attributes.precise_ip && !attributes.sample_period &&
           !attributes.exclude_host;
}

const char *event_levels(const char *name)
{
    const char *colon = strrchr(name, ':');
    return colon && colon[1] && !colon[1 + strspn(colon + 1, "uk")] ? colon : NULL;
}

bool event_find(const char *name, struct event_request *event)
{
    SCOPED(arena) arena = {0};
    const char *levels = event_levels(name);
    const char *bare = levels ? arena_bytes(&arena, name, (size_t)(levels - name)) : name;
    *event = (struct event_request){0};
    if (!find_named(bare, event) && !find_cache(bare, event) && !find_raw(bare, event) &&
        !find_in_libpfm(bare, event))
        return false;
    if (levels) {
        event->exclude_user = !strchr(levels, 'u');
        event->exclude_kernel = !strchr(levels, 'k');
    }
    return true;
}

bool event_check(const char *name, struct error *error)
{
    SCOPED(arena) arena = {0};
    struct event_request event;
    struct strings known = STRINGS("detailed");
    if (event_find(name, &event))
        return true;
    for (size_t i = 0; i < COUNT_OF(named_events); i++)
        strings_add(&arena, &known, named_events[i].name);
    for (size_t cache = 0; cache < COUNT_OF(caches); cache++)
        for (size_t access = 0; access < COUNT_OF(accesses); access++)
            strings_add_format(&arena, &known, "%s-%s", caches[cache], accesses[access]);
    error_write(error, "unknown event \"%.100s\"", name);
    if (error_suggest(error, name, known.items, known.count))
        return false;
    return error_append(
        error,
        "; use perf's name for a hardware, cache or software event, a raw code such "
        "as r01c2, or libpfm4's name for an event of this CPU%s, with :u or :k if "
        "need be",
        libpfm() ? "" : " (install libpfm4 for those)");
}
