#include "draw/mesh.h"

#include <stdlib.h>

#include "core/system/point.h"
#include "draw/must.h"

/* Edges are only drawn if they are this many dots long on average; shorter ones would clot. */
#define LEAST_EDGE 10

enum { FLOOR_SQUARES = 6, DOTS_IN_CELL = DOTS_ACROSS * DOTS_DOWN };

/* A point as it appears. Its nearness is the camera's magnification there. */
typedef struct {
    Spot spot;
    double nearness;
} Seen;

/* What lies at a dot. */
typedef struct {
    float nearness; /* 0 where there is no facet */
    float light;    /* from 0 to 1 */
    uint8_t ink;
    bool shadow, edge;
} Sample;

typedef struct {
    const Canvas *canvas;
    const Camera *camera;
    const Scene *scene;
    int width, height; /* in dots */
    Sample *samples;
    bool shows_edges;
} Picture;

static Sample *sample_at(const Picture *picture, int x, int y)
{
    bool inside = x >= 0 && y >= 0 && x < picture->width && y < picture->height;
    return inside ? &picture->samples[(ptrdiff_t)y * picture->width + x] : NULL;
}

static Sample *sample_under(const Picture *picture, Spot spot)
{
    bool inside = spot.x >= 0 && spot.y >= 0 && spot.x < picture->width && spot.y < picture->height;
    return inside ? sample_at(picture, (int)spot.x, (int)spot.y) : NULL;
}

static Seen see(const Camera *camera, Point point)
{
    return (Seen){camera_project(camera, point),
                  camera_magnification(camera, camera_view(camera, point).z)};
}

/* Positive if the corners are counter-clockwise as seen. */
static double twice_area(Spot a, Spot b, Spot c)
{
    return (b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y);
}

static int clamp_dot(double coordinate, int limit)
{
    return (int)fmin(fmax(coordinate, 0), limit);
}

/* Gives `paint` to the dots of a triangle that faces the eye, where nothing nearer is. A shadow
 * only marks them. */
static void fill(const Picture *picture, const Seen corners[3], Sample paint)
{
    Spot a = corners[0].spot, b = corners[1].spot, c = corners[2].spot;
    double area = twice_area(a, b, c);
    if (!(area > 0 && area < INFINITY))
        return;
    int left = clamp_dot(fmin(a.x, fmin(b.x, c.x)), picture->width);
    int right = clamp_dot(fmax(a.x, fmax(b.x, c.x)) + 1, picture->width);
    int top = clamp_dot(fmin(a.y, fmin(b.y, c.y)), picture->height);
    int bottom = clamp_dot(fmax(a.y, fmax(b.y, c.y)) + 1, picture->height);
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) {
            Spot dot = {x + 0.5, y + 0.5};
            double u = twice_area(dot, b, c), v = twice_area(dot, c, a), w = twice_area(dot, a, b);
            if (u < 0 || v < 0 || w < 0)
                continue;
            Sample *sample = sample_at(picture, x, y);
            double nearness =
                (u * corners[0].nearness + v * corners[1].nearness + w * corners[2].nearness) /
                area;
            paint.nearness = paint.shadow ? 0 : (float)nearness;
            if (paint.nearness >= sample->nearness)
                *sample = paint;
        }
}

static Point corner_of(const Picture *picture, const Facet *facet, size_t corner)
{
    return picture->scene->points.items[facet->corners[corner]];
}

static void see_facet(const Picture *picture, const Facet *facet, Seen corners[3])
{
    for (size_t i = 0; i < 3; i++)
        corners[i] = see(picture->camera, corner_of(picture, facet, i));
}

/* The shadow falls straight down, so that it tells the height. */
static void cast_shadow(const Picture *picture, const Facet *facet)
{
    Seen corners[3];
    for (size_t i = 0; i < 3; i++) {
        Point point = corner_of(picture, facet, i);
        corners[i] = see(picture->camera, (Point){point.x, 0, point.z});
    }
    fill(picture, corners, (Sample){.shadow = true});
}

/* Where there is no load to show, the colour tells the material. */
static Ink facet_ink(const Facet *facet)
{
    Ink ink = ink_load(facet->load);
    if (facet->material == 0 || ink != ink_load(0))
        return ink;
    return facet->material == 1 ? INK_GOOD : INK_MUTED;
}

