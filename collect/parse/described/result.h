/* Makes a run of one innermost part, and hands it over. */
#ifndef PB_DESCRIBED_RESULT_H
#define PB_DESCRIBED_RESULT_H

#include "collect/parse/described/part.h"
#include "collect/parse/reading/reading.h"

/*
 * A part without any figure or failure gives nothing. Nor does one that is not whole, for which
 * `shortfall` gets a message in the reading's scratch.
 */
bool result_give(struct reading *reading, const struct form *form, const struct part *part,
                 const char **shortfall, struct error *error);

#endif
