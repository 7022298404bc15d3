#include "draw/census.h"

#include <math.h>
#include <string.h>

#include "core/system/point.h"

/* Of a link's length, so that some of it shows between two bobs. */
static const double largest_bob = 0.27;

Typical census_typical(const Scene *scene)
{
    double mass = 0, masses = 0, length = 0, springs = 0;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *shape = &scene->shapes.items[i];
        if ((shape->kind == SHAPE_BOB || shape->kind == SHAPE_BOX) && shape->size > 0) {
            masses++;
            mass += shape->size;
        } else if (shape->kind == SHAPE_SPRING) {
            springs++;
            length += shape_length(scene, shape);
        }
    }
    return (Typical){isnormal(mass) ? mass / masses : 1, isnormal(length) ? length / springs : 0};
}

size_t census_next_hue(Census *census, const Shape *body)
{
    const char *name = body->text && *body->text ? body->text : NULL;
    if (!name && census->crowded)
        return 0;
    for (size_t i = 0; name && i < SERIES_INKS; i++)
        if (census->names[i] && strcmp(census->names[i], name) == 0)
            return i;
    census->names[census->hues % SERIES_INKS] = name;
    return census->hues++;
}

Census census_take(const Scene *scene, double bob_radius, double scale)
{
    Census trial = {0};
    bool loaded = false;
    double bobs = 0, rods = 0, length = 0;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *shape = &scene->shapes.items[i];
        if (shape_is_body(shape))
            census_next_hue(&trial, shape);
        bobs += shape->kind == SHAPE_BOB || shape->kind == SHAPE_BOX;
        loaded |= shape->has_load;
        if (shape->kind == SHAPE_ROD && !shape_is_solid(shape)) {
            rods++;
            length += shape_length(scene, shape);
        }
    }
    /* A few shrink only a little, and a crowd keeps the same area in all. */
    double radius = bob_radius * fmin(pow(fmax(bobs, 1), -0.2), 2.2 / sqrt(bobs));
    bool linked = rods + 1 >= bobs && rods > 1, crowded = loaded || trial.hues > SERIES_INKS;
    return (Census){.crowded = crowded,
                    .linked = linked && bobs > 3,
                    .bob_radius =
                        linked ? fmin(radius, largest_bob * scale * length / rods) : radius,
                    .hues = crowded};
}

size_t census_hue_near(const Scene *scene, size_t shape)
{
    Census census = census_take(scene, 1, 1);
    Point point = shape_tip(scene, &scene->shapes.items[shape]);
    double least = INFINITY;
    size_t nearest = 0;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *body = &scene->shapes.items[i];
        if (!shape_is_body(body))
            continue;
        size_t hue = census_next_hue(&census, body);
        double gap = point_distance(point, shape_centre(scene, body));
        if (gap < least || (gap == least && i < shape)) {
            least = gap;
            nearest = hue;
        }
    }
    return nearest;
}
