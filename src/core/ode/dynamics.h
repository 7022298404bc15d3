/* A motion that is smooth between events, as an engine gives it to the core. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/base/error.h"
#include "core/ode/layout.h"

enum { STAGE_LANES = 8 };

typedef struct {
    const double *modes; /* with each switch on its new side */
    size_t guard;        /* the one that fired, or NOT_FOUND */
    bool after_jump;     /* the switches were not crossed: the state has just jumped over them */
    bool endless;        /* transitions have been following each other with no time between */
} Transition;

typedef enum { TRANSITION_SMOOTH, TRANSITION_JUMPED, TRANSITION_FAILED } TransitionResult;

typedef struct {
    Layout layout;
    void *context;
    size_t cost;       /* of one derivative, roughly, in nanoseconds */
    bool is_piecewise; /* transitions may cut its steps */

    /* Where the equations have no answer, at least one number of `out` is not finite. */
    void (*derivative)(void *context, double t, const double *y, double *out);

    /* Fills in the columns that are not in y: the energies, the multipliers and the watches. */
    void (*outputs)(void *context, double t, const double *y, double *columns);

    /* The rest may be NULL. */

    /* The derivatives of STAGE_LANES states at once, from the rows in `stage_inputs`: of t, and
     * then of y. A row holds one number of each state. They last until the next call. */
    const double *(*derivative_stages)(void *context);
    double *stage_inputs;

    /* The exact slopes of the derivative: a row for each of its numbers, and in it a column for
     * each of y before the ledger. False if it has none here. */
    bool (*jacobian)(void *context, double t, const double *y, double *out);

    /* With a `seed` of 0, the derivative away from the motion, where the switches follow their
     * arguments. With any other, the derivative with every operation rounded at random. */
    void (*probe)(void *context, double t, const double *y, uint64_t seed, double *out);

    /* Moves a state back onto its constraints. */
    void (*project)(void *context, double t, double *y);
    bool (*projects)(void *context); /* optional: false in modes where that does nothing */

    /* Sees each state that the motion goes on from, and may note something of it in the modes. */
    void (*accept)(void *context, double t, const double *y);

    /* What ends a step (system/guard.h), and what shortens one (algebra/features.h). */
    const struct GuardSet *guards;
    const struct FeatureSet *features;

    /* Takes new modes once a TRANSITION guard has fired, and changes the state as they demand. */
    TransitionResult (*transition)(void *context, double t, double *y, const Transition *transition,
                                   Error *error);

    /* How far y[index] may be past the edge of an event before that fires, or off one that it
     * rests on. */
    double (*slack)(void *context, double t, size_t index);

    /* Its guards follow its modes, and a start or an edit is followed by a transition. */
    bool is_hybrid;
} Dynamics;

/* As stage_inputs and derivative_stages, for any Dynamics. Only the first `count` states are
 * wanted, though all must be filled. */
static inline size_t dynamics_stage_scratch_size(const Layout *layout)
{
    return (1 + layout->size + layout->derivative_size) * (STAGE_LANES + 1);
}

static inline double *dynamics_stage_inputs(const Dynamics *dynamics, double *scratch)
{
    return dynamics->derivative_stages ? dynamics->stage_inputs : scratch;
}

const double *dynamics_evaluate_stages(const Dynamics *dynamics, size_t count, double *scratch);
