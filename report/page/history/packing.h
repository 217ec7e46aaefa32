/*
 * Lists of integers as short text, which unpack() in data/page/series.js reads. A million values of
 * a history would take three times the room as JSON numbers.
 *
 * The text holds each integer's difference from the one before. A difference is written as
 * 4 * size + 2 * is_negative + is_repeated, and if it is repeated, the number of further times
 * follows. A number's digits are to the base 32, lowest first, as characters of the base64 alphabet
 * to which 32 is added if another digit follows.
 */
#ifndef PB_PAGE_HISTORY_PACKING_H
#define PB_PAGE_HISTORY_PACKING_H

#include "store/lib/base/strbuf.h"

/* No integer may be larger than this, so that a script's numbers hold what is written. */
#define PACKED_LIMIT 1e15

void strbuf_add_packed(struct strbuf *out, const int64_t *integers, size_t count);

#endif
