/* The grammar of the statements that say how things move. */
#include <string.h>

#include "core/base/spelling.h"
#include "core/language/syntax/syntax.h"

static void parse_labelled(Parser *parser, Clause *clause, Syntax *(*parse)(Parser *parser))
{
    clause->value = parse(parser);
    clause->label = parse_label(parser);
}

/* "dissipation" expression [string] */
void parse_dissipation(Parser *parser, Statement *statement)
{
    parse_labelled(parser, add_clause(parser, statement), parse_expression);
}

/* "mass" expression "at" expression [string] {"," ...} */
void parse_mass(Parser *parser, Statement *statement)
{
    do {
        Token *at = own_token(parser, parser->token);
        while (at && at->kind != TOKEN_END && at->kind != ',' &&
               !(at > parser->token && token_is_word(at, "at")))
            at += at->reach + 1;
        if (!at || at->kind != TOKEN_NAME) {
            refuse(parser, parser->token->place,
                   "a mass needs a place: write mass m at x, after param m = 1 and coord x");
            return;
        }
        at->kind = TOKEN_KEYWORD;
        Clause *clause = add_clause(parser, statement);
        clause->value = parse_expression(parser);
        expect(parser, TOKEN_KEYWORD, "'at'");
        clause->point = parse_expression(parser);
        clause->label = parse_label(parser);
    } while (take_if(parser, ','));
}

static void refuse_unknown_point(Parser *parser, const Token *name)
{
    const Model *model = parser->model;
    Guess guess = {.word = name->text};
    for (size_t i = 0; i < model->coordinates.count; i++)
        guess_consider(&guess, model->coordinates.items[i].name);
    guess_offer(&guess, refuse(parser, name->place,
                               "a force acts on a coordinate or a named point, and '%s' is not one",
                               name->text));
}

/* "force" ["at" | "on"] postfix "=" expression [string] */
void parse_force(Parser *parser, Statement *statement)
{
    if (parser->token->kind == TOKEN_NAME && parser->token[1].kind == TOKEN_NAME &&
        (is_free_word(parser, parser->token, "at") || is_free_word(parser, parser->token, "on")))
        take(parser);
    const Token *name = parser->token;
    if (name->kind != TOKEN_NAME && name->kind != '(')
        refuse_token(parser, "the coordinate or the point that the force acts on");
    else if (name->kind == TOKEN_NAME && name[1].kind == '=' && !is_declared(parser, name->text) &&
             !find_symbol(parser, array_key(parser, name->text)))
        refuse_unknown_point(parser, name);
    Clause *clause = add_clause(parser, statement);
    clause->point = parse_postfix(parser);
    expect(parser, '=', "'='");
    parse_labelled(parser, clause, parse_expression);
}

/* What moves is parsed as the expression that it is, so that a slip in it gets the same advice. */
static void parse_moving(Parser *parser, Clause *clause, const char *what)
{
    const Token *name = parser->token;
    if (name->kind == TOKEN_NAME && !is_declared(parser, name->text) &&
        !(name[1].kind == '[' && find_symbol(parser, array_key(parser, name->text))))
        refuse_unknown_name(parser, name);
    parse_target(parser, clause, what);
    const Token *open = parser->token;
    if (open->kind == '(' && token_is_word(&open[1], "t") && open[2].kind == ')')
        parser->token += 3;
    else if (open->kind == '(')
        refuse(parser, open->place, "a start is written without brackets: set %s = ...",
               spell(parser, clause->target.place));
    expect(parser, '=', "'='");
}

/* target ("''" | "'") "=" expression [string] */
void parse_equation_of_motion(Parser *parser, Statement *statement)
{
    Clause *clause = add_clause(parser, statement);
    parse_moving(parser, clause, "a coordinate");
    parse_labelled(parser, clause, parse_expression);
}

/* "rate" target "=" expression [string] {"," ...} */
void parse_rate(Parser *parser, Statement *statement)
{
    do {
        Clause *clause = add_clause(parser, statement);
        const Token *name = parser->token;
        if (name->kind == TOKEN_NAME && name[1].kind == '=' && !is_declared(parser, name->text))
            refuse(parser, name->place,
                   "there is no variable '%s': declare it above, as in var %s = 0", name->text,
                   name->text);
        parse_moving(parser, clause, "the name of a variable");
        parse_labelled(parser, clause, parse_expression);
    } while (take_if(parser, ','));
}

/* heading = new name ":" */
static void parse_heading(Parser *parser, Statement *statement, const char *advice)
{
    const Token *name = parser->token;
    bool indexed = name->kind == TOKEN_NAME && name[1].kind == '[';
    if (name->kind != TOKEN_NAME || name[indexed ? name[1].reach + 2 : 1].kind != ':')
        refuse(parser, name->place, "%s", advice);
    parse_new_name(parser, &statement->head, "a name");
    if (statement->head.ranges)
        refuse(parser, statement->head.target.place,
               "name the index here: write %s[i], and end the statement in for i = 1 to n",
               name->text);
    expect(parser, ':', "':'");
}

