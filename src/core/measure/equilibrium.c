/* Newton's method finds the equilibrium next to the start, whether or not it is stable. Where that
 * runs away, as it does on the far slope of a well, or climbs a hill that the start would roll off,
 * the search starts again and goes downhill. */
#include <complex.h>
#include <string.h>

#include "core/linalg/eigen.h"
#include "core/linalg/vector.h"
#include "core/measure/reduction.h"

enum { STEP_LIMIT = 120, HALVING_LIMIT = 30 };
static const double LONGEST_TURN = 0.5; /* in radians, for one step */
static const double CLOSE_ANGLE = 0.3;  /* in radians, from an unstable equilibrium */
static const double FLAT = 1e-13;       /* an eigenvalue's share of the largest */

/* A step of less than this share of the position can have leapt nothing. */
static const double TINY_STEP = 1e-6;

typedef struct {
    Reduction *reduction;
    bool downhill;
    double *start, *nearest, *from, *step, *u, *old_values;
    Complex *matrix, *vector;
    double reach; /* the length of the first step */
    bool unheld;  /* a force acts where there is no stiffness to meet it */
} Search;

static bool is_angle(const Column *coordinate)
{
    return coordinate->wraps || strcmp(coordinate->unit.name, "deg") == 0;
}

static void solve_circulatory(Search *search, double stiffest)
{
    const Reduction *reduction = search->reduction;
    size_t r = reduction->r;
    for (size_t i = 0; i < r * r; i++)
        search->matrix[i] = reduction->stiffness[i];
    for (size_t i = 0; i < r; i++)
        search->vector[i] = reduction->force[i];
    solve_general(r, search->matrix, search->vector, 1e-8 * stiffest);
    for (size_t i = 0; i < r; i++)
        search->u[i] = creal(search->vector[i]);
}

/* Solves K u = force one eigenvector at a time, so that a free direction is left alone. */
static void choose_step(Search *search)
{
    const Reduction *reduction = search->reduction;
    size_t r = reduction->r;
    double stiffest = vector_largest(r, reduction->values);
    double noise = 1e-11 * (stiffest * reduction_length(reduction, reduction->position) +
                            vector_length(r, reduction->force));
    search->unheld = false;
    memset(search->u, 0, r * sizeof *search->u);
    for (size_t k = 0; k < r; k++) {
        double value = reduction->values[k];
        double force = vector_dot(r, reduction->vectors + k * r, reduction->force);
        bool flat = fabs(value) <= FLAT * stiffest;
        if (flat && fabs(force) <= noise)
            continue;
        search->unheld |= flat;
        value = flat ? (stiffest > 0 ? stiffest : 1) : search->downhill ? fabs(value) : value;
        vector_add(r, search->u, force / value, reduction->vectors + k * r);
    }
    if (!search->downhill && reduction_is_circulatory(reduction)) {
        solve_circulatory(search, vector_largest(r * r, reduction->stiffness));
        search->unheld = false;
    }
    reduction_expand(reduction, search->u, search->step);

    double turn = 0;
    for (size_t i = 0; i < reduction->n; i++)
        turn =
            is_angle(reduction_coordinate(reduction, i)) ? fmax(turn, fabs(search->step[i])) : turn;
    if (turn > LONGEST_TURN)
        vector_scale(reduction->n, search->step, LONGEST_TURN / turn);

    /* A long step downhill could leap the well, and the pole at 0 behind it. */
    double longest = (reduction_length(reduction, reduction->position) + search->reach / 100) / 4;
    double length = reduction_length(reduction, search->step);
    if (search->downhill && length > longest)
        vector_scale(reduction->n, search->step, longest / length);
}

static double stiffness_along(const Reduction *reduction, const double *step)
{
    double sum = 0;
    for (size_t i = 0; i < reduction->n; i++)
        sum +=
            step[i] * vector_dot(reduction->n, reduction->full.stiffness + i * reduction->n, step);
    return sum;
}

/* Halves the step until it stays in the equations' domain, does not badly overshoot, and ends where
 * the force and the stiffness are still much as they were foreseen: a trust region. A longer one
 * could land in some far well. */
static bool take_step(Search *search)
{
    Reduction *reduction = search->reduction;
    size_t n = reduction->n;
    double old_force = vector_length(reduction->r, reduction->force);
    double old_push = vector_dot(n, reduction->full.force, search->step);
    double old_stiffness = stiffness_along(reduction, search->step);
    double length = reduction_length(reduction, search->step);
    double tiny = TINY_STEP * reduction_length(reduction, reduction->position);
    memcpy(search->from, reduction->position, n * sizeof *search->from);
    memcpy(search->old_values, reduction->values, reduction->r * sizeof *search->from);
    for (int halvings = 0; halvings < HALVING_LIMIT; halvings++) {
        memcpy(reduction->position, search->from, n * sizeof *search->from);
        vector_add(n, reduction->position, ldexp(1, -halvings), search->step);
        Error error;
        if (!reduction_update(reduction, &error)) {
            memset(reduction->multipliers, 0, reduction->m * sizeof *reduction->multipliers);
            continue;
        }
        double share = ldexp(1, -halvings);
        double push = vector_dot(n, reduction->full.force, search->step);
        double surprise =
            fabs(push - (old_push - share * old_stiffness)) +
            share * fabs(stiffness_along(reduction, search->step) - old_stiffness) / 2;
        if (surprise > old_force * length && share * length > tiny && halvings < HALVING_LIMIT / 2)
            continue;
        if (search->downhill ? push >= -old_push / 2
                             : vector_length(reduction->r, reduction->force) <= 2 * old_force)
            return true;
    }
    return false;
}

