/* Arithmetic on points, taken as vectors. */
#pragma once

#include <math.h>

#include "core/system/scene.h"

static inline Point point_add(Point a, Point b)
{
    return (Point){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Point point_subtract(Point a, Point b)
{
    return (Point){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Point point_scale(Point a, double factor)
{
    return (Point){a.x * factor, a.y * factor, a.z * factor};
}

/* a + factor b */
static inline Point point_step(Point a, double factor, Point b)
{
    return point_add(a, point_scale(b, factor));
}

static inline double point_dot(Point a, Point b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Point point_cross(Point a, Point b)
{
    return (Point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double point_length(Point a)
{
    return sqrt(point_dot(a, a));
}

static inline double point_distance(Point a, Point b)
{
    return point_length(point_subtract(a, b));
}

static inline Point point_unit(Point a)
{
    return point_scale(a, 1 / point_length(a));
}
