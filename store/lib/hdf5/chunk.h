/*
 * Codes chunks as HDF5's shuffle, deflate and fletcher32 filters would, so that any reader can
 * decode them. Doing it here bounds what a damaged chunk can claim, and leaves the random bytes of
 * measurements uncompressed, which makes both directions several times faster.
 */
#ifndef PB_HDF5_CHUNK_H
#define PB_HDF5_CHUNK_H

#include <zlib.h>

#include "store/lib/base/memory.h"

enum { CHUNK_BYTES = 32 * 1024, CODED_CHUNK_LIMIT = CHUNK_BYTES + 4096 };

/* A zeroed one is ready. */
struct coder {
    z_stream deflater, inflater;
    bool can_deflate, can_inflate;
    unsigned char planes[CHUNK_BYTES];
    unsigned char coded[CODED_CHUNK_LIMIT];
};

/* Fills `coded` from `count` elements of `size` bytes, and returns its length. */
size_t chunk_encode(struct coder *coder, const unsigned char *elements, size_t count, size_t size);
/* False unless `length` bytes of `coded` pass both checksums and give just that many elements. */
bool chunk_decode(struct coder *coder, size_t length, unsigned char *elements, size_t count,
                  size_t size);
void coder_release(struct coder *coder);

#endif
