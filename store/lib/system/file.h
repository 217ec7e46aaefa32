/* Whole files and whole writes. Every error names the file. All that writes asks guard.h. */
#ifndef PB_SYSTEM_FILE_H
#define PB_SYSTEM_FILE_H

#include "store/lib/base/error.h"
#include "store/lib/base/hash.h"
#include "store/lib/base/strbuf.h"

/* Writes every byte, through short writes and signals. False with errno set. */
bool write_all(int descriptor, const void *bytes, size_t size);
/* Adds what remains to be read. False with errno set, to EFBIG past `limit` bytes. */
bool read_all(int descriptor, size_t limit, struct strbuf *contents);

/* Each passes on what remains to be read. False with errno set. */
bool descriptor_copy(int source, int sink);
bool descriptor_hash(int source, struct hasher *hasher);

/* Adds the file's bytes as they are. For text that people wrote, see lines.h. */
bool file_read(const char *path, size_t limit, struct strbuf *contents, struct error *error);
/* Writes a file beside `path` and renames it, so that a failure leaves an earlier one as it was. */
bool file_replace(const char *path, const void *bytes, size_t size, struct error *error);
/* The same, but "-" is standard output. */
bool file_replace_or_print(const char *path, const struct strbuf *text, struct error *error);

/* The same for contents that are written in parts, to the descriptor. */
struct file_draft {
    int descriptor;
    const char *path;
    const char *name, *target; /* private */
};

bool file_draft_start(struct arena *arena, const char *path, struct file_draft *draft,
                      struct error *error);
/* A draft that was started is ended by one of these two. */
bool file_draft_finish(struct file_draft *draft, struct error *error);
void file_draft_abandon(struct file_draft *draft);

struct new_file {
    const char *path;
    const struct strbuf *contents;
    const char *draft; /* private */
};

struct new_files {
    LIST_OF(struct new_file);
};

/*
 * Replaces those whose contents differ, and counts them. All are written beside their places before
 * the first is renamed, so that a full disk changes none.
 */
bool files_update(struct new_files *files, size_t *changed, struct error *error);

/* Opens a file to write, with O_TRUNC or O_APPEND. Returns its descriptor, or -1. */
int file_create(const char *path, int how, struct error *error);
/* A read-write file without a name, in TMPDIR. Returns its descriptor, or -1. */
int file_temporary(struct error *error);
/* Makes the folder and any missing parents. */
bool folder_make(const char *path, struct error *error);

#endif
