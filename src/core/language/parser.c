#include "core/language/parser.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/language/syntax/syntax.h"

enum { WARNING_LIMIT = 20, LONGEST_QUOTATION = 72, LONGEST_CONTEXT = 4 };

static const Token nothing = {.kind = TOKEN_END, .text = ""};

Parser parser_make(Graph *graph, Arena *arena, Error *error)
{
    Parser parser = {.token = &nothing, .graph = graph, .arena = arena, .error = error};
    parser.spare_syntax = arena_alloc(&parser.scratch, sizeof(Syntax));
    if (!parser.spare_syntax)
        parser.failed = !error_no_memory(error);
    return parser;
}

void parser_destroy(Parser *parser)
{
    free(parser->lexer.tokens.items);
    free(parser->checks.items);
    free(parser->locals.items);
    free(parser->multiplier_reaches.items);
    free(parser->masses.items);
    free(parser->labelled_forces.items);
    scope_destroy(&parser->announced);
    scope_destroy(&parser->preset_names);
    text_destroy(&parser->about);
    arena_destroy(&parser->scratch);
}

bool next_statement(Parser *parser)
{
    parser->token = &nothing;
    parser->lexer.arena = &parser->scratch;
    parser->failed = parser->failed || !lexer_next_statement(&parser->lexer, parser->error);
    if (parser->failed)
        return false;
    parser->token = parser->lexer.tokens.items;
    refuse_decimal_comma(parser);
    return parser->token->kind != TOKEN_END;
}

const Token *take(Parser *parser)
{
    return parser->token->kind == TOKEN_END ? parser->token : parser->token++;
}

bool take_if(Parser *parser, int kind)
{
    return parser->token->kind == kind && take(parser);
}

Token *own_token(Parser *parser, const Token *token)
{
    return parser->failed ? NULL
                          : parser->lexer.tokens.items + (token - parser->lexer.tokens.items);
}

void refuse_token(Parser *parser, const char *expected)
{
    const Token *token = parser->token;
    if (token->kind != TOKEN_END)
        refuse(parser, token->place, "expected %s, not '%s'", expected,
               spell(parser, token->place));
    else if (!parser->failed && token > parser->lexer.tokens.items)
        refuse(parser, token->place, "expected %s after '%s'", expected,
               spell(parser, token[-1].place));
    else
        refuse(parser, token->place, "expected %s, but there is nothing", expected);
}

const Token *expect(Parser *parser, int kind, const char *what)
{
    if (parser->token->kind == kind)
        return take(parser);
    refuse_token(parser, what);
    return &nothing;
}

/* Starts a message with where in the ranges and calls it arose: "for i = 3, in U(x[i]): ". */
static void add_context(Parser *parser, Error *error)
{
    const char *joint = ": ";
    size_t shown = 0;
    for (const Binding *binding = parser->bindings; binding && shown < LONGEST_CONTEXT;
         binding = binding->outer) {
        if (!binding->name)
            error_prepend(error, "in %s%s", spell(parser, binding->value.place), joint);
        else if (binding->is_index && *binding->name != '#')
            error_prepend(error, "for %s = %.0f%s", binding->name,
                          parser->graph->nodes[binding->value.parts[0]].number, joint);
        else
            continue;
        joint = ", ";
        shown++;
    }
}

