#include "lab/trails.h"

#include <math.h>

/* A trail ends after so many samples, or when it is so many times as long as the canvas. */
static const struct {
    size_t samples;
    double spans;
} limits[] = {[TRAILS_SHORT] = {1200, 2.5}, [TRAILS_LONG] = {12000, 150}, [TRAILS_NONE] = {0, 0}};

void trails_init(Trails *trails, const Scene *scene, double interval)
{
    *trails = (Trails){0};
    for (size_t i = 0; i < scene->shapes.count && trails->count < MOST_TRAILS; i++) {
        if (scene->shapes.items[i].kind == SHAPE_TRAIL) {
            trails->shapes[trails->count] = i;
            trails->hues[trails->count++] = picture_hue_near(scene, i);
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
    return scene->points.items[scene->shapes.items[trails->shapes[trail]].first];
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

static Spot past_spot(const Trails *trails, const Camera *camera, size_t trail, size_t row)
{
    const double *place = history_row(&trails->past, row) + 1 + 3 * trail;
    return camera_project(camera, (Point){place[0], place[1], place[2]});
}

/* In dots, and 0 across a break. */
static double gap(Spot a, Spot b)
{
    return fmax(sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)), 0);
}

/* In ASCII or without colour it is dotted, so that it is never taken for a rod. */
static void draw_piece(const Canvas *canvas, Spot from, Spot to, Ink ink)
{
    bool ascii = canvas->look.glyphs == GLYPHS_ASCII;
    if (!ascii && canvas->look.colors != COLORS_NONE) {
        canvas_line(canvas, from, to, ink);
        return;
    }
    bool steep = fabs(to.y - from.y) > fabs(to.x - from.x);
    int dots = 1 + (int)fmin(gap(from, to) / (ascii ? DOTS_ACROSS : 1), 200);
    for (int i = 1; i <= dots; i++) {
        Spot spot = {from.x + (to.x - from.x) * i / dots, from.y + (to.y - from.y) * i / dots};
        if (ascii || fmod(steep ? spot.y : spot.x, 3) < 1)
            canvas_dot(canvas, spot, ink);
    }
}

static void draw_trail(const Trails *trails, size_t trail, Spot now, const Picture *picture,
                       TrailLength length)
{
    Spot extent = canvas_extent(picture->canvas), last = now;
    size_t count = trails->past.count, oldest = count, samples = limits[length].samples;
    double longest = limits[length].spans * sqrt(extent.x * extent.y), path = 0;
    while (oldest > 0 && count - oldest < samples && path < longest) {
        Spot spot = past_spot(trails, picture->camera, trail, --oldest);
        path += gap(spot, last);
        last = spot;
    }
    /* From the tail, so that the fresh part lies on top. */
    size_t hue = picture->one_hue ? picture->hue : trails->hues[trail];
    for (size_t row = oldest + 1; row <= count; row++) {
        Spot spot = row < count ? past_spot(trails, picture->camera, trail, row) : now;
        path -= gap(spot, last);
        double age = fmax(path / longest, (double)(count - row) / (double)samples);
        draw_piece(picture->canvas, last, spot, ink_faded(hue, age));
        last = spot;
    }
}

void trails_draw(const Trails *trails, const Scene *scene, const Picture *picture,
                 TrailLength length)
{
    for (size_t i = 0; i < trails->count; i++)
        draw_trail(trails, i, camera_project(picture->camera, head(trails, scene, i)), picture,
                   length);
}
