#include "draw/camera.h"

#include <math.h>

#include "core/system/point.h"

void camera_turn(Camera *camera, double yaw, double pitch)
{
    camera->right = (Point){cos(yaw), 0, -sin(yaw)};
    camera->up = (Point){-sin(yaw) * sin(pitch), cos(pitch), -cos(yaw) * sin(pitch)};
    camera->backward = (Point){sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch)};
}

Point camera_view(const Camera *camera, Point point)
{
    Point offset = point_subtract(point, camera->target);
    return (Point){point_dot(offset, camera->right), point_dot(offset, camera->up),
                   point_dot(offset, camera->backward)};
}

double camera_magnification(const Camera *camera, double z)
{
    if (camera->distance == 0)
        return 1;
    return z < 0.95 * camera->distance ? camera->distance / (camera->distance - z) : NAN;
}

Spot camera_project(const Camera *camera, Point point)
{
    Point seen = camera_view(camera, point);
    double scale = camera->scale * camera_magnification(camera, seen.z);
    return (Spot){camera->centre.x + scale * seen.x, camera->centre.y - scale * seen.y};
}
