/* Routh's reduction. With the momenta of the cyclic coordinates held, their rates follow from the
 * other coordinates, which then move as a system of their own. */
#pragma once

#include "core/sim/sim.h"

/* It serves any sim with the equations of the one that it was made for, but one at a time. */
typedef struct Routhian Routhian;

/* `cyclic` marks the coordinates to do away with, as cyclic_find does. NULL on failure. */
Routhian *routhian_new(const Sim *sim, const bool *cyclic, Error *error);
void routhian_free(Routhian *routhian);

/* The coordinates that remain, and the cyclic ones, as indices among the sim's. */
typedef struct {
    const size_t *items;
    size_t count;
} Indices;

Indices routhian_remaining(const Routhian *routhian);
Indices routhian_cyclic(const Routhian *routhian);
size_t routhian_constraint_count(const Routhian *routhian);

/* Takes the momenta, the position and the time from the sim, which it borrows until the next call.
 */
void routhian_hold(Routhian *routhian, const Sim *sim);

/* The effective potential: the energy at rest but for the cyclic rates, with one coordinate moved
 * to `value`, and the others only as far as the constraints demand. Forces that are not in L add
 * minus their work at rest, from the first position that was held. It is nan where there is none.
 */
double routhian_potential(Routhian *routhian, size_t coordinate, double value);

/* The sim's energy on that scale. `value` is the coordinate's own, to within whole turns. */
double routhian_energy(Routhian *routhian, size_t coordinate, double value);

/* As sim_linearise, for the remaining coordinates. */
bool routhian_linearise(Routhian *routhian, Linearisation *linearisation, Error *error);

/* The rates of all the coordinates in the state that the last of those two calls reached. */
const double *routhian_rates(const Routhian *routhian);
