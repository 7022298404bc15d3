/* Tells which statement a line is, parses it, and elaborates it. */
#include <string.h>

#include "core/base/spelling.h"
#include "core/language/elaboration.h"

typedef enum {
    TYPED = 1, /* only in a typed model, not beside an engine's own equations */
    NAMES = 2, /* it lists names, and its range repeats only those with an index */
    WHOLE = 4, /* `elaborate` is called once, and goes through the range itself */
    SINGLE = 8 /* it takes no range */
} FormFlags;

/* It has either `elaborate` or `visit`. */
typedef struct {
    const char *keyword;
    unsigned flags;
    void (*parse)(Parser *parser, Statement *statement);
    ClauseVisit *visit;
    void (*elaborate)(Parser *parser, const Statement *statement);
} Form;

static const Form forms[] = {
    {"title", SINGLE, parse_title, NULL, take_title},
    {"about", SINGLE, parse_about, NULL, take_about},
    {"use", SINGLE, parse_use, NULL, follow_use},
    {"param", NAMES, parse_param, add_parameter, NULL},
    {"set", NAMES, parse_set, apply_set, NULL},
    {"preset", WHOLE, parse_preset, NULL, add_preset},
    {"require", WHOLE, parse_require, NULL, add_requirements},
    {"hide", NAMES, parse_hide, hide_parameter, NULL},
    {"coord", TYPED | NAMES, parse_coord, add_coordinate, NULL},
    {"var", TYPED | NAMES, parse_var, add_var, NULL},
    {"rate", TYPED | NAMES, parse_rate, add_rate, NULL},
    {"mass", TYPED, parse_mass, add_mass, NULL},
    {"dissipation", TYPED, parse_dissipation, add_dissipation, NULL},
    {"force", TYPED, parse_force, add_force, NULL},
    {"constraint", TYPED, parse_constraint, NULL, add_constraint},
    {"contact", TYPED, parse_contact, NULL, add_contact},
    {"friction", TYPED, parse_friction, NULL, add_friction},
    {"when", TYPED, parse_when, NULL, add_when},
    {"every", TYPED, parse_every, NULL, add_every},
    {"stop", TYPED, parse_stop, add_stop, NULL},
    {"watch", TYPED | NAMES, parse_watch, add_watch, NULL},
    {"draw", TYPED | WHOLE, parse_draw, NULL, add_drawings},
};

static const Form definition = {"a definition", NAMES, parse_definition, add_definition, NULL};
static const Form function = {"a function", 0, parse_function, declare_function, NULL};
static const Form equation = {"an equation of motion", TYPED, parse_equation_of_motion,
                              add_equation_of_motion, NULL};

static const Form *find_form(const Token *token)
{
    for (size_t i = 0; i < COUNT(forms); i++)
        if (token_is_word(token, forms[i].keyword))
            return &forms[i];
    return NULL;
}

bool is_keyword(const Token *token)
{
    return find_form(token) != NULL;
}

static bool has_second_derivative(const Token *token)
{
    for (; token->kind != TOKEN_END; token++)
        if (token->kind == '\'' && token[1].kind == '\'')
            return true;
    return false;
}

static void refuse_statement(Parser *parser)
{
    const Token *first = parser->token;
    if (has_second_derivative(first)) {
        refuse(parser, first->place,
               "an equation of motion has the acceleration alone on its left: write x'' = F/m, or "
               "the two lines mass m at x and force x = F");
        return;
    }
    if (first->kind == TOKEN_KEYWORD || token_is_word(first, "for")) {
        refuse(parser, first->place,
               "a range goes at the end of the statement that it repeats, as in coord x[i] = 0 for "
               "i = 1 to n");
        return;
    }
    if (first->kind != TOKEN_NAME) {
        refuse(parser, first->place,
               "a statement starts with a keyword or a name; to go on from the line above, start "
               "with an operator such as + or *");
        return;
    }
    if (token_is_word(first, "if")) {
        refuse(parser, first->place,
               "a choice is part of an expression, if(COMPARISON, A, B), and an event is when "
               "COMPARISON: x' = ...");
        return;
    }
    if (first[1].kind == '/' && *first->text == 'd' && strcmp(first[2].text, "dt") == 0) {
        refuse(parser, first->place, "an equation of first order is written rate %s = ...",
               first->text[1] ? first->text + 1 : "x");
        return;
    }
    Guess guess = {.word = first->text};
    for (size_t i = 0; i < COUNT(forms); i++) {
        guess_consider(&guess, forms[i].keyword);
        if (strncmp(first->text, forms[i].keyword, strlen(forms[i].keyword)) == 0)
            guess = (Guess){first->text, forms[i].keyword, 0};
    }
    Error *error = refuse(parser, first->place, "unknown statement '%s'", first->text);
    if (token_is_word(first, "damping") || token_is_word(first, "drag"))
        guess.best = "dissipation";
    if (!guess.best)
        error_append(error, ": a definition is NAME = ..., and a comment starts with #");
    guess_offer(&guess, error);
}

