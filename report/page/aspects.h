/* What a comparison is summed up by: speed and memory, or else each metric that was asked for. */
#ifndef PB_PAGE_ASPECTS_H
#define PB_PAGE_ASPECTS_H

#include "report/query/contrast/contrast.h"

enum aspect_kind { ASPECT_SPEED, ASPECT_MEMORY, ASPECT_OTHER };

struct aspect {
    enum aspect_kind kind;
    const char *metric; /* may be `primary` or `memory` */
    const char *noun;   /* "speed" */
    /* Its means are speed-ups, but it is told as the cost that it is: half the size is 0.5. */
    bool is_told_as_cost;
    struct contrast_list lines;
    struct contrasts means; /* one for each candidate */
};

struct aspects {
    LIST_OF(struct aspect);
    struct contrast_list other_lines; /* that are in none of them */
};

struct aspects aspects_find(const struct contrasts *contrasts);
/* The candidates' means, one for each value of the keys. */
struct contrasts aspect_means(const struct contrasts *contrasts, const struct aspect *aspect,
                              const struct strings *keys);
/* A mean's ratio, or a line's in that mean, as a ratio of what the aspect's noun names. */
struct estimate aspect_mean_ratio(const struct aspect *aspect, const struct overall *mean);
struct estimate aspect_line_ratio(const struct aspect *aspect, const struct overall *mean,
                                  const struct contrast *line);
/* "jemalloc", or "commit 3f9a1c2e55" for a value of another key than the target. */
const char *side_name(const struct contrasts *contrasts, const char *value);

#endif
