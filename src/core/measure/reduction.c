#include "core/measure/reduction.h"

#include <string.h>

#include "core/linalg/cholesky.h"
#include "core/linalg/eigen.h"
#include "core/linalg/vector.h"

enum { PROJECTION_LIMIT = 60 };

static size_t index_in_sim(const Reduction *reduction, size_t i)
{
    return reduction->routhian ? routhian_remaining(reduction->routhian).items[i] : i;
}

const Column *reduction_coordinate(const Reduction *reduction, size_t i)
{
    return &sim_columns(
        reduction->sim)[sim_places(reduction->sim)->q.first + index_in_sim(reduction, i)];
}

bool reduction_init(Reduction *reduction, Sim *sim, Routhian *routhian, Error *error)
{
    size_t n = routhian ? routhian_remaining(routhian).count : sim_degrees(sim);
    size_t m = routhian ? routhian_constraint_count(routhian) : sim_constraint_count(sim);
    *reduction = (Reduction){sim, routhian, .n = n, .m = m, .r = n > m ? n - m : 0};
    if (reduction->r == 0)
        return error_set(error, "the constraints leave nothing free to move");
    Linearisation *full = &reduction->full;
    double **vectors[] = {&reduction->position, &reduction->multipliers, &reduction->force,
                          &reduction->values,   &reduction->weights,     &full->force,
                          &full->violation,     &reduction->start};
    double **matrices[] = {&reduction->basis,   &reduction->stiffness, &reduction->damping,
                           &reduction->vectors, &reduction->scratch,   &full->mass,
                           &full->damping,      &full->stiffness,      &full->jacobian};
    size_t count = COUNT(vectors) * n + COUNT(matrices) * n * n;
    double *numbers = arena_alloc(&reduction->arena, count * sizeof *numbers);
    full->rolling = arena_alloc(&reduction->arena, n * sizeof *full->rolling);
    if (!numbers || !full->rolling || !constrained_init(&reduction->solver, n, m))
        return error_no_memory(error);
    for (size_t i = 0; i < COUNT(vectors); i++)
        *vectors[i] = numbers + i * n;
    for (size_t i = 0; i < COUNT(matrices); i++)
        *matrices[i] = numbers + COUNT(vectors) * n + i * n * n;
    for (size_t i = 0; i < n; i++)
        reduction->position[i] = reduction->start[i] = sim_phase(sim)[index_in_sim(reduction, i)];
    full->position = reduction->position;
    full->multipliers = reduction->multipliers;
    return true;
}

void reduction_destroy(Reduction *reduction)
{
    constrained_destroy(&reduction->solver);
    arena_destroy(&reduction->arena);
}

double reduction_length(const Reduction *reduction, const double *displacement)
{
    double sum = 0;
    for (size_t i = 0; i < reduction->n; i++)
        sum += displacement[i] * displacement[i] / reduction->weights[i];
    return sqrt(sum);
}

/* The weights W are the inverse masses, which make coordinates of any unit comparable. */
static bool linearise(Reduction *reduction, Error *error)
{
    size_t n = reduction->n;
    const Linearisation *full = &reduction->full;
    if (!(reduction->routhian ? routhian_linearise(reduction->routhian, &reduction->full, error)
                              : sim_linearise(reduction->sim, &reduction->full, error)))
        return false;
    double heaviest = vector_largest(n * n, full->mass);
    for (size_t i = 0; i < n; i++) {
        double mass = full->mass[i * n + i];
        reduction->weights[i] = 1 / (mass > 0 ? mass : heaviest);
    }
    double sum = vector_length(n, full->force) + vector_length(n * n, full->stiffness) +
                 vector_length(n * n, full->damping) + vector_length(n, reduction->weights);
    return isfinite(sum) || error_set(error, "the forces have no finite slope there");
}

/* Moves are measured with the masses alone, since the whole mass matrix may be singular. */
static bool factor_constraints(Reduction *reduction, Error *error)
{
    Constrained *solver = &reduction->solver;
    size_t n = reduction->n;
    solver->jacobian = reduction->full.jacobian;
    for (size_t i = 0; i < n * n; i++)
        solver->inertia[i] = i % (n + 1) == 0 ? 1 / reduction->weights[i / n] : 0;
    return (constrained_factor_inertia(solver) == NOT_FOUND &&
            constrained_factor_rows(solver) == NOT_FOUND) ||
           error_set(error, "the constraints are not independent there");
}

/* Gives the shortest move that takes `miss` out of J x. */
static void cancel(Reduction *reduction, const double *miss, double *move)
{
    memset(move, 0, reduction->n * sizeof *move);
    for (size_t k = 0; k < reduction->m; k++)
        reduction->solver.residual[k] = -miss[k];
    constrained_correct(&reduction->solver, move);
}

/* Lets the multipliers take up as much of the force as they can, and steps onto the constraints. */
static bool project_once(Reduction *reduction, double *distance, Error *error)
{
    const Linearisation *full = &reduction->full;
    double *change = reduction->scratch;
    if (!factor_constraints(reduction, error))
        return false;
    for (size_t i = 0; i < reduction->m; i++)
        if (full->rolling[i] && full->violation[i] != 0)
            return error_set(error, "a constraint on the rates keeps it from ever resting");
    memcpy(change, full->force, reduction->n * sizeof *change);
    constrained_solve(&reduction->solver, change, NULL);
    vector_add(reduction->m, reduction->multipliers, 1, reduction->solver.residual);
    cancel(reduction, full->violation, change);
    vector_add(reduction->n, reduction->position, 1, change);
    *distance = reduction_length(reduction, change);
    return linearise(reduction, error);
}

