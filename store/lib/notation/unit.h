/* Units, and their conversion to base units: s, B, B/s, 1/s, J, W, Hz. */
#ifndef PB_NOTATION_UNIT_H
#define PB_NOTATION_UNIT_H

#include "store/lib/base/strbuf.h"

enum direction { BETTER_UNKNOWN, BETTER_LOWER, BETTER_HIGHER };

/* "lower", "higher", or NULL. */
const char *direction_name(enum direction better);
bool direction_parse(const char *text, enum direction *better);

/* A value in some unit is value * times / per in its base unit. */
struct conversion {
    const char *base;
    double times, per;
};

/*
 * Knows times, bytes (kB is 1000, KiB is 1024), bits, energy, power, frequency, and any of them or
 * a count per time: "us", "MiB", "Gbit/s", "ops/ms", "mW". Counts per time ("ops/s", "items/s")
 * become "1/s", and "ns/op" becomes "s". Any other unit, and NULL, is its own base.
 */
struct conversion unit_conversion(const char *unit);
/* Whether it changes values. */
static inline bool conversion_scales(struct conversion conversion)
{
    return conversion.times != conversion.per;
}

/* True if unit_conversion knows the unit. */
bool unit_is_known(const char *unit);
/* What a rate counts, which its base unit does not say: "ops" for Mops/s. Static, or NULL. */
const char *unit_counted(const char *unit);
/* For figures that other tools print: lower for times, sizes and energy, higher for rates. */
enum direction unit_usual_direction(const char *unit);
/* Scales by powers of ten in decimal, so that 4.2 us is the same double as 4.2e-6 s. */
double conversion_apply(const struct conversion *conversion, double value);

#endif
