/* With no terms in the rates the modes are the eigenvectors of the stiffness. Otherwise they are
 * the motions u exp(s t) with (s^2 + s C + K) u = 0, from the equations in first-order form. */
#include "core/measure/modes.h"

#include <complex.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "core/linalg/eigen.h"
#include "core/linalg/vector.h"
#include "core/measure/reduction.h"

/* Shares of the largest eigenvalue that are rounding. A double root is only good to the second. */
static const double ROUNDING = 1e-13, DOUBLE_ROOT = 1e-7;

static bool has_rate_terms(const Reduction *reduction)
{
    size_t r = reduction->r;
    double frequency = sqrt(vector_largest(r, reduction->values));
    return vector_largest(r * r, reduction->damping) > ROUNDING * frequency ||
           reduction_is_circulatory(reduction);
}

/* The first of the largest, so that rounding does not choose between equals. */
static size_t leading_index(size_t n, const double *real, const double *imaginary)
{
    size_t best = 0;
    for (size_t i = 1; i < n; i++)
        if (hypot(real[i], imaginary[i]) > (1 + 1e-9) * hypot(real[best], imaginary[best]))
            best = i;
    return best;
}

static double tidy(double value, double scale)
{
    return fabs(value) <= ROUNDING * scale ? 0 : value;
}

/* Turns the real and imaginary parts of a displacement, side by side in `shape`, into the
 * coordinates and rates of the motion Re(displacement exp(s t)), scaled as Mode has it. */
static void normalise(size_t n, double *shape, Complex s)
{
    size_t leader = leading_index(n, shape, shape + n);
    Complex scale = shape[leader] + shape[n + leader] * I;
    for (size_t i = 0; i < n; i++) {
        Complex part = i == leader ? 1 : (shape[i] + shape[n + i] * I) / scale;
        shape[i] = tidy(creal(part), 1);
        shape[n + i] = tidy(creal(s * part), cabs(s));
    }
}

static void take_plain_modes(Modes *modes, const Reduction *reduction, double stiffness,
                             double *shapes)
{
    size_t n = reduction->n;
    modes->count = reduction->r;
    double scale = fmax(stiffness, vector_largest(reduction->r, reduction->values));
    for (size_t k = 0; k < reduction->r; k++) {
        double value = tidy(reduction->values[k], scale);
        double *shape = shapes + 2 * n * k;
        reduction_expand(reduction, reduction->vectors + k * reduction->r, shape);
        normalise(n, shape, 0);
        modes->modes[k] = (Mode){value, value < 0 ? NAN : sqrt(value),
                                 value < 0 ? -sqrt(-value) : 0, value < 0, shape};
    }
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_falling_frequency(const void *a, const void *b)
{
    return compare(cimag(*(const Complex *)b), cimag(*(const Complex *)a));
}

static int by_falling_growth(const void *a, const void *b)
{
    return compare(creal(*(const Complex *)b), creal(*(const Complex *)a));
}

static int by_rising_omega_squared(const void *a, const void *b)
{
    const Mode *first = a;
    const Mode *second = b;
    /* A mode that flutters has a twin that dies, whose frequency differs only by rounding. */
    bool twins =
        first->unstable != second->unstable &&
        fabs(first->omega_squared - second->omega_squared) <= DOUBLE_ROOT * first->omega_squared;
    int order = twins ? 0 : compare(first->omega_squared, second->omega_squared);
    order = order ? order : compare(first->decay, second->decay);
    return order ? order : (first->shape > second->shape) - (first->shape < second->shape);
}

/* Leaves one root for each mode in the first r places: one of each conjugate pair, and the upper
 * half of the real ones, which outlast the others. With damping the lower half follows, but for the
 * twins of double roots. Returns how many there are; 0 on failure. */
static size_t find_roots(const Reduction *reduction, double scale, bool damped, Complex *matrix,
                         Complex *roots)
{
    size_t r = reduction->r;
    for (size_t i = 0; i < r; i++) {
        matrix[i * 2 * r + r + i] = scale;
        for (size_t j = 0; j < r; j++) {
            matrix[(r + i) * 2 * r + j] = -reduction->stiffness[i * r + j] / scale;
            matrix[(r + i) * 2 * r + r + j] = -reduction->damping[i * r + j];
        }
    }
    if (!eigen_general(2 * r, matrix, roots))
        return 0;
    qsort(roots, 2 * r, sizeof *roots, by_falling_frequency);
    size_t pairs = 0;
    while (pairs < r && cimag(roots[pairs]) > DOUBLE_ROOT * scale)
        pairs++;
    qsort(roots + pairs, 2 * (r - pairs), sizeof *roots, by_falling_growth);
    size_t count = pairs;
    for (size_t k = pairs; k < (damped ? 2 * r - pairs : r); k++) {
        double root = fabs(creal(roots[k])) > DOUBLE_ROOT * scale ? creal(roots[k]) : 0;
        if (k < r || creal(roots[r - 1]) - root > DOUBLE_ROOT * scale)
            roots[count++] = root;
    }
    return count;
}

static Complex inner_product(size_t r, const Complex *a, const Complex *b)
{
    Complex sum = 0;
    for (size_t i = 0; i < r; i++)
        sum += conj(a[i]) * b[i];
    return sum;
}

/* Inverse iteration for row k of `vectors`, kept apart from the earlier ones of an equal root. */
static void find_vector(const Reduction *reduction, double scale, const Complex *roots, size_t k,
                        Complex *matrix, Complex *vectors)
{
    size_t r = reduction->r;
    Complex s = roots[k];
    Complex *u = vectors + k * r;
    for (size_t i = 0; i < r; i++)
        u[i] = sin(1 + (double)((i + 1) * (i + k + 1)));
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < r * r; i++)
            matrix[i] = (reduction->stiffness[i] + s * reduction->damping[i] +
                         (i % (r + 1) == 0 ? s * s : 0)) /
                        (scale * scale);
        solve_general(r, matrix, u, 1e-14);
        for (size_t j = 0; j < k; j++) {
            Complex overlap = inner_product(r, vectors + j * r, u);
            bool is_apart = cabs(overlap) < (1 - 1e-9) * sqrt(creal(inner_product(r, u, u)));
            for (size_t i = 0; is_apart && cabs(roots[j] - s) <= 1e-10 * scale && i < r; i++)
                u[i] -= overlap * vectors[j * r + i];
        }
        double length = sqrt(creal(inner_product(r, u, u)));
        for (size_t i = 0; i < r; i++)
            u[i] /= length;
    }
}

