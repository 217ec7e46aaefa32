/* For "did you mean". */
#ifndef PB_BASE_NEAREST_H
#define PB_BASE_NEAREST_H

#include <stddef.h>

/* The name that a slip of the fingers would explain, or NULL. */
const char *nearest_name(const char *typed, const char *const *names, size_t count);

#endif
