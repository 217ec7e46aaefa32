#include "report/table/digits.h"

#include <math.h>

enum { LEAST_DIGITS = 2, USUAL_DIGITS = 3, MOST_DIGITS = 6, MOST_DECIMALS = 6 };

/* Beyond this a number is written with an exponent. */
#define LARGEST_PLAIN 1e15

/* The place of the first digit: 0 for units, 1 for tens, -1 for tenths. */
static int leading_place(double value)
{
    return value > 0 && isfinite(value) ? (int)floor(log10(value)) : 0;
}

/* The interval's longer side, or NaN. */
static double margin_of(struct estimate estimate)
{
    return fmax(estimate.value - estimate.low, estimate.high - estimate.value);
}

struct digits digits_of_metric(struct estimate estimate, const struct meaning *meaning)
{
    double whole = estimate.value != 0 ? fabs(estimate.value) : margin_of(estimate);
    whole = isfinite(whole) ? whole : 0;
    return digits_in_scale(estimate, meaning ? counted_scale(meaning->unit, meaning->counted, whole)
                                             : unit_scale(NULL, whole));
}

struct digits digits_in_scale(struct estimate estimate, struct scale scale)
{
    double margin = margin_of(estimate) / scale.divisor;
    double size = fabs(estimate.value) / scale.divisor;
    if (size == 0 && margin > 0)
        size = margin;
    int first = leading_place(size), significant = USUAL_DIGITS;
    if (margin > 0) {
        /* The last digit shown is the margin's first, or its second if the first is 1 or 2. */
        significant = first - leading_place(margin / 3) + 1;
        significant = MIN(MAX(significant, LEAST_DIGITS), MOST_DIGITS);
    } else if (size == floor(size) && (size == 0 || scale.divisor == 1)) {
        return (struct digits){scale, 0};
    } else {
        /* 0.9997 is rounded up to 1.00, and not to 1.000. */
        first = leading_place(size / 0.9995);
    }
    int decimals = significant - 1 - first;
    return (struct digits){scale, decimals > 0 ? decimals : 0};
}

static const char *number_text(struct arena *arena, double value, const struct digits *digits)
{
    double scaled = value / digits->scale.divisor;
    if (scaled != 0 && (fabs(scaled) >= LARGEST_PLAIN || digits->decimals > MOST_DECIMALS))
        return arena_format(arena, "%.2e", scaled);
    int decimals = digits->decimals > MOST_DECIMALS ? 0 : digits->decimals;
    const char *text = arena_format(arena, "%.*f", decimals, scaled);
    bool negative_zero = text[0] == '-' && text[strspn(text, "-0.")] == '\0';
    return text + negative_zero;
}

struct cell cell_quantity(struct arena *arena, double value, const struct digits *digits)
{
    struct cell cell = cell_number(value);
    if (cell.has_number) {
        cell.text = number_text(arena, value, digits);
        cell.unit = *digits->scale.label ? arena_text(arena, digits->scale.label) : NULL;
    }
    return cell;
}

struct cell cell_of_metric(struct arena *arena, double value, const struct meaning *meaning)
{
    struct digits digits = digits_of_metric((struct estimate){value, NAN, NAN}, meaning);
    return cell_quantity(arena, value, &digits);
}

struct cell cell_value(struct arena *arena, double value, const char *unit)
{
    return cell_of_metric(arena, value, &(struct meaning){.unit = unit});
}

struct cell cell_interval(struct arena *arena, struct estimate estimate,
                          const struct digits *digits)
{
    if (!isfinite(estimate.low) || !isfinite(estimate.high))
        return (struct cell){0};
    return (struct cell){.text = arena_format(arena, "[%s, %s]",
                                              number_text(arena, estimate.low, digits),
                                              number_text(arena, estimate.high, digits)),
                         .tone = TONE_FAINT};
}

struct cell cell_margin(struct arena *arena, struct estimate estimate, const struct digits *digits)
{
    double margin = margin_of(estimate);
    if (!isfinite(margin))
        return (struct cell){0};
    double percent = margin > 0 ? 100 * margin / fabs(estimate.value) : 0;
    struct cell cell = {.tone = TONE_FAINT};
    if (percent >= 1000)
        cell.text = arena_format(arena, "±%s", number_text(arena, margin, digits));
    else if (percent > 0 && percent < 0.05)
        cell.text = arena_format(arena, "±%.2f%%", fmax(percent, 0.01));
    else
        cell.text = arena_format(arena, "±%.*f%%", percent > 0 && percent < 9.95, percent);
    return cell;
}

struct cell cell_count(struct arena *arena, size_t count)
{
    struct cell cell = cell_number((double)count);
    cell.text = arena_format(arena, "%zu", count);
    return cell;
}

struct digits digits_for_ratio(double ratio)
{
    int first = leading_place(ratio);
    return (struct digits){.scale.divisor = 1,
                           .decimals = first < 0 ? 1 - first : MAX(2 - first, 0)};
}

struct cell cell_ratio(struct arena *arena, double ratio)
{
    struct digits digits = digits_for_ratio(ratio);
    return cell_quantity(arena, ratio, &digits);
}

struct cell cell_change(struct arena *arena, double ratio)
{
    struct cell cell = cell_number(ratio);
    double percent = 100 * (ratio - 1);
    if (!cell.has_number)
        return cell;
    if (ratio >= 10 || ratio < 0.01)
        cell.text = arena_format(arena, ratio >= 100 && ratio < 1e9 ? "%.0f×" : "%.3g×", ratio);
    else if (fabs(percent) < 0.05)
        cell.text = "0.0%";
    else
        cell.text = arena_format(arena, "%+.1f%%", percent);
    return cell;
}
