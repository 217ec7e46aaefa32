/* The legend's entries, in as few rows as fit. */
#include <math.h>

#include "report/chart/layout/dressing.h"

/* Each as a share of the font's size. */
#define BOX_WIDTH 1.25
#define LINE_WIDTH 2.2
#define SPACING 0.85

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

static double spacing(const struct lettering *lettering)
{
    return lettering->cell ? 2 * lettering->cell : SPACING * lettering->size;
}

static double entry_width(const struct lettering *lettering, const struct legend_entry *entry)
{
    return sample_width(lettering, entry) + lettering->gap + text_width(lettering, entry->name);
}

/* The rows hang below zero, and the frame grows to hold the entry. */
static void place_entry(struct legend *legend, const struct lettering *lettering,
                        struct legend_entry *entry, double left, size_t row)
{
    double middle = -((double)row + 0.5) * lettering->line, half = 0.4 * lettering->size;
    entry->sample = (struct box){.left = left,
                                 .right = left + sample_width(lettering, entry),
                                 .bottom = middle - half,
                                 .top = middle + half};
    legend->frame.right = fmax(legend->frame.right, left + entry_width(lettering, entry));
    legend->frame.bottom = fmin(legend->frame.bottom, middle - lettering->line / 2);
}

/* Each column is as wide as its widest entry. */
static void place_in_columns(struct legend *legend, const struct lettering *lettering, size_t rows)
{
    size_t columns = (legend->count + rows - 1) / rows;
    legend->frame = (struct box){0};
    for (size_t column = 0; column < columns; column++) {
        double left = column ? legend->frame.right + spacing(lettering) : 0;
        for (size_t i = column; i < legend->count; i += columns)
            place_entry(legend, lettering, &legend->items[i], left, i / columns);
    }
}

static bool is_first_part(const struct legend *legend, const struct legend_entry *entry)
{
    return entry > legend->items && entry->layer.kind == LAYER_BARS && entry->layer.series == INK &&
           !entry->layer.part;
}

/* As words fill lines, with this gap before the parts of a stack. Returns the rows they take. */
static size_t place_as_text(struct legend *legend, const struct lettering *lettering, double room,
                            double gap)
{
    size_t row = 0;
    double left = 0;
    legend->frame = (struct box){0};
    FOR_EACH (entry, legend) {
        left += is_first_part(legend, entry) ? gap : 0;
        if (left > 0 && left + entry_width(lettering, entry) > room) {
            left = 0;
            row++;
        }
        place_entry(legend, lettering, entry, left, row);
        left += entry_width(lettering, entry) + spacing(lettering);
    }
    return row + 1;
}

/* Columns look tidier, and parts are best on a row of their own, unless either costs a row. */
static void place_in_rows(struct legend *legend, const struct lettering *lettering, double room,
                          bool has_parts)
{
    size_t rows = place_as_text(legend, lettering, room, 0);
    if (!has_parts) {
        place_in_columns(legend, lettering, rows);
        if (legend->frame.right <= room)
            return;
    }
    const double gaps[] = {room, 2 * lettering->size, 0};
    for (size_t i = 0; i < COUNT_OF(gaps); i++)
        if (place_as_text(legend, lettering, room, gaps[i]) == rows)
            return;
}

static void fit_names(struct legend *legend, struct arena *arena, const struct lettering *lettering,
                      double room, struct shortfall *shortfall)
{
    struct strings names = {0};
    FOR_EACH (entry, legend)
        strings_add(arena, &names, *entry->name ? text_visible(arena, entry->name) : "");
    names_shorten(arena, lettering, &names, room, &shortfall->explanations);
    for (size_t i = 0; i < names.count; i++)
        legend->items[i].name = names.items[i];
}

struct legend legend_arrange(const struct figure *figure, const struct lettering *lettering,
                             double room, enum economy economy, struct shortfall *shortfall)
{
    enum legend_place place = figure->arrangement.legend;
    struct legend legend = place == LEGEND_NONE ? (struct legend){0} : list_entries(figure);
    if (!legend.count)
        return legend;
    const struct lettering small = lettering_small(lettering);
    legend.is_small = economy >= SMALL_NAMES && !lettering->cell;
    lettering = legend.is_small ? &small : lettering;
    bool has_rows = place == LEGEND_ABOVE || place == LEGEND_BELOW;
    double name_room = room - LINE_WIDTH * lettering->size - lettering->gap;
    if (economy == SHORT_NAMES && (!has_rows || place_as_text(&legend, lettering, room, 0) > 2))
        name_room = fmin(name_room, SHORT_NAME * lettering->size);
    fit_names(&legend, figure->arena, lettering, name_room, shortfall);
    if (has_rows)
        place_in_rows(&legend, lettering, room, figure->parts.count);
    else
        place_in_columns(&legend, lettering, legend.count);
    legend_move(&legend, 0, -legend.frame.bottom);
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
