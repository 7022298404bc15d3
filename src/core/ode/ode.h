/* Equations of motion as the integrators see them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "core/base/isa.h"

typedef enum { METHOD_RK4, METHOD_GAUSS, METHOD_EULER, METHOD_COUNT } Method;

/* "rk4", "gauss" or "euler". */
const char *method_name(Method method);

/* How to step. Zeroed it means the defaults. */
typedef struct {
    Method method;
    bool method_chosen; /* the user named one, which a system with its own stepping refuses */
    double tolerance;   /* on each step's error; 0 for the method's default */
    double dt;          /* a fixed step; 0 to follow the error estimate */
    size_t threads;     /* the most that one running copy may use; 0 counts as 1 */
    Isa isa;
} Stepping;

enum { ODE_STAGE_LANES = 8 };

/* The state y has 2 n + 1 numbers: the coordinates, their rates, and the work done so far. */
typedef struct {
    size_t n;
    void *context;

    /* Optional: the default tolerance of RK4, for a system that cannot afford the usual one. */
    double tolerance;

    /* Writes n accelerations and then the power. Where the equations have no answer, at least one
     * of those is not finite. */
    void (*accelerate)(void *context, double t, const double *y, double *out);

    /* Optional: the same for ODE_STAGE_LANES states at once. Number i of state k is at
     * [i * ODE_STAGE_LANES + k], in `y` and in `out`. */
    void (*accelerate_stages)(void *context, const double *t, const double *y, double *out);

    /* Optional: moves a state back onto its constraints. */
    void (*project)(void *context, double t, double *y);
} Ode;

static inline void euler_step(size_t n, double h, const double *y, const double *slope, double *out)
{
    for (size_t i = 0; i < n; i++)
        out[i] = y[i] + h * y[n + i];
    for (size_t i = 0; i <= n; i++)
        out[n + i] = y[n + i] + h * slope[i];
}
