/* Filling shapes, and noting what comes later. */
#include "draw/raster.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "draw/must.h"

enum { MOST_CROSSINGS = 64, QUADRANT_HEIGHT = DOTS_DOWN / 2 };

/* Samples to a dot. */
static const double across = (double)CELL_SAMPLES / DOTS_ACROSS;
static const double down = (double)CELL_SAMPLES / DOTS_DOWN;

/* depth = at_origin + x per_x + y per_y */
typedef struct {
    double at_origin, per_x, per_y;
} Plane;

/* In dots. */
typedef struct {
    double left, top, right, bottom;
} Box;

void raster_destroy(Raster *raster)
{
    free(raster->paints);
    free(raster->depths);
    free(raster->backdrop);
    free(raster->strokes.items);
    free(raster->stamps.items);
    free(raster->labels.items);
    text_destroy(&raster->words);
    *raster = (Raster){0};
}

void raster_begin(Raster *raster, const Canvas *canvas)
{
    enum { IN_CELL = CELL_SAMPLES * CELL_SAMPLES };
    size_t cells = (size_t)canvas->area.width * (size_t)canvas->area.height;
    if (cells >= raster->room) {
        raster_destroy(raster);
        raster->room = cells + 1;
        raster->paints = must(array_new(raster->room * IN_CELL, sizeof(Paint)));
        raster->depths = must(array_new(raster->room * IN_CELL, sizeof(float)));
        raster->backdrop = must(array_new(raster->room, sizeof(Cell)));
    }
    raster->canvas = *canvas;
    raster->width = canvas->area.width * CELL_SAMPLES;
    raster->height = canvas->area.height * CELL_SAMPLES;
    raster->strokes.count = raster->stamps.count = raster->labels.count = 0;
    raster->rough_rims = false;
    text_clear(&raster->words);
    memset(raster->paints, 0, cells * IN_CELL);
}

/* The first sample whose middle is at or past a place that is counted in samples. */
static int sample_from(double place, int limit)
{
    return place > 0 ? (place < limit ? (int)(place + 0.5) : limit) : 0;
}

static void fill_span(Raster *raster, int row, double left, double right, Plane plane, Paint paint)
{
    int first = sample_from(left * across, raster->width);
    int end = sample_from(right * across, raster->width);
    Paint *paints = raster->paints + (ptrdiff_t)row * raster->width;
    float *depths = raster->depths + (ptrdiff_t)row * raster->width;
    float start =
        (float)(plane.at_origin + plane.per_y * (row + 0.5) / down + plane.per_x * 0.5 / across);
    float step = (float)(plane.per_x / across);
    for (int i = first; i < end; i++) {
        float depth = start + step * (float)i;
        if (!paints[i] || depth >= depths[i]) {
            paints[i] = paint;
            depths[i] = depth;
        }
    }
}

/* Newell's method, which suits any number of corners. */
static Plane plane_through(const Vertex *corners, size_t count)
{
    double x = 0, y = 0, z = 0;
    for (size_t i = 0; i < count; i++) {
        Vertex a = corners[i], b = corners[i + 1 < count ? i + 1 : 0];
        x += (a.spot.y - b.spot.y) * (a.depth + b.depth - 2 * corners[0].depth);
        y += (a.depth - b.depth) * (a.spot.x + b.spot.x);
        z += (a.spot.x - b.spot.x) * (a.spot.y + b.spot.y);
    }
    Plane plane = {0, z != 0 ? -x / z : 0, z != 0 ? -y / z : 0};
    plane.at_origin =
        corners[0].depth - plane.per_x * corners[0].spot.x - plane.per_y * corners[0].spot.y;
    return plane;
}

/* Where the outline crosses the height y, from left to right. */
static size_t find_crossings(const Vertex *corners, size_t count, double y, double *crossings)
{
    size_t found = 0;
    Spot a = corners[count - 1].spot;
    for (size_t i = 0; i < count && found < MOST_CROSSINGS; a = corners[i++].spot) {
        Spot b = corners[i].spot;
        if ((a.y <= y) == (b.y <= y))
            continue;
        double x = a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y);
        size_t place = found++;
        for (; place > 0 && crossings[place - 1] > x; place--)
            crossings[place] = crossings[place - 1];
        crossings[place] = x;
    }
    return found;
}

