/* Fills the samples of groups from the columns of a scan. */
#ifndef PB_QUERY_SAMPLES_H
#define PB_QUERY_SAMPLES_H

#include "report/query/selection/gathering.h"

/* A group, with what is needed only to fill it. */
struct filling {
    struct group group;
    struct pool *pool; /* NULL for rows */
    size_t column;     /* the one being read, from 1, and its sample */
    struct sample *sample;
    uint32_t next_sample; /* where the next column's is likely to be */
    uint32_t expected_runs;
};

/* Set `gathering`, and zero the rest. */
struct sampling {
    struct gathering *gathering;
    bool failed; /* pooled benchmarks disagree, as the gathering's error says */
    size_t column;
    struct names later_samples; /* a group and a metric, beyond the group's FEW_SAMPLES */
    struct {
        LIST_OF(size_t);
    } later_places;
    struct {
        LIST_OF(struct repeat);
    } repeats;
};

/* `owners` has the group of each run, or row, whose values count. */
void samples_fill(struct sampling *sampling, const struct block *block,
                  const struct block_column *column, struct filling *const *owners, bool of_rows);
void sampling_release(struct sampling *sampling);

/* Puts a filled group's samples in order, and makes them quick to find. */
void samples_settle(struct arena *arena, struct group *group);

#endif
