/* A body's picture. */
#pragma once

#include "core/engines/solid/elastic_body.h"

/* Adds its surface as facets, coarser than the mesh where no screen could show the difference, and
 * a plate at each end that is gripped. `full_strain` is the strain that gets a load of 1. */
void skin_draw(const ElasticBody *body, const double *position, double full_strain, Scene *scene);
