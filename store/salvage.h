/* Copies what is sound in a damaged store. */
#ifndef PB_STORE_SALVAGE_H
#define PB_STORE_SALVAGE_H

#include "store/intake.h"
#include "store/lib/hdf5/store.h"

/*
 * Says on standard error what is gone, and sets `lost` if anything is. Fails only if the writer
 * does.
 */
bool salvage_store(struct store *damaged, struct intake *intake, bool *lost, struct error *error);

#endif
