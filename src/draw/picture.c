#include "draw/picture.h"

#include <math.h>

#include "core/system/point.h"
#include "draw/bodies.h"
#include "draw/gauges.h"
#include "draw/mesh.h"
#include "draw/parts.h"

enum { SPRING_HUE = 4, ARROW_HUE = 3, CROWD_HUE = 0 };

/* More would crowd the picture, and the search for them is over all pairs of shapes. */
enum { MOST_ANGLES = 2, MOST_SHAPES_SEARCHED = 200 };

static double distance(Point a, Point b)
{
    return point_length(point_subtract(a, b));
}

static const Point *points_of(const Scene *scene, const Shape *shape)
{
    return &scene->points.items[shape->first];
}

static double length_of(const Scene *scene, const Shape *line)
{
    return distance(points_of(scene, line)[0], points_of(scene, line)[1]);
}

/* Most loads are far below the greatest, so the small ones are spread over more of the ramp. */
static Material load_material(const Shape *shape)
{
    return material_load(copysign(sqrt(fabs(shape->load)), shape->load));
}

/* Bodies share one hue if there are too many to tell apart. Where colour shows loads, each takes
 * that of its rod. */
typedef struct {
    bool crowded, loaded;
    double bob_radius; /* in dots: smaller where there are many, or their links are short */
    bool linked;       /* links would show the shape without the bobs */
} Census;

static Census take_census(const Scene *scene, double bob_radius, double scale)
{
    double bodies = 0, bobs = 0, rods = 0, length = 0;
    bool loaded = false;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *shape = &scene->shapes.items[i];
        bodies += shape_is_body(shape);
        bobs += shape->kind == SHAPE_BOB || shape->kind == SHAPE_BOX;
        loaded |= shape->has_load;
        if (shape->kind == SHAPE_ROD) {
            rods++;
            length += length_of(scene, shape);
        }
    }
    bool linked = bobs > 0 && rods + 1 >= bobs && rods > 1;
    double radius = bob_radius * fmin(pow(bobs, -0.2), 2.2 / sqrt(bobs));
    if (linked)
        radius = fmin(radius, 0.3 * scale * length / rods);
    return (Census){loaded || bodies > SERIES_INKS, loaded, radius, linked && bobs > 3};
}

