/* Atoms and their products. */
#include <math.h>
#include <stdlib.h>

#include "core/algebra/textbook/poly.h"

enum { RANK_MASK = (1 << TIER_SHIFT) - 1 };

/* A long function counts as no more than this, since it would be given a name. */
enum { SIZE_OF_NAMED = 6 };

static void describe_leaf(const Algebra *algebra, Atom *atom)
{
    static const Tier tiers[VARIABLE_KIND_COUNT] = {[VARIABLE_SETTING] = TIER_SETTING,
                                                    [VARIABLE_TIME] = TIER_TIME,
                                                    [VARIABLE_COORDINATE] = TIER_COORDINATE,
                                                    [VARIABLE_RATE] = TIER_RATE,
                                                    [VARIABLE_VAR] = TIER_TIME,
                                                    [VARIABLE_MULTIPLIER] = TIER_MULTIPLIER,
                                                    [VARIABLE_ACCELERATION] = TIER_ACCELERATION};
    const Node *node = &algebra->graph->nodes[atom->key.leaf];
    atom->expr = (Expr)atom->key.leaf;
    atom->uses = node->uses;
    if (node->op != OP_VARIABLE)
        return;
    if (node->kind == VARIABLE_SETTING && algebra->settings)
        atom->value = algebra->settings[node->index];
    bool ranked = node->kind == VARIABLE_SETTING && algebra->setting_ranks;
    uint32_t rank = ranked ? algebra->setting_ranks[node->index] : node->index;
    rank += node->kind == VARIABLE_VAR; /* after t */
    atom->lead = (uint32_t)tiers[node->kind] << TIER_SHIFT | (rank & RANK_MASK);
}

static void describe_operand(Atom *atom, const Poly *operand)
{
    atom->size += poly_size(operand);
    for (size_t i = 0; i < operand->count; i++) {
        const Monomial *monomial = operand->terms[i].monomial;
        atom->uses |= monomial->uses;
        for (size_t j = 0; j < monomial->count; j++) {
            const Atom *inner = monomial->factors[j].atom;
            atom->lead = inner->lead < atom->lead ? inner->lead : atom->lead;
            atom->depth = inner->depth >= atom->depth ? inner->depth + 1 : atom->depth;
            atom->swings |= inner->swings && atom->key.op == ATOM_BRACKET;
        }
    }
}

Atom *atom_intern(Algebra *algebra, AtomKey key)
{
    bool fresh;
    Atom *atom = pool_intern(&algebra->atom_pool, offsetof(Atom, key), &key, sizeof key, &fresh);
    if (!atom || (fresh && !LIST_ADD(algebra->atoms, atom))) {
        algebra->failed = true;
        return NULL;
    }
    if (!fresh)
        return atom;
    atom->id = algebra->atoms.count - 1;
    atom->lead = TIER_NUMBER << TIER_SHIFT;
    atom->size = key.op == ATOM_BRACKET ? 0 : 1;
    atom->value = NAN;
    if (key.op == ATOM_LEAF)
        describe_leaf(algebra, atom);
    else if (key.op == ATOM_BRACKET)
        atom->value = poly_value(key.a);
    else
        atom->value = op_apply((Op)key.op, poly_value(key.a), key.b ? poly_value(key.b) : 0);

    if (key.a)
        describe_operand(atom, key.a);
    if (key.b)
        describe_operand(atom, key.b);
    if (key.op != ATOM_BRACKET)
        atom->size = fmin(atom->size, SIZE_OF_NAMED);
    atom->swings |= (key.op == OP_SIN || key.op == OP_COS) && (atom->uses & USES_MOTION);
    return atom;
}

static void count_uses(const Poly *poly, size_t *uses)
{
    for (size_t i = 0; poly && i < poly->count; i++) {
        const Monomial *monomial = poly->terms[i].monomial;
        for (size_t j = 0; j < monomial->count; j++)
            uses[monomial->factors[j].atom->id]++;
    }
}

void atoms_count_uses(const Algebra *algebra, const Poly *const *polys, size_t count, size_t *uses)
{
    for (size_t i = 0; i < count; i++)
        count_uses(polys[i], uses);
    for (size_t id = algebra->atoms.count; id-- > 0;) {
        if (uses[id]) {
            count_uses(algebra->atoms.items[id]->key.a, uses);
            count_uses(algebra->atoms.items[id]->key.b, uses);
        }
    }
}

