/* What launchers, test drivers and logs put before each line that a program prints. */
#ifndef PB_READING_PREFIXES_H
#define PB_READING_PREFIXES_H

#include "store/lib/base/strbuf.h"

/*
 * The bytes that such prefixes take at the line's start. Adds to `source` what they say of the
 * process that printed it: its rank, test, pod or job.
 */
size_t prefixes_length(const char *line, size_t length, struct strbuf *source);

#endif
