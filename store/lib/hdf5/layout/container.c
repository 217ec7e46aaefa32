#include "store/lib/hdf5/layout/container.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/lib/hdf5/disk/disk.h"
#include "store/lib/hdf5/disk/driver.h"
#include "store/lib/hdf5/disk/journal.h"
#include "store/lib/hdf5/disk/lock.h"
#include "store/lib/hdf5/disk/mark.h"
#include "store/lib/system/message.h"

/* The wait for a writer without a lock has an end, since its mark may outlive it. */
enum { MARK_ATTEMPTS = 100, MARK_PAUSE_US = 100000 };

static bool is_recovering;

void container_omit_recovery_advice(void)
{
    is_recovering = true;
}

static bool writes(const struct container *container)
{
    return container->access == ACCESS_WRITE || container->access == ACCESS_UNMARK;
}

static bool report_repacked(const struct container *container, struct error *error)
{
    return error_set(error,
                     "%s was rewritten by a tool such as h5repack, so it can be read but not added "
                     "to; `pb-store recover %s` copies it to a store that can",
                     container->path, container->path);
}

static bool report_damage(const struct container *container, const char *fault, struct error *error)
{
    errno = container->overlay.failure;
    if (errno)
        return error_system(error, "cannot %s %s", container->overlay.streaming ? "write" : "read",
                            container->path);
    if (container->file.undecodable)
        return error_set(
            error,
            "%s was rewritten with a filter or a chunk size that permbench does not "
            "read (%s); `h5repack -f NONE -l CHUNK=1024 %s plain.h5` makes a copy that it does",
            container->path, fault, container->path);
    error_write(error, "%s is damaged: %s", container->path, fault);
    if (!is_recovering)
        error_write_after(error, "; `pb-store recover %s` saves what is sound", container->path);
    return false;
}

static bool report_mark(const char *path, struct error *error)
{
    return error_set(error,
                     "%s is open for writing in another program that takes no lock, which would "
                     "undo a commit; close it there, or if that program has died, run `h5clear -s "
                     "%s`",
                     path, path);
}

static bool report_foreign(const struct container *container, struct error *error)
{
    return error_set(
        error, "%s is not a permbench store, but another program's HDF5 file; name another file",
        container->path);
}

/* Returns the file's size, or -1. */
static off_t open_locked(struct container *container, bool *busy, struct error *error)
{
    for (bool creates = container->access == ACCESS_WRITE;;) {
        int descriptor = lock_open(container->path, writes(container), !busy, error);
        struct stat facts = {0};
        if (busy)
            *busy = descriptor == LOCK_BUSY;
        if (descriptor < 0 && (descriptor != LOCK_NO_FILE || !creates))
            return -1;
        if (descriptor >= 0 && (fstat(descriptor, &facts) != 0 || facts.st_size || !creates)) {
            container->overlay.descriptor = descriptor;
            *error->message = '\0';
            return facts.st_size;
        }
        bool done = creation_publish(container->path, descriptor >= 0, &container->created, error);
        container->created = container->created && descriptor < 0;
        if (descriptor >= 0)
            close(descriptor);
        if (!done)
            return -1;
    }
}

/* The same, once no other program has the file open for writing without a lock. */
static off_t open_unmarked(struct container *container, bool *busy, struct error *error)
{
    for (int attempt = 0;; attempt++) {
        off_t size = open_locked(container, busy, error);
        if (size < 0 || container->access != ACCESS_WRITE ||
            !mark_is_set(container->overlay.descriptor))
            return size;
        close(container->overlay.descriptor);
        container->overlay.descriptor = -1;
        if (mark_is_stale(container->path)) {
            error_write(error,
                        "%s is marked as open for writing, by a program that ended without closing "
                        "it; `pb-store recover %s` checks the store and clears the mark",
                        container->path, container->path);
            return -1;
        }
        if (busy || attempt == MARK_ATTEMPTS) {
            report_mark(container->path, error);
            if (busy)
                *busy = true;
            return -1;
        }
        if (!attempt)
            message_note("waiting: %s is open for writing in another program", container->path);
        usleep(MARK_PAUSE_US);
    }
}

/* Superblocks of versions 0 and 1, which a copy may have, keep the end of the data further on. */
static bool read_old_end(struct overlay *overlay, struct superblock *superblock)
{
    enum { END_IN_VERSION_0 = 40, END_IN_VERSION_1 = 44 };
    uint64_t end = 0;
    bool done = overlay_read(overlay, &end, sizeof end,
                             superblock->version ? END_IN_VERSION_1 : END_IN_VERSION_0);
    superblock->end = end;
    return done;
}

static bool find_committed_state(struct container *container, uint64_t size, struct error *error)
{
    struct overlay *overlay = &container->overlay;
    struct superblock superblock;
    bool found;
    overlay->size = size;
    if (!journal_load(overlay, size, &found) || overlay->failure ||
        !overlay_read(overlay, &superblock, sizeof superblock, 0))
        return error_system(error, "cannot read %s", container->path);
    if (found && writes(container)) {
        if (!journal_apply(overlay))
            return error_system(error, "cannot write %s", container->path);
        overlay_release(overlay);
    }
    if (memcmp(superblock.signature, HDF5_SIGNATURE, sizeof superblock.signature) != 0)
        return error_set(error,
                         "%s is not a permbench store: it is %s; `pb-collect import` and `pb-store "
                         "append` make a store from other files",
                         container->path, size ? "no HDF5 file" : "empty");
    if (superblock.version > SUPERBLOCK_VERSION)
        return report_foreign(container, error);
    container->file.repacked = superblock.version < SUPERBLOCK_VERSION;
    if (superblock.version <= 1 && !read_old_end(overlay, &superblock))
        return error_system(error, "cannot read %s", container->path);
    if (superblock.end > overlay->size && container->access != ACCESS_SALVAGE)
        return report_damage(container, "it was cut short", error);
    container->file.size = overlay->committed = overlay->size = superblock.end;
    return true;
}

