#include "core/language/scope.h"

#include <stdlib.h>
#include <string.h>

static size_t *find_place(const Scope *scope, const char *name, size_t length)
{
    uint64_t hash = 0;
    for (const char *c = name; c < name + length; c++)
        hash = (hash ^ (hash >> 31) ^ (unsigned char)*c) * 0x9e3779b97f4a7c15U;
    for (size_t i = (size_t)(hash >> 32);; i++) {
        size_t *place = &scope->table[i & (scope->table_size - 1)];
        const char *other = *place ? scope->symbols.items[*place - 1].name : NULL;
        if (!other || (strncmp(other, name, length) == 0 && !other[length]))
            return place;
    }
}

const Symbol *scope_find(const Scope *scope, const char *name)
{
    return scope_find_prefix(scope, name, strlen(name));
}

const Symbol *scope_find_prefix(const Scope *scope, const char *name, size_t length)
{
    size_t found = scope->table_size ? *find_place(scope, name, length) : 0;
    return found ? &scope->symbols.items[found - 1] : NULL;
}

static bool grow_table(Scope *scope)
{
    size_t size = scope->table_size ? 2 * scope->table_size : 64;
    size_t *table = calloc(size, sizeof *table);
    if (!table)
        return false;
    free(scope->table);
    scope->table = table;
    scope->table_size = size;
    for (size_t i = 0; i < scope->symbols.count; i++) {
        const char *name = scope->symbols.items[i].name;
        *find_place(scope, name, strlen(name)) = i + 1;
    }
    return true;
}

bool scope_add(Scope *scope, Symbol symbol)
{
    if (2 * scope->symbols.count >= scope->table_size && !grow_table(scope))
        return false;
    if (!LIST_ADD(scope->symbols, symbol))
        return false;
    *find_place(scope, symbol.name, strlen(symbol.name)) = scope->symbols.count;
    return true;
}

void scope_destroy(Scope *scope)
{
    free(scope->symbols.items);
    free(scope->table);
    *scope = (Scope){0};
}
