#include "core/derivation/equation_printer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/derivation/laws.h"

typedef bool (*NameTest)(const char *name, const char *wanted);

static bool any_name(const Model *model, NameTest test, const char *wanted)
{
    bool found = false;
    for (size_t i = 0; i < model->settings.count; i++)
        found |= test(model->settings.items[i].name, wanted);
    for (size_t i = 0; i < model->constraints.count; i++)
        found |= test(model->constraints.items[i].name, wanted);
    return found;
}

static bool is_same(const char *name, const char *wanted)
{
    return strcmp(name, wanted) == 0;
}

static bool is_numbered(const char *name, const char *stem)
{
    size_t length = strlen(stem);
    return strncmp(name, stem, length) == 0 && name[length] && strchr("0123456789", name[length]);
}

static bool is_taken(const void *model, const char *name)
{
    return any_name(model, is_same, name);
}

bool scribe_is_taken(const Scribe *scribe, const char *name)
{
    return is_taken(scribe->derivation->model, name);
}

static const char *spell(Scribe *scribe, const char *name, int derivatives)
{
    Text text = {0};
    notation_name(scribe->printer.notation, name, derivatives, &text);
    const char *kept = arena_string(&scribe->arena, text_string(&text), text.length);
    scribe->failed |= text.failed || !kept;
    text_destroy(&text);
    return kept;
}

static const char **new_names(Scribe *scribe, size_t count)
{
    const char **names = arena_alloc(&scribe->arena, (count + 1) * sizeof(const char *));
    scribe->failed |= !names;
    return names;
}

void scribe_init(Scribe *scribe, const Derivation *derivation, Notation notation)
{
    const Model *model = derivation->model;
    *scribe = (Scribe){derivation, .printer = {&derivation->algebra, .notation = notation}};
    scribe->printer.is_taken = is_taken;
    scribe->printer.model = model;
    scribe->printer.plain_numbers = is_taken(model, "pi") || is_taken(model, "sqrt");
    scribe->printer.parts = new_names(scribe, derivation->algebra.atoms.count);
    const char ***names = scribe->printer.names;
    for (size_t kind = 0; kind < VARIABLE_KIND_COUNT; kind++)
        names[kind] = new_names(scribe, model->settings.count + derivation->n + derivation->m);
    if (scribe->failed)
        return;
    names[VARIABLE_TIME][0] = "t";
    for (size_t i = 0; i < model->settings.count; i++)
        names[VARIABLE_SETTING][i] = spell(scribe, model->settings.items[i].name, 0);
    for (size_t k = 0; k < derivation->m; k++)
        names[VARIABLE_MULTIPLIER][k] = spell(scribe, model->constraints.items[k].name, 0);
    for (size_t i = 0; i < derivation->n; i++) {
        names[VARIABLE_COORDINATE][i] = spell(scribe, model->coordinates.items[i].name, 0);
        names[VARIABLE_RATE][i] = spell(scribe, model->coordinates.items[i].name, 1);
        names[VARIABLE_COLUMN][i] = spell(scribe, model->coordinates.items[i].name, 2);
    }
}

void scribe_expect(Scribe *scribe, const Poly *const *polys, size_t count)
{
    for (size_t i = 0; polys && i < count; i++)
        scribe->failed |= !LIST_ADD(scribe->sums, polys[i]);
}

bool scribe_name_parts(Scribe *scribe)
{
    const Algebra *algebra = &scribe->derivation->algebra;
    bool *chosen = array_new(algebra->atoms.count, sizeof *chosen);
    scribe->failed |=
        !chosen || !printer_choose_parts(algebra, scribe->sums.items, scribe->sums.count, chosen);

    Text name = {0};
    text_add(&name, "u");
    while (!name.failed && any_name(scribe->derivation->model, is_numbered, text_string(&name)))
        text_add(&name, "u");
    size_t stem = name.length, named = 0;
    for (size_t id = 0; chosen && id < algebra->atoms.count && !scribe->failed; id++) {
        if (chosen[id]) {
            name.length = stem;
            text_printf(&name, "%zu", ++named);
            scribe->printer.parts[id] = spell(scribe, text_string(&name), 0);
        }
    }
    scribe->failed |= name.failed;
    text_destroy(&name);
    free(chosen);
    return !scribe->failed;
}

