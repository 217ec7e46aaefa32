/*
 * A long-lived command, such as a server. Its output is drained during every call to its
 * supervisor. It may detach itself: it counts as running while any process of its tree does, unless
 * the command that was started has failed.
 */
#ifndef PB_RUN_BACKGROUND_H
#define PB_RUN_BACKGROUND_H

#include "collect/run/supervisor.h"

struct background;

/*
 * Returns NULL only if the supervisor fails; a command that cannot start is just not running. The
 * job's timeout is ignored. The job and the listener's context must last until background_stop.
 */
struct background *background_start(struct supervisor *supervisor, const struct job *job,
                                    const struct listening *listening, struct error *error);
bool background_is_running(struct background *background);
/* Once it is ready: why its runs are invalid, or NULL if it has loaded the job's preloads. */
const char *background_preload_fault(struct background *background, struct arena *arena);

/* Around one run: sets server_peak_rss and server_cpu_time for the time between the two calls. */
void background_begin_run(struct background *background);
void background_end_run(struct background *background, struct arena *arena,
                        struct results *results);

/*
 * TERM for its tree, and KILL after `grace` seconds. Call it also for one that has died, to learn
 * why from the outcome. The background is gone afterwards.
 */
void background_stop(struct background *background, double grace, struct arena *arena,
                     struct outcome *outcome);

#endif
