/* Finds one metric's regular expression in a run's output. */
#ifndef PB_PARSE_MATCHER_H
#define PB_PARSE_MATCHER_H

#include "collect/parse/reading/figures.h"
#include "collect/parse/reading/pattern.h"
#include "collect/parse/rules.h"

/* One match, as text. */
struct found {
    const char *value, *unit;
    struct pairs keys;
};

struct findings {
    LIST_OF(struct found);
    struct arena arena;
    size_t resume; /* where in the channel's text the search goes on */
};

struct sampler {
    struct results results;
    const char *unit; /* of the latest sample, as it was printed */
    struct arena unit_arena;
    struct conversion conversion;
};

/* Set the rule and the sign, and zero the rest. */
struct matcher {
    const struct metric_rule *rule;
    enum decimal_sign sign;
    struct pattern *pattern;
    size_t value_group, unit_group, key_count;
    struct findings channels[CHANNEL_COUNT];
    struct sampler sampler; /* for MATCH_SAMPLES, which keeps no findings */
    struct arena arena;
    const char *fault;
};

/*
 * Takes the matches that start before `limit`, in valid UTF-8. The caller then drops `dropped`
 * bytes.
 */
void matcher_search(struct matcher *matcher, enum channel channel, const char *text, size_t length,
                    size_t limit, size_t dropped);
/* Adds the metric, its rows or its distributions. Finding nothing is no failure. */
bool matcher_store(const struct matcher *matcher, struct arena *arena, struct results *results,
                   struct error *error);
void matcher_release(struct matcher *matcher);

#endif
