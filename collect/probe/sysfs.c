#include "collect/probe/sysfs.h"

#include <glob.h>

#include "store/lib/base/text.h"
#include "store/lib/system/file.h"
#include "store/lib/system/path.h"

enum { ATTRIBUTE_LIMIT = 64 * 1024 };

#define ROOT_VARIABLE "PERMBENCH_SYSFS"

bool sysfs_is_chosen(void)
{
    return getenv(ROOT_VARIABLE) != NULL;
}

struct strings sysfs_find(struct arena *arena, const char *pattern)
{
    const char *root = getenv(ROOT_VARIABLE);
    struct strings paths = {0};
    glob_t found;
    if (glob(path_join(arena, root ? root : "/sys", pattern), 0, NULL, &found) != 0)
        return paths;
    for (size_t i = 0; i < found.gl_pathc; i++)
        strings_add(arena, &paths, arena_text(arena, found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

const char *sysfs_owner(struct arena *arena, const char *path, int levels)
{
    while (levels--)
        path = path_folder(arena, path);
    return path_name(path);
}

char *sysfs_text_beside(struct arena *arena, const char *path, const char *name)
{
    SCOPED(strbuf) text = {0};
    struct error unreadable;
    path = path_join(arena, path_folder(arena, path), name);
    if (!file_read(path, ATTRIBUTE_LIMIT, &text, &unreadable))
        return arena_text(arena, "");
    return text_trim(arena_text(arena, strbuf_text(&text)));
}
