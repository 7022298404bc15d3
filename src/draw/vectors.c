#include "draw/vectors.h"

#include <math.h>
#include <string.h>

#include "core/system/point.h"
#include "draw/gauges.h"
#include "draw/number.h"
#include "draw/parts.h"

/* Green, yellow and red. */
static const struct {
    const char *name, *symbol, *unit;
    int material;
} kinds[VECTOR_KINDS] = {{"none", "", "", MATERIAL_NONE},
                         {"velocity", "v", "m/s", MATERIAL_SERIES + 2},
                         {"acceleration", "a", "m/s²", MATERIAL_SERIES + 4},
                         {"forces", "", "N", MATERIAL_COUNT - 1}};

/* More labels than this would hide the arrows. */
enum { MOST_LABELS = 6 };

const char *vectors_name(Vectors kind)
{
    return kinds[kind].name;
}

static Point vector_of(const Shape *shape, Vectors kind)
{
    if (kind == VECTORS_FORCES)
        return shape->force;
    if (kind == VECTORS_NONE || !shape_is_body(shape))
        return (Point){0};
    return kind == VECTORS_VELOCITY ? shape->velocity : shape->acceleration;
}

double vectors_largest(const Scene *scene, Vectors kind)
{
    double largest = 0;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        double size = point_length(vector_of(&scene->shapes.items[i], kind));
        if (isfinite(size))
            largest = fmax(largest, size);
    }
    return largest;
}

void vectors_draw(const Picture *picture, const Scene *scene, Vectors kind, double usual)
{
    if (kind == VECTORS_NONE || !isnormal(usual) || !isnormal(picture->camera->scale)) {
        gauge_scale_bar(picture, scene, "");
        return;
    }
    Spot extent = canvas_extent(&picture->raster->canvas);
    double bar = gauge_bar_length(picture), longest = 0.42 * fmin(extent.x, extent.y);
    double per_bar = number_round_up(usual * (bar * picture->camera->scale / longest));
    Unit unit = {scene->in_metres ? kinds[kind].unit : "", 1};
    gauge_scale_bar(picture, scene,
                    picture->hides_vector_scale ? "" : number_with_unit(per_bar, unit, 3).text);

    /* They come out from under a bob, and lie over all else: in three dimensions, over all. */
    double depth = picture_on_layer(picture, LAYER_LINKS, scene->shapes.count + 1).depth;
    size_t drawn = 0;
    const char *last_body = "";
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *shape = &scene->shapes.items[i];
        Point vector = vector_of(shape, kind);
        if (!(point_length(vector) > 0))
            continue;
        /* Of the parts of one body, the first speaks for all. */
        if (kind != VECTORS_FORCES && shape->text && *shape->text) {
            if (strcmp(shape->text, last_body) == 0)
                continue;
            last_body = shape->text;
        }
        Point tail = shape_centre(scene, shape);
        Spot head = camera_project(picture->camera, point_step(tail, bar / per_bar, vector));
        const char *label = kind == VECTORS_FORCES ? shape->text : kinds[kind].symbol;
        part_arrow(picture, (Vertex){camera_project(picture->camera, tail), depth}, head,
                   drawn++ < MOST_LABELS ? label : "", (Material)kinds[kind].material);
    }
}