static Mode describe_root(Complex s, double scale, bool damped, const double *shape)
{
    bool unstable = creal(s) > DOUBLE_ROOT * scale;
    double omega = cimag(s);
    double decay = damped || fabs(creal(s)) > DOUBLE_ROOT * scale ? tidy(-creal(s), scale) : 0;
    double omega_squared = unstable && omega == 0 ? -decay * decay : omega * omega;
    return (Mode){omega_squared, unstable ? NAN : omega, decay, unstable, shape};
}

static bool take_general_modes(Modes *modes, Reduction *reduction, double *shapes, Error *error)
{
    size_t n = reduction->n;
    size_t r = reduction->r;
    if (r > MODES_DAMPED_LIMIT)
        return error_set(error,
                         "with damping or gyroscopic terms, modes are found for up to "
                         "the limit of %d coordinates, and this has %zu",
                         MODES_DAMPED_LIMIT, r);
    Complex *matrix = arena_alloc(&reduction->arena, (6 * r * r + 2 * r) * sizeof *matrix);
    if (!matrix)
        return error_no_memory(error);
    Complex *vectors = matrix + 4 * r * r;
    Complex *roots = vectors + 2 * r * r;
    double drag = vector_largest(r * r, reduction->damping);
    double scale = fmax(sqrt(vector_largest(r * r, reduction->stiffness)), drag);
    modes->damped = reduction_part(reduction, reduction->damping, 1) > 1e-10 * drag;
    modes->gyroscopic = reduction_part(reduction, reduction->damping, -1) > 1e-10 * drag;
    size_t count = find_roots(reduction, scale, modes->damped, matrix, roots);
    if (count == 0)
        return error_set(error, "the frequencies could not be found");
    modes->count = count;
    for (size_t k = 0; k < count; k++) {
        double *shape = shapes + 2 * n * k;
        find_vector(reduction, scale, roots, k, matrix, vectors);
        for (size_t half = 0; half < 2; half++) {
            for (size_t i = 0; i < r; i++)
                reduction->scratch[i] =
                    half ? cimag(vectors[k * r + i]) : creal(vectors[k * r + i]);
            reduction_expand(reduction, reduction->scratch, shape + half * n);
        }
        normalise(n, shape, roots[k]);
        modes->modes[k] = describe_root(roots[k], scale, modes->damped, shape);
    }
    qsort(modes->modes, r, sizeof *modes->modes, by_rising_omega_squared);
    return true;
}

/* As shares of the position, and of the change in the force that a smooth one would have. */
static const double KINK_NUDGE = 1e-6, KINK_SHARE = 1e-2;

