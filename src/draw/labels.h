/* Finds places for a raster's labels, once its strokes are on the canvas, and prints them. */
#pragma once

#include "draw/raster.h"

void labels_draw(const Raster *raster);
