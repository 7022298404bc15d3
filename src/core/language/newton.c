/* Masses, forces and equations of motion, turned into a kinetic energy and generalized forces. */
#include <stdlib.h>

#include "core/algebra/calculus.h"
#include "core/language/elaboration.h"

static Value elaborate_point(Parser *parser, const Syntax *syntax, const char *what, unsigned moves)
{
    Value point = elaborate(parser, syntax);
    need_state(parser, point, "a point");
    if (value_uses(parser, point, USES_RATE))
        refuse(parser, point.place, "%s needs a position, and '%s' has a rate in it", what,
               spell(parser, point.place));
    else if (value_uses(parser, point, USES_VAR) && !value_uses(parser, point, USES_COORDINATE))
        refuse(parser, point.place,
               "%s needs a coordinate, and '%s' is a variable: declare it with coord, or give it a "
               "rate",
               what, spell(parser, point.place));
    else if (!value_uses(parser, point, moves))
        refuse(parser, point.place,
               "%s needs something that can move, and '%s' has no coordinate in it", what,
               spell(parser, point.place));
    return point;
}

void add_mass(Parser *parser, const Clause *clause, void *unused)
{
    (void)unused;
    Value mass = elaborate_scalar(parser, clause->value, "a mass");
    need_state(parser, mass, "a mass");
    if (mass.bare)
        mass.dimension = (Dimension){0};
    Value point = elaborate_point(parser, clause->point, "a mass", USES_COORDINATE | USES_TIME);
    need_memory(parser, LIST_ADD(parser->masses, (PointMass){mass, point, false}));
}

/* Q[j] += F . dr/dq[j] */
static void apply_force(Parser *parser, Value point, Value force, const char *label)
{
    Graph *graph = parser->graph;
    Partials partials = {0};
    for (size_t i = 0; i < point.size && !parser->failed; i++) {
        calculus_partials(graph, point.parts[i], USES_COORDINATE, &partials);
        for (size_t k = 0; k < partials.count; k++) {
            Partial partial = partials.items[k];
            Coordinate *coordinate =
                &parser->building->coordinates.items[graph->nodes[partial.variable].index];
            Expr term = partial.slope == EXPR_ONE ? force.parts[i]
                                                  : graph_mul(graph, force.parts[i], partial.slope);
            coordinate->force = graph_add(graph, coordinate->force, term);
        }
    }
    free(partials.items);
    if (*label)
        need_memory(parser, LIST_ADD(parser->labelled_forces, (PointForce){point, force, label}));
}

static Value elaborate_acting(Parser *parser, const Syntax *syntax, Value owner, const char *what)
{
    Value value =
        need_size(parser, elaborate(parser, syntax), owner.size, spell(parser, owner.place));
    need_state(parser, value, what);
    return value;
}

void add_force(Parser *parser, const Clause *clause, void *unused)
{
    (void)unused;
    static const char what[] = "this force";
    Value point = elaborate_point(parser, clause->point, "a force", USES_COORDINATE);
    Value force = elaborate_acting(parser, clause->value, point, what);
    check_later(parser, what, force, point.dimension);
    apply_force(parser, point, force, clause->label);
}

static bool is_variable(const Parser *parser, Value value, VariableKind kind)
{
    bool all = true;
    for (size_t i = 0; i < value.size; i++) {
        Node node = parser->graph->nodes[value.parts[i]];
        all &= node.op == OP_VARIABLE && node.kind == kind;
    }
    return all;
}

static void check_derivative(Parser *parser, Value subject, Value derivative, double order)
{
    Dimension wanted = dimension_times(subject.dimension, dimension_time, -order);
    if (derivative.dimension.given && dimension_clashes(derivative.dimension, wanted))
        warn_at(parser, derivative.place, "the dimensions differ: '%s' is %s, but %s should be %s",
                spell(parser, derivative.place), describe(parser, derivative.dimension),
                order == 1 ? "this rate" : "this acceleration", describe(parser, wanted));
}

static void give_rate(Parser *parser, Value var, const Syntax *syntax)
{
    Value rate = elaborate_acting(parser, syntax, var, "a rate");
    check_derivative(parser, var, rate, 1);
    for (size_t i = 0; i < var.size && !parser->failed; i++) {
        size_t index = parser->graph->nodes[var.parts[i]].index;
        Var *own = &parser->building->vars.items[index];
        if (own->rate_place.source)
            refuse(parser, var.place, "%s has a rate already: add the terms in one line",
                   own->name);
        else if (calculus_has_used_rate(parser->graph, var.parts[i]))
            refuse(parser, var.place,
                   "%s' is used before this line has given it: move the rate above its first use",
                   own->name);
        own->rate_place = rate.place;
        parser->graph->var_rates.items[index] = rate.parts[i];
    }
}