/* The lamp is above the viewer's left shoulder. */
static void paint_facet(const Picture *picture, const Facet *facet)
{
    const Camera *camera = picture->camera;
    Point lamp = point_step(point_step(camera->up, -0.9, camera->right), 0.65, camera->backward);
    Point first = corner_of(picture, facet, 0);
    Point normal = point_cross(point_subtract(corner_of(picture, facet, 1), first),
                               point_subtract(corner_of(picture, facet, 2), first));
    double facing = (1 + point_dot(point_unit(normal), point_unit(lamp))) / 2;
    double light = facing * facing * (facet->material == 0 ? 1 : 0.6);
    Seen corners[3];
    see_facet(picture, facet, corners);
    fill(picture, corners, (Sample){.light = (float)light, .ink = (uint8_t)facet_ink(facet)});
}

/* The change of nearness that a few dots of depth make: less is the same surface. */
static double nearness_slack(const Camera *camera)
{
    return 4 / (camera->scale * camera->distance);
}

static void trace_edge(const Picture *picture, Seen from, Seen to)
{
    double dx = to.spot.x - from.spot.x, dy = to.spot.y - from.spot.y;
    int steps = clamp_dot(fmax(fabs(dx), fabs(dy)), picture->width + picture->height) + 1;
    double slack = nearness_slack(picture->camera);
    for (int i = 0; i <= steps; i++) {
        double share = (double)i / steps;
        Sample *sample =
            sample_under(picture, (Spot){from.spot.x + share * dx, from.spot.y + share * dy});
        double nearness = from.nearness + share * (to.nearness - from.nearness);
        if (sample && sample->nearness > 0 && nearness + slack >= sample->nearness)
            sample->edge = true;
    }
}

static bool has_room_for_edges(const Picture *picture)
{
    const Scene *scene = picture->scene;
    double total = 0, count = 0;
    for (size_t i = 0; i < scene->facets.count; i++)
        for (size_t j = 0; j < 3; j++) {
            const Facet *facet = &scene->facets.items[i];
            Point edge = point_subtract(corner_of(picture, facet, (j + 1) % 3),
                                        corner_of(picture, facet, j));
            if (facet->drawn_edges >> j & 1) {
                total += 1 / point_length(edge);
                count++;
            }
        }
    /* A harmonic mean, since it is the short edges that crowd the picture. */
    return count * picture->camera->scale >= LEAST_EDGE * total;
}

static void trace_edges(const Picture *picture, const Facet *facet)
{
    Seen corners[3];
    see_facet(picture, facet, corners);
    if (!(twice_area(corners[0].spot, corners[1].spot, corners[2].spot) > 0))
        return;
    for (size_t i = 0; i < 3; i++)
        if (facet->drawn_edges >> i & 1)
            trace_edge(picture, corners[i], corners[(i + 1) % 3]);
}

