/*
 * Keeps what we write away from stores, spools and inputs, under whatever name or link. file.h asks
 * here before each write. A subcommand asks too, so that it refuses before it has done any work.
 */
#ifndef PB_SYSTEM_GUARD_H
#define PB_SYSTEM_GUARD_H

#include "store/lib/base/error.h"

#define HDF5_SIGNATURE "\211HDF\r\n\032\n"
#define SPOOL_INFIX ".spool-"

enum { SPOOL_ID_LENGTH = 22 };

/*
 * Each protects a path for the rest of this process, whether or not it exists yet. A folder stands
 * for the files in it. Stores, spools, compiled programs, campaigns and other YAML files that
 * exist are known without this.
 */
void guard_input(const char *path);
void guard_store(const char *path);
void guard_spool(const char *path);

/* Fails if writing to the path would harm a store, a spool, a program or an input. */
bool guard_check(const char *path, struct error *error);
/* Whether the descriptor leads to a store, as after `>>results.h5`. */
bool guard_is_store(int descriptor);
/* Where SPOOL_INFIX stands in a spool's name; NULL for any other name. */
const char *spool_suffix(const char *name);

#endif
