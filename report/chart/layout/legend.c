/* The legend's entries, in as few rows as fit. */
#include <math.h>

#include "report/chart/layout/dressing.h"

/* Each as a share of the font's size. */
#define BOX_WIDTH 1.4
#define LINE_WIDTH 2.2
#define SPACING 1.0

static bool is_drawn(const struct figure *figure, size_t series)
{
    FOR_EACH (panel, &figure->panels)
        FOR_EACH (layer, &panel->layers)
            if (layer->series == series)
                return true;
    return false;
}

static struct legend_entry entry_of(const struct figure_series *series, size_t index)
{
    static const enum layer_kind telling[] = {LAYER_BARS, LAYER_BOXES, LAYER_LINE};
    struct legend_entry entry = {.name = series->name,
                                 .layer = {.kind = LAYER_POINTS, .series = index},
                                 .has_marker = series->layers & 1U << LAYER_POINTS};
    for (size_t i = COUNT_OF(telling); i-- > 0;)
        if (series->layers & 1U << telling[i])
            entry.layer.kind = telling[i];
    entry.has_marker |= entry.layer.kind == LAYER_POINTS;
    return entry;
}

static struct legend list_entries(const struct figure *figure)
{
    struct arena *arena = figure->arena;
    struct legend legend = {0};
    for (size_t i = 0; i < figure->series.count; i++)
        if (figure->series.items[i].name && is_drawn(figure, i))
            *list_add(arena, &legend) = entry_of(&figure->series.items[i], i);
    for (size_t i = 0; i < figure->parts.count; i++)
        *list_add(arena, &legend) =
            (struct legend_entry){.name = figure->parts.items[i],
                                  .layer = {.kind = LAYER_BARS, .series = INK, .part = i}};
    if (figure->guide)
        *list_add(arena, &legend) = (struct legend_entry){
            .name = figure->guide, .layer = {.kind = LAYER_IDEAL, .series = INK}};
    return legend;
}

static double sample_width(const struct lettering *lettering, const struct legend_entry *entry)
{
    bool is_line = entry->layer.kind == LAYER_LINE || entry->layer.kind == LAYER_IDEAL;
    return lettering->cell ? lettering->cell : (is_line ? LINE_WIDTH : BOX_WIDTH) * lettering->size;
}

/* Fills the rows from the top, with each column as wide as its widest entry. */
static void place_entries(struct legend *legend, const struct lettering *lettering, size_t columns)
{
    size_t rows = (legend->count + columns - 1) / columns;
    double left = 0, half = 0.4 * lettering->size;
    legend->frame = (struct box){.top = (double)rows * lettering->line};
    for (size_t column = 0; column < columns; column++) {
        double middle = legend->frame.top - lettering->line / 2;
        for (size_t i = column; i < legend->count; i += columns) {
            struct legend_entry *entry = &legend->items[i];
            double right = left + sample_width(lettering, entry);
            entry->sample = (struct box){
                .left = left, .right = right, .bottom = middle - half, .top = middle + half};
            legend->frame.right = fmax(legend->frame.right,
                                       right + lettering->gap + text_width(lettering, entry->name));
            middle -= lettering->line;
        }
        left = legend->frame.right + SPACING * lettering->size;
    }
}

static void fit_names(struct legend *legend, struct arena *arena, const struct lettering *lettering,
                      double room, struct shortfall *shortfall)
{
    struct strings names = {0};
    FOR_EACH (entry, legend)
        strings_add(arena, &names, *entry->name ? text_visible(arena, entry->name) : "");
    names_shorten(arena, lettering, &names, room - LINE_WIDTH * lettering->size - lettering->gap,
                  &shortfall->explanations);
    for (size_t i = 0; i < names.count; i++)
        legend->items[i].name = names.items[i];
}

struct legend legend_arrange(const struct figure *figure, const struct lettering *lettering,
                             double room, struct shortfall *shortfall)
{
    enum legend_place place = figure->arrangement.legend;
    struct legend legend = place == LEGEND_NONE ? (struct legend){0} : list_entries(figure);
    fit_names(&legend, figure->arena, lettering, room, shortfall);
    size_t rows = place == LEGEND_ABOVE || place == LEGEND_BELOW ? 1 : legend.count;
    for (; rows && rows <= legend.count; rows++) {
        place_entries(&legend, lettering, (legend.count + rows - 1) / rows);
        if (legend.frame.right <= room)
            break;
    }
    return legend;
}

static void move_box(struct box *box, double right, double up)
{
    box->left += right;
    box->right += right;
    box->bottom += up;
    box->top += up;
}

void legend_move(struct legend *legend, double left, double bottom)
{
    move_box(&legend->frame, left, bottom);
    FOR_EACH (entry, legend)
        move_box(&entry->sample, left, bottom);
}
