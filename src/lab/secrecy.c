#include "lab/secrecy.h"

#include <stdlib.h>
#include <string.h>

#include "core/language/scope.h"
#include "core/language/syntax/lexer.h"
#include "draw/must.h"

bool secrecy_applies(const Sim *sim)
{
    const Model *model = sim_system(sim)->model;
    for (size_t i = 0; i < model->settings.count; i++)
        if (model->settings.items[i].hidden)
            return true;
    return false;
}

static bool uses_hidden(const Sim *sim, const Expr *exprs, size_t count)
{
    const Graph *graph = &sim_system(sim)->model->graph;
    ExprList order = {0};
    must_succeed(graph_reach(graph, exprs, count, &order));
    bool hidden = false;
    for (size_t i = 0; i < order.count && !hidden; i++) {
        const Node *node = &graph->nodes[order.items[i]];
        hidden = (node->uses & (USES_MULTIPLIER | USES_ACCELERATION)) ||
                 (node->op == OP_VARIABLE && node->kind == VARIABLE_SETTING &&
                  setup_is_hidden(sim_setup(sim), node->index));
    }
    free(order.items);
    return hidden;
}

static bool is_made_of_hidden(const Sim *sim, const Symbol *symbol)
{
    return uses_hidden(sim, symbol->value.parts, symbol->value.size);
}

bool secrecy_hides_lengths(const Sim *sim)
{
    const Model *model = sim_system(sim)->model;
    if (!secrecy_applies(sim))
        return false;
    for (size_t i = 0; i < model->drawings.count; i++) {
        const Drawing *drawing = &model->drawings.items[i];
        bool is_mass = drawing->kind == SHAPE_BOB || drawing->kind == SHAPE_BOX;
        size_t count = 3 * drawing->point_count + (is_mass ? 0 : drawing->number_count);
        if (drawing->kind != SHAPE_FORCE && uses_hidden(sim, drawing->exprs, count))
            return true;
    }
    /* An engine draws for itself, from any of its settings. */
    return model->engine;
}

bool secrecy_hides_column(const Sim *sim, size_t column)
{
    const Column *shown = &sim_columns(sim)[column];
    if (shown->role <= COLUMN_RATE || shown->role == COLUMN_VAR || !secrecy_applies(sim))
        return false;
    const Symbol *symbol = scope_find(sim_system(sim)->model->scope, shown->name);
    return shown->role != COLUMN_WATCH || !symbol || is_made_of_hidden(sim, symbol);
}

/* A name alone does not tell which element is meant, or what a function makes of its arguments. */
static bool may_lead_to_hidden(const Sim *sim, const char *name)
{
    const Scope *scope = sim_system(sim)->model->scope;
    for (size_t i = 0; i < scope->symbols.count; i++) {
        const Symbol *symbol = &scope->symbols.items[i];
        if (symbol->kind == SYMBOL_FUNCTION ? strcmp(symbol->name, name) == 0
                                            : symbol->array && strcmp(symbol->array, name) == 0 &&
                                                  is_made_of_hidden(sim, symbol))
            return true;
    }
    return false;
}

static bool hides_name(const Sim *sim, const char *name)
{
    Error ignored;
    SettingKey key;
    size_t column = sim_find_column(sim, name, &ignored);
    const Symbol *symbol = scope_find(sim_system(sim)->model->scope, name);
    return (column != NOT_FOUND && secrecy_hides_column(sim, column)) ||
           (symbol && is_made_of_hidden(sim, symbol)) || may_lead_to_hidden(sim, name) ||
           (column == NOT_FOUND && setup_find(sim_setup(sim), name, &key, &ignored) &&
            setup_is_hidden(sim_setup(sim), key.setting));
}

bool secrecy_allows(const Sim *sim, const char *text, Error *error)
{
    if (!secrecy_applies(sim))
        return true;
    Arena arena = {0};
    Lexer lexer = {.source = text, .is_inline = true, .arena = &arena};
    bool allowed = lexer_next_statement(&lexer, error), in_unit = false;
    for (size_t i = 0; allowed && i < lexer.tokens.count; i++) {
        const Token *token = &lexer.tokens.items[i];
        in_unit = token->kind == '[' ? token->spaced || token[-(i > 0)].kind != TOKEN_NAME
                                     : in_unit && token->kind != ']';
        if (token->kind != TOKEN_NAME || in_unit)
            continue;
        const char *rate = strstr(token->text, "_dot");
        char *stem = must(strndup(token->text, rate ? (size_t)(rate - token->text) : SIZE_MAX));
        if (hides_name(sim, token->text) || hides_name(sim, stem))
            allowed = error_set(error, "%s is hidden: it is for you to measure", token->text);
        free(stem);
    }
    free(lexer.tokens.items);
    arena_destroy(&arena);
    return allowed;
}
