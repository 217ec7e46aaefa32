/* Dates as programs and spreadsheets print them. Without an offset, a time counts as UTC. */
#ifndef PB_TEXT_DATES_H
#define PB_TEXT_DATES_H

#include "store/lib/system/clock.h"

/* How to read 01/02/2026. */
enum date_order { DATE_ORDER_UNKNOWN, DATE_DAY_FIRST, DATE_MONTH_FIRST };

#define DATE_ORDER_CHOICES "day-first|month-first"

/* From one of those choices, or NULL. */
enum date_order date_order_named(const char *name);
/* False for a text that is no date, or is two while the order is unknown. */
bool date_read(const char *text, enum date_order order, int64_t *moment);
/* The only order in which the text is a date, if there is just one. */
enum date_order date_order_shown(const char *text);

#endif
