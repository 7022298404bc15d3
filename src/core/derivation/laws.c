#include "core/derivation/laws.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/algebra/calculus.h"
#include "core/algebra/textbook/convert.h"
#include "core/derivation/reactions.h"

/* Pairs of coordinates are tried in models with no more than this. */
enum { MOST_PAIRED = 6 };

/* In Atom.size; it bounds the recursion into brackets. */
enum { LARGEST_LOOKED_INTO = 500 };

typedef struct {
    Derivation *derivation;
    Graph *graph;
    Expr *push; /* n: dp/dt = dL/dq + Q + J^T multipliers */
    LIST(Law) candidates;
    ExprList rates;
    bool failed;
} Inquiry;

bool laws_take_as_zero(const Derivation *derivation, const Setup *setup, size_t setting)
{
    return setup_values(setup)[setting] == 0 && !setup_is_hidden(setup, setting) &&
           derivation_is_parameter(derivation, setting);
}

static Expr add_product(Graph *graph, Expr sum, Expr a, Expr b)
{
    return graph_add(graph, sum, graph_mul(graph, a, b));
}

static void propose(Inquiry *inquiry, Law law, Expr rate)
{
    inquiry->failed |= !LIST_ADD(inquiry->candidates, law) || !LIST_ADD(inquiry->rates, rate);
}

/* A constraint does work only through the part of its slip that is not J q'. */
static void propose_energy(Inquiry *inquiry)
{
    const Equations *motion = &inquiry->derivation->free;
    Graph *graph = inquiry->graph;
    Expr rate = graph_neg(graph, motion->explicit_rate);
    for (size_t i = 0; i < motion->n; i++)
        rate = add_product(graph, rate, inquiry->derivation->forces[i],
                           graph_variable(graph, VARIABLE_RATE, i));
    for (size_t k = 0; k < motion->m; k++) {
        Expr drift = graph_neg(graph, motion->slip[k]);
        for (size_t i = 0; i < motion->n; i++)
            drift = add_product(graph, drift, motion->jacobian[k * motion->n + i],
                                graph_variable(graph, VARIABLE_RATE, i));
        rate = add_product(graph, rate, graph_variable(graph, VARIABLE_MULTIPLIER, k), drift);
    }
    propose(inquiry, (Law){SYMMETRY_TIME, NOT_FOUND, NOT_FOUND, .value = motion->energy}, rate);
}

size_t laws_stem_length(const char *name)
{
    return strcspn(name, "0123456789");
}

const char *laws_axis(const char *name)
{
    const char *rest = name + laws_stem_length(name);
    const char *last = strrchr(rest, '_');
    return last && last[1] && strchr("xyz", last[1]) && !last[2] ? last : "";
}

/* The next coordinate from `from` on that `which` stands for, or n. */
static size_t next_member(const Derivation *derivation, const Law *law, size_t which, size_t from)
{
    if (which == NOT_FOUND || !law->families)
        return which == NOT_FOUND || which < from ? derivation->n : which;
    const Coordinate *coordinates = derivation->model->coordinates.items;
    size_t length = laws_stem_length(coordinates[which].name);
    while (from < derivation->n &&
           (laws_stem_length(coordinates[from].name) != length ||
            strncmp(coordinates[from].name, coordinates[which].name, length) != 0 ||
            strcmp(laws_axis(coordinates[from].name), laws_axis(coordinates[which].name)) != 0))
        from++;
    return from;
}

static void propose_shift(Inquiry *inquiry, size_t first, size_t second, bool families)
{
    const Derivation *derivation = inquiry->derivation;
    Law law = {SYMMETRY_SHIFT, first, second, .families = families};
    Expr rate = EXPR_ZERO;
    for (size_t i = 0; i < derivation->n; i++) {
        if (first == NOT_FOUND || i == second || next_member(derivation, &law, first, i) == i) {
            law.value = graph_add(inquiry->graph, law.value, derivation->free.momentum[i]);
            rate = graph_add(inquiry->graph, rate, inquiry->push[i]);
        }
    }
    propose(inquiry, law, rate);
}

/* sum + x b_y - y b_x, or the same with the rates of x and y. */
static Expr add_moment(Graph *graph, Expr sum, VariableKind kind, size_t x, size_t y, const Expr *b)
{
    sum = add_product(graph, sum, graph_variable(graph, kind, x), b[y]);
    return add_product(graph, sum, graph_variable(graph, kind, y), graph_neg(graph, b[x]));
}

