/* Reads a file statement by statement, following its `use`. */
#include "core/language/model.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/spelling.h"
#include "core/language/parser.h"

enum { USE_DEPTH_LIMIT = 16 };

static void read_source(Parser *parser, Source source);

/* A file's own title and description come before those of what it uses. */
static void parse_title(Parser *parser)
{
    const char *title = expect(parser, TOKEN_WORDS, "a title")->text;
    if (parser->reading->depth <= parser->title_depth) {
        parser->building->title = keep(parser, title);
        parser->title_depth = parser->reading->depth;
    }
}

static void parse_about(Parser *parser)
{
    const char *line = expect(parser, TOKEN_WORDS, "a description")->text;
    if (parser->reading->depth > parser->about_depth)
        return;
    if (parser->reading->depth < parser->about_depth)
        text_clear(&parser->about);
    text_printf(&parser->about, "%s%s", parser->about.length ? "\n" : "", line);
    parser->about_depth = parser->reading->depth;
}

/* "use" (words | string) */
static void parse_use(Parser *parser)
{
    Reading *reading = parser->reading;
    bool quoted = parser->token->kind == TOKEN_STRING;
    const Token *name =
        expect(parser, quoted ? TOKEN_STRING : TOKEN_WORDS, "a system's name, or a quoted path");
    expect(parser, TOKEN_END, "the end of the line");
    if (reading->has_use)
        refuse(parser, name->place, "a file can use only one other");
    if (reading->depth == USE_DEPTH_LIMIT)
        refuse(parser, name->place, "files use each other past the limit of %d deep",
               USE_DEPTH_LIMIT);
    reading->has_use = true;
    if (parser->failed)
        return;

    Source used = {0};
    Error missing;
    if (!parser->find(&reading->source, name->text, quoted, &parser->scratch, &used, &missing))
        refuse(parser, name->place, "%s", missing.message);
    for (const Reading *user = reading; user && used.path; user = user->user)
        if (user->source.path && strcmp(user->source.path, used.path) == 0)
            refuse(parser, name->place, "%s uses itself%s", user->source.file,
                   user == reading ? "" : ", by way of this file");
    if (used.engine && parser->building->coordinates.count > 0)
        refuse(parser, name->place, "%s has coordinates of its own: none can be added",
               used.engine);
    if (!parser->failed)
        read_source(parser, used);
}

typedef struct {
    const char *keyword;
    void (*parse)(Parser *parser);
    bool lagrangian_only;
} Statement;

static const Statement statements[] = {
    {"title", parse_title, false},     {"about", parse_about, false},
    {"use", parse_use, false},         {"param", parse_param, false},
    {"set", parse_set, false},         {"preset", parse_preset, false},
    {"require", parse_require, false}, {"hide", parse_hide, false},
    {"coord", parse_coord, true},      {"dissipation", parse_dissipation, true},
    {"force", parse_force, true},      {"constraint", parse_constraint, true},
    {"stop", parse_stop, true},        {"watch", parse_watch, true},
    {"draw", parse_draw, true},
};

static const Statement *find_statement(const Token *token)
{
    for (size_t i = 0; i < COUNT(statements); i++)
        if (token_is_word(token, statements[i].keyword))
            return &statements[i];
    return NULL;
}

bool is_keyword(const Token *token)
{
    return find_statement(token) != NULL;
}

static void refuse_statement(Parser *parser)
{
    const Token *first = parser->token;
    if (first->kind != TOKEN_NAME) {
        refuse(parser, first->place,
               "a statement starts with a keyword or a name; to go on from the line above, start "
               "with an operator such as + or *");
        return;
    }
    if (first[1].kind == '\'') {
        refuse(parser, first->place,
               "a model gives energies, not equations of motion; a starting rate is written "
               "set %s' = ...",
               first->text);
        return;
    }
    Guess guess = {.word = first->text};
    for (size_t i = 0; i < COUNT(statements); i++) {
        guess_consider(&guess, statements[i].keyword);
        if (strncmp(first->text, statements[i].keyword, strlen(statements[i].keyword)) == 0)
            guess = (Guess){first->text, statements[i].keyword, 0};
    }
    Error *error = refuse(parser, first->place, "unknown statement '%s'", first->text);
    if (token_is_word(first, "damping") || token_is_word(first, "friction") ||
        token_is_word(first, "drag"))
        guess.best = "dissipation";
    if (!guess.best)
        error_append(error, ": a definition is NAME = ..., and a comment starts with #");
    guess_offer(&guess, error);
}

/* Any name can be defined, even one that is a keyword. */
static bool at_definition(const Token *first)
{
    if (first->kind != TOKEN_NAME || first[1].kind == '=')
        return first->kind == TOKEN_NAME;
    if (first[1].kind != '(')
        return false;
    return !is_keyword(first) ||
           (token_is_word(&first[2], "t") && first[3].kind == ')' && first[4].kind == '=');
}

static void parse_statement(Parser *parser)
{
    const Token *first = parser->token;
    const Statement *statement = find_statement(first);
    const char *engine = parser->building->engine;
    if (at_definition(first)) {
        if (engine && strlen(first->text) == 1 && strchr("TVL", *first->text))
            refuse(parser, first->place, "%s has equations of its own, so %s would do nothing",
                   engine, first->text);
        parse_definition(parser);
        if (parser->failed && statement)
            error_prepend(parser->error,
                          "the statement %s has no '=' after its first word; as a definition, ",
                          statement->keyword);
    } else if (!statement) {
        refuse_statement(parser);
    } else if (statement->lagrangian_only && engine) {
        refuse(parser, first->place,
               "'%s' needs a typed Lagrangian: a file that uses %s can only choose its settings",
               statement->keyword, engine);
    } else {
        take(parser);
        statement->parse(parser);
    }
    if (parser->token->kind == '=')
        refuse(parser, parser->token->place,
               "a second '=' has no meaning here: give each statement a line of its own, and put "
               "commas in a list");
    expect(parser, TOKEN_END, "the end of the statement");
    if (parser->graph->health != GRAPH_SOUND)
        refuse(parser, first->place, "too large");
}

