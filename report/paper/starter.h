/* A report file to start from, which suits a store. */
#ifndef PB_PAPER_STARTER_H
#define PB_PAPER_STARTER_H

#include "store/lib/hdf5/store.h"

/* Each of its entries has been tried on the store. */
bool starter_write(struct arena *arena, struct store *store, struct strbuf *out,
                   struct error *error);

#endif
