/* A system's equations in the form that a textbook would give them:
 *
 *     mass q'' + inertial = applied + jacobian^T multipliers,    jacobian q'' = bias.
 *
 * The Lagrangian is simplified first, and the rest is derived from that. */
#pragma once

#include "core/algebra/textbook/poly.h"
#include "core/engines/lagrangian/equations.h"
#include "core/sim/sim.h"

#define DERIVATION_JUMP_CAVEAT "Where L jumps, an impulse acts, which these equations leave out."

/* Operations on terms: enough for a second or two of work, and for a pause that is not felt. */
enum { EFFORT_THOROUGH = 12000000, EFFORT_PROMPT = 1000000 };

typedef enum {
    SYMMETRY_TIME,     /* gives the energy */
    SYMMETRY_SHIFT,    /* of one coordinate, which is cyclic; of several; or of all together */
    SYMMETRY_ROTATION, /* in the plane of two coordinates */
} Symmetry;

/* What Noether's theorem says of one symmetry. Only the energy is listed even if it changes. */
typedef struct {
    Symmetry symmetry;
    size_t first, second; /* the coordinates that it moves; NOT_FOUND if fewer, or if all */
    bool families;        /* each stands for all with its stem, as x1 does for x1, x2 and x3 */
    Expr value;
    const Poly *quantity, *rate;
    bool holds;
    bool by_events;        /* it may change at an impact, a reset or a jump */
    const bool *vanishing; /* by setting: it holds only while these are 0. May be NULL */
} Law;

/* What the model calls a part of the equations. */
typedef struct {
    const Atom *atom;
    const char *name;
} OwnName;

typedef struct {
    const Model *model;
    const Equations *engine; /* as the system runs them */
    Equations free;          /* of the simplified L alone; the engine's every Expr holds here too */
    Algebra algebra;
    Arena arena;
    size_t n, m;

    const Poly *lagrangian;
    const Poly **momentum, **inertial, **applied; /* n */
    const Poly **mass;                            /* the entries of free.sparsity */
    const Poly **residual, **bias;                /* m */
    const Poly **jacobian;                        /* m by n */
    const Poly **left, **right;                   /* n: the two sides of each equation of motion */
    const Poly **solved; /* n: each acceleration, or NULL unless they come apart or are short */
    const Poly **solved_multipliers; /* m: likewise */
    bool apart;                      /* each equation has just its own acceleration */

    const Poly **var_rates; /* for each var */
    const Poly **stops;     /* for each `stop when`: positive where it holds */

    Expr *forces; /* n: `applied`, which has the contacts' and the frictions' forces too */
    const Poly **reactions; /* their gaps, slips and limits, and the rules' values */
    size_t reaction_count;
    bool may_jump; /* the Lagrangian; see DERIVATION_JUMP_CAVEAT */

    LIST(OwnName) own_names;

    /* Each is NULL until it is asked for. */
    const struct Hamiltonian *hamiltonian;
    const struct SmallMotions *small_motions;

    LIST(Law) laws; /* the energy first */
    bool energy_is_t_plus_v;
    const bool *at_zero; /* by setting: those that the laws took to be 0 */
} Derivation;

/* The setup must be resolved; it tells which forces are switched off. The system must outlive the
 * result. NULL if the system has no symbolic form, or one too large to write out. */
Derivation *derivation_new(const System *system, const Setup *setup, size_t effort, Error *error);
void derivation_free(Derivation *derivation);

/* Whether the same settings are 0 as when it was made, so that its laws still stand. */
bool derivation_suits(const Derivation *derivation, const Setup *setup);

/* Whether a setting is a parameter, as opposed to a starting value. */
bool derivation_is_parameter(const Derivation *derivation, size_t setting);
