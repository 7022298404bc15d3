/* Putting a problem together. */
#include <stdlib.h>

#include "core/engines/lagrangian/contact/contacts.h"

/* Each coordinate can be held by a few redundant rows, but no sound model has more at once. */
enum { ROWS_PER_COORDINATE = 8, SPARE_ROWS = 32, MOST_ROWS = 1024 };

/* A sum is rounding if it is left with this share of its terms, or with the second share of the
 * greatest in any coordinate, which leaks into it through the solution. Rows that are nearly
 * parallel leak more, up to the third. */
#define CANCELLED_SHARE 1e-13
#define LEAKED_SHARE 1e-14
#define MOST_LEAKED_SHARE 1e-10

enum { MOST_NAMES = 8 };

bool problem_init(Contacts *contacts)
{
    Problem *problem = &contacts->problem;
    size_t n = contacts->work->n;
    size_t all = contacts->plan->multiplier_count;
    size_t rows = ROWS_PER_COORDINATE * n + SPARE_ROWS;
    rows = rows < MOST_ROWS ? rows : MOST_ROWS;
    rows = problem->capacity = rows < all ? rows : all;
    size_t limits = contacts->model->frictions.count * LIMIT_COUNT;
    double *memory = problem->mobility =
        array_new(rows * (n + 4 * rows + 4) + limits, sizeof *memory);
    problem->items = array_new(rows + 1, sizeof *problem->items);
    problem->row_of = array_new(all + 3 * rows, sizeof *problem->row_of);
    if (!memory || !problem->items || !problem->row_of)
        return false;
    problem->multiplier = problem->row_of + all;
    problem->pivots = problem->multiplier + rows;
    problem->swaps = problem->pivots + rows;
    for (size_t k = 0; k < all; k++)
        problem->row_of[k] = NOT_FOUND;
    memory += rows * n;
    double **squares[] = {&problem->delassus, &problem->factors, &problem->basis, &problem->matrix};
    double **vectors[] = {&problem->start, &problem->force, &problem->result, &problem->step};
    for (size_t i = 0; i < COUNT(squares); i++)
        *squares[i] = carve(&memory, rows * rows);
    for (size_t i = 0; i < COUNT(vectors); i++)
        *vectors[i] = carve(&memory, rows);
    problem->idle_limits = memory;
    return true;
}

void problem_destroy(Problem *problem)
{
    free(problem->items);
    free(problem->row_of);
    free(problem->mobility);
}

void problem_begin(Contacts *contacts, bool impulsive)
{
    Problem *problem = &contacts->problem;
    for (size_t k = 0; k < problem->row_count; k++)
        problem->row_of[problem->multiplier[k]] = NOT_FOUND;
    problem->count = problem->row_count = 0;
    problem->overflowed = false;
    problem->impulsive = impulsive;
    problem->widening = 1;
    for (size_t k = 0; k < contacts->model->constraints.count; k++)
        problem_add(contacts, ITEM_CONSTRAINT, k);
}

static void add_row(Contacts *contacts, size_t multiplier)
{
    Problem *problem = &contacts->problem;
    size_t row = problem->row_count++;
    double *mobility = problem->mobility + row * contacts->work->n;
    problem->multiplier[row] = multiplier;
    problem->row_of[multiplier] = row;
    row_mobility(contacts, multiplier, mobility);
    for (size_t k = 0; k <= row; k++)
        problem->delassus[row * problem->capacity + k] =
            problem->delassus[k * problem->capacity + row] =
                row_along(contacts, problem->multiplier[k], mobility);
}

static Slice multipliers_of(const Model *model, ItemKind kind, size_t subject)
{
    switch (kind) {
    case ITEM_CONSTRAINT: return (Slice){model->constraints.items[subject].multiplier, 1};
    case ITEM_CONTACT: return (Slice){model->contacts.items[subject].multiplier, 1};
    case ITEM_FRICTION: break;
    }
    return (Slice){model->frictions.items[subject].multiplier,
                   model->frictions.items[subject].size};
}

