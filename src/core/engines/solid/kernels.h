/* The passes over a body's zones and vertices. Each takes a range of places along the rod, made of
 * whole tiles, and writes to no other. */
#pragma once

#include "core/engines/solid/elastic_body.h"

typedef struct {
    ElasticBody *body;
    Kinematics from, to;
    double dt;
    size_t first, end;
    double *tile; /* its own part of ElasticBody.tiles */
} Pass;

typedef void Kernel(const Pass *pass);

/* Over zones, at `to`. They fill: the pushes and `inverted`; the pushes; the tally, with energy. */
WIDE_DECLARE(void, zones_push_elastic, (const Pass *pass));
WIDE_DECLARE(void, zones_push_viscous, (const Pass *pass));
WIDE_DECLARE(void, zones_tally_energy, (const Pass *pass));

/* Half a kick and a whole drift, from `from` to `to`. */
WIDE_DECLARE(void, vertices_drift, (const Pass *pass));

/* Turns the pushes, weight and the floor into accelerations, and gives the other half kick. */
WIDE_DECLARE(void, vertices_kick, (const Pass *pass));

/* A whole kick by the pushes alone. Fills the tally with their work. */
WIDE_DECLARE(void, vertices_damp, (const Pass *pass));
