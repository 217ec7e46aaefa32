/* The processes of a run, from /proc. */
#ifndef PB_PROBE_PROCESSES_H
#define PB_PROBE_PROCESSES_H

#include <sys/types.h>

#include "store/lib/base/memory.h"

/* On the heap: the owner frees `items`. */
struct process_ids {
    LIST_OF(pid_t);
};

/* Replaces the list by the descendants of `root`, parents first. Safe on any thread. */
void process_tree_list(pid_t root, struct process_ids *ids);

#endif
