/* The half of brackets.h that makes brackets. */
#include <math.h>
#include <stdlib.h>

#include "core/algebra/textbook/brackets.h"

enum { NESTING_FOR_READING = 2, NESTING_FOR_SPEED = 8 };

/* On a tape, factors that are constant cost nothing where they are. */
static bool worth_pulling(const Algebra *algebra, const Atom *atom)
{
    return algebra->purpose == FOR_READING || (atom->uses & USES_MOTION);
}

static const Monomial *common_monomial(Algebra *algebra, const Poly *poly)
{
    Factor common[FACTOR_LIMIT];
    size_t count = 0;
    const Monomial *first = poly->terms[0].monomial;
    for (size_t i = 0; i < first->count && count + 1 < FACTOR_LIMIT; i++) {
        Factor factor = first->factors[i];
        for (size_t j = 1; j < poly->count && factor.power; j++) {
            ptrdiff_t power = monomial_power_of(poly->terms[j].monomial, factor.atom);
            if (power * factor.power <= 0)
                factor.power = 0;
            else if (labs(power) < labs(factor.power))
                factor.power = power;
        }
        if (factor.power && worth_pulling(algebra, factor.atom))
            common[count++] = factor;
    }
    return monomial_intern(algebra, common, count);
}

static bool all_multiples_of(const Poly *poly, double unit)
{
    for (size_t i = 0; i < poly->count; i++) {
        double ratio = poly->terms[i].coefficient / unit;
        if (fabs(ratio) > 16 || round(ratio) == 0 || !coefficients_match(ratio, round(ratio)))
            return false;
    }
    return true;
}

/* The number that leaves small whole coefficients, as 1/2 does in 1/2 a^2 + a b; or else 1. */
static double common_number(const Poly *poly)
{
    double smallest = INFINITY;
    for (size_t i = 0; i < poly->count; i++)
        if (poly->terms[i].monomial->count)
            smallest = fmin(smallest, fabs(poly->terms[i].coefficient));
    return all_multiples_of(poly, smallest) ? smallest : 1;
}

/* Returns what is left of the sum once `common` has been taken out. */
static const Poly *pull_common(Algebra *algebra, const Poly *poly, Term *common)
{
    *common = (Term){algebra->purpose == FOR_READING ? common_number(poly) : 1,
                     common_monomial(algebra, poly)};
    TermList rest = {0};
    for (size_t i = 0; i < poly->count; i++) {
        double ratio = poly->terms[i].coefficient / common->coefficient;
        terms_add(algebra, &rest,
                  (Term){common->coefficient == 1 ? ratio : round(ratio),
                         monomial_product(algebra, poly->terms[i].monomial, common->monomial, -1)});
    }
    return poly_collect(algebra, &rest);
}

/* Sines, cosines, squares and multiples of the time give way to what they are taken from:
 * 1 - cos(theta), l^2 - x^2, l - u t. */
static bool gives_way(const Monomial *monomial)
{
    bool squared = monomial->uses & USES_MOTION;
    for (size_t i = 0; i < monomial->count; i++)
        if (monomial->factors[i].atom->uses & USES_MOTION)
            squared &= monomial->factors[i].power % 2 == 0;
    bool timed = (monomial->uses & USES_MOTION) == USES_TIME && monomial->count > 1;
    return squared || timed || monomial->swings;
}

/* A sum and its opposite share a bracket. It faces the way that books write it: R - r with R the
 * larger, and otherwise with its leading term positive, as in r - l. */
static bool faces_backwards(const Poly *poly)
{
    double value = poly_value(poly);
    if (value < 0 || value > 0)
        return value < 0;
    const Term *leading = NULL;
    for (size_t i = 0; i < poly->count; i++) {
        const Term *term = &poly->terms[i];
        if (!gives_way(term->monomial) &&
            (!leading || monomial_compare(term->monomial, leading->monomial) < 0))
            leading = term;
    }
    return (leading ? *leading : poly_leading(poly)).coefficient < 0;
}

static Term enclose(Algebra *algebra, const Poly *poly)
{
    Term term;
    const Poly *inner = pull_common(algebra, poly, &term);
    if (inner->count && faces_backwards(inner)) {
        inner = poly_mix(algebra, -1, inner, 0, algebra->zero);
        term.coefficient = -term.coefficient;
    }
    term.monomial =
        monomial_product(algebra, term.monomial, brackets_seal(algebra, inner).monomial, 1);
    return term;
}

Term brackets_seal(Algebra *algebra, const Poly *poly)
{
    Atom *bracket = atom_intern(algebra, (AtomKey){.op = ATOM_BRACKET, .a = poly});
    return (Term){1, monomial_with(algebra, algebra->unit, bracket, 1)};
}

const Poly *brackets_close(Algebra *algebra, const Poly *poly)
{
    return poly->count > 1 ? poly_of_term(algebra, enclose(algebra, poly)) : poly;
}

