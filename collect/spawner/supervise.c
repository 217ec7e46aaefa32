/* Waits for a command and its whole tree, and ends them when their time is up. */
#include <errno.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/probe/processes.h"
#include "collect/spawner/spawner.h"

#define SECOND INT64_C(1000000000)
#define NEVER INT64_MAX
/* Between TERM and KILL for what a command leaves behind, and once pb-collect has gone. */
#define SHORT_GRACE (SECOND / 5)
#define KILL_PAUSE (SECOND / 200)
/* A process in uninterruptible sleep, or of another user, may never go. */
#define KILL_PATIENCE (30 * SECOND)

static sigset_t awaited;
static bool quitting;

bool supervise_prepare(void)
{
    const int numbers[] = {SIGCHLD, SIGNAL_STOP, SIGNAL_QUIT, SIGTERM, SIGINT};
    sigemptyset(&awaited);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaddset(&awaited, numbers[i]);
    return signal(SIGCHLD, SIG_DFL) != SIG_ERR && sigprocmask(SIG_BLOCK, &awaited, NULL) == 0 &&
           prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
}

/* Collects what has exited. False once there are no children. */
static bool reap(struct spawn *spawn, int64_t now)
{
    for (;;) {
        int status;
        struct rusage usage;
        pid_t child = wait4(-1, &status, WNOHANG | __WALL, &usage);
        if (child <= 0)
            return child == 0;
        if (WIFSTOPPED(status)) {
            trace_stop(spawn, child, status);
            now = monotonic_ns();
            continue;
        }
        if (usage.ru_maxrss * INT64_C(1024) > spawn->reply.usage.peak_rss)
            spawn->reply.usage.peak_rss = usage.ru_maxrss * INT64_C(1024);
        if (child == spawn->child && !spawn->child_exited) {
            spawn->child_exited = true;
            spawn->reply.status = status;
            spawn->reply.wall_ns = now - spawn->started_ns;
        }
    }
}

/* False if the deadline came first. */
static bool await_signal(struct spawn *spawn, int64_t deadline)
{
    int64_t left = deadline == NEVER ? 0 : deadline - monotonic_ns();
    siginfo_t facts;
    if (left < 0)
        return false;
    int number =
        sigtimedwait(&awaited, &facts,
                     deadline == NEVER ? NULL : &(struct timespec){left / SECOND, left % SECOND});
    quitting |= number == SIGNAL_QUIT;
    spawn->reply.stopped |=
        number == SIGNAL_QUIT || number == SIGTERM || number == SIGINT ||
        (number == SIGNAL_STOP && facts.si_value.sival_int == spawn->request.serial);
    return number >= 0 || errno != EAGAIN;
}

static void send_signal(pid_t process, void *number)
{
    kill(process, *(int *)number);
    if (*(int *)number == SIGTERM)
        kill(process, SIGCONT);
}

static void end_tree(struct spawn *spawn, int64_t grace)
{
    int64_t begun = monotonic_ns();
    /* The group catches what is forked, or orphaned, during the walk. */
    if (spawn->folder && !spawn->child_exited)
        kill(-spawn->child, SIGTERM);
    process_tree_walk(getpid(), send_signal, &(int){SIGTERM});
    bool alive;
    while ((alive = reap(spawn, monotonic_ns())) &&
           await_signal(spawn, begun + (quitting && grace > SHORT_GRACE ? SHORT_GRACE : grace))) {
    }
    for (begun = monotonic_ns(); alive && monotonic_ns() - begun < KILL_PATIENCE;
         alive = reap(spawn, monotonic_ns())) {
        process_tree_walk(getpid(), send_signal, &(int){SIGKILL});
        await_signal(spawn, monotonic_ns() + KILL_PAUSE);
    }
}

static bool is_over(const struct spawn *spawn, bool alive)
{
    return !alive || (spawn->child_exited &&
                      (spawn->request.kind != SPAWN_SERVER || spawn->reply.status != 0));
}

static void await_end(struct spawn *spawn)
{
    struct spawn_reply *reply = &spawn->reply;
    double timeout = spawn->request.timeout;
    int64_t deadline =
        timeout > 0 && timeout < 1e9 ? spawn->started_ns + (int64_t)(timeout * 1e9) : NEVER;
    bool alive, in_time;
    do {
        in_time = await_signal(spawn, deadline);
        alive = reap(spawn, monotonic_ns());
    } while (!is_over(spawn, alive) && in_time && !reply->stopped);
    bool over = is_over(spawn, alive);
    reply->timed_out = !over && !reply->stopped;
    reply->stopped = reply->stopped && !over;
    reply->left_behind = over && alive;
    bool stays = spawn->request.kind == SPAWN_HOOK && over && reply->status == 0 && !quitting;
    if (alive && !stays) {
        bool stopped = reply->stopped;
        end_tree(spawn, over ? SHORT_GRACE : (int64_t)(spawn->request.grace * 1e9));
        reply->stopped = stopped;
    }
}

static int64_t microseconds(struct timeval time)
{
    return time.tv_sec * INT64_C(1000000) + time.tv_usec;
}

/* The kernel's totals are of all our commands, so each gets what has been added since the last. */
static void take_usage(struct usage *usage)
{
    static struct rusage before;
    struct rusage now;
    getrusage(RUSAGE_CHILDREN, &now);
    usage->user_us = microseconds(now.ru_utime) - microseconds(before.ru_utime);
    usage->system_us = microseconds(now.ru_stime) - microseconds(before.ru_stime);
    usage->minor_faults = now.ru_minflt - before.ru_minflt;
    usage->major_faults = now.ru_majflt - before.ru_majflt;
    usage->voluntary_switches = now.ru_nvcsw - before.ru_nvcsw;
    usage->involuntary_switches = now.ru_nivcsw - before.ru_nivcsw;
    before = now;
}

bool supervise(struct spawn *spawn)
{
    spawn->reply = (struct spawn_reply){0};
    spawn->child_exited = spawn->trace_begun = false;
    spawn->longest_unloaded_ns = -1;
    events_open(spawn);
    if (start_command(spawn))
        await_end(spawn);
    else if (spawn->child > 0)
        waitpid(spawn->child, NULL, 0);
    events_read(spawn);
    take_usage(&spawn->reply.usage);
    return !quitting;
}

void supervise_leftovers(int32_t serial)
{
    enum { GRACE_SECONDS = 5 };
    struct spawn none = {.request.serial = serial, .child_exited = true};
    while (reap(&none, 0) && !none.reply.stopped)
        await_signal(&none, NEVER);
    end_tree(&none, GRACE_SECONDS * SECOND);
}
