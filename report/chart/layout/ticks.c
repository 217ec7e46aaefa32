/* The labels of ticks: level where they fit, and otherwise slanted, shortened or thinned out. */
#include <math.h>

#include "report/chart/layout/dressing.h"

#define SHORTEST_NAME 4.5 /* in sizes of the font */

enum { MOST_TIERS = 8, SEQUENCE_DEGREES = 45 };

/* The labels along one axis. */
struct label_row {
    const struct lettering *lettering;
    bool is_small;
    struct strings labels;
    double *at, *places; /* of each, on the axis and in points */
    size_t *tiers;
};

static struct label_row row_of(const struct dressing *dressing, const struct ticks *ticks,
                               bool vertical)
{
    struct arena *arena = dressing->arena;
    const struct settled_axis *axis = vertical ? &dressing->placed->y : &dressing->placed->x;
    struct label_row row = {.lettering = dressing->lettering,
                            .at = arena_new(arena, ticks->count, sizeof *row.at),
                            .places = arena_new(arena, ticks->count, sizeof *row.places),
                            .tiers = arena_new(arena, ticks->count, sizeof *row.tiers)};
    FOR_EACH (tick, ticks) {
        const char *label = text_visible(arena, tick->label);
        if (!label || !axis_holds(axis, tick->at))
            continue;
        row.at[row.labels.count] = tick->at;
        row.places[row.labels.count] =
            axis_share(axis, tick->at) * (vertical ? dressing->height : dressing->width);
        strings_add(arena, &row.labels, label);
    }
    return row;
}

static double half_width(const struct label_row *row, size_t index)
{
    const struct lettering *lettering = row->lettering;
    double space = lettering->cell ? 1.5 * lettering->cell : 0.4 * lettering->size;
    return (text_width(lettering, row->labels.items[index]) + space) / 2;
}

/* Gives each level label the first tier on which it keeps clear. False if that takes more. */
static bool fits_level(const struct label_row *row, size_t tiers)
{
    double reached[MOST_TIERS];
    for (size_t tier = 0; tier < tiers; tier++)
        reached[tier] = -INFINITY;
    for (size_t i = 0; i < row->labels.count; i++) {
        size_t tier = 0;
        while (tier < tiers && row->places[i] - half_width(row, i) < reached[tier])
            tier++;
        if (tier == tiers)
            return false;
        reached[tier] = row->places[i] + half_width(row, i);
        row->tiers[i] = tier;
    }
    return true;
}

static double closest_pair(const struct label_row *row)
{
    double closest = INFINITY;
    for (size_t i = 1; i < row->labels.count; i++)
        closest = fmin(closest, row->places[i] - row->places[i - 1]);
    return closest;
}

/* Drops the labels that would touch the last one kept. `each` is 0 for their own widths. */
static size_t thin(struct label_row *row, double each)
{
    size_t kept = 0, count = row->labels.count;
    double reached = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double half = each ? each / 2 : half_width(row, i);
        if (row->places[i] - half < reached - 1e-9)
            continue;
        reached = row->places[i] + half;
        row->at[kept] = row->at[i];
        row->places[kept] = row->places[i];
        row->labels.items[kept++] = row->labels.items[i];
    }
    row->labels.count = kept;
    return count - kept;
}

/* The same labels, with those that are wider than the room on two lines. */
static struct label_row folded(struct arena *arena, struct label_row row, double room,
                               bool at_joiners)
{
    struct strings labels = row.labels;
    row.labels = (struct strings){0};
    FOR_EACH (label, &labels)
        strings_add(arena, &row.labels,
                    at_joiners ? name_on_two_lines(arena, row.lettering, *label, room)
                               : text_on_two_lines(arena, row.lettering, *label, room));
    return row;
}

static double widest_label(const struct label_row *row)
{
    double widest = 0;
    FOR_EACH (label, &row->labels)
        widest = fmax(widest, text_width(row->lettering, *label));
    return widest;
}

