#include "draw/plot/plot.h"

#include <math.h>

#include "draw/plot/graduation.h"
#include "draw/print.h"

/* Labels take at least this width, so that live and stacked plots keep their left edge. */
enum { GUTTER = 5, LEAST_WIDTH = 8, LEAST_HEIGHT = 6, ROOMY_HEIGHT = 14 };

static int greater(int a, int b)
{
    return a > b ? a : b;
}

static int lesser(int a, int b)
{
    return a < b ? a : b;
}

Spot plot_spot(const Plot *plot, double x, double y)
{
    Spot extent = canvas_extent(&plot->inside);
    return (Spot){0.5 + axis_share(&plot->x, x) * (extent.x - 1),
                  0.5 + (1 - axis_share(&plot->y, y)) * (extent.y - 1)};
}

/* `corner` is the cell of `canvas` where the two axes meet. */
static void draw_y_axis(const Canvas *canvas, Rect corner, const Graduation *y)
{
    print_upright_rule(canvas, corner.x, corner.y - y->length, y->length, INK_MUTED);
    for (size_t i = 0; i < y->ticks.count; i++) {
        if (i > 0 && y->cells[i] == y->cells[i - 1])
            continue;
        int row = corner.y - 1 - y->cells[i];
        canvas_put(canvas, corner.x, row, canvas_glyph(canvas, U'┤', '+'), INK_MUTED);
        print_right(canvas, corner.x - 1, row, INK_MUTED, y->ticks.labels[i].text);
    }
}

static Graduation graduate_across(Axis axis, int width)
{
    int intervals = lesser(width / 8, 12);
    Ticks ticks = axis_ticks(&axis, intervals);
    while (intervals > 1 && (int)ticks.count * (ticks.widest + 3) > width + ticks.widest)
        ticks = axis_ticks(&axis, --intervals);
    return graduate(axis, intervals, width, DOTS_ACROSS);
}

static void draw_x_axis(const Canvas *canvas, Rect corner, const Graduation *x)
{
    canvas_put(canvas, corner.x, corner.y, canvas_glyph(canvas, U'└', '+'), INK_MUTED);
    print_rule(canvas, corner.x + 1, corner.y, x->length, INK_MUTED);
    int free_from = 0;
    for (size_t i = 0; i < x->ticks.count; i++) {
        const char *label = x->ticks.labels[i].text;
        int column = corner.x + 1 + x->cells[i], width = print_width(canvas->look, label);
        int left = lesser(column - width / 2, canvas->area.width - width);
        canvas_put(canvas, column, corner.y, canvas_glyph(canvas, U'┬', '+'), INK_MUTED);
        if (left >= free_from)
            free_from = 1 + print(canvas, left, corner.y + 1, INK_MUTED, label);
    }
}

/* The title has a row of its own where there is one to spare, and else sits on the axis. */
static void draw_x_title(const Canvas *canvas, const Plot *plot, Rect corner)
{
    Text title = {0};
    text_add(&title, " ");
    axis_title(&plot->x, canvas->look, &title);
    Canvas below = canvas_part(canvas, (Rect){corner.x, corner.y + 2, canvas->area.width, 1});
    if (below.area.height > 0)
        print_centred(&below, 0, INK_TEXT, text_string(&title));
    else if (title.length > 1 && (int)title.length < plot->inside.area.width)
        print_right(canvas, canvas->area.width, corner.y, INK_TEXT, text_string(&title));
    text_destroy(&title);
}

static Canvas draw_y_title(const Canvas *canvas, const Axis *axis)
{
    Text title = {0};
    axis_title(axis, canvas->look, &title);
    int end = print_within(canvas, 1, 0, canvas->area.width - 1, INK_TEXT, text_string(&title));
    text_destroy(&title);
    return canvas_part(canvas, (Rect){end + 2, 0, canvas->area.width - end - 2, 1});
}

Plot plot_begin(const Canvas *canvas, Axis x, Axis y)
{
    Plot plot = {*canvas, canvas_part(canvas, (Rect){0}), axis_proper(x), axis_proper(y)};
    int below = canvas->area.height >= ROOMY_HEIGHT && x.label ? 3 : 2;
    int height = canvas->area.height - 1 - below;
    if (canvas->area.height < LEAST_HEIGHT)
        return plot;
    Graduation up = graduate(plot.y, lesser(greater(height * 2 / 5, 2), 10), height, DOTS_DOWN);
    Rect corner = {.x = greater(up.ticks.widest, GUTTER) + 1, .y = height + 1};
    int width = canvas->area.width - corner.x - 1;
    if (width < LEAST_WIDTH)
        return plot;

    Graduation across = graduate_across(plot.x, width);
    plot.x = across.axis;
    plot.y = up.axis;
    plot.inside =
        canvas_part(canvas, (Rect){corner.x + 1, corner.y - up.length, across.length, up.length});
    plot.heading = draw_y_title(canvas, &plot.y);
    draw_y_axis(canvas, corner, &up);
    draw_x_axis(canvas, corner, &across);
    draw_x_title(canvas, &plot, corner);
    return plot;
}

