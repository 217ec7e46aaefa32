/* How a command ended, and what it used. */
#ifndef PB_PROCESS_OUTCOME_H
#define PB_PROCESS_OUTCOME_H

#include "collect/probe/counters.h"
#include "collect/probe/memory.h"
#include "collect/probe/waiting.h"
#include "collect/process/spawner.h"

/* Its text and lists live in the caller's arena. */
struct outcome {
    struct run run;       /* status, reason, start, exit code, signal, output, notes and results */
    bool interrupted;     /* cut short by Ctrl-C or TERM: no observation */
    bool lost_ranks;      /* not all ran to their own end, so no exit code makes it a success */
    const char *err_tail; /* the last lines of standard error, also where it is not kept; or "" */

    /* What makes the run no observation of the command, each as a clause for a message; or NULL. */
    const char *suspension;    /* it, we or the machine stood still */
    const char *spawner_fault; /* its parent was stopped or killed */
    bool child_suspended;      /* another process of its tree, or of its server, was stopped */
    bool spawner_signalled;    /* by another than the command, as when a scheduler ends the job */

    /* If it was traced. */
    bool untraceable;          /* the system allows no tracing, so nothing ran */
    const char *preload_fault; /* why its figures would be of the wrong library, or NULL */
    bool is_direct;            /* no wrapper took part, so other arguments would load the same */
};

/* The name of the note on a run that left processes behind. */
#define LEFT_BEHIND_NOTE "left_behind"
/* On a run during which the command's parent got a signal, and ignored it. */
#define PARENT_SIGNAL_NOTE "parent_signal"
/* On a run of a benchmark that stops processes as part of its work. */
#define STOPPED_PROCESSES_NOTE "stopped_processes"
/* On a run that had to wait for us to take its output. */
#define HELD_UP_NOTE "held_up"

/* From a spawner whose reply has come. */
void outcome_read(struct outcome *outcome, const struct spawner *spawner, const struct job *job,
                  struct arena *arena);
/* Adds what was kept of the output, once none is deferred any more. */
void outcome_read_output(struct outcome *outcome, struct spawner *spawner, struct arena *arena);
/* Notes the seconds for which we held the command or its server up, if they matter to its time. */
void outcome_note_held_up(struct outcome *outcome, double seconds, struct arena *arena);
/* Adds the figures of a timed run. */
void outcome_measure(struct outcome *outcome, const struct spawner *spawner, const struct job *job,
                     const struct memory_probe *memory, struct waiting_probe *waiting,
                     const struct counters *counters, struct arena *arena);

#endif
