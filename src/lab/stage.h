/* The picture of a run: its present scene, its trails, and a frame that holds the whole motion.
 * The frame moves only when it must, and then it glides. */
#pragma once

#include "lab/bounds_lookahead.h"
#include "lab/framing.h"
#include "lab/impacts.h"
#include "lab/trails.h"

/* Zeroed it is ready for stage_start. */
typedef struct {
    Scene scene;
    Trails trails;
    TrailLength trail_length;
    Impacts impacts;
    Typical typical;
    Vectors vectors;
    double usual_vector;                    /* the size that sets their scale */
    bool hides_lengths, hides_vector_scale; /* which would give a hidden value away */
    const Scene *ghost;                     /* another run's, to draw in grey behind; may be NULL */
    double time_scale; /* the run's seconds for each of the user's, by which it looks ahead */

    BoundsLookahead lookahead;
    MotionBounds reach; /* of the motion, as far as it is known */
    bool may_close;     /* the lookahead's report may make that smaller */
    Framing framing;

    double yaw, pitch; /* beyond the usual angles */
    int zoom;          /* steps in from the whole motion */
    Spot focus;        /* what zooming closes in on, from the window's middle, in its halves */
    Camera camera;     /* of the last render */
    Raster raster;
} Stage;

void stage_destroy(Stage *stage);

/* For a run at t = 0, whose samples will come at that interval. */
void stage_start(Stage *stage, Sim *sim, double time_scale, double interval);

/* Looks further ahead before the first picture, so that the frame need not glide at once. */
void stage_prepare(Stage *stage, size_t budget);

/* After an edit, which may take the motion elsewhere. */
void stage_reconsider(Stage *stage, Sim *sim);

/* Adds the present instant to the trails, and returns the work that it took. */
size_t stage_sample(Stage *stage, Sim *sim);

/* Takes in the present scene, looks ahead if it has to, and lets the frame glide. */
void stage_follow(Stage *stage, Sim *sim, double seconds, size_t budget);

/* Ends any gliding. */
void stage_settle(Stage *stage);

bool stage_is_empty(const Stage *stage);
void stage_turn(Stage *stage, double yaw, double pitch);

void stage_show_vectors(Stage *stage, Sim *sim, Vectors vectors);

/* Takes over what the user has chosen: the camera's angles, the trails and the vectors. */
void stage_copy_outlook(Stage *stage, const Stage *from);

/* Closes in on a spot of the last render, or if that is NULL on the last body. */
void stage_zoom(Stage *stage, int steps, const Spot *towards);
double stage_magnification(const Stage *stage);

/* Companions are other copies of the system, each drawn in a hue of its own. */
void stage_render(Stage *stage, const Canvas *canvas, const Scene *companions,
                  size_t companion_count);
