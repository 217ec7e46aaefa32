/* The flags that shape or override a campaign, for every subcommand that loads one. */
#ifndef PB_CAMPAIGN_FLAGS_H
#define PB_CAMPAIGN_FLAGS_H

#include "store/lib/base/command.h"

struct campaign_flags {
    /* Filled by campaign_point_flags: which points there are, and how they start. */
    struct strings commands, names, parameters, targets, where, benchmarks;
    struct pairs labels, vars, env;
    bool shell, include_skipped;
    const char *shard, *timeout, *parse;
    struct pairs metrics;

    /* Filled by campaign_run_flags: how often and how closely they are measured. */
    const char *runs, *warmup, *cpus, *output, *interval;
    struct strings events, monitor, devices, ok_exit;
    bool pss, stop_at_exit;
    const char *setup, *before_run, *after_run, *teardown;
};

/* Give both groups the offset of one struct campaign_flags. The second may be left out. */
extern const struct flag campaign_point_flags[];
extern const struct flag campaign_run_flags[];

#endif
