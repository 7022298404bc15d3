/* Radau IIA collocation with 7 stages, of order 13, for stiff motion (Hairer and Wanner, Solving
 * Ordinary Differential Equations II, IV.5 and IV.8). The unknowns are Z, the stages less the
 * start.
 *
 * The error that is held to the tolerance is that of the collocation polynomial, which has only
 * order 7 and is the dense output. The step's end is better still. */
#include <string.h>

#include "core/base/memory.h"
#include "core/linalg/vector.h"
#include "core/ode/radau_newton.h"
#include "core/ode/stepper.h"

enum { S = RADAU_STAGES, MOST_ROUNDS = 30, MOST_SETBACKS = 3 };

/* The iteration has settled when what is left of its error is this share of what is allowed. */
#define SETTLED_SHARE 1e-3

/* The last polynomial gives a first guess up to this many of its own lengths. */
#define FARTHEST_GUESS 3

/* After it has failed to settle, steps are kept so many times shorter than that, as if by their
 * error; and with each step they may be longer by the second factor. */
#define CAUTION 2
#define RECOVERY 1.05

#define NOISE_GAIN 10

/* The latest attempt whose stages settled. */
typedef struct {
    double from, length; /* the length is 0 if there is none */
    double unsettled;    /* a length at which they are not expected to settle */
    double stages[];
} Solved;

typedef struct {
    Integrator *integrator;
    const Layout *layout;
    double h;
    RoundingGain gain;
    double *stages, *defects, *changes; /* a state for each stage */
    double *y, *derivative, *rounding;
    RadauNewton newton;
} Step;

static size_t state_size(const Layout *layout)
{
    return layout_suits_radau(layout) ? sizeof(Solved) / sizeof(double) + S * layout->size : 0;
}

static size_t scratch_size(const Layout *layout)
{
    return layout_suits_radau(layout) ? (3 * S + 3) * layout->size + radau_newton_size(layout) : 0;
}

static Solved *solved_of(const Integrator *integrator)
{
    return (Solved *)integrator->state.method;
}

static void restart(Integrator *integrator)
{
    *solved_of(integrator) = (Solved){.unsettled = INFINITY};
}

static Step pose(Integrator *integrator, double h)
{
    const Layout *layout = integrator->layout;
    double *memory = integrator->scratch;
    Step step = {.integrator = integrator, .layout = layout, .h = h};
    step.stages = carve(&memory, S * layout->size);
    step.defects = carve(&memory, S * layout->size);
    step.changes = carve(&memory, S * layout->size);
    step.y = carve(&memory, layout->size);
    step.derivative = carve(&memory, layout->size);
    step.rounding = carve(&memory, layout->size);
    step.newton = radau_newton_in(layout, h, memory);
    return step;
}

static double weigh(const Layout *layout, const double *weights, const double *stages, size_t i)
{
    double sum = 0;
    for (size_t stage = 0; stage < S; stage++)
        sum += weights[stage] * stages[stage * layout->size + i];
    return sum;
}

static void fit(const Layout *layout, const double *stages, size_t i, double *terms)
{
    terms[0] = 0;
    for (size_t stage = 0; stage < S; stage++)
        terms[1 + stage] = stages[stage * layout->size + i];
    polynomial_fit(S, RADAU_NODES, terms);
}

/* Extends the polynomials of the last attempt, be it of this step or of the one before. */
static void guess_stages(const Step *step)
{
    const Layout *layout = step->layout;
    const Solved *solved = solved_of(step->integrator);
    memset(step->stages, 0, S * layout->size * sizeof(double));
    if (!(step->h < FARTHEST_GUESS * solved->length))
        return;
    double offset = solved->from < step->integrator->state.controller->from;
    for (size_t i = 0; i < layout->size; i++) {
        double terms[1 + S];
        Interpolant last = {S, terms};
        fit(layout, solved->stages, i, terms);
        terms[0] = -interpolant_value(&last, 0, offset);
        for (size_t stage = 0; stage < S; stage++)
            step->stages[stage * layout->size + i] = interpolant_value(
                &last, 0, offset + RADAU_NODES[1 + stage] * step->h / solved->length);
    }
}

