#include "core/algebra/textbook/poly.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Past the first, optional rewriting stops; past the second, everything does. */
static const size_t bytes_for_rewriting = (size_t)128 << 20, bytes_at_most = (size_t)400 << 20;

/* What a few roundings can do to a coefficient. */
static const double rounding = 8 * DBL_EPSILON;

static const Poly *intern(Algebra *algebra, const Term *terms, size_t count)
{
    bool fresh;
    Poly *poly = pool_intern(&algebra->poly_pool, offsetof(Poly, terms), terms,
                             count * sizeof *terms, &fresh);
    if (!poly) {
        algebra->failed = true;
        return algebra->zero;
    }
    poly->count = count;
    algebra_spend(algebra, count);
    return poly;
}

bool algebra_init(Algebra *algebra, Graph *graph, Purpose purpose, size_t effort)
{
    *algebra = (Algebra){.graph = graph, .purpose = purpose, .effort = effort};
    algebra->unit = monomial_intern(algebra, &(Factor){0}, 0);
    algebra->zero = intern(algebra, &(Term){0}, 0);
    return !algebra->failed;
}

void algebra_destroy(Algebra *algebra)
{
    pool_destroy(&algebra->atom_pool);
    pool_destroy(&algebra->monomial_pool);
    pool_destroy(&algebra->poly_pool);
    free(algebra->atoms.items);
    *algebra = (Algebra){0};
}

void algebra_spend(Algebra *algebra, size_t effort)
{
    size_t bytes =
        algebra->atom_pool.bytes + algebra->monomial_pool.bytes + algebra->poly_pool.bytes;
    algebra->failed |= bytes > bytes_at_most;
    if (algebra->failed || bytes > bytes_for_rewriting || effort > algebra->effort)
        algebra->effort = 0;
    else
        algebra->effort -= effort;
}

bool coefficients_match(double a, double b)
{
    return fabs(a - b) <= rounding * fabs(a);
}

void terms_add(Algebra *algebra, TermList *list, Term term)
{
    if (!LIST_ADD(*list, term))
        algebra->failed = true;
}

void terms_add_poly(Algebra *algebra, TermList *list, const Poly *poly, double scale)
{
    for (size_t i = 0; i < poly->count; i++)
        terms_add(algebra, list,
                  (Term){scale * poly->terms[i].coefficient, poly->terms[i].monomial});
}

/* A total order, so that rounding does not depend on how the C library sorts. */
static int by_monomial(const void *left, const void *right)
{
    const Term *a = left, *b = right;
    if (a->monomial != b->monomial)
        return a->monomial->id < b->monomial->id ? -1 : 1;
    return (a->coefficient > b->coefficient) - (a->coefficient < b->coefficient);
}

const Poly *poly_collect(Algebra *algebra, TermList *list)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, by_monomial);
    size_t kept = 0;
    for (size_t i = 0; i < list->count;) {
        Term sum = {0, list->items[i].monomial};
        double largest = 0;
        for (; i < list->count && list->items[i].monomial == sum.monomial; i++) {
            sum.coefficient += list->items[i].coefficient;
            largest = fmax(largest, fabs(list->items[i].coefficient));
        }
        algebra->failed |= !isfinite(sum.coefficient);
        if (fabs(sum.coefficient) > rounding * largest)
            list->items[kept++] = sum;
    }
    algebra_spend(algebra, list->count - kept);
    const Poly *poly = kept ? intern(algebra, list->items, kept) : algebra->zero;
    free(list->items);
    *list = (TermList){0};
    return poly;
}

const Poly *poly_of_term(Algebra *algebra, Term term)
{
    algebra->failed |= !isfinite(term.coefficient);
    return term.coefficient == 0 ? algebra->zero : intern(algebra, &term, 1);
}

const Poly *poly_of_atom(Algebra *algebra, Atom *atom)
{
    return poly_of_term(algebra, (Term){1, monomial_with(algebra, algebra->unit, atom, 1)});
}

const Poly *poly_number(Algebra *algebra, double number)
{
    return poly_of_term(algebra, (Term){number, algebra->unit});
}

const Poly *poly_mix(Algebra *algebra, double a_scale, const Poly *a, double b_scale, const Poly *b)
{
    TermList terms = {0};
    terms_add_poly(algebra, &terms, a, a_scale);
    terms_add_poly(algebra, &terms, b, b_scale);
    return poly_collect(algebra, &terms);
}

const Poly *poly_product(Algebra *algebra, const Poly *a, const Poly *b)
{
    if (a->count * b->count > algebra->effort)
        return NULL;
    TermList terms = {0};
    for (size_t i = 0; i < a->count; i++) {
        for (size_t j = 0; j < b->count; j++) {
            Term x = a->terms[i], y = b->terms[j];
            double coefficient = x.coefficient * y.coefficient;
            if (!isnormal(coefficient) || !monomials_fit(x.monomial, y.monomial, 1)) {
                free(terms.items);
                return NULL;
            }
            terms_add(algebra, &terms,
                      (Term){coefficient, monomial_product(algebra, x.monomial, y.monomial, 1)});
        }
    }
    return poly_collect(algebra, &terms);
}

size_t poly_find(const Poly *poly, const Monomial *monomial)
{
    size_t low = 0, high = poly->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (poly->terms[middle].monomial->id < monomial->id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < poly->count && poly->terms[low].monomial == monomial ? low : NOT_FOUND;
}

double poly_size(const Poly *poly)
{
    double size = 0;
    for (size_t i = 0; i < poly->count; i++) {
        Term term = poly->terms[i];
        bool numbered = term.monomial->count == 0 || fabs(term.coefficient) != 1;
        size += 1 + term.monomial->size + (numbered ? 0.5 : 0);
    }
    return size;
}

double poly_value(const Poly *poly)
{
    double sum = 0;
    for (size_t i = 0; i < poly->count; i++) {
        const Monomial *monomial = poly->terms[i].monomial;
        if (monomial->uses & USES_MOTION)
            return NAN;
        double product = poly->terms[i].coefficient;
        for (size_t j = 0; j < monomial->count; j++)
            product *= pow(monomial->factors[j].atom->value, (double)monomial->factors[j].power);
        sum += product;
    }
    return sum;
}

Term poly_leading(const Poly *poly)
{
    Term leading = poly->terms[0];
    for (size_t i = 1; i < poly->count; i++)
        if (monomial_compare(poly->terms[i].monomial, leading.monomial) < 0)
            leading = poly->terms[i];
    return leading;
}
