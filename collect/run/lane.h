/* One spawner, and the output of the command that it runs. */
#ifndef PB_RUN_LANE_H
#define PB_RUN_LANE_H

#include "collect/run/job.h"
#include "collect/run/ranks.h"
#include "store/lib/base/child.h"

struct lane {
    struct child spawner;
    int socket;
    int32_t serial;
    bool busy;    /* a reply is awaited */
    bool lingers; /* its hook is over, but left processes running */
    bool broken;  /* the spawner has gone */
    struct listening listening;
    struct capture captures[CHANNEL_COUNT];
    bool launched;
    struct ranks ranks;
    struct spawn_reply reply;
    const char *program; /* of the last job, for messages; in its caller's arena */
};

/* NULL on failure. */
struct lane *lane_open(const char *spawner, struct error *error);
/* Fills in the rest of the request, and sends it. */
void lane_send(struct lane *lane, struct arena *arena, const struct job *job,
               struct spawn_request request, const struct listening *listening);
int lane_descriptor(const struct lane *lane, enum channel channel);
/* Reads what the channel has now. */
void lane_drain(struct lane *lane, enum channel channel);
/* For when the socket is readable: takes the reply, or notes that the spawner has gone. */
void lane_receive(struct lane *lane);
/* Asks for the end of what runs: TERM, and KILL after the request's grace. */
void lane_stop(struct lane *lane);
/* Waits for the spawner. One that is busy ends its command at once. */
void lane_close(struct lane *lane);

#endif
