#include "core/ode/methods.h"

#include "core/base/memory.h"
#include "core/ode/stepper.h"

/* Below this tolerance Gauss's method outruns the explicit pair on one smooth motion. */
#define GAUSS_TOLERANCE 1e-10

/* From this one on, the pair's steps are so long that most hold an event, or seem to. */
#define EVENTFUL_RK4_TOLERANCE 1e-8

/* An explicit step takes 11 or 12 evaluations. Radau's takes some five rounds of 7. */
enum { EXPLICIT_EVALUATIONS = 12, RADAU_EVALUATIONS = 36 };
enum { EXPLICIT_OVERHEAD = 100, RADAU_OVERHEAD = 1000 };

static const Stepper *const STEPPERS[] = {[METHOD_RK4] = &rk4_stepper,
                                          [METHOD_GAUSS] = &gauss_stepper,
                                          [METHOD_EULER] = &euler_stepper,
                                          [METHOD_DOP853] = &dop853_stepper,
                                          [METHOD_RADAU] = &radau_stepper};

_Static_assert(COUNT(STEPPERS) == METHOD_AUTO, "every other method has a stepper");

const Stepper *method_stepper(Method method)
{
    return STEPPERS[method];
}

const char *method_name(Method method)
{
    return method == METHOD_AUTO ? "auto" : STEPPERS[method]->name;
}

/* Gauss's stages must run side by side to pay, and each cut costs it its first guess. */
Method method_quickest(const Dynamics *dynamics, Stepping stepping)
{
    bool is_eventful = dynamics->is_piecewise || stepping.hard_to_watch;
    if (stepping.dt > 0 || (is_eventful && stepping.tolerance >= EVENTFUL_RK4_TOLERANCE))
        return METHOD_RK4;
    bool suits_gauss = dynamics->derivative_stages && !dynamics->is_piecewise &&
                       stepping.tolerance < GAUSS_TOLERANCE;
    return suits_gauss && !stepping.many_runs ? METHOD_GAUSS : METHOD_DOP853;
}

/* Radau's also has a Jacobian, and its LU factors and solutions for one real and three complex
 * matrices. */
size_t method_step_cost(Method method, const Dynamics *dynamics)
{
    if (method != METHOD_RADAU)
        return EXPLICIT_EVALUATIONS * dynamics->cost + EXPLICIT_OVERHEAD;
    size_t columns = dynamics->layout.ledger.first;
    size_t order = columns - dynamics->layout.q.count;
    return (RADAU_EVALUATIONS + 2 * columns) * dynamics->cost + RADAU_OVERHEAD +
           order * (500 + order * (60 + 3 * order));
}
