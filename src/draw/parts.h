/* The parts that mechanisms are drawn from, placed in dots. `size` is a typical bob's radius. */
#pragma once

#include "draw/canvas.h"

void part_pivot(const Canvas *canvas, Spot spot, double size, Ink ink);
void part_box(const Canvas *canvas, Spot centre, double half_side, Ink ink);

void part_rod(const Canvas *canvas, Spot from, Spot to, double size, Ink ink);
void part_arrow(const Canvas *canvas, Spot tail, Spot head, double size, Ink ink);

/* One too small for its rim to be traced. `turn` is nan if it has no spoke. */
void part_small_wheel(const Canvas *canvas, Spot hub, double radius, double turn, Ink ink);

/* It has as many coils as suit its `usual_length`, however it is stretched. */
void part_spring(const Canvas *canvas, Spot from, Spot to, double usual_length, double size,
                 Ink ink);

/* Hatched on its right-hand side, so below if it runs from left to right. */
void part_ground(const Canvas *canvas, Spot from, Spot to, double size);
