/* The range, the unit and the ticks of an axis. */
#include <math.h>

#include "report/chart/layout/dressing.h"
#include "store/lib/notation/scale.h"

#define MARGIN 0.05

enum { MOST_TICKS = 6, TICK_LIMIT = 700, MOST_DECIMALS = 6 };

double axis_share(const struct settled_axis *axis, double value)
{
    return axis->log ? log(value / axis->low) / log(axis->high / axis->low)
                     : (value - axis->low) / (axis->high - axis->low);
}

bool axis_holds(const struct settled_axis *axis, double value)
{
    return value >= axis->low && value <= axis->high;
}

double axis_share_within(const struct settled_axis *axis, double value, bool upper)
{
    if (isnan(value))
        return upper;
    return axis_share(axis, fmin(fmax(value, axis->low), axis->high));
}

struct box mark_box(const struct placed_panel *placed, const struct mark *mark, double width,
                    double height)
{
    double one = axis_share_within(&placed->y, mark->y, false) * height;
    double other = axis_share_within(&placed->y, mark->y2, true) * height;
    return (struct box){.left = axis_share_within(&placed->x, mark->x, false) * width,
                        .right = axis_share_within(&placed->x, mark->x2, true) * width,
                        .bottom = fmin(one, other),
                        .top = fmax(one, other)};
}

static void add_tick(struct arena *arena, struct settled_axis *axis, double scaled, int decimals)
{
    double share = axis_share(axis, scaled * axis->divisor);
    bool is_plain = decimals > 0 && decimals <= MOST_DECIMALS && scaled != 0;
    if (!(share > -1e-9 && share < 1 + 1e-9))
        return;
    *list_add(arena, &axis->ticks) =
        (struct tick){.at = scaled * axis->divisor,
                      .label = is_plain ? arena_format(arena, "%.*f", decimals, scaled)
                                        : arena_format(arena, "%.10g", scaled + 0.0)};
}

/* The least of 1, 2, 5, 10 and so on that is not below it. */
static double round_step(double rough)
{
    double power = pow(10, floor(log10(rough))), times = rough / power;
    if (times > 5)
        return 10 * power;
    return times > 2 ? 5 * power : ceil(times) * power;
}

static void add_even_ticks(struct arena *arena, struct settled_axis *axis, double room)
{
    double low = axis->low / axis->divisor, high = axis->high / axis->divisor;
    double step = round_step((high - low) / fmin(room, MOST_TICKS + 0.5));
    /* One tick alone gives no scale. */
    if (floor(high / step) <= ceil(low / step))
        step = round_step(step / 2.6);
    int decimals = (int)-floor(log10(step) + 1e-9);
    for (int i = 0; i <= 3 * MOST_TICKS; i++)
        add_tick(arena, axis, (floor(low / step) + i) * step, decimals);
}

static void add_log_ticks(struct arena *arena, struct settled_axis *axis, double room)
{
    double decades = log10(axis->high / axis->low);
    if (decades < 0.7) {
        add_even_ticks(arena, axis, room);
        return;
    }
    int stride = (int)(decades / fmin(room, MOST_TICKS + 1)) + 1;
    int first = (int)floor(log10(axis->low / axis->divisor));
    bool has_between = decades < 2 || (decades < 2.4 && room > 3 * decades);
    for (int power = first; power <= first + decades + 1 && power < first + TICK_LIMIT; power++) {
        if (power % stride == 0)
            add_tick(arena, axis, pow(10, power), 0);
        if (has_between) {
            add_tick(arena, axis, 2 * pow(10, power), 0);
            add_tick(arena, axis, 5 * pow(10, power), 0);
        }
    }
}

