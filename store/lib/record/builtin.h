/* The metrics that pb-collect measures by itself. Their units hold in every benchmark. */
#ifndef PB_RECORD_BUILTIN_H
#define PB_RECORD_BUILTIN_H

#include "store/lib/record/record.h"

/* In the order that reports show them. */
extern const struct meaning builtin_metrics[];
extern const size_t builtin_metric_count;

/* The built-in metric of that name, or NULL. */
const struct meaning *builtin_find(const char *metric);

#endif
