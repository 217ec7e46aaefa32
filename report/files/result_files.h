/* Lets `compare OLD NEW` take other tools' result files, which pb-collect imports on the spot. */
#ifndef PB_FILES_RESULT_FILES_H
#define PB_FILES_RESULT_FILES_H

#include "report/query/query.h"
#include "store/lib/cli/command.h"

/* Those of `pb-collect import` that say how to read a file. */
struct file_flags {
    const char *format, *decimal;
    struct strings keys, units;
    bool each_repetition;
};

extern const struct flag file_flags[];

/* The first of those flags that was given, or NULL. */
const char *file_flags_given(const struct file_flags *flags);
/* False for a store, and for what can only be a missing or damaged one. */
bool is_result_file(const char *path);
/*
 * Opens both, of which one may be a store. Adds to `pool` the keys that only tell which side a run
 * is on. The caller closes the stores, also after a failure.
 */
bool result_files_open(struct arena *arena, const struct strings *paths,
                       const struct file_flags *flags, struct sources *sources,
                       struct strings *pool, struct error *error);

#endif
