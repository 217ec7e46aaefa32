#include "store/lib/notation/unit.h"

#include <math.h>

#include "store/lib/base/text.h"
#include "store/lib/notation/number.h"

#define KI 1024.0

struct known_unit {
    const char *spellings; /* each between bars */
    struct conversion conversion;
};

static const struct known_unit known_units[] = {
    {"|s|sec|secs|second|seconds|", {"s", 1, 1}},
    {"|ms|msec|msecs|millisecond|milliseconds|", {"s", 1, 1e3}},
    {"|us|µs|μs|usec|usecs|microsecond|microseconds|", {"s", 1, 1e6}},
    {"|ns|nsec|nsecs|nanosecond|nanoseconds|", {"s", 1, 1e9}},
    {"|ps|", {"s", 1, 1e12}},
    {"|min|minute|minutes|", {"s", 60, 1}},
    {"|h|hr|hour|hours|", {"s", 3600, 1}},
    {"|day|days|", {"s", 86400, 1}},
    {"|B|byte|bytes|Byte|Bytes|", {"B", 1, 1}},
    {"|kB|KB|", {"B", 1e3, 1}},
    {"|MB|", {"B", 1e6, 1}},
    {"|GB|", {"B", 1e9, 1}},
    {"|TB|", {"B", 1e12, 1}},
    {"|KiB|kiB|", {"B", KI, 1}},
    {"|MiB|", {"B", KI *KI, 1}},
    {"|GiB|", {"B", KI *KI *KI, 1}},
    {"|TiB|", {"B", KI *KI *KI *KI, 1}},
    {"|bit|bits|", {"B", 1, 8}},
    {"|kbit|Kbit|", {"B", 125, 1}},
    {"|Mbit|Mbits|Mb|", {"B", 125e3, 1}},
    {"|Gbit|Gbits|Gb|", {"B", 125e6, 1}},
    {"|kbps|Kbps|", {"B/s", 125, 1}},
    {"|Mbps|", {"B/s", 125e3, 1}},
    {"|Gbps|", {"B/s", 125e6, 1}},
    {"|J|Joules|joules|", {"J", 1, 1}},
    {"|kJ|", {"J", 1e3, 1}},
    {"|mJ|", {"J", 1, 1e3}},
    {"|uJ|µJ|", {"J", 1, 1e6}},
    {"|Wh|", {"J", 3600, 1}},
    {"|kWh|", {"J", 3.6e6, 1}},
    {"|W|watts|Watts|", {"W", 1, 1}},
    {"|kW|", {"W", 1e3, 1}},
    {"|mW|", {"W", 1, 1e3}},
    {"|uW|µW|", {"W", 1, 1e6}},
    {"|Hz|", {"Hz", 1, 1}},
    {"|kHz|", {"Hz", 1e3, 1}},
    {"|MHz|", {"Hz", 1e6, 1}},
    {"|GHz|", {"Hz", 1e9, 1}},
    {"||1|op|ops|item|items|req|reqs|requests|msg|msgs|messages|Messages|iter|it|", {"1", 1, 1}},
    {"|k|K|kops|Kops|", {"1", 1e3, 1}},
    {"|M|Mops|MOPS|Mmsgs|", {"1", 1e6, 1}},
    {"|G|Gops|", {"1", 1e9, 1}},
    {"|MMPS|", {"1/s", 1e6, 1}},
};

const char *direction_name(enum direction better)
{
    return better == BETTER_LOWER ? "lower" : better == BETTER_HIGHER ? "higher" : NULL;
}

bool direction_parse(const char *text, enum direction *better)
{
    *better = text_equal(text, "lower")    ? BETTER_LOWER
              : text_equal(text, "higher") ? BETTER_HIGHER
                                           : BETTER_UNKNOWN;
    return *better != BETTER_UNKNOWN;
}

static const struct conversion *find_simple(const char *unit, size_t length)
{
    char wanted[24];
    if (length + 3 > sizeof wanted || memchr(unit, '|', length))
        return NULL;
    wanted[0] = wanted[length + 1] = '|';
    memcpy(wanted + 1, unit, length);
    wanted[length + 2] = '\0';
    for (size_t i = 0; i < COUNT_OF(known_units); i++)
        if (strstr(known_units[i].spellings, wanted))
            return &known_units[i].conversion;
    return NULL;
}

static bool has_base(const struct conversion *conversion, const char *base)
{
    return conversion && text_equal(conversion->base, base);
}

static bool find_conversion(const char *unit, struct conversion *found)
{
    const char *slash = strchrnul(unit, '/');
    const struct conversion *above = find_simple(unit, (size_t)(slash - unit));
    if (!above || (!*slash && has_base(above, "1")))
        return false;
    *found = *above;
    if (!*slash)
        return true;
    const struct conversion *below = find_simple(slash + 1, strlen(slash + 1));
    if (has_base(below, "1") && below->times == 1)
        return !has_base(above, "1");
    if (!has_base(below, "s") || !(has_base(above, "B") || has_base(above, "1")))
        return false;
    double times = above->times * below->per, per = above->per * below->times;
    *found = (struct conversion){has_base(above, "B") ? "B/s" : "1/s", times, per};
    return true;
}

struct conversion unit_conversion(const char *unit)
{
    struct conversion found;
    return unit && find_conversion(unit, &found)
               ? found
               : (struct conversion){unit && *unit ? unit : NULL, 1, 1};
}

bool unit_is_known(const char *unit)
{
    struct conversion found;
    return unit && find_conversion(unit, &found);
}

const char *unit_counted(const char *unit)
{
    static const struct pair nouns[] = {{"op", "ops"},   {"item", "items"},    {"req", "req"},
                                        {"msg", "msgs"}, {"messages", "msgs"}, {"it", "it"}};
    if (!unit || !strchr(unit, '/') || !text_equal(unit_conversion(unit).base, "1/s"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(nouns); i++)
        if (strcasestr(unit, nouns[i].name))
            return nouns[i].value;
    return NULL;
}

enum direction unit_usual_direction(const char *unit)
{
    const char *base = unit_conversion(unit).base;
    if (!base)
        return BETTER_UNKNOWN;
    const char *slash = strrchr(base, '/');
    if (slash && has_base(find_simple(slash + 1, strlen(slash + 1)), "s"))
        return BETTER_HIGHER;
    return text_equal(base, "s") || text_equal(base, "B") || text_equal(base, "J") ? BETTER_LOWER
                                                                                   : BETTER_UNKNOWN;
}

double conversion_apply(const struct conversion *conversion, double value)
{
    if (conversion->times == conversion->per || !isfinite(value))
        return value;
    double places = log10(conversion->times) - log10(conversion->per);
    if (places != round(places) || value == round(value))
        return value * conversion->times / conversion->per;
    char text[NUMBER_TEXT_SIZE + 8];
    number_print(value, text);
    char *exponent = strchrnul(text, 'e');
    int64_t before = 0;
    if (*exponent)
        integer_parse(exponent + 1, &before);
    snprintf(exponent, 8, "e%d", (int)(before + (int)places) % 1000);
    double shifted;
    return number_parse(text, &shifted) ? shifted : copysign(INFINITY, value);
}
