/* Shaded maps. A cell has one colour, so with many colours it is a solid block, and with few its
 * density carries the value. */
#include <math.h>

#include "draw/plot/graduation.h"
#include "draw/plot/plot.h"
#include "draw/print.h"

enum { LEGEND_NEEDS_WIDTH = 36, LEGEND_BAR = 2 };

static double level_of(const Axis *z, const Grid *grid, double value)
{
    double share = axis_share(z, value);
    if (isnan(share))
        return NAN;
    share = fmin(fmax(share, 0), 1);
    return grid->low_stands_out ? 1 - share : share;
}

static bool has_blocks(const Canvas *canvas)
{
    return canvas->look.colors == COLORS_256 && canvas->look.glyphs != GLYPHS_ASCII;
}

/* The lowest level still shows, so that it differs from a blank. */
static void shade(const Canvas *canvas, int x, int y, double level, uint32_t block)
{
    if (has_blocks(canvas))
        canvas_put(canvas, x, y, block, ink_shade(level));
    else
        canvas_shade(canvas, x, y, 0.13 + 0.87 * level, ink_shade(level));
}

static size_t nearest(double dot, double dots, size_t count)
{
    return (size_t)lround(dot / (dots - 1) * (double)(count - 1));
}

/* Averages the levels at a cell's dots. An edge against the blank keeps a quarter of a cell. */
static void draw_cell(const Canvas *canvas, int x, int y, const Axis *z, const Grid *grid)
{
    static const uint32_t quadrants[] = U" ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█";
    Spot extent = canvas_extent(canvas);
    double sum = 0;
    int count = 0;
    unsigned filled = 0;
    for (int down = 0; down < DOTS_DOWN; down++)
        for (int across = 0; across < DOTS_ACROSS; across++) {
            size_t i = nearest(x * DOTS_ACROSS + across, extent.x, grid->columns);
            size_t j = nearest(extent.y - 1 - (y * DOTS_DOWN + down), extent.y, grid->rows);
            double level = level_of(z, grid, grid->values[i * grid->rows + j]);
            if (isnan(level))
                continue;
            sum += level;
            count++;
            filled |= 1U << (down / 2 * 2 + across);
        }
    if (count > (has_blocks(canvas) ? 0 : 2))
        shade(canvas, x, y, sum / count, quadrants[filled]);
}

static void draw_legend(const Canvas *canvas, const Grid *grid, const Graduation *z)
{
    int bottom = canvas->area.height - 1;
    for (int row = 0; row < z->length; row++) {
        double level = level_of(&z->axis, grid, axis_value(&z->axis, (row + 0.5) / z->length));
        for (int x = 0; x < LEGEND_BAR; x++)
            shade(canvas, x, bottom - row, level, U'█');
    }
    for (size_t i = 0; i < z->ticks.count; i++)
        if (canvas_is_blank(canvas, LEGEND_BAR + 1, bottom - z->cells[i]))
            print(canvas, LEGEND_BAR + 1, bottom - z->cells[i], INK_MUTED, z->ticks.labels[i].text);
}

Plot plot_map(const Canvas *canvas, Axis x, Axis y, Axis z, Grid grid)
{
    z = axis_proper(z);
    x.wraps = y.wraps = false;
    x.exact = y.exact = z.exact = true;
    int intervals = canvas->area.height < 30 ? canvas->area.height / 3 : 10;
    Ticks ticks = axis_ticks(&z, intervals);
    int legend_width = canvas->area.width < LEGEND_NEEDS_WIDTH ? 0 : LEGEND_BAR + 4 + ticks.widest;
    int width = canvas->area.width - legend_width;
    Canvas left = canvas_part(canvas, (Rect){0, 0, width, canvas->area.height});
    Plot plot = plot_begin(&left, x, y);
    for (int row = 0; grid.columns > 0 && grid.rows > 0 && row < plot.inside.area.height; row++)
        for (int column = 0; column < plot.inside.area.width; column++)
            draw_cell(&plot.inside, column, row, &z, &grid);

    int top = plot.inside.area.y - canvas->area.y;
    Canvas legend =
        canvas_part(canvas, (Rect){width + 2, top, legend_width, plot.inside.area.height});
    Graduation scale = graduate(z, intervals, legend.area.height, DOTS_DOWN);
    draw_legend(&legend, &grid, &scale);
    Text title = {0};
    axis_title(&z, canvas->look, &title);
    int title_width = print_width(canvas->look, text_string(&title));
    if (top > 0 && title_width < plot.heading.area.width + legend_width) {
        int end = title_width < legend_width - 2 ? width + 2 + title_width : canvas->area.width;
        print_right(canvas, end, 0, INK_TEXT, text_string(&title));
    }
    text_destroy(&title);
    return plot;
}
