/* Where a history has stopped giving good values: runs that now fail, and series that ended. */
#ifndef PB_PAGE_HISTORY_OUTAGES_H
#define PB_PAGE_HISTORY_OUTAGES_H

#include "report/query/history/history.h"

struct run_counts {
    size_t ok, failed;
};

/* The points whose runs began to fail at one value of the key, and have not recovered. */
struct outage {
    size_t position;
    bool is_total;             /* no run has been good since */
    const struct group *first; /* one in which it began */
    struct strings points;     /* described */
    struct run_counts before, since;
};

struct outages {
    LIST_OF(struct outage); /* the total ones first, and then the newest */
    /* Those without a value at the newest position for another reason, longest silent last. */
    LIST(const struct history_track *) silent;
};

struct outages outages_find(const struct history *history);
/* "every run has failed since commit 3f9a1c2e55", or "35 of 50 runs have failed since …" */
const char *outage_news(const struct history *history, const struct outage *outage);
/* Whole sentences on how long it has lasted, and on how things were before. */
const char *outage_remarks(const struct history *history, const struct outage *outage);

#endif
