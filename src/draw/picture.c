#include "draw/picture.h"

#include <math.h>

#include "core/system/point.h"
#include "draw/bodies.h"
#include "draw/census.h"
#include "draw/mesh.h"
#include "draw/parts.h"
#include "draw/supports.h"

enum { SPRING_HUE = 4, ARROW_HUE = 3 };

/* Most loads are far below the greatest, so the small ones are spread over more of the ramp. */
static Material load_material(const Shape *shape)
{
    return material_load(copysign(sqrt(fabs(shape->load)), shape->load));
}

/* Its volume follows its mass, within what can be seen and what would hide the rest. */
static double bob_radius(const Picture *picture, const Shape *shape, Point centre, Census census)
{
    double bulk = shape->size > 0 ? cbrt(shape->size / picture->typical.mass) : 1;
    double nearness = fmin(picture_scale_at(picture, centre) / picture->camera->scale, 2);
    nearness *= picture_has_depth(picture) ? 0.8 : 1; /* the floor takes some of the picture */
    return fmin(census.bob_radius * fmax(bulk, 0.5), 1.5 * picture->bob_radius) * nearness;
}

static Layer layer_of(const Shape *shape)
{
    switch (shape->kind) {
    case SHAPE_BOB:
    case SHAPE_BOX: return LAYER_BOBS;
    case SHAPE_LABEL: return LAYER_NOTES;
    case SHAPE_HALF_PLANE: return LAYER_SCENERY;
    case SHAPE_ROD: return shape_is_body(shape) ? LAYER_SLABS : LAYER_LINKS;
    case SHAPE_SPRING:
    case SHAPE_WALL_SPRING: return LAYER_SPRINGS;
    case SHAPE_BALL: return shape->moves ? LAYER_BOBS : LAYER_SCENERY;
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

/* In three dimensions it is solid, to show what passes in front of it and what behind. */
static void draw_wire(const Picture *picture, const Shape *shape, const Point *points, Ink ink)
{
    Vertex last = picture_see(picture, points[0]);
    for (size_t i = 1; i < shape->count && !picture->is_shadow; i++) {
        Vertex next = picture_see(picture, points[i]);
        if (picture_has_depth(picture))
            part_rod(picture, last, next, material_load(0), ink);
        else
            part_wire(picture, last, next, ink);
        last = next;
    }
}

static void draw_solid(const Picture *picture, const Scene *scene, const Shape *shape,
                       Census census, Material material)
{
    const Point *points = shape_points(scene, shape);
    switch (shape->kind) {
    case SHAPE_BOB: {
        double radius = bob_radius(picture, shape, points[0], census);
        if (radius >= least_visible || !census.linked)
            body_bob(picture, points[0], radius, material);
        break;
    }
    case SHAPE_BOX: {
        double half_side = box_share * bob_radius(picture, shape, points[0], census);
        Point centre = supports_rest(scene, points[0], half_side / picture->camera->scale);
        body_box(picture, centre, half_side, shape->turn, material);
        break;
    }
    case SHAPE_BALL: body_ball(picture, shape, points[0], material); break;
    case SHAPE_DISK: body_disk(picture, shape, points[0], material); break;
    case SHAPE_RING: body_hoop(picture, shape, points[0], material); break;
    case SHAPE_ROD: body_bar(picture, points[0], points[1], shape->size, material); break;
    case SHAPE_ARC: body_band(picture, shape, points[0], material); break;
    case SHAPE_WHEEL: body_wheel(picture, points, material); break;
    default: body_polygon(picture, points, shape->count, material); break;
    }
}

/* Rays from a body that has been hit: from its corners, or those of a square round it. */
static void draw_sparks(const Picture *picture, const Scene *scene, const Shape *shape,
                        Census census)
{
    enum { RAYS = 4 };
    Point middle = shape_centre(scene, shape);
    const Point *points = shape_points(scene, shape);
    Vertex centre = picture_see(picture, middle);
    if (shape->count == 1) {
        double radius = shape->kind == SHAPE_BOB || shape->kind == SHAPE_BOX
                            ? bob_radius(picture, shape, middle, census)
                            : fabs(shape->size) * picture_scale_at(picture, middle);
        for (int i = 0; i < RAYS; i++) {
            double angle = 2 * M_PI * (i + 0.5) / RAYS;
            part_spark(picture, centre,
                       (Spot){centre.spot.x + cos(angle), centre.spot.y + sin(angle)}, radius);
        }
        return;
    }
    bool is_bar = shape->kind == SHAPE_ROD;
    Point side =
        point_unit(point_cross(point_subtract(points[1], points[0]), picture->camera->backward));
    for (size_t i = 0; i < (is_bar ? 4 : shape->count); i += (shape->count + RAYS - 1) / RAYS) {
        Point corner =
            is_bar ? point_step(points[i / 2], i % 2 ? shape->size / 2 : -shape->size / 2, side)
                   : points[i];
        Spot spot = picture_see(picture, corner).spot;
        part_spark(picture, centre, spot, hypot(spot.x - centre.spot.x, spot.y - centre.spot.y));
    }
}

/* One that is longer than the way between its ends hangs in a parabola of about its length. */
static void draw_rope(const Picture *picture, const Shape *shape, const Point *points, Ink ink)
{
    enum { PIECES = 24 };
    Point chord = point_subtract(points[1], points[0]), slack[PIECES + 1];
    double sag = sqrt(shape->size * shape->size - point_dot(chord, chord)) / 2.3;
    if (!(sag * picture->camera->scale > 0.5)) {
        picture_path(picture, points, shape->count, ink);
        return;
    }
    /* It also bows aside when one end is over the other, or the loop could not be seen. */
    Point bow = {0.5 * chord.y / shape->size, -1, 0};
    for (int i = 0; i <= PIECES; i++) {
        double s = (double)i / PIECES;
        slack[i] = point_step(point_step(points[0], s, chord), 4 * sag * s * (1 - s), bow);
    }
    picture_path(picture, slack, COUNT(slack), ink);
}

static void draw_outline(const Picture *picture, const Scene *scene, const Shape *shape,
                         Census census)
{
    const Point *points = shape_points(scene, shape);
    Vertex first = picture_see(picture, points[0]);
    Vertex last = picture_see(picture, points[shape->count - 1]);
    Ink ink = line_ink(picture, shape);
    Material spring = picture->only ? picture->only : material_series(SPRING_HUE);
    switch (shape->kind) {
    case SHAPE_ROD:
        part_rod(picture, first, last, shape->has_load ? load_material(shape) : material_load(0),
                 ink);
        break;
    case SHAPE_SPRING: part_spring(picture, first, last, spring); break;
    case SHAPE_WALL_SPRING: supports_draw_wall_spring(picture, scene, shape, spring); break;
    case SHAPE_HALF_PLANE:
        supports_draw_half_plane(
            picture, scene, shape,
            shape->size == 0 ? 0 : box_share * bob_radius(picture, shape, points[0], census));
        break;
    case SHAPE_GROUND: supports_draw_ground(picture, scene, shape); break;
    case SHAPE_ROPE: draw_rope(picture, shape, points, ink); break;
    case SHAPE_CURVE: draw_wire(picture, shape, points, ink); break;
    case SHAPE_LINE:
    case SHAPE_CONTOUR: draw_guide(picture, shape, points, ink); break;
    case SHAPE_RING: body_rim(picture, points[0], shape->size, 0, 2 * M_PI, ink); break;
    case SHAPE_ARC: body_rim(picture, points[0], shape->size, shape->turn, shape->end, ink); break;
    case SHAPE_ARROW:
        if (!picture->hides_arrows && !picture->is_copy)
            part_arrow(picture, first, last.spot, shape->text,
                       picture->only ? picture->only : material_series(ARROW_HUE));
        break;
    case SHAPE_LABEL:
        if (!picture->is_shadow && !picture->is_copy)
            raster_label(picture->raster, first.spot, (Spot){0, 0}, shape->text, ink);
        break;
    default: break;
    }
}

/* Solid rods would hide the vectors along them, and a gas would be of squares. */
static bool prefers_dots(const Picture *picture, const Shape *shape, Census census)
{
    if (shape->kind == SHAPE_ROD)
        return picture_size(picture) != PICTURE_LARGE && picture->hides_arrows;
    return census.crowded && (shape->kind == SHAPE_BALL || shape->kind == SHAPE_DISK);
}

static void draw_shapes(const Picture *picture, const Scene *scene, bool scenery)
{
    Census census = census_take(scene, picture->bob_radius, picture->camera->scale);
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *shape = &scene->shapes.items[i];
        Material material = MATERIAL_SUPPORT;
        if (shape_is_body(shape))
            material =
                picture->only ? picture->only : material_series(census_next_hue(&census, shape));
        Layer layer = layer_of(shape);
        if ((layer == LAYER_SCENERY) != scenery || shape->count == 0)
            continue;
        /* A ghost lies behind all that is real. */
        Picture placed = picture->only == MATERIAL_GHOST
                             ? picture_on_layer(picture, LAYER_TRAILS, layer)
                             : picture_on_layer(picture, layer, i);
        placed.prefers_dots = prefers_dots(picture, shape, census);
        if (shape->struck) {
            Picture behind = picture_on_layer(picture, LAYER_SPRINGS, i);
            draw_sparks(&behind, scene, shape, census);
        }
        if (shape_is_solid(shape))
            draw_solid(&placed, scene, shape, census, material);
        else if (shape->moves || !picture->is_copy)
            draw_outline(&placed, scene, shape, census);
    }
    if (!scenery)
        mesh_draw(picture, scene);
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
    supports_draw_pivots(picture, scene);
}

void picture_draw_mechanism(const Picture *picture, const Scene *scene)
{
    draw_shapes(picture, scene, false);
}