/* The atom whose pulling out of the terms that hold it would save the most, or NULL. */
static const Atom *most_shared(Algebra *algebra, const TermList *terms)
{
    const Atom *best = NULL;
    size_t visit = ++algebra->visit;
    algebra_spend(algebra, terms->count);
    for (size_t i = 0; i < terms->count; i++) {
        const Monomial *monomial = terms->items[i].monomial;
        for (size_t j = 0; j < monomial->count; j++) {
            Factor factor = monomial->factors[j];
            Atom *atom = factor.atom;
            if (factor.power < 0 || !worth_pulling(algebra, atom))
                continue;
            if (atom->visit != visit) {
                atom->visit = visit;
                atom->tally = 0;
                continue;
            }
            atom->tally +=
                algebra->purpose == FOR_SPEED ? 1 : atom->size + 0.5 * (factor.power > 1);
            if (!best || atom->tally > best->tally)
                best = atom;
        }
    }
    return best;
}

static const Poly *nest(Algebra *algebra, const Poly *poly, int depth);

/* The sum as one term, or as it is if that would not fit. */
static const Poly *nest_whole(Algebra *algebra, const Poly *poly, int depth)
{
    if (poly->count < 2)
        return poly;
    Term common;
    const Poly *inner = nest(algebra, pull_common(algebra, poly, &common), depth);
    if (inner->count == 0)
        return inner;
    Term term = inner->count > 1 ? enclose(algebra, inner) : inner->terms[0];
    if (!monomials_fit(common.monomial, term.monomial, 1))
        return poly;
    return poly_of_term(algebra,
                        (Term){common.coefficient * term.coefficient,
                               monomial_product(algebra, common.monomial, term.monomial, 1)});
}

/* Horner's scheme in several variables, taking the most shared first. */
static const Poly *nest(Algebra *algebra, const Poly *poly, int depth)
{
    if (depth == 0 || poly->count < 2)
        return poly;
    TermList left = {0}, done = {0};
    terms_add_poly(algebra, &left, poly, 1);
    for (const Atom *atom; algebra->effort && (atom = most_shared(algebra, &left));) {
        TermList holding = {0};
        size_t kept = 0;
        for (size_t i = 0; i < left.count; i++) {
            if (monomial_power_of(left.items[i].monomial, atom) > 0)
                terms_add(algebra, &holding, left.items[i]);
            else
                left.items[kept++] = left.items[i];
        }
        left.count = kept;
        const Poly *flat = poly_collect(algebra, &holding);
        const Poly *nested = nest_whole(algebra, flat, depth - 1);
        bool better = algebra->purpose == FOR_SPEED || poly_size(nested) < poly_size(flat);
        terms_add_poly(algebra, &done, better ? nested : flat, 1);
    }
    for (size_t i = 0; i < left.count; i++)
        terms_add(algebra, &done, left.items[i]);
    free(left.items);
    return poly_collect(algebra, &done);
}

typedef struct {
    const Monomial *heading;
    Term term;
} Filed;

static int by_heading(const void *left, const void *right)
{
    const Filed *a = left, *b = right;
    return (a->heading->id > b->heading->id) - (a->heading->id < b->heading->id);
}

static bool is_moving_denominator(Factor factor)
{
    return factor.power < 0 && factor.atom->key.op != ATOM_LEAF &&
           (factor.atom->uses & USES_MOTION);
}

/* The factors that are not part of a term's coefficient. In print, coordinates may be part of the
 * coefficient of a product of rates, and of a numerator, as that of a spring's force is. */
static const Monomial *heading_of(Algebra *algebra, const Monomial *monomial)
{
    unsigned kinds = USES_RATE | USES_ACCELERATION | USES_MULTIPLIER;
    bool reading = algebra->purpose == FOR_READING, quotient = false;
    if (!reading || !(monomial->uses & kinds))
        kinds = USES_MOTION;
    for (size_t i = 0; reading && kinds == USES_MOTION && i < monomial->count; i++)
        quotient |= is_moving_denominator(monomial->factors[i]);
    Factor factors[FACTOR_LIMIT];
    size_t count = 0;
    for (size_t i = 0; i < monomial->count; i++) {
        Factor factor = monomial->factors[i];
        if (quotient ? is_moving_denominator(factor) : factor.atom->uses & kinds)
            factors[count++] = factor;
    }
    return monomial_intern(algebra, factors, count);
}

const Poly *brackets_gather(Algebra *algebra, const Poly *poly)
{
    if (poly->count < 2)
        return poly;
    Filed *filed = array_new(poly->count, sizeof *filed);
    if (!filed) {
        algebra->failed = true;
        return poly;
    }
    for (size_t i = 0; i < poly->count; i++)
        filed[i] = (Filed){heading_of(algebra, poly->terms[i].monomial), poly->terms[i]};
    qsort(filed, poly->count, sizeof *filed, by_heading);

    bool reading = algebra->purpose == FOR_READING;
    TermList gathered = {0};
    for (size_t i = 0; i < poly->count;) {
        const Monomial *heading = filed[i].heading;
        TermList alike = {0};
        for (; i < poly->count && filed[i].heading == heading; i++)
            terms_add(algebra, &alike, filed[i].term);
        const Poly *sum = poly_collect(algebra, &alike);
        if (reading && heading->count == 0)
            sum = nest(algebra, sum, NESTING_FOR_READING);
        else
            sum = nest_whole(algebra, sum, reading ? NESTING_FOR_READING : 0);
        terms_add_poly(algebra, &gathered, sum, 1);
    }
    free(filed);
    return nest(algebra, poly_collect(algebra, &gathered), reading ? 0 : NESTING_FOR_SPEED);
}
