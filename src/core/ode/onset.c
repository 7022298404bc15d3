#include "core/ode/onset.h"

#include "core/linalg/vector.h"
#include "core/ode/real.h"

#include "core/ode/step_kernel.h"

/* The far tail of a pulse is no measure of it. Its top is sought up to as far ahead as the time so
 * far, at distances that shrink from that by sqrt(2), either way; and then again from the best of
 * those. */
enum { LOOKS = 200, CLIMBS = 3 };

/* A force is in a tail if it grows by this much, and then levels off. */
#define TAIL_GROWTH 1e8

/* With the state as it is now. The accelerations are left in derivative[1]. */
static double force_at(Integrator *integrator, double t)
{
    const Dynamics *dynamics = integrator->dynamics;
    const IntegratorState *state = &integrator->state;
    size_t n = dynamics->layout.q.count;
    if (dynamics->probe)
        dynamics->probe(dynamics->context, t, state->y[0], 0, state->derivative[1]);
    else
        dynamics->derivative(dynamics->context, t, state->y[0], state->derivative[1]);
    return vector_is_finite(n, state->derivative[1]) ? vector_largest(n, state->derivative[1])
                                                     : NAN;
}

static double climb(Integrator *integrator, StepSpan span, double *force)
{
    double top = span.end;
    for (int round = 0; round < CLIMBS; round++) {
        double centre = top;
        for (int look = LOOKS; look >= 0; look--) {
            double t = centre + (look % 2 ? -span.end : span.end) * exp2(-look / 4.0);
            double found =
                t > span.end - span.length && t <= 2 * span.end ? force_at(integrator, t) : 0;
            /* A plateau is climbed only to its edge. */
            top = found > 2 * *force ? t : top;
            *force = found > 2 * *force ? found : *force;
        }
    }
    return top;
}

void onset_take_scales(Integrator *integrator, StepSpan span)
{
    const IntegratorState *state = &integrator->state;
    size_t n = integrator->layout->q.count;
    double *largest_rate = state->largest + integrator->layout->v.first;
    if (state->controller->unscaled == 0 || state->controller->from == 0)
        return;
    double first = force_at(integrator, span.end);
    if (!(first > 0))
        return;
    state->controller->unscaled = 0;
    double greatest = first;
    double top = climb(integrator, span, &greatest);
    bool is_tail = greatest > TAIL_GROWTH * first && top - span.end < span.end / 4;
    double duration = is_tail ? fabs(top - span.end) : span.length;
    force_at(integrator, is_tail ? top : span.end);
    for (size_t i = 0; i < n; i++) {
        double rate = BORROWED_SHARE * duration * fabs(state->derivative[1][i]);
        largest_rate[i] = fmax(largest_rate[i], rate);
        state->largest[i] = fmax(state->largest[i], duration * rate);
    }
}
