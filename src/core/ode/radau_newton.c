#include "core/ode/radau_newton.h"

#include <complex.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/linalg/lu.h"

_Static_assert(sizeof(size_t) <= sizeof(double), "the swaps are kept among doubles");

/* The root of the machine's epsilon, as a share of a variable, or near 0 of the second share of its
 * size. One that has no size yet is taken to have 1. */
#define NUDGE 0x1p-26
#define LEAST_NUDGED_SHARE 1e-4
#define NO_SIZE 1e-200

/* The weights of RADAU_SLOPES magnify rounding about so much. */
#define ROUNDING_GAIN 30

/* The rounding of t counts as that of a coordinate which has moved for so long, up to this many
 * times its size. More would excuse any error near a singularity. */
#define LONGEST_TRAVEL 1e3

/* A complex system is solved as a real one of twice the order: real parts, then imaginary. */
static size_t parts_of(size_t mode)
{
    return mode == 0 ? 1 : 2;
}

static size_t unknowns(const Layout *layout)
{
    return layout->ledger.first - layout->v.first;
}

static double complex complex_of(const double *parts)
{
    return parts[0] + parts[1] * (double complex)I;
}

size_t radau_newton_size(const Layout *layout)
{
    size_t size = layout->derivative_size * layout->ledger.first + 4 * layout->size;
    for (size_t mode = 0; mode < RADAU_MODES; mode++) {
        size_t order = parts_of(mode) * unknowns(layout);
        size += order * (order + 1);
    }
    return size;
}

RadauNewton radau_newton_in(const Layout *layout, double h, double *memory)
{
    RadauNewton newton = {.layout = layout, .h = h};
    newton.vector = carve(&memory, 2 * layout->size);
    newton.reduced = carve(&memory, 2 * layout->size);
    newton.jacobian = carve(&memory, layout->derivative_size * layout->ledger.first);
    for (size_t mode = 0; mode < RADAU_MODES; mode++) {
        size_t order = parts_of(mode) * unknowns(layout);
        newton.factors[mode] = carve(&memory, order * order);
        newton.swaps[mode] = (size_t *)carve(&memory, order);
    }
    return newton;
}

static void take_differences(const RadauNewton *newton, const Integrator *integrator)
{
    const Dynamics *dynamics = integrator->dynamics;
    const IntegratorState *state = &integrator->state;
    size_t columns = newton->layout->ledger.first;
    double *y = memcpy(newton->vector, state->y[0], newton->layout->size * sizeof *y);
    double *derivative = newton->reduced;
    for (size_t j = 0; j < columns; j++) {
        double size = integrator->size[j] > NO_SIZE ? integrator->size[j] : 1;
        y[j] += NUDGE * fmax(fabs(y[j]), LEAST_NUDGED_SHARE * size);
        dynamics->derivative(dynamics->context, state->controller->from, y, derivative);
        for (size_t i = 0; i < newton->layout->derivative_size; i++)
            newton->jacobian[i * columns + j] =
                (derivative[i] - state->derivative[0][i]) / (y[j] - state->y[0][j]);
        y[j] = state->y[0][j];
    }
}

void radau_newton_find_jacobian(const RadauNewton *newton, const Integrator *integrator)
{
    const Dynamics *dynamics = integrator->dynamics;
    if (!dynamics->jacobian ||
        !dynamics->jacobian(dynamics->context, integrator->state.controller->from,
                            integrator->state.y[0], newton->jacobian))
        take_differences(newton, integrator);
    /* At a cusp there is no slope, and the iteration must do without. */
    for (size_t i = 0; i < newton->layout->derivative_size * newton->layout->ledger.first; i++)
        if (!isfinite(newton->jacobian[i]))
            newton->jacobian[i] = 0;
}

static double complex rate_of(const RadauNewton *newton, size_t mode)
{
    return complex_of(RADAU_EIGENSYSTEM[mode].eigenvalue) / newton->h;
}

static double complex inverse_rate_of(const RadauNewton *newton, size_t mode)
{
    const double *value = RADAU_EIGENSYSTEM[mode].eigenvalue;
    return conj(complex_of(value)) * (newton->h / (value[0] * value[0] + value[1] * value[1]));
}

