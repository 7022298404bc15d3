/* Solves  A q'' = b + J^T multipliers,  J q'' = bias  from the terms of a tape. */
#include "core/engines/lagrangian/program.h"

#include <math.h>
#include <string.h>

size_t solve_factor_inertia(Workspace *work)
{
    work->solver.jacobian = work->terms + work->program->layout.jacobian;
    work->solver.own_band = work->program->equations.sparsity.band;
    sparsity_expand(&work->program->equations.sparsity, work->terms, false, work->solver.inertia);
    return constrained_factor_inertia(&work->solver);
}

size_t solve_factor_schur(Workspace *work, size_t count, bool holonomic_only)
{
    const Constraint *constraints = work->program->equations.model->constraints.items;
    for (size_t k = 0; k < work->m; k++)
        work->solver.taken[k] = k < count && !(holonomic_only && constraints[k].rolling);
    return constrained_factor_rows(&work->solver);
}

bool solve_factor(Workspace *work, double t, const double *y)
{
    work->terms = workspace_run(work, TAPE_TERMS, t, y);
    return solve_factor_inertia(work) == NOT_FOUND &&
           solve_factor_schur(work, work->m, false) == NOT_FOUND;
}

void solve_factored(Workspace *work, const double *y, double *out)
{
    const Layout *state = &work->program->state;
    const TermLayout *layout = &work->program->layout;
    /* b, and the accounts */
    memcpy(out, work->terms + layout->force, state->derivative_size * sizeof *out);
    constrained_solve(&work->solver, out, work->terms + layout->bias);

    /* J q' is 0 unless the constraint itself moves; summing its rounding would only add noise. */
    for (size_t k = 0; k < work->m; k++) {
        work->multipliers[k] = work->solver.residual[k];
        if (work->program->driven[k])
            out[layout_account_row(state, ACCOUNT_DRIVING)] +=
                work->multipliers[k] * constrained_along(&work->solver, k, y + state->v.first);
    }
}

bool solve_free_motion(Workspace *work, double t, const double *y, double *out)
{
    const TermLayout *layout = &work->program->layout;
    work->terms = workspace_run(work, TAPE_TERMS, t, y);
    if (solve_factor_inertia(work) != NOT_FOUND)
        return false;
    memcpy(out, work->terms + layout->force, work->program->state.derivative_size * sizeof *out);
    constrained_solve_free(&work->solver, out, work->terms + layout->bias);
    return true;
}

double solve_own_mass(const Workspace *work, size_t coordinate)
{
    return work->terms[sparsity_diagonal(&work->program->equations.sparsity, coordinate)];
}

void solve_accelerations(void *context, double t, const double *y, double *out)
{
    Workspace *work = context;
    bool factored = solve_factor(work, t, y);
    if (dead_centre_is_near(work, factored)) {
        if (dead_centre_accelerate(work, t, y, out))
            return;
        factored = solve_factor(work, t, y);
    }
    if (factored) {
        solve_factored(work, y, out);
        return;
    }
    for (size_t i = 0; i < work->program->state.derivative_size; i++)
        out[i] = NAN;
    for (size_t k = 0; k < work->m; k++)
        work->multipliers[k] = NAN;
}
