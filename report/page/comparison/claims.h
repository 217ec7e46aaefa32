/* The words that go between a candidate's name and the baseline's, as in "is 8.1% faster than". */
#ifndef PB_PAGE_COMPARISON_CLAIMS_H
#define PB_PAGE_COMPARISON_CLAIMS_H

#include "report/page/aspects.h"

/* The ratio is one of aspect_mean_ratio or aspect_line_ratio. */
const char *claim_of_ratio(struct arena *arena, const struct aspect *aspect, double ratio);
const char *claim_of_mean(struct arena *arena, const struct aspect *aspect,
                          const struct overall *mean);
/* A wide threshold can give the verdict "same" to what no reader would call so. */
bool mean_is_tolerated(const struct overall *mean);
/* What a speed below 1 comes to: "takes 20.0% longer". */
const char *claim_of_time(struct arena *arena, double speed);

#endif
