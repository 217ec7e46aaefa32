/* Reads one result's metrics and distributions. */
#ifndef PB_DESCRIBED_MEASURING_H
#define PB_DESCRIBED_MEASURING_H

#include "collect/parse/described/part.h"
#include "collect/parse/reading/reading.h"
#include "collect/parse/reading/repeats.h"

/* Set the first three, and zero the rest. All that it makes is in the reading's scratch. */
struct measuring {
    struct reading *reading;
    const struct form *form;
    struct search search;

    struct results results;
    struct repeats repetitions; /* only for --each-repetition */
    bool has_values;            /* other than fixed ones */
    bool is_summary;
    const char *lacking; /* a metric that is not optional */
};

bool measure(struct measuring *measuring, struct error *error);

#endif
