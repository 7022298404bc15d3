/* At a dead centre, as when a crank and its rod fold together, the constraints lose their
 * independence and two branches of the motion cross. The motion along its branch is smooth, but the
 * equations near the crossing magnify any distance from that branch without bound.
 *
 * So there the branch is found on either side, where it is well defined, and what is wanted is
 * interpolated between. Nearness is judged by the pivots of the Schur complement, against the
 * largest that each has been; those are kept among the modes. */
#include "core/engines/lagrangian/program.h"

#include <string.h>

#include "core/linalg/vector.h"

/* A pivot goes as the square of the distance, so this is within about a hundredth of a radian. */
#define NEAR_SHARE 1e-4
#define FAR_SHARE 0.1

/* The nodes, in units of a time in which the motion is sure to get clear. The last two only serve
 * to show that the others have converged. */
static const double NODES[] = {-1, 1, -1.5, 1.5, -2, 2, -2.5, 2.5};
enum { NODE_COUNT = COUNT(NODES), COARSE_NODE_COUNT = NODE_COUNT - 2 };

/* The two interpolations must agree within this share. They do not at a true singularity. */
#define SMOOTH_SHARE 1e-6

/* That time is sought by doubling, from one in which the coordinates change by this share. */
#define FIRST_REACH 1e-6
enum { MOST_DOUBLINGS = 24 };

static double *usual_pivots(const Workspace *work)
{
    return work->instance->modes + work->program->pivot_modes.first;
}

bool dead_centre_is_near(const Workspace *work, bool factored)
{
    for (size_t k = 0; factored && k < work->m; k++)
        if (constrained_pivot(&work->solver, k) < NEAR_SHARE * usual_pivots(work)[k])
            return !work->released;
    return !factored && work->m > 0 && usual_pivots(work)[0] > 0 && !work->released;
}

bool dead_centre_is_far(const Workspace *work)
{
    for (size_t k = 0; k < work->m; k++)
        if (constrained_pivot(&work->solver, k) < FAR_SHARE * usual_pivots(work)[k])
            return false;
    return true;
}

size_t dead_centre_scratch_size(const Layout *layout)
{
    return layout->size + 2 * (layout->size + layout->derivative_size + layout->multipliers.count) +
           layout->derivative_size;
}

/* The state on a straight line from y, some time ahead. */
static void glide(const Workspace *work, const double *y, double ahead, double *out)
{
    const Layout *layout = &work->program->state;
    memcpy(out, y, layout->size * sizeof *y);
    vector_add(work->n, out, ahead, y + layout->v.first);
}

/* Only a constraint that moves needs the time to go with it. */
static double time_at(const Workspace *work, double t, double ahead)
{
    for (size_t k = 0; k < work->m; k++)
        if (work->program->driven[k])
            return t + ahead;
    return t;
}

static double time_to_clear(Workspace *work, double t, const double *y, double *node)
{
    const Layout *layout = &work->program->state;
    double reach =
        FIRST_REACH * vector_largest(work->n, y) / vector_largest(work->n, y + layout->v.first);
    if (!(reach > 0))
        reach = FIRST_REACH / vector_largest(work->n, y + layout->v.first);
    for (int doublings = 0; doublings < MOST_DOUBLINGS && isfinite(reach); doublings++) {
        bool clear = true;
        for (int side = -1; clear && side <= 1; side += 2) {
            glide(work, y, side * reach, node);
            clear = !dead_centre_is_near(work,
                                         solve_factor(work, time_at(work, t, side * reach), node));
        }
        if (clear)
            return reach;
        reach *= 2;
    }
    return NAN;
}

/* Lagrange's weight of a node at 0. */
static double weight_of(size_t node, size_t count)
{
    double weight = node < count;
    for (size_t i = 0; i < count; i++)
        weight *= i == node ? 1 : NODES[i] / (NODES[i] - NODES[node]);
    return weight;
}

/* Gives the state on the branch, its derivative and the multipliers, one after the other; or NULL.
 */
static const double *interpolate(Workspace *work, double t, const double *y)
{
    const Layout *layout = &work->program->state;
    size_t count = layout->size + layout->derivative_size + work->m;
    double *memory = work->branch;
    double *node = carve(&memory, layout->size);
    double *derivative = carve(&memory, layout->derivative_size);
    double *sums[] = {carve(&memory, count), carve(&memory, count)};
    double reach = time_to_clear(work, t, y, node);
    double largest = 0;
    memset(sums[0], 0, 2 * count * sizeof *y);
    for (size_t k = 0; k < NODE_COUNT; k++) {
        double time = time_at(work, t, NODES[k] * reach);
        glide(work, y, NODES[k] * reach, node);
        if (isnan(reach) || !constrain_plainly(work, time, node) || !solve_factor(work, time, node))
            return NULL;
        solve_factored(work, node, derivative);
        largest = fmax(largest, vector_largest(work->n, derivative));
        for (size_t i = 0; i < layout->size; i++)
            node[i] -= y[i];
        for (size_t coarse = 0; coarse < 2; coarse++) {
            double weight = weight_of(k, coarse ? COARSE_NODE_COUNT : NODE_COUNT);
            vector_add(layout->size + layout->derivative_size, sums[coarse], weight, node);
            vector_add(work->m, sums[coarse] + count - work->m, weight, work->multipliers);
        }
    }
    vector_add(count, sums[1], -1, sums[0]);
    vector_add(layout->size, sums[0], 1, y);
    double scale = largest + vector_largest(work->n, y + layout->v.first) / reach;
    return vector_largest(work->n, sums[1] + layout->size) <= SMOOTH_SHARE * scale ? sums[0] : NULL;
}

bool dead_centre_accelerate(Workspace *work, double t, const double *y, double *out)
{
    const Layout *layout = &work->program->state;
    const double *branch = interpolate(work, t, y);
    if (!branch)
        return false;
    memcpy(out, branch + layout->size, layout->derivative_size * sizeof *out);
    /* The multipliers may have a pole there, so they are interpolated only at the very centre. */
    if (solve_factor(work, t, y))
        solve_factored(work, y, work->branch);
    else
        memcpy(work->multipliers, branch + layout->size + layout->derivative_size,
               work->m * sizeof *out);
    return true;
}

bool dead_centre_project(Workspace *work, double t, double *y)
{
    const double *branch = interpolate(work, t, y);
    if (branch)
        memcpy(y, branch, slice_end(work->program->state.v) * sizeof *y);
    return branch != NULL;
}

void dead_centre_learn(Workspace *work, double t, const double *y)
{
    bool factored = solve_factor(work, t, y);
    bool forget = factored && dead_centre_is_near(work, true) && !interpolate(work, t, y) &&
                  solve_factor(work, t, y);
    if (dead_centre_is_near(work, factored) && !forget)
        return;
    for (size_t k = 0; factored && k < work->m; k++)
        usual_pivots(work)[k] =
            fmax(constrained_pivot(&work->solver, k), forget ? 0 : usual_pivots(work)[k]);
}
