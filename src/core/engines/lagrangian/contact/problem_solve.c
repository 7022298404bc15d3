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

/* Well above rounding, so that Newton's matrix is never singular for want of it. */
#define LEAST_DAMPING 1e-11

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
    problem->condition = 1;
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
                problem->condition =
                    fmax(problem->condition, delassus_row(problem, row)[row] / left);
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

static bool follows(const Item *item)
{
    return slides(item) && item->follows;
}

/* Alart and Curnier's equation for a friction that follows: its direction d is the point of the
 * unit ball that is nearest to d + w/effect. So it slides along w, or lies inside with w = 0. */
typedef struct {
    double effect;  /* on w, of its whole limit */
    double outside; /* the length of d + w/effect, if that is over 1; otherwise 0 */
    double nearest[FRICTION_MOST_PARTS];
} Aim;

static Aim aim_of(const Contacts *contacts, const Item *item)
{
    const Problem *problem = &contacts->problem;
    size_t size = item->rows.count;
    Aim aim = {0};
    for (size_t row = item->rows.first; row < slice_end(item->rows); row++)
        aim.effect += delassus_row(problem, row)[row] * item_limit(contacts, item) / (double)size;
    aim.effect = fmax(aim.effect, 0);
    memcpy(aim.nearest, problem->result + item->rows.first, size * sizeof *aim.nearest);
    vector_add(size, aim.nearest, aim.effect, item->direction);
    double length = vector_length(size, aim.nearest);
    if (length > aim.effect)
        aim.outside = length / aim.effect;
    for (size_t part = 0; part < size; part++)
        aim.nearest[part] =
            length > 0 ? aim.nearest[part] / fmax(length, aim.effect) : item->direction[part];
    return aim;
}

/* How far any direction is from that. */
static double greatest_turn(const Contacts *contacts)
{
    const Problem *problem = &contacts->problem;
    double turn = 0;
    for (const Item *item = problem->items; item < problem->items + problem->count; item++) {
        if (!follows(item))
            continue;
        Aim aim = aim_of(contacts, item);
        for (size_t part = 0; part < item->rows.count; part++)
            turn = fmax(turn, fabs(aim.nearest[part] - item->direction[part]));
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

/* The slopes of a row's w by the unknowns: one for each pivot, and then, if `size` has room for
 * them, the directions that follow. */
static void find_slopes(const Contacts *contacts, size_t row, size_t size, double *out)
{
    const Problem *problem = &contacts->problem;
    const double *entries = delassus_row(problem, row);
    size_t column = problem->rank;
    memset(out, 0, size * sizeof *out);
    for (size_t k = 0; k < problem->row_count; k++)
        if (entries[k] != 0)
            vector_add(problem->rank, out, entries[k], problem->basis + k * problem->capacity);
    for (const Item *item = problem->items; item < problem->items + problem->count; item++) {
        if (slides(item))
            add_sliding(contacts, item, entries, out);
        for (size_t k = item->rows.first;
             follows(item) && column < size && k < slice_end(item->rows); k++)
            out[column++] = -entries[k] * item_limit(contacts, item);
    }
}

/* Newton's rows for one direction, from `first` on. Frictions that share a load leave their
 * directions open, so the step is damped, as in Levenberg's method. */
static void pose_direction(Contacts *contacts, const Item *item, size_t first, size_t size,
                           double damping)
{
    Problem *problem = &contacts->problem;
    size_t parts = item->rows.count;
    double *rows = problem->matrix + first * size;
    Aim aim = aim_of(contacts, item);
    for (size_t part = 0; part < parts; part++) {
        find_slopes(contacts, item->rows.first + part, size, rows + part * size);
        vector_scale(size, rows + part * size, aim.effect > 0 ? 1 / aim.effect : 0);
        rows[part * size + first + part] += aim.effect > 0 ? 1 - damping : 0;
        problem->step[first + part] = aim.nearest[part] - item->direction[part];
    }
    for (size_t column = 0; column < size; column++) {
        double along = 0;
        for (size_t part = 0; aim.outside > 0 && part < parts; part++)
            along += aim.nearest[part] * rows[part * size + column];
        for (size_t part = 0; part < parts; part++) {
            double *entry = &rows[part * size + column];
            *entry = (column == first + part) -
                     (*entry - along * aim.nearest[part]) / fmax(aim.outside, 1);
        }
    }
}

/* One round of Newton's method. The directions stay as they are if `turn` is 0. */
static bool improve(Contacts *contacts, double turn)
{
    Problem *problem = &contacts->problem;
    Item *end = problem->items + problem->count;
    size_t rank = problem->rank;
    size_t size = rank;
    for (const Item *item = problem->items; turn > 0 && item < end; item++)
        size += follows(item) ? item->rows.count : 0;
    for (size_t p = 0; p < rank; p++) {
        find_slopes(contacts, problem->pivots[p], size, problem->matrix + p * size);
        problem->step[p] = -problem->result[problem->pivots[p]];
    }
    size_t first = rank;
    for (const Item *item = problem->items; first < size && item < end; item++)
        if (follows(item)) {
            pose_direction(contacts, item, first, size, fmax(turn, LEAST_DAMPING));
            first += item->rows.count;
        }
    if (!lu_factor(size, problem->matrix, problem->swaps))
        return false;
    lu_solve(size, problem->matrix, problem->swaps, problem->step);
    for (size_t k = 0; k < problem->row_count; k++)
        problem->force[k] +=
            vector_dot(rank, problem->basis + k * problem->capacity, problem->step);
    first = rank;
    for (Item *item = problem->items; first < size && item < end; item++)
        if (follows(item)) {
            vector_add(item->rows.count, item->direction, 1, problem->step + first);
            first += item->rows.count;
        }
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
        double turn = is_close ? greatest_turn(contacts) : 0;
        double allowed = SOLVED_SHARE * (round < QUICK_ROUNDS ? 1 : round);
        if (isnan(miss) || (is_close && fmax(miss, turn) <= allowed) || round == MOST_ROUNDS) {
            publish_forces(contacts);
            return !isnan(miss) && fmax(miss, turn) <= NEARLY_SOLVED_SHARE;
        }
        if (!improve(contacts, turn))
            return false;
    }
}
