#include "core/derivation/equation_printer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/derivation/laws.h"
#include "core/derivation/reactions.h"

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

bool equation_printer_is_taken(const EquationPrinter *equation_printer, const char *name)
{
    return is_taken(equation_printer->derivation->model, name);
}

static const char *spell(EquationPrinter *equation_printer, const char *name, int derivatives)
{
    Text text = {0};
    notation_name(equation_printer->printer.notation, name, derivatives, &text);
    const char *kept = arena_string(&equation_printer->arena, text_string(&text), text.length);
    equation_printer->failed |= text.failed || !kept;
    text_destroy(&text);
    return kept;
}

static const char **new_names(EquationPrinter *equation_printer, size_t count)
{
    const char **names = arena_alloc(&equation_printer->arena, (count + 1) * sizeof(const char *));
    equation_printer->failed |= !names;
    return names;
}

void equation_printer_init(EquationPrinter *equation_printer, const Derivation *derivation,
                           Notation notation)
{
    const Model *model = derivation->model;
    *equation_printer =
        (EquationPrinter){derivation, .printer = {&derivation->algebra, .notation = notation}};
    equation_printer->printer.is_taken = is_taken;
    equation_printer->printer.model = model;
    equation_printer->printer.plain_numbers = is_taken(model, "pi") || is_taken(model, "sqrt");
    equation_printer->printer.parts = new_names(equation_printer, derivation->algebra.atoms.count);
    const char ***names = equation_printer->printer.names;
    for (size_t kind = 0; kind < VARIABLE_KIND_COUNT; kind++)
        names[kind] = new_names(equation_printer,
                                model->settings.count + derivation->n + model->multiplier_count);
    if (equation_printer->failed)
        return;
    names[VARIABLE_TIME][0] = "t";
    for (size_t i = 0; i < model->settings.count; i++)
        names[VARIABLE_SETTING][i] = spell(equation_printer, model->settings.items[i].name, 0);
    for (size_t i = 0; i < model->vars.count; i++)
        names[VARIABLE_VAR][i] = names[VARIABLE_SETTING][model->vars.items[i].start];
    for (size_t k = 0; k < derivation->m; k++)
        names[VARIABLE_MULTIPLIER][k] =
            spell(equation_printer, model->constraints.items[k].name, 0);
    for (size_t k = derivation->m; k < model->multiplier_count; k++)
        names[VARIABLE_MULTIPLIER][k] = spell(equation_printer, reactions_name(model, k), 0);
    for (size_t i = 0; i < derivation->n; i++) {
        names[VARIABLE_COORDINATE][i] =
            spell(equation_printer, model->coordinates.items[i].name, 0);
        names[VARIABLE_RATE][i] = spell(equation_printer, model->coordinates.items[i].name, 1);
        names[VARIABLE_ACCELERATION][i] =
            spell(equation_printer, model->coordinates.items[i].name, 2);
    }
}

void equation_printer_expect(EquationPrinter *equation_printer, const Poly *const *polys,
                             size_t count)
{
    for (size_t i = 0; polys && i < count; i++)
        equation_printer->failed |= !LIST_ADD(equation_printer->sums, polys[i]);
}

/* Not in Python, where one could hide a name that the module needs. */
static const char *own_name(const EquationPrinter *equation_printer, size_t atom_id)
{
    const Derivation *derivation = equation_printer->derivation;
    for (size_t i = 0; i < derivation->own_names.count; i++)
        if (derivation->own_names.items[i].atom->id == atom_id &&
            equation_printer->printer.notation != NOTATION_PYTHON)
            return derivation->own_names.items[i].name;
    return NULL;
}

