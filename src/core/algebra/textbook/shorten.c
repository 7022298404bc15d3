#include "core/algebra/textbook/shorten.h"

#include <math.h>

#include "core/algebra/textbook/angles.h"
#include "core/algebra/textbook/brackets.h"

enum { BRACKETS_TRIED = 8, ROUNDS = 4, MOST_TERMS = 8000 };

typedef struct {
    Algebra *algebra;
    size_t term_limit;
    const Poly *flat, *gathered; /* the best so far */
    double cost;
} Search;

/* Books multiply out sums of velocities even where that is a little longer, so that each product
 * of rates shows its coefficient. */
static double reading_cost(const Poly *poly)
{
    double cost = poly_size(poly);
    for (size_t i = 0; i < poly->count; i++) {
        const Monomial *monomial = poly->terms[i].monomial;
        for (size_t j = 0; j < monomial->count; j++) {
            Factor factor = monomial->factors[j];
            const Atom *atom = factor.atom;
            if (atom->key.op == ATOM_BRACKET && factor.power > 0 && (atom->uses & USES_RATE))
                cost += atom->size * (factor.power == 1 ? 0.5 : atom->swings ? 0.25 : 0);
        }
    }
    return cost;
}

static void consider(Search *search, const Poly *opened)
{
    if (!opened || opened == search->flat)
        return;
    const Poly *flat = angles_contract(search->algebra, opened);
    if (flat == search->flat)
        return;
    const Poly *gathered = brackets_gather(search->algebra, flat);
    double cost = reading_cost(gathered);
    if (!search->flat || cost < search->cost) {
        search->flat = flat;
        search->gathered = gathered;
        search->cost = cost;
    }
}

static const Poly *try_opening(Search *search, const Poly *poly, Opening opening,
                               const Atom *exception)
{
    if (search->algebra->effort == 0 || search->cost == 0)
        return NULL;
    return brackets_open(search->algebra, poly, opening, exception, search->term_limit);
}

/* The sum's own brackets, or none if there are too many to try one by one. */
static size_t list_brackets(const Poly *poly, const Atom *brackets[BRACKETS_TRIED])
{
    size_t count = 0;
    for (size_t i = 0; i < poly->count; i++) {
        const Monomial *monomial = poly->terms[i].monomial;
        for (size_t j = 0; j < monomial->count; j++) {
            Factor factor = monomial->factors[j];
            bool skip = factor.atom->key.op != ATOM_BRACKET || factor.power < 0;
            for (size_t k = 0; k < count; k++)
                skip |= brackets[k] == factor.atom;
            if (skip)
                continue;
            if (count == BRACKETS_TRIED)
                return 0;
            brackets[count++] = factor.atom;
        }
    }
    return count;
}

const Poly *shorten(Algebra *algebra, const Poly *poly)
{
    Search search = {algebra, .term_limit = (size_t)fmin(100 + 4 * poly_size(poly), MOST_TERMS)};
    consider(&search, poly);
    const Poly *previous = poly;
    for (Opening opening = OPEN_LINEAR; opening <= OPEN_ALL; opening++) {
        const Poly *opened = try_opening(&search, poly, opening, NULL);
        if (!opened)
            break;
        if (opened != previous)
            consider(&search, opened);
        previous = opened;
    }

    /* A top's spin, (psi' + phi' cos(theta))^2, is best kept while the rest is multiplied out. */
    const Atom *brackets[BRACKETS_TRIED];
    size_t count = list_brackets(poly, brackets);
    for (size_t i = 0; count > 1 && i < count; i++)
        if (brackets[i]->uses & USES_MOTION)
            consider(&search, try_opening(&search, poly, OPEN_SWINGING, brackets[i]));

    previous = NULL;
    for (int round = 0; round < ROUNDS && search.flat != previous; round++) {
        previous = search.flat;
        count = list_brackets(previous, brackets);
        for (size_t i = 0; i < count; i++)
            consider(&search, try_opening(&search, search.flat, OPEN_ONE, brackets[i]));
    }
    return search.gathered;
}
