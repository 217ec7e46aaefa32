#include "store/lib/hdf5/layout/chunk.h"

enum { CHECKSUM_SIZE = 4, WINDOW_BITS = 15, MEMORY_LEVEL = 7 };

/* Bytes count as noise if two of them agree less often than once in this many times. */
enum { NOISE_ODDS = 64, NOISE_SAMPLE = 512 };

/* Over big-endian pairs of bytes. As in HDF5, a sum that is a multiple of 65535 stays 65535. */
static uint32_t fletcher32(const unsigned char *bytes, size_t size)
{
    enum { LANES = 16, STEPS = 128, STRIDE = 2 * LANES * STEPS };
    uint64_t low = 0, high = 0;
    size_t i = 0;
    /* Separate sums for every 16th pair, which the compiler vectorises. None overflows. */
    for (; i + STRIDE <= size; i += STRIDE) {
        uint32_t lows[LANES] = {0}, highs[LANES] = {0};
        for (const unsigned char *at = bytes + i; at < bytes + i + STRIDE; at += 2 * LANES)
            for (size_t lane = 0; lane < LANES; lane++) {
                lows[lane] += (uint32_t)at[2 * lane] << 8 | at[2 * lane + 1];
                highs[lane] += lows[lane];
            }
        high += low * LANES * STEPS;
        for (size_t lane = 0; lane < LANES; lane++) {
            low += lows[lane];
            high += (uint64_t)highs[lane] * LANES - lane * lows[lane];
        }
    }
    for (; i + 1 < size; i += 2) {
        low += (uint64_t)bytes[i] << 8 | bytes[i + 1];
        high += low;
    }
    if (size % 2) {
        low += (uint64_t)bytes[size - 1] << 8;
        high += low;
    }
    return low ? (uint32_t)(((high - 1) % 65535 + 1) << 16 | ((low - 1) % 65535 + 1)) : 0;
}

static bool is_noise(const unsigned char *plane, size_t count)
{
    uint16_t seen[256] = {0};
    size_t agreeing = 0;
    for (size_t i = 0; i < NOISE_SAMPLE; i++)
        agreeing += seen[plane[i * count / NOISE_SAMPLE]]++;
    return agreeing * NOISE_ODDS < NOISE_SAMPLE * NOISE_SAMPLE / 2;
}

static bool is_constant(const unsigned char *plane, size_t count)
{
    return memcmp(plane, plane + 1, count - 1) == 0;
}

/* Inlined with a constant size, these loops are unrolled or vectorised. */
static inline void split_planes(unsigned char *restrict planes,
                                const unsigned char *restrict elements, size_t count, size_t size)
{
    for (size_t i = 0; i < count; i++)
#pragma GCC unroll 8
        for (size_t plane = 0; plane < size; plane++)
            planes[plane * count + i] = elements[i * size + plane];
}

static inline void join_planes(unsigned char *restrict elements,
                               const unsigned char *restrict planes, size_t count, size_t size)
{
    for (size_t i = 0; i < count; i++)
#pragma GCC unroll 8
        for (size_t plane = 0; plane < size; plane++)
            elements[i * size + plane] = planes[plane * count + i];
}

void chunk_encode(struct codec *codec, const unsigned char *elements, size_t count, size_t size,
                  struct coded_chunk *coded)
{
    z_stream *stream = &codec->deflater;
    unsigned char planes[CHUNK_BYTES] = {0};
    if (!codec->started &&
        deflateInit2(stream, 1, Z_DEFLATED, WINDOW_BITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        memory_exhausted();
    codec->started = true;
    if (size == 8)
        split_planes(planes, elements, CHUNK_BYTES / 8, 8);
    else
        split_planes(planes, elements, count, size);

    deflateReset(stream);
    stream->next_out = coded->bytes;
    stream->avail_out = CODED_CHUNK_LIMIT - CHECKSUM_SIZE;
    for (size_t plane = 0; plane < size; plane++) {
        unsigned char *bytes = planes + plane * count;
        bool last = plane + 1 == size;
        /* zlib inflates Z_RLE's repeats of the last byte five times as slowly as distant ones. */
        bool varies = size > 1 && !is_constant(bytes, count);
        stream->avail_in = 0;
        deflateParams(stream, varies && is_noise(bytes, count) ? 0 : 1,
                      varies ? Z_RLE : Z_DEFAULT_STRATEGY);
        stream->next_in = bytes;
        stream->avail_in = (uInt)count;
        /* The buffer is larger than deflate's worst case. */
        if (deflate(stream, last ? Z_FINISH : Z_BLOCK) != (last ? Z_STREAM_END : Z_OK))
            abort();
    }
    uint32_t checksum = fletcher32(coded->bytes, stream->total_out);
    memcpy(stream->next_out, &checksum, CHECKSUM_SIZE);
    coded->length = stream->total_out + CHECKSUM_SIZE;
}

bool chunk_strip_checksum(const unsigned char *bytes, size_t *length)
{
    if (*length <= CHECKSUM_SIZE)
        return false;
    *length -= CHECKSUM_SIZE;
    uint32_t checksum = fletcher32(bytes, *length);
    return memcmp(&checksum, bytes + *length, CHECKSUM_SIZE) == 0;
}

void chunk_unshuffle(unsigned char *elements, const unsigned char *planes, size_t length,
                     size_t size)
{
    size_t whole = length - length % size;
    join_planes(elements, planes, length / size, size);
    memcpy(elements + whole, planes + whole, length - whole);
}

bool chunk_decode(struct codec *codec, const struct coded_chunk *coded, unsigned char *elements,
                  size_t count, size_t size)
{
    size_t length = coded->length;
    if (!chunk_strip_checksum(coded->bytes, &length))
        return false;

    if (!codec->inflater && !(codec->inflater = libdeflate_alloc_decompressor()))
        memory_exhausted();
    unsigned char planes[CHUNK_BYTES];
    if (libdeflate_zlib_decompress(codec->inflater, coded->bytes, length,
                                   size == 1 ? elements : planes, count * size,
                                   NULL) != LIBDEFLATE_SUCCESS)
        return false;
    if (size == 8)
        join_planes(elements, planes, CHUNK_BYTES / 8, 8);
    else if (size == 4)
        join_planes(elements, planes, CHUNK_BYTES / 4, 4);
    else if (size > 1)
        join_planes(elements, planes, count, size);
    return true;
}

void codec_release(struct codec *codec)
{
    if (codec->started)
        deflateEnd(&codec->deflater);
    libdeflate_free_decompressor(codec->inflater);
}
