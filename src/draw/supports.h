/* What a mechanism stands on or hangs from. How each looks depends on the rest of the scene. */
#pragma once

#include "draw/picture.h"

void supports_draw_ground(const Picture *picture, const Scene *scene, const Shape *ground);

/* It lies `reach` dots farther than the shape says, for its body is no point. */
void supports_draw_half_plane(const Picture *picture, const Scene *scene, const Shape *plane,
                              double reach);
void supports_draw_wall_spring(const Picture *picture, const Scene *scene, const Shape *spring,
                               Material material);

/* A pivot is a pulley if a rope runs over it, and hangs from a beam if nothing ever comes above it.
 * Any other is a boss, or in three dimensions a stand. */
void supports_draw_pivots(const Picture *picture, const Scene *scene);

/* Where to draw something whose size its model does not know, so that it rests on any ground that
 * it would sink into. */
Point supports_rest(const Scene *scene, Point centre, double half_side);
