/* Deals with what other HDF5 programs have done to a store. */
#ifndef PB_LAYOUT_UPKEEP_H
#define PB_LAYOUT_UPKEEP_H

#include "store/lib/base/error.h"

/* A tool such as h5repack may have stored the data otherwise than we do. */
enum storage {
    STORAGE_OURS,        /* also the answer for a file that does not open */
    STORAGE_REPACKED,    /* it can be read, but not added to */
    STORAGE_UNDECODABLE, /* it has a filter or a chunk size that we do not read */
};

enum storage upkeep_storage(const char *path);
/* Clears the mark of a writer that is known to have died, and says so. Verify the store first. */
bool upkeep_clear_stale_mark(const char *path, struct error *error);
/* For `recover` itself: from now on, an error about damage does not recommend it. */
void upkeep_omit_recovery_advice(void);

#endif
