/* What joins bodies and holds them up. Their thicknesses go with the size of a bob. */
#pragma once

#include "draw/picture.h"

void part_wire(const Picture *picture, Vertex from, Vertex to, Ink ink);

/* Of the material where it can be solid, and else lines of the ink. */
void part_rod(const Picture *picture, Vertex from, Vertex to, Material material, Ink ink);
void part_arrow(const Picture *picture, Vertex tail, Spot head, const char *label,
                Material material);

/* It has as many coils as suit the typical spring's length, however it is stretched. */
void part_spring(const Picture *picture, Vertex from, Vertex to, Material material);

/* Solid on its right-hand side, so below if it runs from left to right. An end that is `joined` to
 * another ground runs on to fill the corner. */
void part_ground(const Picture *picture, const Point ends[2], const bool joined[2]);

/* How deep the ground is drawn, in dots. */
double part_ground_depth(const Picture *picture);

/* A short ray that starts `reach` dots from a centre, in the direction of `towards`. */
void part_spark(const Picture *picture, Vertex centre, Spot towards, double reach);
