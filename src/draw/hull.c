#include "draw/hull.h"

#include <math.h>

#include "core/system/point.h"

#define FACE M_SQRT1_2
#define BODY 0.5773502691896258

enum { FLAT_AXES = 2, MOST_POINTS = 2000 };

/* In radii of the motion. Nearer looks distorted, and farther looks flat. */
static const double eye_distance = 3.5;

/* Beyond this the differences of coordinates could overflow. */
static const double farthest = 1e150;

/* Along the edges of a cube, then the diagonals of its faces and of its body. */
static const Point axes[HULL_AXES] = {{1, 0, 0},           {0, 1, 0},           {0, 0, 1},
                                      {FACE, FACE, 0},     {FACE, -FACE, 0},    {FACE, 0, FACE},
                                      {FACE, 0, -FACE},    {0, FACE, FACE},     {0, FACE, -FACE},
                                      {BODY, BODY, BODY},  {BODY, BODY, -BODY}, {BODY, -BODY, BODY},
                                      {BODY, -BODY, -BODY}};

static void add_point(Hull *hull, size_t axis_count, Point point)
{
    if (!(fabs(point.x) + fabs(point.y) + fabs(point.z) < farthest))
        return;
    for (size_t i = 0; i < axis_count; i++) {
        double reach = point_dot(point, axes[i]);
        if (hull->axes == 0 || reach < hull->along[i].low) {
            hull->along[i].low = reach;
            hull->along[i].lowest = point;
        }
        if (hull->axes == 0 || reach > hull->along[i].high) {
            hull->along[i].high = reach;
            hull->along[i].highest = point;
        }
    }
    hull->axes = axis_count;
}

static void add_rim(Hull *hull, size_t axis_count, Point centre, Point first, Point second,
                    double from, double to)
{
    enum { PIECES = 16 };
    bool partial = fabs(to - from) < 2 * M_PI;
    double sweep = partial ? to - from : 2 * M_PI, turn_cos = cos(sweep / PIECES);
    double turn_sin = sin(sweep / PIECES), x = partial ? cos(from) : 1, y = partial ? sin(from) : 0;
    for (int i = 0; i <= PIECES; i++) {
        add_point(hull, axis_count, point_step(point_step(centre, x, first), y, second));
        double next_x = x * turn_cos - y * turn_sin;
        y = x * turn_sin + y * turn_cos;
        x = next_x;
    }
}

/* What a shape takes beyond its points, with `origin` taken from them. */
static void add_bulk(Hull *hull, size_t axis_count, const Scene *scene, const Shape *shape,
                     Point origin)
{
    const Point *points = &scene->points.items[shape->first];
    Point centre = point_subtract(points[0], origin);
    double size = fabs(shape->size) + fabs(shape->width) / 2;
    Point across = {size, 0, 0}, up = {0, size, 0};
    switch (shape->kind) {
    case SHAPE_DISK:
    case SHAPE_RING:
    case SHAPE_BALL: add_rim(hull, axis_count, centre, across, up, 0, 2 * M_PI); break;
    case SHAPE_ARC: add_rim(hull, axis_count, centre, across, up, shape->turn, shape->end); break;
    case SHAPE_FLOOR:
        add_rim(hull, axis_count, centre, across, (Point){0, 0, size}, 0, 2 * M_PI);
        break;
    case SHAPE_WHEEL:
        across = point_subtract(points[2], points[0]);
        up = point_cross(point_unit(point_subtract(points[1], points[0])), across);
        add_rim(hull, axis_count, centre, across, up, 0, 2 * M_PI);
        break;
    case SHAPE_ROD:
        up = point_unit(point_cross(point_subtract(points[1], points[0]), (Point){0, 0, 1}));
        for (int i = 0; i < 4 && size > 0; i++)
            add_point(hull, axis_count,
                      point_step(point_subtract(points[i / 2], origin),
                                 i % 2 ? size / 2 : -size / 2, up));
        break;
    default: break;
    }
}

Hull hull_of(const Scene *scene)
{
    Hull hull = {0};
    size_t axis_count = scene->three_dimensional ? HULL_AXES : FLAT_AXES;
    size_t count = scene->points.count, stride = count / MOST_POINTS + 1;
    for (size_t i = 0; i < count; i += stride)
        add_point(&hull, axis_count, scene->points.items[i]);
    for (size_t i = 0; i < scene->shapes.count; i++)
        add_bulk(&hull, axis_count, scene, &scene->shapes.items[i], (Point){0});
    return hull;
}

