#include "collect/probe/monitors/monitors.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/probe/monitors/npu.h"
#include "collect/probe/monitors/worker.h"
#include "store/lib/record/jsonl.h"
#include "store/lib/system/message.h"

#define USUAL_INTERVAL 0.1
#define SHORTEST_INTERVAL 0.001
/* Seconds to wait for an answer. A driver is slow to load. */
#define OPENING_PATIENCE 20.0
#define USUAL_PATIENCE 2.0

/* The one that is slow to start comes first. */
static const struct source *const sources[] = {&npu_source,    &gpu_source,  &os_source,
                                               &memory_source, &link_source, &power_source};

struct monitor {
    const struct source *source;
    pid_t pid; /* 0 once it has gone */
    int socket;
    char fault[512];
    bool warned;
};

struct monitors {
    struct monitor_request request;
    struct monitor items[COUNT_OF(sources)];
    size_t count;
    bool warned_of_short_runs;
};

static const struct source *source_for(const struct monitor_request *request, const char *mode)
{
    if (npu_takes_mode(request, mode))
        return &npu_source;
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (sources[i] != &npu_source && text_equal(sources[i]->mode, mode))
            return sources[i];
    return NULL;
}

/* NULL for a text that is no device. */
static const struct source *source_of_device(const char *device)
{
    static const struct {
        const char *start;
        const struct source *source;
    } kinds[] = {{"gpu:", &gpu_source},
                 {"npu:", &npu_source},
                 {"net:", &link_source},
                 {"disk:", &os_source}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *name = text_after(device, kinds[i].start);
        if (name && *name)
            return kinds[i].source;
    }
    return NULL;
}

static bool is_needed(const struct monitor_request *request, const struct source *source)
{
    FOR_EACH (mode, &request->modes)
        if (source_for(request, *mode) == source)
            return true;
    return false;
}

bool monitor_request_watches(const struct monitor_request *request, const char *device)
{
    return is_needed(request, source_of_device(device));
}

const char *monitor_idle_device_warning(struct arena *arena, const char *device)
{
    const struct source *source = source_of_device(device);
    const char *remedy = "name a mode for it, such as aicore";
    if (!source)
        remedy = "write gpu:INDEX, npu:ID, net:NAME or disk:NAME, and name a mode";
    else if (source != &npu_source)
        remedy = arena_format(arena, "that takes the mode %s%s", source->mode,
                              source == &gpu_source ? "" : ", and no NPU beside it");
    return arena_format(arena, "no monitor watches the device %.100s; %s", device, remedy);
}

void monitor_request_expect(struct arena *arena, struct monitor_request *request,
                            const char *visible_gpus, const char *gpu_order)
{
    bool so_far = !request->gpu_lists.count || request->has_gpus_in_bus_order;
    request->has_gpus_in_bus_order = so_far && text_equal(gpu_order, "PCI_BUS_ID");
    if (!strings_contain(&request->gpu_lists, visible_gpus))
        strings_add(arena, &request->gpu_lists, arena_text(arena, visible_gpus));
}

bool monitor_request_check(const struct monitor_request *request, struct error *error)
{
    static const char *const modes[] = {"gpu", "os", "memory", "link", "power", "aicore", "dvpp"};
    for (size_t i = 0; i < request->devices.count; i++) {
        const char *device = request->devices.items[i];
        if (!source_of_device(device))
            return error_set(
                error,
                "\"%.100s\" is no device; write gpu:INDEX, gpu:UUID, npu:ID, net:NAME or disk:NAME",
                device);
    }
    for (size_t i = 0; i < request->modes.count; i++) {
        const char *mode = request->modes.items[i];
        if (source_for(request, mode))
            continue;
        if (text_equal(mode, "aicore") || text_equal(mode, "dvpp"))
            return error_set(error, "the mode %s is an Ascend NPU's; name the device, as in npu:0",
                             mode);
        error_write(error, "unknown mode \"%.100s\"", mode);
        error_list(error, "the modes are", modes, COUNT_OF(modes));
        error_suggest(error, mode, modes, COUNT_OF(modes));
        return false;
    }
    if (request->interval && request->interval < SHORTEST_INTERVAL)
        return error_set(error, "the interval is below the limit of 1ms");
    return npu_check_request(request, error);
}

