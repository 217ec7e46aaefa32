/* What the name of a column or field says about its values. */
#ifndef PB_TEXT_NAMING_H
#define PB_TEXT_NAMING_H

#include "store/lib/notation/unit.h"

/* The unit that a name such as time_ms or "ops per sec" leaves no doubt about; or NULL. */
const char *name_unit(struct arena *arena, const char *name);
/* For a metric whose file gives no direction. `unit` is the one that it has, or NULL. */
enum direction name_direction(const char *name, const char *unit);
/* As "Transfer/sec" does. */
bool name_is_per_second(const char *name);
/* Whether it says that the values were measured, as time, ops_per_sec and cache_misses do. */
bool name_is_measured(const char *name);
/* Whether it says that they were not: it is of a setting, a size, a percentile or a counter. */
bool name_is_given(const char *name);
/* Whether a field that is called just `unit` speaks of it, as of score, mean and stddev. */
bool name_takes_plain_unit(const char *name);
/* Whether the field only identifies a run, as `run: 3` does and `run: patched` does not. */
bool name_is_id(const char *name, const char *text);
/* Whether it counts something unwelcome, so that a higher rate of it is not better. */
bool name_is_adverse(const char *name);

enum name_role {
    NAME_OF_OTHER,
    NAME_OF_SETTING,    /* threads, batch_size: hardly ever measured */
    NAME_OF_SIZE,       /* size, bytes: swept as often as measured */
    NAME_OF_PERCENTILE, /* its values are percentiles */
    NAME_OF_COUNTER,    /* it numbers repetitions */
    NAME_OF_STATISTIC,  /* mean, p99, score */
};

enum name_role name_role(const char *name);

#endif