/* How far the derivative at a state is from the polynomial's slope at one of RADAU_POINTS. */
static void find_defect(const Step *step, size_t point, const double *y, const double *derivative,
                        double *defect)
{
    for (size_t i = 0; i < step->layout->size; i++)
        defect[i] = scaled_slope(step->layout, 1, y, derivative, i) -
                    weigh(step->layout, RADAU_SLOPES[point], step->stages, i) / step->h;
}

static void evaluate_defect(const Step *step, size_t point, double share, const double *change,
                            double *defect)
{
    const Dynamics *dynamics = step->integrator->dynamics;
    const IntegratorState *state = &step->integrator->state;
    for (size_t i = 0; i < step->layout->size; i++)
        step->y[i] = state->y[0][i] + change[i];
    dynamics->derivative(dynamics->context, state->controller->from + share * step->h, step->y,
                         step->derivative);
    find_defect(step, point, step->y, step->derivative, defect);
}

/* Of integrator->error, which is not negative, less what rounding accounts for. */
static double error_ratio_of(const Step *step)
{
    double *error = step->integrator->error;
    for (size_t i = 0; i < step->layout->size; i++)
        error[i] = error[i] < step->rounding[i] ? 0 : error[i] - step->rounding[i];
    return integrator_error_ratio(step->integrator, error, step->h, step->gain);
}

/* Returns the largest change over what is allowed, or nan. Leaves the end in y[1]. */
static double iterate(const Step *step)
{
    Integrator *integrator = step->integrator;
    const IntegratorState *state = &integrator->state;
    size_t size = step->layout->size;
    for (size_t stage = 0; stage < S; stage++)
        evaluate_defect(step, stage, RADAU_NODES[1 + stage], step->stages + stage * size,
                        step->defects + stage * size);
    if (!vector_is_finite(S * size, step->defects))
        return NAN;
    radau_newton_solve(&step->newton, step->defects, step->changes);
    vector_add(S * size, step->stages, 1, step->changes);
    for (size_t i = 0; i < size; i++) {
        state->y[1][i] = state->y[0][i] + step->stages[(S - 1) * size + i];
        integrator->error[i] = 0;
        for (size_t stage = 0; stage < S && i < step->layout->ledger.first; stage++)
            integrator->error[i] += fabs(step->changes[stage * size + i]) / S;
    }
    integrator_find_sizes(integrator, state->y[1]);
    return integrator_error_ratio(integrator, integrator->error, step->h, step->gain);
}

/* Whether the latest change is no more than rounding. A fixed step must make do with more. */
static bool is_rounding(const Step *step)
{
    const Integrator *integrator = step->integrator;
    return error_ratio_of(step) <=
           (integrator->dt > 0 ? LARGEST_ROUNDING / integrator->tolerance : 1);
}

/* Returns 0 if the stages settle, and else what `attempt` does. */
static double settle(const Step *step)
{
    double least = INFINITY;
    for (int round = 0, setbacks = 0; round < MOST_ROUNDS && setbacks < MOST_SETBACKS; round++) {
        double change = iterate(step);
        if (isnan(change))
            return NAN;
        /* The first two changes are mostly the guess's error, and say little of the rate. */
        double rate = round < 2 ? 0.5 : change / least;
        if (rate < 1 ? change * rate <= SETTLED_SHARE * (1 - rate) : is_rounding(step))
            return 0;
        setbacks = rate < 1 ? 0 : setbacks + 1;
        least = round < 2 ? change : fmin(least, change);
    }
    return UNSETTLED_RATIO;
}

/* From the defects at the start, which sees a sudden force, and between the nodes, which sees how
 * well the polynomial follows a motion that the stiff forces dictate. */
