/* Plain words for a reader who has never used the programs. Each text lives in the arena. */
#ifndef PB_PAGE_WORDS_H
#define PB_PAGE_WORDS_H

#include "report/query/contrast/contrast.h"
#include "report/table/table.h"

/* "1 run" and "12,000 runs". The noun's plural ends in "s". */
const char *words_count(struct arena *arena, size_t count, const char *noun);
/* "a, b and c" */
const char *words_list(struct arena *arena, const struct strings *items);
/* "2026-03-01", and "2026-03-01 12:00:05 UTC". Each is NULL for an unknown moment. */
const char *words_date(struct arena *arena, int64_t moment);
const char *words_moment(struct arena *arena, int64_t moment);
/* "12.3 ms" */
const char *words_quantity(struct arena *arena, double value, const char *unit);
/* "8.1%", for a ratio on either side of 1. */
const char *words_share(struct arena *arena, double ratio);
/* "3.02", or with as many decimals as tell a ratio from 1. */
const char *words_factor(struct arena *arena, double ratio);
/* "1.998 to 2.003", with the digits that tell the two apart. */
const char *words_factors(struct arena *arena, double low, double high);
/* Its print name, or else "peak memory" for peak_rss. A user's own metric keeps its name. */
const char *words_metric(const struct selection *selection, const char *metric);
/* "too few runs" */
const char *words_verdict(enum verdict verdict);
/* A message is a cause and then, after a semicolon, a remedy. One that names a flag is cut off. */
const char *words_without_remedy(struct arena *arena, const char *message);

/* From here on a ratio is told as a factor, and not as a share. */
#define LARGE_RATIO 2.0

#endif
