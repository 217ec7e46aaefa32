/* Numbers and names as programs and people print them. */
#ifndef PB_READING_FIGURES_H
#define PB_READING_FIGURES_H

#include "store/lib/base/text.h"

enum decimal_sign { DECIMAL_UNKNOWN, DECIMAL_POINT, DECIMAL_COMMA };

/* From "point", "comma" or NULL. */
enum decimal_sign decimal_sign_named(const char *name);

enum figure_kind {
    FIGURE_NONE,
    FIGURE_ABSENT,    /* empty, N/A, nan, [Not Supported] and the like */
    FIGURE_AMBIGUOUS, /* 1,234 or 1.234, where the decimal sign is unknown */
    FIGURE_NUMBER,
};

struct figure {
    enum figure_kind kind;
    double value;           /* for an ambiguous one, with the point as the decimal sign */
    const char *rest;       /* what follows the number, after any spaces */
    enum decimal_sign sign; /* that the number proves, if any */
};

/* Reads the number that starts the text, which may have its thousands set apart. NULL is absent. */
struct figure figure_read(const char *text, enum decimal_sign sign);
/* The same for a program's output, where a point is a point unless `sign` says otherwise. */
struct figure figure_read_output(const char *text, enum decimal_sign sign);

/* Where the text stands among the words, in upper or lower case; or `count`. */
size_t word_place(const char *text, const char *const *words, size_t count);
#define WORD_IS_AMONG(text, words) (word_place(text, words, COUNT_OF(words)) < COUNT_OF(words))

/* Turns no-break spaces, as in text copied from a web page, into ordinary ones, in place. */
char *spaces_made_plain(char *text);
/* Splits at runs of blanks, in place, into up to `most` words. `is_whole` may be NULL. */
size_t split_blanks(char *line, char **words, size_t most, bool *is_whole);
/* Takes "(ms)" or "[ms]" off the end of a heading, in place. Returns the unit, or NULL. */
char *heading_take_unit(char *heading);
/* "Avg Latency" becomes "avg_latency", in place. */
char *name_simplified(char *name);

#endif
