/* The one call that opens a counter, for the spawner and for trying events beforehand. */
#ifndef PB_SPAWNER_PERF_EVENT_H
#define PB_SPAWNER_PERF_EVENT_H

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "collect/spawner/protocol.h"

/* It counts nothing of this process, and all of each child from its exec on. -1 with errno set. */
static inline int perf_event_open_for_children(const struct event_request *event)
{
    struct perf_event_attr attributes = {
        .type = event->type,
        .size = sizeof attributes,
        .config = event->config,
        .config1 = event->config1,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = 1,
        .inherit = 1,
        .enable_on_exec = 1,
        .exclude_user = event->exclude_user,
        .exclude_kernel = event->exclude_kernel,
        .exclude_hv = event->exclude_user || event->exclude_kernel,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

#endif
