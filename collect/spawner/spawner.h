/*
 * The spawner starts, times and ends one command at a time. It is a small static program that keeps
 * no results, because a child's peak memory starts out as its parent's.
 */
#ifndef PB_SPAWNER_SPAWNER_H
#define PB_SPAWNER_SPAWNER_H

#include <sys/types.h>

#include "collect/spawner/protocol.h"

struct spawn {
    struct spawn_request request;
    const char *program;        /* without a slash, it is searched for */
    const char *folder, *input; /* NULL leaves them, and the process group, as they are */
    const char *preloads;       /* paths, parted by colons */
    char **words, **variables;
    struct spawn_reply reply;

    pid_t child;
    bool child_exited, trace_begun;
    int64_t started_ns, longest_unloaded_ns;
    int counters[EVENT_LIMIT];
};

/* Blocks the signals that the spawner waits for, and adopts orphans. Call it first. */
bool supervise_prepare(void);
/* Runs the command to its end and fills in the reply. False if the spawner was told to quit. */
bool supervise(struct spawn *spawn);
/* Collects what a hook left running, until that has gone or the spawner is told to quit. */
void supervise_leftovers(int32_t serial);

int64_t monotonic_ns(void);
/* False, with the reply filled in, if the command could not be started. */
bool start_command(struct spawn *spawn);

void events_open(struct spawn *spawn);
void events_read(struct spawn *spawn);

/* Looks at a traced thread that has stopped, and lets it go on. */
void trace_stop(struct spawn *spawn, pid_t thread, int status);

/* Runs one rank of a launcher's job, and returns the exit status. */
int rank_main(char **words);

#endif
