/* What a mechanism stands on or hangs from. How each looks depends on the rest of the scene. */
#pragma once

#include "draw/picture.h"

void supports_draw_ground(const Picture *picture, const Scene *scene, const Shape *ground);

/* A pivot is a pulley if a rope runs over it, and hangs from a beam if nothing ever comes above it.
 * Any other is a boss, or in three dimensions a stand. */
void supports_draw_pivots(const Picture *picture, const Scene *scene);

/* Where to draw something whose size its model does not know, so that it rests on any ground that
 * it would sink into. */
Point supports_rest(const Scene *scene, Point centre, double half_side);
