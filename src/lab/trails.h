/* Where a scene's trail points have been. */
#pragma once

#include "draw/picture.h"
#include "lab/history.h"

enum { MOST_TRAILS = 32 };

typedef enum { TRAILS_SHORT, TRAILS_LONG, TRAILS_NONE, TRAIL_LENGTHS } TrailLength;

typedef struct {
    size_t count;
    size_t shapes[MOST_TRAILS], hues[MOST_TRAILS];
    History past; /* t, then x, y and z of each */
    bool broken;  /* the points have jumped since the last sample */
} Trails;

void trails_init(Trails *trails, const Scene *scene, double interval);
void trails_destroy(Trails *trails);
void trails_add(Trails *trails, const Scene *scene, double t);

/* They run up to the present scene, and fade with age and with distance along them. A sweep is
 * drawn as sectors, whatever the length. */
void trails_draw(const Trails *trails, const Scene *scene, const Picture *picture,
                 TrailLength length);