static void propose_rotation(Inquiry *inquiry, size_t x, size_t y, bool families)
{
    const Derivation *derivation = inquiry->derivation;
    Graph *graph = inquiry->graph;
    const Expr *momentum = derivation->free.momentum;
    Law law = {SYMMETRY_ROTATION, x, y, .families = families};
    Expr rate = EXPR_ZERO;
    while (x < derivation->n && y < derivation->n) {
        law.value = add_moment(graph, law.value, VARIABLE_COORDINATE, x, y, momentum);
        rate = add_moment(graph, rate, VARIABLE_RATE, x, y, momentum);
        rate = add_moment(graph, rate, VARIABLE_COORDINATE, x, y, inquiry->push);
        x = next_member(derivation, &law, x, x + 1);
        y = next_member(derivation, &law, y, y + 1);
    }
    if (x == y)
        propose(inquiry, law, rate);
}

/* Bodies that are numbered: x1, y1, x2, y2 and so on. */
static void propose_families(Inquiry *inquiry)
{
    const Derivation *derivation = inquiry->derivation;
    const Law law = {.families = true};
    size_t heads[MOST_PAIRED], count = 0;
    for (size_t i = 0; i < derivation->n && count < MOST_PAIRED; i++)
        if (next_member(derivation, &law, i, 0) == i &&
            next_member(derivation, &law, i, i + 1) < derivation->n)
            heads[count++] = i;
    for (size_t i = 0; i < count; i++)
        propose_shift(inquiry, heads[i], NOT_FOUND, true);
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count; j++)
            propose_rotation(inquiry, heads[i], heads[j], true);
}

static void propose_all(Inquiry *inquiry)
{
    const Equations *motion = &inquiry->derivation->free;
    Graph *graph = inquiry->graph;
    size_t n = motion->n;
    bool jumps_work = reactions_add_jumps(inquiry->derivation, inquiry->push);
    propose_energy(inquiry);
    if (!inquiry->failed)
        inquiry->candidates.items[0].by_events = jumps_work || motion->model->contacts.count > 0;
    for (size_t i = 0; i < n; i++) {
        Expr push = graph_add(graph, motion->gradient[i], inquiry->derivation->forces[i]);
        for (size_t k = 0; k < motion->m; k++)
            push = add_product(graph, push, graph_variable(graph, VARIABLE_MULTIPLIER, k),
                               motion->jacobian[k * n + i]);
        inquiry->push[i] = graph_add(graph, inquiry->push[i], push);
        propose_shift(inquiry, i, NOT_FOUND, false);
    }
    for (size_t i = 0; n <= MOST_PAIRED && i < n; i++) {
        for (size_t j = i + 1; j < n; j++) {
            propose_shift(inquiry, i, j, false);
            propose_rotation(inquiry, i, j, false);
        }
    }
    if (n > 2) {
        propose_families(inquiry);
        propose_shift(inquiry, NOT_FOUND, NOT_FOUND, false);
    }
}

/* Doubles the list of rates: each again, with the settings that are 0 put in. */
static void switch_off(Inquiry *inquiry)
{
    const Derivation *derivation = inquiry->derivation;
    ExprList from = {0}, to = {0};
    for (size_t i = 0; i < derivation->model->settings.count; i++)
        if (derivation->at_zero[i])
            inquiry->failed |=
                !LIST_ADD(from, graph_variable(inquiry->graph, VARIABLE_SETTING, i)) ||
                !LIST_ADD(to, EXPR_ZERO);
    size_t count = inquiry->rates.count;
    for (size_t i = 0; i < count; i++)
        inquiry->failed |= !LIST_ADD(inquiry->rates, EXPR_ZERO);
    if (!inquiry->failed)
        calculus_substitute(inquiry->graph, inquiry->rates.items, count, from.items, to.items,
                            from.count, inquiry->rates.items + count);
    free(from.items);
    free(to.items);
}

/* The settings that are 0 and that the rate mentions. */
static const bool *find_vanishing(Inquiry *inquiry, const Poly *rate)
{
    Derivation *derivation = inquiry->derivation;
    const Algebra *algebra = &derivation->algebra;
    bool *vanishing = arena_alloc(&derivation->arena, derivation->model->settings.count + 1);
    size_t *uses = array_new(algebra->atoms.count, sizeof *uses);
    inquiry->failed |= !vanishing || !uses;
    if (vanishing && uses)
        atoms_count_uses(algebra, &rate, 1, uses);
    for (size_t id = 0; vanishing && uses && id < algebra->atoms.count; id++) {
        const AtomKey *key = &algebra->atoms.items[id]->key;
        const Node *node = &inquiry->graph->nodes[key->leaf];
        if (uses[id] && key->op == ATOM_LEAF && node->kind == VARIABLE_SETTING)
            vanishing[node->index] = derivation->at_zero[node->index];
    }
    free(uses);
    return vanishing;
}

