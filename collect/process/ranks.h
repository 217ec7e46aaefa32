/* Picks the ranks' reports out of a launcher's output, and adds them up. */
#ifndef PB_PROCESS_RANKS_H
#define PB_PROCESS_RANKS_H

#include "collect/process/capture.h"
#include "collect/spawner/protocol.h"

/* A zeroed one is ready. */
struct ranks {
    size_t count;
    /* Times are sums, but wall time is the longest and peak memory the largest. */
    struct spawn_reply total;
    int64_t peak_sum;
    int excused_status; /* of the first rank that ended with a code of `ok_exit`, or 0 */
    bool saw_command_stop;
    struct strbuf held[CHANNEL_COUNT]; /* what may yet turn out to be a report */
};

typedef void pass_bytes(void *context, enum channel channel, const char *bytes, size_t size);

/* Passes on all but the reports. */
void ranks_sift(struct ranks *ranks, enum channel channel, const char *bytes, size_t size,
                pass_bytes *pass, void *context);
/* Passes on what was held back. */
void ranks_finish(struct ranks *ranks, pass_bytes *pass, void *context);

#endif
