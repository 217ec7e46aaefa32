/* Sorts perf stat's counts, in whichever form they were printed, into runs. */
#ifndef PB_PERF_COUNTS_H
#define PB_PERF_COUNTS_H

#include "collect/parse/reading/reading.h"

struct count {
    const char *event, *unit, *place, *cgroup;
    double value, runtime, share, variation, time; /* NaN where absent */
    const char *death; /* the line that says which signal ended the command */
};

struct perf {
    struct names counted; /* each event with its place, in this run or interval */
    LIST(size_t) times_counted;
    LIST(struct count) streak; /* of one event, while it is open whether each is a run */
    double time;
    bool is_announced; /* a line has said where this run begins, so the next will say so too */
    size_t samples;
    const char *death; /* for the next count */

    /* Of the form that is being read. */
    struct pairs members; /* of a JSON object */
    bool is_plain;
};

/* A count with every number absent. */
struct count count_blank(void);
bool perf_add_count(struct reading *reading, struct count count, struct error *error);
/* Hands over the current run. */
bool perf_end_run(struct reading *reading, struct error *error);
void perf_release(struct reading *reading);

#endif
