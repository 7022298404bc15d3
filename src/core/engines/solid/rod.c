#include "core/engines/solid/rod.h"

#include <stdlib.h>

#include "core/base/trig.h"
#include "core/system/point.h"

/* Ring k has k points to a side; `place` counts round it, and may go on past a full turn. */
static uint32_t ring_point(const Rod *rod, size_t ring, size_t place)
{
    if (ring == 0)
        return 0;
    return (uint32_t)(1 + rod->sides * ring * (ring - 1) / 2 + place % (rod->sides * ring));
}

size_t rod_corner_point(const Rod *rod, size_t side)
{
    return ring_point(rod, rod->rings, side * rod->rings);
}

Point rod_rest_position(const Rod *rod, size_t point, size_t station)
{
    Point position = rod->points[point];
    position.y = rod->length * (double)station / (double)rod->slices;
    return position;
}

static void rest_corners(const Rod *rod, const Zone *zone, Point corners[4])
{
    for (size_t i = 0; i < 4; i++)
        corners[i] = rod_rest_position(rod, zone->corners[i].point, zone->corners[i].level);
}

static void add_zone(Rod *rod, Corner a, Corner b, Corner c, Corner d)
{
    Zone zone = {.corners = {a, b, c, d}};
    Point p[4];
    rest_corners(rod, &zone, p);
    Point normal = point_cross(point_subtract(p[1], p[0]), point_subtract(p[2], p[0]));
    if (point_dot(normal, point_subtract(p[3], p[0])) < 0) {
        zone.corners[2] = d;
        zone.corners[3] = c;
    }
    rod->zones[rod->zone_count++] = zone;
}

/* Each side face is creased from the foot of its later point to the head of its earlier one. Inner
 * rings come before outer ones, and within a ring the order is counter-clockwise, so the two prisms
 * at a face agree, and the mesh keeps the polygon's symmetry: a blow on the end does not bend it.
 */
static void add_prism(Rod *rod, uint32_t first, uint32_t second, uint32_t third)
{
    Corner i = {first, 0}, j = {second, 0}, k = {third, 0};
    Corner l = {first, 1}, m = {second, 1}, n = {third, 1};
    add_zone(rod, i, j, k, l);
    add_zone(rod, j, k, l, m);
    add_zone(rod, k, l, m, n);
}

/* The strip of triangles between a ring and the one inside it, along one side. */
static void add_strip(Rod *rod, size_t ring, size_t side)
{
    for (size_t i = 0; i < ring; i++) {
        size_t inner = side * (ring - 1) + i, outer = side * ring + i;
        uint32_t inside = ring_point(rod, ring - 1, inner);
        uint32_t next_outside = ring_point(rod, ring, outer + 1);
        add_prism(rod, inside, ring_point(rod, ring, outer), next_outside);
        if (i + 1 < ring)
            add_prism(rod, inside, ring_point(rod, ring - 1, inner + 1), next_outside);
    }
}

static Point polygon_corner(const Rod *rod, size_t side)
{
    SineCosine turn = trig_sincos(2 * M_PI * (double)(side % rod->sides) / (double)rod->sides);
    return (Point){rod->radius * turn.sine, 0, rod->radius * turn.cosine};
}

static void place_points(Rod *rod)
{
    for (size_t side = 0; side < rod->sides; side++) {
        Point from = point_scale(polygon_corner(rod, side), 1 / (double)rod->rings);
        Point to = point_scale(polygon_corner(rod, side + 1), 1 / (double)rod->rings);
        for (size_t ring = 1; ring <= rod->rings; ring++)
            for (size_t i = 0; i < ring; i++)
                rod->points[ring_point(rod, ring, side * ring + i)] =
                    point_step(point_scale(from, (double)(ring - i)), (double)i, to);
    }
}

double rod_zone_total(double sides, double slices, double rings)
{
    return 3 * sides * rings * rings * slices;
}

bool rod_init(Rod *rod, size_t sides, size_t slices, size_t rings)
{
    *rod = (Rod){.sides = sides, .slices = slices, .rings = rings, .length = 1, .radius = 1};
    rod->point_count = ring_point(rod, rings + 1, 0);
    rod->points = array_new(rod->point_count, sizeof *rod->points);
    rod->zones = array_new(3 * sides * rings * rings, sizeof *rod->zones);
    if (!rod->points || !rod->zones)
        return false;
    place_points(rod);
    for (size_t ring = 1; ring <= rings; ring++)
        for (size_t side = 0; side < sides; side++)
            add_strip(rod, ring, side);
    return true;
}

void rod_destroy(Rod *rod)
{
    free(rod->points);
    free(rod->zones);
}

void rod_resize(Rod *rod, double length, double radius)
{
    rod->length = length;
    rod->radius = radius;
    place_points(rod);
    for (size_t i = 0; i < rod->zone_count; i++) {
        Point corners[4];
        rest_corners(rod, &rod->zones[i], corners);
        rod->zones[i].rest = rest_shape_of(corners);
    }
}

RestShape rest_shape_of(const Point corners[4])
{
    Point a = point_subtract(corners[1], corners[0]);
    Point b = point_subtract(corners[2], corners[0]);
    Point c = point_subtract(corners[3], corners[0]);

    Point x = point_unit(a);
    double ax = point_length(a), bx = point_dot(b, x), cx = point_dot(c, x);
    b = point_step(b, -bx, x);
    c = point_step(c, -cx, x);
    Point y = point_unit(b);
    double by = point_length(b), cy = point_dot(c, y);
    double cz = point_length(point_step(c, -cy, y));

    return (RestShape){.xx = 1 / ax,
                       .xy = -bx / (ax * by),
                       .xz = (bx * cy - cx * by) / (ax * by * cz),
                       .yy = 1 / by,
                       .yz = -cy / (by * cz),
                       .zz = 1 / cz,
                       .volume = ax * by * cz / 6};
}
