/* From a raster to its canvas: the strokes that can be seen, the labels, and then the fills. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "draw/blocks.h"
#include "draw/labels.h"

/* In dots: a stroke this little behind a surface lies on it. */
static const double surface_slack = 1.5;

/* Of a cell's 64 samples, how many a stroke may repaint to have the cell to itself. */
enum { DISSENT_AT_BODY = 10, DISSENT_AT_SUPPORT = 22 };

static bool is_ascii(const Raster *raster)
{
    return raster->canvas.look.glyphs == GLYPHS_ASCII;
}

static bool is_hidden(const Raster *raster, Vertex vertex)
{
    double depth;
    Paint paint = raster_paint_at(raster, vertex.spot, &depth);
    return paint && depth > vertex.depth + surface_slack;
}

static Vertex along(const Stroke *stroke, double share)
{
    Vertex a = stroke->from, b = stroke->to;
    return (Vertex){
        {a.spot.x + share * (b.spot.x - a.spot.x), a.spot.y + share * (b.spot.y - a.spot.y)},
        a.depth + share * (b.depth - a.depth)};
}

/* One dot in three, at places that hold still as the line grows. In ASCII, one in each cell. */
static void draw_dot(const Canvas *canvas, const Stroke *stroke, Spot spot)
{
    bool steep = fabs(stroke->to.spot.y - stroke->from.spot.y) >
                 fabs(stroke->to.spot.x - stroke->from.spot.x);
    if (canvas->look.glyphs == GLYPHS_ASCII || fmod(steep ? spot.y : spot.x, 3) < 1)
        canvas_dot(canvas, spot, stroke->ink);
}

/* Goes along it a dot at a time, and draws the stretches that nothing hides. */
static void draw_stroke(const Raster *raster, const Canvas *canvas, const Stroke *stroke)
{
    enum { MOST_STEPS = 4096 };
    double length = fmax(fabs(stroke->to.spot.x - stroke->from.spot.x),
                         fabs(stroke->to.spot.y - stroke->from.spot.y));
    if (!isfinite(length + stroke->from.depth + stroke->to.depth))
        return;
    int steps = 1 + (int)fmin(length, MOST_STEPS), start = 0;
    for (int i = 0; i <= steps; i++) {
        Vertex middle = along(stroke, (i + 0.5) / steps);
        if (i < steps && !is_hidden(raster, middle)) {
            if (stroke->kind == STROKE_DOTTED)
                draw_dot(canvas, stroke, middle.spot);
            continue;
        }
        if (i > start && stroke->kind != STROKE_DOTTED)
            canvas_line(canvas, along(stroke, (double)start / steps).spot,
                        along(stroke, (double)i / steps).spot, stroke->ink);
        start = i + 1;
    }
}

static Cell *cell_of(const Raster *raster, int x, int y)
{
    const Canvas *canvas = &raster->canvas;
    ptrdiff_t row = canvas->area.y + y;
    return canvas->screen->cells + row * canvas->screen->columns + canvas->area.x + x;
}

