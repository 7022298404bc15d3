/* A condition is a margin, which is positive where the condition holds. */
#include <float.h>
#include <string.h>

#include "core/language/elaboration.h"

/* How a margin takes in its edge, for >=. A guard is searched for its zero, so it must stay
 * continuous; a choice needs only its sign, and is to be printed. */
typedef enum { FOR_GUARD, FOR_CHOICE } Purpose;

/* The least normal number changes a margin of 0 and, in effect, no other. */
Expr margin_with_edge(Graph *graph, Expr margin)
{
    return graph_intern(graph,
                        (Node){.op = OP_ADD, .a = margin, .b = graph_number(graph, DBL_MIN)});
}

static Expr margin_between(Parser *parser, Value left, const Syntax *relation, Value right,
                           Purpose purpose)
{
    Graph *graph = parser->graph;
    int mark = relation->mark;
    if (!left.bare && !right.bare)
        need_agreement(parser, left, right);
    Expr margin = graph_sub(graph, left.parts[0], right.parts[0]);
    if (mark == '=' && graph_uses(graph, margin, USES_MOTION & ~USES_VAR))
        refuse(parser, relation->place, "an exact equality would be missed: use < or >");
    if (mark == TOKEN_NOT_EQUAL || mark == '=')
        margin = graph_unary(graph, OP_ABS, margin);
    if (mark == '<' || mark == TOKEN_AT_MOST || mark == '=')
        margin = graph_neg(graph, margin);
    bool closed = mark == TOKEN_AT_MOST || mark == TOKEN_AT_LEAST || mark == '=';
    if (!closed)
        return margin;
    return purpose == FOR_CHOICE ? graph_at_least_zero(graph, margin)
                                 : margin_with_edge(graph, margin);
}

static Expr margin_of_comparison(Parser *parser, const Syntax *syntax, Purpose purpose)
{
    static const char side[] = "each side of a comparison";
    Value left = elaborate_scalar(parser, syntax->first, side);
    Expr all = EXPR_ZERO;
    for (const Syntax *relation = syntax->first->next; relation; relation = relation->next) {
        Value right = elaborate_scalar(parser, relation->first, side);
        Expr margin = margin_between(parser, left, relation, right, purpose);
        all = relation == syntax->first->next ? margin
                                              : graph_binary(parser->graph, OP_MIN, all, margin);
        left = right;
    }
    return all;
}

/* A part that the counts settle drops out, or else decides, and then the rest is not looked at:
 * i < n and x[i + 1] > 0. */
static Expr margin_of(Parser *parser, const Syntax *syntax, Purpose purpose)
{
    if (syntax->kind == SYNTAX_COMPARISON)
        return margin_of_comparison(parser, syntax, purpose);
    bool any = syntax->kind == SYNTAX_ANY;
    Expr neutral = any ? EXPR_ZERO : EXPR_ONE;
    Expr joined = neutral;
    for (const Syntax *part = syntax->first; part; part = part->next) {
        Expr margin = margin_of(parser, part, purpose);
        double value;
        if (!is_settled(parser, margin, &value))
            joined = joined == neutral
                         ? margin
                         : graph_binary(parser->graph, any ? OP_MAX : OP_MIN, joined, margin);
        else if ((value > 0) == any)
            return margin;
        else if (!part->next && joined == neutral)
            joined = margin;
    }
    return joined;
}

Comparison elaborate_condition(Parser *parser, const Syntax *syntax)
{
    if (parser->failed)
        return (Comparison){.text = "", .why = "", .place = syntax->place};
    Expr margin = margin_of(parser, syntax, FOR_GUARD);
    const char *text = keep_expanded(parser, syntax->place);
    SourceSpan whole = {NULL, text, 0, strlen(text)};
    return (Comparison){margin, keep(parser, spell(parser, whole)), "", syntax->place};
}

static Value elaborate_branch(Parser *parser, const Syntax *syntax)
{
    Value value = elaborate(parser, syntax);
    value.any_size |= value.size == 1 && value.parts[0] == EXPR_ZERO;
    value.literal = false;
    return value;
}

/* Where the counts settle it, the other branch is not looked at, and may be out of range. */
Value elaborate_if(Parser *parser, const Syntax *syntax)
{
    Graph *graph = parser->graph;
    Expr margin = margin_of(parser, syntax->first, FOR_CHOICE);
    double settled;
    if (is_settled(parser, margin, &settled))
        return elaborate_branch(parser, settled > 0 ? syntax->first->next : syntax->last);

    Value yes = elaborate_branch(parser, syntax->first->next);
    Value no = elaborate_branch(parser, syntax->last);
    need_same_size(parser, &yes, &no, "choose between");
    Value choice = {.size = yes.size,
                    .dimension = yes.bare  ? no.dimension
                                 : no.bare ? yes.dimension
                                           : need_agreement(parser, yes, no),
                    .has_unit = yes.has_unit || no.has_unit,
                    .angle = yes.angle ? no.angle || no.parts[0] == EXPR_ZERO
                                       : no.angle && yes.parts[0] == EXPR_ZERO,
                    .place = syntax->place};
    if (yes.bare && no.bare)
        choice.dimension = (Dimension){0};
    Expr otherwise = graph_not_positive(graph, margin);
    for (size_t i = 0; i < choice.size; i++)
        choice.parts[i] = graph_add(graph, graph_where(graph, margin, yes.parts[i]),
                                    graph_where(graph, otherwise, no.parts[i]));
    return value_checked(parser, OP_SIGN, margin, choice);
}
