/* A format whose reader is a description. */
#ifndef PB_DESCRIBED_READER_H
#define PB_DESCRIBED_READER_H

#include "collect/parse/described/description.h"
#include "collect/parse/reading/format.h"

/* Regular expressions may span lines, so the text is held whole. */
enum { OUTPUT_TEXT_LIMIT = 32 * 1024 * 1024, FILE_TEXT_LIMIT = 64 * 1024 * 1024 };

/* A pointer to its first member leads back to it. */
struct described_format {
    struct format format;
    struct description description;
};

/* Sets the format's functions, and the traits that follow from its description. */
void described_format_equip(struct described_format *described);

#endif
