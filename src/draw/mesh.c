#include "draw/mesh.h"

#include "core/system/point.h"

enum { FLOOR_TILES = 6 };

/* Where there is no load to show, the colour tells the material. */
static Material facet_material(const Picture *picture, const Facet *facet)
{
    enum { SECOND_MATERIAL_HUE = 2 };
    Material material = material_load(facet->load);
    if (picture->only)
        return picture->only;
    if (facet->material == 0 || material != material_load(0))
        return material;
    return facet->material == 1 ? material_series(SECOND_MATERIAL_HUE) : MATERIAL_SUPPORT;
}

/* Of a closed skin, these are enough for both the picture and the shadow. */
static bool is_seen(const Picture *picture, const Point corners[3])
{
    const Camera *camera = picture->camera;
    Point eye = point_step(camera->target, camera->distance, camera->backward);
    Point normal =
        point_cross(point_subtract(corners[1], corners[0]), point_subtract(corners[2], corners[0]));
    return picture->is_shadow ? normal.y > 0
                              : point_dot(normal, point_subtract(eye, corners[0])) > 0;
}

void mesh_draw(const Picture *picture, const Scene *scene)
{
    for (size_t i = 0; i < scene->facets.count; i++) {
        const Facet *facet = &scene->facets.items[i];
        Point corners[3];
        for (size_t j = 0; j < 3; j++)
            corners[j] = scene->points.items[facet->corners[j]];
        if (is_seen(picture, corners))
            picture_face(picture, corners, 3, facet_material(picture, facet), TONE_PLAIN);
    }
}

static Point floor_point(Floor floor, int i, int j)
{
    return point_step(floor.centre, floor.half_side,
                      (Point){2.0 * i / FLOOR_TILES - 1, 0, 2.0 * j / FLOOR_TILES - 1});
}

void mesh_draw_floor(const Picture *picture)
{
    enum { LAST = FLOOR_TILES };
    Floor floor = picture->floor;
    bool solid = material_is_solid(picture->raster->canvas.look, MATERIAL_FLOOR);
    for (int i = 0; i < LAST; i++)
        for (int j = 0; j < LAST; j++) {
            Point corners[] = {floor_point(floor, i, j), floor_point(floor, i + 1, j),
                               floor_point(floor, i + 1, j + 1), floor_point(floor, i, j + 1)};
            Vertex corner = picture_see(picture, corners[0]);
            if (solid)
                picture_face(picture, corners, 4, MATERIAL_FLOOR,
                             (Tone)((i + j) % 2 ? FLOOR_TILE : FLOOR_OTHER_TILE));
            else if (i > 0 && j > 0 && !picture_is_ascii(picture))
                raster_stroke(picture->raster, corner, corner, INK_FAINT, STROKE_FAINT);
        }
    Point rim[] = {floor_point(floor, 0, 0), floor_point(floor, LAST, 0),
                   floor_point(floor, LAST, LAST), floor_point(floor, 0, LAST)};
    for (size_t i = 0; !solid && i < COUNT(rim); i++)
        raster_stroke(picture->raster, picture_see(picture, rim[i]),
                      picture_see(picture, rim[(i + 1) % COUNT(rim)]), INK_FAINT, STROKE_FAINT);
}
