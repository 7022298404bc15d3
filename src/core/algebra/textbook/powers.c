#include "core/algebra/textbook/powers.h"

#include <math.h>
#include <stdlib.h>

#include "core/algebra/textbook/brackets.h"

const Poly *powers_multiply(Algebra *algebra, const Poly *a, const Poly *b, ptrdiff_t power)
{
    if (a->count == 0 || (b->count == 0 && power > 0))
        return algebra->zero;
    Term x = a->terms[0], y = b->count ? b->terms[0] : brackets_seal(algebra, b);
    double scale = pow(y.coefficient, (double)labs(power));
    double coefficient = power < 0 ? x.coefficient / scale : x.coefficient * scale;
    if (!isnormal(coefficient) || !monomials_fit(x.monomial, y.monomial, power)) {
        algebra->failed |= algebra->purpose == FOR_SPEED;
        x = brackets_seal(algebra, a);
        y = brackets_seal(algebra, b);
        coefficient = 1;
    }
    return poly_of_term(
        algebra, (Term){coefficient, monomial_product(algebra, x.monomial, y.monomial, power)});
}

static bool is_root(const Atom *atom)
{
    return atom->key.op == OP_SQRT || atom->key.op == OP_ABS;
}

/* How many times the square of a root divides a term, with a power of the root's own sign. */
static ptrdiff_t squares_beside(const Poly *square, const Monomial *monomial, Factor root)
{
    const Monomial *own = square->count ? square->terms[0].monomial : NULL;
    if (!own || own->count != 1 || own->factors[0].power != 1 ||
        own->factors[0].atom->key.op != ATOM_BRACKET)
        return 0;
    ptrdiff_t power = monomial_power_of(monomial, own->factors[0].atom);
    return power * root.power > 0 && labs(2 * power + root.power) <= HIGHEST_WHOLE_POWER ? power
                                                                                         : 0;
}

/* Of one term. */
static const Poly *tidy_roots(Algebra *algebra, const Poly *poly)
{
    const Monomial *original = poly->count ? poly->terms[0].monomial : algebra->unit;
    for (size_t i = 0; i < original->count && poly->count; i++) {
        Factor factor = original->factors[i];
        size_t op = factor.atom->key.op;
        Term rest = poly->terms[0];
        if (!is_root(factor.atom) || monomial_power_of(rest.monomial, factor.atom) != factor.power)
            continue;
        const Poly *inner = brackets_close(algebra, factor.atom->key.a);
        ptrdiff_t freed = factor.power % 2 == 0 ? factor.power
                          : op == OP_SQRT       ? -2 * squares_beside(inner, rest.monomial, factor)
                                                : 0;
        if (freed == 0)
            continue;
        rest.monomial = monomial_with(algebra, rest.monomial, factor.atom, -freed);
        poly = powers_multiply(algebra, poly_of_term(algebra, rest), inner,
                               op == OP_SQRT ? freed / 2 : freed);
    }
    return poly;
}

/* u sign(u) = |u|, and |u| sign(u) = u. */
static Term absorb_sign(Algebra *algebra, Term term, Atom *sign)
{
    const Poly *u = brackets_close(algebra, sign->key.a);
    if (u->count != 1 || u->terms[0].monomial->count != 1 ||
        u->terms[0].monomial->factors[0].power != 1 || term.monomial->count == FACTOR_LIMIT)
        return term;
    Atom *plain = u->terms[0].monomial->factors[0].atom;
    Atom *size = atom_intern(algebra, (AtomKey){.op = OP_ABS, .a = sign->key.a});
    bool has_size = size && monomial_power_of(term.monomial, size) > 0;
    if (!size || (!has_size && monomial_power_of(term.monomial, plain) <= 0))
        return term;
    const Monomial *rest = monomial_with(algebra, term.monomial, sign, -1);
    rest = monomial_with(algebra, rest, has_size ? size : plain, -1);
    double scale = u->terms[0].coefficient;
    return (Term){has_size ? term.coefficient * scale : term.coefficient / scale,
                  monomial_with(algebra, rest, has_size ? plain : size, 1)};
}

static Term absorb_signs(Algebra *algebra, Term term)
{
    const Monomial *original = term.monomial;
    for (size_t i = 0; i < original->count; i++)
        if (original->factors[i].atom->key.op == OP_SIGN && original->factors[i].power == 1)
            term = absorb_sign(algebra, term, original->factors[i].atom);
    return term;
}

const Poly *powers_tidy_roots(Algebra *algebra, const Poly *poly)
{
    TermList terms = {0};
    for (size_t i = 0; i < poly->count; i++) {
        Term term = absorb_signs(algebra, poly->terms[i]);
        bool rooted = false;
        for (size_t j = 0; j < term.monomial->count; j++)
            rooted |= is_root(term.monomial->factors[j].atom);
        if (rooted)
            terms_add_poly(algebra, &terms, tidy_roots(algebra, poly_of_term(algebra, term)), 1);
        else
            terms_add(algebra, &terms, term);
    }
    return poly_collect(algebra, &terms);
}

const Poly *powers_over_lowest(Algebra *algebra, const Poly *poly, Atom *atom)
{
    ptrdiff_t lowest = 0, step = atom->key.op == OP_SQRT ? 2 : 1;
    for (size_t i = 0; i < poly->count; i++) {
        ptrdiff_t power = monomial_power_of(poly->terms[i].monomial, atom);
        lowest = power < lowest ? power : lowest;
    }
    TermList terms = {0};
    bool changed = false;
    for (size_t i = 0; i < poly->count; i++) {
        Term term = poly->terms[i];
        ptrdiff_t power = monomial_power_of(term.monomial, atom), gap = power - lowest;
        if (lowest == 0 || power == 0 || gap % step || gap > 2 * step)
            gap = 0;
        if (gap)
            term.monomial = monomial_with(algebra, term.monomial, atom, -gap);
        const Poly *product = poly_of_term(algebra, term);
        for (; gap > 0 && product; gap -= step) {
            product = poly_product(algebra, product, atom->key.a);
            changed = true;
        }
        if (!product) {
            free(terms.items);
            return NULL;
        }
        terms_add_poly(algebra, &terms, product, 1);
    }
    const Poly *sum = poly_collect(algebra, &terms);
    return changed ? sum : NULL;
}
