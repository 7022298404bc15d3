#include "core/algebra/textbook/brackets.h"

#include <stdlib.h>

#include "core/algebra/textbook/angles.h"

/* Deeper brackets stay closed, which bounds the recursion here. */
enum { DEEPEST_OPENED = 40, HIGHEST_POWER_OPENED = 4 };

typedef struct {
    Algebra *algebra;
    Opening opening;
    const Atom *exception;
    size_t term_limit, visit;
} Opener;

typedef struct {
    bool swings, has_rates;
    bool has_offset; /* a term with neither, as in x - x0 or 1 - cos(theta) */
} MaterialLayout;

static MaterialLayout layout_of(const Poly *poly)
{
    MaterialLayout layout = {0};
    for (size_t i = 0; i < poly->count; i++) {
        const Monomial *monomial = poly->terms[i].monomial;
        bool rate = monomial->uses & USES_RATE;
        layout.swings |= monomial->swings;
        layout.has_rates |= rate;
        layout.has_offset |= !monomial->swings && !rate;
    }
    return layout;
}

/* Only sines and cosines gain from it, and a position less an offset may be far smaller than its
 * terms. */
bool brackets_safe_to_open(const Poly *poly)
{
    MaterialLayout layout = layout_of(poly);
    return layout.swings && (layout.has_rates || !layout.has_offset);
}

/* The components of a velocity may be multiplied by each other. Other sums may be differences,
 * whose products would lose their accuracy. */
static bool is_velocity(const Atom *bracket)
{
    MaterialLayout layout = layout_of(bracket->key.a);
    return layout.has_rates && !layout.has_offset;
}

static bool only_adds(const Poly *poly)
{
    for (size_t i = 0; i < poly->count; i++)
        if (poly->terms[i].coefficient < 0)
            return false;
    return true;
}

static bool safe_in(const Monomial *monomial, const Atom *bracket)
{
    if (!brackets_safe_to_open(bracket->key.a))
        return false;
    ptrdiff_t differences = 0;
    for (size_t i = 0; i < monomial->count; i++) {
        const Atom *atom = monomial->factors[i].atom;
        if (atom->key.op == ATOM_BRACKET && atom->swings && !is_velocity(atom))
            differences += labs(monomial->factors[i].power);
    }
    return differences == 1 || is_velocity(bracket);
}

static bool opens(const Opener *opener, const Monomial *monomial, Factor factor)
{
    const Atom *atom = factor.atom;
    if (atom->key.op != ATOM_BRACKET || factor.power < 0 || factor.power > HIGHEST_POWER_OPENED ||
        atom->depth > DEEPEST_OPENED)
        return false;
    if (atom == opener->exception)
        return opener->opening == OPEN_ONE;
    bool moves = atom->uses & USES_MOTION, velocity = (atom->uses & USES_RATE) && factor.power == 1;
    switch (opener->opening) {
    case OPEN_LINEAR: return moves && factor.power == 1;
    case OPEN_VELOCITIES: return velocity;
    case OPEN_SWINGING: return velocity || atom->swings;
    case OPEN_MOVING: return moves;
    case OPEN_ALL: return true;
    case OPEN_SAFE:
        return moves ? safe_in(monomial, atom) : factor.power == 1 && only_adds(atom->key.a);
    default: return false;
    }
}

static const Poly *open_sum(const Opener *opener, const Poly *poly);

static const Poly *contents(const Opener *opener, Atom *bracket)
{
    if (bracket->visit != opener->visit) {
        const Poly *opened = open_sum(opener, bracket->key.a);
        bool changed = opened && opened != bracket->key.a;
        bracket->opened = changed ? angles_contract(opener->algebra, opened) : opened;
        bracket->visit = opener->visit;
    }
    return bracket->opened;
}

/* Adds the term's expansion to the list. */
static bool open_term(const Opener *opener, Term term, TermList *terms)
{
    Algebra *algebra = opener->algebra;
    Factor kept[FACTOR_LIMIT], opened[FACTOR_LIMIT];
    size_t kept_count = 0, opened_count = 0;
    for (size_t i = 0; i < term.monomial->count; i++) {
        Factor factor = term.monomial->factors[i];
        if (opens(opener, term.monomial, factor))
            opened[opened_count++] = factor;
        else
            kept[kept_count++] = factor;
    }
    if (opened_count == 0) {
        terms_add(algebra, terms, term);
        return true;
    }
    const Poly *product =
        poly_of_term(algebra, (Term){term.coefficient, monomial_intern(algebra, kept, kept_count)});
    for (size_t i = 0; i < opened_count; i++) {
        const Poly *inner = contents(opener, opened[i].atom);
        for (ptrdiff_t power = 0; power < opened[i].power; power++) {
            if (!inner || terms->count + product->count * inner->count > opener->term_limit)
                return false;
            product = poly_product(algebra, product, inner);
            if (!product)
                return false;
        }
    }
    terms_add_poly(algebra, terms, product, 1);
    return true;
}

static const Poly *open_sum(const Opener *opener, const Poly *poly)
{
    TermList terms = {0};
    for (size_t i = 0; i < poly->count; i++) {
        if (!open_term(opener, poly->terms[i], &terms)) {
            free(terms.items);
            return NULL;
        }
    }
    return poly_collect(opener->algebra, &terms);
}

const Poly *brackets_open(Algebra *algebra, const Poly *poly, Opening opening,
                          const Atom *exception, size_t term_limit)
{
    return open_sum(&(Opener){algebra, opening, exception, term_limit, ++algebra->visit}, poly);
}
