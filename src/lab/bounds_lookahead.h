/* Runs a copy ahead to learn how far the motion will reach, so that the frame and the energy bars
 * can be set before it gets there. */
#pragma once

#include "core/sim/sim.h"
#include "draw/hull.h"
#include "draw/vectors.h"

typedef struct {
    Hull hull;
    Hull entourage; /* of what moves, about the point that a travelling camera would follow */
    double most_kinetic, least_potential, most_potential;
} MotionBounds;

MotionBounds bounds_of(const Sim *sim, const Scene *scene);
void bounds_merge(MotionBounds *reach, const MotionBounds *other);

/* Zeroed it is idle. */
typedef struct {
    Sim *sim; /* NULL unless it is on its way */
    Scene scene;
    double start, time_scale;
    size_t samples, allowance;
    MotionBounds soon, all; /* over the next few seconds, and as far as it has gone */
    double halfway_size;    /* of `all` */
    Vectors vectors;        /* the kind to size up; set it before a start */
    double vector_squares;  /* the sum over `soon` of the square of the largest */
    bool drifts;            /* the motion goes ever farther, so only `soon` is worth showing */
} BoundsLookahead;

void lookahead_start(BoundsLookahead *lookahead, const Sim *sim, const Scene *scene,
                     double time_scale);
void lookahead_destroy(BoundsLookahead *lookahead);

/* Returns true when it has arrived, and is idle again. */
bool lookahead_advance(BoundsLookahead *lookahead, size_t *budget);

/* What to make room for, by what it knows so far. */
const MotionBounds *lookahead_bounds(const BoundsLookahead *lookahead);

/* The time up to which `soon` holds. */
double lookahead_soon_until(const BoundsLookahead *lookahead);

/* The usual size of the largest vector, by what it knows so far. */
double lookahead_usual_vector(const BoundsLookahead *lookahead);

/* Draws a scene with whatever that kind of vector needs. */
void draw_for_vectors(Sim *sim, Vectors vectors, double time_scale, Scene *scene);