Error *refuse(Parser *parser, SourceSpan place, const char *format, ...)
{
    if (parser->failed)
        return &parser->ignored;
    char message[sizeof parser->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    parser->failed = true;
    /* An unsound graph gives zeros, which may be what was really refused. */
    if (graph_check(parser->graph, parser->error)) {
        error_set(parser->error, "%s", message);
        add_context(parser, parser->error);
    }
    error_locate(parser->error, place);
    while (parser->token->kind != TOKEN_END)
        parser->token++;
    return parser->error;
}

void warn_at(Parser *parser, SourceSpan place, const char *format, ...)
{
    if (parser->failed || !parser->warnings || parser->warnings->count >= WARNING_LIMIT)
        return;
    Error warning;
    char message[sizeof warning.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error_at(&warning, place, "%s", message);
    /* A range says it once. */
    for (size_t i = 0; parser->bindings && i < parser->warnings->count; i++) {
        const Error *other = &parser->warnings->items[i];
        if (other->line == warning.line && other->column == warning.column &&
            strcmp(other->file, warning.file) == 0)
            return;
    }
    add_context(parser, &warning);
    need_memory(parser, LIST_ADD(*parser->warnings, warning));
}

void need_memory(Parser *parser, bool got_it)
{
    if (!got_it)
        refuse(parser, (SourceSpan){0}, "out of memory");
}

SourceSpan place_join(SourceSpan first, SourceSpan last)
{
    if (first.source == last.source && last.offset + last.length > first.offset + first.length)
        first.length = last.offset + last.length - first.offset;
    return first;
}

SourceSpan place_since(const Parser *parser, const Token *first)
{
    return parser->failed || parser->token == first
               ? first->place
               : place_join(first->place, parser->token[-1].place);
}

static const char *copy_into(Parser *parser, Arena *arena, const char *string)
{
    const char *copy = arena_string(arena, string, strlen(string));
    need_memory(parser, copy != NULL);
    return copy ? copy : "";
}

static const char *move_into(Parser *parser, Arena *arena, Text *text)
{
    need_memory(parser, !text->failed);
    const char *copy = copy_into(parser, arena, text_string(text));
    text_destroy(text);
    return copy;
}

const char *spell(Parser *parser, SourceSpan place)
{
    if (!place.source)
        return "";
    Text text = {0};
    const char *at = place.source + place.offset;
    const char *end = at + place.length;
    while (at < end && text.length < LONGEST_QUOTATION) {
        size_t gap = *at == '#' ? strcspn(at, "\n") : strspn(at, " \t\n");
        if (gap == 0)
            text_add_character(&text, utf8_next(&at));
        else if (text.length > 0 && text.bytes[text.length - 1] != ' ')
            text_add(&text, " ");
        at += gap;
    }
    text_add(&text, at < end ? "..." : "");
    return move_into(parser, &parser->scratch, &text);
}

const char *describe(Parser *parser, Dimension dimension)
{
    Text text = {0};
    dimension_describe(dimension, &text);
    return move_into(parser, &parser->scratch, &text);
}

const char *scratch_string(Parser *parser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *string = arena_alloc(&parser->scratch, size);
    need_memory(parser, string != NULL);
    if (!string)
        return "";
    va_start(arguments, format);
    vsnprintf(string, size, format, arguments);
    va_end(arguments);
    return string;
}

const char *keep(Parser *parser, const char *string)
{
    return copy_into(parser, parser->arena, string);
}

const char *keep_source(Parser *parser, SourceSpan place)
{
    if (parser->failed)
        return "";
    return keep(parser,
                scratch_string(parser, "%.*s", (int)place.length, place.source + place.offset));
}

void *keep_array(Parser *parser, const void *items, size_t count, size_t item_size)
{
    void *copy = arena_alloc(parser->arena, count * item_size);
    need_memory(parser, copy != NULL);
    return copy && count > 0 ? memcpy(copy, items, count * item_size) : copy;
}

Formula keep_formula(Parser *parser, Expr expr, SourceSpan place)
{
    Formula formula = {0};
    if (!parser->failed)
        need_memory(parser, formula_extract(parser->graph, expr, parser->arena, &formula));
    parser->formula_nodes += formula.count;
    if (parser->formula_nodes > GRAPH_NODE_LIMIT && parser->graph->health == GRAPH_SOUND)
        parser->graph->health = GRAPH_TOO_LARGE;
    if (parser->graph->health != GRAPH_SOUND)
        refuse(parser, place, "too large");
    return formula;
}

Unit shown_unit(Parser *parser, Dimension dimension, bool angle)
{
    if (angle)
        return (Unit){"deg", M_PI / 180};
    Text text = {0};
    if (dimension.certainty != DIMENSION_UNKNOWN && (dimension.given || parser->has_units))
        dimension_name(dimension, &text);
    return (Unit){move_into(parser, parser->arena, &text), 1};
}

const Symbol *find_symbol(const Parser *parser, const char *name)
{
    return parser->model ? scope_find(parser->model->scope, name) : NULL;
}

size_t find_column(const Parser *parser, const char *name)
{
    for (size_t i = 0; i < parser->columns.count; i++)
        if (strcmp(parser->columns.names[i], name) == 0)
            return i;
    return NOT_FOUND;
}

const char *rate_stem(Parser *parser, const char *name)
{
    size_t length = strlen(name);
    if (length <= 4 || strcmp(name + length - 4, "_dot") != 0)
        return NULL;
    return scratch_string(parser, "%.*s", (int)(length - 4), name);
}

const char *array_key(Parser *parser, const char *name)
{
    return scratch_string(parser, "%s[]", name);
}
