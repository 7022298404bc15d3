/* What the camera takes in. It holds still for as long as the motion fits and fills a fair part,
 * so that a longer pendulum looks longer, and it travels with a rolling body that would otherwise
 * be a speck. */
#pragma once

#include "draw/hull.h"
#include "draw/picture.h"

/* The motion may stray from a frame by this share of its size; the margin covers that. */
static const double framing_slack = 0.02;

/* Zeroed it is ready for framing_hold. */
typedef struct {
    Hull hull;       /* what there is room for */
    bool after_edit; /* so more edits may follow, and a new frame leaves room for them */
    Floor floor;
    Window whole; /* on its way to holding `hull` */
    Point anchor; /* where a travelling camera is */

    /* By the last framing_choose. */
    double proportion; /* the picture's width over its height */
    bool travels;
    Window shown;
} Framing;

/* Makes room for the reach of a motion. Only a reach that is `known` to be all can take room away.
 */
void framing_hold(Framing *framing, const Scene *scene, const Hull *reach, bool known);

/* Lets that many of the user's seconds pass, for a camera that is turned as this one is. */
void framing_glide(Framing *framing, const Scene *scene, Camera camera, double seconds);

/* Sets what is shown on a picture of that extent. */
void framing_choose(Framing *framing, const Scene *scene, const Hull *entourage, Spot extent);

/* The point of the ground beneath a flat scene's rolling bodies. Returns the greatest of their
 * radii, or 0 if there are none or there is no ground. */
double framing_anchor(const Scene *scene, Point *anchor);
