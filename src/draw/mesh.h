/* A solid's skin: lit, coloured by its load, with what is hidden removed, over floor and shadow. */
#pragma once

#include "draw/camera.h"

/* Draws the scene's facets on a blank canvas. The camera must have perspective. */
void mesh_draw(const Canvas *canvas, const Camera *camera, const Scene *scene);
