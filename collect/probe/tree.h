/* What sets one run apart in a process tree that outlives it, such as a server's. */
#ifndef PB_PROBE_TREE_H
#define PB_PROBE_TREE_H

#include <stdbool.h>
#include <sys/types.h>

/* The CPU seconds of the root's descendants, living and dead. */
double tree_cpu_seconds(pid_t root);
/* Lets each descendant's VmHWM start anew from what it has now. False if one refuses. */
bool tree_reset_peaks(pid_t root);

#endif
