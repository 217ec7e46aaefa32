/*
 * Starts, watches and ends every command of a campaign. Each runs below a spawner, which ends the
 * command's whole tree when told to, at its time limit, or when this process dies.
 *
 * A call fails only if the supervisor itself does. What befalls a command, including that it
 * cannot be started, is in its outcome. Use a supervisor from one thread.
 */
#ifndef PB_RUN_SUPERVISOR_H
#define PB_RUN_SUPERVISOR_H

#include <sys/types.h>

#include "collect/run/capture.h"
#include "collect/run/job.h"
#include "store/lib/record/record.h"

struct supervisor;
struct counters;

/* How to measure a job. Zeroed, it samples memory as usual and counts no events. */
struct measuring {
    struct counters *counters; /* from counters_choose, or NULL */
    double interval;           /* seconds between samples of memory; 0 is the default */
    bool pss;                  /* also sample the tree's proportional set size */
    bool stop_at_exit;         /* read each process's memory from a stop at its exit */
    /*
     * Trace every program in the tree to see that it loads the job's preloads. That disturbs the
     * figures, so it is for a warm-up or an extra run that is not stored.
     */
    bool prove_preloads;
};

/* How a command ended. Its text and lists live in the caller's arena. */
struct outcome {
    enum status status; /* ok (exit code 0), failed or timeout */
    const char *reason; /* "exit code 3", "killed by SIGSEGV", "cannot start ..."; NULL if ok */
    int32_t exit_code, signal; /* or NUMBER_UNKNOWN */
    bool interrupted;          /* cut short by Ctrl-C or TERM: no observation */
    int64_t start;
    struct output out, err;
    const char *err_tail; /* the last lines of standard error, also where it is not kept; or "" */
    struct pairs notes;
    struct results results;
    /* With prove_preloads: why the point's runs are invalid, or NULL if the preloads are loaded. */
    const char *preload_fault;
    /* With prove_preloads: no wrapper took part, so other arguments would prove the same. */
    bool preloads_are_direct;
};

/* Returns NULL on failure. */
struct supervisor *supervisor_open(struct error *error);
/* Ends every process that is left, such as the daemons of hooks, and waits for them. Takes NULL. */
void supervisor_close(struct supervisor *supervisor);

/* One timed run. No process of it is left afterwards. */
bool supervisor_measure(struct supervisor *supervisor, struct arena *arena, const struct job *job,
                        const struct measuring *measuring, const struct listening *listening,
                        struct outcome *outcome, struct error *error);

/*
 * An untimed command, such as a hook. If it succeeds, what it leaves running stays until
 * supervisor_close. One that starts after an interrupt, as closing hooks do, heeds only the next.
 */
bool supervisor_run(struct supervisor *supervisor, struct arena *arena, const struct job *job,
                    const struct listening *listening, struct outcome *outcome,
                    struct error *error);

/* Drains the output of what runs in the background, until some arrives or the time is up. */
void supervisor_wait(struct supervisor *supervisor, double seconds);

/*
 * The process whose descendants are the timed command's processes, and no others: see
 * process_tree_list. It stays the same until the supervisor is closed.
 */
pid_t supervisor_timed_root(const struct supervisor *supervisor);

/* Copies what a run's record takes from an outcome: status, reason, start, output and results. */
void outcome_fill_run(const struct outcome *outcome, struct run *run);

#endif
