/*
 * Panels in rows and columns, with areas of one size. What their texts need depends on that size,
 * and the size on the texts, so the panels are dressed again until the margins stop growing.
 */
#include <math.h>

#include "report/chart/layout/dressing.h"

#define MOST_HEADROOM 0.4
#define LEAST_WIDTH_SHARE 0.4 /* that the areas keep of a figure which may widen */

enum { MOST_PASSES = 8, LEAST_LINES = 2 };

/* A column or a row. */
struct lane {
    double before, after; /* its margins: left and right, or top and bottom */
    double ticks_width;
};

struct grid {
    const struct figure *figure;
    struct grid_request request;
    struct layout *layout;
    size_t row_count;
    struct lane *columns, *rows;
    struct axis_use *x_uses, *y_uses; /* of each panel */
    double width, height;             /* of each area */
    double value_room;
    bool has_grown;
};

static const struct axis *axis_at(const struct grid *grid, size_t index, bool vertical)
{
    const struct panel *panel = &grid->figure->panels.items[index];
    return vertical ? &panel->y : &panel->x;
}

static bool can_share(const struct axis *one, const struct axis *other)
{
    return !one->exact && !other->exact && text_equal(one->unit, other->unit) &&
           one->of_ratios == other->of_ratios &&
           (one->unit || one->of_ratios || text_equal(one->name, other->name));
}

/* Panels that share an axis all get the range that holds them all. */
static struct axis_use *find_uses(const struct grid *grid, bool vertical, bool shares)
{
    size_t count = grid->figure->panels.count;
    struct axis_use *uses = arena_new(grid->figure->arena, count, sizeof *uses);
    for (size_t i = 0; i < count; i++)
        uses[i] = axis_use_of(&grid->figure->panels.items[i], vertical);
    for (size_t i = 0; shares && i < count; i++) {
        for (size_t j = 0; j < count; j++) {
            if (!can_share(axis_at(grid, i, vertical), axis_at(grid, j, vertical)))
                continue;
            uses[i].extent.low = fmin(uses[i].extent.low, uses[j].extent.low);
            uses[i].extent.high = fmax(uses[i].extent.high, uses[j].extent.high);
            uses[i].log = (uses[i].log || uses[j].log) && uses[i].extent.low > 0;
        }
    }
    return uses;
}

static void settle_axes(struct grid *grid)
{
    const struct lettering *lettering = &grid->layout->lettering;
    struct arena *arena = grid->figure->arena;
    for (size_t i = 0; i < grid->figure->panels.count; i++) {
        struct axis_use x = grid->x_uses[i], y = grid->y_uses[i];
        x.ticks = grid->width / (3 * lettering->size);
        y.ticks = grid->height / (1.5 * lettering->line);
        y.headroom = fmin(grid->value_room / grid->height, MOST_HEADROOM);
        grid->layout->panels[i] =
            (struct placed_panel){.x = axis_settle(arena, axis_at(grid, i, false), x),
                                  .y = axis_settle(arena, axis_at(grid, i, true), y)};
    }
}

static bool have_same_ticks(const struct settled_axis *one, const struct settled_axis *other)
{
    if (one->ticks.count != other->ticks.count || one->low != other->low ||
        one->high != other->high)
        return false;
    for (size_t i = 0; i < one->ticks.count; i++)
        if (one->ticks.items[i].at != other->ticks.items[i].at ||
            !text_equal(one->ticks.items[i].label, other->ticks.items[i].label))
            return false;
    return true;
}

static bool have_same_y_label(const struct grid *grid, size_t one, size_t other)
{
    return text_equal(grid->layout->panels[one].y.label, grid->layout->panels[other].y.label) &&
           axis_at(grid, one, true)->better == axis_at(grid, other, true)->better;
}

/* Rows that must share a given height also share their label, which then has room. */
static bool rows_share_label(const struct grid *grid)
{
    for (size_t row = 1; row < grid->row_count; row++)
        if (!have_same_y_label(grid, 0, row * grid->request.columns))
            return false;
    return grid->request.height > 0;
}

static double margins_of(const struct lane *lanes, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += lanes[i].before + lanes[i].after;
    return sum;
}

