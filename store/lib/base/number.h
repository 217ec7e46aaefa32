/* Numbers, durations and sizes as text. The programs never set a locale, so a point is a point. */
#ifndef PB_BASE_NUMBER_H
#define PB_BASE_NUMBER_H

#include "store/lib/base/error.h"
#include "store/lib/base/strbuf.h"

enum { NUMBER_TEXT_SIZE = 32 };

/* The whole text as a finite decimal number. No spaces, hexadecimal, "nan" or "inf". */
bool number_parse(const char *text, double *value);
/* The same for the start of the text. Returns the bytes read, or 0. */
size_t number_scan(const char *text, double *value);
bool integer_parse(const char *text, int64_t *value);

/* Short text that reads back as the same finite double. Returns its length. */
size_t number_print(double value, char text[NUMBER_TEXT_SIZE]);
void strbuf_add_number(struct strbuf *buffer, double value);
void strbuf_add_integer(struct strbuf *buffer, int64_t value);

/* "10s", "250ms", "1.5m", "1h30m", "2d"; a bare number is seconds. Never negative. */
bool duration_parse(const char *text, double *seconds, struct error *error);
/* "4096", "256KiB", "10MB"; a bare K, M or G counts in 1024s. */
bool size_parse(const char *text, uint64_t *bytes, struct error *error);
/* "2%" or "0.02". Never negative. */
bool fraction_parse(const char *text, double *fraction, struct error *error);

#endif
