/* The seam through which all I/O on a store passes, so that tests can fail or drop any call. */
#ifndef PB_HDF5_DISK_H
#define PB_HDF5_DISK_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct disk_calls {
    ssize_t (*pread)(int descriptor, void *bytes, size_t size, off_t offset);
    ssize_t (*pwrite)(int descriptor, const void *bytes, size_t size, off_t offset);
    int (*fdatasync)(int descriptor);
    int (*ftruncate)(int descriptor, off_t size);
};

extern struct disk_calls disk_calls;

/* Each is false with errno set. What lies past the end of the file reads as zeros. */
bool disk_read(int descriptor, void *bytes, size_t size, uint64_t offset);
bool disk_write(int descriptor, const void *bytes, size_t size, uint64_t offset);
bool disk_sync(int descriptor);
bool disk_truncate(int descriptor, uint64_t size);

#endif
