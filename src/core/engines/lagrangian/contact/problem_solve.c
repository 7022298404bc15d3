/* Solves a problem in one mode.
 *
 * The active rows must have w = 0. A sliding friction's force is -limit(u) along its slip; putting
 * that in makes the equations unsymmetric, so they are solved by Newton's method with LU. Iterating
 * on the normal force instead can diverge, even where the problem is well posed. */
#include <string.h>

#include "core/engines/lagrangian/contact/contacts.h"
#include "core/linalg/lu.h"
#include "core/linalg/vector.h"

/* A row that has only this share of its entry in W left over from the others depends on them. */
#define DEPENDENT_SHARE 1e-11

/* As shares of the terms in a row's w. The second will do once the rounds have run out. */
#define SOLVED_SHARE 1e-14
#define NEARLY_SOLVED_SHARE 1e-9
enum { QUICK_ROUNDS = 4, MOST_ROUNDS = 200 };

static const double *delassus_row(const Problem *problem, size_t row)
{
    return problem->delassus + row * problem->capacity;
}

/* The next row of Cholesky's factor of the pivots' W. Returns what is left of the diagonal. */
static double eliminate(const Problem *problem, size_t row, double *out)
{
    const double *entries = delassus_row(problem, row);
    for (size_t p = 0; p < problem->rank; p++) {
        const double *factor = problem->factors + p * problem->capacity;
        out[p] = (entries[problem->pivots[p]] - vector_dot(p, factor, out)) / factor[p];
    }
    return entries[row] - vector_dot(problem->rank, out, out);
}

static bool is_dependent(const Problem *problem, size_t row, double left)
{
    return !(left > DEPENDENT_SHARE * delassus_row(problem, row)[row]);
}

bool item_depends_on_active_rows(Problem *problem, const Item *item)
{
    for (size_t row = item->rows.first; row < slice_end(item->rows); row++)
        if (!is_dependent(problem, row, eliminate(problem, row, problem->step)))
            return false;
    return true;
}

/* Writes each active row as a sum of independent ones, the pivots. Forces of least norm are the
 * same sums of some unknowns, one for each pivot. */
static void find_basis(Problem *problem)
{
    size_t capacity = problem->capacity;
    problem->rank = 0;
    for (size_t i = 0; i < problem->count; i++) {
        const Item *item = &problem->items[i];
        for (size_t row = item->rows.first; row < slice_end(item->rows); row++) {
            double *sum = problem->basis + row * capacity;
            memset(sum, 0, problem->row_count * sizeof *sum);
            if (!item->active)
                continue;
            size_t rank = problem->rank;
            double left = eliminate(problem, row, sum);
            if (!is_dependent(problem, row, left)) {
                memcpy(problem->factors + rank * capacity, sum, rank * sizeof *sum);
                problem->factors[rank * capacity + rank] = sqrt(left);
                problem->pivots[problem->rank++] = row;
                memset(sum, 0, rank * sizeof *sum);
                sum[rank] = 1;
                continue;
            }
            for (size_t p = rank; p-- > 0;) {
                sum[p] /= problem->factors[p * capacity + p];
                vector_add(p, sum, -sum[p], problem->factors + p * capacity);
            }
        }
    }
}

static bool slides(const Item *item)
{
    return item->kind == ITEM_FRICTION && !item->active;
}

static const double *limits_of(const Contacts *contacts, const Item *item)
{
    return contacts->problem.limits + contacts->plan->limits.items[item->subject].output +
           (item->is_static ? LIMIT_STATIC : LIMIT_KINETIC);
}

double item_limit(const Contacts *contacts, const Item *item)
{
    const Problem *problem = &contacts->problem;
    double idle = problem->idle_limits[item->subject * LIMIT_COUNT + LIMIT_KINETIC];
    return problem->widening * (*limits_of(contacts, item) - (problem->impulsive ? idle : 0));
}

static void publish_forces(Contacts *contacts)
{
    const Problem *problem = &contacts->problem;
    for (size_t k = 0; k < problem->row_count; k++)
        contacts->work->multipliers[problem->multiplier[k]] = problem->force[k];
}

/* Gives the sliding frictions their forces, and finds w. Returns how far the pivots are from 0. */
static double evaluate(Contacts *contacts)
{
    Problem *problem = &contacts->problem;
    publish_forces(contacts);
    if (contacts->model->frictions.count > 0)
        problem->limits = workspace_run(contacts->work, TAPE_LIMITS, contacts->t, contacts->y);
    for (const Item *item = problem->items; item < problem->items + problem->count; item++)
        for (size_t part = 0; slides(item) && part < item->rows.count; part++)
            problem->force[item->rows.first + part] =
                -item_limit(contacts, item) * item->direction[part];
    for (size_t k = 0; k < problem->row_count; k++)
        problem->result[k] =
            problem->start[k] +
            vector_dot(problem->row_count, delassus_row(problem, k), problem->force);
    double miss = 0;
    double size = 0;
    for (size_t p = 0; p < problem->rank; p++) {
        size_t row = problem->pivots[p];
        double terms = fabs(problem->start[row]);
        for (size_t k = 0; k < problem->row_count; k++)
            terms += fabs(delassus_row(problem, row)[k] * problem->force[k]);
        miss += fabs(problem->result[row]) / sqrt(delassus_row(problem, row)[row]);
        size += terms / sqrt(delassus_row(problem, row)[row]);
    }
    return miss == 0 ? 0 : miss / size;
}

