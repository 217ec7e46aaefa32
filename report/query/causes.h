/* The selected runs that failed, sorted by what went wrong. */
#ifndef PB_QUERY_CAUSES_H
#define PB_QUERY_CAUSES_H

#include "report/query/selection/selection.h"

/* The runs of one point that ended for one reason, and with like last words. */
struct cause {
    struct pairs keys; /* without the key that is followed */
    const char *reason;
    const char *last_words; /* the newest run's last line on standard error, or NULL */
    uint32_t newest_run;
    size_t runs, all_runs; /* its own, and those of its point with any status but skipped */
    LIST(const struct group *) groups; /* in which it occurs */
};

struct causes {
    LIST_OF(struct cause); /* in the order of their points */
    size_t failed;         /* runs */
    size_t distinct;       /* the causes, if one that several points have counts once */
    LIST(const struct group *)
    points;               /* the groups of runs, also where only their rows are selected */
    const char **reasons; /* private: by the order of a group */
};

/*
 * The selection has kept its runs. Points that differ only in the key `along` count as one; it may
 * be NULL.
 */
bool causes_find(const struct selection *selection, const char *along, struct causes *causes,
                 struct error *error);
/* Why runs of one of its points failed, as in "aborted; timed out". NULL if none did. */
const char *causes_of_point(const struct causes *causes, const struct group *point);

#endif
