#include "draw/bodies.h"

#include <math.h>

#include "core/system/point.h"

enum { MOST_PIECES = 96 };

/* Radii in dots. Below them in turn: ASCII cannot trace a rim, and uses a stamp; shading would only
 * look like noise; blocks make a square of a circle, and nothing can show a turn. */
static const double least_traced = 7.5, least_shaded = 4.5, least_round = 3.2;

/* A circle in space: centre + cos(angle) first + sin(angle) second. */
typedef struct {
    Point centre, first, second;
} Circle;

static Circle upright_circle(Point centre, double radius)
{
    return (Circle){centre, {radius, 0, 0}, {0, radius, 0}};
}

static Circle facing_circle(const Picture *picture, Point centre, double radius)
{
    if (picture->is_shadow)
        return (Circle){centre, {radius, 0, 0}, {0, 0, radius}};
    const Camera *camera = picture->camera;
    return (Circle){centre, point_scale(camera->right, radius), point_scale(camera->up, radius)};
}

static Point on_circle(Circle circle, double angle)
{
    return point_step(point_step(circle.centre, cos(angle), circle.first), sin(angle),
                      circle.second);
}

/* Adds at most MOST_PIECES + 1 points, which stray from the arc by about a tenth of a dot. */
static size_t trace_arc(const Picture *picture, Circle circle, double from, double to,
                        Point *points)
{
    double sweep = fmin(fmax(to - from, -2 * M_PI), 2 * M_PI);
    double radius = point_length(circle.first) * picture->camera->scale;
    size_t pieces = 1 + (size_t)fmin(fabs(sweep) * (1 + sqrt(radius)), MOST_PIECES - 1);
    for (size_t i = 0; i <= pieces; i++)
        points[i] = on_circle(circle, from + sweep * (double)i / (double)pieces);
    return pieces + 1;
}

static void fill_circle(const Picture *picture, Circle circle, Material material, Tone tone)
{
    Point points[MOST_PIECES + 1];
    picture_face(picture, points, trace_arc(picture, circle, 0, 2 * M_PI, points), material, tone);
}

static void outline_circle(const Picture *picture, Circle circle, Material material)
{
    Point points[MOST_PIECES + 1];
    picture_outline(picture, points, trace_arc(picture, circle, 0, 2 * M_PI, points) - 1, material);
}

/* The part of a circle between two angles that lies outside the share `hollow` of its radius. */
static size_t trace_sector(const Picture *picture, Circle circle, double hollow, double from,
                           double to, Point *points)
{
    Circle inner = {circle.centre, point_scale(circle.first, hollow),
                    point_scale(circle.second, hollow)};
    size_t count = trace_arc(picture, circle, from, to, points);
    return count + trace_arc(picture, inner, to, from, points + count);
}

/* Light and dark quarters, which show a turn from afar. */
static void fill_quarters(const Picture *picture, Circle circle, double hollow, double turn,
                          Material material)
{
    Point points[2 * MOST_PIECES + 2];
    for (int i = 0; i < 4; i++) {
        double from = turn + i * M_PI / 2;
        size_t count = trace_sector(picture, circle, hollow, from, from + M_PI / 2, points);
        picture_face(picture, points, count, material, i % 2 ? TONE_DARK : TONE_PLAIN);
    }
}

static bool needs_stamp(const Picture *picture, double radius)
{
    return picture_is_ascii(picture) && !picture->is_shadow && radius < least_traced;
}

static void stamp(const Picture *picture, Vertex centre, const char *const rows[3],
                  Material material)
{
    raster_stamp(picture->raster, centre, rows, material_ink(material));
}

static size_t stamp_size(double radius)
{
    return (size_t)(radius > 1.4) + (radius > 2.2) + (radius > 3.6) + (radius > 5.5);
}

/* In rows of dots, which are finer than blocks. One less than a cell high would be too dim. */
static void dot_disc(const Picture *picture, Vertex centre, double radius, Ink ink)
{
    for (int row = 0; row <= 2 * radius; row++) {
        double y = ceil(centre.spot.y - radius - 0.5) + 0.5 + row, rise = y - centre.spot.y;
        double half = sqrt(radius * radius - rise * rise);
        picture_line(picture, (Vertex){{centre.spot.x - half, y}, centre.depth},
                     (Vertex){{centre.spot.x + half, y}, centre.depth}, ink);
    }
}

/* Three discs, each smaller and nearer to the lamp than the last. */
static void shade_sphere(const Picture *picture, Vertex centre, double radius, Material material)
{
    static const struct {
        double shift, size;
        Tone tone;
    } discs[] = {{0, 1, TONE_SHADED}, {0.14, 0.81, TONE_PLAIN}, {0.34, 0.3, TONE_BRIGHT}};
    bool solid = material_is_solid(picture->raster->canvas.look, material);
    if (solid && picture->prefers_dots && radius < least_round && 2 * radius > DOTS_DOWN) {
        dot_disc(picture, centre, radius, material_ink(material));
        return;
    }
    if (radius < least_shaded || !solid) {
        raster_disc(picture->raster, centre, radius, paint_of(material, TONE_PLAIN));
        return;
    }
    for (size_t i = 0; i < COUNT(discs); i++) {
        double shift = discs[i].shift * radius;
        raster_disc(picture->raster,
                    (Vertex){{centre.spot.x - shift, centre.spot.y - shift}, centre.depth},
                    discs[i].size * radius, paint_of(material, (int)discs[i].tone));
    }
}

