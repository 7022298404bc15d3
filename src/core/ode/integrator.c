#include "core/ode/integrator.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/ode/gauss.h"

typedef double Real;
enum { REAL_WIDTH = 1 };

static inline Real real_abs(Real x)
{
    return fabs(x);
}

static inline Real real_max(Real a, Real b)
{
    return a > b ? a : b;
}

static inline Real real_min(Real a, Real b)
{
    return a < b ? a : b;
}

#include "core/ode/rk4_kernel.h"

/* RK4 loses about its tolerance in energy for each radian of the fastest oscillation. */
#define RK4_TOLERANCE 5e-14
#define GAUSS_TOLERANCE 1e-15
#define LEAST_TOLERANCE 1e-16

#define EULER_STEP 0.01

/* Stands in for the error of a Gauss step that did not settle: it cuts the step to a sixth. */
#define UNSETTLED_RATIO 1e12

/* A jump in a force may call for a step shorter than t can show, which is then forced through with
 * a small error. A singularity would need many such steps, and large errors. */
enum { MOST_FORCED_STEPS = 8 };
#define LARGEST_FORCED_ERROR 1e-7

struct Integrator {
    Ode ode;
    Rk4 rk4;
    GaussRule rule;
    bool has_rule;
    double stage_time;
    double *next, *next_slope, *next_carry, *error, *size, *stages, *gauss_scratch;
    double *memory;
    bool faulted; /* for integrator_find_fault */
    double fault_time;
};

const char *method_name(Method method)
{
    static const char *const names[METHOD_COUNT] = {"rk4", "gauss", "euler"};
    return names[method];
}

static Row *rows(double *numbers)
{
    return (Row *)numbers;
}

static void copy(double *to, const double *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = from[i];
}

static bool all_finite(const double *numbers, size_t count)
{
    double poison = 0;
    for (size_t i = 0; i < count; i++)
        poison += 0 * numbers[i];
    return poison == 0;
}

static void evaluate_stage(void *context)
{
    Integrator *integrator = context;
    const Ode *ode = &integrator->ode;
    ode->accelerate(ode->context, integrator->stage_time, *integrator->rk4.stage,
                    *integrator->rk4.slope);
}

Integrator *integrator_new(Ode ode)
{
    size_t state = 2 * ode.n + 1;
    size_t slope = ode.n + 1;
    Integrator *integrator = calloc(1, sizeof *integrator);
    double *memory =
        calloc(6 * state + (4 + GAUSS_STAGES) * slope + gauss_scratch_size(ode.n), sizeof(double));
    if (!integrator || !memory) {
        free(integrator);
        free(memory);
        return NULL;
    }
    integrator->ode = ode;
    integrator->memory = memory;
    Rk4 *rk4 = &integrator->rk4;
    *rk4 = (Rk4){ode.n, evaluate_stage, integrator, .time = rows(&integrator->stage_time)};
    rk4->stage = rows(carve(&memory, state));
    rk4->slope = rows(carve(&memory, slope));
    rk4->sum = rows(carve(&memory, slope));
    rk4->middle = rows(carve(&memory, state));
    rk4->middle_slope = rows(carve(&memory, slope));
    integrator->next = carve(&memory, state);
    integrator->next_slope = carve(&memory, slope);
    integrator->next_carry = carve(&memory, state);
    integrator->error = carve(&memory, state);
    integrator->size = carve(&memory, state);
    integrator->stages = carve(&memory, GAUSS_STAGES * slope);
    integrator->gauss_scratch = memory;
    return integrator;
}

void integrator_free(Integrator *integrator)
{
    if (integrator)
        free(integrator->memory);
    free(integrator);
}

double integrator_tolerance(const Integrator *integrator, const Stepping *stepping)
{
    if (stepping->tolerance > 0)
        return fmax(stepping->tolerance, LEAST_TOLERANCE);
    if (stepping->method == METHOD_GAUSS)
        return GAUSS_TOLERANCE;
    return integrator->ode.tolerance > 0 ? integrator->ode.tolerance : RK4_TOLERANCE;
}

/* Euler's method has no error estimate: it is there to go wrong. */
static double fixed_step(const Stepping *stepping)
{
    return stepping->dt == 0 && stepping->method == METHOD_EULER ? EULER_STEP : stepping->dt;
}

static void note_sizes(size_t n, const IntegratorState *track)
{
    for (size_t i = 0; i <= 2 * n; i++)
        track->largest[i] = real_max(fabs(track->y[1][i]), track->largest[i]);
}

void integrator_start(Integrator *integrator, const IntegratorState *track, const double *phase,
                      const double *inertia)
{
    size_t n = integrator->ode.n;
    copy(track->y[1], phase, 2 * n);
    for (size_t i = 0; i < n; i++)
        track->weight[i] = inertia[i] > 0 ? sqrt(inertia[i]) : 0;
    track->pace->next = PACE_FIRST_STEP;
}