/* Counts the names in (a, b) = ...; 0 if it is anything else. */
static size_t count_parameters(const Token *open)
{
    for (size_t i = 1; i < open->reach; i += 2)
        if (open[i].kind != TOKEN_NAME || (open[i + 1].kind != ',' && i + 1 < open->reach))
            return 0;
    return open->reach % 2 == 0 && open[open->reach + 1].kind == '=' ? open->reach / 2 : 0;
}

/* Any name can be defined, even one that is a keyword. But force (r) = ... is a force. */
static const Form *choose_form(Parser *parser)
{
    const Token *first = parser->token;
    const Form *keyword = find_form(first);
    if (first->kind != TOKEN_NAME)
        return NULL;
    const Token *next = first + 1;
    if (next->kind == '(') {
        size_t count = count_parameters(next);
        if (count == 1 && token_is_word(&next[1], "t"))
            return &definition;
        bool acts = token_is_word(first, "force") && is_declared(parser, next[1].text);
        if (keyword && (count == 0 || next->spaced || acts))
            return keyword;
        return count > 0 ? &function : token_is_word(first, "if") ? NULL : &definition;
    }
    if (next->kind == '[' && !next->spaced)
        next += next->reach + 1;
    if (next->kind == '.' && next[1].kind == TOKEN_NAME && next[2].kind == '\'')
        next += 2;
    if (next->kind == '\'') {
        while (next->kind == '\'' || (next->kind == '.' && next[1].kind == TOKEN_NAME))
            next += next->kind == '.' ? 2 : 1;
        return next->kind == '=' || next->kind == '(' ? &equation : NULL;
    }
    return next->kind == '=' || (next > first + 1 && next->kind == '(') ? &definition : keyword;
}

static void check_beside_engine(Parser *parser, const Form *form)
{
    const Token *first = parser->token;
    const char *engine = parser->building->engine;
    if (engine && form == &definition && !first->text[1] && strchr(ENERGY_NAMES, *first->text))
        refuse(parser, first->place, "%s has equations of its own, so %s would do nothing", engine,
               first->text);
    else if (engine && (form->flags & TYPED))
        refuse(parser, first->place,
               "'%s' needs a typed Lagrangian: a file that uses %s can only choose its settings",
               form == &equation ? spell(parser, first->place) : form->keyword, engine);
}

/* statement = form [ranges [string]] */
static void parse_statement(Parser *parser, const Form *form, Statement *statement)
{
    const Token *first = parser->token;
    bool draws = form->parse == parse_draw;
    bool ranged =
        !(form->flags & SINGLE) && claim_ranges(parser, draws && at_traced_shape(first + 1));
    if (form == find_form(first))
        take(parser);
    parser->in_drawing = draws;
    form->parse(parser, statement);
    if (ranged)
        statement->ranges = parse_ranges(parser);
    if (ranged && statement->last && !*statement->last->label)
        statement->last->label = parse_label(parser);
    if (parser->token->kind == '=')
        refuse(parser, parser->token->place,
               "a second '=' has no meaning here: give each statement a line of its own, and put "
               "commas in a list");
    expect(parser, TOKEN_END, "the end of the statement");
    statement->place = place_since(parser, first);
    for (const Clause *clause = statement->first; clause; clause = clause->next)
        statement->size += (clause->value ? clause->value->size : 0) + 1;
    scope_destroy(&parser->announced);
}

typedef struct {
    const Form *form;
    const Statement *statement;
} Repetition;

static void elaborate_once(Parser *parser, void *context)
{
    const Repetition *repetition = context;
    repetition->form->elaborate(parser, repetition->statement);
}

void read_statement(Parser *parser)
{
    const Token *first = parser->token;
    const Form *keyword = find_form(first);
    const Form *form = choose_form(parser);
    SourceSpan place = first->place;
    if (!form) {
        refuse_statement(parser);
        return;
    }
    check_beside_engine(parser, form);
    Statement statement = {.head.label = ""};
    parser->locals.count = 0;
    if (!parser->failed)
        parse_statement(parser, form, &statement);
    if (parser->failed && keyword && form == &definition)
        error_prepend(parser->error,
                      "the statement %s has no '=' after its first word; as a definition, ",
                      keyword->keyword);
    if (parser->failed)
        return;

    if (form->visit)
        for_each_clause(parser, &statement, form->flags & NAMES, form->visit, NULL);
    else
        for_each_index(parser, form->flags & WHOLE ? NULL : statement.ranges, statement.size,
                       elaborate_once, &(Repetition){form, &statement});
    parser->in_drawing = false;
    if (parser->graph->health != GRAPH_SOUND)
        refuse(parser, place, "too large");
}
