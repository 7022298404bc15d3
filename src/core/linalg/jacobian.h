/* The Jacobian of a residual vector by finite differences, for least_squares.h. It asks for one
 * point at a time. Each unknown's step is sized by its effect, so unknowns may have any scale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The residuals as a function of the unknowns. Its arrays must outlive whatever it is given to. */
typedef struct {
    size_t unknowns, residuals;
    double magnitude; /* the length of a residual vector that would be no fit at all */
    double precision; /* the function's own noise, as a share of that */

    /* By unknown: its order of magnitude, or 0 if nothing is known of that. */
    const double *sizes;
    /* By unknown: the step of the last difference, or 0. Keep it from one problem to the next. */
    double *steps;

    /* Optional: whether the function may be asked for at a point. It should be cheap. */
    bool (*allows)(void *context, const double *point);
    void *context;
} ResidualFunction;

static inline bool function_allows(const ResidualFunction *function, const double *point)
{
    return !function->allows || function->allows(function->context, point);
}

typedef struct {
    const ResidualFunction *function;
    double *columns; /* one after another; all zero for an unknown with no effect above the noise */
    bool central;

    const double *point, *residuals;
    size_t column, attempts;
    double step;
    bool second_side;
} Jacobian;

/* The relative error of a column. */
double jacobian_accuracy(const Jacobian *jacobian);

/* The point and its residuals must stay as they are until the last column is done. */
void jacobian_begin(Jacobian *jacobian, const double *point, const double *residuals);

/* Fills in the next point that it needs. False if it needs no more. */
bool jacobian_ask(Jacobian *jacobian, double *trial);

/* `residuals` is NULL if the function has no value there. False if a column cannot be had. */
bool jacobian_tell(Jacobian *jacobian, const double *residuals);