static void read_source(Parser *parser, Source source)
{
    Reading *user = parser->reading;
    Reading reading = {source, user, user ? user->depth + 1 : 0, false};
    Lexer outer = parser->lexer;
    const Token *outer_token = parser->token;
    const char *file = keep(parser, source.file);
    parser->lexer = (Lexer){.file = file, .source = keep(parser, source.text)};
    parser->reading = &reading;
    Source kept = {.file = file,
                   .path = source.path ? keep(parser, source.path) : NULL,
                   .text = parser->lexer.source};
    if (!LIST_ADD(parser->building->sources, kept))
        refuse(parser, (SourceSpan){file, kept.text, 0, 0}, "out of memory");
    if (source.engine)
        parser->building->engine = keep(parser, source.engine);

    while (next_statement(parser))
        parse_statement(parser);
    if (!user && !parser->building->engine && !parser->failed)
        finish_lagrangian(parser, (SourceSpan){file, parser->lexer.source, 0, 0});

    free(parser->lexer.tokens.items);
    parser->lexer = outer;
    parser->token = outer_token;
    parser->reading = user;
}

Model *model_parse(Source source, SourceFinder *find, Error *error)
{
    Model *model = calloc(1, sizeof *model);
    if (!model || !graph_init(&model->graph) || !(model->scope = calloc(1, sizeof(Scope)))) {
        model_free(model);
        error_no_memory(error);
        return NULL;
    }
    model->title = "";
    model->energy_unit = (Unit){"", 1};
    Parser parser = parser_make(&model->graph, &model->arena, error);
    parser.warnings = &model->warnings;
    parser.model = parser.building = model;
    parser.find = find;
    parser.title_depth = parser.about_depth = SIZE_MAX;
    read_source(&parser, source);

    model->about = keep(&parser, text_string(&parser.about));
    for (size_t i = 0; !parser.failed && i < model->settings.count; i++) {
        Setting *setting = &model->settings.items[i];
        if (setting->traits.counted_by)
            setting->counter = model_find_setting(model, setting->traits.counted_by);
    }
    bool parsed = !parser.failed && graph_check(&model->graph, error);
    parser_destroy(&parser);
    if (parsed)
        return model;
    model_free(model);
    return NULL;
}

void model_free(Model *model)
{
    if (!model)
        return;
    void *lists[] = {
        model->settings.items,     model->part_defaults.items, model->presets.items,
        model->requirements.items, model->coordinates.items,   model->constraints.items,
        model->stops.items,        model->watches.items,       model->origins.items,
        model->drawings.items,     model->warnings.items,      model->sources.items,
        model->vars.items,         model->contacts.items,      model->frictions.items,
        model->rules.items};
    for (size_t i = 0; i < COUNT(lists); i++)
        free(lists[i]);
    if (model->scope)
        scope_destroy(model->scope);
    free(model->scope);
    graph_destroy(&model->graph);
    arena_destroy(&model->arena);
    free(model);
}

size_t model_find_setting(const Model *model, const char *name)
{
    const Symbol *symbol = scope_find(model->scope, name);
    if (symbol && symbol->kind == SYMBOL_PARAMETER)
        return symbol->index;
    if (symbol && symbol->kind == SYMBOL_COORDINATE)
        return model->coordinates.items[symbol->index].start;
    for (size_t i = 0; i < model->coordinates.count; i++) {
        size_t rate = model->coordinates.items[i].rate_start;
        if (strcmp(model->settings.items[rate].name, name) == 0)
            return rate;
    }
    return NOT_FOUND;
}

size_t model_find_preset(const Model *model, const char *name)
{
    for (size_t i = 0; i < model->presets.count; i++)
        if (strcmp(model->presets.items[i].name, name) == 0)
            return i;
    return NOT_FOUND;
}

bool model_list_physics(const Model *model, ExprList *exprs)
{
    bool fits = LIST_ADD(*exprs, model->lagrangian) && LIST_ADD(*exprs, model->dissipation);
    for (size_t i = 0; fits && i < model->coordinates.count; i++)
        fits = LIST_ADD(*exprs, model->coordinates.items[i].force);
    for (size_t k = 0; fits && k < model->constraints.count; k++)
        fits = LIST_ADD(*exprs, model->constraints.items[k].residual);
    for (size_t i = 0; fits && i < model->vars.count; i++)
        fits = LIST_ADD(*exprs, model->graph.var_rates.items[i]);
    for (size_t k = 0; fits && k < model->contacts.count; k++)
        fits = LIST_ADD(*exprs, model->contacts.items[k].gap);
    for (size_t k = 0; fits && k < model->frictions.count; k++) {
        const Friction *friction = &model->frictions.items[k];
        fits =
            LIST_ADD(*exprs, friction->kinetic_limit) && LIST_ADD(*exprs, friction->static_limit);
        for (size_t i = 0; fits && i < friction->size; i++)
            fits = LIST_ADD(*exprs, friction->slip[i]);
    }
    return fits;
}
