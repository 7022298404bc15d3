/* The faces of a scene in three dimensions: a solid's skin, and the floor. */
#pragma once

#include "draw/picture.h"

void mesh_draw(const Picture *picture, const Scene *scene);

/* Tiles, which show the perspective and which way the camera is turned. */
void mesh_draw_floor(const Picture *picture);
