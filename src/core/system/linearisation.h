/* The equations of small motions. */
#pragma once

#include <stdbool.h>

/* M x'' + C x' + K x = force + J^T (change of the multipliers), with J x + violation = 0, for
 * small x from rest at `position`. The caller provides the arrays; matrices are row-major. */
typedef struct {
    const double *position, *multipliers; /* given: n, and m */
    double *force;                        /* n, with that of the given multipliers */
    double *mass, *damping, *stiffness;   /* n by n; C also holds the gyroscopic terms */
    double *jacobian, *violation;         /* m by n, and m */
    bool *rolling;                        /* m: it binds only the rates, so J x' + violation = 0 */
} Linearisation;