static double estimate_error(const Step *step)
{
    Integrator *integrator = step->integrator;
    const Layout *layout = step->layout;
    double *error = integrator->error;
    double *between = step->defects;
    for (size_t i = 0; i < layout->size; i++)
        step->changes[i] = weigh(layout, RADAU_PROBE_VALUE, step->stages, i);
    evaluate_defect(step, RADAU_AT_PROBE, RADAU_PROBE, step->changes, between);
    find_defect(step, RADAU_AT_START, integrator->state.y[0], integrator->state.derivative[0],
                error);
    radau_newton_filter(&step->newton, between);
    radau_newton_filter(&step->newton, error);
    for (size_t i = 0; i < layout->size; i++)
        error[i] = fabs(error[i]) + fabs(between[i]);
    return error_ratio_of(step);
}

/* Noise in an acceleration acts only for as long as the quickest force takes to answer it. */
static RoundingGain gain_of(const Step *step)
{
    const Layout *layout = step->layout;
    double quickest = 0;
    for (size_t i = 0; i < layout->q.count; i++) {
        const double *row = step->newton.jacobian + i * layout->ledger.first;
        quickest = fmax(quickest, sqrt(fabs(row[i])) + fabs(row[layout->v.first + i]));
    }
    return (RoundingGain){1, NOISE_GAIN / (1 + step->h * quickest)};
}

static double attempt(Integrator *integrator, double h)
{
    const IntegratorState *state = &integrator->state;
    Step step = pose(integrator, h);
    integrator_find_sizes(integrator, state->y[0]);
    radau_newton_find_jacobian(&step.newton, integrator);
    if (!radau_newton_factor(&step.newton))
        return UNSETTLED_RATIO;
    step.gain = gain_of(&step);
    radau_newton_find_rounding(&step.newton, integrator, step.rounding);
    guess_stages(&step);
    Solved *solved = solved_of(integrator);
    double failure = settle(&step);
    if (failure != 0 && h < FARTHEST_GUESS * solved->length) {
        solved->length = 0; /* the guess may have been at fault */
        guess_stages(&step);
        failure = settle(&step);
    }
    solved->unsettled = failure != 0 ? h : solved->unsettled * RECOVERY;
    if (failure != 0)
        return failure;
    solved->from = state->controller->from;
    solved->length = h;
    memcpy(solved->stages, step.stages, S * step.layout->size * sizeof(double));
    if (!integrator_complete(integrator))
        return NAN;
    if (integrator->dt > 0)
        return 0;
    double error = estimate_error(&step);
    double caution = fmin(1, pow(CAUTION * h / solved->unsettled, S + 1));
    return error < caution ? caution : error;
}

/* The error goes as h^8. */
static double excess(double error_ratio)
{
    return sqrt(sqrt(sqrt(error_ratio)));
}

/* From the polynomial alone: a stiff derivative is mostly the rounding of its state. */
static Interval derivative_range(const Integrator *integrator, size_t row)
{
    const Layout *layout = integrator->layout;
    const Solved *solved = solved_of(integrator);
    if (solved->length == 0)
        return integrator_derivative_range(integrator, row);
    Interval range = {INFINITY, -INFINITY};
    for (size_t point = 0; point <= RADAU_AT_START; point++)
        range = interval_with(
            range, weigh(layout, RADAU_SLOPES[point], solved->stages, layout->v.first + row) /
                       solved->length);
    return range;
}

static void interpolate(Integrator *integrator, double h)
{
    (void)h;
    Interpolant *interpolant = &integrator->interpolant;
    for (size_t i = 0; i < integrator->layout->size; i++) {
        double *terms = interpolant_terms(interpolant, i);
        fit(integrator->layout, solved_of(integrator)->stages, i, terms);
        terms[0] = integrator->state.y[0][i];
        interpolant_pin_end(interpolant, i, integrator->state.y[1][i]);
    }
}

const Stepper radau_stepper = {
    .name = "radau",
    .tolerance = 1e-12,
    .long_steps = true,
    .degree = S,
    .state_size = state_size,
    .scratch_size = scratch_size,
    .attempt = attempt,
    .excess = excess,
    .derivative_range = derivative_range,
    .interpolate = interpolate,
    .restart = restart,
};
