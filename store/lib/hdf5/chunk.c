#include "store/lib/hdf5/chunk.h"

enum { CHECKSUM_SIZE = 4, WINDOW_BITS = 15, MEMORY_LEVEL = 7 };

/* Bytes count as noise if two of them agree less often than once in this many times. */
enum { NOISE_ODDS = 100, NOISE_SAMPLE = 512 };

/* Over big-endian pairs of bytes. As in HDF5, a sum that is a multiple of 65535 stays 65535. */
static uint32_t fletcher32(const unsigned char *bytes, size_t size)
{
    uint64_t low = 0, high = 0;
    for (size_t i = 0; i + 1 < size; i += 2) {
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

size_t chunk_encode(struct coder *coder, const unsigned char *elements, size_t count, size_t size)
{
    z_stream *stream = &coder->deflater;
    if (!coder->can_deflate &&
        deflateInit2(stream, 1, Z_DEFLATED, WINDOW_BITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        memory_exhausted();
    coder->can_deflate = true;
    if (size == 8)
        split_planes(coder->planes, elements, CHUNK_BYTES / 8, 8);
    else
        split_planes(coder->planes, elements, count, size);

    deflateReset(stream);
    stream->next_out = coder->coded;
    stream->avail_out = CODED_CHUNK_LIMIT - CHECKSUM_SIZE;
    for (size_t plane = 0; plane < size; plane++) {
        unsigned char *bytes = coder->planes + plane * count;
        bool last = plane + 1 == size;
        stream->avail_in = 0;
        deflateParams(stream, size > 1 && is_noise(bytes, count) ? 0 : 1,
                      size > 1 ? Z_RLE : Z_DEFAULT_STRATEGY);
        stream->next_in = bytes;
        stream->avail_in = (uInt)count;
        /* The buffer is larger than deflate's worst case. */
        if (deflate(stream, last ? Z_FINISH : Z_BLOCK) != (last ? Z_STREAM_END : Z_OK))
            abort();
    }
    uint32_t checksum = fletcher32(coder->coded, stream->total_out);
    memcpy(stream->next_out, &checksum, CHECKSUM_SIZE);
    return stream->total_out + CHECKSUM_SIZE;
}

bool chunk_decode(struct coder *coder, size_t length, unsigned char *elements, size_t count,
                  size_t size)
{
    z_stream *stream = &coder->inflater;
    if (length <= CHECKSUM_SIZE)
        return false;
    length -= CHECKSUM_SIZE;
    uint32_t checksum = fletcher32(coder->coded, length);
    if (memcmp(&checksum, coder->coded + length, CHECKSUM_SIZE) != 0)
        return false;
    if (!coder->can_inflate && inflateInit(stream) != Z_OK)
        memory_exhausted();
    coder->can_inflate = true;
    inflateReset(stream);
    stream->next_in = coder->coded;
    stream->avail_in = (uInt)length;
    stream->next_out = size == 1 ? elements : coder->planes;
    stream->avail_out = (uInt)(count * size);
    if (inflate(stream, Z_FINISH) != Z_STREAM_END || stream->avail_out)
        return false;
    if (size == 8)
        join_planes(elements, coder->planes, CHUNK_BYTES / 8, 8);
    else if (size == 4)
        join_planes(elements, coder->planes, CHUNK_BYTES / 4, 4);
    else if (size > 1)
        join_planes(elements, coder->planes, count, size);
    return true;
}

void coder_release(struct coder *coder)
{
    if (coder->can_deflate)
        deflateEnd(&coder->deflater);
    if (coder->can_inflate)
        inflateEnd(&coder->inflater);
}
