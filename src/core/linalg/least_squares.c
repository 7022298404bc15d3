#include "core/linalg/least_squares.h"

#include <stdlib.h>
#include <string.h>

#include "core/linalg/cholesky.h"
#include "core/linalg/eigen.h"
#include "core/linalg/vector.h"

enum { MOST = LEAST_SQUARES_UNKNOWN_LIMIT, MOST_ITERATIONS = 200, MOST_ROUGH_ITERATIONS = 30 };

/* Damping is relative to the squared length of a column. The most leaves no step to speak of. */
static const double FIRST_DAMPING = 1e-3, MOST_DAMPING = 1e10;

/* It has converged when the minimum is this many standard errors away; or, if no step gains any
 * more, the second many. */
static const double NEAR = 0.01, NEAR_ENOUGH = 0.5;

/* A rough search ends at a standard error, or after a step that changed the residuals by under this
 * share of the magnitude and gained nearly what was foreseen. */
static const double SMALL_EFFECT = 0.1, FAITHFUL_GAIN = 0.8;

/* The Jacobian is kept while the steps since it was taken could move the minimum that it shows by
 * at most this many standard errors; at worst, their relative effect times the root of the count.
 */
static const double MOST_BIAS = 0.1;

/* A singular value within this factor of the Jacobian's accuracy may be 0. The function's noise may
 * pile up by the same factor. */
static const double NOISE_MARGIN = 50;

/* An unknown lies in a null space if the square of its part of a unit vector there is above this.
 */
static const double LEAST_LOADING = 1e-6;

struct LeastSquares {
    ResidualFunction function;
    bool rough;
    enum { AWAITING_START, AWAITING_COLUMN, AWAITING_STEP } awaiting;
    size_t iterations;
    double *memory, *residuals, *room;
    Jacobian jacobian;
    double point[MOST], trial[MOST];
    double cost; /* the sum of squares */
    double damping, growth;
    double drift; /* the effect of the steps since the last Jacobian, over the magnitude */
    double foreseen, attainable; /* the gains of the trial step, and of an undamped one */

    double gram[MOST][MOST], gradient[MOST]; /* J^T J and J^T r */
    double scales[MOST];                     /* the longest that each column has been */
    bool limited[MOST];
    double matrix[MOST * MOST], vectors[MOST * MOST], values[MOST];
};

LeastSquares *least_squares_new(ResidualFunction function, const double *start, bool rough)
{
    LeastSquares *search = calloc(1, sizeof *search);
    double *memory = array_new(function.residuals, (function.unknowns + 2) * sizeof *memory);
    if (!search || !memory) {
        free(search);
        free(memory);
        return NULL;
    }
    search->function = function;
    search->rough = rough;
    search->damping = FIRST_DAMPING;
    search->memory = memory;
    search->residuals = carve(&memory, function.residuals);
    search->room = carve(&memory, function.residuals);
    search->jacobian = (Jacobian){.function = &search->function, .columns = memory};
    memcpy(search->trial, start, function.unknowns * sizeof *start);
    memcpy(search->point, start, function.unknowns * sizeof *start);
    return search;
}

void least_squares_free(LeastSquares *search)
{
    if (search)
        free(search->memory);
    free(search);
}

const double *least_squares_trial(const LeastSquares *search)
{
    return search->trial;
}

double *least_squares_room(LeastSquares *search)
{
    return search->room;
}

const double *least_squares_point(const LeastSquares *search)
{
    return search->point;
}

static void form_normal_equations(LeastSquares *search)
{
    size_t count = search->function.residuals;
    const double *columns = search->jacobian.columns;
    for (size_t j = 0; j < search->function.unknowns; j++) {
        for (size_t k = 0; k <= j; k++)
            search->gram[j][k] = search->gram[k][j] =
                vector_dot(count, columns + j * count, columns + k * count);
        search->gradient[j] = vector_dot(count, columns + j * count, search->residuals);
        search->scales[j] = fmax(search->scales[j], search->gram[j][j]);
    }
}

/* (J^T J + damping D) step = -J^T r, for the unknowns that are not limited. */
static void solve_damped(LeastSquares *search, double damping, bool by_history, double *step)
{
    size_t n = search->function.unknowns;
    double right[MOST];
    for (size_t j = 0; j < n; j++) {
        bool held = search->limited[j] || search->gram[j][j] == 0;
        right[j] = held ? step[j] : -search->gradient[j];
        for (size_t k = 0; k < n; k++) {
            search->matrix[j * n + k] = held || search->limited[k] ? 0 : search->gram[j][k];
            right[j] -= !held && search->limited[k] ? search->gram[j][k] * step[k] : 0;
        }
        double scale = by_history ? search->scales[j] : search->gram[j][j];
        search->matrix[j * n + j] += held ? 1 : damping * scale;
    }
    if (cholesky_factor(n, search->matrix) == NOT_FOUND) {
        cholesky_solve(n, search->matrix, right);
        memcpy(step, right, n * sizeof *step);
    }
}