static bool check_version(struct container *container, struct error *error)
{
    htri_t exists = H5Aexists(container->file.id, FORMAT_ATTRIBUTE);
    if (exists == 0)
        return report_foreign(container, error);
    int64_t version = 0;
    hid_t attribute = H5Aopen(container->file.id, FORMAT_ATTRIBUTE, H5P_DEFAULT),
          space = H5Aget_space(attribute);
    bool done = H5Sget_simple_extent_npoints(space) == 1 &&
                H5Aread(attribute, H5T_NATIVE_INT64, &version) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    if (!done || version < 1)
        return report_damage(container, "its format version is unreadable", error);
    container->version = version;
    return version <= FORMAT_VERSION ||
           error_set(error,
                     "%s has format version %jd, which is newer than this release's %d; upgrade "
                     "permbench",
                     container->path, (intmax_t)version, FORMAT_VERSION);
}

static bool start(struct container *container, bool *busy, struct error *error)
{
    off_t size = open_unmarked(container, busy, error);
    if (size < 0 || !find_committed_state(container, (uint64_t)size, error))
        return false;
    bool writable = writes(container) && !container->file.repacked;
    container->file.id = driver_open(&container->overlay, writable ? DRIVER_WRITE : DRIVER_READ);
    if (container->file.id < 0)
        return report_damage(container, "HDF5 cannot open it", error);
    if (!check_version(container, error))
        return false;
    if (!writes(container))
        return true;
    if (!writable)
        return report_repacked(container, error);
    container->created = container->created && !dataset_count(&container->datasets[BLOCKS]) &&
                         !texts_count(&container->texts[BATCH_IDS]);
    /*
     * Only now is it certain that the file is ours, and that what follows its end is a failed
     * commit.
     */
    if ((uint64_t)size > container->overlay.committed &&
        !disk_truncate(container->overlay.descriptor, container->overlay.committed))
        return error_system(error, "cannot write %s", container->path);
    container->overlay.streaming = true;
    return true;
}

struct container *container_open(const char *path, enum access access, bool *busy,
                                 struct error *error)
{
    struct container *container = memory_new(1, sizeof *container);
    guard_store(path);
    container->path = path;
    container->access = access;
    container->file.id = container->overlay.descriptor = -1;
    for (size_t i = 0; i < DATASET_COUNT; i++)
        container->datasets[i] = (struct dataset){&container->file, &layout_forms[i]};
    for (size_t i = 0; i < TEXTS_COUNT; i++) {
        struct dataset *parts = &container->datasets[PLAIN_DATASET_COUNT + 3 * i];
        container->texts[i] =
            (struct texts){parts, parts + 1, parts[2].form->path ? parts + 2 : NULL};
    }
    if (start(container, busy, error))
        return container;
    container->created = false;
    container_close(container);
    return NULL;
}

bool container_check(struct container *container, struct error *error)
{
    if (container->file.repacked && writes(container))
        return report_repacked(container, error);
    return (!container->file.failed && !container->overlay.failure) ||
           report_damage(container, container->file.fault, error);
}

void container_raise_version(struct container *container, int32_t version)
{
    if (container->version >= version)
        return;
    hid_t attribute = H5Aopen(container->file.id, FORMAT_ATTRIBUTE, H5P_DEFAULT);
    bool written = H5Awrite(attribute, H5T_NATIVE_INT32, &version) >= 0;
    if (H5Aclose(attribute) < 0 || !written)
        hdf5_file_fault(&container->file, "its format version cannot be written");
    container->version = version;
}

static void close_hdf5(struct container *container)
{
    for (size_t i = 0; i < DATASET_COUNT; i++)
        dataset_close(&container->datasets[i]);
    if (container->file.id >= 0 && H5Fclose(container->file.id) < 0)
        hdf5_file_fault(&container->file, "HDF5 cannot close it");
    container->file.id = -1;
}

bool container_commit(struct container *container, struct error *error)
{
    close_hdf5(container);
    if (!container_check(container, error))
        return false;
    if (container->access == ACCESS_WRITE && mark_is_set(container->overlay.descriptor))
        return report_mark(container->path, error);
    if (!journal_commit(&container->overlay))
        return error_system(error, "cannot write %s", container->path);
    container->overlay.streaming = container->created = false;
    return true;
}

void container_close(struct container *container)
{
    struct overlay *overlay = &container->overlay;
    bool uncommitted = overlay->streaming;
    overlay->streaming = false;
    close_hdf5(container);
    /* If this fails, the next writer cuts the file back. */
    if (uncommitted)
        disk_truncate(overlay->descriptor, overlay->committed);
    if (container->created)
        unlink(container->path);
    if (overlay->descriptor >= 0)
        close(overlay->descriptor);
    for (size_t i = 0; i < TEXTS_COUNT; i++)
        texts_release(&container->texts[i]);
    overlay_release(overlay);
    codec_release(&container->file.codec);
    free(container);
}
