/*
 * What pb-collect and a spawner say to each other. Requests come through the spawner's standard
 * input and replies go through its standard output, since pipes are quicker than a socket. The
 * spawner first sends its process id, and then a reply to each request. For a server it sends a
 * byte before that, once it has tried to start it. Signals go through its guard.
 *
 * Its standard error is a socket for descriptors. Ahead of a request come two, for the command's
 * standard output and error.
 *
 * After a hook that left processes, pb-collect hands their output over to the guard: the read ends
 * of the two pipes and, if the output is to be shown, the place to show it.
 */
#ifndef PB_SPAWNER_PROTOCOL_H
#define PB_SPAWNER_PROTOCOL_H

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <unistd.h>

#include "collect/spawner/processes.h"

/* Queued with a request's serial number: end that command. */
#define SIGNAL_STOP SIGRTMIN
/* End everything and exit. The kernel sends it when pb-collect dies. */
#define SIGNAL_QUIT SIGHUP

/*
 * On a rank, `pb-spawner --rank REQUEST PRELOADS ITEM...` prints this and its reply in hexadecimal.
 */
#define RANK_MARK "\036pb-rank "

/*
 * An item's first character says what the rest is, and keeps launchers from taking it for one of
 * their own words. The variables come first, and overrule whatever the launcher has set.
 */
enum rank_item {
    RANK_SET = '=',
    RANK_UNSET = '%',
    RANK_OK_EXIT = '_', /* a code to hide from the launcher, which would end the other ranks */
    RANK_WORD = '+'
};

enum { EVENT_LIMIT = 48, PROGRAM_NAME_SIZE = 256 };

enum spawn_kind {
    SPAWN_TIMED,  /* over when the command exits; what it leaves is ended */
    SPAWN_HOOK,   /* what it leaves after success stays */
    SPAWN_SERVER, /* over when the command fails, or when its whole tree has gone */
};

struct event_request {
    uint64_t config, config1;
    uint32_t type;
    bool exclude_user, exclude_kernel;
};

/* Followed by texts that end in a NUL: program, folder, input, preloads, words, variables. */
struct spawn_request {
    int32_t serial;
    enum spawn_kind kind;
    uint32_t text_size, word_count, variable_count, event_count;
    bool traced; /* stop each process at its exit, to read its memory and its libraries */
    bool pinned;
    bool keeps_binding;    /* on a rank: of `cpus`, use only those that the launcher gave it */
    bool same_pipes;       /* as the last command had, so that none come ahead */
    double timeout, grace; /* seconds; a timeout of 0 is none */
    cpu_set_t cpus;
    struct event_request events[EVENT_LIMIT];
};

enum start_step {
    STEP_DONE,
    STEP_CLONE,
    STEP_FOLDER,
    STEP_INPUT,
    STEP_CPUS,
    STEP_TRACE,
    STEP_EXEC
};

/* As read() gives it. `enabled` is 0 for an event that could not be opened. */
struct event_count {
    uint64_t count, enabled, running;
};

struct usage {
    int64_t user_us, system_us, minor_faults, major_faults, voluntary_switches,
        involuntary_switches;
    int64_t peak_rss;
};

/* Waits for a CPU. All are 0 for a run that is too short and too busy to have had any. */
struct queueing {
    bool known;
    pid_t process;             /* the command */
    int64_t ended_ns;          /* when the clock was read */
    struct thread_times first; /* of the command's first thread, at its exit */
    int64_t early_ns;          /* no more of its wait than this came before the clock started */
    int64_t spawner_ns;        /* between the command's exit and the reading of the clock */
};

struct spawn_reply {
    enum start_step failed_step;
    int32_t failure; /* errno */
    int32_t status;  /* as wait() gives it */
    bool excused;    /* on a rank: that is one of the RANK_OK_EXIT codes */
    bool timed_out, stopped, left_behind;
    bool command_suspended, orphan_suspended, spawner_suspended; /* as by SIGSTOP */
    bool spawner_changed;   /* in what commands inherit, so it must be replaced */
    bool pipes_untouched;   /* so that they may serve again */
    bool signal_was_own;    /* the next came from the command itself */
    int32_t spawner_signal; /* one that was sent to the spawner, which ignored it; or 0 */
    int64_t start_us, wall_ns;
    struct usage usage;
    struct queueing queueing;

    /* If traced. Memory is that of the process with the highest peak, at its exit. */
    int64_t exit_peak, exit_rss, exit_rss_file;
    int64_t traced_ns,
        unloaded_ns;  /* CPU time of all processes, and of those that lacked a preload */
    int32_t wrappers; /* processes and programs beyond the first */
    char unloaded_program[PROGRAM_NAME_SIZE];

    struct event_count events[EVENT_LIMIT];
    cpu_set_t collector_cpus; /* that it had before the handover; none if it was not bound */
};

/* Reads so many bytes. False if the other side has gone. */
static inline bool protocol_receive(int pipe, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = read(pipe, (char *)bytes + done, size - done);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

#endif
