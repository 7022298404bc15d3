/* What a method provides, and what it may ask of its integrator. For ode/ only. */
#pragma once

#include "core/ode/integrator.h"

/* Stands in for the error of a step whose iteration did not settle. */
#define UNSETTLED_RATIO 1e12

typedef struct Stepper {
    const char *name;
    double tolerance; /* the default */
    double dt;        /* the default of a method that has no error estimate, or 0 */
    size_t degree;    /* of its dense output */
    bool long_steps;  /* of so high an order that no parabola follows the motion over one */

    /* A step of so many time constants of a mode that is still is held back by that mode. */
    double stiff_phase;

    /* In doubles: what it remembers, at IntegratorState.method, and what it works in. */
    size_t (*state_size)(const Layout *layout);
    size_t (*scratch_size)(const Layout *layout);

    /* Steps from y[0] to y[1], and calls integrator_complete. Returns the error over what is
     * allowed: 0 for a fixed step that went well, and nan if it met no finite derivative. */
    double (*attempt)(Integrator *integrator, double h);

    /* The factor by which a step with that error was too long. */
    double (*excess)(double error_ratio);

    /* The least and the greatest that the latest attempt saw of a row of the derivative. */
    Interval (*derivative_range)(const Integrator *integrator, size_t row);

    /* Fills the interpolant for the latest attempt. */
    void (*interpolate)(Integrator *integrator, double h);

    /* Optional: forgets the steps so far, since the state or the equations have jumped. */
    void (*restart)(Integrator *integrator);
} Stepper;

extern const Stepper rk4_stepper, gauss_stepper, euler_stepper, dop853_stepper, radau_stepper;

/* Puts y[1] on its constraints and finds its derivative. False if either is not finite. */
bool integrator_complete(Integrator *integrator);

/* Fills integrator->size for a step that ends near y. */
void integrator_find_sizes(Integrator *integrator, double *y);

/* Against the sizes that were found last. */
double integrator_error_ratio(const Integrator *integrator, double *error, double h,
                              RoundingGain gain);

/* Makes the dense output of what a row of the derivative drives, from samples of that row at
 * degree - 1 shares of the step. `samples` has room for MOST_DEGREE, the rest 0, and is used up. */
void integrator_integrate_row(Integrator *integrator, size_t row, double h, const double *shares,
                              double *samples);

/* Over the two ends of the step. */
Interval integrator_derivative_range(const Integrator *integrator, size_t row);

/* h times the derivative of y[index], given a state and its derivative. */
static inline double scaled_slope(const Layout *layout, double h, const double *y,
                                  const double *derivative, size_t index)
{
    size_t n = layout->q.count;
    return h * (index < n ? y[n + index] : derivative[index - n]);
}

void euler_step(const Layout *layout, double h, const double *y, const double *derivative,
                double *out);

/* Takes the latest attempt again by RK4, and keeps in integrator->fault the first state on the way
 * whose derivative is not finite. */
void rk4_find_fault(Integrator *integrator, double h);
