#include "store/lib/hdf5/container.h"

#include <errno.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/lib/hdf5/creation.h"
#include "store/lib/hdf5/disk.h"
#include "store/lib/hdf5/driver.h"
#include "store/lib/hdf5/journal.h"
#include "store/lib/hdf5/lock.h"

enum { SUPERBLOCK_VERSION = 3 };

static bool report_damage(const struct container *container, const char *fault, struct error *error)
{
    errno = container->overlay.failure;
    if (errno)
        return error_system(error, "cannot %s %s", container->overlay.streaming ? "write" : "read",
                            container->path);
    return error_set(error, "%s is damaged: %s; `pb-store recover %s` saves what is sound",
                     container->path, fault, container->path);
}

static bool report_foreign(const struct container *container, struct error *error)
{
    return error_set(
        error, "%s is not a permbench store, but another program's HDF5 file; name another file",
        container->path);
}

/* Returns the file's size, or -1. */
static off_t open_locked(struct container *container, enum access access, bool *busy,
                         struct error *error)
{
    for (bool writes = access == ACCESS_WRITE;;) {
        int descriptor = lock_open(container->path, writes, !busy, error);
        struct stat facts = {0};
        if (busy)
            *busy = descriptor == LOCK_BUSY;
        if (descriptor < 0 && (descriptor != LOCK_NO_FILE || !writes))
            return -1;
        if (descriptor >= 0 && (fstat(descriptor, &facts) != 0 || facts.st_size || !writes)) {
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

static bool find_committed_state(struct container *container, enum access access, uint64_t size,
                                 struct error *error)
{
    struct overlay *overlay = &container->overlay;
    struct superblock superblock;
    bool found;
    overlay->size = size;
    if (!journal_load(overlay, size, &found) || overlay->failure ||
        !overlay_read(overlay, &superblock, sizeof superblock, 0))
        return error_system(error, "cannot read %s", container->path);
    if (found && access == ACCESS_WRITE) {
        if (!journal_apply(overlay))
            return error_system(error, "cannot write %s", container->path);
        overlay_release(overlay);
    }
    if (memcmp(superblock.signature, HDF5_SIGNATURE, sizeof superblock.signature) != 0)
        return error_set(error,
                         "%s is not a permbench store: it is %s; `pb-collect import` and `pb-store "
                         "append` make a store from other files",
                         container->path, size ? "no HDF5 file" : "empty");
    if (superblock.version != SUPERBLOCK_VERSION)
        return report_foreign(container, error);
    if (superblock.end > overlay->size && access != ACCESS_SALVAGE)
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
    return version <= FORMAT_VERSION ||
           error_set(error,
                     "%s has format version %jd, which is newer than this release's %d; upgrade "
                     "permbench",
                     container->path, (intmax_t)version, FORMAT_VERSION);
}

static bool start(struct container *container, enum access access, bool *busy, struct error *error)
{
    off_t size = open_locked(container, access, busy, error);
    if (size < 0 || !find_committed_state(container, access, (uint64_t)size, error))
        return false;
    container->file.id =
        driver_open(&container->overlay, access == ACCESS_WRITE ? DRIVER_WRITE : DRIVER_READ);
    if (container->file.id < 0)
        return report_damage(container, "HDF5 cannot open it", error);
    if (!check_version(container, error))
        return false;
    if (access != ACCESS_WRITE)
        return true;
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
    container->path = path;
    container->file.id = container->overlay.descriptor = -1;
    for (size_t i = 0; i < DATASET_COUNT; i++)
        container->datasets[i] = (struct dataset){&container->file, &layout_forms[i]};
    for (size_t i = 0; i < TEXTS_COUNT; i++) {
        struct dataset *parts = &container->datasets[PLAIN_DATASET_COUNT + 3 * i];
        container->texts[i] =
            (struct texts){parts, parts + 1, parts[2].form->path ? parts + 2 : NULL};
    }
    if (start(container, access, busy, error))
        return container;
    container->created = false;
    container_close(container);
    return NULL;
}

bool container_check(struct container *container, struct error *error)
{
    return (!container->file.failed && !container->overlay.failure) ||
           report_damage(container, container->file.fault, error);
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
    if (!journal_commit(&container->overlay))
        return error_system(error, "cannot write %s", container->path);
    container->overlay.streaming = container->created = false;
    return true;
}

void container_unlock(struct container *container)
{
    flock(container->overlay.descriptor, LOCK_UN);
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
    encoder_release(&container->file.encoder);
    free(container);
}
