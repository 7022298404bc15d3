#include "core/algebra/textbook/angles.h"

#include <math.h>
#include <stdlib.h>

/* The sine of the angle or of its opposite, as `sign` then tells. NULL on failure. */
static Atom *sine_of(Algebra *algebra, const Poly *angle, double *sign)
{
    *sign = poly_leading(angle).coefficient < 0 ? -1 : 1;
    if (*sign < 0)
        angle = poly_mix(algebra, -1, angle, 0, algebra->zero);
    Atom *sine = atom_intern(algebra, (AtomKey){.op = OP_SIN, .a = angle});
    Atom *cosine = atom_intern(algebra, (AtomKey){.op = OP_COS, .a = angle});
    if (!sine || !cosine)
        return NULL;
    sine->partner = cosine;
    cosine->partner = sine;
    return sine;
}

const Poly *angles_function(Algebra *algebra, Op op, const Poly *angle)
{
    if (angle->count == 0 || (angle->count == 1 && angle->terms[0].monomial->count == 0))
        return poly_number(algebra,
                           op_apply(op, angle->count ? angle->terms[0].coefficient : 0, 0));
    double sign;
    Atom *sine = sine_of(algebra, angle, &sign);
    if (!sine)
        return algebra->zero;
    if (op == OP_COS)
        return poly_of_atom(algebra, sine->partner);
    return poly_of_term(algebra, (Term){sign, monomial_with(algebra, algebra->unit, sine, 1)});
}

/* One pass over a sum. A term takes part in one rewriting at most. */
typedef struct {
    Algebra *algebra;
    const Poly *poly;
    bool *taken;
    TermList made;
    bool changed;
} Pass;

static double coefficient_of(const Pass *pass, const Monomial *monomial)
{
    size_t at = poly_find(pass->poly, monomial);
    return at == NOT_FOUND || pass->taken[at] ? 0 : pass->poly->terms[at].coefficient;
}

static void take(Pass *pass, const Monomial *monomial)
{
    size_t at = poly_find(pass->poly, monomial);
    if (at != NOT_FOUND)
        pass->taken[at] = true;
    pass->changed = true;
}

/* p X + s X f^2 + c X g^2, where f^2 + g^2 = 1, can lose any one of its terms. */
static bool merge_squares(Pass *pass, Term term, Atom *f)
{
    Algebra *algebra = pass->algebra;
    const Monomial *plain = monomial_with(algebra, term.monomial, f, -2);
    const Monomial *other = monomial_with(algebra, plain, f->partner, 2);
    double p = coefficient_of(pass, plain), s = term.coefficient, c = coefficient_of(pass, other);
    double moved;
    if (c != 0 && (p != 0 || (s > 0) == (c > 0)))
        moved = fabs(s) < fabs(c) ? s : c;
    else if (coefficients_match(s, -p))
        moved = s;
    else
        return false;
    const Term terms[] = {{p, plain},     {s, term.monomial},      {c, other},
                          {moved, plain}, {-moved, term.monomial}, {-moved, other}};
    for (size_t i = 0; i < COUNT(terms); i++) {
        take(pass, terms[i].monomial);
        terms_add(algebra, &pass->made, terms[i]);
    }
    return true;
}

/* The function of f's angle plus `sign` times g's, noting where a new angle came from. */
static const Poly *of_joined_angle(Algebra *algebra, Op op, Atom *f, double sign, Atom *g)
{
    const Poly *angle = poly_mix(algebra, 1, f->key.a, sign, g->key.a);
    size_t known = algebra->atoms.count;
    const Poly *result = angles_function(algebra, op, angle);
    if (algebra->atoms.count > known) {
        Atom *sine = algebra->atoms.items[known];
        double turn = sine->key.a == angle ? 1 : -1;
        sine->halves[0] = f->key.op == OP_SIN ? f : f->partner;
        sine->halves[1] = g->key.op == OP_SIN ? g : g->partner;
        sine->signs[0] = turn;
        sine->signs[1] = turn * sign;
    }
    return result;
}

/* cos a cos b -+ sin a sin b = cos(a +- b), and sin a cos b +- cos a sin b = sin(a +- b).
 * Each pair is met from the term in which g is a cosine. */
static bool join_angles(Pass *pass, Term term, Atom *f, Atom *g)
{
    Algebra *algebra = pass->algebra;
    const Monomial *rest =
        monomial_with(algebra, monomial_with(algebra, term.monomial, f, -1), g, -1);
    const Monomial *other =
        monomial_with(algebra, monomial_with(algebra, rest, f->partner, 1), g->partner, 1);
    double ratio = coefficient_of(pass, other) / term.coefficient;
    if (!coefficients_match(1, fabs(ratio)))
        return false;
    Op op = (Op)f->key.op;
    const Poly *joined = of_joined_angle(algebra, op, f, (ratio > 0) == (op == OP_SIN) ? 1 : -1, g);
    take(pass, term.monomial);
    take(pass, other);
    if (joined->count)
        terms_add(algebra, &pass->made,
                  (Term){term.coefficient * joined->terms[0].coefficient,
                         monomial_product(algebra, rest, joined->terms[0].monomial, 1)});
    return true;
}

static void try_squares(Pass *pass, Term term)
{
    for (size_t i = 0; i < term.monomial->count; i++) {
        Factor f = term.monomial->factors[i];
        if (f.atom->partner && f.power >= 2 && merge_squares(pass, term, f.atom))
            return;
    }
}

static void try_joins(Pass *pass, Term term)
{
    for (size_t i = 0; i < term.monomial->count; i++) {
        Factor g = term.monomial->factors[i];
        for (size_t j = 0; g.atom->key.op == OP_COS && g.power > 0 && j < term.monomial->count;
             j++) {
            Factor f = term.monomial->factors[j];
            if (j != i && f.atom->partner && f.atom->partner != g.atom && f.power > 0 &&
                join_angles(pass, term, f.atom, g.atom))
                return;
        }
    }
}

/* Whether trading one or two factors for their partners stays within the limits. */
static bool has_room(const Monomial *monomial)
{
    for (size_t i = 0; i < monomial->count; i++)
        if (monomial->factors[i].power + 2 > POWER_LIMIT)
            return false;
    return monomial->count + 2 <= FACTOR_LIMIT;
}

static const Poly *rewrite(Algebra *algebra, const Poly *poly, void (*attempt)(Pass *, Term))
{
    Pass pass = {.algebra = algebra, .poly = poly, .taken = array_new(poly->count, sizeof(bool))};
    if (!pass.taken) {
        algebra->failed = true;
        return poly;
    }
    algebra_spend(algebra, poly->count);
    for (size_t i = 0; i < poly->count; i++)
        if (!pass.taken[i] && has_room(poly->terms[i].monomial))
            attempt(&pass, poly->terms[i]);
    for (size_t i = 0; pass.changed && i < poly->count; i++)
        if (!pass.taken[i])
            terms_add(algebra, &pass.made, poly->terms[i]);
    free(pass.taken);
    return pass.changed ? poly_collect(algebra, &pass.made) : poly;
}

const Poly *angles_contract(Algebra *algebra, const Poly *poly)
{
    while (poly->count > 1 && algebra->effort) {
        const Poly *shorter = rewrite(algebra, poly, try_squares);
        if (shorter == poly)
            shorter = rewrite(algebra, poly, try_joins);
        if (shorter == poly)
            break;
        poly = shorter;
    }
    return poly;
}
