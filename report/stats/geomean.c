#include "report/stats/geomean.h"

#include <math.h>

void geomean_add(struct geomean *mean, double value)
{
    geomean_add_ratio(mean, value, 1);
}

void geomean_add_ratio(struct geomean *mean, double numerator, double denominator)
{
    mean->log_sum += log(numerator) - log(denominator);
    mean->count++;
}

double geomean_value(const struct geomean *mean)
{
    return mean->count ? exp(mean->log_sum / (double)mean->count) : NAN;
}