Item *problem_add(Contacts *contacts, ItemKind kind, size_t subject)
{
    Problem *problem = &contacts->problem;
    Slice multipliers = multipliers_of(contacts->model, kind, subject);
    Item *item = &problem->items[problem->count];
    *item = (Item){kind, subject, {problem->row_count, multipliers.count}, .active = true};
    if (slice_end(item->rows) > problem->capacity) {
        problem->overflowed = true;
        return item;
    }
    problem->count++;
    for (size_t k = multipliers.first; k < slice_end(multipliers); k++)
        add_row(contacts, k);
    return item;
}

static bool is_active_row(const Problem *problem, size_t row)
{
    for (size_t i = 0; i < problem->count; i++)
        if (problem->items[i].rows.first == row)
            return problem->items[i].active;
    return false;
}

bool problem_bears(Contacts *contacts, size_t friction, bool active_only)
{
    const Problem *problem = &contacts->problem;
    Slice forces = contacts->plan->limits.items[friction].forces;
    for (size_t i = forces.first; i < slice_end(forces); i++) {
        size_t row = problem->row_of[contacts->plan->indices.items[i]];
        if (row != NOT_FOUND && (!active_only || is_active_row(problem, row)))
            return true;
    }
    return !problem->impulsive &&
           (forces.count == 0 || problem->idle_limits[friction * LIMIT_COUNT + LIMIT_STATIC] != 0);
}

void problem_pose(Contacts *contacts, size_t which)
{
    Problem *problem = &contacts->problem;
    for (size_t k = 0; k < problem->row_count; k++) {
        problem->start[k] = row_output(contacts, problem->multiplier[k], which);
        if (which == ROW_BIAS)
            problem->start[k] += row_along(contacts, problem->multiplier[k], contacts->free_motion);
    }
}

static double size_of_change(const Contacts *contacts, const double *forces, size_t i)
{
    const Problem *problem = &contacts->problem;
    double size = 0;
    for (size_t k = 0; k < problem->row_count; k++)
        size += fabs(forces[k] * problem->mobility[k * contacts->work->n + i]);
    return size;
}

void problem_apply(const Contacts *contacts, const double *forces, double *x)
{
    const Problem *problem = &contacts->problem;
    size_t n = contacts->work->n;
    double leak = fmin(LEAKED_SHARE * problem->condition, MOST_LEAKED_SHARE);
    double greatest = 0;
    for (size_t i = 0; i < n; i++)
        greatest = fmax(greatest, size_of_change(contacts, forces, i) *
                                      sqrt(solve_own_mass(contacts->work, i)));
    for (size_t i = 0; i < n; i++) {
        double size = size_of_change(contacts, forces, i);
        double own = CANCELLED_SHARE * (size + fabs(x[i]));
        for (size_t k = 0; k < problem->row_count; k++)
            x[i] += forces[k] * problem->mobility[k * n + i];
        double mass = solve_own_mass(contacts->work, i);
        bool leaked = size > 0 && mass > 0 && fabs(x[i]) * sqrt(mass) <= leak * greatest;
        x[i] = fabs(x[i]) <= own || leaked ? 0 : x[i];
    }
}

void problem_name_items(const Contacts *contacts, Error *error)
{
    const Problem *problem = &contacts->problem;
    const Model *model = contacts->model;
    for (size_t i = 0; i < problem->count && i < MOST_NAMES; i++) {
        const Item *item = &problem->items[i];
        const char *name =
            item->kind == ITEM_CONSTRAINT ? model->constraints.items[item->subject].name
            : item->kind == ITEM_CONTACT  ? model->contacts.items[item->subject].name
                                          : model->frictions.items[item->subject].name;
        error_append(error, "%s%s", i == 0 ? "" : i + 1 < problem->count ? ", " : " and ", name);
    }
    if (problem->count > MOST_NAMES)
        error_append(error, " and others");
    if (problem->overflowed)
        error_append(error, ", which are past the limit of %zu at once", problem->capacity);
}
