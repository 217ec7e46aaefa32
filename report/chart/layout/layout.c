/* The figure as a whole: its size, and the title, legend and notes around the grid of panels. */
#include <math.h>

#include "report/chart/layout/dressing.h"

/* In a figure of a given size, text gives way until the data have this share of the area. */
#define WANTED_DATA_SHARE 0.505
#define POOR_DATA_SHARE 0.33
#define SMALLER_LETTERS 0.9375
/* Each as a share of the font's size. */
#define LINE_HEIGHT 1.15
#define GAP 0.3
#define NARROWEST_PANEL 17.0
#define NARROWEST_IN_A_ROW 9.0
#define LOWEST_PANEL 13.0
#define NARROWEST_BAR 0.75

enum { MOST_BARS_IN_A_COLUMN = 32, LINES_AROUND_AREA = 4, TERMINAL_LINES = 20 };

struct attempt {
    bool shows_notes;
    enum economy economy;
    size_t columns; /* 0 leaves them to the plan */
};

/* The style's lengths, in points. */
struct paper {
    struct lettering lettering;
    double width, height; /* 0 where they are left open */
    double panel_width, panel_height, widest;
};

static double needed_width(const struct figure *figure, const struct paper *paper)
{
    double needed = NARROWEST_PANEL * paper->lettering.size;
    FOR_EACH (panel, &figure->panels) {
        size_t bars = 0;
        FOR_EACH (layer, &panel->layers)
            if (panel->x.exact && !layer->part &&
                (layer->kind == LAYER_BARS || layer->kind == LAYER_BOXES))
                bars += layer->count;
        needed = fmax(needed, (double)bars * NARROWEST_BAR * paper->lettering.size);
        if (panel->wide || bars > MOST_BARS_IN_A_COLUMN)
            return paper->widest;
    }
    return needed;
}

/* Those that squeeze the panels least. */
static size_t columns_within(const struct paper *paper, size_t count, double needed)
{
    size_t best = 1;
    double most = 0;
    for (size_t rows = count; rows > 0; rows--) {
        size_t columns = (count + rows - 1) / rows;
        double ease = fmin(paper->width / (double)columns / needed,
                           paper->height / (double)rows / (LOWEST_PANEL * paper->lettering.size));
        best = ease > most ? columns : best;
        most = fmax(most, ease);
    }
    return best;
}

static struct grid_request plan_grid(const struct figure *figure, const struct paper *paper)
{
    size_t count = figure->panels.count, asked = MIN(figure->arrangement.columns, count);
    size_t columns = count == 4 ? 2 : MIN(count, 3);
    double needed = needed_width(figure, paper);
    double natural = fmax(paper->panel_width, needed) * (double)(asked ? asked : columns);
    struct grid_request request = {.width =
                                       paper->width ? paper->width : fmin(natural, paper->widest),
                                   .may_widen = !paper->width};
    while (columns > 1 && request.width / (double)columns < needed)
        columns--;
    if (paper->height)
        columns = columns_within(paper, count, needed);
    request.columns = asked ? asked : columns;
    request.area_height = paper->panel_height * (request.columns > 2 ? 0.9 : 1) -
                          LINES_AROUND_AREA * paper->lettering.line;
    return request;
}

static double legend_room(const struct figure *figure, const struct grid_request *request)
{
    enum legend_place place = figure->arrangement.legend;
    if (request->may_widen && place == LEGEND_RIGHT)
        return request->width;
    if (place == LEGEND_ABOVE || place == LEGEND_BELOW)
        return request->width - 2;
    return 0.4 * request->width / (place == LEGEND_RIGHT ? 1 : (double)request->columns);
}

/* The room around the grid. */
static struct box margins_for_legend(const struct figure *figure, const struct layout *layout)
{
    struct box frame = layout->legend.frame, margins = {0};
    enum legend_place place = layout->legend.count ? figure->arrangement.legend : LEGEND_NONE;
    double air = layout->lettering.cell ? 0 : layout->lettering.gap;
    if (place == LEGEND_ABOVE)
        margins.top = frame.top + air;
    if (place == LEGEND_BELOW)
        margins.bottom = frame.top + air;
    if (place == LEGEND_RIGHT)
        margins.right = frame.right + layout->lettering.size;
    return margins;
}

