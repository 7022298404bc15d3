/* Draws a scene's shapes. Trails need a past, so they are left to the caller. */
#pragma once

#include "draw/camera.h"

/* Means over one scene, by which later ones are drawn alike. */
typedef struct {
    double mass; /* of the bobs and boxes that have one, or 1 */
    double spring_length;
} Typical;

typedef struct {
    const Canvas *canvas;
    const Camera *camera;
    double bob_radius; /* in dots, for a bob of the typical mass or of none */
    Typical typical;
    bool one_hue; /* all that moves is in `hue`, to tell one copy from another */
    size_t hue;   /* as ink_series counts */
} Picture;

/* What lies behind trails: a solid, the ground and tracks. */
void picture_draw_scenery(const Picture *picture, const Scene *scene);
void picture_draw_mechanism(const Picture *picture, const Scene *scene);

/* Bobs, boxes, disks and turning rings: the things that have a colour, and can be dragged. */
bool shape_is_body(const Shape *shape);

/* The hue of the body that is nearest to a shape, such as a trail. */
size_t picture_hue_near(const Scene *scene, size_t shape);

Typical picture_typical(const Scene *scene);
