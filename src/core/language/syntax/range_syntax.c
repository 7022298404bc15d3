/* The grammar of ranges and indices. */
#include <string.h>

#include "core/language/syntax/syntax.h"

enum { MOST_RANGES = 8 };

static bool ends_group(const Token *token)
{
    return token->kind == TOKEN_END || token->kind == ')' || token->kind == ']';
}

static bool begins_range(const Token *name)
{
    return name->kind == TOKEN_NAME && (name[1].kind == '=' || token_is_word(&name[1], "in"));
}

bool claim_ranges(Parser *parser, bool even_if_declared)
{
    bool claimed = false;
    const Token *index = NULL; /* of a range that has not yet reached its `to` */
    for (Token *token = own_token(parser, parser->token); token && !ends_group(token);
         token += token->reach + 1) {
        bool opens =
            token_is_word(token, "for") && (even_if_declared || !is_declared(parser, token->text));
        if (!index && (opens || (claimed && token->kind == ',')) && begins_range(token + 1)) {
            token->kind = opens ? TOKEN_KEYWORD : ',';
            index = token + 1;
            push_local(parser, index);
            claimed = true;
        } else if (index && token > index + 2 &&
                   (token_is_word(token, "to") || token->kind == TOKEN_THROUGH)) {
            token->kind = TOKEN_THROUGH;
            index = NULL;
        }
    }
    return claimed && !parser->failed;
}

/* range = name ("=" | "in") expression ("to" | "..") expression */
static Syntax *parse_range(Parser *parser)
{
    if (!begins_range(parser->token))
        refuse(parser, parser->token->place,
               "a range is written for i = 1 to n, and it ends the statement");
    Syntax *range = syntax_named(parser, SYNTAX_RANGE, take(parser));
    take(parser);
    syntax_add(range, parse_nested(parser, parse_expression));
    if (!take_if(parser, TOKEN_THROUGH))
        refuse(parser, range->place, "this range has no end: write for %s = FROM to TO",
               range->text);
    syntax_add(range, parse_nested(parser, parse_expression));
    return range;
}

/* ranges = "for" range {("," | "for") range} */
Syntax *parse_ranges(Parser *parser)
{
    Syntax *ranges = syntax_new(parser, SYNTAX_RANGES, parser->token->place);
    expect(parser, TOKEN_KEYWORD, "'for'");
    do {
        Syntax *range = parse_range(parser);
        if (ranges->count == MOST_RANGES)
            refuse(parser, range->place, "there are more than the limit of %d ranges", MOST_RANGES);
        for (const Syntax *other = ranges->first; other && !parser->failed; other = other->next)
            if (strcmp(other->text, range->text) == 0)
                refuse(parser, range->place, "two ranges have the index %s: name one otherwise",
                       range->text);
        syntax_add(ranges, range);
    } while (take_if(parser, ',') || take_if(parser, TOKEN_KEYWORD));
    return ranges;
}

/* Makes a range of A..B, and returns its index, which has a name that no one can type. */
static Syntax *parse_span(Parser *parser, Syntax *from, Syntax *ranges)
{
    Syntax *range = syntax_around(parser, SYNTAX_RANGE, from);
    syntax_add(range, parse_nested(parser, parse_expression));
    Syntax *index = syntax_new(parser, SYNTAX_NAME, range->place);
    if (!ranges) {
        refuse(parser, range->place,
               "an expression takes one index at a time: write sum(x[i] for i = %s), or end the "
               "statement in for i = %s",
               spell(parser, range->place), spell(parser, range->place));
        return index;
    }
    index->text = range->text = scratch_string(parser, "#%zu", ranges->count);
    syntax_add(ranges, range);
    return index;
}

/* indices = "[" expression [".." expression] {"," ...} "]" */
void parse_indices(Parser *parser, Syntax *element, Syntax *ranges)
{
    expect(parser, '[', "'['");
    do {
        Syntax *index = parse_nested(parser, parse_expression);
        if (parser->token->kind == ':')
            refuse(parser, parser->token->place, "a range of indices is written %s[1..n]",
                   element->text);
        if (element->count == MOST_RANGES)
            refuse(parser, index->place, "there are more than the limit of %d indices",
                   MOST_RANGES);
        syntax_add(element,
                   take_if(parser, TOKEN_THROUGH) ? parse_span(parser, index, ranges) : index);
    } while (take_if(parser, ','));
    Token *close = own_token(parser, expect(parser, ']', "']'"));
    if (!close)
        return;
    close->ends_index = true;
    element->place = place_join(element->place, close->place);
    if (parser->token->kind == '[' && !parser->token->spaced &&
        (parser->token[1].kind == TOKEN_NUMBER ? parser->token[2].kind != '/'
                                               : is_local(parser, parser->token[1].text)))
        refuse(parser, parser->token->place,
               "two indices share one pair of brackets: write %s[i, j]", element->text);
}
