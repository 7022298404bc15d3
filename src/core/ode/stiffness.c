#include "core/ode/stiffness.h"

#include "core/ode/stepper.h"

/* Radau's steps are dear, so they are examined sooner. */
enum { STIFF_INTERVAL = 128 };

/* A motion that has died away is stiff in name only, so it must be found so this often in a row,
 * unless its steps have collapsed. */
enum { PATIENCE_AT_REST = 64 };

/* Of the power iteration. Even, since an oscillation trades its coordinate for its rate in each. */
enum { SETTLING_ROUNDS = 4, COUNTED_ROUNDS = 4 };

/* As a share of the sizes: small enough to stay within the width of a smoothed sign. */
#define NUDGE 1e-11

/* The phase of the slow motion that a step of Radau's covers, roughly. */
#define RADAU_PHASE 0.1

/* Rounding keeps a quick mode trembling, and may hold the steps to a shorter phase of it than
 * stability does. That counts from this phase on, if the motion is so many times slower. */
#define NOISY_PHASE 0.02
#define NOISY_RATIO 1e4

/* A variable that moves at a rate steady to this share over a step is on its way somewhere. */
#define STEADY_SHARE 0.01

/* Errors that are this many times the tolerance are not taken for motion. */
#define JITTER 10

bool stiffness_may_switch(const Layout *layout, Stepping stepping)
{
    bool is_open = stepping.method == METHOD_AUTO ||
                   (stepping.method == METHOD_RK4 && !stepping.method_chosen);
    return is_open && stepping.dt == 0 && layout_suits_radau(layout);
}

/* The spectral radius of the Jacobian, in 1/s, by the power iteration on differences. */
static double quickest_rate(Integrator *integrator)
{
    const Dynamics *dynamics = integrator->dynamics;
    const Layout *layout = integrator->layout;
    const IntegratorState *state = &integrator->state;
    size_t count = layout->ledger.first;
    double *direction = integrator->error; /* as shares of the sizes */
    double *y = integrator->scratch;
    double *derivative = y + layout->size;
    double rate = 1;
    for (size_t i = 0; i < count; i++)
        direction[i] = 1 - (double)(i * 7 % 11) / 5.5;
    for (int round = 0; round < SETTLING_ROUNDS + COUNTED_ROUNDS; round++) {
        for (size_t i = 0; i < count; i++)
            y[i] = state->y[1][i] + NUDGE * integrator->size[i] * direction[i];
        dynamics->derivative(dynamics->context, state->controller->to, y, derivative);
        double growth = 0;
        for (size_t i = 0; i < count; i++) {
            direction[i] = (scaled_slope(layout, 1, y, derivative, i) -
                            scaled_slope(layout, 1, state->y[1], state->derivative[1], i)) /
                           (NUDGE * integrator->size[i]);
            growth = fmax(growth, fabs(direction[i]));
        }
        if (!(growth > 0 && isfinite(growth)))
            return 0;
        for (size_t i = 0; i < count; i++)
            direction[i] /= growth;
        if (round >= SETTLING_ROUNDS)
            rate *= pow(growth, 1.0 / COUNTED_ROUNDS);
    }
    return rate;
}

typedef struct {
    double phase; /* of the motion that is really there, in the latest step */
    bool moves;
} Progress;

/* A sine of phase p leaves its tangent by p^2 / 2. */
static Progress progress_of(const Integrator *integrator)
{
    const Layout *layout = integrator->layout;
    const IntegratorState *state = &integrator->state;
    double h = state->controller->last;
    double bend = 0;
    bool moves = false;
    for (size_t i = 0; i < layout->ledger.first; i++) {
        double change = state->y[1][i] - state->y[0][i];
        double miss = 0;
        for (size_t end = 0; end < 2; end++)
            miss = fmax(miss, fabs(change - scaled_slope(layout, h, state->y[end],
                                                         state->derivative[end], i)));
        bend = fmax(bend, miss / integrator->size[i] - JITTER * integrator->tolerance);
        moves |= miss < STEADY_SHARE * fabs(change);
    }
    return (Progress){sqrt(2 * bend), moves};
}

static bool has_become_stiff(Integrator *integrator, double dearness)
{
    StepController *controller = integrator->state.controller;
    Progress progress = progress_of(integrator);
    double quickest =
        progress.phase * dearness < RADAU_PHASE ? controller->last * quickest_rate(integrator) : 0;
    bool is_stiff = quickest > integrator->stepper->stiff_phase ||
                    quickest > fmax(NOISY_PHASE, NOISY_RATIO * progress.phase);
    controller->found_stiff = is_stiff ? controller->found_stiff + 1 : 0;
    /* Each return doubles the proof that is asked for. */
    return controller->found_stiff >=
           ldexp(progress.moves || controller->crawling > 0 ? 1 : PATIENCE_AT_REST,
                 (int)controller->returns);
}

void stiffness_examine(Integrator *integrator)
{
    StepController *controller = integrator->state.controller;
    bool was_stiff = controller->stiff != 0;
    if (stiffness_may_switch(integrator->layout, integrator->stepping)) {
        double dearness = (double)method_step_cost(METHOD_RADAU, integrator->dynamics) /
                          (double)method_step_cost(METHOD_RK4, integrator->dynamics);
        double mean_step = (controller->to - controller->examined) / STIFF_INTERVAL;
        integrator_find_sizes(integrator, integrator->state.y[1]);
        controller->stiff = was_stiff ? mean_step * quickest_rate(integrator) > dearness / 2
                                      : has_become_stiff(integrator, dearness);
    }
    bool is_stiff = controller->stiff != 0;
    controller->examined = controller->to;
    controller->examine_at = controller->total + (is_stiff ? STIFF_INTERVAL : REVIEW_INTERVAL);
    if (is_stiff == was_stiff)
        return;
    if (controller->first_stiff == 0)
        controller->first_stiff = controller->to;
    controller->returns += was_stiff;
    controller->found_stiff = 0;
    controller->longest = controller->longest_of_all = controller->last;
    integrator_choose(integrator, integrator->stepping);
    if (integrator->stepper->restart)
        integrator->stepper->restart(integrator);
}
