/* Benchmarks from a test list in the layout of NVSHMEM's perftests. */
#ifndef PB_CAMPAIGN_SUITE_H
#define PB_CAMPAIGN_SUITE_H

#include "collect/campaign/layers.h"

struct suite_rule {
    struct strings folders;
    int64_t ranks, least_ranks; /* without `ranks`, the ranks per node are swept */
};

struct suite_test {
    const char *name, *program;
    const char *place;       /* its line in the list */
    const char *skip_reason; /* or NULL */
    struct strings argument_sets, environment_sets;
    const struct suite_rule *rule; /* NULL if none matches */
};

struct suite {
    LIST_OF(struct suite_test);
};

bool suite_read(const struct layers *layers, const struct node *node, const char *folder,
                bool include_skipped, struct suite *suite);
/* Warns where the pairing's test sets a variable that its target or a flag sets too. */
void suite_warn_of_overruled(const struct layers *layers);
/* Adds what the point's test_args and test_env say to its filled settings. */
void suite_fill(struct arena *arena, const struct pairs *args, struct settings *settings);

#endif