/* Whether the dot is at the rim of a surface, with something further away beside it. */
static bool is_outline(const Picture *picture, int x, int y)
{
    static const int neighbours[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    double behind = sample_at(picture, x, y)->nearness - 2 * nearness_slack(picture->camera);
    for (size_t i = 0; i < COUNT(neighbours); i++) {
        const Sample *other = sample_at(picture, x + neighbours[i][0], y + neighbours[i][1]);
        if (other && other->nearness < behind)
            return true;
    }
    return false;
}

/* Light is a density of dots, edges are dark grooves, and the outline is unbroken. */
static bool is_lit(const Picture *picture, int x, int y)
{
    static const int dither[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    const Sample *sample = sample_at(picture, x, y);
    if (sample->nearness == 0)
        return false;
    float darkest = picture->shows_edges ? 8 : 1.5F; /* a groove only shows in a dense surface */
    float dots = darkest + (17.5F - darkest) * sample->light;
    return is_outline(picture, x, y) || (!sample->edge && dots > (float)dither[y % 4][x % 4]);
}

/* The samples of one cell. Dots are numbered across and then down. */
typedef struct {
    unsigned covered, shaded; /* a bit for each dot */
    double light;             /* the mean of those covered */
    Ink ink;                  /* of the nearest */
} Patch;

static Patch patch_at(const Picture *picture, int column, int row)
{
    Patch patch = {0};
    float nearest = 0;
    for (int i = 0; i < DOTS_IN_CELL; i++) {
        const Sample *sample = sample_at(picture, column * DOTS_ACROSS + i % DOTS_ACROSS,
                                         row * DOTS_DOWN + i / DOTS_ACROSS);
        patch.shaded |= (unsigned)sample->shadow << i;
        patch.covered |= (unsigned)(sample->nearness > 0) << i;
        patch.light += sample->light;
        if (sample->nearness > nearest) {
            nearest = sample->nearness;
            patch.ink = (Ink)sample->ink;
        }
    }
    patch.light /= patch.covered ? __builtin_popcount(patch.covered) : 1;
    return patch;
}

/* A shadow is ruled, which tells it from the body without colour. */
static void draw_braille_cell(const Picture *picture, int column, int row, Patch patch)
{
    if (patch.covered)
        canvas_put(picture->canvas, column, row, ' ', INK_TEXT);
    for (int i = 0; i < DOTS_IN_CELL; i++) {
        int x = column * DOTS_ACROSS + i % DOTS_ACROSS, y = row * DOTS_DOWN + i / DOTS_ACROSS;
        if (patch.covered ? is_lit(picture, x, y) : patch.shaded >> i & 1 && y % 2)
            canvas_dot(picture->canvas, (Spot){x + 0.5, y + 0.5},
                       patch.covered ? patch.ink : INK_FAINT);
    }
}

/* A full cell shows its light; one at the rim takes a character of the shape that is covered. */
static int ascii_character(Patch patch)
{
    static const char by_light[] = ":+*#@", by_quarters[] = " `'\",[/P.\\]Yobd";
    static const unsigned quarter_dots[] = {0x05, 0x0A, 0x50, 0xA0};
    unsigned quarters = 0;
    for (size_t i = 0; i < COUNT(quarter_dots); i++)
        quarters |= (unsigned)((patch.covered & quarter_dots[i]) == quarter_dots[i]) << i;
    if (quarters == 0xF)
        return by_light[clamp_dot(5.3 * patch.light, 4)];
    if (quarters != 0)
        return by_quarters[quarters];
    return patch.covered & 0x03 ? '\'' : patch.covered & 0xC0 ? '_' : '-';
}

static void draw_ascii_cell(const Picture *picture, int column, int row, Patch patch)
{
    if (__builtin_popcount(patch.covered) >= 2)
        canvas_put(picture->canvas, column, row, (uint32_t)ascii_character(patch), patch.ink);
    else if (__builtin_popcount(patch.shaded) >= DOTS_IN_CELL / 2)
        canvas_put(picture->canvas, column, row, '=', INK_FAINT);
}

static Spot floor_spot(const Camera *camera, int i, int j)
{
    double square = 0.45 * camera->distance / FLOOR_SQUARES, middle = FLOOR_SQUARES / 2.0;
    return camera_project(camera, (Point){camera->target.x + square * (i - middle), 0,
                                          camera->target.z + square * (j - middle)});
}

/* A square with a dot at each corner of its tiles. */
static void draw_floor(const Canvas *canvas, const Camera *camera)
{
    enum { LAST = FLOOR_SQUARES };
    for (int i = 0; i <= LAST; i += LAST) {
        canvas_line(canvas, floor_spot(camera, i, 0), floor_spot(camera, i, LAST), INK_FAINT);
        canvas_line(canvas, floor_spot(camera, 0, i), floor_spot(camera, LAST, i), INK_FAINT);
    }
    for (int i = 1; i < LAST; i++)
        for (int j = 1; j < LAST; j++)
            canvas_dot(canvas, floor_spot(camera, i, j), INK_FAINT);
}

static void each_facet(const Picture *picture, void (*draw)(const Picture *, const Facet *))
{
    for (size_t i = 0; i < picture->scene->facets.count; i++)
        draw(picture, &picture->scene->facets.items[i]);
}

void mesh_draw(const Canvas *canvas, const Camera *camera, const Scene *scene)
{
    Spot extent = canvas_extent(canvas);
    Picture picture = {canvas, camera, scene, (int)extent.x, (int)extent.y, NULL, false};
    picture.samples = must(array_new((size_t)(extent.x * extent.y), sizeof(Sample)));
    if (scene->has_floor) {
        draw_floor(canvas, camera);
        each_facet(&picture, cast_shadow);
    }
    each_facet(&picture, paint_facet);
    bool ascii = canvas->look.glyphs == GLYPHS_ASCII;
    picture.shows_edges = !ascii && has_room_for_edges(&picture);
    if (picture.shows_edges)
        each_facet(&picture, trace_edges);

    for (int row = 0; row < canvas->area.height; row++)
        for (int column = 0; column < canvas->area.width; column++) {
            Patch patch = patch_at(&picture, column, row);
            if (patch.covered || patch.shaded)
                (ascii ? draw_ascii_cell : draw_braille_cell)(&picture, column, row, patch);
        }
    free(picture.samples);
}
