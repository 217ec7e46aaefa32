/* Finds the files of /sys. PERMBENCH_SYSFS names another folder for it, as in a container. */
#ifndef PB_PROBE_SYSFS_H
#define PB_PROBE_SYSFS_H

#include "store/lib/base/strings.h"

/* The paths below /sys that fit a pattern. */
struct strings sysfs_find(struct arena *arena, const char *pattern);
/* The name of the folder that lies `levels` above the path. */
const char *sysfs_owner(struct arena *arena, const char *path, int levels);
/* The trimmed text of the file `name` in the same folder as the path; "" if it is unreadable. */
char *sysfs_text_beside(struct arena *arena, const char *path, const char *name);
/* Whether the user has named a folder in place of /sys. */
bool sysfs_is_chosen(void);

#endif