static void defer_to_neighbours(const struct grid *grid, size_t index, struct dressing *dressing)
{
    const struct arrangement *arrangement = &grid->figure->arrangement;
    const struct placed_panel *placed = dressing->placed;
    size_t columns = grid->request.columns, last_row = grid->row_count - 1;
    if (index % columns) {
        dressing->hides_y_label = have_same_y_label(grid, index, index - 1);
        dressing->hides_y_ticks =
            arrangement->shares_y && have_same_ticks(&placed->y, &placed[-1].y);
    } else if (rows_share_label(grid)) {
        double between = margins_of(grid->rows, grid->row_count) - grid->rows[0].before -
                         grid->rows[last_row].after;
        dressing->hides_y_label = index > 0;
        dressing->y_label_room.low -= (double)last_row * grid->height + between;
    }
    if (index + columns < grid->figure->panels.count) {
        const struct settled_axis *below = &placed[columns].x;
        bool may_share = arrangement->shares_x || grid->request.economy > FULL_TEXTS;
        dressing->hides_x_ticks = may_share && have_same_ticks(&placed->x, below);
        dressing->hides_x_label = (grid->request.height || dressing->hides_x_ticks) &&
                                  text_equal(placed->x.label, below->label);
    }
}

static struct dressing dressing_of(const struct grid *grid, size_t index)
{
    const struct lettering *lettering = &grid->layout->lettering;
    const struct grid_request *request = &grid->request;
    const struct lane *column = &grid->columns[index % request->columns];
    const struct lane *row = &grid->rows[index / request->columns];
    double cell = request->width / (double)request->columns;
    struct dressing dressing = {
        .arena = grid->figure->arena,
        .lettering = lettering,
        .panel = &grid->figure->panels.items[index],
        .placed = &grid->layout->panels[index],
        .width = grid->width,
        .height = grid->height,
        .y_label_room = {.low = -fmin(row->after, 1.5 * lettering->line) + lettering->gap,
                         .high = grid->height + fmax(row->before - lettering->gap, 0)},
        .y_ticks_width = column->ticks_width,
        .x_name_room = request->economy == SHORT_NAMES ? SHORT_NAME * SMALL_TEXT * lettering->size
                                                       : request->width,
        .y_name_room = request->may_widen ? 2 * request->width : cell * 0.55,
        .economy = request->economy,
        .title_room = grid->width + lettering->gap};
    if (request->economy == SHORT_NAMES)
        dressing.y_name_room = cell * 0.33;
    if (dressing.panel->x.inner_name)
        dressing.y_label_room.low = 0;
    defer_to_neighbours(grid, index, &dressing);
    return dressing;
}

static void grow(struct grid *grid, double *length, double needed, double step)
{
    needed = step ? ceil(needed / step - 1e-9) * step : needed;
    grid->has_grown |= needed > *length + 0.2;
    *length = fmax(*length, needed);
}

/* The box that holds the area, and the texts so far. */
static struct box reach_of(const struct dressing *dressing)
{
    struct box reach = {.right = dressing->width, .top = dressing->height};
    FOR_EACH (text, &dressing->placed->texts) {
        struct box box = text_box(dressing->lettering, text);
        reach.left = fmin(reach.left, box.left);
        reach.right = fmax(reach.right, box.right);
        reach.bottom = fmin(reach.bottom, box.bottom);
        reach.top = fmax(reach.top, box.top);
    }
    return reach;
}

static void dress(struct grid *grid, size_t index, struct shortfall *shortfall)
{
    const struct lettering *lettering = &grid->layout->lettering;
    size_t column_at = index % grid->request.columns, row_at = index / grid->request.columns;
    struct lane *column = &grid->columns[column_at], *row = &grid->rows[row_at];
    struct dressing dressing = dressing_of(grid, index);
    dressing.shortfall = shortfall;
    dress_dodging(&dressing);
    grow(grid, &grid->value_room, dress_marks(&dressing), 0);
    double top = reach_of(&dressing).top;
    double x_depth = dress_x_ticks(&dressing), y_depth = dress_y_ticks(&dressing);
    dress_labels(&dressing, x_depth, y_depth, top);
    grow(grid, &column->ticks_width, y_depth, 0);

    /* The label that all rows share reaches past this one, and takes no room from it. */
    struct box reach = reach_of(&dressing);
    double deepest = -x_depth;
    FOR_EACH (text, &dressing.placed->texts)
        deepest = text->degrees ? deepest : fmin(deepest, text_box(lettering, text).bottom);
    double edge = lettering->cell ? lettering->cell : 1.5, between = lettering->size / 2;
    double line_step = lettering->cell ? lettering->line : 0;
    grow(grid, &column->before, fmax(-reach.left, y_depth) + (column_at ? between : edge),
         lettering->cell);
    grow(grid, &column->after, fmax(reach.right - grid->width, 1) + edge, lettering->cell);
    grow(grid, &row->before, fmax(reach.top - grid->height, 1) + (row_at ? between : 1), line_step);
    grow(grid, &row->after, 1 - deepest, line_step);
}

