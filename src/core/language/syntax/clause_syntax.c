/* The parts that statements share: targets, labels and the values of settings. */
#include <string.h>

#include "core/language/elaboration.h"

Clause *add_clause(Parser *parser, Statement *statement)
{
    Clause *clause = syntax_alloc(parser, sizeof *clause);
    if (!clause)
        return &statement->head;
    clause->label = "";
    *(statement->last ? &statement->last->next : &statement->first) = clause;
    return statement->last = clause;
}

const char *parse_label(Parser *parser)
{
    return parser->token->kind == TOKEN_STRING ? keep(parser, take(parser)->text) : "";
}

/* In `coord x[m]` the brackets are a unit, as they were before there were indices. */
static bool declares_index(Parser *parser, const Token *name)
{
    const Token *open = parser->token;
    const Token *after = open + open->reach + 1;
    if (after->kind == '=' || after->kind == '\'' || after->kind == '[' || after->kind == ':' ||
        find_announced(parser, array_key(parser, name->text)))
        return true;
    for (const Token *token = open + 1; token < after; token++)
        if (token->kind == TOKEN_THROUGH || token->kind == ',' || token->kind == ':' ||
            (token->kind == TOKEN_NAME && is_local(parser, token->text)))
            return true;
    if (open[1].kind != TOKEN_NUMBER)
        return false;
    bool listed = after->kind == ',' && strcmp(after[1].text, name->text) == 0;
    return open[1].number != 1 || listed;
}

static void parse_indexed(Parser *parser, Clause *clause, const Token *name, bool indexed)
{
    Syntax *syntax = syntax_named(parser, indexed ? SYNTAX_ELEMENT : SYNTAX_NAME, name);
    if (indexed) {
        Syntax *ranges = syntax_new(parser, SYNTAX_RANGES, parser->token->place);
        parse_indices(parser, syntax, ranges);
        clause->ranges = ranges->count > 0 ? ranges : NULL;
    }
    clause->target = (Target){.name = syntax, .place = syntax->place};
}

/* new name = name [indices] */
void parse_new_name(Parser *parser, Clause *clause, const char *what)
{
    const Token *name = expect(parser, TOKEN_NAME, what);
    bool indexed =
        parser->token->kind == '[' && !parser->token->spaced && declares_index(parser, name);
    parse_indexed(parser, clause, name, indexed);
    if (indexed && !parser->failed)
        declare_array(parser, clause->target.name);
}

/* target = name [indices] {"'"} ["." axis] {"'"} */
void parse_target(Parser *parser, Clause *clause, const char *what)
{
    const Token *name = expect(parser, TOKEN_NAME, what);
    parse_indexed(parser, clause, name, parser->token->kind == '[');
    Target *target = &clause->target;
    for (;;) {
        if (take_if(parser, '\''))
            target->primes++;
        else if (!target->axis && take_if(parser, '.'))
            target->axis = expect(parser, TOKEN_NAME, "x, y or z")->text;
        else
            break;
    }
    if (!parser->failed)
        target->place = place_since(parser, name);
}

void announce_target(Parser *parser, Target target, SymbolKind kind)
{
    if (target.name->kind == SYNTAX_NAME && parser->token->kind != TOKEN_END)
        announce(parser, target.name->text, kind);
}

static Syntax *parse_choice(Parser *parser, const char *name, const char *const *choices)
{
    const Token *word = take(parser);
    Syntax *choice = syntax_new(parser, SYNTAX_CHOICE, word->place);
    for (size_t i = 0; choices[i]; i++)
        if (token_is_word(word, choices[i])) {
            choice->number = (double)i;
            return choice;
        }
    Error *error = refuse(parser, word->place, "%s cannot be '%s'", name, word->text);
    for (size_t i = 0; choices[i]; i++)
        error_append(error, "%s%s",
                     i == 0           ? ": choose "
                     : choices[i + 1] ? ", "
                                      : " or ",
                     choices[i]);
    return choice;
}

Syntax *parse_setting_value(Parser *parser, const char *name, SettingTraits traits)
{
    if (traits.choices && parser->token->kind == TOKEN_NAME)
        return parse_choice(parser, name, traits.choices);
    UnitNames names = unit_names_ahead(parser);
    if (names.advice)
        refuse(parser, names.place, "%s", names.advice);
    return parse_expression(parser);
}

void parse_key(Parser *parser, Clause *clause)
{
    parse_target(parser, clause, "the name of a parameter or a coordinate");
}

/* assignment = target "=" value */
void parse_assignment(Parser *parser, Clause *clause)
{
    parse_key(parser, clause);
    /* An engine's setting may have words of its own for values. */
    SettingTraits traits = {0};
    if (!parser->failed && parser->model->engine && clause->target.name->kind == SYNTAX_NAME) {
        Keys keys = elaborate_key(parser, clause->target);
        if (keys.count > 0)
            traits = parser->model->settings.items[keys.settings[0]].traits;
    }
    expect(parser, '=', "'=' and a value");
    clause->value = parse_setting_value(parser, clause->target.name->text, traits);
}
