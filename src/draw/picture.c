#include "draw/picture.h"

#include <math.h>

#include "core/system/point.h"
#include "draw/mesh.h"
#include "draw/parts.h"
#include "draw/print.h"

enum { SPRING_HUE = 4, ARROW_HUE = 3, CROWD_HUE = 2 };

typedef enum { LAYER_NONE, LAYER_SCENERY, LAYER_LINKS, LAYER_BODIES, LAYER_NOTES } Layer;

static const Layer layers[] = {
    [SHAPE_GROUND] = LAYER_SCENERY, [SHAPE_CURVE] = LAYER_SCENERY, [SHAPE_ARC] = LAYER_SCENERY,
    [SHAPE_ROD] = LAYER_LINKS,      [SHAPE_SPRING] = LAYER_LINKS,  [SHAPE_ROPE] = LAYER_LINKS,
    [SHAPE_DISK] = LAYER_LINKS,     [SHAPE_RING] = LAYER_LINKS,    [SHAPE_PIVOT] = LAYER_BODIES,
    [SHAPE_BOB] = LAYER_BODIES,     [SHAPE_BOX] = LAYER_BODIES,    [SHAPE_ARROW] = LAYER_NOTES,
    [SHAPE_LABEL] = LAYER_NOTES,    [SHAPE_BALL] = LAYER_LINKS,    [SHAPE_POLYGON] = LAYER_LINKS,
    [SHAPE_SWEEP] = LAYER_NONE};

bool shape_is_body(const Shape *shape)
{
    return shape->kind == SHAPE_BOB || shape->kind == SHAPE_BOX || shape->kind == SHAPE_DISK ||
           (shape->kind == SHAPE_RING && shape->has_turn);
}

static double distance(Point a, Point b)
{
    return point_length(point_subtract(a, b));
}

static double length_of(const Scene *scene, const Shape *line)
{
    return distance(scene->points.items[line->first], scene->points.items[line->first + 1]);
}

/* Most loads are far below the greatest, so the small ones are spread over more of the ramp. */
static Ink load_ink(const Shape *shape)
{
    return ink_load(copysign(sqrt(fabs(shape->load)), shape->load));
}

/* Bodies share one hue if there are too many to tell apart. Where colour shows loads, each takes
 * that of its rod. */
typedef struct {
    bool crowded, loaded;
    double spacing; /* the mean length of the rods, where there are many bodies; else infinite */
} Census;

static Census take_census(const Scene *scene)
{
    size_t bodies = 0, rods = 0;
    double length = 0;
    bool loaded = false;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *shape = &scene->shapes.items[i];
        bodies += shape_is_body(shape);
        loaded |= shape->has_load;
        if (shape->kind == SHAPE_ROD) {
            rods++;
            length += length_of(scene, shape);
        }
    }
    return (Census){loaded || bodies > SERIES_INKS, loaded,
                    bodies > 3 && rods + 1 >= bodies ? length / (double)rods : INFINITY};
}

size_t picture_hue_near(const Scene *scene, size_t shape)
{
    if (take_census(scene).crowded)
        return CROWD_HUE;
    Point point = scene->points.items[scene->shapes.items[shape].first];
    double least = INFINITY;
    size_t hue = 0, nearest = 0;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *body = &scene->shapes.items[i];
        if (!shape_is_body(body))
            continue;
        double gap = distance(point, scene->points.items[body->first]);
        if (gap < least || (gap == least && i < shape)) {
            least = gap;
            nearest = hue;
        }
        hue++;
    }
    return nearest;
}

Typical picture_typical(const Scene *scene)
{
    double mass = 0, masses = 0, length = 0, springs = 0;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *shape = &scene->shapes.items[i];
        if ((shape->kind == SHAPE_BOB || shape->kind == SHAPE_BOX) && shape->size > 0) {
            masses++;
            mass += shape->size;
        } else if (shape->kind == SHAPE_SPRING) {
            springs++;
            length += length_of(scene, shape);
        }
    }
    return (Typical){isnormal(mass) ? mass / masses : 1, isnormal(length) ? length / springs : 0};
}

