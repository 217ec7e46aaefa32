/*
 * The process that reads one source. It answers each order with a run record, whose reason says
 * what went wrong.
 */
#ifndef PB_MONITORS_WORKER_H
#define PB_MONITORS_WORKER_H

#include "collect/probe/monitors/source.h"

/* ORDER_FOLLOW comes with a struct following, and gets no answer. */
enum order { ORDER_FOLLOW = 'f', ORDER_START = 's', ORDER_STOP = 'e', ORDER_REPORT = 'r' };

/* The request's new `root`. Its `visible_gpus` come next, with their NUL, unless they are NULL. */
struct following {
    pid_t root;
    uint32_t visible_size;
};

/* Answers once more at its start, for the opening of the source. */
_Noreturn void worker_main(const struct source *source, struct monitor_request *request,
                           int socket);

#endif
