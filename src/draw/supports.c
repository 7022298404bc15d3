#include "draw/supports.h"

#include <math.h>

#include "core/system/point.h"
#include "draw/bodies.h"
#include "draw/gauges.h"
#include "draw/parts.h"

/* More angles would crowd the picture, and the searches are over all pairs of shapes. */
enum { MOST_ANGLES = 2, MOST_SHAPES_SEARCHED = 200 };

/* The sine of the angle between two grounds, below which the gap behind them cannot be seen. */
static const double least_bend = 0.1;

void supports_draw_ground(const Picture *picture, const Scene *scene, const Shape *ground)
{
    const Point *ends = shape_points(scene, ground);
    bool joined[2] = {false, false}, is_first = true;
    for (size_t i = 0; i < scene->shapes.count && i < MOST_SHAPES_SEARCHED; i++) {
        const Shape *other = &scene->shapes.items[i];
        is_first &= other->kind != SHAPE_GROUND || other >= ground;
        for (size_t end = 0; end < 2 && other->kind == SHAPE_GROUND && other != ground; end++) {
            /* Only where the surface turns left do the two leave a gap behind the corner. */
            const Point *others = shape_points(scene, other);
            double sine = point_cross(point_unit(point_subtract(ends[1], ends[0])),
                                      point_unit(point_subtract(others[1], others[0])))
                              .z;
            joined[end] |= (end ? sine : -sine) > least_bend &&
                           point_distance(ends[end], others[1 - end]) * picture->camera->scale < 1;
        }
    }
    part_ground(picture, ends, joined);
    if (picture->marks_ground && is_first)
        gauge_ground(picture, scene, ends);
}

static Point direction_of(const Shape *shape)
{
    return (Point){cos(shape->turn), sin(shape->turn), 0};
}

/* A ground that faces `out`, and runs `half` dots each way from its middle. */
static void draw_ground_at(const Picture *picture, Point middle, Point out, double half,
                           Point ends[2])
{
    Point along = {out.y, -out.x, 0};
    ends[0] = point_step(middle, -half / picture->camera->scale, along);
    ends[1] = point_step(middle, half / picture->camera->scale, along);
    part_ground(picture, ends, (bool[]){false, false});
}

void supports_draw_half_plane(const Picture *picture, const Scene *scene, const Shape *plane,
                              double reach)
{
    Spot extent = canvas_extent(&picture->raster->canvas);
    Point out = direction_of(plane), ends[2];
    Point foot =
        point_step(shape_centre(scene, plane), -plane->end - reach / picture->camera->scale, out);
    double far = hypot(extent.x, extent.y), scale = picture->camera->scale;
    draw_ground_at(picture, foot, out, far, ends);
    if (plane->turn == M_PI / 2)
        gauge_ground(picture, scene, ends);

    /* Its inside hides the edge of any other that runs into it. */
    Picture over = picture_on_layer(picture, LAYER_SCENERY, scene->shapes.count);
    double near = -part_ground_depth(picture) / scale;
    Point inside[] = {point_step(ends[0], near, out), point_step(ends[1], near, out),
                      point_step(ends[1], -far / scale, out),
                      point_step(ends[0], -far / scale, out)};
    picture_face(&over, inside, COUNT(inside), MATERIAL_SUPPORT, TONE_DARK);
}

/* It comes from the left or from above, where its wall is at the picture's edge. */
void supports_draw_wall_spring(const Picture *picture, const Scene *scene, const Shape *spring,
                               Material material)
{
    Spot extent = canvas_extent(&picture->raster->canvas);
    Point body = shape_centre(scene, spring), out = direction_of(spring), ends[2];
    Vertex end = picture_see(picture, body);
    bool is_level = spring->turn == 0;
    double length = (is_level ? end.spot.x : end.spot.y) - part_ground_depth(picture);
    if (!(spring->end > 0 && length > 0))
        return;
    Point wall = point_step(body, -length / picture->camera->scale, out);
    Picture own = *picture;
    own.typical.spring_length = (is_level ? extent.x : extent.y) / 2 / picture->camera->scale;
    draw_ground_at(picture, wall, out, 1.5 * picture->bob_radius, ends);
    part_spring(&own, picture_see(picture, wall), end, material);
}

/* It fills whole rows of cells above the pivot, so that what hangs from it is not cut short. */
static void draw_beam(const Picture *picture, Vertex pin)
{
    double half = DOTS_ACROSS * (round(picture->bob_radius) + 0.5);
    double x = DOTS_ACROSS * (floor(pin.spot.x / DOTS_ACROSS) + 0.5);
    double bottom = DOTS_DOWN * round(pin.spot.y / DOTS_DOWN);
    bool thin = picture_size(picture) == PICTURE_SMALL && !picture_is_ascii(picture);
    double top = bottom - (thin ? DOTS_DOWN / 2.0 : DOTS_DOWN);
    Vertex corners[] = {{{x - half, top}, pin.depth},
                        {{x + half, top}, pin.depth},
                        {{x + half, bottom}, pin.depth},
                        {{x - half, bottom}, pin.depth}};
    raster_polygon(picture->raster, corners, COUNT(corners),
                   paint_of(MATERIAL_SUPPORT, TONE_PLAIN));
}

