/*
 * Format files: those in data/formats/, and users' own. Each is read when it is first asked for,
 * and stays as it was then for as long as the program runs.
 */
#ifndef PB_DESCRIBED_LIBRARY_H
#define PB_DESCRIBED_LIBRARY_H

#include "collect/parse/reading/format.h"

/* Whether it is a file's path, and not a format's name. */
bool format_is_path(const char *name);
/* NULL on failure. */
const struct format *library_load_own(const char *path, struct error *error);
/* The same from a file's text. All but its patterns lives in the arena. */
const struct format *library_compile(struct arena *arena, const char *text, const char *path,
                                     struct error *error);

/* The names of the shipped ones, sorted. NULL if their folder is missing. */
const struct strings *library_names(struct error *error);
/* Takes one of those names. NULL on failure. */
const struct format *library_load(const char *name, struct error *error);

/* The names of the shipped formats that recognise a text. */
struct recognised {
    struct strings programs;
    struct strings wrappers; /* of programs that run another, such as GNU time */
};

bool library_recognise(struct arena *arena, const char *text, size_t length,
                       struct recognised *recognised, struct error *error);

#endif
