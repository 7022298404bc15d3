/* What a scene's bodies are like as a whole, which sets the colour and the size of each. */
#pragma once

#include "core/system/scene.h"
#include "draw/ink.h"

/* Means over one scene, by which later ones are drawn alike. */
typedef struct {
    double mass; /* of the bobs and boxes that have one, or 1 */
    double spring_length;
} Typical;

Typical census_typical(const Scene *scene);

typedef struct {
    bool crowded; /* there are too many to tell apart, or colour shows loads: so those with no name
                   * share a hue */
    bool linked;  /* the links would show the shape without the bobs */
    double bob_radius; /* in dots: smaller where there are many, or their links are short */

    size_t hues; /* given out so far */
    const char *names[SERIES_INKS];
} Census;

/* `bob_radius` is for a bob on its own, and `scale` is in dots to a unit of length. */
Census census_take(const Scene *scene, double bob_radius, double scale);

/* Call it for each body in order. Parts of one name have one hue. */
size_t census_next_hue(Census *census, const Shape *body);

/* The hue of the body that is nearest to a shape, such as a trail. */
size_t census_hue_near(const Scene *scene, size_t shape);
