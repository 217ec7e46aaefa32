#include "store/lib/hdf5/layout/upkeep.h"

#include "store/lib/hdf5/disk/mark.h"
#include "store/lib/hdf5/layout/container.h"
#include "store/lib/system/message.h"

enum storage upkeep_storage(const char *path)
{
    struct error ignored;
    struct container *container = container_open(path, ACCESS_READ, NULL, &ignored);
    if (!container)
        return STORAGE_OURS;
    for (size_t i = 0; i < DATASET_COUNT; i++)
        if (layout_forms[i].path)
            dataset_count(&container->datasets[i]);
    enum storage storage = container->file.repacked ? STORAGE_REPACKED : STORAGE_OURS;
    if (container->file.undecodable)
        storage = STORAGE_UNDECODABLE;
    container_close(container);
    return storage;
}

/* HDF5 clears the mark when it closes a file that it could write. */
bool upkeep_clear_stale_mark(const char *path, struct error *error)
{
    if (!mark_is_stale(path))
        return true;
    struct container *container = container_open(path, ACCESS_UNMARK, NULL, error);
    if (!container)
        return false;
    bool done = container_commit(container, error);
    container_close(container);
    if (done)
        message_note("cleared the mark of a program that ended with %s open for writing", path);
    return done;
}

void upkeep_omit_recovery_advice(void)
{
    container_omit_recovery_advice();
}