static void end_worker(struct monitor *monitor)
{
    if (!monitor->pid)
        return;
    kill(-monitor->pid, SIGKILL);
    kill(monitor->pid, SIGKILL);
    close(monitor->socket);
    /* One that hangs in a driver may never go. */
    for (int attempt = 0; attempt < 100 && waitpid(monitor->pid, NULL, WNOHANG) == 0; attempt++)
        usleep(1000);
    monitor->pid = 0;
}

/* Notes any fault, and ends a worker that does not answer. */
static bool await_answer(struct monitor *monitor, double patience, struct arena *arena,
                         struct record *record)
{
    struct strbuf line = {0};
    struct json_parser parser = {0};
    struct error error;
    bool hangs = false;
    ssize_t got = 1;
    for (double deadline = clock_seconds() + patience;
         got > 0 && !(line.length && line.text[line.length - 1] == '\n');) {
        int ready = poll(&(struct pollfd){monitor->socket, POLLIN}, 1,
                         (int)(fmax(deadline - clock_seconds(), 0) * 1000));
        hangs = ready == 0;
        got = ready > 0 ? read(monitor->socket, strbuf_reserve(&line, BUFSIZ), BUFSIZ)
                        : ready < 0 && errno == EINTR;
        strbuf_set_length(&line, line.length + (ready > 0 && got > 0 ? (size_t)got : 0));
    }
    bool answered = got > 0 && record_read(&parser, arena, line.text, line.length, record, &error);
    if (!answered || record->run.reason)
        snprintf(monitor->fault, sizeof monitor->fault, "%.500s",
                 answered  ? record->run.reason
                 : hangs   ? "it hangs, and was ended"
                 : got > 0 ? error.message
                           : "it died");
    if (!answered)
        end_worker(monitor);
    strbuf_release(&line);
    json_parser_release(&parser);
    return answered;
}

static bool start_worker(struct monitors *monitors, struct monitor *monitor, struct arena *arena,
                         struct error *error)
{
    int ends[2];
    struct record record;
    fflush(NULL);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        (monitor->pid = fork()) < 0) {
        monitor->pid = 0;
        return error_system(error, "cannot start a monitor");
    }
    if (monitor->pid == 0) {
        /* It must hold none of our locks and claims, and Ctrl-C is for us to pass on. */
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(ends[1], STDIN_FILENO);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        closefrom(STDERR_FILENO + 1);
        worker_main(monitor->source, &monitors->request, STDIN_FILENO);
    }
    close(ends[1]);
    monitor->socket = ends[0];
    await_answer(monitor, OPENING_PATIENCE, arena, &record);
    return !*monitor->fault ||
           error_set(error, "cannot monitor %s: %s", monitor->source->mode, monitor->fault);
}

struct monitors *monitors_open(struct arena *arena, const struct monitor_request *request,
                               struct error *error)
{
    struct monitors *monitors = arena_new(arena, 1, sizeof *monitors);
    bool done = monitor_request_check(request, error);
    monitors->request = *request;
    monitors->request.interval = request->interval ? request->interval : USUAL_INTERVAL;
    for (size_t i = 0; done && i < COUNT_OF(sources); i++) {
        if (!is_needed(request, sources[i]))
            continue;
        struct monitor *monitor = &monitors->items[monitors->count++];
        monitor->source = sources[i];
        done = start_worker(monitors, monitor, arena, error);
    }
    if (!done)
        monitors_close(monitors);
    return done ? monitors : NULL;
}

static void give_order(struct monitor *first, size_t count, char order)
{
    SCOPED(arena) arena = {0};
    struct record record;
    for (struct monitor *monitor = first; monitor < first + count; monitor++) {
        if (monitor->pid && order == ORDER_START)
            *monitor->fault = '\0';
        if (monitor->pid)
            send(monitor->socket, &order, 1, MSG_NOSIGNAL);
    }
    for (struct monitor *monitor = first; monitor < first + count; monitor++)
        if (monitor->pid)
            await_answer(monitor, USUAL_PATIENCE + monitor->source->patience, &arena, &record);
}

void monitors_follow(struct monitors *monitors, pid_t root, const char *visible_gpus)
{
    if (!monitors)
        return;
    struct following following = {
        .root = root, .visible_size = visible_gpus ? (uint32_t)strlen(visible_gpus) + 1 : 0};
    SCOPED(strbuf) order = {0};
    strbuf_add_char(&order, ORDER_FOLLOW);
    strbuf_add_bytes(&order, &following, sizeof following);
    if (visible_gpus)
        strbuf_add_bytes(&order, visible_gpus, following.visible_size);
    for (size_t i = 0; i < monitors->count; i++)
        if (monitors->items[i].pid)
            send(monitors->items[i].socket, order.text, order.length, MSG_NOSIGNAL);
}

