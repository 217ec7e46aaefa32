/* Which of several sides leads, and whether beyond the noise, by the verdicts of a comparison. */
#ifndef PB_QUERY_LEADS_H
#define PB_QUERY_LEADS_H

#include "report/query/contrast/contrast.h"

/* The sides of one point in one metric. */
struct race {
    const char *metric;
    struct groups sides;
    const struct group *leader; /* the result: the side that is `better` than each other, if any */
};

struct races {
    LIST_OF(struct race);
};

/* They are one family, so that identical sides seldom get a leader in any of them. */
bool races_judge(struct selection *selection, struct races *races, struct error *error);

/* How far the leader is ahead of another target, as a factor above 1. */
struct margin {
    const char *target;
    double factor, low, high; /* the ends of its interval may be NaN */
    bool is_clear;
};

/* The targets by their geometric means. */
struct ranking {
    const char *leader;    /* NULL if no two targets share a point */
    bool is_clear;         /* every other target's mean is `worse` */
    bool trails_by_median; /* some rival has the better median at every point */
    size_t points;
    size_t failed;          /* of the leader's runs at those points */
    const char *left_out;   /* or NULL */
    LIST_OF(struct margin); /* the nearest first */
};

/* It chooses the rivalry's baseline itself. */
bool ranking_find(struct selection *selection, struct rivalry rivalry, struct ranking *ranking,
                  struct error *error);

#endif
