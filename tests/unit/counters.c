/* Counters on a hybrid CPU, with a stand-in for the kernel that follows linux/perf_event.h. */
#include "collect/probe/counters.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>

#include "collect/probe/event_names.h"
#include "store/lib/system/file.h"
#include "store/lib/system/path.h"
#include "tests/unit/unit.h"

enum { BIG_CORES = PERF_TYPE_RAW, SMALL_CORES = 10, ENABLED = 1000000 };

static struct arena arena;
static struct strings made; /* paths, each after its folder */

static uint64_t cores_of(uint32_t type, uint64_t config)
{
    bool is_generic = type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE;
    return is_generic && config >> 32 ? config >> 32 : BIG_CORES;
}

/* Takes the C library's place. The small cores have no cache events. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): its name is reserved */
long syscall(long number, ...)
{
    va_list arguments;
    va_start(arguments, number);
    const struct perf_event_attr *event = va_arg(arguments, const struct perf_event_attr *);
    va_end(arguments);
    errno = ENOENT;
    if (number != SYS_perf_event_open ||
        (event->type == PERF_TYPE_HW_CACHE && cores_of(event->type, event->config) == SMALL_CORES))
        return -1;
    return open("/dev/null", O_RDONLY | O_CLOEXEC);
}

/* A folder, or with contents a file. */
static void make(const char *name, const char *contents)
{
    struct error error;
    const char *path = path_join(&arena, made.items[0], name);
    assert_true(contents ? file_replace(path, contents, strlen(contents), &error)
                         : folder_make(path, &error));
    strings_add(&arena, &made, path);
}

static int make_sysfs(void **state)
{
    (void)state;
    strings_add(&arena, &made, mkdtemp(path_join(&arena, path_temporary_folder(), "sysfs-XXXXXX")));
    assert_non_null(made.items[0]);
    make("bus", NULL);
    make("bus/event_source", NULL);
    make("bus/event_source/devices", NULL);
    make("bus/event_source/devices/cpu_core", NULL);
    make("bus/event_source/devices/cpu_core/cpus", "0-7\n");
    make("bus/event_source/devices/cpu_core/type", "4\n");
    make("bus/event_source/devices/cpu_atom", NULL);
    make("bus/event_source/devices/cpu_atom/cpus", "8-15\n");
    make("bus/event_source/devices/cpu_atom/type", "10\n");
    return setenv("PERMBENCH_SYSFS", made.items[0], 1);
}

static int remove_sysfs(void **state)
{
    int result = 0;
    (void)state;
    while (made.count)
        result |= remove(made.items[--made.count]);
    arena_release(&arena);
    return result;
}

/* A run with these times on each kind of core, where big ones count 3 a tick and small ones 1. */
static struct run run_with(const char *names, uint64_t on_big, uint64_t on_small)
{
    const struct counters *counters = counters_choose(&arena, &STRINGS(names));
    struct event_count counts[EVENT_LIMIT];
    struct run run = run_blank();
    for (size_t i = 0; i < counters->count; i++) {
        const struct event_request *event = &counters->events[i];
        if (event->type == PERF_TYPE_SOFTWARE)
            counts[i] = (struct event_count){.count = 7, .enabled = ENABLED, .running = ENABLED};
        else if (cores_of(event->type, event->config) == BIG_CORES)
            counts[i] =
                (struct event_count){.count = 3 * on_big, .enabled = ENABLED, .running = on_big};
        else
            counts[i] =
                (struct event_count){.count = on_small, .enabled = ENABLED, .running = on_small};
    }
    counters_report(counters, counts, &arena, &run.results, &run.notes);
    return run;
}

static int64_t count_of(const struct run *run, const char *name)
{
    const struct metric *metric = metrics_find(&run->results.metrics, name);
    return metric ? (int64_t)metric->value : -1;
}

TEST(both_kinds_of_core_are_counted_and_added_without_scaling)
{
    struct run run = run_with("instructions,page-faults", 250000, 750000);
    assert_int_equal(count_of(&run, "instructions"), 1500000);
    assert_int_equal(count_of(&run, "page-faults"), 7);
    assert_int_equal(run.notes.count, 0);
    run = run_with("instructions", 0, ENABLED);
    assert_int_equal(count_of(&run, "instructions"), 1000000);
}

TEST(real_multiplexing_is_still_scaled)
{
    struct run run = run_with("instructions", 250000, 250000);
    assert_int_equal(count_of(&run, "instructions"), 2000000);
    assert_string_equal(pairs_get(&run.notes, "instructions running"), "0.5000");
}

TEST(an_event_of_one_kind_of_core_counts_only_for_a_run_that_stays_there)
{
    struct run run = run_with("r00c0,LLC-loads", 250000, 750000);
    assert_int_equal(run.results.metrics.count, 0);
    assert_contains(pairs_get(&run.notes, "r00c0 absent"), "25.0%");
    run = run_with("r00c0,LLC-loads", ENABLED, 0);
    assert_int_equal(count_of(&run, "r00c0"), 3000000);
    assert_int_equal(count_of(&run, "LLC-loads"), 3000000);
}

/* The codes are those of Intel's tables for Skylake. */
TEST(libpfm4_encodes_the_events_of_a_cpu)
{
    struct event_request event;
    if (!dlopen("libpfm.so.4", RTLD_NOW))
        skip();
    assert_int_equal(setenv("LIBPFM_FORCE_PMU", "skl", 1), 0);
    if (!event_find("skl::INST_RETIRED", &event))
        skip(); /* It knows only the CPUs of this machine's architecture. */
    assert_true(event_find("MEM_LOAD_RETIRED:L3_MISS:u", &event));
    assert_int_equal(event.config & 0xffff, 0x20d1);
    assert_true(event.exclude_kernel && !event.exclude_user);
    assert_true(event_find("OFFCORE_RESPONSE_0:DMND_DATA_RD:ANY_RESPONSE", &event));
    assert_int_equal(event.config1, 0x10001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_kinds_of_core_are_counted_and_added_without_scaling),
        cmocka_unit_test(real_multiplexing_is_still_scaled),
        cmocka_unit_test(an_event_of_one_kind_of_core_counts_only_for_a_run_that_stays_there),
        cmocka_unit_test(libpfm4_encodes_the_events_of_a_cpu),
    };
    return cmocka_run_group_tests(tests, make_sysfs, remove_sysfs);
}
