/* The Dynamics of a model with constraints whose solution is unrolled (unroll.h).
 *
 * The tapes know nothing of dead centres. They serve while each constraint's pivot stays within
 * limits that were set where the constraints were clearly independent. Beyond those they give nan,
 * and the dense solver answers, learns what it needs, and may widen the limits. */
#include "core/engines/lagrangian/program.h"

#include <string.h>

#include "core/linalg/cholesky.h"
#include "core/linalg/vector.h"
#include "core/ode/projection.h"

/* As factors of a pivot. They keep the tapes well away from where dead_centre.c takes over. */
#define FLOOR_SHARE 0.01
#define CEILING_SHARE 4

/* The outputs of the motion's tape, or NULL if it has no answer. */
static const double *run_motion(Workspace *work, double t, const double *y)
{
    const double *outputs = workspace_run(work, work->motion, t, y);
    return vector_is_finite(work->program->state.derivative_size, outputs) ? outputs : NULL;
}

void unrolled_accelerations(void *context, double t, const double *y, double *out)
{
    Workspace *work = context;
    size_t count = work->program->state.derivative_size;
    const double *outputs = run_motion(work, t, y);
    if (!outputs) {
        solve_accelerations(work, t, y, out);
        return;
    }
    memcpy(out, outputs, count * sizeof *out);
    memcpy(work->multipliers, outputs + count, work->m * sizeof *out);
}

void unrolled_project(void *context, double t, double *y)
{
    Workspace *work = context;
    size_t n = work->n;
    for (int round = 0; round < PROJECTION_ROUNDS; round++) {
        const double *change = workspace_run(work, TAPE_PROJECTION, t, y);
        if (!vector_is_finite(2 * n, change))
            break;
        bool converged = vector_largest(n, change) <= PROJECTION_CONVERGED * vector_largest(n, y);
        vector_add(2 * n, y, 1, change);
        if (converged)
            return;
    }
    constrain_after_step(work, t, y);
}

static void widen_limits(Workspace *work, double t, const double *y)
{
    const Program *program = work->program;
    double *limits = work->instance->modes + program->pivot_limits.first;
    double kept[PIVOT_LIMITS * MODEL_CONSTRAINT_LIMIT];
    size_t bytes = program->pivot_limits.count * sizeof *limits;
    memcpy(kept, limits, bytes);
    for (size_t i = 0; i < program->pivot_limits.count; i++)
        limits[i] = i % PIVOT_LIMITS == PIVOT_FLOOR ? 0 : INFINITY;
    const double *outputs = run_motion(work, t, y);
    memcpy(limits, kept, bytes);
    for (size_t k = 0; outputs && k < work->m; k++) {
        double *own = limits + k * PIVOT_LIMITS;
        double pivot = outputs[program->state.derivative_size + work->m + k];
        double least = pivot * (FLOOR_SHARE / CHOLESKY_LEAST_PIVOT);
        own[PIVOT_FLOOR] = own[PIVOT_FLOOR] > 0 ? fmin(own[PIVOT_FLOOR], least) : least;
        own[PIVOT_CEILING] = fmax(own[PIVOT_CEILING], CEILING_SHARE * pivot);
    }
}

void unrolled_accept(void *context, double t, const double *y)
{
    Workspace *work = context;
    if (run_motion(work, t, y))
        return;
    dead_centre_learn(work, t, y);
    if (solve_factor(work, t, y) && dead_centre_is_far(work))
        widen_limits(work, t, y);
}