/* Moves a little to either side, where the force should be what the stiffness foretells. */
static bool find_kink(Modes *modes, Reduction *reduction, double size, double stiffness,
                      Error *error)
{
    size_t n = reduction->n;
    size_t r = reduction->r;
    double *u = arena_alloc(&modes->arena, 2 * (r + n) * sizeof *u);
    if (!u)
        return error_no_memory(error);
    double *change = u + r;
    double *move = change + r;
    double *centre = memcpy(move + n, reduction->position, n * sizeof *u);
    double nudge = KINK_NUDGE * (size > 0 ? size : sqrt(vector_largest(n, reduction->weights)));
    for (size_t k = 0; k < r; k++)
        u[k] = nudge / sqrt((double)k + 1);
    for (size_t k = 0; k < r; k++)
        change[k] = -vector_dot(r, reduction->stiffness + k * r, u);
    double allowed = KINK_SHARE * (vector_largest(r, change) + fabs(stiffness) * nudge);
    reduction_expand(reduction, u, move);
    for (int side = -1; side <= 1; side += 2) {
        memcpy(reduction->position, centre, n * sizeof *u);
        vector_add(n, reduction->position, side, move);
        Error outside;
        modes->at_kink |= !reduction_update(reduction, &outside);
        for (size_t k = 0; k < r; k++)
            modes->at_kink |= fabs(reduction->force[k] - side * change[k]) > allowed;
    }
    return true;
}

static bool take_modes(Modes *modes, Reduction *reduction, Error *error)
{
    size_t n = reduction->n;
    double stiffness = 0;
    if (!reduction_find_equilibrium(reduction, &stiffness, error))
        return false;
    modes->equilibrium = arena_alloc(&modes->arena, (1 + 4 * reduction->r) * n * sizeof(double));
    modes->modes = arena_alloc(&modes->arena, 2 * reduction->r * sizeof *modes->modes);
    if (!modes->equilibrium || !modes->modes)
        return error_no_memory(error);
    const double *start = reduction->start;
    double size =
        reduction_length(reduction, start) + reduction_length(reduction, reduction->position);
    for (size_t i = 0; i < n; i++)
        modes->equilibrium[i] =
            tidy(reduction->position[i], 10 * size * sqrt(reduction->weights[i]));
    if (!has_rate_terms(reduction))
        take_plain_modes(modes, reduction, stiffness, modes->equilibrium + n);
    else if (!take_general_modes(modes, reduction, modes->equilibrium + n, error))
        return false;
    modes->degrees = n;
    return !sim_is_piecewise(reduction->sim) || find_kink(modes, reduction, size, stiffness, error);
}

static bool can_have_modes(const Sim *sim, Error *error)
{
    if (!instrument_suits(&(Instrument){.kind = &instrument_modes}, sim, error))
        return false;
    if (sim_degrees(sim) == 0)
        return error_set(error, "normal modes are those of coordinates, and this system has none");
    if (sim_degrees(sim) > MODES_COORDINATE_LIMIT)
        return error_set(error,
                         "modes are found for up to the limit of %d coordinates, and "
                         "this has %zu",
                         MODES_COORDINATE_LIMIT, sim_degrees(sim));
    return !sim_depends_on_time(sim) ||
           error_set(error, "the equations depend on the time t, so there is no equilibrium to "
                            "oscillate about; set the drive to 0");
}

bool modes_find(Modes *modes, Sim *sim, Error *error)
{
    return modes_find_steady(modes, sim, NULL, error);
}

bool modes_find_steady(Modes *modes, Sim *sim, Routhian *routhian, Error *error)
{
    *modes = (Modes){0};
    Reduction reduction = {0};
    bool found = can_have_modes(sim, error) && reduction_init(&reduction, sim, routhian, error) &&
                 take_modes(modes, &reduction, error);
    reduction_destroy(&reduction);
    return found;
}

static bool reduce_here(Reduction *reduction, Sim *sim, Routhian *routhian)
{
    Error error;
    return can_have_modes(sim, &error) && reduction_init(reduction, sim, routhian, &error) &&
           reduction_update(reduction, &error);
}

bool modes_may_decay(Sim *sim, Routhian *routhian)
{
    Reduction reduction = {0};
    bool may = reduce_here(&reduction, sim, routhian) && has_rate_terms(&reduction);
    reduction_destroy(&reduction);
    return may;
}

bool modes_is_balanced(Sim *sim)
{
    enum { MOST_COORDINATES = 12 };
    size_t n = sim_degrees(sim);
    if (n > MOST_COORDINATES || vector_largest(n, sim_rates(sim)) > 0)
        return false;
    Reduction reduction = {0};
    bool balanced = reduce_here(&reduction, sim, NULL) &&
                    vector_length(reduction.r, reduction.force) <=
                        2 * DBL_EPSILON * vector_largest(reduction.r, reduction.values) *
                            reduction_length(&reduction, reduction.position);
    reduction_destroy(&reduction);
    return balanced;
}

void modes_destroy(Modes *modes)
{
    arena_destroy(&modes->arena);
    *modes = (Modes){0};
}

void modes_excite(const Modes *modes, size_t mode, double amplitude, double *phase)
{
    size_t n = modes->degrees;
    memcpy(phase, modes->equilibrium, n * sizeof *phase);
    memset(phase + n, 0, n * sizeof *phase);
    vector_add(2 * n, phase, amplitude, modes->modes[mode].shape);
}
