/* Follows each point's metrics along a key such as `commit` or `date`, and finds their changes. */
#ifndef PB_QUERY_HISTORY_H
#define PB_QUERY_HISTORY_H

#include "report/query/contrast/contrast.h"
#include "report/stats/changes.h"

struct history_step {
    const char *at;  /* the key's value */
    size_t position; /* of that value, in the history's `values` */
    const struct group *group;
    const struct sample *sample;
    struct estimate
        value; /* the median; with a reference, the ratio to that in the metric's unit */
    bool has_new_reference; /* which nothing links to the earlier one */
};

/* What has become of a change for the worse, or of one in a metric without a direction. */
enum change_state { STATE_NONE, STATE_STANDS, STATE_MENDED, STATE_ACCEPTED, STATE_IGNORED };

struct history_change {
    enum change_kind kind;
    const struct history_step *previous, *first, *last; /* see struct change */
    double before, after;
    enum verdict verdict; /* better, worse or changed */
    enum change_state state;
    const struct history_step *mended; /* the first that is good again, or NULL */
    const char *excuse;                /* why it is accepted, or NULL */
    const char *coincidence;           /* what else changed there, such as the kernel; or NULL */
};

/* One point's metric. Steps without a value are left out. */
struct history_track {
    struct pairs keys; /* without the key followed */
    const struct meaning *meaning;
    struct {
        LIST_OF(struct history_step);
    } steps;
    struct {
        LIST_OF(struct history_change);
    } changes;
    struct allowance allowance;
    double level;        /* the median of its values */
    double noise;        /* the median share by which neighbours differ */
    double oldest_ratio; /* to the reference, if it follows one */
    bool follows_reference, has_two_modes;
};

/* A point whose runs all failed at the newest value where it ran. */
struct history_failure {
    struct pairs keys;
    const char *at;
};

/* The first-parent line of the measured commits, oldest first, with those between them. */
struct lineage {
    LIST_OF(const struct commit *);
    size_t *places;  /* of each of the history's values; NAME_ABSENT for one that is not in it */
    const char *url; /* with {commit} in it, or NULL */
    const char *unmeasured; /* the newest commit that was asked for, if it has no runs; or NULL */
};

struct history {
    struct selection *selection;
    const char *along;
    struct strings values;  /* of that key, oldest first */
    struct strings keys;    /* all that the tracks have, in order */
    struct lineage lineage; /* empty unless the store describes the values as commits */
    struct {
        LIST_OF(struct history_track);
    } tracks;
    struct {
        LIST_OF(struct history_failure);
    } failures;
    size_t too_short; /* tracks with too few values to show a change */
};

/* Returns its selection, or NULL on failure. */
struct selection *history_find(struct query query, struct history *history);

/* Its later level over its earlier one, or NaN unless the earlier is above zero. */
double history_change_ratio(const struct history_change *change);
/* What else than the program is new at a step after the first, such as the machine; or NULL. */
const char *history_new_conditions(const struct history_track *track,
                                   const struct history_step *step);
/* A key's values in the order of their commits. Those on other branches follow. */
struct strings commits_in_order(const struct selection *selection, const struct key *key);
/* The last step that may have brought the change. */
const struct history_step *history_last_suspect(const struct history_change *change);
/* NULL if the store does not describe it. */
const struct commit *history_commit(const struct history *history, size_t position);
/* The values that may have brought the change, oldest first, with commits that were not measured.
 */
struct strings history_suspects(const struct history *history, const struct history_change *change);
/* The exit status of --gate. */
int history_gate(const struct history *history);

#endif
