#include "core/system/scene.h"

#include <stdlib.h>

void scene_clear(Scene *scene)
{
    scene->points.count = scene->shapes.count = scene->facets.count = 0;
    scene->three_dimensional = scene->has_floor = scene->failed = false;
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