/* A law of several coordinates is no news where a law of some of them is listed already. */
static bool is_implied(const Derivation *derivation, const Law *law)
{
    for (size_t i = 0; i < derivation->laws.count; i++) {
        const Law *known = &derivation->laws.items[i];
        bool within = known->first == law->first &&
                      (known->second == law->second || known->second == NOT_FOUND ||
                       (law->families && law->symmetry == SYMMETRY_SHIFT));
        if (known->symmetry == law->symmetry && (law->first == NOT_FOUND || within))
            return true;
    }
    return false;
}

/* The power of the rates that every term of a monomial has, or nan. */
static double degree_in_rates(const Monomial *monomial)
{
    double degree = 0;
    for (size_t i = 0; i < monomial->count; i++) {
        const Atom *atom = monomial->factors[i].atom;
        if (!(atom->uses & USES_RATE))
            continue;
        double own = atom->key.op == ATOM_LEAF ? 1 : NAN;
        const Poly *inner =
            atom->key.op == ATOM_BRACKET && atom->size < LARGEST_LOOKED_INTO ? atom->key.a : NULL;
        for (size_t j = 0; inner && j < inner->count; j++) {
            double next = degree_in_rates(inner->terms[j].monomial);
            own = j == 0 || next == own ? next : NAN;
        }
        degree += own * (double)monomial->factors[i].power;
    }
    return degree;
}

/* By Euler's theorem a term of L of degree k gives k - 1 times itself, so the energy can keep the
 * form of L. NULL if some term has no degree. */
static const Poly *energy_by_degrees(Algebra *algebra, const Poly *lagrangian)
{
    TermList terms = {0};
    for (size_t i = 0; i < lagrangian->count; i++) {
        Term term = lagrangian->terms[i];
        term.coefficient *= degree_in_rates(term.monomial) - 1;
        if (!isfinite(term.coefficient)) {
            free(terms.items);
            return NULL;
        }
        terms_add(algebra, &terms, term);
    }
    return poly_collect(algebra, &terms);
}

static void judge(Inquiry *inquiry, const Poly *const *rates, size_t effort)
{
    Derivation *derivation = inquiry->derivation;
    size_t count = inquiry->candidates.count;
    for (size_t i = 0; i < count && !inquiry->failed; i++) {
        Law law = inquiry->candidates.items[i];
        law.rate = rates[i];
        law.by_events |= reactions_reset(derivation, law.value);
        law.holds = !law.by_events && (rates[i]->count == 0 || rates[count + i]->count == 0);
        if (law.symmetry != SYMMETRY_TIME && (!law.holds || is_implied(derivation, &law)))
            continue;
        if (law.holds && law.rate->count)
            law.vanishing = find_vanishing(inquiry, law.rate);
        derivation->algebra.effort = effort;
        if (law.symmetry == SYMMETRY_TIME)
            law.quantity = energy_by_degrees(&derivation->algebra, derivation->lagrangian);
        if (!law.quantity)
            inquiry->failed |=
                !convert_from_graph(&derivation->algebra, &law.value, 1, &law.quantity);
        inquiry->failed |= !LIST_ADD(derivation->laws, law);
    }
}

static bool compare_energies(Derivation *derivation, size_t effort)
{
    const Model *model = derivation->model;
    Graph *graph = &derivation->free.graph;
    if (!model->has_energies)
        return true;
    Expr excess = graph_sub(graph, derivation->free.energy,
                            graph_add(graph, model->kinetic, model->potential));
    const Poly *simplified;
    derivation->algebra.effort = effort;
    if (!convert_from_graph(&derivation->algebra, &excess, 1, &simplified))
        return false;
    derivation->energy_is_t_plus_v = simplified->count == 0;
    return true;
}

bool laws_find(Derivation *derivation, const Setup *setup, size_t effort)
{
    size_t settings = derivation->model->settings.count;
    bool *at_zero = arena_alloc(&derivation->arena, settings + 1);
    Inquiry inquiry = {derivation, &derivation->free.graph,
                       .push = arena_alloc(&derivation->arena, derivation->n * sizeof(Expr))};
    if (!at_zero || !inquiry.push)
        return false;
    for (size_t i = 0; i < settings; i++)
        at_zero[i] = laws_take_as_zero(derivation, setup, i);
    derivation->at_zero = at_zero;

    propose_all(&inquiry);
    switch_off(&inquiry);
    const Poly **rates = array_new(inquiry.rates.count, sizeof(const Poly *));
    derivation->algebra.effort = effort;
    bool sound =
        rates && !inquiry.failed &&
        convert_from_graph(&derivation->algebra, inquiry.rates.items, inquiry.rates.count, rates);
    if (sound)
        judge(&inquiry, rates, effort);
    free(rates);
    free(inquiry.candidates.items);
    free(inquiry.rates.items);
    return sound && !inquiry.failed && compare_energies(derivation, effort);
}
