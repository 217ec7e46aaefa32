#include "collect/process/spawner.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "collect/spawner/descriptors.h"
#include "collect/spawner/handover.h"
#include "collect/spawner/hex.h"
#include "store/lib/system/file.h"
#include "store/lib/system/path.h"

enum { TRIVIAL_RUN_NS = 1000 * 1000 };
enum { READ_END, WRITE_END };
enum { PIPE_SIZE = 1024 * 1024, READ_SIZE = 128 * 1024 };

/* A rank ends itself this long after the run's time is up, in case its launcher cannot. */
#define RANK_OVERTIME 5.0
/* Seconds; putting one read into the deferral takes a hundredth of this. */
#define STALL 0.005

static bool receive(const struct spawner *spawner, void *bytes, size_t size)
{
    return protocol_receive(spawner->guard.out.descriptor, bytes, size);
}

static void close_pipes(struct spawner *spawner)
{
    for (size_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        for (size_t end = READ_END; end <= WRITE_END; end++) {
            if (spawner->pipes[channel][end] >= 0)
                close(spawner->pipes[channel][end]);
            spawner->pipes[channel][end] = -1;
        }
    }
}

static bool open_pipes(struct spawner *spawner, enum spawn_kind kind, struct error *error)
{
    close_pipes(spawner);
    for (size_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        int *pipe = spawner->pipes[channel];
        if (pipe2(pipe, O_CLOEXEC) != 0 || fcntl(pipe[READ_END], F_SETFL, O_NONBLOCK) != 0)
            return error_system(error, "cannot make a pipe for a command's output");
        /* Where the system allows less, the usual size only means more wake-ups. */
        if (kind != SPAWN_HOOK)
            fcntl(pipe[READ_END], F_SETPIPE_SZ, PIPE_SIZE);
    }
    const int ends[] = {spawner->pipes[CHANNEL_OUT][WRITE_END],
                        spawner->pipes[CHANNEL_ERR][WRITE_END]};
    descriptors_send(spawner->socket, ends, COUNT_OF(ends));
    return true;
}

/*
 * Only new pipes are sure to have no writer left outside the tree, but they would add a tenth to
 * the cost of a command that does nothing.
 */
static bool may_keep_pipes(const struct spawner *spawner)
{
    const struct spawn_reply *last = &spawner->reply;
    bool was_silent = !spawner->captures[CHANNEL_OUT].seen && !spawner->captures[CHANNEL_ERR].seen;
    bool was_trivial = was_silent && last->wall_ns < TRIVIAL_RUN_NS && !last->left_behind;
    return was_trivial && last->pipes_untouched;
}

static void release(struct spawner *spawner)
{
    close_pipes(spawner);
    for (size_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        capture_release(&spawner->captures[channel]);
        strbuf_release(&spawner->ranks.held[channel]);
    }
    deferral_release(&spawner->deferral);
    strbuf_release(&spawner->message);
    free(spawner->guard.words.items);
    free(spawner);
}

static bool start_processes(struct spawner *spawner, struct error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_system(error, "cannot start the spawner");
    spawner->socket = ends[0];
    spawner->guard.err = (struct child_stream){.kind = STREAM_DESCRIPTOR, .descriptor = ends[1]};
    spawner->broken = !child_start(&spawner->guard, error);
    close(ends[1]);
    if (spawner->broken)
        return false;
    return receive(spawner, &spawner->pid, sizeof spawner->pid) ||
           error_set(error, "cannot start the spawner; check the limit on processes, `ulimit -u`");
}

struct spawner *spawner_open(const char *program, struct error *error)
{
    static const char *const no_variables[] = {NULL};
    struct spawner *spawner = memory_new(1, sizeof *spawner);
    *spawner = (struct spawner){
        .guard = {.environment = no_variables, .in.kind = STREAM_PIPE, .out.kind = STREAM_PIPE},
        .socket = -1,
        .broken = true};
    memset(spawner->pipes, -1, sizeof spawner->pipes);
    strings_add(NULL, &spawner->guard.words, program);
    if (start_processes(spawner, error))
        return spawner;
    spawner_close(spawner);
    return NULL;
}

int spawner_descriptor(const struct spawner *spawner, enum channel channel)
{
    return spawner->pipes[channel][READ_END];
}

static void add_text(struct strbuf *message, const char *text)
{
    strbuf_add_bytes(message, text, strlen(text) + 1);
}

static bool is_replaced(const char *inherited, const struct pairs *variables)
{
    for (size_t i = 0; i < variables->count; i++) {
        const char *name = variables->items[i].name;
        if (*inherited == *name && text_after(inherited, name) && inherited[strlen(name)] == '=')
            return true;
    }
    return false;
}

