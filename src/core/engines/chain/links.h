/* The mechanics of N point masses on rigid rods, with angles from the downward vertical.
 *
 * A state is the N angles and then their rates. Link i ends in mass i. */
#pragma once

#include <stddef.h>

#include "core/base/isa.h"

/* Arrays are by link. They are padded with at least WIDE_PADDING zeros before the first link and
 * after the last, so that kernels need not treat the ends apart. */
typedef struct {
    size_t n;
    double gravity, drag;
    Isa isa;
    double *mass, *length;

    /* From links_prepare. */
    double *inverse_mass, *inverse_length;
    double *carried; /* the sum of the masses from this link to the end */

    /* Scratch. */
    double *sine, *cosine;
    double *x, *y;
    double *along, *across; /* see links_wide.c; 0 past the first link if there is no drag */
    double *tension;        /* as links_by_tensions left it */
    double *matrix;         /* n by n, for links_by_matrix; it belongs to whoever set it */

    double *storage;
} Links;

/* False if memory ran out. Either way links_destroy may follow. */
bool links_init(Links *links, size_t n);
void links_destroy(Links *links);

/* Call it whenever the masses, lengths or drag have changed. */
void links_prepare(Links *links);

/* Both write the angular accelerations and then the power of the drag: the first in O(N), the
 * second in O(N^3). The second returns NOT_FOUND, or the link at which the mass matrix is singular,
 * and then the accelerations are nan. */
WIDE_DECLARE(void, links_by_tensions, (Links * links, const double *state, double *out));
size_t links_by_matrix(Links *links, const double *state, double *out);

/* Fills `sine` and `cosine`. */
void links_aim(Links *links, const double *angles);

/* After links_aim: the lower triangle of weight[max(i, j)] l[i] l[j] cos(theta[i] - theta[j]),
 * which with `carried` for the weights is the mass matrix. It leaves rubbish above the diagonal. */
WIDE_DECLARE(void, links_fill_matrix, (Links * links, const double *weights, double *matrix));

typedef struct {
    double kinetic, potential;
} LinkEnergies;

LinkEnergies links_energies(Links *links, const double *state);
