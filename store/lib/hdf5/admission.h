/* Decides whether a record agrees with its benchmark's schema, and extends the schema by it. */
#ifndef PB_HDF5_ADMISSION_H
#define PB_HDF5_ADMISSION_H

#include "store/lib/hdf5/schema.h"

struct admission {
    struct schemas *schemas;
    struct stored_benchmark *schema;
    const struct point *point; /* NULL for an amendment */
    const struct results *results;
    bool changed; /* set if the schema was extended */
};

/* A record that is refused changes nothing. */
bool admission_admit(struct admission *admission, struct error *error);

#endif