static size_t index_in(Series series, size_t point)
{
    return series.stride ? point * series.stride : point;
}

void series_span(Series series, Axis *x, Axis *y)
{
    for (size_t i = 0; i < series.count; i++) {
        axis_include(x, series.x[index_in(series, i)]);
        axis_include(y, series.y[index_in(series, i)]);
    }
}

static bool wraps_between(const Axis *axis, double a, double b)
{
    return axis->wraps && rint(a / (2 * M_PI)) != rint(b / (2 * M_PI));
}

void plot_line(const Plot *plot, double x0, double y0, double x1, double y1, Ink ink)
{
    if (!wraps_between(&plot->x, x0, x1) && !wraps_between(&plot->y, y0, y1))
        canvas_line(&plot->inside, plot_spot(plot, x0, y0), plot_spot(plot, x1, y1), ink);
}

static bool is_shown(const Plot *plot, Series series, size_t point)
{
    if (point >= series.count)
        return false;
    Spot spot =
        plot_spot(plot, series.x[index_in(series, point)], series.y[index_in(series, point)]);
    return isfinite(spot.x + spot.y);
}

void plot_curve(const Plot *plot, Series series, Ink ink)
{
    bool before = false;
    bool here = is_shown(plot, series, 0);
    for (size_t i = 0; i < series.count; i++) {
        bool after = is_shown(plot, series, i + 1);
        size_t at = index_in(series, i);
        size_t next = index_in(series, i + 1);
        if (here && after)
            plot_line(plot, series.x[at], series.y[at], series.x[next], series.y[next], ink);
        else if (here && !before)
            canvas_dot(&plot->inside, plot_spot(plot, series.x[at], series.y[at]), ink);
        before = here;
        here = after;
    }
}

void plot_dots(const Plot *plot, Series series, Ink ink)
{
    for (size_t i = 0; i < series.count; i++) {
        size_t at = index_in(series, i);
        canvas_dot(&plot->inside, plot_spot(plot, series.x[at], series.y[at]), ink);
    }
}

void plot_marker(const Plot *plot, double x, double y, Ink ink)
{
    canvas_mark(&plot->inside, plot_spot(plot, x, y), canvas_glyph(&plot->inside, U'●', 'O'), ink);
}

void plot_level(const Plot *plot, double y)
{
    Spot spot = {0.5, plot_spot(plot, plot->x.low, y).y};
    for (int cell = 0; cell < plot->inside.area.width; cell += 2) {
        spot.x = 0.5 + cell * DOTS_ACROSS;
        canvas_dot(&plot->inside, spot, INK_FAINT);
    }
}

static bool has_room(const Canvas *canvas, int x, int y, int width)
{
    if (x < 0 || y < 0 || x + width > canvas->area.width || y >= canvas->area.height)
        return false;
    for (int i = greater(x - 1, 0); i <= x + width && i < canvas->area.width; i++)
        if (!canvas_is_blank(canvas, i, y))
            return false;
    return true;
}

bool plot_label(const Plot *plot, double x, double y, Ink ink, const char *text)
{
    Spot spot = plot_spot(plot, x, y);
    Spot extent = canvas_extent(&plot->inside);
    if (!(spot.x >= 0 && spot.x < extent.x && spot.y >= 0 && spot.y < extent.y))
        return false;
    int column = (int)(spot.x / DOTS_ACROSS);
    int row = (int)(spot.y / DOTS_DOWN);
    int width = print_width(plot->inside.look, text);
    const int places[][2] = {{-width / 2, -1}, {2, 0}, {-width - 1, 0},
                             {0, -1},          {3, 0}, {-width / 2, -2}};
    for (size_t i = 0; i < COUNT(places); i++)
        if (has_room(&plot->inside, column + places[i][0], row + places[i][1], width)) {
            print(&plot->inside, column + places[i][0], row + places[i][1], ink, text);
            return true;
        }
    return false;
}

void plot_legend(const Plot *plot, const char *const *names, size_t count)
{
    enum { KEY_WIDTH = 4 };
    const Canvas *canvas = &plot->heading;
    int x = canvas->area.width;
    size_t shown = 0;
    for (; shown < count; shown++) {
        int width =
            KEY_WIDTH + print_width(canvas->look, symbols_of(canvas->look, names[shown]).text);
        if (width > x)
            break;
        x -= width;
    }
    for (size_t i = 0; i < shown; i++) {
        canvas_put(canvas, x + 2, 0, canvas_glyph(canvas, U'━', '-'), ink_series(i));
        x = print(canvas, x + KEY_WIDTH, 0, ink_series(i), symbols_of(canvas->look, names[i]).text);
    }
}