static bool project(Reduction *reduction, Error *error)
{
    double first = 0;
    double previous = INFINITY;
    for (int i = 0; i < PROJECTION_LIMIT; i++) {
        double distance = 0;
        if (!project_once(reduction, &distance, error))
            return false;
        first = i == 0 ? distance : first;
        double size = first + reduction_length(reduction, reduction->position);
        bool is_rounding = distance > previous / 2 && distance <= 1e-9 * size;
        if (i > 0 && (distance <= 1e-14 * size || is_rounding))
            return factor_constraints(reduction, error);
        previous = distance;
    }
    return error_set(error, "the constraints cannot be met there");
}

/* The free directions are the eigenvectors of the projector onto them, scaled to be symmetric. */
static bool find_free_directions(Reduction *reduction)
{
    size_t n = reduction->n;
    size_t m = reduction->m;
    for (size_t i = 0; i < n; i++) {
        double *row = reduction->scratch + i * n;
        for (size_t k = 0; k < m; k++)
            reduction->values[k] = reduction->full.jacobian[k * n + i];
        cancel(reduction, reduction->values, row);
        for (size_t j = 0; j < n; j++)
            row[j] = (i == j) + row[j] * sqrt(reduction->weights[i] / reduction->weights[j]);
    }
    if (!eigen_symmetric(n, reduction->scratch, reduction->values, reduction->vectors))
        return false;
    for (size_t i = 0; i < reduction->r * n; i++)
        reduction->basis[i] = reduction->vectors[m * n + i] * sqrt(reduction->weights[i % n]);
    return true;
}

static void multiply(size_t n, const double *matrix, const double *vector, double *out)
{
    for (size_t i = 0; i < n; i++)
        out[i] = vector_dot(n, matrix + i * n, vector);
}

/* Gram and Schmidt's process under the mass matrix, done twice over to undo its rounding. */
static bool give_unit_mass(Reduction *reduction)
{
    size_t n = reduction->n;
    double *momenta = reduction->scratch;
    for (size_t k = 0; k < reduction->r; k++) {
        double *direction = reduction->basis + k * n;
        for (size_t j = 0; j < 2 * k; j++)
            vector_add(n, direction, -vector_dot(n, direction, momenta + j % k * n),
                       reduction->basis + j % k * n);
        multiply(n, reduction->full.mass, direction, momenta + k * n);
        double mass = vector_dot(n, direction, momenta + k * n);
        if (!(mass > CHOLESKY_LEAST_PIVOT))
            return false;
        vector_scale(n, direction, 1 / sqrt(mass));
        vector_scale(n, momenta + k * n, 1 / sqrt(mass));
    }
    return true;
}

static void reduce(const Reduction *reduction, const double *matrix, double *out)
{
    size_t n = reduction->n;
    size_t r = reduction->r;
    memset(out, 0, r * r * sizeof *out);
    if (vector_largest(n * n, matrix) == 0)
        return;
    for (size_t j = 0; j < r; j++) {
        multiply(n, matrix, reduction->basis + j * n, reduction->scratch);
        for (size_t i = 0; i < r; i++)
            out[i * r + j] = vector_dot(n, reduction->basis + i * n, reduction->scratch);
    }
}

bool reduction_update(Reduction *reduction, Error *error)
{
    size_t n = reduction->n;
    size_t r = reduction->r;
    if (!linearise(reduction, error) || (reduction->m > 0 && !project(reduction, error)))
        return false;
    if (!find_free_directions(reduction) || !give_unit_mass(reduction))
        return error_set(error, "the mass matrix is singular there");
    reduce(reduction, reduction->full.stiffness, reduction->stiffness);
    reduce(reduction, reduction->full.damping, reduction->damping);
    for (size_t i = 0; i < r; i++) {
        reduction->force[i] = vector_dot(n, reduction->basis + i * n, reduction->full.force);
        for (size_t j = 0; j < r; j++)
            reduction->scratch[i * r + j] =
                (reduction->stiffness[i * r + j] + reduction->stiffness[j * r + i]) / 2;
    }
    return eigen_symmetric(r, reduction->scratch, reduction->values, reduction->vectors) ||
           error_set(error, "the stiffness is not finite there");
}

void reduction_expand(const Reduction *reduction, const double *u, double *displacement)
{
    memset(displacement, 0, reduction->n * sizeof *displacement);
    for (size_t k = 0; k < reduction->r; k++)
        vector_add(reduction->n, displacement, u[k], reduction->basis + k * reduction->n);
}

double reduction_part(const Reduction *reduction, const double *matrix, double sign)
{
    size_t r = reduction->r;
    double largest = 0;
    for (size_t i = 0; i < r; i++)
        for (size_t j = 0; j <= i; j++)
            largest = fmax(largest, fabs(matrix[i * r + j] + sign * matrix[j * r + i]) / 2);
    return largest;
}

bool reduction_is_circulatory(const Reduction *reduction)
{
    return reduction_part(reduction, reduction->stiffness, -1) >
           1e-10 * reduction_part(reduction, reduction->stiffness, 1);
}
