/* From a scene's points, paths and faces to a raster's. */
#include <math.h>

#include "core/system/point.h"
#include "draw/picture.h"

/* In dots of depth, and so more than it takes to hide a stroke. */
enum { SHAPE_THICKNESS = 4, MOST_IN_LAYER = 1 << 18 };

enum { MOST_CORNERS = 512 };

/* In dots: it keeps a shadow out of the floor. */
static const double shadow_lift = 0.5;

Picture picture_on_layer(const Picture *picture, Layer layer, size_t order)
{
    Picture moved = *picture;
    moved.depth = SHAPE_THICKNESS * ((double)layer * MOST_IN_LAYER + (double)order);
    return moved;
}

PictureSize picture_size(const Picture *picture)
{
    double radius = picture->bob_radius;
    return radius > 2 * DOTS_DOWN ? PICTURE_LARGE
           : radius > DOTS_DOWN   ? PICTURE_USUAL
                                  : PICTURE_SMALL;
}

bool picture_is_ascii(const Picture *picture)
{
    return picture->raster->canvas.look.glyphs == GLYPHS_ASCII;
}

bool picture_has_depth(const Picture *picture)
{
    return picture->camera->distance > 0;
}

Vertex picture_see(const Picture *picture, Point point)
{
    const Camera *camera = picture->camera;
    if (picture->is_shadow)
        point.y = picture->floor.centre.y;
    Point seen = camera_view(camera, point);
    double nearness = camera_magnification(camera, seen.z), scale = camera->scale * nearness;
    double depth = picture_has_depth(picture) ? (nearness - 1) * camera->distance * camera->scale
                                              : picture->depth;
    return (Vertex){{camera->centre.x + scale * seen.x, camera->centre.y - scale * seen.y},
                    depth + (picture->is_shadow ? shadow_lift : 0)};
}

double picture_scale_at(const Picture *picture, Point point)
{
    const Camera *camera = picture->camera;
    return camera->scale * camera_magnification(camera, camera_view(camera, point).z);
}

void picture_line(const Picture *picture, Vertex from, Vertex to, Ink ink)
{
    if (picture->is_shadow)
        return;
    StrokeKind kind = picture->only == MATERIAL_GHOST ? STROKE_FAINT : STROKE_LINE;
    raster_stroke(picture->raster, from, to, ink, kind);
}

void picture_path(const Picture *picture, const Point *points, size_t count, Ink ink)
{
    Vertex last = picture_see(picture, points[0]);
    for (size_t i = 1; i < count && !picture->is_shadow; i++) {
        Vertex next = picture_see(picture, points[i]);
        picture_line(picture, last, next, ink);
        last = next;
    }
}

/* Lambert's law, on the side that is seen, with a lamp above the viewer's left shoulder. The
 * darkest tone is left for marks on a face in the shade. */
static int lit_tone(const Camera *camera, const Point *corners, size_t count)
{
    Point normal = {0};
    for (size_t i = 2; i < count; i++)
        normal = point_add(normal, point_cross(point_subtract(corners[i - 1], corners[0]),
                                               point_subtract(corners[i], corners[0])));
    Point eye = point_step(camera->target, camera->distance, camera->backward);
    if (point_dot(normal, point_subtract(eye, corners[0])) < 0)
        normal = point_scale(normal, -1);
    Point lamp = point_step(point_step(camera->backward, -0.8, camera->right), 0.9, camera->up);
    double facing = point_dot(point_unit(normal), point_unit(lamp));
    return TONE_DARK + (facing > 0.1) + (facing > 0.48) + (facing > 0.88);
}

void picture_face(const Picture *picture, const Point *corners, size_t count, Material material,
                  Tone tone)
{
    Vertex seen[MOST_CORNERS];
    size_t stride = count / MOST_CORNERS + 1, kept = 0;
    for (size_t i = 0; i < count; i += stride)
        seen[kept++] = picture_see(picture, corners[i]);
    int shown = (int)tone;
    if (picture_has_depth(picture) && material != MATERIAL_FLOOR && !picture->is_shadow)
        shown += lit_tone(picture->camera, corners, count) -
                 (tone < TONE_PLAIN ? TONE_BRIGHT : TONE_PLAIN);
    Paint paint = paint_of(material, shown < 0 ? 0 : shown < TONES ? shown : TONES - 1);
    raster_polygon(picture->raster, seen, kept,
                   picture->is_shadow ? paint_of(MATERIAL_FLOOR, FLOOR_SHADOW) : paint);
}

void picture_outline(const Picture *picture, const Point *corners, size_t count, Material material)
{
    if (material_is_solid(picture->raster->canvas.look, material))
        return;
    Ink ink = material_ink(material);
    picture_path(picture, corners, count, ink);
    picture_path(picture, (Point[]){corners[count - 1], corners[0]}, 2, ink);
}
