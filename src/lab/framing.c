#include "lab/framing.h"

#include <math.h>

#include "core/system/point.h"

/* A frame stays while the motion fills this much of it; one that an edit outgrows is made this
 * much larger than it need be. */
static const double least_fill = 0.3, spare_room = 1.4;

static const double glide_seconds = 0.25;

/* Radii, as shares of the picture's height: a rolling body's turn cannot be made out below the
 * first, and the camera closes in until it has the second, if that gains enough. */
static const double speck = 0.11, close_up = 0.2, least_gain = 1.6;

/* The first fixed pivot, or else the middle. */
static Point fixed_point(const Scene *scene, const Hull *reach)
{
    for (size_t i = 0; i < scene->shapes.count; i++)
        if (scene->shapes.items[i].kind == SHAPE_PIVOT && !scene->shapes.items[i].moves)
            return shape_centre(scene, &scene->shapes.items[i]);
    return hull_middle(reach);
}

void framing_hold(Framing *framing, const Scene *scene, const Hull *reach, bool known)
{
    Hull seen = hull_in_proportion(&framing->hull, framing->proportion);
    Hull needed = hull_in_proportion(reach, framing->proportion);
    /* Until there has been an edit there is nothing to compare with, so the motion has it all. */
    bool too_loose =
        known && (!framing->after_edit || hull_size(&needed) < least_fill * hull_size(&seen));
    if (!too_loose &&
        hull_holds(framing->after_edit ? &seen : &framing->hull, reach, framing_slack))
        return;
    framing->hull = framing->after_edit && !too_loose
                        ? hull_enlarged(reach, fixed_point(scene, reach), spare_room)
                        : *reach;
}

/* The scene's own, or else one that lies a little beneath the motion and reaches beyond it. */
static Floor floor_for(const Scene *scene, const Hull *hull)
{
    for (size_t i = 0; i < scene->shapes.count; i++)
        if (scene->shapes.items[i].kind == SHAPE_FLOOR)
            return (Floor){shape_centre(scene, &scene->shapes.items[i]),
                           scene->shapes.items[i].size};
    Floor floor = {hull_middle(hull), 0.55 * hull_size(hull)};
    floor.centre.y = scene->has_floor ? 0 : hull->along[1].low - 0.16 * hull_size(hull);
    return floor;
}

void framing_glide(Framing *framing, const Scene *scene, Camera camera, double seconds)
{
    Hull hull = framing->hull;
    if (scene->three_dimensional) {
        framing->floor = floor_for(scene, &hull);
        hull = hull_with_shadow(&hull, framing->floor.centre.y);
    }
    Window goal = hull_window(&hull, camera);
    framing->whole = isinf(seconds)
                         ? goal
                         : window_between(framing->whole, goal, -expm1(-seconds / glide_seconds));
    /* No time passes during a drag, when the camera must not run off with the body. */
    if (seconds > 0)
        framing_anchor(scene, &framing->anchor);
}

void framing_choose(Framing *framing, const Scene *scene, const Hull *entourage, Spot extent)
{
    framing->proportion = extent.x / extent.y;
    framing->shown = framing->whole;
    Point anchor;
    double radius = framing_anchor(scene, &anchor);
    Camera level = {0};
    camera_turn(&level, 0, 0);
    Window near = hull_window(entourage, level);
    near.target = point_add(near.target, framing->anchor);
    near.half_height =
        fmax(fmax(near.half_height, near.half_width / framing->proportion) + radius / 2,
             radius / close_up / 2);
    near.half_width = near.half_height * framing->proportion;
    double whole =
        fmax(framing->whole.half_height, framing->whole.half_width / framing->proportion);
    framing->travels = radius > 0 && entourage->axes > 0 && radius < speck * 2 * whole &&
                       whole > least_gain * near.half_height;
    if (framing->travels)
        framing->shown = near;
}

double framing_anchor(const Scene *scene, Point *anchor)
{
    Point sum = {0};
    double count = 0, radius = 0;
    for (size_t i = 0; i < scene->shapes.count && !scene->three_dimensional; i++) {
        const Shape *shape = &scene->shapes.items[i];
        bool round =
            shape->kind == SHAPE_DISK || shape->kind == SHAPE_BALL || shape->kind == SHAPE_RING;
        if (round && shape->has_turn && shape->moves) {
            sum = point_add(sum, shape_centre(scene, shape));
            radius = fmax(radius, fabs(shape->size));
            count++;
        }
    }
    for (size_t i = 0; i < scene->shapes.count && count > 0; i++) {
        const Shape *ground = &scene->shapes.items[i];
        if (ground->kind != SHAPE_GROUND)
            continue;
        /* Always the first, since a change of ground would jolt the camera. */
        Point start = shape_centre(scene, ground);
        Point along = point_unit(point_subtract(shape_tip(scene, ground), start));
        double distance = point_dot(point_subtract(point_scale(sum, 1 / count), start), along);
        if (!isfinite(distance))
            break;
        *anchor = point_step(start, distance, along);
        return radius;
    }
    return 0;
}