/* Returns where its front is seen. */
static Vertex draw_sphere(const Picture *picture, Point centre, double radius, Material material)
{
    radius = fmax(radius, least_visible);
    double size = radius / picture_scale_at(picture, centre);
    Vertex front = picture_see(picture, centre);
    if (picture->is_shadow) {
        fill_circle(picture, facing_circle(picture, centre, size), material, TONE_PLAIN);
        return front;
    }
    front.depth += picture_has_depth(picture) ? radius / 2 : 0;
    shade_sphere(picture, front, radius, material);
    if (picture_is_ascii(picture)) {
        Point nearer = point_step(centre, picture_has_depth(picture) ? size / 2 : 0,
                                  picture->camera->backward);
        outline_circle(picture, facing_circle(picture, nearer, size), material);
    }
    return front;
}

void body_bob(const Picture *picture, Point centre, double radius, Material material)
{
    static const char *const blots[][3] = {{"", "o", ""},
                                           {"", "O", ""},
                                           {"", "(@)", ""},
                                           {".-.", "((@))", "`-'"},
                                           {".---.", "(((@)))", "`---'"}};
    if (needs_stamp(picture, radius))
        stamp(picture, picture_see(picture, centre), blots[stamp_size(radius)], material);
    else
        draw_sphere(picture, centre, radius, material);
}

void body_box(const Picture *picture, Point centre, double half_side, double turn,
              Material material)
{
    static const char *const boxes[][3] = {{"", "#", ""},
                                           {"", "#", ""},
                                           {"", "[#]", ""},
                                           {"+---+", "|###|", "+---+"},
                                           {"+-----+", "|#####|", "+-----+"}};
    if (needs_stamp(picture, half_side) && (turn == 0 || half_side < least_shaded)) {
        stamp(picture, picture_see(picture, centre), boxes[stamp_size(half_side)], material);
        return;
    }
    double half = half_side / picture_scale_at(picture, centre);
    if (!picture_has_depth(picture)) {
        Point along = {half * cos(turn), half * sin(turn), 0};
        body_bar(picture, point_subtract(centre, along), point_add(centre, along), 2 * half,
                 material);
        return;
    }
    Point axes[3] = {{half * cos(turn), half * sin(turn), 0},
                     {-half * sin(turn), half * cos(turn), 0},
                     {0, 0, half}};
    for (int face = 0; face < 6; face++) {
        Circle round = {point_step(centre, face < 3 ? 1 : -1, axes[face % 3]),
                        point_add(axes[(face + 1) % 3], axes[(face + 2) % 3]),
                        point_subtract(axes[(face + 1) % 3], axes[(face + 2) % 3])};
        Point corners[4];
        for (int i = 0; i < 4; i++)
            corners[i] = on_circle(round, i * M_PI / 2);
        picture_face(picture, corners, 4, material, TONE_PLAIN);
    }
}

/* A small round body in ASCII: a rim, what fills it, and a spoke that shows its turn. */
static void stamp_round(const Picture *picture, const Shape *shape, Point centre, double radius,
                        Material material)
{
    static const char *const middles[][3] = {
        {"(@)", "(@@@)", "(@@@@@)"}, {"(:)", "(:::)", "(:::::)"}, {"( )", "(   )", "(     )"}};
    static const char *const tops[] = {"", ".-.", ".---."}, *const bottoms[] = {"", "`-'", "`---'"};
    static const char *const spokes[] = {"-", "/", "|", "\\"};
    size_t size = stamp_size(radius);
    if (size < 2) {
        body_bob(picture, centre, radius, material);
        return;
    }
    size_t kind = shape->kind == SHAPE_BALL ? 0 : shape->kind == SHAPE_DISK ? 1 : 2;
    Vertex hub = picture_see(picture, centre);
    stamp(picture, hub,
          (const char *const[]){tops[size - 2], middles[kind][size - 2], bottoms[size - 2]},
          material);
    if (shape->has_turn && isfinite(shape->turn)) {
        long eighth = lround(remainder(shape->turn, M_PI) * 4 / M_PI);
        stamp(picture, hub, (const char *const[]){"", spokes[(eighth + 4) % 4], ""}, material);
    }
}

void body_ball(const Picture *picture, const Shape *shape, Point centre, Material material)
{
    double radius = fabs(shape->size) * picture_scale_at(picture, centre);
    if (needs_stamp(picture, radius)) {
        stamp_round(picture, shape, centre, radius, material);
        return;
    }
    Vertex front = draw_sphere(picture, centre, radius, material);
    if (!shape->has_turn || picture->is_shadow || radius < least_round)
        return;
    front.spot.x += 0.52 * radius * cos(shape->turn);
    front.spot.y -= 0.52 * radius * sin(shape->turn);
    raster_disc(picture->raster, front, 0.3 * radius, paint_of(material, TONE_DARKEST));
}

