/* Each series against itself at an argument's first value, and the ideal line. */
#include <math.h>

#include "report/chart/charting.h"

/* From this factor between the argument's ends, the first values would crowd on a linear axis. */
#define LOG_SPREAD 32

enum { IDEAL_STEPS = 64 };

static struct estimate speedup_of(const struct contrasts *contrasts, const struct datum *datum)
{
    FOR_EACH (line, &contrasts->lines)
        if (line->after.group == datum->group)
            return line->meaning->better == BETTER_LOWER ? estimate_inverse(line->shift.ratio)
                                                         : line->shift.ratio;
    bool is_first = datum->x == 0 && datum->estimate.value > 0;
    return (struct estimate){.value = is_first ? 1 : NAN, .low = NAN, .high = NAN};
}

static bool add_series(struct charting *charting, const struct facet *facet, struct panel *panel,
                       size_t series)
{
    struct rivalry rivalry = {.key = facet->x.key->name, .baseline = facet->x.items[0].value};
    struct contrasts contrasts;
    FOR_EACH (datum, facet) {
        if (datum->series == series) {
            *list_add(charting->arena, &rivalry.groups) = datum->group;
            rivalry.metric = datum->meaning->metric;
        }
    }
    if (!rivalry.metric)
        return true;
    if (!contrasts_among(charting->selection, rivalry, &contrasts, charting->error))
        return false;
    FOR_EACH (datum, facet) {
        struct datum scaled = *datum;
        if (datum->series != series)
            continue;
        scaled.estimate = speedup_of(&contrasts, datum);
        datum_add_to_line(panel, facet, &scaled, "speedup");
    }
    return true;
}

/* In steps, since it is no straight line where only one axis is logarithmic. */
static void add_ideal(struct charting *charting, struct panel *panel, double first, double last)
{
    charting->figure->guide = name_text(charting->selection, "ideal");
    for (int step = 0; step <= IDEAL_STEPS; step++) {
        double factor = pow(last / first, (double)step / IDEAL_STEPS);
        panel_add(panel, LAYER_IDEAL, INK, (struct mark){.x = first * factor, .y = factor});
    }
}

static bool check_facet(struct charting *charting, const struct facet *facet, struct panel *panel)
{
    FOR_EACH (datum, facet)
        if (!datum->meaning->better)
            return error_set(charting->error,
                             "a speed-up needs to know whether lower or higher is better for %s; "
                             "--derive 'NAME[UNIT,higher]=%s' says so",
                             meaning_stored_name(datum->meaning),
                             meaning_stored_name(datum->meaning));
    return categories_place_numbers(charting, &facet->x, &panel->x) ||
           error_set(charting->error, "a speed-up needs ascending numbers for %s at every point",
                     facet->x.key->name);
}

static bool draw(struct charting *charting, const struct facet *facet, struct panel *panel)
{
    if (!check_facet(charting, facet, panel))
        return false;
    for (size_t series = 0; series < charting->figure->series.count; series++)
        if (!add_series(charting, facet, panel, series))
            return false;
    double first = facet->x.items[0].at, last = facet->x.items[facet->x.count - 1].at;
    struct pair start = {.name = facet->x.key->name, .value = facet->x.items[0].value};
    panel->y.name =
        arena_format(charting->arena, "%s over %s", name_text(charting->selection, "speed-up"),
                     keys_text(charting->selection, &(struct pairs){.items = &start, .count = 1}));
    panel->y.of_ratios = panel->y.from_zero = true;
    panel->y.log = panel->x.log = panel->x.log && last >= LOG_SPREAD * first;
    if (first > 0)
        add_ideal(charting, panel, first, last);
    return true;
}

/* Speed-ups have no unit, so every benchmark's can be read from one scale. */
static bool specify(struct arena *arena, struct specification *spec, struct error *error)
{
    (void)error;
    if (!spec->chart.share.count)
        strings_add(arena, &spec->chart.share, "y");
    return true;
}

const struct chart_kind speedup_chart = {.name = "speedup",
                                         .key_axes = 1,
                                         .needs_numbers = true,
                                         .has_values = true,
                                         .specify = specify,
                                         .draw = draw};
