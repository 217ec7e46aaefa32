/* A panel's title and its axes' names. Each has two lines at the most, broken between words. */
#include <math.h>

#include "report/chart/layout/dressing.h"

static const char *fitted(struct dressing *dressing, const char *text, double room)
{
    struct arena *arena = dressing->arena;
    struct strings lines = {0}, unused = {0};
    const char *folded = text_on_two_lines(arena, dressing->lettering, text, room);
    if (text_width(dressing->lettering, folded) <= room)
        return folded;
    char *rest = arena_text(arena, folded);
    for (const char *line; (line = strsep(&rest, "\n"));)
        strings_add(arena, &lines, line);
    names_shorten(arena, dressing->lettering, &lines, room, &unused);
    strings_add_once(arena, &dressing->shortfall->explanations,
                     arena_format(arena, "%s is %s.", strings_join(arena, &lines, " "), text));
    return strings_join(arena, &lines, "\n");
}

/* The first wording that fits. A caption can have the direction, which a reader misses least. */
static const char *axis_label(struct dressing *dressing, const char *name, enum direction better,
                              double room)
{
    struct arena *arena = dressing->arena;
    if (!better)
        return fitted(dressing, name, room);
    const char *whole = arena_format(arena, "%s, %s is better", name, direction_name(better));
    const char *const wordings[] = {
        whole, arena_format(arena, "%s\n%s is better", name, direction_name(better)),
        text_on_two_lines(arena, dressing->lettering, whole, room)};
    size_t allowed = dressing->economy >= NO_DIRECTIONS ? 1 : COUNT_OF(wordings);
    for (size_t i = 0; i < allowed; i++)
        if (text_width(dressing->lettering, wordings[i]) <= room)
            return wordings[i];
    strings_add_once(arena, &dressing->shortfall->remarks,
                     arena_format(arena, "In %s, %s is better.", name, direction_name(better)));
    return fitted(dressing, name, room);
}

static double lines_after_first(const struct dressing *dressing, const char *text)
{
    return (double)(line_count(text) - 1) * dressing->lettering->line;
}

static void add_y_label(struct dressing *dressing, double depth)
{
    const struct lettering *lettering = dressing->lettering;
    struct extent room = dressing->y_label_room;
    const char *label = axis_label(dressing, dressing->placed->y.label, dressing->panel->y.better,
                                   room.high - room.low);
    double half = text_width(lettering, label) / 2;
    double reach =
        fmax(depth, dressing->y_ticks_width) + 1.4 * lettering->gap + lettering->size / 2;
    dressing_add(dressing,
                 (struct placed_text){
                     .text = label,
                     .x = -reach - lines_after_first(dressing, label),
                     .y = fmin((room.low + room.high) / 2 + lettering->size / 4, room.high - half),
                     .degrees = 90,
                     .alignment = ALIGN_CENTRE});
}

/* A terminal cannot turn text, so there the title also names the vertical axis. */
static const char *title_of(struct dressing *dressing)
{
    const char *title = text_visible(dressing->arena, dressing->panel->title);
    const char *label = dressing->placed->y.label;
    if (!dressing->lettering->cell || !label)
        return title;
    return title ? arena_format(dressing->arena, "%s: %s", title, label) : label;
}

void dress_labels(struct dressing *dressing, double x_depth, double y_depth, double top)
{
    const struct lettering *lettering = dressing->lettering;
    const struct placed_panel *placed = dressing->placed;
    double clearance = lettering->line - lettering->size / 2;
    const char *title = title_of(dressing);
    if (placed->x.label && !dressing->hides_x_label)
        dressing_add(dressing, (struct placed_text){.text = axis_label(dressing, placed->x.label,
                                                                       dressing->panel->x.better,
                                                                       dressing->title_room),
                                                    .x = dressing->width / 2,
                                                    .y = -x_depth - clearance,
                                                    .alignment = ALIGN_CENTRE});
    if (placed->y.label && !dressing->hides_y_label && !lettering->cell)
        add_y_label(dressing, y_depth);
    if (!title)
        return;
    title = fitted(dressing, title, dressing->title_room);
    clearance = lettering->cell ? lettering->line : clearance + lettering->gap / 2;
    dressing_add(dressing,
                 (struct placed_text){.text = title,
                                      .x = dressing->width / 2,
                                      .y = top + clearance + lines_after_first(dressing, title),
                                      .alignment = ALIGN_CENTRE});
}
