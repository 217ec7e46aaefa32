/* Untimed commands. Each call fails only if the supervisor does. */
#ifndef PB_RUN_HOOKS_H
#define PB_RUN_HOOKS_H

#include "collect/run/state.h"

/*
 * If the hook has a command, runs it. One that does not succeed fills in `failure`, from the arena.
 */
bool hook_run(struct state *state, struct arena *arena, const char *name, const struct hook *hook,
              const struct pairs *env, struct failure *failure);
/* The same for a hook that runs even after a signal. */
bool hook_close(struct state *state, struct arena *arena, enum hook_kind kind,
                const struct settings *settings, struct failure *failure);

/* Runs each distinct `setup`, or `teardown`, once. */
bool hooks_set_up(struct state *state);
bool hooks_tear_down(struct state *state);
/* NULL unless the point's `setup` failed. */
const struct failure *hooks_setup_failure(const struct state *state, size_t point);

/* `before_target`, and `after_target` if a stage is open. */
bool stage_open(struct state *state, size_t point, int32_t round);
bool stage_close(struct state *state);

/* Prints a failure's reason, its command and the end of its standard error. */
void failure_print(const char *subject, const struct failure *failure);

#endif
