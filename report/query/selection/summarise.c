/* The statistics of a selection's samples. */
#include <stdlib.h>

#include <math.h>

#include "report/query/selection/selection.h"
#include "store/lib/system/parallel.h"

/*
 * From here on a summary takes little room beside its values, and much time beside a thread's
 * start.
 */
enum { LARGE_SAMPLE = 512 };

struct large_samples {
    LIST_OF(struct sample *);
    struct summary *summaries;
};

struct summary sample_summary(const struct sample *sample)
{
    if (sample && sample->summary)
        return *sample->summary;
    return stats_summary(sample ? sample->values : NULL, sample ? sample->count : 0);
}

struct estimate sample_median(const struct sample *sample)
{
    if (sample && sample->summary)
        return sample->summary->median;
    return stats_median(sample ? sample->values : NULL, sample ? sample->count : 0);
}

static void summarise(void *context, size_t index)
{
    struct large_samples *large = context;
    large->summaries[index] = sample_summary(large->items[index]);
    large->items[index]->summary = &large->summaries[index];
}

void selection_summarise(const struct selection *selection)
{
    struct large_samples large = {0};
    for (size_t i = 0; i < selection->groups.count; i++) {
        struct group *group = selection->groups.items[i];
        for (size_t j = 0; j < group->samples.count; j++)
            if (group->samples.items[j].count >= LARGE_SAMPLE)
                *list_add(NULL, &large) = &group->samples.items[j];
    }
    large.summaries = arena_new(selection->arena, large.count, sizeof *large.summaries);
    parallel_for(large.count, summarise, &large);
    free(large.items);
}

double summary_statistic(const struct summary *summary, size_t failed, const char *name)
{
    const struct metric all[] = {{"n", (double)summary->count},
                                 {"failed", (double)failed},
                                 {"mean", summary->mean.value},
                                 {"sd", summary->sd},
                                 {"median", summary->median.value},
                                 {"median_low", summary->median.low},
                                 {"median_high", summary->median.high},
                                 {"min", summary->min},
                                 {"max", summary->max},
                                 {"mean_low", summary->mean.low},
                                 {"mean_high", summary->mean.high},
                                 {"outliers", (double)summary->outliers}};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (text_equal(all[i].name, name))
            return all[i].value;
    return NAN;
}
