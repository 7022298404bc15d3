/* Draws a scene's shapes into a raster. Trails need a past, so they are left to the caller. */
#pragma once

#include "draw/camera.h"
#include "draw/census.h"
#include "draw/raster.h"

/* Half the side of a box, over the radius of a bob of its mass. */
static const double box_share = 0.9;

/* A level square under a scene in three dimensions. */
typedef struct {
    Point centre;
    double half_side;
} Floor;

/* What lies over what in a flat scene. Within a layer, later shapes lie over earlier ones. */
typedef enum {
    LAYER_SCENERY,
    LAYER_TRAILS,
    LAYER_SPRINGS,
    LAYER_SLABS,
    LAYER_LINKS,
    LAYER_BOBS,
    LAYER_NOTES
} Layer;

/* How much detail there is room for: an inset, 80x24, or about twice that. */
typedef enum { PICTURE_SMALL, PICTURE_USUAL, PICTURE_LARGE } PictureSize;

typedef struct {
    Raster *raster;
    const Camera *camera;
    double bob_radius; /* in dots, for a bob of the typical mass or of none */
    Typical typical;
    double ceiling; /* the height that the motion stays under: a pivot there hangs from a beam */
    Floor floor;
    bool marks_ground; /* with distances, for a camera that travels */
    bool hides_lengths, hides_vector_scale;
    bool hides_arrows; /* vectors are being shown, on another scale */
    bool is_copy;      /* drawn beside another, which has the arrows and labels */
    Material only;     /* if there is one, all that moves is of it, to tell one copy from another */

    /* These change from shape to shape. */
    double depth;      /* of a flat scene's shape */
    bool prefers_dots; /* to blocks, for being finer */
    bool is_shadow;    /* the shape is being drawn flat on the floor */
} Picture;

/* What holds still, the floor and its shadows, and the angles at pivots. */
void picture_draw_scenery(const Picture *picture, const Scene *scene);
void picture_draw_mechanism(const Picture *picture, const Scene *scene);

/* For whatever draws into a picture: projection.c */

Picture picture_on_layer(const Picture *picture, Layer layer, size_t order);
PictureSize picture_size(const Picture *picture);
bool picture_is_ascii(const Picture *picture);
bool picture_has_depth(const Picture *picture);
Vertex picture_see(const Picture *picture, Point point);

/* Dots to a unit of length, at a point. */
double picture_scale_at(const Picture *picture, Point point);

void picture_line(const Picture *picture, Vertex from, Vertex to, Ink ink);
void picture_path(const Picture *picture, const Point *points, size_t count, Ink ink);

/* A flat face. In three dimensions the light sets its tone, and `tone` only darkens that. */
void picture_face(const Picture *picture, const Point *corners, size_t count, Material material,
                  Tone tone);

/* The edge of a shape, where the look cannot fill it. */
void picture_outline(const Picture *picture, const Point *corners, size_t count, Material material);