static void draw_path(const Picture *picture, const Point *points, size_t count, Ink ink)
{
    Spot last = camera_project(picture->camera, points[0]);
    for (size_t i = 1; i < count; i++) {
        Spot next = camera_project(picture->camera, points[i]);
        canvas_line(picture->canvas, last, next, ink);
        last = next;
    }
}

static Point on_rim(Point centre, double radius, double angle)
{
    return (Point){centre.x + radius * cos(angle), centre.y + radius * sin(angle), centre.z};
}

/* In the scene's x-y plane, so that a turned camera sees an ellipse. */
static void draw_rim(const Picture *picture, Point centre, double radius, double from, double sweep,
                     Ink ink)
{
    if (!isfinite(radius + sweep))
        return;
    sweep = fmin(fmax(sweep, -2 * M_PI), 2 * M_PI);
    int pieces =
        1 + (int)fmin(fabs(sweep) * (2 + 1.5 * sqrt(fabs(radius) * picture->camera->scale)), 720);
    Point ends[2] = {on_rim(centre, radius, from)};
    for (int i = 1; i <= pieces; i++) {
        ends[i % 2] = on_rim(centre, radius, from + sweep * i / pieces);
        draw_path(picture, ends, 2, ink);
    }
}

static void draw_wheel(const Picture *picture, const Shape *shape, Point centre, Ink ink)
{
    const Canvas *canvas = picture->canvas;
    double dot = 1 / picture->camera->scale, radius = fabs(shape->size);
    Spot hub = camera_project(picture->camera, centre);
    bool ascii = canvas->look.glyphs == GLYPHS_ASCII;
    if (radius < (ascii ? 8 : 2) * dot) {
        part_small_wheel(canvas, hub, radius / dot, shape->has_turn ? shape->turn : NAN, ink);
        return;
    }
    if (shape->has_turn)
        draw_path(picture, (Point[]){centre, on_rim(centre, radius, shape->turn)}, 2, ink);
    draw_rim(picture, centre, radius, 0, 2 * M_PI, ink);
    if (shape->kind != SHAPE_DISK)
        return;
    if (!ascii && radius > 9 * dot)
        draw_rim(picture, centre, radius - 0.8 * dot, 0, 2 * M_PI, ink);
    canvas_disc(canvas, hub, fmin(radius / dot / 6, 1.4), ink);
}

/* Its volume follows its mass, within what can be seen and what would hide the rest. */
static double body_radius(const Picture *picture, const Shape *shape, Point centre, Census census)
{
    const Camera *camera = picture->camera;
    double usual = fmin(picture->bob_radius, 0.22 * census.spacing * camera->scale);
    double bulk = shape->size > 0 ? cbrt(shape->size / picture->typical.mass) : 1;
    double nearness = fmin(camera_magnification(camera, camera_view(camera, centre).z), 2);
    return fmin(usual * fmax(bulk, 0.6), 1.9 * picture->bob_radius) * nearness;
}

static void draw_label(const Canvas *canvas, Spot spot, const char *text)
{
    Spot extent = canvas_extent(canvas);
    if (!(spot.x >= 0 && spot.y >= 0 && spot.x < extent.x && spot.y < extent.y))
        return;
    int width = print_width(canvas->look, text);
    double left = fmin(spot.x / DOTS_ACROSS - (width - 1) / 2.0, canvas->area.width - width);
    print(canvas, (int)fmax(left, 0), (int)spot.y / DOTS_DOWN, INK_TEXT, text);
}

static Ink shape_ink(const Picture *picture, const Shape *shape, Ink body_ink)
{
    if (picture->one_hue && layers[shape->kind] != LAYER_SCENERY && shape->kind != SHAPE_PIVOT)
        return ink_series(picture->hue);
    if (shape->has_load)
        return load_ink(shape);
    if (shape_is_body(shape))
        return body_ink;
    switch (shape->kind) {
    case SHAPE_SPRING: return ink_faded(SPRING_HUE, 0);
    case SHAPE_ARROW: return ink_series(ARROW_HUE);
    case SHAPE_CURVE:
    case SHAPE_RING: return INK_MUTED;
    default: return INK_TEXT;
    }
}

