#include "core/derivation/derivation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/algebra/textbook/brackets.h"
#include "core/algebra/textbook/convert.h"
#include "core/derivation/cramer.h"
#include "core/derivation/laws.h"
#include "core/derivation/own_names.h"
#include "core/derivation/reactions.h"
#include "core/derivation/working.h"

/* Solving for each acceleration only helps while the answers are short. */
enum { LONGEST_SOLVED = 60 };

/* As in G M m, m g l and k x. */
typedef enum { GROUP_BIG_G, GROUP_MASS, GROUP_MODULUS, GROUP_G, GROUP_REST, GROUP_COUNT } Group;

/* Goes by the unit, or without one by the usual letters. */
static Group group_of(const Setting *setting)
{
    const char *name = setting->name, *unit = setting->unit.name ? setting->unit.name : "";
    bool by_letter = !unit[0] && name[strspn(name + 1, "0123456789") + 1] == '\0';
    if (strcmp(name, "G") == 0 || strcmp(name, "g") == 0)
        return name[0] == 'G' ? GROUP_BIG_G : GROUP_G;
    if (strcmp(unit, "kg") == 0 || (by_letter && strchr("mM", name[0])))
        return GROUP_MASS;
    if (strstr(unit, "kg") || strpbrk(unit, "NJC") || (by_letter && strchr("Ibkq", name[0])))
        return GROUP_MODULUS;
    return GROUP_REST;
}

/* Tells the algebra how to order the settings, and the values of those that are not hidden. */
static bool describe_settings(Derivation *derivation, const Setup *setup)
{
    const Model *model = derivation->model;
    uint16_t *ranks = arena_alloc(&derivation->arena, model->settings.count * sizeof *ranks);
    double *values = arena_alloc(&derivation->arena, model->settings.count * sizeof *values);
    if (!ranks || !values)
        return false;
    uint16_t next = 0;
    for (Group group = 0; group < GROUP_COUNT; group++)
        for (size_t i = 0; i < model->settings.count; i++)
            if (group_of(&model->settings.items[i]) == group)
                ranks[i] = next++;
    for (size_t i = 0; i < model->settings.count; i++)
        values[i] = setup_is_hidden(setup, i) ? NAN : setup_values(setup)[i];
    derivation->algebra.setting_ranks = ranks;
    derivation->algebra.settings = values;
    return true;
}

/* Simplifies L, and derives the equations that it gives with no other forces. */
static bool derive_free_motion(Derivation *derivation, const Setup *setup, size_t effort,
                               Error *error)
{
    Algebra *algebra = &derivation->algebra;
    Model bare = *derivation->model;
    bare.dissipation = EXPR_ZERO;
    bare.coordinates.items = arena_alloc(&derivation->arena, derivation->n * sizeof(Coordinate));
    if (!bare.coordinates.items || !graph_init_copy(&bare.graph, &derivation->engine->graph))
        return error_no_memory(error);
    for (size_t i = 0; i < derivation->n; i++) {
        bare.coordinates.items[i] = derivation->model->coordinates.items[i];
        bare.coordinates.items[i].force = EXPR_ZERO;
    }
    bool sound = algebra_init(algebra, &bare.graph, FOR_READING, effort) &&
                 describe_settings(derivation, setup) &&
                 convert_from_graph(algebra, &bare.lagrangian, 1, &derivation->lagrangian) &&
                 convert_to_graph(algebra, &derivation->lagrangian, 1, &bare.lagrangian) &&
                 equations_derive(&derivation->free, &bare, error);
    derivation->free.model = derivation->model;
    algebra->graph = &derivation->free.graph;
    graph_destroy(&bare.graph);
    return sound;
}

static bool read_terms(Derivation *derivation, Expr *scratch, size_t effort)
{
    const Equations *motion = &derivation->free;
    size_t n = derivation->n, m = derivation->m;
    derivation->mass =
        working_read(derivation, motion->mass, motion->sparsity.columns.count, effort / 4);
    derivation->momentum = working_read(derivation, motion->momentum, n, effort / 4);
    reactions_derive(derivation, effort / 4);
    if (derivation->algebra.failed)
        return false;
    derivation->applied = working_read(derivation, derivation->forces, n, effort / 4);
    derivation->var_rates = working_read(derivation, derivation->model->graph.var_rates.items,
                                         derivation->model->vars.count, effort / 4);
    derivation->jacobian = working_read(derivation, motion->jacobian, m * n, effort / 8);
    derivation->bias = working_read(derivation, motion->bias, m, effort / 8);
    for (size_t i = 0; i < n; i++)
        scratch[i] = graph_neg(&derivation->free.graph, motion->force[i]);
    derivation->inertial = working_read(derivation, scratch, n, effort);
    for (size_t k = 0; k < m; k++)
        scratch[k] = derivation->model->constraints.items[k].residual;
    derivation->residual = working_read(derivation, scratch, m, effort / 8);
    return !derivation->algebra.failed;
}

/* Adds a coefficient times a variable, kept as one term. */
static void add_multiple(Algebra *algebra, TermList *terms, const Poly *coefficient,
                         VariableKind kind, size_t index)
{
    const Poly *closed = brackets_close(algebra, coefficient);
    if (closed->count == 0)
        return;
    Term term = closed->terms[0];
    if (term.monomial->count == FACTOR_LIMIT)
        term = brackets_seal(algebra, closed);
    AtomKey key = {.op = ATOM_LEAF, .leaf = graph_variable(algebra->graph, kind, index)};
    term.monomial = monomial_with(algebra, term.monomial, atom_intern(algebra, key), 1);
    terms_add(algebra, terms, term);
}

