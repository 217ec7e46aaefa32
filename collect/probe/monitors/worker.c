#include "collect/probe/monitors/worker.h"

#include <math.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "store/lib/record/jsonl.h"
#include "store/lib/system/file.h"

struct worker {
    const struct source *source;
    struct meters meters;
    int socket;
    double due;         /* the next reading, by clock_seconds */
    struct error error; /* the first since the start; said in each answer */
};

static void call(struct worker *worker, bool (*step)(struct meters *, struct error *))
{
    struct error error;
    worker->meters.now = clock_seconds() - worker->meters.began;
    if (step && !step(&worker->meters, &error) && !worker->meters.has_failed) {
        worker->meters.has_failed = true;
        worker->error = error;
    }
}

static void take_reading(struct worker *worker)
{
    if (!worker->source->read)
        return;
    worker->meters.readings++;
    call(worker, worker->source->read);
}

static void answer(struct worker *worker, bool with_results)
{
    struct arena arena = {0};
    struct strbuf line = {0};
    struct run run = run_blank();
    run.point.benchmark = worker->source->mode;
    if (with_results)
        meters_report(&worker->meters, &arena, &run);
    if (worker->meters.has_failed)
        run.reason = worker->error.message;
    run_write(&run, &line);
    if (!write_all(worker->socket, line.text, line.length))
        _exit(0);
    strbuf_release(&line);
    arena_release(&arena);
}

static void receive(const struct worker *worker, void *bytes, size_t size)
{
    if (size && recv(worker->socket, bytes, size, MSG_WAITALL) != (ssize_t)size)
        _exit(0);
}

static void follow(const struct worker *worker, struct monitor_request *request)
{
    static struct strbuf visible;
    struct following following;
    receive(worker, &following, sizeof following);
    strbuf_set_length(&visible, 0);
    receive(worker, strbuf_reserve(&visible, following.visible_size), following.visible_size);
    request->root = following.root;
    request->visible_gpus = following.visible_size ? visible.text : NULL;
}

/* Reads the source at each interval until an order comes. */
static char await_order(struct worker *worker)
{
    enum { LONGEST_WAIT = 3600 };
    double interval = worker->meters.request->interval;
    for (;;) {
        struct pollfd watch = {.fd = worker->socket, .events = POLLIN};
        double wait = fmin(fmax(worker->due - clock_seconds(), 0), LONGEST_WAIT);
        if (poll(&watch, 1, (int)ceil(wait * 1000)) > 0)
            break;
        if (clock_seconds() < worker->due)
            continue;
        take_reading(worker);
        worker->due = fmax(worker->due + interval, clock_seconds() + interval / 2);
    }
    char order;
    receive(worker, &order, 1);
    return order;
}

static void start(struct worker *worker)
{
    meters_reset(&worker->meters);
    call(worker, worker->source->begin);
    take_reading(worker);
    if (worker->source->read)
        worker->due = worker->meters.began + worker->meters.request->interval;
}

static void stop(struct worker *worker)
{
    worker->due = INFINITY;
    take_reading(worker);
    call(worker, worker->source->end);
}

void worker_main(const struct source *source, struct monitor_request *request, int socket)
{
    static struct worker worker;
    worker = (struct worker){
        .source = source, .meters = {.request = request}, .socket = socket, .due = INFINITY};
    call(&worker, source->open);
    answer(&worker, false);
    for (;;) {
        char order = await_order(&worker);
        if (order == ORDER_FOLLOW) {
            follow(&worker, request);
            continue;
        }
        if (order == ORDER_START)
            start(&worker);
        if (order == ORDER_STOP)
            stop(&worker);
        answer(&worker, order == ORDER_REPORT);
    }
}
