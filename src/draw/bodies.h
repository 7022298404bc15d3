/* The solid things of a picture. */
#pragma once

#include "draw/picture.h"

/* The radius in dots below which a body could fall between them. */
static const double least_visible = 1.2;

/* These two have a size on the screen, in dots, and none in the scene. */
void body_bob(const Picture *picture, Point centre, double radius, Material material);
void body_box(const Picture *picture, Point centre, double half_side, double turn,
              Material material);

/* A ball is shaded and has a spot, a disk has sectors, and a hoop is hollow. Without a turn each
 * is plain. */
void body_ball(const Picture *picture, const Shape *shape, Point centre, Material material);
void body_disk(const Picture *picture, const Shape *shape, Point centre, Material material);
void body_hoop(const Picture *picture, const Shape *shape, Point centre, Material material);

void body_polygon(const Picture *picture, const Point *corners, size_t count, Material material);
void body_bar(const Picture *picture, Point from, Point to, double width, Material material);

/* An arc with a width, and one with none. */
void body_band(const Picture *picture, const Shape *shape, Point centre, Material material);
void body_rim(const Picture *picture, Point centre, double radius, double from, double to, Ink ink);

/* A short cylinder, from the three points of SHAPE_WHEEL. */
void body_wheel(const Picture *picture, const Point points[3], Material material);