static bool assemble_sides(Derivation *derivation)
{
    Algebra *algebra = &derivation->algebra;
    const Sparsity *sparsity = &derivation->free.sparsity;
    size_t n = derivation->n;
    derivation->left = working_new_polys(derivation, n);
    derivation->right = working_new_polys(derivation, n);
    TermList *lefts = array_new(n, sizeof *lefts);
    algebra->failed |= !lefts;
    for (size_t i = 0; lefts && i < n && !algebra->failed; i++) {
        terms_add_poly(algebra, &lefts[i], derivation->inertial[i], 1);
        for (size_t k = sparsity->starts[i]; k < sparsity->starts[i + 1]; k++) {
            size_t j = sparsity->columns.items[k];
            add_multiple(algebra, &lefts[i], derivation->mass[k], VARIABLE_ACCELERATION, j);
            if (j < i)
                add_multiple(algebra, &lefts[j], derivation->mass[k], VARIABLE_ACCELERATION, i);
        }
    }
    for (size_t i = 0; lefts && i < n; i++) {
        const Poly *left = poly_collect(algebra, &lefts[i]);
        if (algebra->failed)
            continue;
        TermList right = {0};
        terms_add_poly(algebra, &right, derivation->applied[i], 1);
        for (size_t k = 0; k < derivation->m; k++)
            add_multiple(algebra, &right, derivation->jacobian[k * n + i], VARIABLE_MULTIPLIER, k);
        derivation->left[i] = left;
        derivation->right[i] = poly_collect(algebra, &right);
    }
    free(lefts);
    return !algebra->failed;
}

static bool comes_apart(const Derivation *derivation)
{
    size_t n = derivation->n;
    for (size_t i = 0; i < n; i++) {
        if (poly_size(derivation->left[i]) + poly_size(derivation->right[i]) > LONGEST_SOLVED)
            return false;
        const Sparsity *sparsity = &derivation->free.sparsity;
        for (size_t k = sparsity->starts[i]; k < sparsity->starts[i + 1]; k++)
            if ((derivation->mass[k]->count != 0) != (sparsity->columns.items[k] == i))
                return false;
    }
    return derivation->m == 0;
}

static bool solve_apart(Derivation *derivation, Expr *scratch, size_t effort)
{
    if (!comes_apart(derivation))
        return true;
    Algebra *algebra = &derivation->algebra;
    size_t n = derivation->n;
    for (size_t i = 0; i < n; i++) {
        const Poly *sides[] = {
            poly_mix(algebra, 1, derivation->applied[i], -1, derivation->inertial[i]),
            derivation->mass[sparsity_diagonal(&derivation->free.sparsity, i)]};
        Expr written[COUNT(sides)];
        if (!convert_to_graph(algebra, sides, COUNT(sides), written))
            return false;
        scratch[i] = graph_div(algebra->graph, written[0], written[1]);
    }
    derivation->apart = true;
    derivation->solved = working_read(derivation, scratch, n, effort);
    return !algebra->failed;
}

static bool read_stops(Derivation *derivation, size_t effort)
{
    const Model *model = derivation->model;
    Expr *margins = arena_alloc(&derivation->arena, model->stops.count * sizeof *margins);
    for (size_t i = 0; margins && i < model->stops.count; i++)
        margins[i] = model->stops.items[i].margin;
    derivation->stops =
        margins ? working_read(derivation, margins, model->stops.count, effort) : NULL;
    return margins && !derivation->algebra.failed;
}

static bool derive(Derivation *derivation, const Setup *setup, size_t effort, Error *error)
{
    Expr *scratch = arena_alloc(&derivation->arena, (derivation->n + derivation->m) * sizeof(Expr));
    if (!scratch)
        return error_no_memory(error);
    if (derive_free_motion(derivation, setup, effort / 4, error) &&
        read_terms(derivation, scratch, effort) && assemble_sides(derivation) &&
        solve_apart(derivation, scratch, effort / 4) && cramer_solve(derivation, effort / 4) &&
        own_names_find(derivation, effort / 8) && laws_find(derivation, setup, effort / 4) &&
        read_stops(derivation, effort / 8) && derivation->free.graph.health == GRAPH_SOUND)
        return true;
    return error_set(error, "the equations are too large to write out");
}

Derivation *derivation_new(const System *system, const Setup *setup, size_t effort, Error *error)
{
    const Equations *engine = system_equations(system);
    if (!engine) {
        error_set(error,
                  "%s has no symbolic equations: it is moved by a numerical engine of its own, "
                  "which `man pendula-physics` describes",
                  system->name);
        return NULL;
    }
    Derivation *derivation = calloc(1, sizeof *derivation);
    if (!derivation) {
        error_no_memory(error);
        return NULL;
    }
    *derivation =
        (Derivation){.model = system->model, .engine = engine, .n = engine->n, .m = engine->m};
    if (derive(derivation, setup, effort, error))
        return derivation;
    derivation_free(derivation);
    return NULL;
}

void derivation_free(Derivation *derivation)
{
    if (!derivation)
        return;
    equations_destroy(&derivation->free);
    algebra_destroy(&derivation->algebra);
    arena_destroy(&derivation->arena);
    free(derivation->laws.items);
    free(derivation->own_names.items);
    free(derivation);
}

bool derivation_suits(const Derivation *derivation, const Setup *setup)
{
    for (size_t i = 0; i < derivation->model->settings.count; i++)
        if (derivation->at_zero[i] != laws_take_as_zero(derivation, setup, i))
            return false;
    return true;
}

bool derivation_is_parameter(const Derivation *derivation, size_t setting)
{
    return derivation->model->settings.items[setting].is_parameter;
}