size_t picture_hue_near(const Scene *scene, size_t shape)
{
    if (take_census(scene, 1, 1).crowded)
        return CROWD_HUE;
    Point point = shape_tip(scene, &scene->shapes.items[shape]);
    double least = INFINITY;
    size_t hue = 0, nearest = 0;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *body = &scene->shapes.items[i];
        if (!shape_is_body(body))
            continue;
        double gap = distance(point, shape_centre(scene, body));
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

/* Its volume follows its mass, within what can be seen and what would hide the rest. */
static double bob_radius(const Picture *picture, const Shape *shape, Point centre, Census census)
{
    double bulk = shape->size > 0 ? cbrt(shape->size / picture->typical.mass) : 1;
    double nearness = fmin(picture_scale_at(picture, centre) / picture->camera->scale, 2);
    return fmin(census.bob_radius * fmax(bulk, 0.5), 1.5 * picture->bob_radius) * nearness;
}

static Layer layer_of(const Shape *shape)
{
    switch (shape->kind) {
    case SHAPE_BOB:
    case SHAPE_BOX:
    case SHAPE_PIVOT: return LAYER_BOBS;
    case SHAPE_LABEL: return LAYER_NOTES;
    case SHAPE_ROD: return shape_is_body(shape) ? LAYER_SLABS : LAYER_LINKS;
    case SHAPE_SPRING:
    case SHAPE_ROPE:
    case SHAPE_LINE:
    case SHAPE_ARROW: return LAYER_LINKS;
    default: return shape->moves ? LAYER_SLABS : LAYER_SCENERY;
    }
}

static Ink line_ink(const Picture *picture, const Shape *shape)
{
    if (picture->only && shape->moves)
        return material_ink(picture->only);
    if (shape->has_load)
        return material_ink(load_material(shape));
    switch (shape->kind) {
    case SHAPE_SPRING: return ink_series(SPRING_HUE);
    case SHAPE_ARROW: return ink_series(ARROW_HUE);
    case SHAPE_CONTOUR: return INK_FAINT;
    case SHAPE_LINE:
    case SHAPE_RING: return INK_MUTED;
    default: return INK_TEXT;
    }
}

/* A guide is no part of the mechanism, and gives way to any that it crosses. */
static void draw_guide(const Picture *picture, const Shape *shape, const Point *points, Ink ink)
{
    StrokeKind kind = shape->kind == SHAPE_LINE ? STROKE_DOTTED : STROKE_FAINT;
    for (size_t i = 1; i < shape->count && !picture->is_shadow; i++)
        raster_stroke(picture->raster, picture_see(picture, points[i - 1]),
                      picture_see(picture, points[i]), ink, kind);
}

static void draw_ground(const Picture *picture, const Scene *scene, const Shape *ground)
{
    const Point *ends = points_of(scene, ground);
    bool joined[2] = {false, false};
    for (size_t i = 0; i < scene->shapes.count && i < MOST_SHAPES_SEARCHED; i++) {
        const Shape *other = &scene->shapes.items[i];
        for (size_t end = 0; end < 2 && other->kind == SHAPE_GROUND && other != ground; end++) {
            /* Only where the surface turns left do the two leave a gap behind the corner. */
            const Point *others = points_of(scene, other);
            double bend =
                point_cross(point_subtract(ends[1], ends[0]), point_subtract(others[1], others[0]))
                    .z;
            double sine =
                (end ? bend : -bend) / (length_of(scene, ground) * length_of(scene, other));
            joined[end] |=
                sine > 0.1 && distance(ends[end], others[1 - end]) * picture->camera->scale < 1;
        }
    }
    part_ground(picture, ends, joined);
    if (picture->marks_ground)
        gauge_ground(picture, scene, ends);
}

static void draw_solid(const Picture *picture, const Shape *shape, const Point *points,
                       Census census, Material material)
{
    switch (shape->kind) {
    case SHAPE_BOB: {
        double radius = bob_radius(picture, shape, points[0], census);
        if (radius >= 1.2 || !census.linked)
            body_bob(picture, points[0], radius, material);
        break;
    }
    case SHAPE_BOX:
        body_box(picture, points[0], 0.9 * bob_radius(picture, shape, points[0], census),
                 shape->turn, material);
        break;
    case SHAPE_BALL: body_ball(picture, shape, points[0], material); break;
    case SHAPE_DISK: body_disk(picture, shape, points[0], material); break;
    case SHAPE_RING: body_hoop(picture, shape, points[0], material); break;
    case SHAPE_ROD: body_bar(picture, points[0], points[1], shape->size, material); break;
    case SHAPE_ARC: body_band(picture, shape, points[0], material); break;
    case SHAPE_WHEEL: body_wheel(picture, points, material); break;
    default: body_polygon(picture, points, shape->count, material); break;
    }
}

static void draw_outline(const Picture *picture, const Scene *scene, const Shape *shape)
{
    const Point *points = points_of(scene, shape);
    Vertex first = picture_see(picture, points[0]);
    Vertex last = picture_see(picture, points[shape->count - 1]);
    Ink ink = line_ink(picture, shape);
    switch (shape->kind) {
    case SHAPE_PIVOT: part_pin(picture, points[0]); break;
    case SHAPE_ROD: part_rod(picture, first, last, ink); break;
    case SHAPE_SPRING: part_spring(picture, first, last, ink); break;
    case SHAPE_GROUND: draw_ground(picture, scene, shape); break;
    case SHAPE_ROPE:
    case SHAPE_CURVE: picture_path(picture, points, shape->count, ink); break;
    case SHAPE_LINE:
    case SHAPE_CONTOUR: draw_guide(picture, shape, points, ink); break;
    case SHAPE_RING: body_rim(picture, points[0], shape->size, 0, 2 * M_PI, ink); break;
    case SHAPE_ARC: body_rim(picture, points[0], shape->size, shape->turn, shape->end, ink); break;
    case SHAPE_ARROW:
        if (!picture->hides_arrows && picture->only != MATERIAL_GHOST)
            part_arrow(picture, first, last.spot, shape->text, ink);
        break;
    case SHAPE_LABEL:
        if (!picture->is_shadow && picture->only != MATERIAL_GHOST)
            raster_label(picture->raster, first.spot, (Spot){0, 0}, shape->text, ink);
        break;
    default: break;
    }
}

/* The material of the loaded rod that ends at a body. Rods and bodies come in the same order, so
 * the search goes on from `*next`. */
static Material carrier_material(const Scene *scene, const Shape *body, size_t *next)
{
    for (; *next < scene->shapes.count; ++*next) {
        const Shape *rod = &scene->shapes.items[*next];
        if (rod->has_load && distance(shape_tip(scene, rod), points_of(scene, body)[0]) == 0)
            return load_material(rod);
    }
    return material_load(0);
}

static void draw_shapes(const Picture *picture, const Scene *scene, bool scenery)
{
    Census census = take_census(scene, picture->bob_radius, picture->camera->scale);
    size_t bodies = 0, carrier = 0;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *shape = &scene->shapes.items[i];
        Material material = MATERIAL_SUPPORT;
        if (shape_is_body(shape))
            material = picture->only   ? picture->only
                       : census.loaded ? carrier_material(scene, shape, &carrier)
                                       : material_series(census.crowded ? CROWD_HUE : bodies++);
        Layer layer = layer_of(shape);
        if ((layer == LAYER_SCENERY) != scenery || shape->count == 0)
            continue;
        /* A ghost lies behind all that is real. */
        Picture placed = picture->only == MATERIAL_GHOST
                             ? picture_on_layer(picture, LAYER_TRAILS, layer)
                             : picture_on_layer(picture, layer, i);
        if (shape_is_solid(shape))
            draw_solid(&placed, shape, points_of(scene, shape), census, material);
        else if (shape->moves || picture->only != MATERIAL_GHOST)
            draw_outline(&placed, scene, shape);
    }
    if (!scenery)
        mesh_draw(picture, scene);
}

