#include "lab/trails.h"

#include <math.h>

#include "core/system/point.h"

/* A trail ends after so many samples, or when it is so many times as long as the canvas. */
static const struct {
    size_t samples;
    double spans;
} limits[] = {[TRAILS_SHORT] = {1200, 1.3}, [TRAILS_LONG] = {12000, 150}, [TRAILS_NONE] = {0, 0}};

/* In dots. On a thin link each frame sends a trail anew, so in a large window it grows no more. */
static const double widest_span = 140;

void trails_init(Trails *trails, const Scene *scene, double interval)
{
    *trails = (Trails){0};
    for (size_t i = 0; i < scene->shapes.count && trails->count < MOST_TRAILS; i++) {
        if (scene->shapes.items[i].kind == SHAPE_TRAIL ||
            scene->shapes.items[i].kind == SHAPE_SWEEP) {
            trails->shapes[trails->count] = i;
            trails->hues[trails->count++] = census_hue_near(scene, i);
        }
    }
    history_init(&trails->past, 1 + 3 * trails->count, interval);
}

void trails_destroy(Trails *trails)
{
    history_destroy(&trails->past);
}

static Point head(const Trails *trails, const Scene *scene, size_t trail)
{
    if (trails->broken || trails->shapes[trail] >= scene->shapes.count)
        return (Point){NAN, NAN, NAN};
    return shape_tip(scene, &scene->shapes.items[trails->shapes[trail]]);
}

void trails_add(Trails *trails, const Scene *scene, double t)
{
    double row[1 + 3 * MOST_TRAILS] = {t};
    for (size_t i = 0; i < trails->count; i++) {
        Point point = head(trails, scene, i);
        row[1 + 3 * i] = point.x;
        row[2 + 3 * i] = point.y;
        row[3 + 3 * i] = point.z;
    }
    history_add(&trails->past, row);
    trails->broken = false;
}

/* The row after the last is the present. */
static Point past_point(const Trails *trails, const Scene *scene, size_t trail, size_t row)
{
    if (row == trails->past.count)
        return head(trails, scene, trail);
    const double *place = history_row(&trails->past, row) + 1 + 3 * trail;
    return (Point){place[0], place[1], place[2]};
}

static double past_time(const Trails *trails, size_t row)
{
    return history_row(&trails->past, row < trails->past.count ? row : trails->past.count - 1)[0];
}

/* In dots, and 0 across a break. */
static double gap(Spot a, Spot b)
{
    double squared = (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
    return squared > 0 ? sqrt(squared) : 0;
}

static void draw_trail(const Trails *trails, const Scene *scene, size_t trail,
                       const Picture *picture, TrailLength length)
{
    const Canvas *canvas = &picture->raster->canvas;
    Spot extent = canvas_extent(canvas);
    double lasts = length == TRAILS_SHORT ? scene->shapes.items[trails->shapes[trail]].size : 0;
    size_t count = trails->past.count, samples = limits[lasts > 0 ? TRAILS_LONG : length].samples;
    double longest = limits[lasts > 0 ? TRAILS_LONG : length].spans *
                     fmin(sqrt(extent.x * extent.y), widest_span);
    /* In ASCII or without colour it is dotted, so that it is never taken for a rod. */
    bool dotted = picture_is_ascii(picture) || canvas->look.colors == COLORS_NONE;
    if (picture_is_ascii(picture) && length == TRAILS_SHORT)
        longest /= 2;

    size_t first = picture->raster->strokes.count;
    Vertex last = picture_see(picture, head(trails, scene, trail));
    double path = 0;
    for (size_t row = count; row-- > 0;) {
        double age = fmax(path / longest, (double)(count - row) / (double)samples);
        if (lasts > 0)
            age = fmax(age, (past_time(trails, count) - past_time(trails, row)) / lasts);
        if (!(age < 1))
            break;
        Vertex next = picture_see(picture, past_point(trails, scene, trail, row));
        path += gap(next.spot, last.spot);
        raster_stroke(picture->raster, next, last, ink_faded(trails->hues[trail], age),
                      dotted ? STROKE_DOTTED : STROKE_FAINT);
        last = next;
    }
    /* They were found from the head, but the fresh part must lie on top. */
    Stroke *strokes = picture->raster->strokes.items;
    for (size_t i = first, j = picture->raster->strokes.count; i + 1 < j; i++, j--) {
        Stroke fresher = strokes[i];
        strokes[i] = strokes[j - 1];
        strokes[j - 1] = fresher;
    }
}

/* Sectors of equal times, light and dark by turns, going back once round the centre. */
static void draw_sweep(const Trails *trails, const Scene *scene, size_t trail,
                       const Picture *picture)
{
    const Shape *shape = &scene->shapes.items[trails->shapes[trail]];
    Point corners[3] = {scene->points.items[shape->first], head(trails, scene, trail)};
    size_t count = trails->past.count;
    double angle = 0;
    for (size_t row = count;
         row-- > 0 && angle < 2 * M_PI && count - row < limits[TRAILS_LONG].samples;) {
        corners[2] = past_point(trails, scene, trail, row);
        Point from = point_subtract(corners[2], corners[0]),
              to = point_subtract(corners[1], corners[0]);
        angle += fmax(atan2(point_length(point_cross(from, to)), point_dot(from, to)), 0);
        if (fmod(past_time(trails, row) / shape->size, 2) < 1 && angle < 2 * M_PI)
            picture_face(picture, corners, 3, MATERIAL_SUPPORT, TONE_SHADED);
        corners[1] = corners[2];
    }
}

void trails_draw(const Trails *trails, const Scene *scene, const Picture *picture,
                 TrailLength length)
{
    Picture under = picture_on_layer(picture, LAYER_SCENERY, scene->shapes.count);
    Picture over = picture_on_layer(picture, LAYER_TRAILS, 0);
    for (size_t i = 0; i < trails->count && trails->shapes[i] < scene->shapes.count; i++)
        if (scene->shapes.items[trails->shapes[i]].kind == SHAPE_SWEEP)
            draw_sweep(trails, scene, i, &under);
        else
            draw_trail(trails, scene, i, &over, length);
}
