/* Follows each point's metrics along a key such as `commit` or `date`, and finds their changes. */
#ifndef PB_QUERY_HISTORY_H
#define PB_QUERY_HISTORY_H

#include "report/query/query.h"
#include "report/stats/summary.h"

struct history_flags {
    const char *along;
    const char *order; /* a file of the key's values, oldest first, or NULL */
};

/* Fills a struct history_flags. */
extern const struct flag history_flag_table[];

struct history_step {
    const char *at;  /* the key's value */
    size_t position; /* of that value, in the history's `values` */
    const struct group *group;
    struct estimate median;
};

/* Steps that lie at one level. Each level after the first starts with a change. */
struct history_level {
    size_t first, count;
    double value; /* the median of its steps */
};

/* One point's metric. Steps without a value are left out. */
struct history_track {
    struct pairs keys; /* without the key followed */
    const struct meaning *meaning;
    struct {
        LIST_OF(struct history_step);
    } steps;
    struct {
        LIST_OF(struct history_level);
    } levels;
};

struct history {
    struct selection *selection;
    const char *along;
    struct strings values; /* of that key, oldest first */
    struct strings keys;   /* all that the tracks have, in order */
    struct {
        LIST_OF(struct history_track);
    } tracks;
    struct strings warnings; /* the selection's too */
};

/* Makes its own selection, and lives in the arena. */
struct history *history_find(struct arena *arena, struct store *store, const struct query *asked,
                             const struct history_flags *flags, struct error *error);

#endif
