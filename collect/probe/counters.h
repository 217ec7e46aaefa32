/* Performance counters, by perf's names. The spawner opens and reads them around each run. */
#ifndef PB_PROBE_COUNTERS_H
#define PB_PROBE_COUNTERS_H

#include "collect/spawner/protocol.h"
#include "store/lib/record/record.h"

/* One event. On a hybrid CPU it is the sum of several parts, one for each kind of core. */
struct counted {
    const char *metric;  /* such as "cycles:u" */
    size_t first, parts; /* its places among the spawner's `events` */
    bool is_partial;     /* some kind of core does not count it */
};

/* The events that can be counted here. */
struct counters {
    size_t count;
    struct event_request events[EVENT_LIMIT];
    LIST(struct counted) counted;
};

/* Checks only that each name is an event's, or `detailed`. */
bool counters_check_names(const struct strings *names, struct error *error);
/* Tries each of the checked names. Those that cannot be counted are left out, with one warning. */
struct counters *counters_choose(struct arena *arena, const struct strings *names);
/* Adds the counts, and a note for each that was scaled. */
void counters_report(const struct counters *counters, const struct event_count *counts,
                     struct arena *arena, struct results *results, struct pairs *notes);

#endif
