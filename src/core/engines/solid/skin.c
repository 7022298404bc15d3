#include "core/engines/solid/skin.h"

#include "core/system/point.h"

enum { MOST_SIDES = 24, MOST_SLICES = 48 };

/* A grid of the polygon's corners at some of the stations, in Scene.points from `first`. */
typedef struct {
    const ElasticBody *body;
    Scene *scene;
    size_t first, sides, slices;
    double full_strain;
} Skin;

static size_t station_of(const Skin *skin, size_t slice)
{
    return slice * skin->body->rod.slices / skin->slices;
}

/* The side after the last is the first. */
static uint32_t index_of(const Skin *skin, size_t side, size_t slice)
{
    return (uint32_t)(skin->first + slice * skin->sides + (side < skin->sides ? side : 0));
}

static Point point_of(const Skin *skin, size_t side, size_t slice)
{
    return skin->scene->points.items[index_of(skin, side, slice)];
}

static double fibre_strain(const Skin *skin, size_t side, size_t slice)
{
    const Rod *rod = &skin->body->rod;
    size_t spanned = station_of(skin, slice + 1) - station_of(skin, slice);
    Point fibre = point_subtract(point_of(skin, side, slice + 1), point_of(skin, side, slice));
    return point_length(fibre) * (double)rod->slices / (rod->length * (double)spanned) - 1;
}

/* The material and the lengthwise strain of a patch of the side. */
static Facet patch_look(const Skin *skin, size_t side, size_t slice)
{
    double strain = (fibre_strain(skin, side, slice) + fibre_strain(skin, side + 1, slice)) / 2;
    return (Facet){.material = station_of(skin, slice) >= skin->body->layout.joint,
                   .load = (float)fmax(-1, fmin(1, strain / skin->full_strain))};
}

static void add_facet(const Skin *skin, Facet look, uint32_t a, uint32_t b, uint32_t c)
{
    Facet facet = {{a, b, c}, look.material, look.load};
    if (!LIST_ADD(skin->scene->facets, facet))
        skin->scene->failed = true;
}

static void add_side(const Skin *skin, size_t side)
{
    for (size_t slice = 0; slice < skin->slices; slice++) {
        Facet look = patch_look(skin, side, slice);
        uint32_t a = index_of(skin, side, slice), b = index_of(skin, side + 1, slice);
        uint32_t c = index_of(skin, side + 1, slice + 1), d = index_of(skin, side, slice + 1);
        add_facet(skin, look, a, b, c);
        add_facet(skin, look, c, d, a);
    }

    /* The centres of the two ends follow the grid. */
    size_t last = skin->slices;
    uint32_t centre = index_of(skin, 0, last + 1);
    add_facet(skin, patch_look(skin, side, 0), centre, index_of(skin, side + 1, 0),
              index_of(skin, side, 0));
    add_facet(skin, patch_look(skin, side, last - 1), centre + 1, index_of(skin, side, last),
              index_of(skin, side + 1, last));
}

/* A square block against an end face, whose corners are numbered by the bits across, up and out. */
static void add_grip(const Skin *skin, size_t slice, Point centre, bool gripped)
{
    static const uint32_t faces[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                         {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    if (!gripped)
        return;
    double radius = skin->body->rod.radius;
    Point across = point_unit(point_subtract(point_of(skin, 0, slice), centre));
    Point out = point_unit(point_cross(across, point_subtract(point_of(skin, 1, slice), centre)));
    out = point_scale(out, slice == 0 ? -1 : 1);
    Point up = point_cross(out, across);

    uint32_t first = (uint32_t)skin->scene->points.count;
    for (unsigned corner = 0; corner < 8; corner++) {
        Point point = point_step(centre, (corner & 1 ? 1.25 : -1.25) * radius, across);
        point = point_step(point, (corner & 2 ? 1.25 : -1.25) * radius, up);
        scene_add_point(skin->scene, point_step(point, corner & 4 ? 0.5 * radius : 0, out));
    }
    Facet look = {.material = 2};
    for (size_t i = 0; i < COUNT(faces) && !skin->scene->failed; i++) {
        const uint32_t *face = faces[i];
        add_facet(skin, look, first + face[0], first + face[1], first + face[2]);
        add_facet(skin, look, first + face[2], first + face[3], first + face[0]);
    }
}

void skin_draw(const ElasticBody *body, const double *position, double full_strain, Scene *scene)
{
    const Rod *rod = &body->rod;
    Skin skin = {.body = body,
                 .scene = scene,
                 .first = scene->points.count,
                 .sides = rod->sides < MOST_SIDES ? rod->sides : MOST_SIDES,
                 .slices = rod->slices < MOST_SLICES ? rod->slices : MOST_SLICES,
                 .full_strain = full_strain};
    scene->three_dimensional = scene->has_floor = scene->in_metres = true;
    for (size_t slice = 0; slice <= skin.slices; slice++)
        for (size_t side = 0; side < skin.sides; side++) {
            size_t point = rod_corner_point(rod, side * rod->sides / skin.sides);
            scene_add_point(scene, body_get(body, position, point, station_of(&skin, slice)));
        }
    Point near = body_get(body, position, 0, 0), far = body_get(body, position, 0, rod->slices);
    scene_add_point(scene, near);
    scene_add_point(scene, far);
    if (scene->failed)
        return;
    for (size_t side = 0; side < skin.sides; side++)
        add_side(&skin, side);
    add_grip(&skin, 0, near, body->layout.grip != GRIP_NONE);
    add_grip(&skin, skin.slices, far, body->layout.grip == GRIP_BOTH);
}
