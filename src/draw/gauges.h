/* What gives a picture its measures: a scale bar, distances on the ground, and angles. */
#pragma once

#include "draw/picture.h"

/* In a smaller picture none is drawn, for they would cover what they measure. */
bool gauges_have_room(const Canvas *canvas);

/* The round length that the scale bar stands for. */
double gauge_bar_length(const Picture *picture);

/* In the bottom left corner, if there is room. `also` is what else it stands for, or empty. */
void gauge_scale_bar(const Picture *picture, const Scene *scene, const char *also);

/* Distances along it, from where it comes nearest to the origin. */
void gauge_ground(const Picture *picture, const Scene *scene, const Point ends[2]);

/* A plumb line, and the angle from it to the link that runs to `tip`. */
void gauge_angle(const Picture *picture, Point pivot, Point tip);
