/* Arrows for the velocities or accelerations of a scene's bodies, or for its forces. */
#pragma once

#include "draw/picture.h"

typedef enum {
    VECTORS_NONE,
    VECTORS_VELOCITY,
    VECTORS_ACCELERATION,
    VECTORS_FORCES,
    VECTOR_KINDS
} Vectors;

/* "none", "velocity", "acceleration" or "forces" */
const char *vectors_name(Vectors kind);

/* The size of the largest in a scene; 0 if it has none. */
double vectors_largest(const Scene *scene, Vectors kind);

/* Draws them and the scale bar, which gives their scale too. One of the size `usual` is about a
 * quarter of the picture long. */
void vectors_draw(const Picture *picture, const Scene *scene, Vectors kind, double usual);
