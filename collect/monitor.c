#include <math.h>
#include <unistd.h>

#include "collect/client/sink.h"
#include "collect/client/store_file.h"
#include "collect/commands.h"
#include "collect/probe/machine.h"
#include "collect/probe/monitors/npu.h"
#include "collect/process/interrupt.h"
#include "store/lib/notation/scale.h"
#include "store/lib/system/message.h"
#include "store/lib/system/path.h"

#define SHORTEST_DURATION 1.0
#define LOG_PAUSE 10.0

/* Each stretch adds at most a few hundred samples to a series, so a month's stay readable. */
enum { MOST_STRETCHES = 2000, USUAL_SAMPLES = 100000, LIVE_VALUES = 8 };

struct monitor_flags {
    struct monitor_request request;
    const char *store, *benchmark, *target;
    struct pairs labels;
    bool dry_run, quiet;
};

struct watch {
    const struct monitor_flags *flags;
    struct monitors *monitors;
    struct sink *sink;
    struct run run;
    struct arena scratch;
    struct names figures; /* all that were ever stored */
    bool stored, faulty;
    double next_line;
};

static void show_values(struct watch *watch, const struct results *results, double age)
{
    bool live = isatty(STDERR_FILENO);
    if (watch->flags->quiet || !results->series.count || (!live && age < watch->next_line))
        return;
    struct strbuf line = {0};
    strbuf_format(&line, "%.0f/%.0f s", age, watch->flags->request.duration);
    for (size_t i = 0; i < results->series.count && i < LIVE_VALUES; i++) {
        const struct series *series = &results->series.items[i];
        const struct meaning *meaning = meanings_find(&results->meanings, series->metric);
        strbuf_format(&line, "  %s%s%s ", series->metric, series->keys.count ? ":" : "",
                      series->keys.count ? series->keys.items[0].value : "");
        strbuf_add_quantity(&line, series->values[series->count - 1],
                            meaning ? meaning->unit : NULL);
    }
    if (live)
        message_status(line.text);
    else
        message_note("%s", line.text);
    watch->next_line = age + fmax(LOG_PAUSE, age / 4);
    strbuf_release(&line);
}

/* What a source gave before it failed would pass for a figure of the whole duration. */
static void remove_stale_figures(struct watch *watch, struct amendment *amendment)
{
    const struct metrics *present = &amendment->results.metrics;
    for (size_t i = 0; i < watch->figures.count; i++)
        if (!metrics_find(present, watch->figures.items[i].text))
            strings_add(&watch->scratch, &amendment->removes, watch->figures.items[i].text);
    FOR_EACH (metric, present)
        names_add(&watch->figures, metric->name);
}

/* The first stretch is the run, and each later one amends it. */
static bool store_stretch(struct watch *watch, double age, struct error *error)
{
    struct run run = watch->run;
    arena_reset(&watch->scratch);
    monitors_report(watch->monitors, &watch->scratch, &run);
    results_set(&watch->scratch, &run.results, &run.results.metrics,
                (struct meaning){"duration", "s", .probe = true}, round(age * 1e3) / 1e3);
    show_values(watch, &run.results, age);
    watch->faulty = monitors_have_failed(watch->monitors);
    struct amendment amendment = {record_new_id(&watch->scratch), run.id,
                                  .has_rows = run.results.rows.count > 0, .results = run.results};
    remove_stale_figures(watch, &amendment);
    bool done = watch->stored ? sink_add_amendment(watch->sink, &amendment, error)
                              : sink_add_run(watch->sink, &run, error);
    watch->stored = true;
    sink_commit_if_due(watch->sink);
    return done;
}

static bool keep_watch(struct watch *watch, struct error *error)
{
    double duration = watch->flags->request.duration, stretch = fmax(1, duration / MOST_STRETCHES);
    monitors_start(watch->monitors);
    double began = clock_seconds(), age = 0;
    bool done = true;
    for (double due = stretch; done && !interrupt_signal() && monitors_are_alive(watch->monitors) &&
                               (age = clock_seconds() - began) < duration;) {
        if (age >= due) {
            done = store_stretch(watch, age, error);
            due = age + stretch;
        }
        interrupt_sleep(fmin(due, duration) - age + 0.001);
    }
    monitors_stop(watch->monitors);
    done = done && store_stretch(watch, clock_seconds() - began, error);
    message_status(NULL);
    return done;
}

static bool check_request(const struct monitor_flags *flags, struct error *error)
{
    if (!flags->request.modes.count)
        return error_set(error, "say what to watch, as in --modes os,memory");
    if (flags->request.duration < SHORTEST_DURATION || flags->request.duration > NPU_LONGEST_PERIOD)
        return error_set(error, "--duration must be from 1 to %d seconds", NPU_LONGEST_PERIOD);
    if (flags->request.interval == 0)
        return error_set(error, "--interval must be above 0");
    return record_check_keys(&flags->labels, error);
}

static bool print_plan(struct arena *arena, const struct monitor_request *request,
                       struct error *error)
{
    struct strings words = {0};
    bool uses_msprof = false;
    for (size_t i = 0; i < request->modes.count; i++)
        uses_msprof |= npu_takes_mode(request, request->modes.items[i]);
    if (!uses_msprof) {
        printf("# %s, every %g s for %g s\n", strings_join(arena, &request->modes, ", "),
               request->interval, request->duration);
        return true;
    }
    struct npu npu;
    if (!npu_find(arena, request, &npu, error))
        return false;
    if (!npu_command(arena, request, &npu, npu_new_folder(arena, request), &words, error))
        return false;
    puts(strings_shell_line(arena, &words));
    return true;
}