/* Between the first two ticks, if it keeps clear of both. */
static void add_tick_at_one(struct arena *arena, struct settled_axis *axis, double room)
{
    struct ticks *ticks = &axis->ticks;
    if (ticks->count < 2 || axis->divisor != 1 || ticks->items[0].at >= 1 ||
        ticks->items[1].at < 2 ||
        (axis_share(axis, 1) - axis_share(axis, ticks->items[0].at)) * room < 0.6)
        return;
    (void)list_add(arena, ticks);
    memmove(ticks->items + 2, ticks->items + 1, (ticks->count - 2) * sizeof *ticks->items);
    ticks->items[1] = (struct tick){.at = 1, .label = "1"};
}

struct axis_use axis_use_of(const struct panel *panel, bool vertical)
{
    const struct axis *axis = vertical ? &panel->y : &panel->x;
    struct axis_use use = {.extent = panel_extent(panel, vertical, axis->log)};
    use.log = axis->log && use.extent.low <= use.extent.high;
    if (axis->log && !use.log)
        use.extent = panel_extent(panel, vertical, false);
    if (!use.log && axis->worth_showing > 0)
        use.extent.high = axis->worth_showing;
    FOR_EACH (tick, &axis->ticks) {
        if (use.log && tick->at <= 0)
            continue;
        use.extent.low = fmin(use.extent.low, tick->at);
        use.extent.high = fmax(use.extent.high, tick->at);
    }
    if (use.extent.low > use.extent.high)
        use.extent = (struct extent){.low = 0, .high = 1};
    return use;
}

static double margin_of(const struct axis *axis, bool is_log, double low, double high)
{
    if (high - low > 1e-9 * fabs(high))
        return axis->exact ? 0 : (high - low) * MARGIN;
    return high == 0 || is_log ? 1 : fabs(high) * MARGIN;
}

/* The marks' range with some air around it. On a log scale, this is worked out in logarithms. */
static struct extent roomy_range(const struct axis *axis, struct axis_use use)
{
    double low = use.log ? log(use.extent.low) : use.extent.low;
    double high = use.log ? log(use.extent.high) : use.extent.high;
    bool pins_low = axis->from_zero && !use.log && low >= 0;
    bool pins_high = axis->from_zero && !use.log && high < 0;
    low = pins_low ? 0 : low;
    high = pins_high ? 0 : high;
    double margin = margin_of(axis, use.log, low, high);
    low -= pins_low ? 0 : margin;
    high = fmax(pins_high ? 0 : high + margin, low + (high - low) / (1 - use.headroom));
    return (struct extent){.low = use.log ? exp(low) : low, .high = use.log ? exp(high) : high};
}

struct settled_axis axis_settle(struct arena *arena, const struct axis *axis, struct axis_use use)
{
    struct extent range = roomy_range(axis, use);
    bool has_low = isfinite(axis->low) && (!use.log || axis->low > 0);
    struct settled_axis settled = {.low = has_low ? axis->low : range.low,
                                   .high = isfinite(axis->high) ? axis->high : range.high,
                                   .divisor = 1,
                                   .log = use.log,
                                   .label = text_visible(arena, axis->name)};
    if (settled.high <= settled.low)
        settled.high = settled.low + (settled.low != 0 ? fabs(settled.low) : 1);
    FOR_EACH (tick, &axis->ticks)
        if (axis_holds(&settled, tick->at))
            *list_add(arena, &settled.ticks) = *tick;
    if (axis->ticks.count)
        return settled;

    double size = use.log ? sqrt(settled.low) * sqrt(settled.high) * 3
                          : fmax(fabs(settled.low), fabs(settled.high)) / 2;
    struct scale scale = counted_scale(axis->unit, axis->counted, size);
    const char *unit = text_visible(arena, axis_unit_name(arena, axis, scale.label));
    settled.divisor = scale.divisor;
    if (unit && settled.label)
        settled.label = arena_format(arena, "%s (%s)", settled.label, unit);
    (use.log ? add_log_ticks : add_even_ticks)(arena, &settled, fmax(use.ticks, 2));
    if (axis->of_ratios)
        add_tick_at_one(arena, &settled, use.ticks);
    return settled;
}
