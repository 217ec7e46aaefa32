/* A history's changes, gathered by the value at which they show, and told in words. */
#ifndef PB_PAGE_HISTORY_ALERTS_H
#define PB_PAGE_HISTORY_ALERTS_H

#include "report/view/history.h"

/* In the order in which a reader wants them. */
enum alert_kind {
    ALERT_STANDING,
    ALERT_UNDIRECTED,
    ALERT_ACCEPTED,
    ALERT_MENDED,
    ALERT_GAIN,
    ALERT_OTHER
};

/* The changes of one kind at one value of the key, the largest first. */
struct alert {
    size_t position;
    struct listed_changes changes;
};

struct alerts {
    LIST_OF(struct alert); /* the one with the largest change first */
    size_t change_count;
};

enum alert_kind alert_kind_of(const struct history_change *change);
struct alerts alerts_of_kind(const struct history *history, enum alert_kind kind);

/* "parse gcc size=4096" */
const char *alert_subject(const struct history *history, struct listed_change listed);
/* "wall time rose by 8.1%" */
const char *alert_movement(const struct history *history, struct listed_change listed);
/* "from 1.00 s to 1.08 s" */
const char *alert_levels(const struct history *history, struct listed_change listed);
/* "commit 3f9a1c2e55" */
const char *alert_place(const struct history *history, size_t position);
/* "11 commits", or "11 values" of another key. */
const char *alert_span(const struct history *history, size_t count);
/* Whether it came at one value, which can thus be blamed. */
bool alert_is_placed(const struct history *history, const struct history_change *change);
/* "at commit 3f9a1c2e55", or else the stretch in which it came. */
const char *alert_when(const struct history *history, const struct history_change *change);
size_t track_newest_position(const struct history_track *track);
/* Whole sentences on what else is known about it, such as when it was mended. May be empty. */
const char *alert_remarks(const struct history *history, struct listed_change listed);

#endif
