/* Nonlinear least squares by Levenberg-Marquardt, with More's scaling and Nielsen's damping. It
 * asks for the residuals at one point at a time, so its caller can spread the work over frames. */
#pragma once

#include "core/linalg/jacobian.h"

enum { LEAST_SQUARES_UNKNOWN_LIMIT = 32 };

typedef enum {
    LEAST_SQUARES_RUNNING,
    LEAST_SQUARES_CONVERGED,
    LEAST_SQUARES_STALLED,  /* no step gains, though the slopes say that one should */
    LEAST_SQUARES_TOO_SLOW, /* it was still moving at the limit of iterations */
    LEAST_SQUARES_NO_VALUE  /* the function has none at the start, or beside a point */
} LeastSquaresState;

/* What the residuals say of one unknown, at the minimum. */
typedef struct {
    double error;  /* standard, from the scatter of the residuals; nan if it is not determined */
    size_t group;  /* the first of those that it cannot be told from; itself if there are none */
    double valley; /* in a group of two, how it moves when they change with no effect */
    bool at_limit; /* the function allows it to go no further */
} Estimate;

typedef struct LeastSquares LeastSquares;

/* A `rough` search ends once its steps are small, and gives no estimates. NULL if memory ran out.
 */
LeastSquares *least_squares_new(ResidualFunction function, const double *start, bool rough);
void least_squares_free(LeastSquares *search);

/* While it runs: the point that it asks for, and the room for the residuals there. */
const double *least_squares_trial(const LeastSquares *search);
double *least_squares_room(LeastSquares *search);
LeastSquaresState least_squares_tell(LeastSquares *search, bool has_value);

/* The best point so far. */
const double *least_squares_point(const LeastSquares *search);

/* Once it has converged: fills in one for each unknown. */
void least_squares_estimate(LeastSquares *search, Estimate *estimates);