static bool stiffness_is_unchanged(const Search *search)
{
    const Reduction *reduction = search->reduction;
    double noise = FLAT * vector_largest(reduction->r, reduction->values);
    for (size_t k = 0; k < reduction->r; k++)
        if (fabs(reduction->values[k] - search->old_values[k]) >
            1e-8 * fabs(reduction->values[k]) + noise)
            return false;
    return true;
}

/* Steps also shrink on the way into a pole, or to where the mass vanishes. */
static bool stiffness_is_growing(const Search *search)
{
    size_t r = search->reduction->r;
    return vector_largest(r, search->reduction->values) >
           1.1 * vector_largest(r, search->old_values);
}

static bool converge(Search *search)
{
    Reduction *reduction = search->reduction;
    double previous = INFINITY;
    for (int steps = 0; steps < STEP_LIMIT; steps++) {
        choose_step(search);
        double length = reduction_length(reduction, search->step);
        search->reach = steps == 0 ? length : search->reach;
        double size = search->reach + reduction_length(reduction, reduction->position);
        /* Where the forces are linear and yet the steps do not shrink, they are rounding. */
        bool is_tiny =
            length <= TINY_STEP * size || vector_largest(reduction->n, search->step) < 1e-14;
        bool stalled = is_tiny && length > previous / 2 && stiffness_is_unchanged(search);
        if (!search->unheld && (length <= 1e-13 * size || stalled))
            return steps == 0 || !stiffness_is_growing(search) || length == 0;
        previous = length;
        if (!take_step(search))
            return false;
    }
    return false;
}

/* The coordinate with the largest share of a force. */
static const Column *most_pushed(const Reduction *reduction, const double *force)
{
    size_t best = 0;
    for (size_t i = 1; i < reduction->n; i++)
        if (force[i] * force[i] * reduction->weights[i] >
            force[best] * force[best] * reduction->weights[best])
            best = i;
    return reduction_coordinate(reduction, best);
}

static bool is_in_a_well(const Reduction *reduction)
{
    return reduction->values[0] >= -FLAT * vector_largest(reduction->r, reduction->values);
}

/* Whether the start is close to the unstable equilibrium that has been found. A length has no
 * natural scale, so there the stiffness must differ no more than a pendulum's at CLOSE_ANGLE. */
static bool started_close(Search *search, double softest_at_start)
{
    const Reduction *reduction = search->reduction;
    double *fall = search->step;
    reduction_expand(reduction, reduction->vectors, fall);
    for (size_t i = 0; i < reduction->n; i++)
        fall[i] /= reduction->weights[i];
    if (!is_angle(most_pushed(reduction, fall)))
        return fabs(softest_at_start / reduction->values[0] - 1) <= 1 - cos(CLOSE_ANGLE);
    for (size_t i = 0; i < reduction->n; i++)
        if (is_angle(reduction_coordinate(reduction, i)) &&
            fabs(reduction->position[i] - search->start[i]) > CLOSE_ANGLE)
            return false;
    return true;
}

static bool go_to(Reduction *reduction, const double *position, Error *error)
{
    memcpy(reduction->position, position, reduction->n * sizeof *position);
    memset(reduction->multipliers, 0, reduction->m * sizeof *reduction->multipliers);
    return reduction_update(reduction, error);
}

static bool equip(Search *search)
{
    size_t n = search->reduction->n;
    Arena *arena = &search->reduction->arena;
    search->start = arena_alloc(arena, 6 * n * sizeof *search->start);
    search->matrix = arena_alloc(arena, (n * n + n) * sizeof *search->matrix);
    if (!search->start || !search->matrix)
        return false;
    search->from = search->start + n;
    search->step = search->start + 2 * n;
    search->u = search->start + 3 * n;
    search->old_values = search->start + 4 * n;
    search->nearest = search->start + 5 * n;
    search->vector = search->matrix + n * n;
    return true;
}

bool reduction_find_equilibrium(Reduction *reduction, double *stiffness, Error *error)
{
    Search search = {.reduction = reduction};
    if (!equip(&search))
        return error_no_memory(error);
    size_t bytes = reduction->n * sizeof *search.start;
    memcpy(search.start, reduction->position, bytes);
    if (!go_to(reduction, search.start, error))
        return error_prepend(error, "cannot look for an equilibrium from the start: ");
    const char *pushed = most_pushed(reduction, reduction->full.force)->name;
    double softest = reduction->values[0];
    bool started_in_a_well = is_in_a_well(reduction);
    *stiffness = vector_largest(reduction->r, reduction->values);

    bool found = converge(&search);
    /* Under a force that has no potential there is no downhill. */
    if (found && (reduction_is_circulatory(reduction) ||
                  (is_in_a_well(reduction) ? started_in_a_well : started_close(&search, softest))))
        return true;
    memcpy(search.nearest, reduction->position, bytes);
    search.downhill = true;
    if (go_to(reduction, search.start, error) && converge(&search))
        return true;
    if (found)
        return go_to(reduction, search.nearest, error);
    return error_set(error,
                     "there is no equilibrium near the start: the force on %s is never "
                     "balanced",
                     pushed);
}
