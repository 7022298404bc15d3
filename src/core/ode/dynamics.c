#include "core/ode/dynamics.h"

const double *dynamics_evaluate_stages(const Dynamics *dynamics, size_t count, double *scratch)
{
    if (dynamics->derivative_stages)
        return dynamics->derivative_stages(dynamics->context);
    const Layout *layout = &dynamics->layout;
    double *out = scratch + (1 + layout->size) * STAGE_LANES;
    double *y = out + layout->derivative_size * STAGE_LANES;
    double *derivative = y + layout->size;
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; i < layout->ledger.first; i++)
            y[i] = scratch[(1 + i) * STAGE_LANES + k];
        dynamics->derivative(dynamics->context, scratch[k], y, derivative);
        for (size_t i = 0; i < layout->derivative_size; i++)
            out[i * STAGE_LANES + k] = derivative[i];
    }
    return out;
}
