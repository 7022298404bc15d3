#include "draw/gauges.h"

#include <math.h>
#include <stdio.h>

#include "core/system/point.h"
#include "draw/number.h"
#include "draw/parts.h"

bool gauges_have_room(const Canvas *canvas)
{
    enum { LEAST_COLUMNS = 30, LEAST_ROWS = 12 };
    return canvas->area.width >= LEAST_COLUMNS && canvas->area.height >= LEAST_ROWS;
}

static bool has_room(const Picture *picture)
{
    return gauges_have_room(&picture->raster->canvas) && isnormal(picture->camera->scale);
}

static Numeral length_text(const Scene *scene, double length)
{
    return number_with_unit(length, (Unit){scene->in_metres ? "m" : "", 1}, 6);
}

double gauge_bar_length(const Picture *picture)
{
    double least = 9 + canvas_extent(&picture->raster->canvas).x / 25;
    return number_round_up(least / picture->camera->scale);
}

void gauge_scale_bar(const Picture *picture, const Scene *scene, const char *also)
{
    if (!has_room(picture) || picture->hides_lengths)
        return;
    const Canvas *canvas = &picture->raster->canvas;
    double length = gauge_bar_length(picture);
    long cells = lround(length * picture->camera->scale / DOTS_ACROSS);
    bool ascii = picture_is_ascii(picture);
    Text text = {0};
    /* The ticks stand in the middles of the first and last cells. */
    text_add(&text, ascii ? "|" : "├");
    for (long i = 1; i < cells && i < canvas->area.width; i++)
        text_add(&text, "─");
    text_printf(&text, "%s %s%s%s", ascii ? "|" : "┤", length_text(scene, length).text,
                *also ? ", " : "", also);
    raster_label(picture->raster, (Spot){0, canvas_extent(canvas).y - 1}, (Spot){0, 0},
                 text_string(&text), INK_MUTED);
    text_destroy(&text);
}

void gauge_ground(const Picture *picture, const Scene *scene, const Point ends[2])
{
    enum { LEAST_GAP = 22, MOST_MARKS = 40 };
    const Camera *camera = picture->camera;
    if (!has_room(picture) || picture->hides_lengths)
        return;
    double length = point_length(point_subtract(ends[1], ends[0]));
    double gap = number_round_up(LEAST_GAP / camera->scale);
    Point along = point_unit(point_subtract(ends[1], ends[0])), into = {along.y, -along.x, 0};
    double depth = part_ground_depth(picture) / camera->scale;

    /* Only those near the middle of the picture can be seen. */
    double from = point_dot(ends[0], along);
    Point zero = point_step(ends[0], -from, along);
    Spot extent = canvas_extent(&picture->raster->canvas), start = camera_project(camera, zero);
    double middle = ((extent.x / 2 - start.x) * along.x - (extent.y / 2 - start.y) * along.y);
    double first =
        fmax(round(middle / camera->scale / gap) - MOST_MARKS / 2.0, ceil(from / gap - 1e-9));
    for (int i = 0; i < MOST_MARKS && (first + i) * gap <= from + length * (1 + 1e-9); i++) {
        Point top = point_step(zero, (first + i) * gap, along);
        picture_path(picture,
                     (Point[]){point_step(top, depth / 3, into), point_step(top, depth, into)}, 2,
                     INK_MUTED);
        Spot under = camera_project(camera, point_step(top, depth + 4 / camera->scale, into));
        if (under.y < extent.y - DOTS_DOWN && under.x > 2 * DOTS_ACROSS)
            raster_label(picture->raster, under, (Spot){0, 0},
                         length_text(scene, (first + i) * gap).text, INK_MUTED);
    }
}

void gauge_angle(const Picture *picture, Point pivot, Point tip)
{
    enum { PIECES = 12 };
    Point link = point_subtract(tip, pivot);
    double angle = atan2(link.x, -link.y), size = picture->bob_radius;
    double length = point_length(link) * picture->camera->scale;
    double radius = fmin(2.4 * size, length / 2);
    /* A link that is exactly upright is not one that swings. */
    if (!has_room(picture) || !(length > 2.4 * size) || !(fabs(sin(angle)) > 1e-9))
        return;
    Vertex top = picture_see(picture, pivot), last = {{top.spot.x, top.spot.y + radius}, top.depth};
    Vertex plumb = {{top.spot.x, top.spot.y + fmin(length, 2.2 * radius)}, top.depth};
    raster_stroke(picture->raster, top, plumb, INK_MUTED, STROKE_DOTTED);
    for (int i = 1; i <= PIECES && !picture_is_ascii(picture); i++) {
        double part = angle * i / PIECES;
        Vertex next = {{top.spot.x + radius * sin(part), top.spot.y + radius * cos(part)},
                       top.depth};
        raster_stroke(picture->raster, last, next, INK_MUTED, STROKE_FAINT);
        last = next;
    }
    /* The number stays on one spot, across the plumb line from the link, where it can be read. */
    char text[16];
    snprintf(text, sizeof text, "%ld°", lround(angle * 180 / M_PI));
    raster_label(picture->raster,
                 (Spot){top.spot.x - copysign(1, angle), top.spot.y + 0.6 * radius},
                 (Spot){-copysign(1, angle), 0}, text, INK_MUTED);
}