static Syntax *parse_equation(Parser *parser)
{
    Syntax *equation = syntax_around(parser, SYNTAX_GROUP, parse_expression(parser));
    int next = parser->token->kind;
    if (next == '<' || next == '>' || next == TOKEN_AT_LEAST || next == TOKEN_AT_MOST)
        refuse(parser, parser->token->place,
               "a constraint is an equation: what holds on one side only is a contact, as in "
               "contact N: y >= 0");
    expect(parser, '=', "'=' (a constraint is an equation)");
    syntax_add(equation, parse_expression(parser));
    return equation;
}

/* "constraint" heading expression "=" expression [string] */
void parse_constraint(Parser *parser, Statement *statement)
{
    parse_heading(parser, statement,
                  "a constraint needs a name for its multiplier: write constraint N: A = B");
    parse_labelled(parser, add_clause(parser, statement), parse_equation);
}

/* "stop" "when" condition [string] */
void parse_stop(Parser *parser, Statement *statement)
{
    if (!token_is_word(parser->token, "when"))
        refuse_token(parser, "'when'");
    take(parser);
    parse_labelled(parser, add_clause(parser, statement), parse_condition);
}

/* Takes one of the words, each of which may lead one clause, and perhaps an '=' after it. */
static Clause *parse_leading_word(Parser *parser, Statement *statement, const char *const *words,
                                  const char *form)
{
    const Token *token = parser->token;
    while (*words && !token_is_word(token, *words))
        words++;
    if (!*words)
        refuse(parser, token->place, "%s", form);
    for (const Clause *other = statement->first; other && *words; other = other->next)
        if (other->word == *words)
            refuse(parser, token->place, "'%s' is given twice", *words);
    take(parser);
    take_if(parser, '=');
    Clause *clause = add_clause(parser, statement);
    clause->word = *words;
    return clause;
}

/* "contact" heading comparison {"," ("bounce" expression | "while" condition)} [string] */
void parse_contact(Parser *parser, Statement *statement)
{
    static const char *const words[] = {"bounce", "while", NULL};
    parse_heading(parser, statement,
                  "a contact needs a name for its force: write contact N: y >= 0");
    parse_labelled(parser, add_clause(parser, statement), parse_comparison);
    if (token_is_word(parser->token, "and"))
        refuse(parser, parser->token->place,
               "a contact has one gap: give the other a contact of its own, or write , while ...");
    while (take_if(parser, ',')) {
        Clause *clause =
            parse_leading_word(parser, statement, words,
                               "a contact may go on with , bounce NUMBER and , while CONDITION");
        parse_labelled(parser, clause,
                       clause->word == words[0] ? parse_expression : parse_condition);
    }
}

/* "friction" heading "slip" expression "," "kinetic" expression ["," "static" expression] */
void parse_friction(Parser *parser, Statement *statement)
{
    static const char *const words[] = {"slip", "kinetic", "static", NULL};
    static const char form[] =
        "dry friction is written friction f: slip x', kinetic mu N, static mu_s N; for a drag, "
        "write dissipation 1/2 b x'^2";
    parse_heading(parser, statement, form);
    size_t needed = 0;
    do {
        Clause *clause = parse_leading_word(parser, statement, words, form);
        needed += clause->word != words[2];
        parse_labelled(parser, clause, parse_expression);
    } while (take_if(parser, ','));
    if (needed < 2)
        refuse(parser, statement->head.target.place, form);
}

/* resets = ":" target "=" expression {"," ...} [string] */
static void parse_resets(Parser *parser, Statement *statement)
{
    expect(parser, ':', "':' and what changes, as in : x' = -x'");
    do {
        Clause *clause = add_clause(parser, statement);
        if (is_free_word(parser, parser->token, "stop"))
            refuse(parser, parser->token->place, "to end the motion, write stop when ...");
        parse_moving(parser, clause, "a coordinate, a rate or a variable");
        parse_labelled(parser, clause, parse_expression);
    } while (take_if(parser, ','));
}

/* The word that ends `when N hits:`, or NULL. */
static const char *contact_event_ahead(Parser *parser)
{
    static const char *const words[] = {"hits", "leaves", "sticks", "slips"};
    const Token *word = parser->token;
    if (word++->kind != TOKEN_NAME)
        return NULL;
    word += word->kind == '[' ? word->reach + 1 : 0;
    for (size_t i = 0; i < COUNT(words); i++)
        if (token_is_word(word, words[i]) && (word[1].kind == ':' || word[1].kind == TOKEN_END))
            return words[i];
    return NULL;
}

/* "when" (target ("hits" | "leaves" | "sticks" | "slips") | condition) resets */
void parse_when(Parser *parser, Statement *statement)
{
    Clause *head = &statement->head;
    head->word = contact_event_ahead(parser);
    if (head->word) {
        parse_target(parser, head, "a contact or a friction");
        take(parser);
        if (head->ranges)
            refuse(parser, head->target.place,
                   "name the index here, and end the statement in for i = 1 to n");
    } else {
        head->value = parse_condition(parser);
    }
    parse_resets(parser, statement);
}

/* "every" expression resets */
void parse_every(Parser *parser, Statement *statement)
{
    statement->head.value = parse_expression(parser);
    parse_resets(parser, statement);
}