static GaussStep gauss_prepare(Integrator *integrator, const Stepping *stepping,
                               const IntegratorState *track, size_t end, double h)
{
    size_t n = integrator->ode.n;
    if (!integrator->has_rule)
        gauss_rule_init(&integrator->rule);
    integrator->has_rule = true;
    if (*track->solved > 0)
        WIDE_PICK(gauss_extrapolate, stepping->isa)
    (&integrator->rule, n, track->stages, (double)end, h / *track->solved, integrator->stages);
    else for (size_t i = 0; i < (n + 1) * GAUSS_STAGES; i++) integrator->stages[i] =
        track->slope[end][i / GAUSS_STAGES];
    euler_step(n, h, track->y[end], track->slope[end], integrator->next);
    error_sizes(n, rows(integrator->next), rows(track->largest), rows(track->weight),
                rows(integrator->size));
    return (GaussStep){.rule = &integrator->rule,
                       .ode = &integrator->ode,
                       .t = end ? track->pace->to : track->pace->from,
                       .h = h,
                       .y = track->y[end],
                       .carry = track->carry[end],
                       .size = integrator->size,
                       .tolerance = integrator_tolerance(integrator, stepping),
                       .slopes = integrator->stages,
                       .scratch = integrator->gauss_scratch};
}

/* Goes h on from one end of the latest step, into `next`. False if Gauss did not settle. */
static bool go(Integrator *integrator, const Stepping *stepping, const IntegratorState *track,
               size_t end, double h, GaussStep *gauss)
{
    const Ode *ode = &integrator->ode;
    double t = end ? track->pace->to : track->pace->from;
    Row *y = rows(track->y[end]);
    Row *slope = rows(track->slope[end]);
    bool settled = true;
    if (stepping->method == METHOD_GAUSS) {
        *gauss = gauss_prepare(integrator, stepping, track, end, h);
        settled = WIDE_PICK(gauss_solve, stepping->isa)(gauss);
        gauss_finish(gauss, integrator->next, integrator->next_carry);
    } else if (stepping->method == METHOD_EULER) {
        euler_step(ode->n, h, *y, *slope, integrator->next);
    } else if (stepping->dt > 0) {
        rk4_step(&integrator->rk4, &t, &h, y, slope, rows(integrator->next));
    } else {
        rk4_doubled_step(&integrator->rk4, &t, &h, y, slope, rows(integrator->next),
                         rows(integrator->error));
    }
    return settled;
}

/* Puts `next` on its constraints and finds its slope. */
static bool arrive(Integrator *integrator, double t)
{
    const Ode *ode = &integrator->ode;
    if (ode->project)
        ode->project(ode->context, t, integrator->next);
    ode->accelerate(ode->context, t, integrator->next, integrator->next_slope);
    return all_finite(integrator->next, 2 * ode->n + 1) &&
           all_finite(integrator->next_slope, ode->n + 1);
}

static void commit(Integrator *integrator, const Stepping *stepping, const IntegratorState *track,
                   double h, double end)
{
    size_t n = integrator->ode.n;
    copy(track->y[0], track->y[1], 2 * n + 1);
    copy(track->slope[0], track->slope[1], n + 1);
    copy(track->y[1], integrator->next, 2 * n + 1);
    copy(track->slope[1], integrator->next_slope, n + 1);
    if (stepping->method == METHOD_GAUSS) {
        copy(track->carry[0], track->carry[1], 2 * n + 1);
        copy(track->carry[1], integrator->next_carry, 2 * n + 1);
        copy(track->stages, integrator->stages, GAUSS_STAGES * (n + 1));
        *track->solved = h;
    }
    if (stepping->method == METHOD_GAUSS || stepping->dt == 0)
        note_sizes(n, track);
    pace_accept(track->pace, end);
}

/* Tries a step, and returns its error over what is allowed; nan if it met no finite slope. */
static double attempt(Integrator *integrator, const Stepping *stepping,
                      const IntegratorState *track, double end)
{
    size_t n = integrator->ode.n;
    double h = end - track->pace->to;
    double tolerance = integrator_tolerance(integrator, stepping);
    GaussStep gauss;
    if (!go(integrator, stepping, track, 1, h, &gauss))
        return all_finite(integrator->next, 2 * n + 1) ? UNSETTLED_RATIO : NAN;
    if (!arrive(integrator, end))
        return NAN;
    double longest = real_max(h, track->pace->longest);
    if (stepping->method == METHOD_GAUSS) {
        gauss_error(&gauss, track->slope[1], integrator->next_slope, integrator->error);
        longest *= 10; /* this estimate feels rounding that much less, so it gets less leeway */
    }

    double ratio;
    error_sizes(n, rows(integrator->next), rows(track->largest), rows(track->weight),
                rows(integrator->size));
    error_ratio(n, tolerance, &h, &longest, rows(track->noise), rows(integrator->error),
                rows(integrator->size), &ratio);
    return ratio;
}

