/* The flags that say what a report shows, and how they become a specification. */
#ifndef PB_SPEC_FLAGS_H
#define PB_SPEC_FLAGS_H

#include "report/spec/specification.h"
#include "store/lib/cli/command.h"

/* The settings of every subcommand start with this, and the tables below fill it. */
struct spec_flags {
    struct specification plain; /* the parts that a flag sets as it is */
    struct strings where, thresholds, percentiles, names, orders;
    const char *baseline, *candidate, *must_catch, *x_range, *y_range;
    bool judged;
};

extern const struct flag scope_flags[], baseline_flags[], judging_flags[], history_flags[],
    naming_flags[], pivot_flags[], overall_flags[], table_flags[], summary_flags[], chart_flags[],
    look_flags[];

bool specification_read(struct arena *arena, const struct spec_flags *flags,
                        struct specification *spec, struct error *error);

#endif
