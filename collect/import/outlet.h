/*
 * Where an import's records go. pb-store takes them in while the files are still being read, and
 * commits only once it is told that they are complete.
 */
#ifndef PB_IMPORT_OUTLET_H
#define PB_IMPORT_OUTLET_H

#include <pthread.h>

#include "collect/client/call.h"

/* Set the first two, and zero the rest. Add records to `lines`. */
struct outlet {
    const char *store; /* "-" is standard output */
    bool quiet;
    struct strbuf lines;

    /* Private. */
    bool is_open;
    int sink, source, confirmation;
    pthread_t thread;
    struct call call;
    int status;
    struct error failure;
};

/* Passes the lines on, if there are many. */
bool outlet_flow(struct outlet *outlet, struct error *error);
/* Takes back all that was added. The outlet can then be used anew. */
void outlet_abandon(struct outlet *outlet);
bool outlet_commit(struct outlet *outlet, struct error *error);
void outlet_release(struct outlet *outlet);

#endif
