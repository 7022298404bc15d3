/* The room that a motion takes, known by its farthest points in a few directions. */
#pragma once

#include "draw/camera.h"

enum { HULL_AXES = 13 };

/* Zeroed it is empty. */
typedef struct {
    size_t axes; /* how many are in use: a flat scene needs only x and y */
    struct {
        double low, high;
        Point lowest, highest;
    } along[HULL_AXES];
} Hull;

Hull hull_of(const Scene *scene);
void hull_merge(Hull *hull, const Hull *other);
Point hull_middle(const Hull *hull);

/* Of a point of a flat scene and the shapes that move, as measured from that point. */
Hull hull_of_moving(const Scene *scene, Point origin);

Hull hull_with_shadow(const Hull *hull, double floor_height);
Hull hull_enlarged(const Hull *hull, Point fixed, double factor);

/* All that is seen of a flat scene when its hull is fitted to a picture of that shape. */
Hull hull_in_proportion(const Hull *hull, double width_over_height);

/* Its greatest width along any axis. */
double hull_size(const Hull *hull);

/* Whether `inner` sticks out by no more than the fraction `slack` of the outer one's size. */
bool hull_holds(const Hull *outer, const Hull *inner, double slack);

/* What a camera must take in. The middle and the halves are in the scene's lengths, as seen. */
typedef struct {
    Point target;
    double distance;
    double middle_x, middle_y, half_width, half_height;
} Window;

/* For a camera turned as this one is. It is never of zero size. */
Window hull_window(const Hull *hull, Camera camera);

Window window_between(Window from, Window to, double share);