/* How far slanted labels reach to the left of the area. */
static double overhang(const struct label_row *row, double angle)
{
    double most = 0;
    for (size_t i = 0; i < row->labels.count; i++)
        most = fmax(most,
                    text_width(row->lettering, row->labels.items[i]) * cos(angle) - row->places[i]);
    return most;
}

/* The flattest slant at which the labels keep clear of each other, and of the figure's edge. */
static double choose_degrees(const struct label_row *row, double overhang_room)
{
    static const double choices[] = {25, 35, 45, 60};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        double angle = choices[i] * M_PI / 180;
        if (closest_pair(row) * sin(angle) >= row->lettering->size &&
            overhang(row, angle) <= overhang_room)
            return choices[i];
    }
    return 90;
}

/* Adds the row below `depth`, and returns the depth that it reaches. */
static double add_row(struct dressing *dressing, const struct label_row *row, double depth,
                      double degrees, bool is_tiered)
{
    const struct lettering *lettering = dressing->lettering;
    struct placed_texts *texts = &dressing->placed->texts;
    size_t first = texts->count;
    double cosine = cos(degrees * M_PI / 180), middle = depth + cosine * lettering->size / 2;
    for (size_t i = 0; i < row->labels.count; i++)
        dressing_add(dressing,
                     (struct placed_text){.text = row->labels.items[i],
                                          .x = row->places[i],
                                          .y = -middle - (double)(is_tiered ? row->tiers[i] : 0) *
                                                             row->lettering->line,
                                          .degrees = degrees,
                                          .alignment = degrees ? ALIGN_RIGHT : ALIGN_CENTRE,
                                          .role = TEXT_OF_X_TICK,
                                          .is_small = row->is_small,
                                          .at = row->at[i]});
    for (size_t i = first; i < texts->count; i++)
        depth = fmax(depth, -text_box(lettering, &texts->items[i]).bottom);
    return depth;
}

/* A terminal cannot slant text. */
static double add_tiered(struct dressing *dressing, struct label_row row, double depth)
{
    if (fits_level(&row, MOST_TIERS))
        return add_row(dressing, &row, depth, 0, true);
    dressing->shortfall->names += thin(&row, 0);
    return add_row(dressing, &row, depth, 0, false);
}

static double add_slanted(struct dressing *dressing, struct label_row row, double depth)
{
    const struct lettering *lettering = row.lettering;
    if (dressing->panel->x.is_sequence) {
        thin(&row, lettering->line / sin(SEQUENCE_DEGREES * M_PI / 180));
        return add_row(dressing, &row, depth, SEQUENCE_DEGREES, false);
    }
    double degrees = choose_degrees(&row, 3.5 * lettering->size + dressing->width / 10);
    dressing->shortfall->names += thin(&row, 0.85 * lettering->size);
    return add_row(dressing, &row, depth, degrees, false);
}

static bool stands_level(const struct dressing *dressing, const struct label_row *row)
{
    return fits_level(row, 1) && widest_label(row) <= dressing->width;
}