/* Shortens one unknown's step until it is allowed, and returns whether it had to. The usual limit
 * is 0, so that is tried first. */
static bool limit_step(const LeastSquares *search, size_t j, double *step)
{
    enum { MOST_HALVINGS = 50 };
    double point[MOST];
    double from = search->point[j];
    memcpy(point, search->point, sizeof point);
    for (size_t halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        point[j] = from + *step;
        if (function_allows(&search->function, point))
            return halvings > 0;
        *step = halvings == 0 && from * point[j] <= 0 ? -from : *step / 2;
    }
    *step = 0;
    return true;
}

/* Sets the trial point, and returns what the linear model gains there. */
static double plan_step(LeastSquares *search, double damping, bool by_history)
{
    size_t n = search->function.unknowns;
    double step[MOST] = {0};
    memset(search->limited, 0, sizeof search->limited);
    for (bool again = true; again;) {
        again = false;
        solve_damped(search, damping, by_history, step);
        for (size_t j = 0; j < n && !again; j++)
            if (!search->limited[j])
                again = search->limited[j] = limit_step(search, j, &step[j]);
    }
    double gain = 0;
    for (size_t j = 0; j < n; j++) {
        search->trial[j] = search->point[j] + step[j];
        gain -= step[j] * (2 * search->gradient[j] + vector_dot(n, search->gram[j], step));
    }
    return gain;
}

/* The square of the least singular value that can be told from 0, among columns of length 1. */
static double resolution(const LeastSquares *search)
{
    return pow(NOISE_MARGIN * jacobian_accuracy(&search->jacobian), 2);
}

/* Of one residual, with the function's own noise. */
static double variance(const LeastSquares *search, size_t rank)
{
    const ResidualFunction *function = &search->function;
    double freedom = fmax((double)function->residuals - (double)rank, 1);
    return search->cost / freedom +
           pow(NOISE_MARGIN * function->precision * function->magnitude, 2);
}

/* The eigenvalues and vectors of J^T J, with each column scaled to length 1. */
static void decompose(LeastSquares *search)
{
    size_t n = search->function.unknowns;
    for (size_t j = 0; j < n; j++)
        for (size_t k = 0; k < n; k++) {
            double lengths = sqrt(search->gram[j][j]) * sqrt(search->gram[k][k]);
            search->matrix[j * n + k] = lengths > 0 ? search->gram[j][k] / lengths : j == k;
        }
    if (!eigen_symmetric(n, search->matrix, search->values, search->vectors))
        memset(search->values, 0, sizeof search->values);
}

static LeastSquaresState begin_jacobian(LeastSquares *search)
{
    if (search->iterations++ == (search->rough ? MOST_ROUGH_ITERATIONS : MOST_ITERATIONS))
        return LEAST_SQUARES_TOO_SLOW;
    search->awaiting = AWAITING_COLUMN;
    search->drift = 0;
    jacobian_begin(&search->jacobian, search->point, search->residuals);
    return jacobian_ask(&search->jacobian, search->trial) ? LEAST_SQUARES_RUNNING
                                                          : LEAST_SQUARES_CONVERGED;
}

/* Where one-sided differences cannot tell a long valley from a flat one, central ones go on. */
static LeastSquaresState conclude(LeastSquares *search, LeastSquaresState state)
{
    if (search->rough || search->jacobian.central)
        return state;
    decompose(search);
    if (state == LEAST_SQUARES_CONVERGED && search->values[0] > NOISE_MARGIN * resolution(search))
        return state;
    search->jacobian.central = true;
    search->damping = FIRST_DAMPING;
    return begin_jacobian(search);
}

static bool is_within(const LeastSquares *search, double errors)
{
    return search->attainable <= errors * errors * variance(search, search->function.unknowns);
}

static LeastSquaresState propose_step(LeastSquares *search)
{
    for (; search->damping < MOST_DAMPING; search->damping *= 10) {
        search->damping = fmax(search->damping, resolution(search));
        search->foreseen = plan_step(search, search->damping, true);
        search->awaiting = AWAITING_STEP;
        if (search->foreseen > 0 && function_allows(&search->function, search->trial))
            return LEAST_SQUARES_RUNNING;
    }
    return conclude(search, is_within(search, NEAR_ENOUGH) ? LEAST_SQUARES_CONVERGED
                                                           : LEAST_SQUARES_STALLED);
}