static void place_legend(const struct figure *figure, struct layout *layout, struct box grid)
{
    struct legend *legend = &layout->legend;
    struct box first = layout->panels[0].area;
    enum legend_place place = figure->arrangement.legend;
    double width = legend->frame.right, height = legend->frame.top,
           inset = layout->lettering.size / 2;
    /* Above the areas rather than the whole, as far as it fits. */
    double middle = (first.left + layout->width) / 2;
    double centred = fmax(fmin(middle - width / 2, layout->width - width - 1), 1);
    double air = layout->lettering.cell ? 0 : layout->lettering.gap / 2;
    bool is_left = place == LEGEND_TOP_LEFT || place == LEGEND_BOTTOM_LEFT;
    bool is_top = place == LEGEND_TOP_LEFT || place == LEGEND_TOP_RIGHT;
    legend->covers_data = place > LEGEND_RIGHT;
    if (place == LEGEND_ABOVE)
        legend_move(legend, centred, grid.top + air);
    else if (place == LEGEND_BELOW)
        legend_move(legend, centred, grid.bottom - height - air);
    else if (place == LEGEND_RIGHT)
        legend_move(legend, grid.right + inset, fmax(first.top - height, 0));
    else
        legend_move(legend, is_left ? first.left + inset : first.right - inset - width,
                    is_top ? first.top - height : first.bottom + inset);
}

static void add_block(const struct figure *figure, struct layout *layout, const char *text,
                      double top, enum alignment alignment)
{
    texts_add_lines(figure->arena, &layout->lettering, &layout->texts,
                    (struct placed_text){.text = text,
                                         .x = alignment == ALIGN_LEFT ? 1 : layout->width / 2,
                                         .y = top - layout->lettering.line / 2,
                                         .alignment = alignment});
}

static const char *block_of(const struct figure *figure, const struct lettering *lettering,
                            const char *text, double width)
{
    text = text_visible(figure->arena, text);
    return text ? text_wrapped(figure->arena, lettering, text, width - lettering->size) : NULL;
}

static double block_height(const struct lettering *lettering, const char *block)
{
    double air = block && !lettering->cell ? lettering->gap : 0;
    return (double)line_count(block) * lettering->line + air;
}

static void tell_shortfall(struct arena *arena, const struct shortfall *shortfall,
                           struct layout *layout)
{
    const struct strings *shortened = &shortfall->explanations;
    strings_add_all(arena, &layout->caption, &shortfall->remarks);
    strings_add_all(arena, &layout->caption, shortened);
    if (shortened->count)
        strings_add_format(arena, &layout->warnings,
                           "%zu label%s shortened to fit; --names gives shorter names, and --size "
                           "more room. %s",
                           shortened->count, shortened->count == 1 ? " is" : "s are",
                           shortened->items[0]);
    if (shortfall->names)
        strings_add_format(arena, &layout->warnings,
                           "an axis has no room for %zu of its names; choose fewer points with "
                           "--where, or a larger --size",
                           shortfall->names);
    if (shortfall->values)
        strings_add_format(arena, &layout->warnings,
                           "the figure has no room for %zu of its values; --csv writes them all",
                           shortfall->values);
}

static void finish_panels(const struct figure *figure, struct layout *layout, double raised)
{
    for (size_t i = 0; i < figure->panels.count; i++) {
        struct box *area = &layout->panels[i].area;
        area->bottom += raised;
        area->top += raised;
        layout->data_share += (area->right - area->left) * (area->top - area->bottom) /
                              layout->width / layout->height;
    }
}

static struct layout try_layout(const struct figure *figure, const struct paper *paper,
                                struct attempt attempt)
{
    struct arena *arena = figure->arena;
    const struct lettering *lettering = &paper->lettering;
    struct layout layout = {.lettering = *lettering};
    struct shortfall of_legend = {0}, shortfall = {0};
    struct grid_request request = plan_grid(figure, paper);
    request.columns = attempt.columns ? attempt.columns : request.columns;
    const char *title = block_of(figure, lettering, figure->title, request.width);
    struct strings below = {0};
    strings_add_all(arena, &below, &figure->shades);
    if (attempt.shows_notes)
        strings_add_all(arena, &below, &figure->notes);
    const char *notes =
        block_of(figure, lettering, strings_join(arena, &below, " "), request.width);
    layout.legend = legend_arrange(figure, lettering, legend_room(figure, &request),
                                   attempt.economy, &of_legend);

    struct box around = margins_for_legend(figure, &layout);
    around.top += block_height(lettering, title);
    around.bottom += block_height(lettering, notes);
    request.width -= request.may_widen ? 0 : around.right;
    request.height = paper->height ? fmax(paper->height - around.top - around.bottom, 1) : 0;
    request.economy = attempt.economy;
    struct box grid = grid_arrange(figure, request, &layout, &shortfall);
    grid.bottom += around.bottom;
    grid.top += around.bottom;
    layout.width = paper->width ? paper->width : grid.right + around.right;
    layout.height = paper->height ? paper->height : grid.top + around.top;
    layout.cramped |= layout.legend.frame.top > layout.height;

