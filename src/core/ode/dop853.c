/* Dormand and Prince's explicit pair of order 8 (Hairer, Norsett and Wanner, Solving Ordinary
 * Differential Equations I, II.5 and II.10). It remembers the stages that its dense output needs.
 *
 * Their dense output has only order 7. So the derivative is taken along it at Lobatto's 8 nodes,
 * and integrated, which gains the last order. */
#include "core/base/memory.h"
#include "core/ode/evaluator.h"

#include "core/ode/dop853_kernel.h"

enum { KEPT_STAGES = DOP853_STAGES - DOP853_FIRST_WEIGHED, INNER_NODES = 6 };

static const double LOBATTO_NODES[INNER_NODES + 2] = {0,
                                                      0.064129925745196692,
                                                      0.20414990928342885,
                                                      0.39535039104876057,
                                                      0.60464960895123943,
                                                      0.79585009071657115,
                                                      0.93587007425480331,
                                                      1};

static size_t state_size(const Layout *layout)
{
    return KEPT_STAGES * layout->size;
}

/* The evaluator's, the other stages, and a block of states with their derivatives. */
static size_t scratch_size(const Layout *layout)
{
    return evaluator_size(layout) + (DOP853_DENSE_STAGES - KEPT_STAGES) * layout->size +
           dynamics_stage_scratch_size(layout);
}

/* Returns the scratch that is left. */
static double *set_up(Integrator *integrator, Dop853 *pair)
{
    const Layout *layout = integrator->layout;
    double *kept = integrator->state.method;
    double *scratch = integrator->scratch + evaluator_size(layout);
    pair->evaluator = evaluator_of(integrator);
    for (size_t stage = 0; stage < DOP853_DENSE_STAGES; stage++) {
        bool is_kept = stage >= DOP853_FIRST_WEIGHED && stage < DOP853_STAGES;
        pair->slopes[stage] = rows(carve(is_kept ? &kept : &scratch, layout->size));
    }
    return scratch;
}

static double attempt(Integrator *integrator, double h)
{
    const IntegratorState *state = &integrator->state;
    Dop853 pair;
    double *third = set_up(integrator, &pair);
    dop853_step(&pair, &state->controller->from, &h, rows(state->y[0]), rows(state->derivative[0]),
                rows(state->y[1]), (Row *[]){rows(integrator->error), rows(third)});
    if (!integrator_complete(integrator))
        return NAN;
    if (integrator->dt > 0)
        return 0;
    integrator_find_sizes(integrator, state->y[1]);
    return dop853_error(integrator->tolerance,
                        integrator_error_ratio(integrator, integrator->error, h, DOP853_GAIN),
                        integrator_error_ratio(integrator, third, h, DOP853_GAIN));
}

static Interval derivative_range(const Integrator *integrator, size_t row)
{
    const Layout *layout = integrator->layout;
    const double *slopes = integrator->state.method + layout->v.first + row;
    Interval range = integrator_derivative_range(integrator, row);
    for (size_t stage = 0; stage < KEPT_STAGES; stage++)
        range = interval_with(range, slopes[stage * layout->size]);
    return range;
}

/* The dense output of order 7 at the inner nodes: Hermite's cubic and four more terms, nested in s
 * and 1 - s by turns. The lanes that are left over repeat the last node. */
static void place_nodes(const Dop853 *pair, double h, double start, double end, size_t i,
                        double *values)
{
    double change = end - start;
    double terms[3 + DOP853_DENSE_TERMS] = {
        change, h * *pair->slopes[0][i] - change,
        2 * change - h * (*pair->slopes[0][i] + *pair->slopes[DOP853_STAGES][i])};
    for (size_t term = 0; term < DOP853_DENSE_TERMS; term++)
        terms[3 + term] = h * dop853_weigh(pair, DOP853_DENSE[term], DOP853_DENSE_STAGES, i, 0);
    for (size_t node = 0; node < INNER_NODES; node++) {
        double share = LOBATTO_NODES[1 + node];
        double sum = 0;
        for (size_t term = COUNT(terms); term-- > 0;)
            sum = (sum + terms[term]) * (term % 2 ? 1 - share : share);
        values[node] = start + sum;
    }
    for (size_t lane = INNER_NODES; lane < STAGE_LANES; lane++)
        values[lane] = values[INNER_NODES - 1];
}

static void interpolate(Integrator *integrator, double h)
{
    const Layout *layout = integrator->layout;
    const IntegratorState *state = &integrator->state;
    const double *t = &state->controller->from;
    Dop853 pair;
    double *scratch = set_up(integrator, &pair);
    dop853_keep_slope(&pair, 0, rows(state->y[0]), rows(state->derivative[0]));
    dop853_keep_slope(&pair, DOP853_STAGES, rows(state->y[1]), rows(state->derivative[1]));
#pragma GCC unroll 3
    for (size_t stage = DOP853_STAGES + 1; stage < DOP853_DENSE_STAGES; stage++)
        dop853_stage(&pair, stage, t, &h, rows(state->y[0]));

    double *times = dynamics_stage_inputs(integrator->dynamics, scratch);
    double *states = times + STAGE_LANES;
    for (size_t lane = 0; lane < STAGE_LANES; lane++)
        times[lane] = *t + h * LOBATTO_NODES[lane < INNER_NODES ? 1 + lane : INNER_NODES];
    for (size_t i = 0; i < layout->ledger.first; i++)
        place_nodes(&pair, h, state->y[0][i], state->y[1][i], i, states + i * STAGE_LANES);
    const double *derivatives =
        dynamics_evaluate_stages(integrator->dynamics, INNER_NODES, scratch);

    for (size_t row = 0; row < layout->derivative_size; row++) {
        double samples[MOST_DEGREE] = {state->derivative[0][row]};
        for (size_t node = 0; node < INNER_NODES; node++)
            samples[1 + node] = derivatives[row * STAGE_LANES + node];
        samples[1 + INNER_NODES] = state->derivative[1][row];
        integrator_integrate_row(integrator, row, h, LOBATTO_NODES, samples);
    }
}

const Stepper dop853_stepper = {
    .name = "dop853",
    .tolerance = 1e-14,
    .stiff_phase = 1.5,
    .long_steps = true,
    .degree = COUNT(LOBATTO_NODES) + 1,
    .state_size = state_size,
    .scratch_size = scratch_size,
    .attempt = attempt,
    .excess = dop853_excess,
    .derivative_range = derivative_range,
    .interpolate = interpolate,
};
