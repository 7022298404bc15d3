/* The statements that add forces, constraints and conditions. */
#include "core/algebra/calculus.h"
#include "core/base/spelling.h"
#include "core/language/parser.h"

void need_no_multiplier(Parser *parser, Value value, const char *what)
{
    if (graph_uses(parser->graph, value.parts[0], USES_MULTIPLIER))
        refuse(parser, value.place,
               "%s cannot use a multiplier: those are for watch, draw and stop when", what);
}

static Expr parse_term(Parser *parser, const char *what, Dimension to_energy)
{
    Value value = parse_scalar(parser, what);
    need_no_multiplier(parser, value, what);
    if (value.dimension.given)
        need_memory(parser, LIST_ADD(parser->checks, (PendingCheck){what, value, to_energy}));
    parse_description(parser);
    return value.parts[0];
}

/* "dissipation" expression */
void parse_dissipation(Parser *parser)
{
    const Token *first = parser->token;
    Expr term = parse_term(parser, "the dissipation", dimension_time);
    if (term != EXPR_ZERO && !graph_uses(parser->graph, term, USES_RATE))
        warn_at(
            parser, place_since(parser, first),
            "this dissipation has no rate in it, so it does nothing: a drag -b x' is 1/2 b x'^2");
    parser->building->dissipation = graph_add(parser->graph, parser->building->dissipation, term);
}

/* "force" name "=" expression */
void parse_force(Parser *parser)
{
    Model *model = parser->building;
    const Token *name = expect(parser, TOKEN_NAME, "the coordinate that the force acts on");
    const Symbol *symbol = find_symbol(parser, name->text);
    if (!symbol || symbol->kind != SYMBOL_COORDINATE) {
        Guess guess = {.word = name->text};
        for (size_t i = 0; i < model->coordinates.count; i++)
            guess_consider(&guess, model->coordinates.items[i].name);
        guess_offer(&guess,
                    refuse(parser, name->place, "a force acts on a coordinate, and '%s' is not one",
                           name->text));
        return;
    }
    expect(parser, '=', "'='");
    Expr term = parse_term(parser, "this force", symbol->value.dimension);
    Coordinate *coordinate = &model->coordinates.items[symbol->index];
    coordinate->force = graph_add(parser->graph, coordinate->force, term);
}

static bool is_linear_in_rates(Parser *parser, Expr expr)
{
    size_t n = parser->building->coordinates.count;
    Expr slopes[MODEL_COORDINATE_LIMIT];
    Expr rates[MODEL_COORDINATE_LIMIT] = {0};
    for (size_t i = 0; i < n; i++)
        rates[i] = graph_variable(parser->graph, VARIABLE_RATE, i);
    calculus_gradient(parser->graph, expr, rates, n, slopes);
    for (size_t i = 0; i < n; i++)
        if (graph_uses(parser->graph, slopes[i], USES_RATE))
            return false;
    return true;
}

/* "constraint" name ":" expression "=" expression */
void parse_constraint(Parser *parser)
{
    Model *model = parser->building;
    const Token *name = take(parser);
    if (name->kind != TOKEN_NAME || !take_if(parser, ':')) {
        refuse(parser, name->place,
               "a constraint needs a name for its multiplier: write constraint N: A = B");
        return;
    }
    Value left = parse_scalar(parser, "each side of a constraint");
    expect(parser, '=', "'=' (a constraint is an equation)");
    Value right = parse_scalar(parser, "each side of a constraint");
    Dimension dimension = right.bare ? left.dimension : need_agreement(parser, left, right);
    Value residual = value_scalar(graph_sub(parser->graph, left.parts[0], right.parts[0]),
                                  dimension, place_join(left.place, right.place));
    parse_description(parser);

    need_no_multiplier(parser, residual, "a constraint");
    Constraint constraint = {.residual = residual.parts[0], .place = residual.place};
    constraint.rolling = graph_uses(parser->graph, constraint.residual, USES_RATE);
    if (!graph_uses(parser->graph, constraint.residual, USES_COORDINATE | USES_RATE))
        refuse(parser, residual.place, "the constraint %s has no coordinate in it", name->text);
    else if (constraint.rolling && !is_linear_in_rates(parser, constraint.residual))
        refuse(parser, residual.place,
               "the constraint %s is not linear in the rates, as a rolling condition must be",
               name->text);
    if (model->constraints.count == MODEL_CONSTRAINT_LIMIT)
        refuse(parser, name->place, "the model has more than the limit of %d constraints",
               MODEL_CONSTRAINT_LIMIT);

    size_t index = constraint.multiplier = model->multiplier_count++;
    Expr multiplier = graph_variable(parser->graph, VARIABLE_MULTIPLIER, index);
    /* multiplier * f is an energy, or a power if f is a rate. */
    if (constraint.rolling)
        dimension = dimension_times(dimension, dimension_time, 1);
    Dimension guess = dimension_times(dimension_energy, dimension, -1);
    if (guess.certainty == DIMENSION_KNOWN)
        guess.certainty = dimension.given ? DIMENSION_GUESSED : DIMENSION_UNKNOWN;
    constraint.name = declare(parser, name, SYMBOL_MULTIPLIER, index,
                              value_scalar(multiplier, guess, name->place));
    need_memory(parser, LIST_ADD(model->constraints, constraint) &&
                            LIST_ADD(parser->constraint_dimensions, dimension));
}

/* "stop" "when" comparison [string] */
void parse_stop(Parser *parser)
{
    if (!token_is_word(parser->token, "when"))
        refuse_token(parser, "'when'");
    take(parser);
    Comparison stop = parse_comparison(parser);
    stop.why = parse_description(parser);
    need_memory(parser, LIST_ADD(parser->building->stops, stop));
}

/* "require" comparison [string] {"," ...}; a reason serves those before it that have none. */
void parse_require(Parser *parser)
{
    Model *model = parser->building;
    size_t unexplained = model->requirements.count;
    do {
        Requirement requirement = {.comparison = parse_comparison(parser)};
        SourceSpan place = requirement.comparison.place;
        requirement.margin =
            keep_formula(parser, at_start(parser, requirement.comparison.margin, place), place);
        need_memory(parser, LIST_ADD(model->requirements, requirement));
        const char *why = parse_description(parser);
        for (; *why && unexplained < model->requirements.count; unexplained++)
            model->requirements.items[unexplained].comparison.why = why;
    } while (take_if(parser, ','));
}
