/* Whole files, whole writes, and paths. Every error names the file. */
#ifndef PB_BASE_FILE_H
#define PB_BASE_FILE_H

#include "store/lib/base/error.h"
#include "store/lib/base/hash.h"
#include "store/lib/base/strbuf.h"

/* Writes every byte, through short writes and signals. False with errno set. */
bool write_all(int descriptor, const void *bytes, size_t size);
/* Adds what remains to be read. False with errno set, to EFBIG past `limit` bytes. */
bool read_all(int descriptor, size_t limit, struct strbuf *contents);

/* Passes what remains of `source` to `sink` unless that is -1, and to the hasher unless that is
 * NULL. False with errno set. */
bool descriptor_copy(int source, int sink, struct hasher *hasher);

/* Adds the file's bytes as they are. For text that people wrote, see lines.h. */
bool file_read(const char *path, size_t limit, struct strbuf *contents, struct error *error);
/* Writes a file beside `path` and renames it, so that a failure leaves an earlier one as it was. */
bool file_replace(const char *path, const void *bytes, size_t size, struct error *error);
/* A read-write file without a name, in TMPDIR. Returns its descriptor, or -1. */
int file_temporary(struct error *error);
/* Makes the folder and any missing parents. */
bool folder_make(const char *path, struct error *error);

/* `path` as seen from `folder`. An absolute path stays as it is. */
char *path_join(struct arena *arena, const char *folder, const char *path);
/* The folder that holds the path: "." for a bare name. */
char *path_folder(struct arena *arena, const char *path);
const char *path_name(const char *path);
/* A harmless name for a file. Where that alters more of the text than its spaces, a hash keeps it
 * unique. */
char *file_name_for(struct arena *arena, const char *text);
/*
 * The executable file that a command name stands for, or NULL. `search` is a PATH, or NULL for our
 * own. Names with a slash, and relative entries of the PATH, start at `folder` (NULL: here).
 */
char *path_find_program(struct arena *arena, const char *name, const char *search,
                        const char *folder);

/* Our own files, found from the running program, in the build tree and once installed. */
#define OWN_PROGRAMS "bin"
#define OWN_HELPERS "libexec/permbench"
#define OWN_DATA "share/permbench"
char *path_own(struct arena *arena, const char *place, const char *name, struct error *error);

#endif
