/* Values in base units, scaled for people to read. */
#ifndef PB_NOTATION_SCALE_H
#define PB_NOTATION_SCALE_H

#include "store/lib/base/strbuf.h"

/* How to show values: divide by `divisor`, and write `label` after them. */
struct scale {
    double divisor;
    char label[48];
};

/* The scale that suits values of this size in this base unit, which may be NULL: ms, MiB, GB/s. */
struct scale unit_scale(const char *unit, double magnitude);
/* The same for a rate that names what it counts, as in Mops/s. `counted` may be NULL. */
struct scale counted_scale(const char *unit, const char *counted, double magnitude);
/* A value to three significant digits or its whole part, with its scaled unit: "12.3 ms". */
void strbuf_add_quantity(struct strbuf *out, double value, const char *unit);

#endif
