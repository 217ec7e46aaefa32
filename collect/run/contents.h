/* Fingerprints of the contents of files. Each file is read once. A zeroed struct is ready. */
#ifndef PB_RUN_CONTENTS_H
#define PB_RUN_CONTENTS_H

#include <sys/stat.h>

#include "store/lib/base/error.h"
#include "store/lib/base/hash.h"
#include "store/lib/base/names.h"

struct content {
    struct hash hash;
    struct stat facts;
};

struct contents {
    struct names paths;
    LIST_OF(struct content);
};

/* Of a file, or of a folder with all that is in it. */
bool contents_hash(struct contents *contents, const char *path, struct hash *hash,
                   struct error *error);
/* A file that has been changed since it was read, or NULL. */
const char *contents_changed(const struct contents *contents);
void contents_release(struct contents *contents);

#endif
