/* The statements that add dissipation, constraints and stops. */
#include <stdlib.h>

#include "core/algebra/calculus.h"
#include "core/language/elaboration.h"

void need_state(Parser *parser, Value value, const char *what)
{
    if (value_uses(parser, value, USES_MULTIPLIER))
        refuse(parser, value.place,
               "%s cannot use a multiplier: those are for watch, draw and conditions", what);
    else if (value_uses(parser, value, USES_ACCELERATION))
        refuse(parser, value.place,
               "%s cannot use a second derivative: the accelerations are worked out from it, and "
               "are for watch, draw and conditions",
               what);
}

void check_later(Parser *parser, const char *what, Value value, Dimension to_energy)
{
    if (value.dimension.given)
        need_memory(parser, LIST_ADD(parser->checks, (PendingCheck){what, value, to_energy}));
}

void add_dissipation(Parser *parser, const Clause *clause, void *unused)
{
    (void)unused;
    static const char what[] = "the dissipation";
    Value term = elaborate_scalar(parser, clause->value, what);
    need_state(parser, term, what);
    check_later(parser, what, term, dimension_time);
    if (term.parts[0] != EXPR_ZERO && !value_uses(parser, term, USES_RATE))
        warn_at(
            parser, term.place,
            "this dissipation has no rate in it, so it does nothing: a drag -b x' is 1/2 b x'^2");
    parser->building->dissipation =
        graph_add(parser->graph, parser->building->dissipation, term.parts[0]);
}

bool is_linear_in_rates(Parser *parser, Expr expr)
{
    Partials partials = {0};
    calculus_partials(parser->graph, expr, USES_RATE, &partials);
    bool linear = true;
    for (size_t i = 0; i < partials.count; i++)
        linear &= !graph_uses(parser->graph, partials.items[i].slope, USES_RATE);
    free(partials.items);
    return linear;
}

size_t declare_multiplier(Parser *parser, Name name, Dimension reach, const char **kept_name)
{
    Model *model = parser->building;
    if (model->multiplier_count == MODEL_MULTIPLIER_LIMIT)
        refuse(parser, name.place,
               "the model has more than the limit of %d constraints, contacts and frictions",
               MODEL_MULTIPLIER_LIMIT);
    size_t index = model->multiplier_count++;
    Expr multiplier = graph_variable(parser->graph, VARIABLE_MULTIPLIER, index);
    Dimension guess = dimension_times(dimension_energy, reach, -1);
    if (guess.certainty == DIMENSION_KNOWN)
        guess.certainty = reach.given ? DIMENSION_GUESSED : DIMENSION_UNKNOWN;
    *kept_name = declare(parser, name, SYMBOL_MULTIPLIER, index,
                         value_scalar(multiplier, guess, name.place));
    need_memory(parser, LIST_ADD(parser->multiplier_reaches, reach));
    return index;
}

void add_constraint(Parser *parser, const Statement *statement)
{
    static const char side[] = "each side of a constraint";
    const Syntax *equation = statement->first->value;
    Name name = elaborate_name(parser, statement->head.target.name);
    Value left = elaborate_scalar(parser, equation->first, side);
    Value right = elaborate_scalar(parser, equation->last, side);
    Dimension dimension = right.bare ? left.dimension : need_agreement(parser, left, right);
    Value residual = value_scalar(graph_sub(parser->graph, left.parts[0], right.parts[0]),
                                  dimension, equation->place);

    need_state(parser, residual, "a constraint");
    Constraint constraint = {.residual = residual.parts[0], .place = residual.place};
    constraint.rolling = value_uses(parser, residual, USES_RATE);
    if (!value_uses(parser, residual, USES_COORDINATE | USES_RATE))
        refuse(parser, residual.place, "the constraint %s has no coordinate in it", name.text);
    else if (constraint.rolling && !is_linear_in_rates(parser, constraint.residual))
        refuse(parser, residual.place,
               "the constraint %s is not linear in the rates, as a rolling condition must be",
               name.text);
    /* multiplier * f is an energy, or a power if f is a rate. */
    if (constraint.rolling)
        dimension = dimension_times(dimension, dimension_time, 1);
    if (parser->building->constraints.count == MODEL_CONSTRAINT_LIMIT)
        refuse(parser, name.place, "the model has more than the limit of %d constraints",
               MODEL_CONSTRAINT_LIMIT);
    constraint.multiplier = declare_multiplier(parser, name, dimension, &constraint.name);
    need_memory(parser, LIST_ADD(parser->building->constraints, constraint));
}

void add_stop(Parser *parser, const Clause *clause, void *unused)
{
    (void)unused;
    Comparison stop = elaborate_condition(parser, clause->value);
    stop.why = clause->label;
    need_memory(parser, LIST_ADD(parser->building->stops, stop));
}