static int compare_stamps(const void *first, const void *second)
{
    const Stamp *a = first, *b = second;
    if (a->centre.depth != b->centre.depth)
        return a->centre.depth < b->centre.depth ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* From the farthest. Faint strokes keep a cell away from each, or it would be lost among them. */
static void draw_stamps(Raster *raster, const Canvas *backdrop)
{
    if (raster->stamps.count > 0)
        qsort(raster->stamps.items, raster->stamps.count, sizeof(Stamp), compare_stamps);
    for (size_t i = 0; i < raster->stamps.count; i++) {
        const Stamp *stamp = &raster->stamps.items[i];
        if (is_hidden(raster, stamp->centre))
            continue;
        canvas_stamp(&raster->canvas, stamp->centre.spot, stamp->rows, stamp->ink);
        int reach = (int)strlen(stamp->rows[1]) / 2 + 1, rise = *stamp->rows[0] != '\0';
        for (int y = -rise; y <= rise; y++)
            for (int x = -reach; x <= reach; x++)
                canvas_mark(backdrop,
                            (Spot){stamp->centre.spot.x + x * DOTS_ACROSS,
                                   stamp->centre.spot.y + y * DOTS_DOWN},
                            ' ', INK_TEXT);
    }
}

static bool is_braille(uint32_t character)
{
    return character >= U'⠀' && character <= U'⣿';
}

static bool is_dim(Paint paint)
{
    return !paint_is_body(paint) && paint_tone(paint) < TONE_PLAIN;
}

/* A tone is a density of dots, out of 16, in an ordered dither. */
static void dither_cell(const Raster *raster, int x, int y, uint32_t solid)
{
    static const int order[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    static const int densities[MATERIAL_SERIES + 1][TONES] = {
        [MATERIAL_FLOOR] = {4, 0, 0},
        [MATERIAL_SUPPORT] = {0, 1, 2, 12, 16},
        [MATERIAL_GHOST] = {0, 0, 2, 2, 2},
        [MATERIAL_SERIES] = {1, 2, 8, 16, 16}};
    bool has_stroke = !canvas_is_blank(&raster->canvas, x, y);
    if (has_stroke && !is_braille(cell_of(raster, x, y)->character))
        return;
    Paint most = 0;
    Spot dots[DOTS_ACROSS * DOTS_DOWN];
    size_t count = 0, covered = 0;
    for (int j = y * DOTS_DOWN; j < (y + 1) * DOTS_DOWN; j++)
        for (int i = x * DOTS_ACROSS; i < (x + 1) * DOTS_ACROSS; i++) {
            Spot dot = {i + 0.5, j + 0.5};
            Paint paint = raster_paint_at(raster, dot, NULL);
            covered += paint_is_body(paint);
            Material material = paint_is_body(paint) ? MATERIAL_SERIES : paint_material(paint);
            if (!(solid >> paint_material(paint) & 1) && (!has_stroke || !is_dim(paint)) &&
                densities[material][paint_tone(paint)] > order[j % 4][i % 4]) {
                dots[count++] = dot;
                most = paint > most ? paint : most;
            }
        }
    Ink ink = is_dim(most) ? INK_FAINT : material_ink(paint_material(most));
    /* A line across a body, other than its own outline, would be lost among its dots. */
    if (has_stroke && covered == COUNT(dots) &&
        cell_of(raster, x, y)->color != ink_cell(raster->canvas.look, ink, ' ').color)
        return;
    for (size_t i = 0; i < count; i++)
        canvas_dot(&raster->canvas, dots[i], ink);
}

/* The character that has the shape of a body's part of a cell, or 0 if it fills the cell. */
static int rim_character(const Raster *raster, int x, int y, Paint *paint)
{
    static const char by_quarters[] = " `'\",(/P.\\)Yobd";
    unsigned quarters = 0;
    for (int i = 0; i < 4; i++) {
        Spot spot = {(x + (i & 1 ? 0.75 : 0.25)) * DOTS_ACROSS,
                     (y + (i & 2 ? 0.75 : 0.25)) * DOTS_DOWN};
        Paint found = raster_paint_at(raster, spot, NULL);
        if (paint_is_body(found)) {
            quarters |= 1U << i;
            *paint = paint_is_body(*paint) ? *paint : found;
        }
    }
    return quarters == 0 ? '\0' : by_quarters[quarters];
}

static void letter_cell(const Raster *raster, int x, int y)
{
    static const char *const letters[MATERIAL_SERIES] = {[MATERIAL_NONE] = "     ",
                                                         [MATERIAL_FLOOR] = ":    ",
                                                         [MATERIAL_SUPPORT] = "  :=#",
                                                         [MATERIAL_GHOST] = "....."};
    /* With no outline, even the darkest face must be dense enough to hold the shape. */
    const char *body_letters = raster->rough_rims ? "=+*#@" : ".:+#@";
    if (!canvas_is_blank(&raster->canvas, x, y))
        return;
    Paint paint = raster_paint_at(raster, cell_middle(x, y), NULL);
    int letter = raster->rough_rims ? rim_character(raster, x, y, &paint) : '\0';
    /* A shadow lies so flat that it could fall between the middles of two rows. */
    for (int side = -1; side <= 1 && !paint && raster->rough_rims; side += 2) {
        Spot middle = cell_middle(x, y);
        Paint near = raster_paint_at(raster, (Spot){middle.x, middle.y + side}, NULL);
        paint = paint_material(near) == MATERIAL_FLOOR ? near : 0;
    }
    Material material = paint_material(paint);
    if (!letter)
        letter = (unsigned char)(paint_is_body(paint) ? body_letters
                                                      : letters[material])[paint_tone(paint)];
    bool dim = is_dim(paint);
    if (letter != ' ')
        canvas_put(&raster->canvas, x, y, (uint32_t)letter,
                   dim ? INK_FAINT : material_ink(material));
}

/* A cell has two colours, so where a stroke meets an edge one of them must give way. Text never
 * does, and a faint stroke always. */
static void block_cell(const Raster *raster, Cell *cell, Cell left, BlockFit fit, bool faint)
{
    Look look = raster->canvas.look;
    bool text = cell->character != ' ' && !is_braille(cell->character);
    int allowed = fit.has_body || faint ? DISSENT_AT_BODY : DISSENT_AT_SUPPORT;
    if (!text && (cell->character == ' ' || (fit.character != ' ' && fit.dissent > allowed)))
        *cell = blocks_cell(look, fit, left);
    else if (fit.most && !(text && paint_is_body(fit.most)))
        cell_fill(cell, paint_color(look, fit.most));
}

static void fill_cell(const Raster *raster, int x, int y, uint32_t solid)
{
    const Paint *samples = raster->paints + ((ptrdiff_t)y * raster->width + x) * CELL_SAMPLES;
    const Cell *behind = &raster->backdrop[(ptrdiff_t)y * raster->canvas.area.width + x];
    Cell *cell = cell_of(raster, x, y);
    bool faint = cell->character == ' ' && behind->character != ' ';
    if (faint &&
        !(is_ascii(raster) && paint_is_body(raster_paint_at(raster, cell_middle(x, y), NULL))))
        *cell = *behind;
    if (is_ascii(raster)) {
        letter_cell(raster, x, y);
        return;
    }
    if (!(solid >> MATERIAL_SUPPORT & 1))
        dither_cell(raster, x, y, solid);
    if (!solid)
        return;
    BlockFit fit = blocks_fit(samples, raster->width, solid);
    if (fit.front || fit.back)
        block_cell(raster, cell, x > 0 ? cell[-1] : *cell, fit, faint);
}

void raster_finish(Raster *raster)
{
    const Canvas *canvas = &raster->canvas;
    Screen behind = {canvas->area.width, canvas->area.height, raster->backdrop};
    Canvas backdrop = canvas_on(&behind, canvas->look);
    canvas_clear(&backdrop);
    for (size_t i = 0; i < raster->strokes.count; i++) {
        const Stroke *stroke = &raster->strokes.items[i];
        draw_stroke(raster, stroke->kind == STROKE_LINE ? canvas : &backdrop, stroke);
    }
    draw_stamps(raster, &backdrop);
    labels_draw(raster);

    uint32_t solid = 0;
    for (Material material = 0; material < MATERIAL_COUNT; material++)
        solid |= (uint32_t)material_is_solid(canvas->look, material) << material;
    for (int y = 0; y < canvas->area.height; y++)
        for (int x = 0; x < canvas->area.width; x++)
            fill_cell(raster, x, y, solid);
}