/* mu - Jv - Jq / mu. */
bool radau_newton_factor(const RadauNewton *newton)
{
    size_t n = newton->layout->q.count;
    size_t m = unknowns(newton->layout);
    for (size_t mode = 0; mode < RADAU_MODES; mode++) {
        double complex rate = rate_of(newton, mode);
        double complex inverse = inverse_rate_of(newton, mode);
        size_t order = parts_of(mode) * m;
        double *matrix = newton->factors[mode];
        for (size_t i = 0; i < m; i++)
            for (size_t j = 0; j < m; j++) {
                const double *row = newton->jacobian + i * (n + m);
                double complex entry =
                    (i == j ? rate : 0) - row[n + j] - (j < n ? row[j] : 0) * inverse;
                matrix[i * order + j] = creal(entry);
                if (order == m)
                    continue;
                matrix[(m + i) * order + m + j] = creal(entry);
                matrix[(m + i) * order + j] = cimag(entry);
                matrix[i * order + m + j] = -cimag(entry);
            }
        if (!lu_factor(order, matrix, newton->swaps[mode]))
            return false;
    }
    return true;
}

void radau_newton_find_rounding(const RadauNewton *newton, const Integrator *integrator,
                                double *rounding)
{
    const Layout *layout = newton->layout;
    const IntegratorState *state = &integrator->state;
    size_t n = layout->q.count;
    double rate = creal(rate_of(newton, 0));
    double work = 0;
    for (size_t i = 0; i < layout->derivative_size; i++) {
        const double *row = newton->jacobian + i * layout->ledger.first;
        double noise = 0;
        for (size_t j = 0; j < layout->ledger.first; j++) {
            double by_time = j < n ? fabs(state->y[0][n + j]) * state->controller->to : 0;
            noise += fabs(row[j]) *
                     (fabs(state->y[0][j]) + fmin(by_time, LONGEST_TRAVEL * integrator->size[j]));
        }
        if (i >= unknowns(layout)) {
            rounding[n + i] = work + DBL_EPSILON * noise * newton->h;
            continue;
        }
        double resistance = rate + fabs(row[n + i]) + (i < n ? fabs(row[i]) / rate : 0);
        rounding[n + i] = ROUNDING_GAIN * DBL_EPSILON * noise / resistance;
        if (i >= n)
            continue;
        rounding[i] = rounding[n + i] / rate;
        work += state->weight[i] * state->weight[i] * fabs(state->y[0][n + i]) * rounding[n + i];
    }
}

static double complex apply_row(const RadauNewton *newton, size_t row, size_t count,
                                const double complex *x)
{
    const double *entries = newton->jacobian + row * newton->layout->ledger.first;
    double complex sum = 0;
    for (size_t j = 0; j < count; j++)
        sum += entries[j] * x[j];
    return sum;
}

/* Turns r into x. */
static void solve_mode(const RadauNewton *newton, size_t mode, double complex *x)
{
    const Layout *layout = newton->layout;
    size_t n = layout->q.count;
    size_t m = unknowns(layout);
    double complex inverse = inverse_rate_of(newton, mode);
    double *reduced = newton->reduced;
    for (size_t i = 0; i < m; i++) {
        double complex sum = x[n + i] + inverse * apply_row(newton, i, n, x);
        reduced[i] = creal(sum);
        reduced[m + i] = cimag(sum);
    }
    lu_solve(parts_of(mode) * m, newton->factors[mode], newton->swaps[mode], reduced);
    for (size_t i = 0; i < m; i++)
        x[n + i] = complex_of((double[]){reduced[i], reduced[m + i]});
    for (size_t i = 0; i < n; i++)
        x[i] = (x[i] + x[n + i]) * inverse;
    for (size_t i = n + m; i < layout->size; i++)
        x[i] = (x[i] + apply_row(newton, i - n, n + m, x)) * inverse;
}

void radau_newton_solve(const RadauNewton *newton, const double *defects, double *changes)
{
    size_t size = newton->layout->size;
    double complex *x = (double complex *)newton->vector;
    memset(changes, 0, RADAU_STAGES * size * sizeof *changes);
    for (size_t mode = 0; mode < RADAU_MODES; mode++) {
        const RadauMode *own = &RADAU_EIGENSYSTEM[mode];
        for (size_t i = 0; i < size; i++) {
            double parts[2] = {0, 0};
            for (size_t stage = 0; stage < RADAU_STAGES; stage++)
                for (size_t part = 0; part < 2; part++)
                    parts[part] += own->left[stage][part] * defects[stage * size + i];
            x[i] = complex_of(parts);
        }
        solve_mode(newton, mode, x);
        for (size_t stage = 0; stage < RADAU_STAGES; stage++)
            for (size_t i = 0; i < size; i++)
                changes[stage * size + i] +=
                    own->right[stage][0] * creal(x[i]) - own->right[stage][1] * cimag(x[i]);
    }
}

void radau_newton_filter(const RadauNewton *newton, double *defect)
{
    double complex *x = (double complex *)newton->vector;
    for (size_t i = 0; i < newton->layout->size; i++)
        x[i] = defect[i];
    solve_mode(newton, 0, x);
    for (size_t i = 0; i < newton->layout->size; i++)
        defect[i] = creal(x[i]);
}
