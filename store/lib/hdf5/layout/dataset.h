/*
 * A one-dimensional HDF5 dataset that grows at its end, opened when first used.
 *
 * No call fails. The first fault is noted in the file, and reads give zeros from then on, so check
 * `failed` before anything that was read is handed out, and before a commit.
 */
#ifndef PB_LAYOUT_DATASET_H
#define PB_LAYOUT_DATASET_H

#include <hdf5.h>

#include "store/lib/base/error.h"
#include "store/lib/hdf5/layout/chunk.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "chunks are copied as they lie in memory");

#if H5_VERSION_GE(2, 0, 0)
#define read_raw_chunk H5Dread_chunk1
#else
#define read_raw_chunk H5Dread_chunk
#endif

struct hdf5_file {
    hid_t id;
    uint64_t size;
    struct codec codec;
    struct coded_chunk coded;
    bool repacked;    /* some part is stored otherwise than we would, and can only be read */
    bool undecodable; /* the fault is a filter or a chunk size that we cannot read */
    bool failed;
    char fault[256];
};

void hdf5_file_fault(struct hdf5_file *file, const char *format, ...) PRINTF_LIKE(2);

enum element { ELEMENT_U8, ELEMENT_I32, ELEMENT_U32, ELEMENT_I64, ELEMENT_U64, ELEMENT_F64 };

struct dataset_form {
    const char *path; /* NAME or GROUP/NAME */
    enum element element;
    const char *fields[12]; /* if there are any, an element is a record of them, all of that type */
    bool optional;          /* it is created with its first element, and is empty until then */
};

struct dataset {
    struct hdf5_file *file;
    const struct dataset_form *form;

    /* Private. */
    bool opened, changed;
    hid_t id;
    size_t element_size, chunk_length;
    uint64_t count, cached_chunk;
    struct repacked *repacked; /* NULL for our own storage */
    unsigned char *cache;
    unsigned char *tail; /* once appended to: the last, unfinished chunk */
};

void dataset_create(struct hdf5_file *file, const struct dataset_form *form);
uint64_t dataset_count(struct dataset *dataset);
void dataset_read(struct dataset *dataset, uint64_t first, size_t count, void *elements);
/* One element of an unsigned type. */
uint64_t dataset_number(struct dataset *dataset, uint64_t index);
void dataset_append(struct dataset *dataset, const void *elements, size_t count);
void dataset_append_number(struct dataset *dataset, uint64_t number);
/* Drops the elements from `count` on. At least as many must be appended again. */
void dataset_rewind(struct dataset *dataset, uint64_t count);
/* Decodes every chunk. */
void dataset_verify(struct dataset *dataset);
/* Writes what is pending. The dataset can be used again. */
void dataset_close(struct dataset *dataset);

#endif