/* Accelerations, then rates by falling degree with squares before cross terms, then the rest;
 * within each, by the foremost variables. */
static uint64_t place_in_sum(const Monomial *monomial)
{
    uint32_t first = TIER_NUMBER << TIER_SHIFT, second = first;
    uint64_t degree = 0, rates = 0;
    for (size_t i = 0; i < monomial->count; i++) {
        Factor factor = monomial->factors[i];
        uint32_t lead = factor.atom->lead;
        second = lead < first ? first : lead < second ? lead : second;
        first = lead < first ? lead : first;
        if (factor.atom->uses & USES_RATE) {
            degree += (uint64_t)labs(factor.power);
            rates++;
        }
    }
    uint64_t tier = first >> TIER_SHIFT;
    return tier << 60 | (degree < 15 ? 15 - degree : 0) << 56 | rates << 48 |
           (uint64_t)first << 24 | second;
}

const Monomial *monomial_intern(Algebra *algebra, const Factor *factors, size_t count)
{
    bool fresh;
    Monomial *monomial = pool_intern(&algebra->monomial_pool, offsetof(Monomial, factors), factors,
                                     count * sizeof *factors, &fresh);
    if (!monomial) {
        algebra->failed = true;
        return algebra->unit;
    }
    if (!fresh)
        return monomial;
    monomial->id = algebra->monomial_pool.count;
    monomial->count = count;
    for (size_t i = 0; i < count; i++) {
        monomial->uses |= factors[i].atom->uses;
        monomial->swings |= factors[i].atom->swings;
        monomial->size += factors[i].atom->size + (factors[i].power == 1 ? 0 : 0.5);
    }
    monomial->place = place_in_sum(monomial);
    return monomial;
}

/* Returns how many factors a b^power has, or NOT_FOUND if it is past the limits. */
static size_t merge(const Monomial *a, const Factor *b, size_t b_count, ptrdiff_t power,
                    Factor merged[FACTOR_LIMIT])
{
    size_t i = 0, j = 0, count = 0;
    while (i < a->count || j < b_count) {
        Factor next;
        if (j == b_count || (i < a->count && a->factors[i].atom->id < b[j].atom->id)) {
            next = a->factors[i++];
        } else {
            next = (Factor){b[j].atom, b[j].power * power};
            if (i < a->count && a->factors[i].atom == next.atom)
                next.power += a->factors[i++].power;
            j++;
        }
        if (next.power == 0)
            continue;
        if (count == FACTOR_LIMIT || labs(next.power) > POWER_LIMIT)
            return NOT_FOUND;
        merged[count++] = next;
    }
    return count;
}

static const Monomial *multiply(Algebra *algebra, const Monomial *a, const Factor *b,
                                size_t b_count, ptrdiff_t power)
{
    Factor merged[FACTOR_LIMIT];
    size_t count = merge(a, b, b_count, power, merged);
    if (count != NOT_FOUND)
        return monomial_intern(algebra, merged, count);
    algebra->failed = true;
    return algebra->unit;
}

bool monomials_fit(const Monomial *a, const Monomial *b, ptrdiff_t power)
{
    Factor merged[FACTOR_LIMIT];
    return merge(a, b->factors, b->count, power, merged) != NOT_FOUND;
}

const Monomial *monomial_product(Algebra *algebra, const Monomial *a, const Monomial *b,
                                 ptrdiff_t power)
{
    if (b->count == 0)
        return a;
    if (a->count == 0 && power == 1)
        return b;
    return multiply(algebra, a, b->factors, b->count, power);
}

const Monomial *monomial_with(Algebra *algebra, const Monomial *monomial, Atom *atom,
                              ptrdiff_t power)
{
    return atom ? multiply(algebra, monomial, &(Factor){atom, power}, 1, 1) : monomial;
}

ptrdiff_t monomial_power_of(const Monomial *monomial, const Atom *atom)
{
    for (size_t i = 0; i < monomial->count; i++)
        if (monomial->factors[i].atom == atom)
            return monomial->factors[i].power;
    return 0;
}

int monomial_compare(const Monomial *a, const Monomial *b)
{
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}