    finish_panels(figure, &layout, around.bottom);
    place_legend(figure, &layout, grid);
    add_block(figure, &layout, title, layout.height, ALIGN_CENTRE);
    add_block(figure, &layout, notes, (double)line_count(notes) * lettering->line, ALIGN_LEFT);
    if (figure->reading && *figure->reading)
        strings_add(arena, &layout.caption, figure->reading);
    if (!attempt.shows_notes)
        strings_add_all(arena, &layout.caption, &figure->notes);
    strings_add_all(arena, &layout.caption, &figure->cautions);
    strings_add_all(arena, &shortfall.explanations, &of_legend.explanations);
    tell_shortfall(arena, &shortfall, &layout);
    return layout;
}

static struct lettering lettering_of_size(double size)
{
    return (struct lettering){.size = size, .line = LINE_HEIGHT * size, .gap = GAP * size};
}

/* Letters shrink by a sixteenth only if that suffices, since a paper's figures should match. */
static struct layout try_smaller_too(const struct figure *figure, const struct paper *paper,
                                     struct attempt attempt)
{
    struct layout layout = try_layout(figure, paper, attempt);
    if (layout.data_share >= WANTED_DATA_SHARE)
        return layout;
    struct paper smaller = *paper;
    smaller.lettering = lettering_of_size(paper->lettering.size * SMALLER_LETTERS);
    struct layout tighter = try_layout(figure, &smaller, attempt);
    return tighter.data_share >= WANTED_DATA_SHARE ? tighter : layout;
}

/* The panels in one row share more of their texts, which may leave them more room. */
static size_t choose_columns(const struct figure *figure, const struct paper *paper,
                             struct attempt attempt)
{
    if (figure->arrangement.columns || figure->panels.count < 2 ||
        paper->width / (double)figure->panels.count < NARROWEST_IN_A_ROW * paper->lettering.size)
        return 0;
    attempt.economy = SMALL_NAMES; /* with which the rows share their ticks too */
    double usual = try_layout(figure, paper, attempt).data_share;
    attempt.columns = figure->panels.count;
    return try_layout(figure, paper, attempt).data_share > usual ? attempt.columns : 0;
}

/* Notes give way first, since a caption can have them, and long names last. */
static struct layout fit_layout(const struct figure *figure, const struct paper *paper)
{
    enum notes_place notes = figure->arrangement.notes;
    struct attempt attempt = {.shows_notes = notes != NOTES_IN_CAPTION};
    struct layout layout = try_layout(figure, paper, attempt);
    if (!paper->height || layout.data_share >= WANTED_DATA_SHARE)
        return layout;
    attempt.shows_notes = notes == NOTES_BELOW;
    attempt.columns = choose_columns(figure, paper, attempt);
    layout = try_smaller_too(figure, paper, attempt);
    while (layout.data_share < WANTED_DATA_SHARE && attempt.economy++ < SHORT_NAMES) {
        struct layout terser = try_smaller_too(figure, paper, attempt);
        layout = terser.data_share > layout.data_share ? terser : layout;
    }
    if (layout.data_share < POOR_DATA_SHARE)
        strings_add_format(figure->arena, &layout.warnings,
                           "text leaves the data only %.0f%% of the figure; choose fewer points "
                           "with --where, shorter --names, or a larger --size",
                           100 * layout.data_share);
    if (notes == NOTES_IF_ROOM && figure->notes.count)
        strings_add_format(figure->arena, &layout.warnings,
                           "the footnotes have no room at this size, so they belong in the "
                           "caption: %s",
                           strings_join(figure->arena, &figure->notes, " "));
    return layout;
}

struct layout layout_figure(const struct figure *figure, const struct style *style)
{
    struct paper paper = {.lettering = lettering_of_size(style->font_size),
                          .width = style->width * POINTS_PER_INCH,
                          .height = style->height * POINTS_PER_INCH,
                          .panel_width = style->panel_width * POINTS_PER_INCH,
                          .panel_height = style->panel_height * POINTS_PER_INCH,
                          .widest = style->widest * POINTS_PER_INCH};
    return fit_layout(figure, &paper);
}

struct layout layout_in_characters(const struct figure *figure, size_t columns)
{
    const double cell = 5, line = 2 * cell;
    struct paper paper = {.lettering = {.size = line, .line = line, .gap = cell, .cell = cell},
                          .width = (double)columns * cell,
                          .panel_height = TERMINAL_LINES * line,
                          .widest = (double)columns * cell};
    return fit_layout(figure, &paper);
}