void scribe_destroy(Scribe *scribe)
{
    arena_destroy(&scribe->arena);
    free(scribe->sums.items);
}

static void add_conditions(const Model *model, const Law *law, Text *out)
{
    const char *between = " while ";
    for (size_t i = 0; law->vanishing && i < model->settings.count; i++) {
        if (law->vanishing[i]) {
            text_printf(out, "%s%s = 0", between, model->settings.items[i].name);
            between = " and ";
        }
    }
}

static void explain_change(const Derivation *derivation, const Law *law, Text *out)
{
    bool forced = false, constrained = false;
    for (size_t i = 0; i < derivation->n; i++)
        forced |= derivation->applied[i]->count > 0;
    for (size_t i = 0; i < law->rate->count; i++)
        constrained |= (law->rate->terms[i].monomial->uses & USES_MULTIPLIER) != 0;
    bool timed = derivation->free.explicit_rate != EXPR_ZERO;
    text_add(out, " is not conserved");
    text_add(out, timed ? ": L depends on t" : "");
    if (forced)
        text_printf(out, "%s friction or a force does work", timed ? ", and" : ":");
    if (constrained)
        text_printf(out, "%s a constraint does work", timed || forced ? ", and" : ":");
    text_add(out, ".");
}

static bool is_cyclic(const Law *law)
{
    return law->first != NOT_FOUND && law->second == NOT_FOUND && !law->families;
}

void scribe_mover(const Scribe *scribe, const Law *law, size_t coordinate, Text *out)
{
    if (coordinate == NOT_FOUND)
        return;
    const char *name = scribe->derivation->model->coordinates.items[coordinate].name;
    text_add_bytes(out, name, law->families ? laws_stem_length(name) : strlen(name));
}

static void explain_symmetry(const Scribe *scribe, const Law *law, Text *out)
{
    bool turning = law->symmetry == SYMMETRY_ROTATION;
    if (turning)
        text_add(out, law->families ? "turning every (" : "turning the (");
    else if (law->first == NOT_FOUND || law->families)
        text_add(out, law->families ? "shifting every " : "shifting every coordinate");
    else if (law->second != NOT_FOUND)
        text_add(out, "shifting ");
    scribe_mover(scribe, law, law->first, out);
    text_add(out, law->second == NOT_FOUND ? "" : turning ? ", " : " and ");
    scribe_mover(scribe, law, law->second, out);
    if (is_cyclic(law))
        text_add(out, " is cyclic.");
    else
        text_printf(out, "%s changes nothing.", turning ? ") plane" : " together");
}

void scribe_explain(const Scribe *scribe, const Law *law, Text *out)
{
    const Derivation *derivation = scribe->derivation;
    bool jacobi = derivation->model->has_energies && !derivation->energy_is_t_plus_v;
    if (law->symmetry == SYMMETRY_TIME)
        text_add(out, jacobi ? "The Jacobi integral" : "The energy");
    else if (law->symmetry == SYMMETRY_ROTATION)
        text_add(out, "The angular momentum");
    else
        text_add(out, is_cyclic(law) ? "The momentum of " : "The total momentum");
    scribe_mover(scribe, law, is_cyclic(law) ? law->first : NOT_FOUND, out);
    if (!law->holds) {
        explain_change(derivation, law, out);
        return;
    }
    text_add(out, " is conserved");
    add_conditions(derivation->model, law, out);
    text_add(out, ": ");
    if (law->symmetry == SYMMETRY_TIME)
        text_add(out, "L has no explicit time.");
    else
        explain_symmetry(scribe, law, out);
}
