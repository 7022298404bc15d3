#include "core/derivation/own_names.h"

#include <string.h>

#include "core/algebra/textbook/brackets.h"
#include "core/derivation/working.h"
#include "core/language/scope.h"
#include "core/language/syntax/syntax.h"

enum { MOST_TRIED = 64 };

/* The page has symbols of its own, such as L, p_x, M12 and u1, and needs the functions' names. */
static bool is_free_on_the_page(const char *name)
{
    size_t stem = strcspn(name, "0123456789_");
    bool is_symbol = stem == 1 && (name[1] == '_' ? strchr("pPJ", name[0]) != NULL
                                   : name[1]      ? strchr("uMCKJ", name[0]) != NULL
                                                  : strchr("LTVEH", name[0]) != NULL);
    return !is_symbol && !find_builtin(name) && strcmp(name, "pi") != 0;
}

static const Atom *lone_atom(Algebra *algebra, const Poly *poly)
{
    const Poly *closed = brackets_close(algebra, poly);
    if (closed->count != 1 || closed->terms[0].coefficient != 1)
        return NULL;
    const Monomial *monomial = closed->terms[0].monomial;
    return monomial->count == 1 && monomial->factors[0].power == 1 ? monomial->factors[0].atom
                                                                   : NULL;
}

bool own_names_find(Derivation *derivation, size_t effort)
{
    const Scope *scope = derivation->model->scope;
    Expr exprs[MOST_TRIED] = {0};
    const char *names[MOST_TRIED];
    size_t count = 0;
    for (size_t i = 0; i < scope->symbols.count && count < MOST_TRIED; i++) {
        const Symbol *symbol = &scope->symbols.items[i];
        if ((symbol->kind == SYMBOL_DEFINITION || symbol->kind == SYMBOL_WATCH) &&
            symbol->value.size == 1 && is_free_on_the_page(symbol->name) &&
            !graph_uses(&derivation->model->graph, symbol->value.parts[0],
                        USES_ACCELERATION | USES_MULTIPLIER)) {
            exprs[count] = symbol->value.parts[0];
            names[count++] = symbol->name;
        }
    }
    Algebra *algebra = &derivation->algebra;
    const Poly **polys = working_read(derivation, exprs, count, effort);
    for (size_t i = 0; i < count && !algebra->failed; i++) {
        const Atom *atom = lone_atom(algebra, polys[i]);
        if (atom && atom->key.op != ATOM_LEAF)
            algebra->failed |= !LIST_ADD(derivation->own_names, (OwnName){atom, names[i]});
    }
    return !algebra->failed;
}
