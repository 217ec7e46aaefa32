/* The state's server: at most one runs at a time. */
#ifndef PB_RUN_SERVER_H
#define PB_RUN_SERVER_H

#include "collect/run/state.h"

/*
 * Starts the trial's server unless it runs, waits until it is ready, and prepares it. False if the
 * supervisor fails.
 */
bool server_ensure(struct state *state, const struct trial *trial, struct failure *failure);
/* Why the server's figures would be of the wrong library, or NULL. */
const char *server_preload_fault(const struct server *server);
/* Around one run. The first gives the probe to sample meanwhile. */
struct memory_probe *server_begin_run(struct server *server, double interval);
/* Adds the server's figures to the trial's run, or fills in the failure if it has died. */
void server_end_run(struct state *state, struct trial *trial, struct failure *failure);
void server_stop(struct state *state);

#endif