/* Level labels are read most easily, so they are worth smaller letters or a second line. */
static double add_categories(struct dressing *dressing, const struct ticks *ticks, double depth)
{
    const struct lettering *lettering = dressing->lettering;
    const struct lettering small_lettering = lettering_small(lettering);
    struct label_row row = row_of(dressing, ticks, false), small = row;
    small.lettering = &small_lettering;
    small.is_small = !lettering->cell;
    double each = fmin(closest_pair(&row), dressing->width) - lettering->gap;
    const struct label_row choices[] = {row, small, folded(dressing->arena, row, each, false),
                                        folded(dressing->arena, small, each, false),
                                        folded(dressing->arena, small, each, true)};
    /* Only a long name is worth breaking where it has no space. */
    bool has_long_name = widest_label(&row) > SHORT_NAME * lettering->size;
    for (size_t i = 0; i < COUNT_OF(choices) - !has_long_name; i++)
        if (stands_level(dressing, &choices[i]))
            return add_row(dressing, &choices[i], depth, 0, false);
    /* Under a row of inner labels, a slanted name would not show which of them are its own. */
    if (dressing->panel->x.inner_ticks.count && fits_level(&small, 2))
        return add_row(dressing, &small, depth, 0, true);

    row = dressing->economy >= SMALL_NAMES ? small : row;
    /* Names that must be shortened anyway may as well stand level, if enough is left of them. */
    bool may_level = dressing->economy == SHORT_NAMES && each >= SHORTEST_NAME * lettering->size;
    names_shorten(dressing->arena, row.lettering, &row.labels,
                  may_level ? each : fmax(dressing->x_name_room, each),
                  &dressing->shortfall->explanations);
    if (stands_level(dressing, &row))
        return add_row(dressing, &row, depth, 0, false);
    if (!lettering->cell)
        return add_slanted(dressing, row, depth);
    if (!dressing->panel->x.is_sequence)
        return add_tiered(dressing, row, depth);
    thin(&row, 0);
    return add_row(dressing, &row, depth, 0, false);
}

static double add_inner_row(struct dressing *dressing, double depth)
{
    const struct axis *axis = &dressing->panel->x;
    const struct lettering *lettering = dressing->lettering;
    dressing_add(dressing,
                 (struct placed_text){.text = text_visible(dressing->arena, axis->inner_name),
                                      .x = -lettering->gap,
                                      .y = -depth - lettering->size / 2,
                                      .alignment = ALIGN_RIGHT});
    return add_categories(dressing, &axis->inner_ticks, depth) + lettering->line - lettering->size;
}

double dress_x_ticks(struct dressing *dressing)
{
    const struct lettering *lettering = dressing->lettering;
    const struct axis *axis = &dressing->panel->x;
    double depth = lettering->cell ? lettering->line / 2 : TICK_LENGTH + lettering->gap / 2;
    if (dressing->hides_x_ticks)
        return depth;
    if (axis->inner_ticks.count)
        depth = add_inner_row(dressing, depth);
    if (axis->exact)
        return add_categories(dressing, &dressing->placed->x.ticks, depth);
    struct label_row row = row_of(dressing, &dressing->placed->x.ticks, false);
    thin(&row, 0);
    return add_row(dressing, &row, depth, 0, false);
}

static struct label_row fit_names(struct dressing *dressing, struct label_row row)
{
    const struct lettering *lettering = dressing->lettering;
    struct label_row two_lines = folded(dressing->arena, row, dressing->y_name_room, true);
    if (closest_pair(&row) >= 2.1 * lettering->line &&
        widest_label(&two_lines) <= dressing->y_name_room)
        return two_lines;
    names_shorten(dressing->arena, lettering, &row.labels, dressing->y_name_room,
                  &dressing->shortfall->explanations);
    dressing->shortfall->names += thin(&row, 0.9 * lettering->size);
    return row;
}

double dress_y_ticks(struct dressing *dressing)
{
    const struct lettering *lettering = dressing->lettering;
    double depth = lettering->cell ? lettering->cell : TICK_LENGTH + lettering->gap;
    if (dressing->hides_y_ticks)
        return depth;
    struct label_row row = row_of(dressing, &dressing->placed->y.ticks, true);
    if (dressing->panel->y.exact)
        row = fit_names(dressing, row);
    else
        thin(&row, lettering->size);
    for (size_t i = 0; i < row.labels.count; i++) {
        double raised = (double)(line_count(row.labels.items[i]) - 1) * lettering->line / 2;
        dressing_add(dressing, (struct placed_text){.text = row.labels.items[i],
                                                    .x = -depth,
                                                    .y = row.places[i] + raised,
                                                    .alignment = ALIGN_RIGHT,
                                                    .role = TEXT_OF_Y_TICK,
                                                    .is_folded = raised > 0,
                                                    .at = row.at[i]});
    }
    return depth + widest_label(&row);
}