void body_disk(const Picture *picture, const Shape *shape, Point centre, Material material)
{
    double radius = fabs(shape->size) * picture_scale_at(picture, centre);
    Circle rim = upright_circle(centre, fabs(shape->size));
    if (needs_stamp(picture, radius)) {
        stamp_round(picture, shape, centre, radius, material);
    } else if (radius < least_round) {
        body_bob(picture, centre, radius, material);
    } else {
        if (shape->has_turn)
            fill_quarters(picture, rim, 0, shape->turn, material);
        else
            fill_circle(picture, rim, material,
                        material == MATERIAL_SUPPORT ? TONE_DARK : TONE_PLAIN);
        outline_circle(picture, rim, material);
    }
}

void body_hoop(const Picture *picture, const Shape *shape, Point centre, Material material)
{
    double radius = fabs(shape->size) * picture_scale_at(picture, centre);
    Circle rim = upright_circle(centre, fabs(shape->size));
    if (needs_stamp(picture, radius)) {
        stamp_round(picture, shape, centre, radius, material);
    } else if (radius < least_round) {
        body_bob(picture, centre, radius, material);
    } else {
        double thickness = fmax(0.16 * radius, picture_is_ascii(picture) ? 4 : 2.2);
        fill_quarters(picture, rim, 1 - thickness / radius, shape->turn, material);
        outline_circle(picture, rim, material);
    }
}

void body_polygon(const Picture *picture, const Point *corners, size_t count, Material material)
{
    bool still = material == MATERIAL_SUPPORT && !picture_has_depth(picture);
    picture_face(picture, corners, count, material, still ? TONE_DARK : TONE_PLAIN);
    picture_outline(picture, corners, count, material);
}

/* In ASCII the outlines on the two sides of something thin would leave nothing between them. */
static bool has_room_for_outline(const Picture *picture, double width)
{
    return !picture_is_ascii(picture) || fabs(width) * picture->camera->scale > 2.5 * DOTS_DOWN;
}

void body_bar(const Picture *picture, Point from, Point to, double width, Material material)
{
    Point along = point_subtract(to, from);
    Point facing = picture->is_shadow ? (Point){0, 1, 0} : picture->camera->backward;
    /* It is never so thin that it falls between the samples, or in ASCII between the cells. */
    double least = picture_is_ascii(picture) ? DOTS_ACROSS + 2 * fabs(point_unit(along).x) : 1.6;
    double half = fmax(fabs(width), least / picture->camera->scale) / 2;
    Point side = point_scale(point_unit(point_cross(along, facing)), half);
    Point corners[] = {point_add(from, side), point_add(to, side), point_subtract(to, side),
                       point_subtract(from, side)};
    picture_face(picture, corners, 4, material, TONE_PLAIN);
    if (has_room_for_outline(picture, width))
        picture_outline(picture, corners, 4, material);
}

void body_band(const Picture *picture, const Shape *shape, Point centre, Material material)
{
    double outer = fabs(shape->size) + fabs(shape->width) / 2;
    double sweep = fmin(fmax(shape->end - shape->turn, -2 * M_PI), 2 * M_PI);
    Point points[2 * MOST_PIECES + 2];
    size_t count = trace_sector(picture, upright_circle(centre, outer),
                                fmax(1 - fabs(shape->width) / outer, 0), shape->turn,
                                shape->turn + sweep, points);
    picture_face(picture, points, count, material,
                 picture_is_ascii(picture) && material == MATERIAL_SUPPORT ? TONE_PLAIN
                                                                           : TONE_SHADED);
    if (has_room_for_outline(picture, shape->width))
        picture_outline(picture, points, count, material);
}

void body_rim(const Picture *picture, Point centre, double radius, double from, double to, Ink ink)
{
    Point points[MOST_PIECES + 1];
    if (isfinite(to - from))
        picture_path(picture, points,
                     trace_arc(picture, upright_circle(centre, radius), from, to, points), ink);
}

void body_wheel(const Picture *picture, const Point points[3], Material material)
{
    enum { SIDES = 24 };
    Point axle = point_subtract(points[1], points[0]), spoke = point_subtract(points[2], points[0]);
    Point other = point_cross(point_unit(axle), spoke);
    Circle faces[] = {{points[1], spoke, other}, {point_subtract(points[0], axle), spoke, other}};
    for (int i = 0; i < SIDES; i++) {
        double from = 2 * M_PI * i / SIDES, to = 2 * M_PI * (i + 1) / SIDES;
        Point corners[] = {on_circle(faces[0], from), on_circle(faces[0], to),
                           on_circle(faces[1], to), on_circle(faces[1], from)};
        picture_face(picture, corners, 4, material, TONE_PLAIN);
    }
    for (size_t i = 0; i < COUNT(faces); i++) {
        fill_quarters(picture, faces[i], 0, 0, material);
        if (!picture_is_ascii(picture) || !picture_has_depth(picture))
            outline_circle(picture, faces[i], material);
    }
}