Hull hull_of_moving(const Scene *scene, Point origin)
{
    Hull hull = {0};
    add_point(&hull, FLAT_AXES, (Point){0});
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *shape = &scene->shapes.items[i];
        if (!shape->moves)
            continue;
        for (size_t j = 0; j < shape->count; j++)
            add_point(&hull, FLAT_AXES,
                      point_subtract(scene->points.items[shape->first + j], origin));
        add_bulk(&hull, FLAT_AXES, scene, shape, origin);
    }
    return hull;
}

Hull hull_with_shadow(const Hull *hull, double floor_height)
{
    Hull both = *hull;
    for (size_t i = 0; i < hull->axes; i++) {
        Point low = hull->along[i].lowest, high = hull->along[i].highest;
        add_point(&both, hull->axes, (Point){low.x, floor_height, low.z});
        add_point(&both, hull->axes, (Point){high.x, floor_height, high.z});
    }
    return both;
}

Hull hull_enlarged(const Hull *hull, Point fixed, double factor)
{
    Hull larger = {0};
    for (size_t i = 0; i < 2 * hull->axes; i++) {
        Point point = i % 2 ? hull->along[i / 2].highest : hull->along[i / 2].lowest;
        add_point(&larger, hull->axes, point_step(fixed, factor, point_subtract(point, fixed)));
    }
    return larger;
}

Hull hull_in_proportion(const Hull *hull, double width_over_height)
{
    Hull wider = *hull;
    if (hull->axes != FLAT_AXES || !isnormal(width_over_height))
        return wider;
    Point centre = hull_middle(hull);
    double width = hull->along[0].high - hull->along[0].low;
    double height = fmax(hull->along[1].high - hull->along[1].low, width / width_over_height);
    Point corner = {height * width_over_height / 2, height / 2, 0};
    add_point(&wider, FLAT_AXES, point_add(centre, corner));
    add_point(&wider, FLAT_AXES, point_subtract(centre, corner));
    return wider;
}

void hull_merge(Hull *hull, const Hull *other)
{
    if (hull->axes != other->axes && other->axes > 0)
        *hull = *other;
    for (size_t i = 0; i < other->axes; i++) {
        if (other->along[i].low < hull->along[i].low) {
            hull->along[i].low = other->along[i].low;
            hull->along[i].lowest = other->along[i].lowest;
        }
        if (other->along[i].high > hull->along[i].high) {
            hull->along[i].high = other->along[i].high;
            hull->along[i].highest = other->along[i].highest;
        }
    }
}

double hull_size(const Hull *hull)
{
    double size = 0;
    for (size_t i = 0; i < hull->axes; i++)
        size = fmax(size, hull->along[i].high - hull->along[i].low);
    return size;
}

bool hull_holds(const Hull *outer, const Hull *inner, double slack)
{
    double room = slack * hull_size(outer);
    for (size_t i = 0; i < inner->axes; i++)
        if (i >= outer->axes || inner->along[i].low < outer->along[i].low - room ||
            inner->along[i].high > outer->along[i].high + room)
            return false;
    return true;
}

static double middle(const Hull *hull, size_t axis)
{
    return (hull->along[axis].low + hull->along[axis].high) / 2;
}

Point hull_middle(const Hull *hull)
{
    return (Point){middle(hull, 0), middle(hull, 1), middle(hull, 2)};
}

Window hull_window(const Hull *hull, Camera camera)
{
    double size = hull_size(hull);
    camera.target = hull_middle(hull);
    if (size < 1 / farthest)
        return (Window){camera.target, 0, 0, 0, 1, 1};
    camera.distance = hull->axes == HULL_AXES ? eye_distance * size / 2 : 0;
    camera.scale = 1;
    camera.centre = (Spot){0, 0};

    Spot least = {INFINITY, INFINITY}, most = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < 2 * hull->axes; i++) {
        Point point = i % 2 ? hull->along[i / 2].highest : hull->along[i / 2].lowest;
        Spot spot = camera_project(&camera, point);
        least = (Spot){fmin(least.x, spot.x), fmin(least.y, spot.y)};
        most = (Spot){fmax(most.x, spot.x), fmax(most.y, spot.y)};
    }
    return (Window){camera.target,
                    camera.distance,
                    (least.x + most.x) / 2,
                    (least.y + most.y) / 2,
                    fmax((most.x - least.x) / 2, size / 20),
                    fmax((most.y - least.y) / 2, size / 20)};
}

static double mix(double from, double to, double share)
{
    return from + share * (to - from);
}

Window window_between(Window from, Window to, double share)
{
    return (Window){point_step(from.target, share, point_subtract(to.target, from.target)),
                    mix(from.distance, to.distance, share),
                    mix(from.middle_x, to.middle_x, share),
                    mix(from.middle_y, to.middle_y, share),
                    mix(from.half_width, to.half_width, share),
                    mix(from.half_height, to.half_height, share)};
}