static uint32_t add_environment(struct strbuf *message, struct pairs variables, const char *cwd,
                                struct arena *arena)
{
    variables = pairs_copy(arena, &variables);
    if (!pairs_get(&variables, "PWD") && getenv("PWD"))
        pairs_set(arena, &variables, "PWD", cwd);
    uint32_t count = (uint32_t)variables.count;
    for (char **inherited = environ; *inherited; inherited++) {
        if (is_replaced(*inherited, &variables))
            continue;
        add_text(message, *inherited);
        count++;
    }
    for (size_t i = 0; i < variables.count; i++) {
        strbuf_format(message, "%s=", variables.items[i].name);
        add_text(message, variables.items[i].value);
    }
    return count;
}

/* Hands counting and tracing over to a spawner on each rank. */
static struct strings rank_words(const struct spawner *spawner, struct arena *arena,
                                 struct spawn_request *request, const char *preloads)
{
    struct strings words = {0};
    struct spawn_request own = *request;
    char *encoded = arena_new(arena, 2 * sizeof own + 1, 1);
    own.timeout += own.timeout > 0 ? RANK_OVERTIME : 0;
    own.grace /= 2;
    hex_encode(encoded, &own, sizeof own);
    strings_add(arena, &words, spawner->guard.words.items[0]);
    strings_add(arena, &words, "--rank");
    strings_add(arena, &words, encoded);
    strings_add(arena, &words, *preloads ? preloads : "-");
    request->event_count = 0;
    request->traced = false;
    return words;
}

static void write_request(struct spawner *spawner, struct arena *arena, const struct job *job,
                          struct spawn_request request)
{
    struct error checked_before;
    request.serial = ++spawner->serial;
    request.pinned = job->cpus && job_cpus(job, &request.cpus, &checked_before);
    request.keeps_binding = request.pinned && job->launcher && !job_overrules_binding(job);
    const char *preloads = strings_join(arena, &job->preloads, ":");
    struct strings on_each_rank =
        job->launcher ? rank_words(spawner, arena, &request, preloads) : (struct strings){0};
    struct strings words = job_words(arena, job, &on_each_rank);
    const char *program = words.items[0];
    spawner->program = job->launcher ? job->words.items[0] : program;
    if (*program != '/' && request.kind == SPAWN_TIMED)
        program = job_recall_program(arena, job, program);
    else if (*program != '/')
        program = job_find_program(arena, job, program);

    struct strbuf *message = &spawner->message;
    strbuf_set_length(message, 0);
    strbuf_add_bytes(message, &request, sizeof request);
    add_text(message, program ? program : path_join(arena, job->cwd, words.items[0]));
    add_text(message, job->cwd);
    add_text(message, job->input ? job->input : "/dev/null");
    add_text(message, preloads);
    for (; request.word_count < words.count; request.word_count++)
        add_text(message, words.items[request.word_count]);
    request.variable_count = add_environment(message, job_variables(arena, job), job->cwd, arena);
    request.text_size = (uint32_t)(message->length - sizeof request);
    memcpy(message->text, &request, sizeof request);
}

bool spawner_send(struct spawner *spawner, struct arena *arena, const struct job *job,
                  struct spawn_request request, const struct listening *listening,
                  struct error *error)
{
    request.same_pipes = may_keep_pipes(spawner);
    if (!request.same_pipes && !open_pipes(spawner, request.kind, error))
        return false;
    write_request(spawner, arena, job, request);
    spawner->listening = *listening;
    spawner->launched = job->launcher != NULL;
    if (spawner->launched)
        spawner->ranks = (struct ranks){0};
    for (size_t channel = 0; channel < CHANNEL_COUNT; channel++)
        capture_begin(&spawner->captures[channel], listening->keep);
    spawner->reply = (struct spawn_reply){0};
    spawner->held_up = 0;
    spawner->lost_output = 0;
    spawner->busy = true;
    if (request.kind == SPAWN_TIMED)
        handover_bind(spawner->pid);
    /* If the spawner has gone, the wait for its reply finds that out. */
    write_all(spawner->guard.in.descriptor, spawner->message.text, spawner->message.length);
    if (request.kind == SPAWN_SERVER)
        receive(spawner, &(char){0}, 1);
    return true;
}

static void deliver(void *context, enum channel channel, const char *bytes, size_t size)
{
    struct spawner *spawner = context;
    capture_add(&spawner->captures[channel], bytes, size);
    if (spawner->listening.hear)
        spawner->listening.hear(spawner->listening.context, channel, bytes, size);
}

