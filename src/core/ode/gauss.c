/* Gauss-Legendre collocation with 8 stages, of order 16.
 *
 * Within the step its own polynomial has only order 8. So the dense output solves the same step
 * with 16 stages, starting from that polynomial, when it is first asked for. */
#include <string.h>

#include "core/base/memory.h"
#include "core/linalg/vector.h"
#include "core/ode/stepper.h"

enum { S = STAGE_LANES };

_Static_assert(MOST_STAGES + 2 <= MOST_DEGREE, "a coordinate is its stages, integrated twice");

/* The constant of estimate_error, fitted so that the double pendulum errs by less than asked. */
#define ERROR_SHARE 0.03

#define GAIN ((RoundingGain){0.1, 1})

/* A derivative is taken to vary by at least this share, so that rounding in it is no jump. */
#define LEAST_VARIATION 0.01

/* The latest attempt whose stages settled. */
typedef struct {
    double *from, *length; /* the length is 0 if there is none */
    double *carry[2];      /* at its start and its end */
    double *stages;
} Solved;

static Solved solved_of(const Integrator *integrator)
{
    double *memory = integrator->state.method;
    Solved solved = {.from = memory, .length = memory + 1};
    memory += 2;
    for (size_t end = 0; end < 2; end++)
        solved.carry[end] = carve(&memory, integrator->layout->size);
    solved.stages = memory;
    return solved;
}

static size_t state_size(const Layout *layout)
{
    return 2 + 2 * layout->size + collocation_block_size(layout);
}

static size_t scratch_size(const Layout *layout)
{
    return MOST_BLOCKS * collocation_block_size(layout) + dynamics_stage_scratch_size(layout);
}

static void restart(Integrator *integrator)
{
    memset(integrator->state.method, 0, state_size(integrator->layout) * sizeof(double));
}

static const GaussRule *rule_of(Integrator *integrator, size_t blocks)
{
    GaussRule *rule = &integrator->gauss_rules[blocks - 1];
    if (rule->blocks == 0)
        gauss_rule_init(rule, blocks);
    return rule;
}

static Collocation pose(Integrator *integrator, size_t blocks, double h, const double *carry)
{
    const IntegratorState *state = &integrator->state;
    euler_step(integrator->layout, h, state->y[0], state->derivative[0], integrator->error);
    integrator_find_sizes(integrator, integrator->error);
    return (Collocation){.rule = rule_of(integrator, blocks),
                         .dynamics = integrator->dynamics,
                         .t = state->controller->from,
                         .h = h,
                         .y = state->y[0],
                         .carry = carry,
                         .size = integrator->size,
                         .tolerance = integrator->tolerance,
                         .stages = integrator->scratch,
                         .scratch = integrator->scratch +
                                    MOST_BLOCKS * collocation_block_size(integrator->layout)};
}

/* Extends the polynomials of the last attempt, be it of this step or of the one before. */
static void guess_stages(Integrator *integrator, const Collocation *step, Solved solved)
{
    const Layout *layout = integrator->layout;
    size_t stride = collocation_block_size(layout);
    if (*solved.length == 0) {
        for (size_t i = 0; i < stride; i++)
            step->stages[i] = integrator->state.derivative[0][i / S];
        return;
    }
    for (size_t block = 0; block < step->rule->blocks; block++)
        WIDEST_PICK(collocation_guess, integrator->stepping.isa)
    (rule_of(integrator, 1), layout->derivative_size, solved.stages, *solved.from < step->t,
     step->h / *solved.length, step->rule->node + block * S, step->stages + block * stride);
}

static inline double weigh(const double *weights, const double *stages)
{
    double sums[2] = {0, 0};
#pragma GCC unroll 8
    for (int k = 0; k < S; k++)
        sums[k % 2] += weights[k] * stages[k];
    return sums[0] + sums[1];
}

/* Knuth's two-sum. */
static void add_compensated(const Collocation *step, size_t i, double change, double *y,
                            double *carry)
{
    double addend = change + step->carry[i];
    double sum = step->y[i] + addend;
    double taken = sum - step->y[i];
    carry[i] = (step->y[i] - (sum - taken)) + (addend - taken);
    y[i] = sum;
}

static void find_end(const Collocation *step, double *y, double *carry)
{
    const Layout *layout = &step->dynamics->layout;
    size_t n = layout->q.count;
    double h = step->h;
    for (size_t i = 0; i < layout->derivative_size; i++) {
        const double *stages = step->stages + i * S;
        add_compensated(step, n + i, h * weigh(step->rule->weight, stages), y, carry);
        if (i >= n)
            continue;
        double gain = step->carry[n + i] + h * weigh(step->rule->weight_twice, stages);
        add_compensated(step, i, h * (step->y[n + i] + gain), y, carry);
    }
}

