#include "store/lib/notation/scale.h"

#include <math.h>
#include <stdio.h>

#include "store/lib/base/text.h"
#include "store/lib/notation/unit.h"

struct scale unit_scale(const char *unit, double magnitude)
{
    static const char *const decimal[] = {"p", "n", "µ", "m", "", "k", "M", "G", "T", "P"};
    static const char *const binary[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi"};
    enum { PLAIN = 4, LARGEST = 5 };
    bool bytes = text_equal(unit, "B"), count = !unit, rate = text_equal(unit, "1/s");
    bool physical = !count && !bytes && !rate && unit_is_known(unit);
    int least = physical && !text_equal(unit, "B/s") ? -PLAIN : 0;
    int most = text_equal(unit, "s") || !(bytes || count || rate || physical) ? 0 : LARGEST;
    /* A count stays whole while it is short, and what would round up to 1000 moves on. */
    int step = 0;
    double base = bytes ? 1024 : 1000;
    magnitude = count && fabs(magnitude) < 1e5 ? 1 : fabs(magnitude);
    for (; step < most && magnitude >= 999.5; step++)
        magnitude /= base;
    for (; step <= 0 && step > least && magnitude > 0 && magnitude < 0.9995; step--)
        magnitude *= base;

    struct scale scale = {pow(base, step), ""};
    const char *prefix = bytes ? binary[step] : decimal[PLAIN + step];
    snprintf(scale.label, sizeof scale.label, "%s%s", prefix, count ? "" : rate ? "/s" : unit);
    return scale;
}

struct scale counted_scale(const char *unit, const char *counted, double magnitude)
{
    struct scale scale = unit_scale(unit, magnitude);
    size_t prefix = strcspn(scale.label, "/");
    if (counted && text_equal(unit, "1/s"))
        snprintf(scale.label + prefix, sizeof scale.label - prefix, "%.32s/s", counted);
    return scale;
}

void strbuf_add_quantity(struct strbuf *out, double value, const char *unit)
{
    struct scale scale = unit_scale(unit, value);
    double scaled = value / scale.divisor;
    strbuf_format(out, fabs(scaled) >= 100 && fabs(scaled) < 1e15 ? "%.0f%s%s" : "%.3g%s%s", scaled,
                  *scale.label ? " " : "", scale.label);
}
