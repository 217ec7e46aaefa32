/* Warms up the points that lack runs, and makes those runs in shuffled rounds. */
#ifndef PB_RUN_ROUNDS_H
#define PB_RUN_ROUNDS_H

#include "collect/run/state.h"

bool rounds_run(struct state *state);

#endif
