/*
 * Runs one batch of a campaign, from the first check to the closing summary:
 *
 *     requires, claim, setup, programs and builds, plan, warm-ups, rounds, teardown, summary
 *
 * docs/running.md describes it for users. Subcommands shape a batch through observers.
 */
#ifndef PB_RUN_RUNNER_H
#define PB_RUN_RUNNER_H

#include "collect/display/observer.h"
#include "collect/plan/lineups.h"
#include "collect/source/build.h"

struct runner_flags {
    /* Filled by runner_common_flags. */
    const char *store; /* "-" is standard output */
    bool dry_run, quiet, verbose, show_output, fail_fast, no_setup;

    /* Filled by runner_goal_flags. Only a batch of timed runs reads them. */
    int64_t more, max_runs;
    bool fresh, retry_failed, any_host;
    double precision, budget;
    const char *counted; /* a file from `pb-store tally`, whose runs count as done too */
    const char *made;    /* another, whose runs also count towards `more` */
};

/* Give both groups the offset of one struct runner_flags. */
extern const struct flag runner_common_flags[];
extern const struct flag runner_goal_flags[];

struct loudness runner_loudness(const struct runner_flags *flags);

struct rounds;

/* Takes the place of a number of runs, for a batch that makes pairs until it knows enough. */
struct steering {
    const struct lineups *lineups;
    bool duet;
    void *context;
    /* Plans the next runs; the batch is over if there are none. */
    bool (*plan)(void *context, struct rounds *rounds, struct error *error);
    /* After `teardown`, in place of the closing summary. Returns the exit status. */
    int (*conclude)(void *context, const struct rounds *rounds, struct error *error);
};

struct request {
    const struct invocation *invocation;
    const struct campaign *campaign;
    struct runner_flags flags;
    bool runs_given; /* by -n */
    /*
     * With any role but ROLE_TIMED, each point runs once whatever is stored, with no warm-up,
     * counters, monitors, parsing or closing table, and its run starts out without results.
     */
    enum role role;
    struct observers observers;
    bool elsewhere; /* other machines make the runs */
    bool is_set_up; /* by an earlier command, which has left `teardown` to this one */
    const struct steering *steering; /* may be NULL */
};

/* Refuses flags that contradict each other. */
bool request_check(const struct request *request, struct error *error);

/* The whole batch. Prints the campaign's warnings, and returns the subcommand's exit status. */
int runner_run(const struct request *request, struct error *error);

/* The same in steps, for a caller that has the runs made elsewhere. */
struct runner;

enum runner_ending {
    RUNNER_FINISHED,
    RUNNER_FAILED,
    RUNNER_DETACHED, /* runs are still being made, so there is no summary */
};

struct runner *runner_new(const struct request *request);
/* All that comes before the first run. */
bool runner_prepare(struct runner *runner, struct error *error);
/* Stores the batch, and returns what is missing; NULL on failure, also of a `setup`. */
const struct plan *runner_hand_over(struct runner *runner, struct error *error);
/* For when the runs have reached the store. */
bool runner_count_again(struct runner *runner, struct error *error);
/* For when runs may still be under way elsewhere. */
void runner_put_off_teardown(struct runner *runner);
/* Must follow runner_new, whatever failed. Returns the exit status. */
int runner_end(struct runner *runner, enum runner_ending ending, struct error *error);

#endif
