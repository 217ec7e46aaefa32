/* A store's file, open and locked, with its datasets. Changes last only if they are committed. */
#ifndef PB_LAYOUT_CONTAINER_H
#define PB_LAYOUT_CONTAINER_H

#include "store/lib/hdf5/disk/overlay.h"
#include "store/lib/hdf5/layout/layout.h"

enum access {
    ACCESS_READ,
    ACCESS_SALVAGE, /* reads a file that was cut short, too */
    ACCESS_WRITE,   /* creates a file that is missing or empty */
    ACCESS_UNMARK,  /* writes in spite of another writer's mark, which a commit clears */
};

struct container {
    const char *path;
    enum access access;
    struct hdf5_file file;
    struct dataset datasets[DATASET_COUNT];
    struct texts texts[TEXTS_COUNT];

    struct overlay overlay;
    int64_t version;
    bool created; /* by this opening, so that it goes again unless there is a commit */
};

/* NULL on failure. With `busy`, it does not wait for another writer, and says there if that was
 * why. */
struct container *container_open(const char *path, enum access access, bool *busy,
                                 struct error *error);
/* Turns a fault that a dataset has noted into an error. */
bool container_check(struct container *container, struct error *error);
void container_omit_recovery_advice(void);
/* Makes the format version at least this, as part of the commit. */
void container_raise_version(struct container *container, int32_t version);
/* After this, successful or not, the container can only be closed. */
bool container_commit(struct container *container, struct error *error);
void container_close(struct container *container);

/*
 * Makes an empty store appear. With `replace`, it takes the place of the empty file at the path,
 * whose lock the caller holds. Otherwise it leaves alone what another process has put there first.
 * Sets `created` if it did not.
 */
bool creation_publish(const char *path, bool replace, bool *created, struct error *error);

#endif
