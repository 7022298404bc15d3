/* What a system looks like at one instant, in its own lengths, with y up and z towards the eye. */
#pragma once

#include "core/language/model.h"

typedef struct {
    double x, y, z;
} Point;

/* An arrow's two points are its tail and its head. A wheel's three are its centre, the middle of a
 * face and a point of the rim. A traced shape comes as a line of points. */
typedef struct {
    ShapeKind kind;
    size_t first, count; /* in Scene.points */
    bool moves;
    bool struck; /* a moment ago; only the lab sets it */
    double size; /* the first number, or 0: a mass, a radius, a rod's width, a rope's length or a
                    time */
    bool has_turn;
    double turn, end;             /* a body's angle; or an arc's from and to */
    double width;                 /* of an arc */
    Point force;                  /* of a force, which acts at its one point */
    Point velocity, acceleration; /* of its centre: 0 unless sim_draw_rates drew it */
    bool has_load;
    double load;      /* to colour it by: -1 is the most compressed, 1 the most stretched */
    const char *text; /* a label, or the name of the body that it is a part of; may be NULL */
} Shape;

/* A flat piece of a solid's skin, with its corners counter-clockwise from outside. */
typedef struct {
    uint32_t corners[3]; /* in Scene.points */
    uint8_t material;    /* from 0 */
    float load;          /* as in Shape */
} Facet;

/* Zeroed it is empty. A running system gives the same shapes in the same order at every instant,
 * so an index names a trail or a bob. A point may be infinite or nan: leave that shape out. */
typedef struct {
    LIST(Point) points;
    LIST(Shape) shapes;
    LIST(Facet) facets;
    bool three_dimensional;
    bool in_metres; /* or else its lengths have no unit that is known */
    bool has_floor; /* the plane y = 0 is one */
    bool failed;    /* memory ran out, so some of it is missing */
} Scene;

void scene_clear(Scene *scene);
void scene_destroy(Scene *scene);
void scene_add_point(Scene *scene, Point point);

/* Adds a shape whose `count` points are the last ones added. */
void scene_add_shape(Scene *scene, Shape shape);

static inline const Point *shape_points(const Scene *scene, const Shape *shape)
{
    return &scene->points.items[shape->first];
}

/* Whether it is filled, rather than a line or a note. */
bool shape_is_solid(const Shape *shape);

/* Bobs, boxes, and solid shapes that move or have a name: the things that have a colour, and can be
 * dragged. */
bool shape_is_body(const Shape *shape);

/* The middle of a solid shape; of any other, its first point. */
Point shape_centre(const Scene *scene, const Shape *shape);

/* Its last point: the one that a trail or a sweep follows. */
Point shape_tip(const Scene *scene, const Shape *shape);

/* From its first point to its last. */
double shape_length(const Scene *scene, const Shape *shape);
