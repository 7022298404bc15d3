/* Chooses the modes of contacts and frictions: a complementarity problem, solved by flipping the
 * first rule that is broken (Murty's method). Friction can make that go round in circles, so the
 * modes that have been tried are remembered and the search backs up from a dead end. As a last
 * resort, all the modes of a small problem are tried. */
#include <stdlib.h>

#include "core/engines/lagrangian/contact/contacts.h"
#include "core/linalg/vector.h"

enum { MOST_VISITS = 2048, MOST_ENUMERATED = 10 };

bool trail_init(Trail *trail)
{
    trail->visited = malloc(MOST_VISITS * sizeof *trail->visited);
    trail->path = malloc(MOST_VISITS * sizeof *trail->path);
    return trail->visited && trail->path;
}

void trail_destroy(Trail *trail)
{
    free(trail->visited);
    free(trail->path);
}

static uint64_t fingerprint(const Problem *problem)
{
    uint64_t hash = 0;
    for (const Item *item = problem->items; item < problem->items + problem->count; item++) {
        uint64_t mode = item->active ? 1 : item->rows.count == 1 && item->direction[0] < 0 ? 2 : 3;
        hash = (hash ^ hash >> 29 ^ mode) * 0x9e3779b97f4a7c15U;
    }
    return hash;
}

static void start_sliding(Item *item, const double *along, double sign)
{
    double length = vector_length(item->rows.count, along);
    item->active = false;
    item->follows = item->rows.count > 1;
    for (size_t part = 0; part < item->rows.count; part++)
        item->direction[part] = length > 0 ? sign * along[part] / length : sign * (part == 0);
}

/* Whether an item breaks a rule; if so `mended` is the mode to try in its place.
 *
 *     stuck, with more force than its limit, or unable to keep still     slides
 *     sliding, but along its force                                       sticks
 *     closed, but pulling, or drawn apart by the other rows              opens
 *     open, but pressed in                                               closes
 *
 * A redundant row that the others press in is broken too, though only their modes can mend it. */
static bool is_broken(const Contacts *contacts, const Item *item, double tolerance, Item *mended)
{
    const Problem *problem = &contacts->problem;
    size_t size = item->rows.count;
    const double *force = problem->force + item->rows.first;
    const double *result = problem->result + item->rows.first;
    double reach = sqrt(problem->delassus[item->rows.first * (problem->capacity + 1)]);
    double loose = tolerance * reach;
    *mended = *item;
    mended->active = item->is_free ? !item->active : item->active;
    if (item->kind == ITEM_CONTACT && item->is_free)
        return item->active ? (*force - item->least) * reach < -tolerance || fabs(*result) > loose
                            : *result < -loose;
    if (!item->active)
        return item->is_free && vector_dot(size, result, item->direction) < -loose;
    bool moves = vector_length(size, result) > loose;
    if (!item->is_free)
        return moves;
    start_sliding(mended, moves ? result : force, moves ? 1 : -1);
    return moves || (vector_length(size, force) - item_limit(contacts, item)) * reach > tolerance;
}

/* The problem's own size counts too, for its rounding. */
static double with_rounding(const Problem *problem, double tolerance)
{
    const double rounding = 1e-13;
    for (size_t k = 0; k < problem->row_count; k++)
        tolerance = fmax(tolerance, rounding * fabs(problem->force[k]) *
                                        sqrt(problem->delassus[k * (problem->capacity + 1)]));
    return tolerance;
}

static bool is_sound(const Contacts *contacts, double tolerance)
{
    const Problem *problem = &contacts->problem;
    Item mended;
    for (size_t i = 0; i < problem->count; i++)
        if (is_broken(contacts, &problem->items[i], with_rounding(problem, tolerance), &mended))
            return false;
    return true;
}

static bool try_flip(Contacts *contacts, size_t i, Item mended, size_t visits, struct Flip *flip)
{
    Problem *problem = &contacts->problem;
    *flip = (struct Flip){i, problem->items[i]};
    problem->items[i] = mended;
    uint64_t print = fingerprint(problem);
    for (size_t k = 0; k < visits; k++)
        if (contacts->trail.visited[k] == print) {
            problem->items[i] = flip->before;
            return false;
        }
    contacts->trail.visited[visits] = print;
    return true;
}

/* Makes the first flip that leads somewhere new. Frictions come last among the items, and first
 * here. If a redundant row is broken, or there is no solution, any active item may have to give
 * way. */
static bool flip_next(Contacts *contacts, bool solved, double tolerance, size_t visits,
                      struct Flip *flip)
{
    Problem *problem = &contacts->problem;
    bool is_overconstrained = !solved;
    Item mended;
    for (size_t i = problem->count; solved && i-- > 0;) {
        const Item *item = &problem->items[i];
        if (!is_broken(contacts, item, tolerance, &mended))
            continue;
        is_overconstrained |=
            item->active && item_depends_on_active_rows(problem, item) &&
            vector_length(item->rows.count, problem->result + item->rows.first) > 0;
        if (try_flip(contacts, i, mended, visits, flip))
            return true;
    }
    for (size_t i = problem->count; is_overconstrained && i-- > 0;) {
        mended = problem->items[i];
        if (!mended.is_free || !mended.active)
            continue;
        mended.active = false;
        if (mended.kind == ITEM_FRICTION)
            start_sliding(&mended, problem->start + mended.rows.first, 1);
        if (try_flip(contacts, i, mended, visits, flip))
            return true;
    }
    return false;
}

static bool search(Contacts *contacts, double tolerance)
{
    Problem *problem = &contacts->problem;
    Trail *trail = &contacts->trail;
    trail->visited[0] = fingerprint(problem);
    for (size_t visits = 1, depth = 0; visits < MOST_VISITS;) {
        bool solved = problem_solve(contacts);
        if (solved && is_sound(contacts, tolerance))
            return true;
        if (flip_next(contacts, solved, with_rounding(problem, tolerance), visits,
                      &trail->path[depth])) {
            visits++;
            depth++;
        } else if (depth-- > 0) {
            problem->items[trail->path[depth].item] = trail->path[depth].before;
        } else {
            break;
        }
    }
    return false;
}

static bool enumerate(Contacts *contacts, double tolerance, size_t from)
{
    Problem *problem = &contacts->problem;
    while (from < problem->count && !problem->items[from].is_free)
        from++;
    if (from == problem->count)
        return problem_solve(contacts) && is_sound(contacts, tolerance);
    Item *item = &problem->items[from];
    for (int mode = 0; mode < (item->kind == ITEM_FRICTION ? 3 : 2); mode++) {
        item->active = mode == 0;
        if (mode > 0 && item->kind == ITEM_FRICTION)
            start_sliding(item, problem->start + item->rows.first, mode == 1 ? 1 : -1);
        if (enumerate(contacts, tolerance, from + 1))
            return true;
    }
    return false;
}

bool problem_choose(Contacts *contacts, double tolerance)
{
    const Problem *problem = &contacts->problem;
    size_t free_count = 0;
    for (size_t i = 0; i < problem->count; i++)
        free_count += problem->items[i].is_free;
    return !problem->overflowed &&
           (search(contacts, tolerance) ||
            (free_count <= MOST_ENUMERATED && enumerate(contacts, tolerance, 0)));
}
