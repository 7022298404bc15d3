/* Making trees, and the names that parsing knows. */
#include "core/language/syntax/syntax.h"

#include <string.h>

void *syntax_alloc(Parser *parser, size_t size)
{
    void *memory = arena_alloc(parser->in_function ? parser->arena : &parser->scratch, size);
    need_memory(parser, memory != NULL);
    return memory;
}

Syntax *syntax_new(Parser *parser, SyntaxKind kind, SourceSpan place)
{
    Syntax *syntax = syntax_alloc(parser, sizeof *syntax);
    if (!syntax)
        syntax = parser->spare_syntax;
    *syntax = (Syntax){.kind = kind, .place = place, .text = "", .size = 1};
    return syntax;
}

Syntax *syntax_named(Parser *parser, SyntaxKind kind, const Token *name)
{
    Syntax *syntax = syntax_new(parser, kind, name->place);
    syntax->text = parser->in_function ? keep(parser, name->text) : name->text;
    return syntax;
}

void syntax_add(Syntax *parent, Syntax *child)
{
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    parent->count++;
    parent->size += child->size;
    parent->place = place_join(parent->place, child->place);
}

Syntax *syntax_around(Parser *parser, SyntaxKind kind, Syntax *child)
{
    Syntax *parent = syntax_new(parser, kind, child->place);
    syntax_add(parent, child);
    return parent;
}

bool syntax_is_literal(const Syntax *syntax)
{
    return (syntax->kind == SYNTAX_SIGNED ? syntax->first : syntax)->kind == SYNTAX_NUMBER;
}

void push_local(Parser *parser, const Token *name)
{
    if (parser->locals.count == MODEL_NESTING_LIMIT)
        refuse(parser, name->place, "this has more than the limit of %d indices and arguments",
               MODEL_NESTING_LIMIT);
    else
        need_memory(parser, LIST_ADD(parser->locals, name->text));
}

bool is_local(const Parser *parser, const char *name)
{
    for (size_t i = 0; i < parser->locals.count; i++)
        if (strcmp(parser->locals.items[i], name) == 0)
            return true;
    return false;
}

void announce(Parser *parser, const char *name, SymbolKind kind)
{
    if (!find_announced(parser, name))
        need_memory(parser, scope_add(&parser->announced, (Symbol){.name = name, .kind = kind}));
}

const Symbol *find_announced(const Parser *parser, const char *name)
{
    const Symbol *symbol = find_symbol(parser, name);
    return symbol ? symbol : scope_find(&parser->announced, name);
}

static bool is_own_name(const Parser *parser, const char *name)
{
    return is_local(parser, name) || find_announced(parser, name) ||
           find_column(parser, name) != NOT_FOUND;
}

bool is_declared(Parser *parser, const char *name)
{
    const char *stem = rate_stem(parser, name);
    return is_own_name(parser, name) || (stem && is_own_name(parser, stem));
}

bool is_free_word(Parser *parser, const Token *token, const char *word)
{
    return token_is_word(token, word) && !is_declared(parser, token->text);
}
