#include "core/algebra/textbook/shorten.h"

#include <math.h>

#include "core/algebra/textbook/angles.h"
#include "core/algebra/textbook/brackets.h"
#include "core/algebra/textbook/powers.h"

enum { BRACKETS_TRIED = 8, ROUNDS = 4, MOST_TERMS = 8000, SHORT_BRACKET = 7 };

typedef struct {
    Algebra *algebra;
    size_t term_limit;
    const Poly *flat, *gathered; /* the best so far */
    double cost;
} Search;

static bool is_bracket(Factor factor)
{
    return factor.atom->key.op == ATOM_BRACKET && factor.power > 0;
}

/* Books multiply out some brackets even where that is a little longer: sums of velocities, so that
 * each product of rates shows its coefficient, and long sums that only a constant multiplies. */
static double dislike(const Monomial *monomial)
{
    double cost = 0;
    const Atom *sum = NULL;
    size_t others = 0;
    for (size_t i = 0; i < monomial->count; i++) {
        Factor factor = monomial->factors[i];
        const Atom *atom = factor.atom;
        bool bracket = is_bracket(factor);
        if (bracket && (atom->uses & USES_RATE))
            cost += atom->size * (factor.power == 1 ? 0.5 : atom->swings ? 0.25 : 0);
        else if (bracket && factor.power == 1 && (atom->uses & USES_MOTION) && !sum)
            sum = atom;
        else
            others += (atom->uses & USES_MOTION) || factor.power < 0;
    }
    return cost + (sum && others == 0 ? fmax(sum->size - SHORT_BRACKET, 0) / 2 : 0);
}

static double reading_cost(const Poly *poly)
{
    double cost = poly_size(poly);
    for (size_t i = 0; i < poly->count; i++)
        cost += dislike(poly->terms[i].monomial);
    return cost;
}

static void consider(Search *search, const Poly *opened)
{
    if (!opened || opened == search->flat)
        return;
    const Poly *flat = angles_contract(search->algebra, powers_tidy_roots(search->algebra, opened));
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

static bool is_denominator(Factor factor)
{
    return (factor.atom->key.op == ATOM_BRACKET || factor.atom->key.op == OP_SQRT) &&
           factor.power < 0;
}

/* The sum's own atoms of one kind, or none if there are too many to try one by one. */
static size_t list_atoms(const Poly *poly, bool wanted(Factor), Atom *atoms[BRACKETS_TRIED])
{
    size_t count = 0;
    for (size_t i = 0; i < poly->count; i++) {
        const Monomial *monomial = poly->terms[i].monomial;
        for (size_t j = 0; j < monomial->count; j++) {
            Factor factor = monomial->factors[j];
            bool skip = !wanted(factor);
            for (size_t k = 0; k < count; k++)
                skip |= atoms[k] == factor.atom;
            if (skip)
                continue;
            if (count == BRACKETS_TRIED)
                return 0;
            atoms[count++] = factor.atom;
        }
    }
    return count;
}

/* Opens the best form's brackets one by one, for as long as that helps. */
static void try_each_bracket(Search *search)
{
    const Poly *previous = NULL;
    for (int round = 0; round < ROUNDS && search->flat != previous; round++) {
        Atom *brackets[BRACKETS_TRIED];
        previous = search->flat;
        size_t count = list_atoms(previous, is_bracket, brackets);
        for (size_t i = 0; i < count; i++)
            consider(search, try_opening(search, search->flat, OPEN_ONE, brackets[i]));
    }
}

static void try_openings(Search *search, const Poly *poly)
{
    consider(search, poly);
    try_each_bracket(search);
    const Poly *best = search->flat, *previous = poly;
    for (Opening opening = OPEN_VELOCITIES; previous && opening <= OPEN_ALL; opening++) {
        const Poly *opened = try_opening(search, poly, opening, NULL);
        if (opened != previous)
            consider(search, opened);
        previous = opened;
    }

    /* A top's spin, (psi' + phi' cos(theta))^2, is best kept while the rest is multiplied out. */
    Atom *brackets[BRACKETS_TRIED];
    size_t count = list_atoms(poly, is_bracket, brackets);
    for (size_t i = 0; count > 1 && i < count; i++)
        if (brackets[i]->uses & USES_MOTION)
            consider(search, try_opening(search, poly, OPEN_SWINGING, brackets[i]));
    if (search->flat != best)
        try_each_bracket(search);
}

static void try_common_denominators(Search *search, const Poly *poly)
{
    Atom *denominators[BRACKETS_TRIED];
    size_t count = list_atoms(poly, is_denominator, denominators);
    for (size_t i = 0; i < count && search->algebra->effort; i++)
        consider(search, powers_over_lowest(search->algebra, poly, denominators[i]));
}

static Search search_on(Algebra *algebra, const Poly *poly)
{
    Search search = {algebra, .term_limit = (size_t)fmin(100 + 4 * poly_size(poly), MOST_TERMS)};
    try_openings(&search, poly);
    try_common_denominators(&search, search.flat);
    return search;
}

/* What suits the kinetic terms need not suit the potential ones, so they are also tried apart. */
const Poly *shorten(Algebra *algebra, const Poly *poly)
{
    Search whole = search_on(algebra, poly);
    TermList sides[2] = {{0}};
    for (size_t i = 0; i < poly->count; i++)
        terms_add(algebra, &sides[(poly->terms[i].monomial->uses & USES_RATE) != 0],
                  poly->terms[i]);
    const Poly *still = poly_collect(algebra, &sides[0]),
               *moving = poly_collect(algebra, &sides[1]);
    if (still->count && moving->count && whole.cost > 0 && algebra->effort) {
        still = search_on(algebra, still).flat;
        moving = search_on(algebra, moving).flat;
        consider(&whole, poly_mix(algebra, 1, still, 1, moving));
    }
    return whole.gathered;
}
