/* Moving a body with the mouse, in any system that has coordinates. */
#pragma once

#include "core/sim/sim.h"
#include "draw/camera.h"

/* The body at or near a spot, as an index of the scene's shapes, or NOT_FOUND. */
size_t drag_pick(const Scene *scene, const Camera *camera, Spot spot);

/* Puts the system at rest with that body as near to the spot as it can go. */
bool drag_to(Sim *sim, size_t shape, const Camera *camera, Spot spot, Error *error);
