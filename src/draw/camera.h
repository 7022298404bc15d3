/* From a scene's points to a canvas's dots. */
#pragma once

#include "core/system/scene.h"
#include "draw/canvas.h"

typedef struct {
    Point target;              /* what it looks at */
    Point right, up, backward; /* its axes in the scene; `backward` points at the eye */
    double distance;           /* from the eye to the target; 0 for no perspective */
    double scale;              /* dots to a unit of length, at the target's depth */
    Spot centre;               /* where the target appears */
} Camera;

/* Sets the axes. At 0 and 0 it looks along -z; yaw walks it round the y axis towards +x, and pitch
 * lifts it to look down. */
void camera_turn(Camera *camera, double yaw, double pitch);

/* The point along the camera's axes, from the target: z grows towards the eye. */
Point camera_view(const Camera *camera, Point point);

/* How much perspective enlarges what is at that z of camera_view: nan behind the eye. It is linear
 * across the image of a flat face, so it serves as a depth, unless `distance` is 0. */
double camera_magnification(const Camera *camera, double z);

Spot camera_project(const Camera *camera, Point point);
