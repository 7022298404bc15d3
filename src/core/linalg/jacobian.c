#include "core/linalg/jacobian.h"

#include <math.h>
#include <string.h>

/* A step whose effect is within this factor of the best is kept. An effect within it of the noise
 * is none. */
static const double LEEWAY = 30;

/* Steps as shares of an unknown's size: the first to try, and the longest, over which the function
 * is still nearly straight. One of no known size starts at the first, and may grow to the last. */
static const double FIRST_STEP = 1e-6, LONGEST_STEP = 1e-3, LONGEST_BLIND_STEP = 1e3;

/* A shorter step, as a share of the unknown, is mostly rounding. */
static const double SHORTEST_STEP = 1e-13;

/* The most that one attempt changes the step. */
static const double MOST_CHANGE = 1e4;

enum { MOST_ATTEMPTS = 8 };

/* The effect, over the magnitude, at which the errors of truncation and of noise are equal. */
static double best_effect(const Jacobian *jacobian)
{
    double precision = jacobian->function->precision;
    return jacobian->central ? cbrt(precision) : sqrt(precision);
}

double jacobian_accuracy(const Jacobian *jacobian)
{
    return jacobian->function->precision / best_effect(jacobian);
}

static double bounded_step(const Jacobian *jacobian, double step)
{
    double size = jacobian->function->sizes[jacobian->column];
    double value = fabs(jacobian->point[jacobian->column]);
    double longest = size > 0 ? LONGEST_STEP * fmax(size, value) : fmax(LONGEST_BLIND_STEP, value);
    return copysign(fmax(fmin(fabs(step), longest), SHORTEST_STEP * value), step);
}

static void begin_column(Jacobian *jacobian, size_t column)
{
    const ResidualFunction *function = jacobian->function;
    jacobian->column = column;
    jacobian->attempts = 0;
    jacobian->second_side = false;
    if (column == function->unknowns)
        return;
    double size = function->sizes[column] > 0 ? function->sizes[column] : 1;
    double step = function->steps[column] > 0 ? function->steps[column] : FIRST_STEP * size;
    jacobian->step = bounded_step(jacobian, step);
}

void jacobian_begin(Jacobian *jacobian, const double *point, const double *residuals)
{
    jacobian->point = point;
    jacobian->residuals = residuals;
    begin_column(jacobian, 0);
}

bool jacobian_ask(Jacobian *jacobian, double *trial)
{
    const ResidualFunction *function = jacobian->function;
    size_t j = jacobian->column;
    if (j == function->unknowns)
        return false;
    memcpy(trial, jacobian->point, function->unknowns * sizeof *trial);
    trial[j] = jacobian->point[j] + (jacobian->second_side ? -jacobian->step : jacobian->step);
    if (!jacobian->second_side && !function_allows(function, trial))
        trial[j] = jacobian->point[j] - jacobian->step;
    if (!jacobian->second_side)
        jacobian->step = trial[j] - jacobian->point[j]; /* as it was rounded */
    return true;
}

/* Takes the difference on the first side. Returns whether its step will do. */
static bool take_first_side(Jacobian *jacobian, const double *residuals, double *column)
{
    const ResidualFunction *function = jacobian->function;
    double squares = 0;
    for (size_t i = 0; i < function->residuals; i++) {
        double change = residuals[i] - jacobian->residuals[i];
        column[i] = change / jacobian->step;
        squares += change * change;
    }
    double effect = sqrt(squares) / function->magnitude;
    double change = fmax(fmin(best_effect(jacobian) / effect, MOST_CHANGE), 1 / MOST_CHANGE);
    double better = bounded_step(jacobian, jacobian->step * change);
    function->steps[jacobian->column] = fabs(better);
    if (jacobian->attempts < MOST_ATTEMPTS && fabs(log(better / jacobian->step)) > log(LEEWAY)) {
        jacobian->step = better;
        return false;
    }
    if (effect < LEEWAY * function->precision)
        memset(column, 0, function->residuals * sizeof *column);
    jacobian->second_side = jacobian->central && effect >= LEEWAY * function->precision;
    return true;
}

bool jacobian_tell(Jacobian *jacobian, const double *residuals)
{
    size_t count = jacobian->function->residuals;
    double *column = jacobian->columns + jacobian->column * count;
    jacobian->attempts++;
    if (jacobian->second_side) {
        /* At a limit there is no second side, and the first must serve. */
        for (size_t i = 0; residuals && i < count; i++)
            column[i] = (column[i] + (jacobian->residuals[i] - residuals[i]) / jacobian->step) / 2;
    } else if (!residuals) {
        jacobian->step = bounded_step(jacobian, -jacobian->step / LEEWAY);
        return jacobian->attempts < MOST_ATTEMPTS;
    } else if (!take_first_side(jacobian, residuals, column) || jacobian->second_side) {
        return true;
    }
    begin_column(jacobian, jacobian->column + 1);
    return true;
}
