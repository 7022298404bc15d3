/* The grammar of the statements that declare names or give them values. */
#include <string.h>

#include "core/language/elaboration.h"

/* "param" new name "=" value [string] {"," ...} */
void parse_param(Parser *parser, Statement *statement)
{
    do {
        Clause *clause = add_clause(parser, statement);
        parse_new_name(parser, clause, "the name of a parameter");
        const char *name = spell(parser, clause->target.place);
        if (!take_if(parser, '='))
            refuse(parser, clause->target.place,
                   "the parameter %s needs a value: write %s = 1, say", name, name);
        clause->value =
            parse_setting_value(parser, name, traits_of(parser, clause->target.name->text));
        clause->label = parse_label(parser);
        announce_target(parser, clause->target, SYMBOL_PARAMETER);
    } while (take_if(parser, ','));
}

/* start = ["=" value | unit] [string]; what is left out is 0. */
static void parse_start(Parser *parser, Clause *clause)
{
    Syntax *start = syntax_new(parser, SYNTAX_NUMBER, clause->target.place);
    if (take_if(parser, '=')) {
        start = parse_setting_value(parser, clause->target.name->text, (SettingTraits){0});
    } else if (parser->token->kind == '[') {
        start = syntax_around(parser, SYNTAX_PRODUCT, start);
        syntax_add(start, parse_unit(parser, true));
    }
    clause->value = start;
    clause->label = parse_label(parser);
}

/* "coord" new name ["'"] start {"," ...} */
void parse_coord(Parser *parser, Statement *statement)
{
    do {
        Clause *clause = add_clause(parser, statement);
        Target *target = &clause->target;
        parse_new_name(parser, clause, "the name of a coordinate");
        Token stem = {.text = rate_stem(parser, target->name->text), .place = target->place};
        target->primes = take_if(parser, '\'');
        if (!target->primes && stem.text && target->name->kind == SYNTAX_NAME &&
            find_announced(parser, stem.text)) {
            target->name = syntax_named(parser, SYNTAX_NAME, &stem);
            target->primes = 1;
        }
        const char *name = target->name->text;
        if (parser->token->kind == '(')
            refuse(parser, parser->token->place,
                   "a coordinate's start is written without brackets: coord %s = 1, %s' = 0", name,
                   name);
        else if (parser->token->kind == '\'')
            refuse(parser, parser->token->place,
                   "an acceleration has no start: its equation is a line of its own, %s'' = ...",
                   name);
        if (target->primes)
            announce_target(parser, *target, SYMBOL_COORDINATE);
        parse_start(parser, clause);
        announce_target(parser, *target, SYMBOL_COORDINATE);
    } while (take_if(parser, ','));
}

/* "var" new name start {"," ...} */
void parse_var(Parser *parser, Statement *statement)
{
    do {
        Clause *clause = add_clause(parser, statement);
        parse_new_name(parser, clause, "the name of a variable");
        if (parser->token->kind == '\'')
            refuse(parser, parser->token->place,
                   "a variable's rate is a line of its own: rate %s = ...",
                   spell(parser, clause->target.place));
        parse_start(parser, clause);
        announce_target(parser, clause->target, SYMBOL_VAR);
    } while (take_if(parser, ','));
}

/* new name ["(t)"] "=" expression [string] */
void parse_definition(Parser *parser, Statement *statement)
{
    Clause *clause = add_clause(parser, statement);
    parse_new_name(parser, clause, "a name");
    if (take_if(parser, '(') && !(token_is_word(take(parser), "t") && take_if(parser, ')')))
        refuse(parser, clause->target.place,
               "the arguments of a function are names, as in %s(a, b) = ...; a start is written "
               "set %s = ...",
               clause->target.name->text, clause->target.name->text);
    expect(parser, '=', "'='");
    clause->doubt = unit_names_ahead(parser).advice;
    clause->value = parse_expression(parser);
    clause->label = parse_label(parser);
}

/* name "(" name {"," name} ")" "=" expression [string] */
void parse_function(Parser *parser, Statement *statement)
{
    Clause *clause = add_clause(parser, statement);
    if (parser->locals.count > 0)
        refuse(parser, parser->token->place,
               "a function takes no range: make the index one of its arguments");
    parse_new_name(parser, clause, "a name");
    announce(parser, clause->target.name->text, SYMBOL_FUNCTION);
    parser->in_function = true;
    Syntax *parameters = syntax_new(parser, SYNTAX_GROUP, clause->target.place);
    expect(parser, '(', "'('");
    do {
        const Token *name = expect(parser, TOKEN_NAME, "a name");
        if (is_local(parser, name->text))
            refuse(parser, name->place, "two arguments have the name %s", name->text);
        push_local(parser, name);
        syntax_add(parameters, syntax_named(parser, SYNTAX_NAME, name));
    } while (take_if(parser, ','));
    parameters->place = place_join(parameters->place, expect(parser, ')', "')'")->place);
    expect(parser, '=', "'='");
    clause->point = parameters;
    clause->value = parse_expression(parser);
    parser->in_function = false;
    clause->label = parse_label(parser);
}

/* "watch" new name "=" expression [string] {"," ...} */
void parse_watch(Parser *parser, Statement *statement)
{
    do {
        Clause *clause = add_clause(parser, statement);
        parse_new_name(parser, clause, "a name for the watch");
        if (!take_if(parser, '='))
            refuse(parser, clause->target.name->place,
                   "a watch needs a name of its own: write watch NAME = ...");
        clause->value = parse_expression(parser);
        clause->label = parse_label(parser);
        announce_target(parser, clause->target, SYMBOL_WATCH);
    } while (take_if(parser, ','));
}

/* "set" assignment {"," assignment} */
void parse_set(Parser *parser, Statement *statement)
{
    do
        parse_assignment(parser, add_clause(parser, statement));
    while (take_if(parser, ','));
}

/* "preset" words ":" [assignment {"," assignment}] [string] */
void parse_preset(Parser *parser, Statement *statement)
{
    const Token *name = expect(parser, TOKEN_WORDS, "a name for the preset");
    if (!take_if(parser, ':'))
        refuse(parser, name->place, "a preset's name is one word and a colon: preset NAME: a = 1");
    statement->head.word = name->text;
    statement->head.target.place = name->place;
    if (parser->token->kind != TOKEN_STRING && parser->token->kind != TOKEN_END)
        parse_set(parser, statement);
    Clause *labelled = statement->last ? statement->last : &statement->head;
    labelled->label = parse_label(parser);
}

/* "hide" target {"," target} */
void parse_hide(Parser *parser, Statement *statement)
{
    do
        parse_key(parser, add_clause(parser, statement));
    while (take_if(parser, ','));
}

/* "require" condition [string] {"," ...} */
void parse_require(Parser *parser, Statement *statement)
{
    do {
        Clause *clause = add_clause(parser, statement);
        clause->value = parse_condition(parser);
        clause->label = parse_label(parser);
    } while (take_if(parser, ','));
}
