#include "core/system/scene.h"

#include <stdlib.h>

#include "core/system/point.h"

void scene_clear(Scene *scene)
{
    scene->points.count = scene->shapes.count = scene->facets.count = 0;
    scene->three_dimensional = scene->in_metres = scene->has_floor = scene->failed = false;
}

void scene_destroy(Scene *scene)
{
    free(scene->points.items);
    free(scene->shapes.items);
    free(scene->facets.items);
    *scene = (Scene){0};
}

void scene_add_point(Scene *scene, Point point)
{
    scene->failed = scene->failed || !LIST_ADD(scene->points, point);
}

void scene_add_shape(Scene *scene, Shape shape)
{
    shape.first = scene->points.count - shape.count;
    scene->failed = scene->failed || !LIST_ADD(scene->shapes, shape);
}

bool shape_is_solid(const Shape *shape)
{
    switch (shape->kind) {
    case SHAPE_BOB:
    case SHAPE_BOX:
    case SHAPE_BALL:
    case SHAPE_DISK:
    case SHAPE_WHEEL:
    case SHAPE_POLYGON:
    case SHAPE_AREA: return true;
    case SHAPE_RING: return shape->has_turn;
    case SHAPE_ROD: return shape->size != 0;
    case SHAPE_ARC: return shape->width != 0;
    default: return false;
    }
}

bool shape_is_body(const Shape *shape)
{
    return shape->kind == SHAPE_BOB || shape->kind == SHAPE_BOX ||
           ((shape->moves || (shape->text && *shape->text)) && shape_is_solid(shape));
}

Point shape_centre(const Scene *scene, const Shape *shape)
{
    const Point *points = &scene->points.items[shape->first];
    if (!shape_is_solid(shape) || shape->kind == SHAPE_WHEEL)
        return points[0];
    Point sum = {0};
    for (size_t i = 0; i < shape->count; i++)
        sum = point_add(sum, points[i]);
    return point_scale(sum, 1 / (double)shape->count);
}

Point shape_tip(const Scene *scene, const Shape *shape)
{
    return scene->points.items[shape->first + shape->count - 1];
}

double shape_length(const Scene *scene, const Shape *shape)
{
    return point_distance(scene->points.items[shape->first], shape_tip(scene, shape));
}
