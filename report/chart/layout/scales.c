/* The part of layout.h that settles the range, the unit and the ticks of an axis. */
#include <math.h>

#include "report/chart/layout/layout.h"
#include "store/lib/notation/scale.h"

#define MARGIN 0.05

enum { WANTED_TICKS = 5, TICK_LIMIT = 700 };

double axis_share(const struct settled_axis *axis, double value)
{
    return axis->log ? log(value / axis->low) / log(axis->high / axis->low)
                     : (value - axis->low) / (axis->high - axis->low);
}

static void add_tick(struct arena *arena, struct settled_axis *axis, double scaled)
{
    double share = axis_share(axis, scaled * axis->divisor);
    if (share > -1e-9 && share < 1 + 1e-9)
        *list_add(arena, &axis->ticks) =
            (struct tick){scaled * axis->divisor, arena_format(arena, "%.10g", scaled + 0.0)};
}

static void add_even_ticks(struct arena *arena, struct settled_axis *axis)
{
    double low = axis->low / axis->divisor, high = axis->high / axis->divisor,
           rough = (high - low) / WANTED_TICKS, step = pow(10, floor(log10(rough)));
    step *= rough / step > 7 ? 10 : rough / step > 3.2 ? 5 : rough / step > 1.4 ? 2 : 1;
    for (int i = 0; i <= 3 * WANTED_TICKS; i++)
        add_tick(arena, axis, (floor(low / step) + i) * step);
}

static void add_log_ticks(struct arena *arena, struct settled_axis *axis)
{
    double decades = log10(axis->high / axis->low);
    int stride = (int)(decades / 7) + 1, first = (int)floor(log10(axis->low / axis->divisor));
    if (decades < 0.8) {
        add_even_ticks(arena, axis);
        return;
    }
    for (int power = first; power <= first + decades + 1 && power < first + TICK_LIMIT; power++) {
        if (power % stride == 0)
            add_tick(arena, axis, pow(10, power));
        if (decades < 2.4) {
            add_tick(arena, axis, 2 * pow(10, power));
            add_tick(arena, axis, 5 * pow(10, power));
        }
    }
}

static void settle_range(const struct panel *panel, bool vertical, struct settled_axis *settled)
{
    const struct axis *axis = vertical ? &panel->y : &panel->x;
    double low, high;
    settled->log = axis->log && panel_extent(panel, vertical, true, &low, &high);
    if (!settled->log && !panel_extent(panel, vertical, false, &low, &high)) {
        low = 0;
        high = 1;
    }
    FOR_EACH (tick, &axis->ticks) {
        low = settled->log && tick->at <= 0 ? low : fmin(low, tick->at);
        high = fmax(high, tick->at);
    }
    bool pinned_low = axis->from_zero && !settled->log && low >= 0,
         pinned_high = axis->from_zero && high < 0;
    low = settled->log ? log(low) : pinned_low ? 0 : low;
    high = settled->log ? log(high) : pinned_high ? 0 : high;
    double margin = high - low > 1e-9 * fabs(high) ? (axis->exact ? 0 : (high - low) * MARGIN)
                    : high == 0 || settled->log    ? 1
                                                   : fabs(high) * MARGIN;
    low -= pinned_low ? 0 : margin;
    high += pinned_high ? 0 : margin;
    settled->low = isfinite(axis->low) && (!settled->log || axis->low > 0) ? axis->low
                   : settled->log                                          ? exp(low)
                                                                           : low;
    settled->high = isfinite(axis->high) ? axis->high : settled->log ? exp(high) : high;
    if (settled->high <= settled->low)
        settled->high = settled->low + (settled->low != 0 ? fabs(settled->low) : 1);
}

struct settled_axis axis_settle(struct arena *arena, const struct panel *panel, bool vertical)
{
    const struct axis *axis = vertical ? &panel->y : &panel->x;
    struct settled_axis settled = {.divisor = 1, .label = axis->name};
    settle_range(panel, vertical, &settled);
    FOR_EACH (tick, &axis->ticks)
        if (tick->at >= settled.low && tick->at <= settled.high)
            *list_add(arena, &settled.ticks) = *tick;
    if (axis->ticks.count)
        return settled;
    double size = settled.log ? sqrt(settled.low) * sqrt(settled.high) * 3
                              : fmax(fabs(settled.low), fabs(settled.high)) / 2;
    struct scale scale = unit_scale(axis->unit, size);
    settled.divisor = scale.divisor;
    if (*scale.label && axis->name)
        settled.label = arena_format(arena, "%s (%s%s)", axis->name, *scale.label == '/' ? "1" : "",
                                     scale.label);
    (settled.log ? add_log_ticks : add_even_ticks)(arena, &settled);
    return settled;
}