void monitors_start(struct monitors *monitors)
{
    if (!monitors)
        return;
    /* The others must not count the seconds that a slow one takes to start. */
    size_t slow = monitors->count && monitors->items[0].source->patience ? 1 : 0;
    give_order(monitors->items, slow, ORDER_START);
    give_order(monitors->items + slow, monitors->count - slow, ORDER_START);
}

void monitors_stop(struct monitors *monitors)
{
    if (monitors)
        give_order(monitors->items, monitors->count, ORDER_STOP);
}

static void add_results(struct arena *arena, struct results *results, const struct results *more)
{
    for (size_t i = 0; i < more->metrics.count; i++)
        metrics_set(arena, &results->metrics, more->metrics.items[i].name,
                    more->metrics.items[i].value);
    for (size_t i = 0; i < more->meanings.count; i++)
        results_declare(arena, results, more->meanings.items[i]);
    for (size_t i = 0; i < more->rows.count; i++)
        *list_add(arena, &results->rows) = more->rows.items[i];
    for (size_t i = 0; i < more->series.count; i++)
        *list_add(arena, &results->series) = more->series.items[i];
}

static void add_notes(struct arena *arena, struct pairs *notes, const struct pairs *more)
{
    FOR_EACH (note, more) {
        const char *earlier = pairs_get(notes, note->name);
        pairs_set(arena, notes, note->name,
                  earlier ? arena_format(arena, "%s, %s", earlier, note->value) : note->value);
    }
}

static void warn_of_short_run(struct monitors *monitors, const struct run *run)
{
    const char *absent = pairs_get(&run->notes, TOO_SHORT_NOTE);
    if (!absent || monitors->warned_of_short_runs)
        return;
    message_warning("a run of \"%s\" was too short for %s: the device's readings would describe "
                    "what ran before. Such runs go without; make them last a few seconds",
                    run->point.benchmark, absent);
    monitors->warned_of_short_runs = true;
}

void monitors_report(struct monitors *monitors, struct arena *arena, struct run *run)
{
    struct results *results = &run->results;
    for (size_t i = 0; monitors && i < monitors->count; i++) {
        struct monitor *monitor = &monitors->items[i];
        struct record record;
        if (monitor->pid)
            send(monitor->socket, &(char){ORDER_REPORT}, 1, MSG_NOSIGNAL);
        if (monitor->pid && await_answer(monitor, USUAL_PATIENCE, arena, &record)) {
            add_results(arena, results, &record.run.results);
            add_notes(arena, &run->notes, &record.run.notes);
        }
        if (*monitor->fault)
            pairs_set(arena, &run->notes, arena_format(arena, "monitor %s", monitor->source->mode),
                      arena_text(arena, monitor->fault));
        if (*monitor->fault && !monitor->warned)
            message_warning(
                "the monitor %s failed, so runs go without the figures that it missed: %s",
                monitor->source->mode, monitor->fault);
        monitor->warned |= *monitor->fault != '\0';
    }
    if (monitors)
        warn_of_short_run(monitors, run);
    const struct metric *all =
        monitors ? metrics_find(&results->metrics, "machine_cpu_time") : NULL;
    const struct metric *own = all ? metrics_find(&results->metrics, "cpu_time") : NULL,
                        *server = own ? metrics_find(&results->metrics, "server_cpu_time") : NULL;
    if (own)
        results_set(arena, results, &results->metrics,
                    (struct meaning){"other_cpu_time", "s", BETTER_LOWER, .probe = true},
                    round(fmax(all->value - own->value - (server ? server->value : 0), 0) * 1e3) /
                        1e3);
}

bool monitors_are_alive(const struct monitors *monitors)
{
    for (size_t i = 0; i < monitors->count; i++)
        if (monitors->items[i].pid)
            return true;
    return false;
}

bool monitors_have_failed(const struct monitors *monitors)
{
    for (size_t i = 0; i < monitors->count; i++)
        if (monitors->items[i].warned)
            return true;
    return false;
}

void monitors_close(struct monitors *monitors)
{
    for (size_t i = 0; monitors && i < monitors->count; i++)
        end_worker(&monitors->items[i]);
}