static void draw_shape(const Picture *picture, const Shape *shape, const Point *points,
                       Census census, Ink ink)
{
    const Canvas *canvas = picture->canvas;
    double size = picture->bob_radius;
    Spot first = camera_project(picture->camera, points[0]);
    Spot last = camera_project(picture->camera, points[shape->count - 1]);
    switch (shape->kind) {
    case SHAPE_PIVOT: part_pivot(canvas, first, size, ink); break;
    case SHAPE_BOB: {
        double radius = body_radius(picture, shape, points[0], census);
        if (radius >= 1 || isinf(census.spacing))
            canvas_disc(canvas, first, radius, ink);
        break;
    }
    case SHAPE_BOX:
        part_box(canvas, first, body_radius(picture, shape, points[0], census), ink);
        break;
    case SHAPE_ROD: part_rod(canvas, first, last, picture->one_hue ? 0 : size, ink); break;
    case SHAPE_SPRING:
        part_spring(canvas, first, last,
                    fmax(picture->typical.spring_length * picture->camera->scale, 5 * size), size,
                    ink);
        break;
    case SHAPE_GROUND: part_ground(canvas, first, last, size); break;
    case SHAPE_ROPE:
    case SHAPE_POLYGON:
    case SHAPE_CURVE: draw_path(picture, points, shape->count, ink); break;
    case SHAPE_DISK:
    case SHAPE_BALL:
    case SHAPE_RING: draw_wheel(picture, shape, points[0], ink); break;
    case SHAPE_ARC:
        draw_rim(picture, points[0], shape->size, shape->turn, shape->end - shape->turn, ink);
        break;
    case SHAPE_ARROW: part_arrow(canvas, first, last, size, ink); break;
    case SHAPE_LABEL: draw_label(canvas, first, shape->text); break;
    default: break;
    }
}

/* The ink of the loaded rod that ends at a body. Rods and bodies come in the same order, so the
 * search goes on from `*next`. */
static Ink carrier_ink(const Scene *scene, const Shape *body, size_t *next)
{
    for (; *next < scene->shapes.count; ++*next) {
        const Shape *rod = &scene->shapes.items[*next];
        if (rod->has_load && distance(scene->points.items[rod->first + rod->count - 1],
                                      scene->points.items[body->first]) == 0)
            return load_ink(rod);
    }
    return INK_TEXT;
}

static void draw_layers(const Picture *picture, const Scene *scene, Layer first, Layer last)
{
    Census census = take_census(scene);
    for (Layer layer = first; layer <= last; layer++) {
        size_t bodies = 0, carrier = 0;
        for (size_t i = 0; i < scene->shapes.count; i++) {
            const Shape *shape = &scene->shapes.items[i];
            Ink body_ink = ink_series(census.crowded ? CROWD_HUE : bodies);
            if (census.loaded && layers[shape->kind] == layer && shape_is_body(shape))
                body_ink = carrier_ink(scene, shape, &carrier);
            if (layers[shape->kind] == layer && shape->count > 0)
                draw_shape(picture, shape, &scene->points.items[shape->first], census,
                           shape_ink(picture, shape, body_ink));
            bodies += shape_is_body(shape);
        }
    }
}

void picture_draw_scenery(const Picture *picture, const Scene *scene)
{
    if (scene->facets.count > 0)
        mesh_draw(picture->canvas, picture->camera, scene);
    draw_layers(picture, scene, LAYER_SCENERY, LAYER_SCENERY);
}

void picture_draw_mechanism(const Picture *picture, const Scene *scene)
{
    draw_layers(picture, scene, LAYER_LINKS, LAYER_NOTES);
}
