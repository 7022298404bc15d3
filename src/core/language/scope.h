/* The names that a model has declared, and the values that expressions have. */
#pragma once

#include "core/language/model.h"
#include "core/language/units.h"

enum { VECTOR_MOST_PARTS = 3 };

typedef struct {
    size_t size; /* 1 for a number; 2 or 3 for a vector */
    Expr parts[VECTOR_MOST_PARTS];
    Dimension dimension;
    Unit unit;     /* the outermost one written on it; its name is NULL if there is none */
    bool has_unit; /* a unit is somewhere in it */
    bool angle;
    bool literal;  /* a number as it was typed, perhaps with a sign */
    bool bare;     /* made of numbers alone: no name, no unit */
    bool any_size; /* a 0, such as an empty sum, that may also stand for a vector */
    SourceSpan place;
} Value;

typedef enum {
    SYMBOL_PARAMETER,
    SYMBOL_COORDINATE,
    SYMBOL_DEFINITION,
    SYMBOL_WATCH,
    SYMBOL_MULTIPLIER,
    SYMBOL_VAR,
    SYMBOL_VECTOR, /* its parts, r_x and so on, have symbols of their own */
    SYMBOL_FUNCTION,
    SYMBOL_ARRAY /* x[], which says that x takes indices; so do its elements, x1 and so on */
} SymbolKind;

static inline bool is_column(SymbolKind kind)
{
    return kind == SYMBOL_COORDINATE || kind == SYMBOL_WATCH || kind == SYMBOL_MULTIPLIER ||
           kind == SYMBOL_VAR;
}

typedef struct {
    const char *name;
    SymbolKind kind;
    size_t index; /* of its setting, coordinate, var or multiplier; an array's count of indices */
    Value value;
    SourceSpan place;
    const char *array; /* the name of the one that it is an element of, or NULL */
    const struct Function *function;
} Symbol;

/* Zeroed it is empty. */
typedef struct Scope {
    LIST(Symbol) symbols;
    size_t *table; /* each symbol's index plus one, by the hash of its name */
    size_t table_size;
} Scope;

/* NULL if there is none. The next scope_add may move it. */
const Symbol *scope_find(const Scope *scope, const char *name);
const Symbol *scope_find_prefix(const Scope *scope, const char *name, size_t length);
bool scope_add(Scope *scope, Symbol symbol);
void scope_destroy(Scope *scope);