void add_rate(Parser *parser, const Clause *clause, void *unused)
{
    (void)unused;
    Value var = value_of_target(parser, clause->target);
    const char *name = spell(parser, clause->target.name->place);
    if (is_variable(parser, var, VARIABLE_COORDINATE))
        refuse(
            parser, var.place,
            "%s is a coordinate, whose equation is %s'' = ...; for one of first order declare it "
            "with var, and for a starting rate write set %s' = ...",
            name, name, name);
    else if (!is_variable(parser, var, VARIABLE_VAR))
        refuse(parser, var.place, "only a variable has a rate of its own: declare %s with var",
               name);
    else if (clause->target.primes > 1)
        refuse(parser, var.place,
               "%s is a variable, of first order: for an equation of second order, declare it with "
               "coord",
               name);
    give_rate(parser, var, clause->value);
}

void add_equation_of_motion(Parser *parser, const Clause *clause, void *unused)
{
    Value point = value_of_target(parser, clause->target);
    if (clause->target.primes < 2 || is_variable(parser, point, VARIABLE_VAR)) {
        add_rate(parser, clause, unused);
        return;
    }
    if (clause->target.primes > 2)
        refuse(
            parser, point.place,
            "an equation of motion is of second order: for a third, make the acceleration a var");
    else if (!is_variable(parser, point, VARIABLE_COORDINATE))
        refuse(parser, point.place,
               "only a coordinate has an equation of its own, and '%s' is not one: declare it with "
               "coord, or give it a mass and a force",
               spell(parser, clause->target.name->place));
    Value acceleration = elaborate_acting(parser, clause->value, point, "an acceleration");
    check_derivative(parser, point, acceleration, 2);
    Value one = value_scalar(EXPR_ONE, (Dimension){0}, point.place);
    need_memory(parser, LIST_ADD(parser->masses, (PointMass){one, point, true}));
    apply_force(parser, point, acceleration, clause->label);
}

/* 1/2 M |P'|^2 */
static Value energy_of_mass(Parser *parser, const PointMass *mass)
{
    SourceSpan place = place_join(mass->mass.place, mass->point.place);
    Value velocity = value_rate(parser, mass->point, place);
    Value half = value_multiply(parser, value_number(parser, 0.5, place), mass->mass);
    Value energy =
        value_multiply(parser, half, value_power(parser, velocity, value_number(parser, 2, place)));
    energy.place = place;
    return energy;
}

/* x'' = f is the equation only if nothing else has x' in it. */
static void check_implied_masses(Parser *parser, Expr other)
{
    const Model *model = parser->model;
    bool *has_mass = arena_alloc(&parser->scratch, model->coordinates.count * sizeof *has_mass);
    ExprList order = {0};
    need_memory(parser, has_mass && graph_reach(parser->graph, &other, 1, &order));
    for (size_t i = 0; has_mass && i < order.count; i++) {
        Node node = parser->graph->nodes[order.items[i]];
        if (node.op == OP_VARIABLE && node.kind == VARIABLE_RATE)
            has_mass[node.index] = true;
    }
    free(order.items);
    for (size_t k = 0; has_mass && k < parser->masses.count; k++) {
        const PointMass *mass = &parser->masses.items[k];
        for (size_t i = 0; mass->implied && i < mass->point.size; i++) {
            size_t index = parser->graph->nodes[mass->point.parts[i]].index;
            const char *name = model->coordinates.items[index].name;
            if (has_mass[index])
                refuse(parser, mass->point.place,
                       "%s has a mass already, from T, a mass or another such equation: to add a "
                       "force to it, write force %s = ...",
                       name, name);
            has_mass[index] = true;
        }
    }
}

Value energy_of_masses(Parser *parser, Expr other)
{
    Value sum = value_scalar(EXPR_ZERO, (Dimension){0}, parser->masses.items[0].point.place);
    Expr implied = EXPR_ZERO;
    for (size_t i = 0; i < parser->masses.count && !parser->failed; i++) {
        Value energy = energy_of_mass(parser, &parser->masses.items[i]);
        if (parser->masses.items[i].implied) {
            implied = graph_add(parser->graph, implied, energy.parts[0]);
            continue;
        }
        /* A slip in the dimensions is told against the first mass. */
        SourceSpan first = sum.parts[0] == EXPR_ZERO ? energy.place : sum.place;
        sum = value_add(parser, sum, energy);
        sum.place = first;
    }
    if (implied != EXPR_ZERO)
        check_implied_masses(parser, graph_add(parser->graph, other, sum.parts[0]));
    sum.parts[0] = graph_add(parser->graph, sum.parts[0], implied);
    return sum;
}
