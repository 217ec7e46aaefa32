/* A value that a rule has found, as a number in its base unit. */
#ifndef PB_DESCRIBED_QUANTITY_H
#define PB_DESCRIBED_QUANTITY_H

#include "collect/parse/described/part.h"
#include "collect/parse/reading/reading.h"

struct quantity {
    double value; /* NaN where the text says that it is absent */
    const char *unit;
    bool is_converted;
};

/* How a form's values are written. */
struct notation {
    struct reading *reading;
    const struct pairs *units; /* as printed, and as meant */
    enum decimal_sign decimal;
    const char *usual_unit; /* for a value without its own; or NULL */
};

/* Takes 1,234.5, 14.2k, 5 ms, 1:02.5 and 1m2.5s. */
bool quantity_read(const struct notation *notation, const struct finding *finding,
                   struct quantity *quantity, struct error *error);

#endif
