/*
 * Codes chunks as HDF5's shuffle, deflate and fletcher32 filters would, so that any reader can
 * decode them. Doing it here bounds what a damaged chunk can claim, and leaves the random bytes of
 * measurements uncompressed. On columns of times and counts, HDF5's own filters take 3.3 times as
 * long to write, and twice as long to read.
 */
#ifndef PB_LAYOUT_CHUNK_H
#define PB_LAYOUT_CHUNK_H

#include <libdeflate.h>
#include <zlib.h>

#include "store/lib/base/memory.h"

enum { CHUNK_BYTES = 32 * 1024, CODED_CHUNK_LIMIT = CHUNK_BYTES + 4096 };

struct coded_chunk {
    size_t length;
    unsigned char bytes[CODED_CHUNK_LIMIT];
};

/* A zeroed one is ready. */
struct codec {
    z_stream deflater; /* only zlib can code each plane in its own way */
    bool started;
    struct libdeflate_decompressor *inflater;
};

/* Each takes `count` elements of `size` bytes, which fill a chunk. */
void chunk_encode(struct codec *codec, const unsigned char *elements, size_t count, size_t size,
                  struct coded_chunk *coded);
/* False unless the chunk passes both checksums and gives just that many. */
bool chunk_decode(struct codec *codec, const struct coded_chunk *coded, unsigned char *elements,
                  size_t count, size_t size);
/* The single steps, for chunks that another tool has coded. This one shortens the length. */
bool chunk_strip_checksum(const unsigned char *bytes, size_t *length);
void chunk_unshuffle(unsigned char *elements, const unsigned char *planes, size_t length,
                     size_t size);
void codec_release(struct codec *codec);

#endif