/* Each name on a vertical axis needs its line. */
static double listing_height(const struct grid *grid)
{
    double most = 0;
    FOR_EACH (panel, &grid->figure->panels)
        if (panel->y.exact)
            most = fmax(most, (double)panel->y.ticks.count * fmax(panel->y.lines_each, 1));
    return ceil(most * 1.25) * grid->layout->lettering.line;
}

static void size_areas(struct grid *grid)
{
    const struct grid_request *request = &grid->request;
    double line = grid->layout->lettering.line;
    double across = margins_of(grid->columns, request->columns), width = request->width - across;
    if (request->may_widen)
        width = fmax(width, across * LEAST_WIDTH_SHARE / (1 - LEAST_WIDTH_SHARE));
    grid->width = fmax(width / (double)request->columns, line);
    grid->height = fmax(request->area_height, listing_height(grid));
    if (request->height) {
        double height = request->height - margins_of(grid->rows, grid->row_count);
        grid->height = fmax(height / (double)grid->row_count, line);
    }
}

static struct box place_areas(const struct grid *grid)
{
    size_t columns = grid->request.columns;
    struct box whole = {.right = margins_of(grid->columns, columns) + (double)columns * grid->width,
                        .top = margins_of(grid->rows, grid->row_count) +
                               (double)grid->row_count * grid->height};
    for (size_t i = 0; i < grid->figure->panels.count; i++) {
        size_t column = i % columns, row = i / columns;
        double left = margins_of(grid->columns, column) + (double)column * grid->width +
                      grid->columns[column].before;
        double top = whole.top - margins_of(grid->rows, row) - (double)row * grid->height -
                     grid->rows[row].before;
        grid->layout->panels[i].area = (struct box){
            .left = left, .right = left + grid->width, .bottom = top - grid->height, .top = top};
    }
    return whole;
}

static void dress_all(struct grid *grid, struct shortfall *shortfall)
{
    *shortfall = (struct shortfall){0};
    grid->has_grown = false;
    settle_axes(grid);
    for (size_t i = 0; i < grid->figure->panels.count; i++)
        dress(grid, i, shortfall);
}

struct box grid_arrange(const struct figure *figure, struct grid_request request,
                        struct layout *layout, struct shortfall *shortfall)
{
    struct arena *arena = figure->arena;
    struct grid grid = {.figure = figure,
                        .request = request,
                        .layout = layout,
                        .row_count = (figure->panels.count + request.columns - 1) / request.columns,
                        .columns = arena_new(arena, request.columns, sizeof *grid.columns)};
    grid.rows = arena_new(arena, grid.row_count, sizeof *grid.rows);
    grid.x_uses = find_uses(&grid, false, figure->arrangement.shares_x);
    grid.y_uses = find_uses(&grid, true, figure->arrangement.shares_y);
    layout->panels = arena_new(arena, figure->panels.count, sizeof *layout->panels);
    for (size_t pass = 0; pass == 0 || (grid.has_grown && pass < MOST_PASSES); pass++) {
        size_areas(&grid);
        dress_all(&grid, shortfall);
        /* The values stood above the areas, which from now on have room for them inside. */
        for (size_t row = 0; pass == 0 && grid.value_room > 0 && row < grid.row_count; row++)
            grid.rows[row].before = 0;
    }
    size_areas(&grid);
    layout->cramped = fmin(grid.width, grid.height) < LEAST_LINES * layout->lettering.line;
    return place_areas(&grid);
}
