/* The normal form: a sum of terms, each a number times whole powers of atoms. An atom is a
 * variable, a function of such sums, or a sum kept whole in brackets. All are interned, so equal
 * ones have the same address, and all end with their Algebra. */
#pragma once

#include "core/algebra/graph.h"
#include "core/algebra/textbook/pool.h"

typedef struct Atom Atom;

typedef struct {
    Atom *atom;
    ptrdiff_t power;
} Factor;

enum { FACTOR_LIMIT = 24, POWER_LIMIT = 1000 };

typedef struct {
    size_t id;
    unsigned uses;  /* as Node.uses */
    bool swings;    /* as an atom of it does */
    double size;    /* roughly, how many symbols it takes to write */
    uint64_t place; /* in a written sum, lower comes first */
    size_t count;
    Factor factors[]; /* by atom id */
} Monomial;

typedef struct {
    double coefficient;
    const Monomial *monomial;
} Term;

typedef struct {

    size_t count;
    Term terms[]; /* by monomial id; no coefficient is 0 */
} Poly;

typedef LIST(Term) TermList;

/* Kinds of variable in the order that a sum lists them. Columns stand for accelerations. */
typedef enum {
    TIER_ACCELERATION,
    TIER_RATE,
    TIER_COORDINATE,
    TIER_TIME,
    TIER_MULTIPLIER,
    TIER_SETTING,
    TIER_NUMBER
} Tier;

enum { TIER_SHIFT = 16 };

/* An atom's op is that of its function, or one of these. */
enum { ATOM_LEAF = OP_VARIABLE, ATOM_BRACKET = OP_ADD };

typedef struct {
    size_t op;
    size_t leaf; /* the Expr of a variable, or of anything that is not looked into */
    const Poly *a, *b;
} AtomKey;

struct Atom {
    size_t id; /* higher than that of any atom inside it */
    unsigned uses;
    uint32_t lead; /* its foremost variable: the Tier, shifted, and a rank */
    size_t depth;
    double size;
    double value;    /* at the algebra's settings; nan if that is not known */
    bool swings;     /* a sine or cosine that changes, or a bracket that holds one */
    Expr expr;       /* EXPR_ZERO until it has been written into the graph */
    Atom *partner;   /* the cosine of a sine, and the sine of a cosine */
    Atom *halves[2]; /* the sines of two angles that were joined into this one, */
    double signs[2]; /* and what each was multiplied by */
    size_t visit;    /* the pass that `opened` or `tally` belongs to */
    const Poly *opened;
    double tally;
    AtomKey key;
};

typedef enum { FOR_SPEED, FOR_READING } Purpose;

/* Once `failed` is set results mean nothing: go on, and check at the end. */
typedef struct {
    Graph *graph;
    Purpose purpose;
    const uint16_t *setting_ranks; /* the order of settings in a product; NULL is by index */
    const double *settings;        /* to write R - r if R is the larger; may be NULL */
    size_t effort;                 /* at 0, optional rewriting stops */
    size_t visit;
    bool failed;

    Pool atom_pool, monomial_pool, poly_pool;
    LIST(Atom *) atoms; /* by id */
    const Monomial *unit;
    const Poly *zero;
} Algebra;

/* Destroy it even after a failure. */
bool algebra_init(Algebra *algebra, Graph *graph, Purpose purpose, size_t effort);
void algebra_destroy(Algebra *algebra);
void algebra_spend(Algebra *algebra, size_t effort);

/* NULL on failure. */
Atom *atom_intern(Algebra *algebra, AtomKey key);

/* Adds to uses[id] how often each atom is mentioned by the sums, or by an atom that they need. */
void atoms_count_uses(const Algebra *algebra, const Poly *const *polys, size_t count, size_t *uses);

/* a b^power. Fails past FACTOR_LIMIT or POWER_LIMIT, which monomials_fit foretells. */
const Monomial *monomial_product(Algebra *algebra, const Monomial *a, const Monomial *b,
                                 ptrdiff_t power);
bool monomials_fit(const Monomial *a, const Monomial *b, ptrdiff_t power);

/* The monomial times atom^power. */
const Monomial *monomial_with(Algebra *algebra, const Monomial *monomial, Atom *atom,
                              ptrdiff_t power);

/* Factors must be in order of atom id. */
const Monomial *monomial_intern(Algebra *algebra, const Factor *factors, size_t count);
ptrdiff_t monomial_power_of(const Monomial *monomial, const Atom *atom);

void terms_add(Algebra *algebra, TermList *list, Term term);
void terms_add_poly(Algebra *algebra, TermList *list, const Poly *poly, double scale);

/* Collects like terms, and frees the list. */
const Poly *poly_collect(Algebra *algebra, TermList *list);

const Poly *poly_of_term(Algebra *algebra, Term term);
const Poly *poly_of_atom(Algebra *algebra, Atom *atom);
const Poly *poly_number(Algebra *algebra, double number);

/* a_scale a + b_scale b */
const Poly *poly_mix(Algebra *algebra, double a_scale, const Poly *a, double b_scale,
                     const Poly *b);

/* NULL if it would take more than the effort that is left, or a term would not fit. */
const Poly *poly_product(Algebra *algebra, const Poly *a, const Poly *b);

/* Where a monomial's term is, or NOT_FOUND. */
size_t poly_find(const Poly *poly, const Monomial *monomial);

double poly_size(const Poly *poly);
double poly_value(const Poly *poly); /* as Atom.value */

/* The term that is written first. The sum must not be 0. */
Term poly_leading(const Poly *poly);
int monomial_compare(const Monomial *a, const Monomial *b);

/* Equal but for rounding. */
bool coefficients_match(double a, double b);