/* From the defect: how far the stages' polynomial misses the true derivative at the two ends. If
 * the defect is a share r of the derivative's variation, the error goes as r^2 of it, since the
 * order is twice the number of stages. At a sudden force r is near 1. */
static void estimate_error(Integrator *integrator, const Collocation *step)
{
    size_t n = integrator->layout->q.count;
    const double *first = integrator->state.derivative[0];
    const double *last = integrator->state.derivative[1];
    double *error = integrator->error;
    for (size_t i = 0; i < integrator->layout->derivative_size; i++) {
        const double *stages = step->stages + i * S;
        double defect = fabs(first[i] - weigh(step->rule->at_start, stages)) +
                        fabs(last[i] - weigh(step->rule->at_end, stages));
        double variation = fabs(first[i] - stages[S / 2]) + fabs(last[i] - stages[S / 2]) + defect;
        variation += LEAST_VARIATION * fabs(last[i]);
        error[n + i] = defect > 0 ? ERROR_SHARE * step->h * defect * (defect / variation) : 0;
        if (i < n)
            error[i] = step->h * error[n + i];
    }
}

static double attempt(Integrator *integrator, double h)
{
    const Layout *layout = integrator->layout;
    const IntegratorState *state = &integrator->state;
    Solved solved = solved_of(integrator);
    bool moved_on = *solved.from < state->controller->from;
    Collocation step = pose(integrator, 1, h, solved.carry[moved_on]);
    guess_stages(integrator, &step, solved);
    if (!WIDEST_PICK(collocation_solve, integrator->stepping.isa)(&step)) {
        find_end(&step, state->y[1], integrator->error);
        return vector_is_finite(layout->size, state->y[1]) ? UNSETTLED_RATIO : NAN;
    }
    if (moved_on)
        step.carry = memcpy(solved.carry[0], solved.carry[1], layout->size * sizeof(double));
    find_end(&step, state->y[1], solved.carry[1]);
    memcpy(solved.stages, step.stages, collocation_block_size(layout) * sizeof(double));
    *solved.from = step.t;
    *solved.length = h;
    if (!integrator_complete(integrator))
        return NAN;
    if (integrator->dt > 0)
        return 0;
    estimate_error(integrator, &step);
    integrator_find_sizes(integrator, state->y[1]);
    return integrator_error_ratio(integrator, integrator->error, h, GAIN);
}

/* The error goes as h^17. */
static double excess(double error_ratio)
{
    return sqrt(sqrt(sqrt(sqrt(error_ratio))));
}

static Interval derivative_range(const Integrator *integrator, size_t row)
{
    const double *stages = solved_of(integrator).stages + row * S;
    Interval range = integrator_derivative_range(integrator, row);
    for (size_t k = 0; k < S; k++)
        range = interval_with(range, stages[k]);
    return range;
}

static void interpolate(Integrator *integrator, double h)
{
    const Layout *layout = integrator->layout;
    const IntegratorState *state = &integrator->state;
    Solved solved = solved_of(integrator);
    Collocation step = pose(integrator, MOST_BLOCKS, h, solved.carry[0]);
    guess_stages(integrator, &step, solved);
    if (!WIDEST_PICK(collocation_solve, integrator->stepping.isa)(&step))
        guess_stages(integrator, &step, solved);

    double nodes[MOST_STAGES + 1] = {0};
    memcpy(nodes + 1, step.rule->node, sizeof step.rule->node);
    for (size_t i = 0; i < layout->derivative_size; i++) {
        double terms[MOST_DEGREE] = {state->derivative[0][i]};
        for (size_t block = 0; block < MOST_BLOCKS; block++)
            memcpy(terms + 1 + block * S,
                   step.stages + block * collocation_block_size(layout) + i * S, S * sizeof *terms);
        integrator_integrate_row(integrator, i, h, nodes, terms);
    }
}

const Stepper gauss_stepper = {
    .name = "gauss",
    .tolerance = 1e-15,
    .stiff_phase = 2,
    .long_steps = true,
    .degree = MOST_DEGREE,
    .state_size = state_size,
    .scratch_size = scratch_size,
    .attempt = attempt,
    .excess = excess,
    .derivative_range = derivative_range,
    .interpolate = interpolate,
    .restart = restart,
};
