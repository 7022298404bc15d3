#include "core/ode/dynamics.h"

void dynamics_evaluate_stages(const Dynamics *dynamics, size_t count, const double *t,
                              const double *y, double *out, double *scratch)
{
    const Layout *layout = &dynamics->layout;
    if (dynamics->derivative_stages) {
        dynamics->derivative_stages(dynamics->context, t, y, out);
        return;
    }
    double *derivative = scratch + layout->size;
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; i < layout->ledger.first; i++)
            scratch[i] = y[i * STAGE_LANES + k];
        dynamics->derivative(dynamics->context, t[k], scratch, derivative);
        for (size_t i = 0; i < layout->derivative_size; i++)
            out[i * STAGE_LANES + k] = derivative[i];
    }
}
