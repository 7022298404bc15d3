/* Putting a body in place, and what its grips do to it. None of this sets the accelerations. */
#pragma once

#include "core/engines/solid/elastic_body.h"

typedef struct {
    double stretch; /* of its length: 1 leaves it at rest */
    double tilt;    /* from upright, with the far end towards +x */
    double height;  /* of the lowest vertex */
    double speed;   /* downwards */
    double spin;    /* about z through the centre of mass, counter-clockwise */
} Pose;

void body_pose(ElasticBody *body, Kinematics kinematics, Pose pose);

/* Stops the vertices that are gripped. */
void body_hold(const ElasticBody *body, Kinematics kinematics);

/* Brings the ends closer by `distance`, and each slice by its share, so that there is no shock. */
void body_squeeze(const ElasticBody *body, Kinematics kinematics, double distance);