bool equation_printer_name_parts(EquationPrinter *equation_printer)
{
    const Algebra *algebra = &equation_printer->derivation->algebra;
    bool *chosen = array_new(algebra->atoms.count, sizeof *chosen);
    for (size_t id = 0; chosen && id < algebra->atoms.count; id++)
        chosen[id] = own_name(equation_printer, id) != NULL;
    equation_printer->failed |=
        !chosen || !printer_choose_parts(algebra, equation_printer->sums.items,
                                         equation_printer->sums.count, chosen);

    Text name = {0};
    text_add(&name, "u");
    while (!name.failed &&
           any_name(equation_printer->derivation->model, is_numbered, text_string(&name)))
        text_add(&name, "u");
    size_t stem = name.length, named = 0;
    for (size_t id = 0; chosen && id < algebra->atoms.count && !equation_printer->failed; id++) {
        if (chosen[id] && own_name(equation_printer, id)) {
            equation_printer->printer.parts[id] =
                spell(equation_printer, own_name(equation_printer, id), 0);
        } else if (chosen[id]) {
            name.length = stem;
            text_printf(&name, "%zu", ++named);
            equation_printer->printer.parts[id] = spell(equation_printer, text_string(&name), 0);
        }
    }
    equation_printer->failed |= name.failed;
    text_destroy(&name);
    free(chosen);
    return !equation_printer->failed;
}

void equation_printer_destroy(EquationPrinter *equation_printer)
{
    arena_destroy(&equation_printer->arena);
    free(equation_printer->sums.items);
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
    if (law->by_events) {
        text_add(out, " can change at an event, and between events at this rate.");
        return;
    }
    bool forced = false, constrained = false;
    for (size_t i = 0; i < derivation->n; i++)
        forced |= derivation->applied[i]->count > 0;
    for (size_t i = 0; i < law->rate->count; i++)
        constrained |= (law->rate->terms[i].monomial->uses & USES_MULTIPLIER) != 0;
    bool timed = derivation->free.explicit_rate != EXPR_ZERO;
    text_add(out, " is not conserved");
    text_add(out, !timed                              ? ""
                  : derivation->model->vars.count > 0 ? ": L changes with t or with a variable"
                                                      : ": L depends on t");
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

void equation_printer_mover(const EquationPrinter *equation_printer, const Law *law,
                            size_t coordinate, Text *out)
{
    if (coordinate == NOT_FOUND)
        return;
    const char *name = equation_printer->derivation->model->coordinates.items[coordinate].name;
    text_add_bytes(out, name, law->families ? laws_stem_length(name) : strlen(name));
    text_add(out, law->families ? laws_axis(name) : "");
}

static void explain_symmetry(const EquationPrinter *equation_printer, const Law *law, Text *out)
{
    bool turning = law->symmetry == SYMMETRY_ROTATION;
    if (turning)
        text_add(out, law->families ? "turning every (" : "turning the (");
    else if (law->first == NOT_FOUND || law->families)
        text_add(out, law->families ? "shifting every " : "shifting every coordinate");
    else if (law->second != NOT_FOUND)
        text_add(out, "shifting ");
    equation_printer_mover(equation_printer, law, law->first, out);
    text_add(out, law->second == NOT_FOUND ? "" : turning ? ", " : " and ");
    equation_printer_mover(equation_printer, law, law->second, out);
    if (is_cyclic(law))
        text_add(out, " is cyclic.");
    else
        text_printf(out, "%s changes nothing.", turning ? ") plane" : " together");
}

void equation_printer_explain(const EquationPrinter *equation_printer, const Law *law, Text *out)
{
    const Derivation *derivation = equation_printer->derivation;
    bool jacobi = derivation->model->has_energies && !derivation->energy_is_t_plus_v;
    if (law->symmetry == SYMMETRY_TIME)
        text_add(out, jacobi ? "The Jacobi integral" : "The energy");
    else if (law->symmetry == SYMMETRY_ROTATION)
        text_add(out, "The angular momentum");
    else
        text_add(out, is_cyclic(law) ? "The momentum of " : "The total momentum");
    equation_printer_mover(equation_printer, law, is_cyclic(law) ? law->first : NOT_FOUND, out);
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
        explain_symmetry(equation_printer, law, out);
}