void spawner_catch_up(struct spawner *spawner)
{
    if (!deferral_replay(&spawner->deferral, deliver, spawner))
        spawner->lost_output = errno;
}

static bool has_full_pipe(const struct spawner *spawner)
{
    struct pollfd ends[] = {{.fd = spawner->pipes[CHANNEL_OUT][WRITE_END], .events = POLLOUT},
                            {.fd = spawner->pipes[CHANNEL_ERR][WRITE_END], .events = POLLOUT}};
    return poll(ends, COUNT_OF(ends), 0) < CHANNEL_COUNT;
}

/* Returns whether that took more than the one copy which any output costs. */
static bool defer(struct spawner *spawner, enum channel channel, const char *bytes, size_t size)
{
    uint64_t ready = spawner->deferral.largest;
    if (deferral_add(&spawner->deferral, channel, bytes, size))
        return spawner->deferral.largest > ready;
    spawner_catch_up(spawner);
    deliver(spawner, channel, bytes, size);
    return true;
}

static void pass_on(void *context, enum channel channel, const char *bytes, size_t size)
{
    struct spawner *spawner = context;
    double began = clock_seconds();
    bool was_slow = spawner->listening.show;
    if (spawner->listening.show)
        write_all(STDERR_FILENO, bytes, size);
    if (spawner->listening.deferred)
        was_slow |= defer(spawner, channel, bytes, size);
    else
        deliver(spawner, channel, bytes, size);
    double took = clock_seconds() - began;
    was_slow |= spawner->listening.deferred && took > STALL;
    if (was_slow && has_full_pipe(spawner))
        spawner->held_up += took;
}

void spawner_drain(struct spawner *spawner, enum channel channel)
{
    static char bytes[READ_SIZE];
    /* No more than a pipeful, so that a command that never pauses cannot keep us here. */
    for (ssize_t got = READ_SIZE, total = 0; got == READ_SIZE && total <= PIPE_SIZE; total += got) {
        got = read(spawner_descriptor(spawner, channel), bytes, sizeof bytes);
        if (got > 0 && spawner->launched)
            ranks_sift(&spawner->ranks, channel, bytes, (size_t)got, pass_on, spawner);
        else if (got > 0)
            pass_on(spawner, channel, bytes, (size_t)got);
    }
}

static void await_guard(struct spawner *spawner)
{
    child_finish(&spawner->guard, &(struct error){""});
    spawner->broken = true;
}

void spawner_receive(struct spawner *spawner)
{
    const cpu_set_t *own_cpus = &spawner->reply.collector_cpus;
    if (!receive(spawner, &spawner->reply, sizeof spawner->reply))
        await_guard(spawner);
    else if (CPU_COUNT(own_cpus))
        sched_setaffinity(0, sizeof *own_cpus, own_cpus);
    if (spawner->launched)
        ranks_finish(&spawner->ranks, pass_on, spawner);
    spawner->busy = false;
}

void spawner_stop(struct spawner *spawner)
{
    if (!spawner->broken)
        sigqueue(spawner->guard.pid, SIGNAL_STOP, (union sigval){.sival_int = spawner->serial});
}

pid_t spawner_leave(struct spawner *spawner, bool shrink_pipes)
{
    const int ends[] = {spawner_descriptor(spawner, CHANNEL_OUT),
                        spawner_descriptor(spawner, CHANNEL_ERR), STDERR_FILENO};
    pid_t guard = spawner->guard.pid;
    for (size_t channel = 0; shrink_pipes && channel < CHANNEL_COUNT; channel++)
        fcntl(ends[channel], F_SETPIPE_SZ, 1);
    /* A guard that does not get them ends the processes. */
    descriptors_send(spawner->socket, ends, CHANNEL_COUNT + spawner->listening.show);
    close(spawner->socket);
    close(spawner->guard.in.descriptor);
    close(spawner->guard.out.descriptor);
    release(spawner);
    return guard;
}

static void end_processes(struct spawner *spawner)
{
    /* The guard may be waiting for descriptors. */
    if (spawner->socket >= 0)
        close(spawner->socket);
    spawner->socket = -1;
    if (spawner->broken)
        return;
    kill(spawner->guard.pid, SIGNAL_QUIT);
    kill(spawner->guard.pid, SIGCONT);
    await_guard(spawner);
}

bool spawner_renew(struct spawner *spawner, struct error *error)
{
    end_processes(spawner);
    spawner->reply.pipes_untouched = false;
    return start_processes(spawner, error);
}

void spawner_close(struct spawner *spawner)
{
    end_processes(spawner);
    release(spawner);
}