static int monitor(const struct invocation *invocation, struct error *error)
{
    const struct monitor_flags *flags = invocation->settings;
    struct arena *arena = invocation->arena;
    struct monitor_request request = flags->request;
    request.interval =
        request.interval > 0 ? request.interval : fmax(0.1, request.duration / USUAL_SAMPLES);
    request.raw_dir = path_absolute(arena, request.raw_dir);
    request.visible_gpus = getenv("CUDA_VISIBLE_DEVICES");
    monitor_request_expect(arena, &request, request.visible_gpus, getenv("CUDA_DEVICE_ORDER"));
    if (!check_request(flags, error) || !monitor_request_check(&request, error))
        return EXIT_NOT_DONE;
    FOR_EACH (device, &request.devices)
        if (!monitor_request_watches(&request, *device))
            message_warning("%s", monitor_idle_device_warning(arena, *device));
    if (flags->dry_run)
        return print_plan(arena, &request, error) ? EXIT_DONE : EXIT_NOT_DONE;

    struct batch batch = {record_new_id(arena),
                          moment_now(),
                          machine_host(arena),
                          permbench_version,
                          strings_shell_line(arena, &invocation->words),
                          .labels = flags->labels};
    struct watch watch = {flags, .run = run_blank()};
    watch.run.id = record_new_id(arena);
    watch.run.point = (struct point){flags->benchmark, flags->target, .labels = flags->labels};
    watch.run.role = ROLE_MONITOR;
    watch.run.start = batch.start;
    watch.run.host = batch.host;
    watch.run.batch = batch.id;
    machine_describe(arena, path_absolute(arena, "."), &batch.machine);
    struct error later;
    bool done = sink_check(arena, flags->store, error) &&
                (watch.monitors = monitors_open(arena, &request, error)) &&
                interrupt_catch(error) && sink_recover(arena, flags->store, error) &&
                (watch.sink = sink_open(arena, flags->store, error)) &&
                sink_add_batch(watch.sink, &batch, error) && sink_commit_first(watch.sink, error) &&
                keep_watch(&watch, error);
    monitors_close(watch.monitors);
    done =
        (!watch.sink || sink_close(watch.sink, !interrupt_signal(), done ? error : &later)) && done;
    arena_release(&watch.scratch);
    names_release(&watch.figures);
    if (done && !flags->quiet && !text_equal(flags->store, "-"))
        message_note("stored as \"%s\"; try `pb-report plot %s --kind timeline`", flags->benchmark,
                     store_file_name());
    return !done                ? EXIT_NOT_DONE
           : interrupt_signal() ? EXIT_SIGNALLED + interrupt_signal()
           : watch.faulty       ? EXIT_BAD_NEWS
                                : EXIT_DONE;
}

#define AT(member) offsetof(struct monitor_flags, member)

static const struct flag flags[] = {
    {"modes", 0, FLAG_LIST, AT(request.modes), "MODE,MODE", "what to watch", NULL,
     "gpu|os|memory|link|power|aicore|dvpp"},
    {"duration", 0, FLAG_DURATION, AT(request.duration), "SECONDS",
     "for how long, from 1 to 2592000 seconds"},
    {"interval", 0, FLAG_DURATION, AT(request.interval), "DURATION",
     "the time between samples (default 100ms, or what makes 100000 samples)"},
    {"device", 0, FLAG_LIST, AT(request.devices), "KIND:ID",
     "watch only these devices, such as gpu:0, gpu:UUID, net:eth0 or disk:sda; npu:ID watches an "
     "Ascend NPU instead of this machine"},
    {"aic-metrics", 0, FLAG_TEXT, AT(request.aic_metrics), "NAME",
     "msprof's group of AI Core metrics (default PipeUtilization)"},
    {"raw-dir", 0, FLAG_TEXT, AT(request.raw_dir), "DIR", "where msprof's own files are kept", "."},
    {"store", 's', FLAG_TEXT, AT(store), "FILE",
     "where the run is kept; - writes records to standard output", USUAL_STORE},
    {"benchmark", 'b', FLAG_TEXT, AT(benchmark), "NAME", "the run's benchmark", "monitor"},
    {"target", 't', FLAG_TEXT, AT(target), "NAME", "the run's target"},
    {"label", 'l', FLAG_PAIRS, AT(labels), "KEY=VALUE", "a further key of the run"},
    {"dry-run", 0, FLAG_SWITCH, AT(dry_run), NULL, "print msprof's command, and start nothing"},
    {"quiet", 'q', FLAG_SWITCH, AT(quiet), NULL, "show no live values"},
    {0},
};

const struct command monitor_command = {
    .name = "monitor",
    .summary = "watch the machine, without running anything",
    .usage = "--modes MODE,MODE --duration SECONDS [options]",
    .description = "Stores one run with a series for each reading, and its mean, peak and total. "
                   "It commits as it goes, and keeps what it has on Ctrl-C. The exit status is 1 "
                   "if a source failed on the way.",
    .examples =
        "pb-collect monitor --modes os,memory --duration 60\n"
        "pb-collect monitor --modes aicore,power --device npu:0 --duration 10m --raw-dir traces",
    .groups = (const struct flag_group[]){{"Options", flags}, {0}},
    .settings_size = sizeof(struct monitor_flags),
    .run = monitor,
};
