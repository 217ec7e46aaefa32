/* What can make a comparison of two groups unfair, whichever report sets them side by side. */
#ifndef PB_QUERY_SIDES_H
#define PB_QUERY_SIDES_H

#include "report/query/selection/selection.h"

/* Zeroed, it has met no doubt. */
struct side_doubts {
    const char *machines;
    bool not_interleaved;
};

void sides_examine(struct arena *arena, const struct group *one, const struct group *other,
                   struct side_doubts *doubts);
void sides_warn(struct selection *selection, const struct side_doubts *doubts);
/* Both steps, for all groups that differ only in this key, if it is the target or a label. */
void sides_warn_along(struct selection *selection, const char *key);

#endif
