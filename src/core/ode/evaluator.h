/* The Evaluator of the explicit kernels for one state, at the start of an integrator's scratch. */
#pragma once

#include "core/ode/real.h"
#include "core/ode/stepper.h"

#include "core/ode/step_kernel.h"

static inline size_t evaluator_size(const Layout *layout)
{
    return 1 + layout->size + layout->derivative_size;
}

static inline void evaluate_stage(void *context)
{
    const Integrator *integrator = context;
    const Dynamics *dynamics = integrator->dynamics;
    double *time = integrator->scratch;
    dynamics->derivative(dynamics->context, *time, time + 1, time + 1 + integrator->layout->size);
}

static inline Evaluator evaluator_of(Integrator *integrator)
{
    Row *time = rows(integrator->scratch);
    return (Evaluator){.layout = integrator->layout,
                       .evaluate = evaluate_stage,
                       .context = integrator,
                       .time = time,
                       .stage = time + 1,
                       .slope = time + 1 + integrator->layout->size};
}