static void draw_stand(const Picture *picture, Point tip)
{
    enum { SIDES = 8 };
    double radius = 1.2 * picture->bob_radius / picture->camera->scale;
    Point corners[3] = {tip};
    for (int i = 0; i <= SIDES; i++) {
        double angle = 2 * M_PI * i / SIDES;
        corners[1 + i % 2] = (Point){tip.x + radius * cos(angle), picture->floor.centre.y,
                                     tip.z + radius * sin(angle)};
        if (i > 0)
            picture_face(picture, corners, 3, MATERIAL_SUPPORT, TONE_BRIGHT);
    }
}

/* Finds the far end of the link that swings from a pivot, if there is just one. */
static bool find_swinging_end(const Scene *scene, Point pivot, Point *tip)
{
    size_t found = 0;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *link = &scene->shapes.items[i];
        const Point *points = shape_points(scene, link);
        bool is_link = link->kind == SHAPE_ROD || link->kind == SHAPE_SPRING ||
                       link->kind == SHAPE_ROPE || link->kind == SHAPE_LINE;
        bool may_go_slack = link->kind == SHAPE_ROPE && link->size > 0;
        if (!is_link || may_go_slack || !link->moves || link->has_load)
            continue;
        if (point_distance(points[link->count - 2], pivot) == 0)
            *tip = points[link->count - 1];
        else if (point_distance(points[1], pivot) == 0)
            *tip = points[0];
        else
            continue;
        found++;
    }
    return found == 1;
}

/* Whether a rope runs over it. */
static bool is_pulley(const Scene *scene, Point pivot)
{
    for (size_t i = 0; i < scene->shapes.count && i < MOST_SHAPES_SEARCHED; i++) {
        const Shape *rope = &scene->shapes.items[i];
        for (size_t j = 1; rope->kind == SHAPE_ROPE && j + 1 < rope->count; j++)
            if (point_distance(shape_points(scene, rope)[j], pivot) == 0)
                return true;
    }
    return false;
}

static void draw_pivot(const Picture *picture, const Scene *scene, const Shape *pivot, double boss)
{
    Point point = shape_centre(scene, pivot);
    Picture behind = picture_on_layer(picture, LAYER_SCENERY, scene->shapes.count);
    Picture over = picture_on_layer(picture, LAYER_LINKS, scene->shapes.count);
    Vertex back = picture_see(&behind, point), front = picture_see(&over, point);
    bool ascii = picture_is_ascii(picture), pulley = is_pulley(scene, point);
    bool fixed = !pivot->moves && !pulley;
    bool hangs =
        fixed && (picture->ceiling - point.y) * picture->camera->scale < picture->bob_radius;
    if (hangs)
        draw_beam(picture, back);
    else if (fixed && picture_has_depth(picture))
        draw_stand(picture, point);
    else if (!ascii)
        raster_disc(picture->raster, pulley ? front : back, boss,
                    paint_of(MATERIAL_SUPPORT, TONE_PLAIN));

    if (ascii)
        raster_stamp(
            picture->raster, front,
            (const char *const[]){"", picture_size(picture) == PICTURE_SMALL ? "+" : "(+)", ""},
            INK_TEXT);
    else if (!hangs)
        raster_disc(picture->raster, front, fmax(0.4 * boss, least_visible),
                    paint_of(MATERIAL_SUPPORT, TONE_BRIGHT));
}

void supports_draw_pivots(const Picture *picture, const Scene *scene)
{
    double bob = census_take(scene, picture->bob_radius, picture->camera->scale).bob_radius;
    size_t pivots = 0;
    for (size_t i = 0; i < scene->shapes.count; i++)
        pivots += scene->shapes.items[i].kind == SHAPE_PIVOT;
    bool shows_angles = pivots <= MOST_ANGLES && !picture_has_depth(picture) && !picture->only;
    Picture behind = picture_on_layer(picture, LAYER_SCENERY, scene->shapes.count + 1);
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *shape = &scene->shapes.items[i];
        if (shape->kind != SHAPE_PIVOT)
            continue;
        Point pivot = shape_centre(scene, shape), tip;
        draw_pivot(picture, scene, shape, fmax(0.7 * bob, 0.55 * picture->bob_radius));
        if (shows_angles && find_swinging_end(scene, pivot, &tip))
            gauge_angle(&behind, pivot, tip);
    }
}

Point supports_rest(const Scene *scene, Point centre, double half_side)
{
    for (size_t i = 0; i < scene->shapes.count && i < MOST_SHAPES_SEARCHED; i++) {
        const Shape *ground = &scene->shapes.items[i];
        if (ground->kind != SHAPE_GROUND || scene->three_dimensional)
            continue;
        const Point *ends = shape_points(scene, ground);
        Point along = point_unit(point_subtract(ends[1], ends[0])), out = {-along.y, along.x, 0};
        Point offset = point_subtract(centre, ends[0]);
        double distance = point_dot(offset, along), height = point_dot(offset, out);
        if (distance >= 0 && distance <= shape_length(scene, ground) && height < half_side &&
            height > -half_side / 4)
            centre = point_step(centre, half_side - height, out);
    }
    return centre;
}
