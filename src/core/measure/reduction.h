/* The small motions about a position, in coordinates u that obey the constraints and have unit
 * mass: u'' + damping u' + stiffness u = force, and the displacement is the sum of u[k] basis[k].
 */
#pragma once

#include "core/linalg/constrained.h"
#include "core/measure/routhian.h"

typedef struct {
    Sim *sim;
    Routhian *routhian; /* if set, it holds the sim, and the coordinates are those that it leaves */
    size_t n, m, r;     /* coordinates, constraints, and the freedoms that are left */
    double *start, *position, *multipliers;
    Linearisation full;
    double *basis;               /* r by n */
    double *force;               /* r */
    double *stiffness, *damping; /* r by r */
    double *values, *vectors; /* of the stiffness's symmetric part, as eigen_symmetric has them */

    double *weights, *scratch;
    Constrained solver;
    Arena arena;
} Reduction;

/* Starts at the sim's position. Call reduction_destroy afterwards, even if it fails. */
bool reduction_init(Reduction *reduction, Sim *sim, Routhian *routhian, Error *error);
void reduction_destroy(Reduction *reduction);

const Column *reduction_coordinate(const Reduction *reduction, size_t i);

/* Moves the position onto the constraints, and works out all the rest there. */
bool reduction_update(Reduction *reduction, Error *error);

/* The displacement, of n numbers, that u stands for. */
void reduction_expand(const Reduction *reduction, const double *u, double *displacement);

/* The length of a displacement, with each coordinate weighted by the root of its mass. */
double reduction_length(const Reduction *reduction, const double *displacement);

/* The largest entry of (A + sign A^T) / 2, for an r by r matrix. */
double reduction_part(const Reduction *reduction, const double *matrix, double sign);

/* Whether a force does work round a closed path, so that the stiffness is not symmetric. */
bool reduction_is_circulatory(const Reduction *reduction);

/* Moves the position to the equilibrium that modes.h describes, and updates there. `stiffness`
 * gets the largest eigenvalue at the start, against which a final one may count as 0. */
bool reduction_find_equilibrium(Reduction *reduction, double *stiffness, Error *error);