/* Only quadrants make a clean corner. The size is rounded first, so that it holds as the box
 * moves. */
static Box on_quadrants(Box box)
{
    double width = fmax(round(box.right - box.left), 1);
    double height = QUADRANT_HEIGHT * fmax(round((box.bottom - box.top) / QUADRANT_HEIGHT), 1);
    double left = round((box.left + box.right - width) / 2);
    double bottom = QUADRANT_HEIGHT * round(box.bottom / QUADRANT_HEIGHT);
    return (Box){left, bottom - height, left + width, bottom};
}

static Box box_around(const Vertex *corners, size_t count)
{
    Box box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        Spot spot = corners[i].spot;
        box = (Box){spot.x < box.left ? spot.x : box.left, spot.y < box.top ? spot.y : box.top,
                    spot.x > box.right ? spot.x : box.right,
                    spot.y > box.bottom ? spot.y : box.bottom};
    }
    return box;
}

static bool is_upright_rectangle(const Vertex *corners, size_t count)
{
    bool upright = count == 4;
    for (size_t i = 0; upright && i < count; i++) {
        Spot a = corners[i].spot, b = corners[(i + 1) % count].spot;
        upright = (a.x == b.x) != (a.y == b.y);
    }
    return upright;
}

void raster_polygon(Raster *raster, const Vertex *corners, size_t count, Paint paint)
{
    if (count < 3)
        return;
    Plane plane = plane_through(corners, count);
    if (!isfinite(plane.at_origin))
        return;
    Box box = box_around(corners, count);
    if (raster->canvas.look.glyphs == GLYPHS_BLOCKS && paint_is_body(paint) &&
        is_upright_rectangle(corners, count)) {
        box = on_quadrants(box);
        int end = sample_from(box.bottom * down, raster->height);
        for (int row = sample_from(box.top * down, raster->height); row < end; row++)
            fill_span(raster, row, box.left, box.right, plane, paint);
        return;
    }
    int end = sample_from(box.bottom * down, raster->height);
    for (int row = sample_from(box.top * down, raster->height); row < end; row++) {
        double crossings[MOST_CROSSINGS];
        size_t found = find_crossings(corners, count, (row + 0.5) / down, crossings);
        for (size_t i = 0; i + 1 < found; i += 2)
            fill_span(raster, row, crossings[i], crossings[i + 1], plane, paint);
    }
}

void raster_disc(Raster *raster, Vertex centre, double radius, Paint paint)
{
    if (!isfinite(centre.spot.x + centre.spot.y + centre.depth + radius))
        return;
    int end = sample_from((centre.spot.y + radius) * down, raster->height);
    for (int row = sample_from((centre.spot.y - radius) * down, raster->height); row < end; row++) {
        double rise = (row + 0.5) / down - centre.spot.y;
        double half = sqrt(fmax(radius * radius - rise * rise, 0));
        fill_span(raster, row, centre.spot.x - half, centre.spot.x + half,
                  (Plane){centre.depth, 0, 0}, paint);
    }
}

void raster_stroke(Raster *raster, Vertex from, Vertex to, Ink ink, StrokeKind kind)
{
    Stroke stroke = {from, to, ink, kind};
    must_succeed(LIST_ADD(raster->strokes, stroke));
}

void raster_stamp(Raster *raster, Vertex centre, const char *const rows[3], Ink ink)
{
    Stamp stamp = {centre, {rows[0], rows[1], rows[2]}, ink, raster->stamps.count};
    must_succeed(isnan(centre.depth) || LIST_ADD(raster->stamps, stamp));
}

void raster_label(Raster *raster, Spot spot, Spot away, const char *text, Ink ink)
{
    Label label = {spot, away, raster->words.length, ink};
    text_add_bytes(&raster->words, text, strlen(text) + 1);
    must_succeed(!raster->words.failed && LIST_ADD(raster->labels, label));
}

Paint raster_paint_at(const Raster *raster, Spot spot, double *depth)
{
    double x = spot.x * across, y = spot.y * down;
    if (!(x >= 0 && y >= 0 && x < raster->width && y < raster->height))
        return 0;
    ptrdiff_t index = (ptrdiff_t)y * raster->width + (ptrdiff_t)x;
    if (depth)
        *depth = raster->depths[index];
    return raster->paints[index];
}
