#include "collect/parse/text/dates.h"

#include <time.h>

#include "store/lib/base/text.h"

enum date_order date_order_named(const char *name)
{
    if (!name)
        return DATE_ORDER_UNKNOWN;
    return text_equal(name, "day-first") ? DATE_DAY_FIRST : DATE_MONTH_FIRST;
}

static bool read_as(const char *text, const char *day_layout, int64_t *moment)
{
    static const char *const clocks[] = {
        "",        " %T",       " %R",          " %T %z",        " %T UTC",
        " %T GMT", " %I:%M %p", " %I:%M:%S %p", ", %I:%M:%S %p", "-%T"};
    struct tm day = {0};
    const char *rest = strptime(text, day_layout, &day);
    for (size_t i = 0; rest && day.tm_year >= 0 && i < COUNT_OF(clocks); i++) {
        struct tm time = day;
        const char *end = strptime(rest, clocks[i], &time);
        if (!end || *end)
            continue;
        int64_t offset = time.tm_gmtoff;
        *moment = (timegm(&time) - offset) * INT64_C(1000000);
        return time.tm_mday == day.tm_mday; /* timegm makes March of 30 February */
    }
    return false;
}

static bool read_as_any(const char *text, struct strings layouts, int64_t *moment)
{
    FOR_EACH (layout, &layouts)
        if (read_as(text, *layout, moment))
            return true;
    return false;
}

static bool read_in_order(const char *text, enum date_order order, int64_t *moment)
{
    if (order == DATE_DAY_FIRST)
        return read_as_any(text, STRINGS("%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y"), moment);
    return read_as_any(text, STRINGS("%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y"), moment);
}

static bool read_plain(const char *text, int64_t *moment)
{
    size_t digits = strspn(text, "0123456789");
    if (moment_parse(text, moment))
        return true;
    if (!text[digits] && (digits == 10 || digits == 13)) {
        *moment = strtoll(text, NULL, 10) * (digits == 10 ? 1000000 : 1000);
        return true;
    }
    if (digits == 4 || digits == 8)
        return read_as_any(text, STRINGS("%Y/%m/%d", "%Y.%m.%d", "%Y-%m-%d", "%Y%m%d"), moment);
    return read_as_any(text,
                       STRINGS("%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y",
                               "%b %d %Y", "%a, %d %b %Y", "%a, %b %d, %Y", "%a %b %d %T %Y",
                               "%a %b %d %T UTC %Y"),
                       moment);
}

bool date_read(const char *text, enum date_order order, int64_t *moment)
{
    int64_t read, other;
    if (!order)
        order = date_order_shown(text);
    bool is_date = read_plain(text, &read);
    if (!is_date && order)
        is_date = read_in_order(text, order, &read);
    else if (!is_date)
        is_date = read_in_order(text, DATE_DAY_FIRST, &read) &&
                  read_in_order(text, DATE_MONTH_FIRST, &other) && read == other;
    if (is_date)
        *moment = read;
    return is_date;
}

enum date_order date_order_shown(const char *text)
{
    int64_t moment;
    bool day_first = read_in_order(text, DATE_DAY_FIRST, &moment);
    if (day_first == read_in_order(text, DATE_MONTH_FIRST, &moment))
        return DATE_ORDER_UNKNOWN;
    return day_first ? DATE_DAY_FIRST : DATE_MONTH_FIRST;
}