/* A force that sets in while all is at rest has nothing to be measured against but itself. */
static void wake(Integrator *integrator, const IntegratorState *track, double end)
{
    const Ode *ode = &integrator->ode;
    for (size_t i = 0; i < ode->n; i++)
        if (track->largest[ode->n + i] > 0)
            return;
    ode->accelerate(ode->context, end, track->y[1], integrator->next_slope);
    if (track->pace->to == 0 || !all_finite(integrator->next_slope, ode->n))
        return;
    double h = end - track->pace->to;
    for (size_t i = 0; i < ode->n; i++) {
        track->largest[ode->n + i] = 1e-3 * h * fabs(integrator->next_slope[i]);
        track->largest[i] = fmax(track->largest[i], h * track->largest[ode->n + i]);
    }
}

StepResult integrator_step(Integrator *integrator, const Stepping *stepping,
                           const IntegratorState *track)
{
    StepController *pace = track->pace;
    double dt = fixed_step(stepping);
    if (dt > 0) {
        double end = pace_end(pace, dt);
        GaussStep gauss;
        if (!(end > pace->to))
            return STEP_TOO_SHORT;
        bool settled = go(integrator, stepping, track, 1, dt, &gauss);
        if (!arrive(integrator, end) || !settled)
            return settled ? STEP_NOT_FINITE : STEP_TOO_LONG;
        commit(integrator, stepping, track, dt, end);
        return STEP_TAKEN;
    }
    for (;;) {
        bool shortest = pace->next <= pace_shortest(pace);
        double end = pace_end(pace, 0);
        double h = end - pace->to;
        double ratio = attempt(integrator, stepping, track, end);
        if (shortest && !(ratio <= 1)) {
            bool slight = ratio * integrator_tolerance(integrator, stepping) < LARGEST_FORCED_ERROR;
            if (isnan(ratio) || !(slight || pace->to == 0) || ++pace->forced > MOST_FORCED_STEPS)
                return isnan(ratio) ? STEP_NOT_FINITE : STEP_TOO_SHORT;
            ratio = 0;
        }
        double excess = stepping->method == METHOD_GAUSS ? gauss_excess(ratio) : rk4_excess(ratio);
        pace_adapt(pace, h, excess);
        if (excess <= 1) {
            commit(integrator, stepping, track, h, end);
            return STEP_TAKEN;
        }
        wake(integrator, track, end);
    }
}

void integrator_measure_noise(Integrator *integrator, const Stepping *stepping,
                              const IntegratorState *track)
{
    track_measure_noise(track, &integrator->ode, stepping->method, integrator->gauss_scratch);
}

static void evaluate_and_watch(void *context)
{
    Integrator *integrator = context;
    size_t n = integrator->ode.n;
    evaluate_stage(context);
    if (integrator->faulted || all_finite(*integrator->rk4.slope, n + 1))
        return;
    integrator->faulted = true;
    integrator->fault_time = integrator->stage_time;
    copy(integrator->size, *integrator->rk4.stage, 2 * n + 1);
}

const double *integrator_find_fault(Integrator *integrator, const Stepping *stepping,
                                    const IntegratorState *track, double *t)
{
    double end = pace_end(track->pace, fixed_step(stepping));
    double h = end - track->pace->to;
    Rk4 watched = integrator->rk4;
    watched.evaluate = evaluate_and_watch;
    integrator->faulted = false;
    rk4_doubled_step(&watched, &track->pace->to, &h, rows(track->y[1]), rows(track->slope[1]),
                     rows(integrator->next_carry), rows(integrator->error));
    rk4_evaluate_at(&watched, &end, rows(integrator->next));
    *t = integrator->fault_time;
    return integrator->faulted ? integrator->size : NULL;
}

const double *integrator_sample(Integrator *integrator, const Stepping *stepping,
                                const IntegratorState *track, double t)
{
    const Ode *ode = &integrator->ode;
    if (t >= track->pace->to || t <= track->pace->from)
        return track->y[t >= track->pace->to];
    GaussStep gauss;
    go(integrator, stepping, track, 0, t - track->pace->from, &gauss);
    if (ode->project)
        ode->project(ode->context, t, integrator->next);
    return integrator->next;
}

void integrator_settle(Integrator *integrator, const Stepping *stepping,
                       const IntegratorState *track, double t)
{
    size_t n = integrator->ode.n;
    memmove(track->y[1], integrator_sample(integrator, stepping, track, t),
            (2 * n + 1) * sizeof(double));
    memset(track->carry[1], 0, (2 * n + 1) * sizeof(double));
    memset(track->noise, 0, n * sizeof(double));
    *track->solved = 0;
    StepController *pace = track->pace;
    *pace = (StepController){.from = t,
                             .to = t,
                             .next = pace->next,
                             .longest = pace->longest,
                             .origin = t,
                             .reviewed = t};
}

bool integrator_resume(Integrator *integrator, const IntegratorState *track)
{
    size_t n = integrator->ode.n;
    copy(integrator->next, track->y[1], 2 * n + 1);
    bool sound = arrive(integrator, track->pace->to);
    for (size_t end = 0; sound && end < 2; end++) {
        copy(track->y[end], integrator->next, 2 * n + 1);
        copy(track->slope[end], integrator->next_slope, n + 1);
    }
    note_sizes(n, track);
    return sound;
}