/* Finds the far end of a link that swings from a pivot. */
static bool find_swinging_end(const Scene *scene, Point pivot, Point *tip)
{
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *link = &scene->shapes.items[i];
        const Point *points = points_of(scene, link);
        bool is_link = link->kind == SHAPE_ROD || link->kind == SHAPE_SPRING ||
                       link->kind == SHAPE_ROPE || link->kind == SHAPE_LINE;
        if (!is_link || !link->moves || link->has_load)
            continue;
        if (distance(points[link->count - 2], pivot) == 0)
            *tip = points[link->count - 1];
        else if (distance(points[1], pivot) == 0)
            *tip = points[0];
        else
            continue;
        return true;
    }
    return false;
}

static void draw_mounts(const Picture *picture, const Scene *scene)
{
    size_t pivots = 0;
    for (size_t i = 0; i < scene->shapes.count; i++)
        pivots += scene->shapes.items[i].kind == SHAPE_PIVOT;
    bool shows_angles = pivots <= MOST_ANGLES && scene->shapes.count <= MOST_SHAPES_SEARCHED &&
                        !picture_has_depth(picture) && !picture->only;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *shape = &scene->shapes.items[i];
        if (shape->kind != SHAPE_PIVOT)
            continue;
        Picture placed = picture_on_layer(picture, LAYER_SCENERY, scene->shapes.count + i);
        Point pivot = points_of(scene, shape)[0], tip;
        part_mount(&placed, shape, pivot);
        if (shows_angles && find_swinging_end(scene, pivot, &tip))
            gauge_angle(&placed, pivot, tip);
    }
}

void picture_draw_scenery(const Picture *picture, const Scene *scene)
{
    if (picture_has_depth(picture)) {
        /* Shadows fall straight down, so that they tell the height. */
        Picture shadow = *picture;
        shadow.is_shadow = true;
        picture->raster->rough_rims = true;
        mesh_draw_floor(picture);
        draw_shapes(&shadow, scene, false);
    }
    draw_shapes(picture, scene, true);
    draw_mounts(picture, scene);
}

void picture_draw_mechanism(const Picture *picture, const Scene *scene)
{
    draw_shapes(picture, scene, false);
}
