/* The flags that shape or override a campaign, for every subcommand that loads one. */
#ifndef PB_CAMPAIGN_FLAGS_H
#define PB_CAMPAIGN_FLAGS_H

#include "store/lib/cli/command.h"
#include "store/lib/yaml/node.h"

struct campaign_flags {
    /* Filled by campaign_point_flags: which points there are, and how they start. */
    struct strings commands, names, parameters, targets, where, benchmarks, depends;
    struct pairs labels, vars, env, metrics;
    bool shell, include_skipped;
    const char *shard, *timeout, *parse;

    /* Filled by the other two: how often and how closely they are measured. */
    const char *runs, *warmup, *cpus, *output, *interval, *ok_exit;
    struct strings events, monitor, device;
    bool pss, stop_at_exit;
    const char *setup, *before_run, *after_run, *teardown;

    const char *copy; /* a file to read in place of the campaign's own; no group fills it */
};

/* Give each group the offset of one struct campaign_flags. Only the first is needed. */
extern const struct flag campaign_point_flags[];
extern const struct flag campaign_count_flags[];
extern const struct flag campaign_run_flags[];

/* Each says in nodes what the flags say, or gives NULL on failure. */
struct node *flags_overrides(struct arena *arena, const struct campaign_flags *flags,
                             struct error *error);
/* A map of the targets that -t names. */
struct node *flags_targets(struct arena *arena, const struct campaign_flags *flags,
                           struct error *error);
/* A whole campaign, from -c or from the words after "--". */
struct node *flags_campaign(struct arena *arena, const struct campaign_flags *flags,
                            const struct strings *words, struct error *error);

#endif
