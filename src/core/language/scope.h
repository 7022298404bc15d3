/* The names that a model has declared, and the values that expressions have. */
#pragma once

#include "core/language/model.h"
#include "core/language/units.h"

typedef struct {
    size_t size; /* 1 for a number; 2 or 3 for a vector */
    Expr parts[3];
    Dimension dimension;
    Unit unit;     /* the outermost one written on it; its name is NULL if there is none */
    bool has_unit; /* a unit is somewhere in it */
    bool angle;
    bool literal; /* a number as it was typed, perhaps with a sign */
    bool bare;    /* made of numbers alone: no name, no unit */
    SourceSpan place;
} Value;

typedef enum {
    SYMBOL_PARAMETER,
    SYMBOL_COORDINATE,
    SYMBOL_DEFINITION,
    SYMBOL_WATCH,
    SYMBOL_MULTIPLIER
} SymbolKind;

typedef struct {
    const char *name;
    SymbolKind kind;
    size_t index; /* of its setting, coordinate or constraint */
    Value value;
    SourceSpan place;
} Symbol;

/* Zeroed it is empty. */
typedef struct Scope {
    LIST(Symbol) symbols;
    size_t *table; /* each symbol's index plus one, by the hash of its name */
    size_t table_size;
} Scope;

/* NULL if there is none. The next scope_add may move it. */
const Symbol *scope_find(const Scope *scope, const char *name);
bool scope_add(Scope *scope, Symbol symbol);
void scope_destroy(Scope *scope);
