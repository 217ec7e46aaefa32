/* What a batch says of the runs that are to come. */
#ifndef PB_RUN_OUTLOOK_H
#define PB_RUN_OUTLOOK_H

#include "collect/run/state.h"

/* For --dry-run: each command as it would start, and the count. */
bool outlook_print_commands(struct state *state);
/* How many runs are to come, or that none is. */
void outlook_announce(const struct state *state);

#endif
