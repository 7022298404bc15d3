/* The mesh of a rod: a stack of equal slices, each cut into tetrahedral zones in the same way.
 *
 * The rod lies along y. Its section is a regular polygon of triangles, whose corners are `points`.
 * The planes between slices are `stations`, from 0 to `slices`; a vertex is a point at a station.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/system/scene.h"

typedef struct {
    uint32_t point;
    uint32_t level; /* 0 at the slice's own station, 1 at the next */
} Corner;

/* A zone's three edges from its first corner, in their own Gram-Schmidt frame, make an upper
 * triangular matrix. This is its inverse, which turns the present edges into the deformation. */
typedef struct {
    double xx, xy, xz, yy, yz, zz;
    double volume;
} RestShape;

typedef struct {
    Corner corners[4]; /* their edges are right-handed */
    RestShape rest;
} Zone;

typedef struct {
    size_t sides, slices, rings;
    double length, radius;
    size_t point_count, zone_count; /* of one section, and of one slice */
    Point *points;                  /* at y = 0; the first is the centre */
    Zone *zones;
} Rod;

/* The zones of the whole rod; a double, since the settings may ask for any number. */
double rod_zone_total(double sides, double slices, double rings);

/* False if memory ran out. Either way rod_destroy may follow. */
bool rod_init(Rod *rod, size_t sides, size_t slices, size_t rings);
void rod_destroy(Rod *rod);

/* Places the points and works out the rest shapes. */
void rod_resize(Rod *rod, double length, double radius);

/* The point at a corner of the polygon. They go counter-clockwise, seen from the far end. */
size_t rod_corner_point(const Rod *rod, size_t side);

Point rod_rest_position(const Rod *rod, size_t point, size_t station);

/* The same for corners in either handedness. */
RestShape rest_shape_of(const Point corners[4]);
