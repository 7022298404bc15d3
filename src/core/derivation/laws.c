#include "core/derivation/laws.h"

#include <stdlib.h>

#include "core/algebra/calculus.h"
#include "core/algebra/textbook/convert.h"

/* Pairs of coordinates are tried in models with no more than this. */
enum { MOST_PAIRED = 6 };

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
        rate = add_product(graph, rate, inquiry->derivation->engine->applied[i],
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

static void propose_shift(Inquiry *inquiry, size_t first, size_t second)
{
    const Equations *motion = &inquiry->derivation->free;
    Expr value = EXPR_ZERO, rate = EXPR_ZERO;
    for (size_t i = 0; i < motion->n; i++) {
        if (first == NOT_FOUND || i == first || i == second) {
            value = graph_add(inquiry->graph, value, motion->momentum[i]);
            rate = graph_add(inquiry->graph, rate, inquiry->push[i]);
        }
    }
    propose(inquiry, (Law){SYMMETRY_SHIFT, first, second, .value = value}, rate);
}

/* x b_y - y b_x, or the same with the rates of x and y. */
static Expr moment(Graph *graph, VariableKind kind, size_t x, size_t y, const Expr *b)
{
    return graph_sub(graph, graph_mul(graph, graph_variable(graph, kind, x), b[y]),
                     graph_mul(graph, graph_variable(graph, kind, y), b[x]));
}

static void propose_rotation(Inquiry *inquiry, size_t x, size_t y)
{
    Graph *graph = inquiry->graph;
    const Expr *momentum = inquiry->derivation->free.momentum;
    Expr value = moment(graph, VARIABLE_COORDINATE, x, y, momentum);
    propose(inquiry, (Law){SYMMETRY_ROTATION, x, y, .value = value},
            graph_add(graph, moment(graph, VARIABLE_RATE, x, y, momentum),
                      moment(graph, VARIABLE_COORDINATE, x, y, inquiry->push)));
}

static void propose_all(Inquiry *inquiry)
{
    const Equations *motion = &inquiry->derivation->free;
    Graph *graph = inquiry->graph;
    size_t n = motion->n;
    propose_energy(inquiry);
    for (size_t i = 0; i < n; i++) {
        Expr push = graph_add(graph, motion->gradient[i], inquiry->derivation->engine->applied[i]);
        for (size_t k = 0; k < motion->m; k++)
            push = add_product(graph, push, graph_variable(graph, VARIABLE_MULTIPLIER, k),
                               motion->jacobian[k * n + i]);
        inquiry->push[i] = push;
        propose_shift(inquiry, i, NOT_FOUND);
    }
    for (size_t i = 0; n <= MOST_PAIRED && i < n; i++) {
        for (size_t j = i + 1; j < n; j++) {
            propose_shift(inquiry, i, j);
            propose_rotation(inquiry, i, j);
        }
    }
    if (n > 2)
        propose_shift(inquiry, NOT_FOUND, NOT_FOUND);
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

/* A shift of several coordinates is no news if it is made of shifts that are listed already. */
static bool is_implied(const Derivation *derivation, const Law *law)
{
    for (size_t i = 0; law->symmetry == SYMMETRY_SHIFT && i < derivation->laws.count; i++) {
        const Law *known = &derivation->laws.items[i];
        if (known->symmetry == SYMMETRY_SHIFT &&
            (law->first == NOT_FOUND || (known->second == NOT_FOUND && known->first == law->first)))
            return true;
    }
    return false;
}

static void judge(Inquiry *inquiry, const Poly *const *rates, size_t effort)
{
    Derivation *derivation = inquiry->derivation;
    size_t count = inquiry->candidates.count;
    for (size_t i = 0; i < count && !inquiry->failed; i++) {
        Law law = inquiry->candidates.items[i];
        law.rate = rates[i];
        law.holds = rates[i]->count == 0 || rates[count + i]->count == 0;
        if (law.symmetry != SYMMETRY_TIME && (!law.holds || is_implied(derivation, &law)))
            continue;
        if (law.holds && law.rate->count)
            law.vanishing = find_vanishing(inquiry, law.rate);
        derivation->algebra.effort = effort;
        inquiry->failed |=
            !convert_from_graph(&derivation->algebra, &law.value, 1, &law.quantity) ||
            !LIST_ADD(derivation->laws, law);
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
