/* The largest Lyapunov exponent, from a twin that is pulled back whenever it strays (Benettin's
 * method). One row: lyapunov, in 1/s. */
#pragma once

#include "core/measure/task.h"

extern const InstrumentKind instrument_lyapunov;

/* The estimate so far; nan at first. */
double lyapunov_reading(const Task *task);

typedef enum {
    LYAPUNOV_UNSETTLED,
    LYAPUNOV_REGULAR, /* the exponent is 0, whatever the estimate has fallen to so far */
    LYAPUNOV_SETTLED
} LyapunovVerdict;

LyapunovVerdict lyapunov_verdict(const Task *task);
