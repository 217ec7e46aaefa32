/* What a batch says before and after its runs. */
#ifndef PB_RUN_CLOSING_H
#define PB_RUN_CLOSING_H

#include "collect/run/state.h"

/* For --dry-run: each command as it would start, and the count. */
bool closing_print_commands(struct state *state);
/* How many runs are to come, or that none is. */
void closing_announce(const struct state *state);
/* The table of what was measured, and the failed points. Returns the exit status. */
int closing_report(struct state *state);

#endif
