/* The grammar of comparisons, and of the conditions that join them. */
#include "core/language/syntax/syntax.h"

static bool is_relation(int kind)
{
    return kind == '<' || kind == '>' || kind == '=' || kind == TOKEN_AT_MOST ||
           kind == TOKEN_AT_LEAST || kind == TOKEN_NOT_EQUAL;
}

/* comparison = expression relation expression {relation expression} */
Syntax *parse_comparison(Parser *parser)
{
    Syntax *comparison = syntax_around(parser, SYNTAX_COMPARISON, parse_expression(parser));
    if (!is_relation(parser->token->kind))
        refuse_token(parser, "<, >, <= or >=");
    while (is_relation(parser->token->kind)) {
        const Token *sign = take(parser);
        Syntax *relation = syntax_around(parser, SYNTAX_RELATION, parse_expression(parser));
        syntax_add(comparison, relation);
        relation->mark = sign->kind;
        relation->place = sign->place;
    }
    return comparison;
}

/* Whether a round bracket holds a condition, as opposed to an expression. */
static bool holds_condition(const Token *open)
{
    for (; open->kind == '('; open++)
        for (const Token *token = open + 1; token < open + open->reach; token += token->reach + 1)
            if (is_relation(token->kind))
                return true;
    return false;
}

static Syntax *parse_simple_condition(Parser *parser)
{
    const Token *open = parser->token;
    if (!holds_condition(open))
        return parse_comparison(parser);
    take(parser);
    Syntax *inside = parse_nested(parser, parse_condition);
    expect(parser, ')', "')'");
    inside->place = place_since(parser, open);
    return inside;
}

static Syntax *parse_joined(Parser *parser, const char *word, SyntaxKind kind,
                            Syntax *(*parse)(Parser *parser))
{
    Syntax *first = parse(parser);
    if (!is_free_word(parser, parser->token, word))
        return first;
    Syntax *joined = syntax_around(parser, kind, first);
    while (is_free_word(parser, parser->token, word) && take(parser))
        syntax_add(joined, parse(parser));
    return joined;
}

/* conjunction = (comparison | "(" condition ")") {"and" ...} */
static Syntax *parse_conjunction(Parser *parser)
{
    return parse_joined(parser, "and", SYNTAX_ALL, parse_simple_condition);
}

/* condition = conjunction {"or" conjunction} */
Syntax *parse_condition(Parser *parser)
{
    return parse_joined(parser, "or", SYNTAX_ANY, parse_conjunction);
}