/* The projection method: the direction is that of w with the friction's own effect put back.
 * Returns how far any has turned. */
static double turn_directions(Contacts *contacts)
{
    Problem *problem = &contacts->problem;
    double turn = 0;
    for (Item *item = problem->items; item < problem->items + problem->count; item++) {
        if (!slides(item) || !item->follows)
            continue;
        size_t size = item->rows.count;
        double effect = 0;
        for (size_t row = item->rows.first; row < slice_end(item->rows); row++)
            effect += delassus_row(problem, row)[row] * item_limit(contacts, item) / (double)size;
        double aim[FRICTION_MOST_PARTS];
        memcpy(aim, problem->result + item->rows.first, size * sizeof *aim);
        vector_add(size, aim, fmax(effect, 0), item->direction);
        double length = vector_length(size, aim);
        for (size_t part = 0; length > 0 && part < size; part++) {
            turn = fmax(turn, fabs(aim[part] / length - item->direction[part]));
            item->direction[part] = aim[part] / length;
        }
    }
    return turn;
}

/* Adds to a row of Newton's matrix what a friction's limit does to that pivot's w. */
static void add_sliding(const Contacts *contacts, const Item *item, const double *entries,
                        double *out)
{
    const Problem *problem = &contacts->problem;
    Slice forces = contacts->plan->limits.items[item->subject].forces;
    double effect = -problem->widening *
                    vector_dot(item->rows.count, entries + item->rows.first, item->direction);
    for (size_t i = 0; i < forces.count; i++) {
        size_t row = problem->row_of[contacts->plan->indices.items[forces.first + i]];
        double slope = limits_of(contacts, item)[(i + 1) * LIMIT_COUNT];
        if (row != NOT_FOUND && isfinite(slope))
            vector_add(problem->rank, out, effect * slope,
                       problem->basis + row * problem->capacity);
    }
}

static bool improve(Contacts *contacts)
{
    Problem *problem = &contacts->problem;
    size_t rank = problem->rank;
    memset(problem->matrix, 0, rank * rank * sizeof *problem->matrix);
    for (size_t p = 0; p < rank; p++) {
        const double *entries = delassus_row(problem, problem->pivots[p]);
        double *out = problem->matrix + p * rank;
        for (size_t k = 0; k < problem->row_count; k++)
            if (entries[k] != 0)
                vector_add(rank, out, entries[k], problem->basis + k * problem->capacity);
        for (size_t i = 0; i < problem->count; i++)
            if (slides(&problem->items[i]))
                add_sliding(contacts, &problem->items[i], entries, out);
        problem->step[p] = -problem->result[problem->pivots[p]];
    }
    if (!lu_factor(rank, problem->matrix, problem->swaps))
        return false;
    lu_solve(rank, problem->matrix, problem->swaps, problem->step);
    for (size_t k = 0; k < problem->row_count; k++)
        problem->force[k] +=
            vector_dot(rank, problem->basis + k * problem->capacity, problem->step);
    return true;
}

/* It always starts from no force, so that the answer does not depend on what was solved before. */
bool problem_solve(Contacts *contacts)
{
    Problem *problem = &contacts->problem;
    if (problem->overflowed)
        return false;
    memset(contacts->work->multipliers, 0, contacts->plan->multiplier_count * sizeof(double));
    for (const Item *item = problem->items; item < problem->items + problem->count; item++)
        for (size_t row = item->rows.first; row < slice_end(item->rows); row++)
            problem->force[row] = item->active ? 0 : item->least;
    find_basis(problem);
    for (int round = 0;; round++) {
        double miss = evaluate(contacts);
        bool is_close = round > 0 || miss == 0;
        double turn = is_close ? turn_directions(contacts) : 0;
        double allowed = SOLVED_SHARE * (round < QUICK_ROUNDS ? 1 : round);
        if (isnan(miss) || (is_close && fmax(miss, turn) <= allowed) || round == MOST_ROUNDS) {
            publish_forces(contacts);
            return !isnan(miss) && fmax(miss, turn) <= NEARLY_SOLVED_SHARE;
        }
        if (turn > 0)
            evaluate(contacts);
        if (!improve(contacts))
            return false;
    }
}