static LeastSquaresState use_jacobian(LeastSquares *search)
{
    form_normal_equations(search);
    search->attainable = fabs(plan_step(search, resolution(search), false));
    if (is_within(search, search->rough ? 1 : NEAR))
        return conclude(search, LEAST_SQUARES_CONVERGED);
    /* So near the minimum the function is straight, and damping only delays. */
    if (search->attainable < pow(SMALL_EFFECT * SMALL_EFFECT * search->function.magnitude, 2) &&
        search->iterations == 1)
        search->damping = 0;
    search->growth = 2;
    return propose_step(search);
}

static LeastSquaresState take_column(LeastSquares *search, bool has_value)
{
    if (!jacobian_tell(&search->jacobian, has_value ? search->room : NULL))
        return LEAST_SQUARES_NO_VALUE;
    if (jacobian_ask(&search->jacobian, search->trial))
        return LEAST_SQUARES_RUNNING;
    return use_jacobian(search);
}

static void accept_trial(LeastSquares *search, double cost)
{
    double *spare = search->residuals;
    search->residuals = search->room;
    search->room = spare;
    search->cost = cost;
    memcpy(search->point, search->trial, sizeof search->point);
}

static LeastSquaresState take_step(LeastSquares *search, double cost)
{
    double gain = (search->cost - cost) / search->foreseen;
    if (!(gain > 0) && search->drift > 0)
        return begin_jacobian(search);
    if (!(gain > 0)) {
        if (search->growth > 2 && is_within(search, NEAR_ENOUGH))
            return conclude(search, LEAST_SQUARES_CONVERGED);
        search->growth *= 2;
        search->damping *= search->growth;
        return propose_step(search);
    }
    accept_trial(search, cost);
    search->damping *= fmax(0.1, 1 - pow(2 * gain - 1, 3));
    bool is_faithful = gain * search->foreseen > FAITHFUL_GAIN * search->attainable;
    bool is_small = search->attainable < pow(SMALL_EFFECT * search->function.magnitude, 2);
    if (search->rough && is_small && is_faithful)
        return LEAST_SQUARES_CONVERGED;
    search->drift += sqrt(search->attainable) / search->function.magnitude;
    bool is_fresh = !search->jacobian.central && is_faithful &&
                    search->drift * sqrt((double)search->function.residuals) < MOST_BIAS;
    return is_fresh ? use_jacobian(search) : begin_jacobian(search);
}

LeastSquaresState least_squares_tell(LeastSquares *search, bool has_value)
{
    double cost =
        has_value ? vector_dot(search->function.residuals, search->room, search->room) : INFINITY;
    if (search->awaiting == AWAITING_COLUMN)
        return take_column(search, isfinite(cost));
    if (search->awaiting == AWAITING_STEP)
        return take_step(search, cost);
    if (!isfinite(cost))
        return LEAST_SQUARES_NO_VALUE;
    accept_trial(search, cost);
    return begin_jacobian(search);
}

/* An entry of the projector onto the first `nullity` eigenvectors. */
static double null_projection(const LeastSquares *search, size_t nullity, size_t j, size_t k)
{
    size_t n = search->function.unknowns;
    double sum = 0;
    for (size_t v = 0; v < nullity; v++)
        sum += search->vectors[v * n + j] * search->vectors[v * n + k];
    return sum;
}

/* The covariance is the variance times the pseudo-inverse of J^T J. */
void least_squares_estimate(LeastSquares *search, Estimate *estimates)
{
    size_t n = search->function.unknowns;
    plan_step(search, resolution(search), false);
    decompose(search);
    size_t nullity = 0;
    size_t rank = 0;
    for (size_t j = 0; j < n; j++) {
        nullity += search->values[j] < resolution(search);
        rank += search->gram[j][j] > 0;
    }
    double scatter = variance(search, rank - nullity);
    for (size_t j = 0; j < n; j++) {
        Estimate estimate = {.error = NAN, .group = j, .at_limit = search->limited[j]};
        double length = sqrt(search->gram[j][j]);
        if (length > 0 && null_projection(search, nullity, j, j) > LEAST_LOADING) {
            for (size_t k = j; k-- > 0;)
                if (isnan(estimates[k].error) &&
                    fabs(null_projection(search, nullity, j, k)) > LEAST_LOADING)
                    estimate.group = estimates[k].group;
            estimate.valley = null_projection(search, nullity, j, estimate.group) / length;
        } else if (length > 0) {
            double inverse = 0;
            for (size_t v = nullity; v < n; v++)
                inverse += pow(search->vectors[v * n + j], 2) / search->values[v];
            estimate.error = sqrt(scatter * inverse) / length;
        }
        estimates[j] = estimate;
    }
}
