/* Puts the Lagrangian together, from T, V, L and the masses. */
#include <string.h>

#include "core/language/elaboration.h"

const Symbol *find_definition(const Parser *parser, const char *name)
{
    const Symbol *symbol = find_symbol(parser, name);
    return symbol && symbol->kind == SYMBOL_DEFINITION ? symbol : NULL;
}

static void refuse_missing_energy(Parser *parser, SourceSpan end)
{
    const Symbol *kinetic = find_definition(parser, "T");
    const Symbol *potential = find_definition(parser, "V");
    const char *missing = kinetic ? "V" : "T";
    static const char *const others[][4] = {{"K", "KE", "Ek", "E_k"}, {"U", "PE", "Ep", "E_p"}};
    const Symbol *other = NULL;
    for (size_t i = 0; !other && i < COUNT(others[0]); i++)
        other = find_definition(parser, others[kinetic != NULL][i]);

    SourceSpan place = other       ? other->place
                       : kinetic   ? kinetic->place
                       : potential ? potential->place
                                   : end;
    Error *error = refuse(parser, place, "the model has no %s energy %s",
                          kinetic ? "potential" : "kinetic", missing);
    if (find_symbol(parser, missing))
        error_append(error, ", for its %s is an ordinary name: rename that, or define L", missing);
    else if (other)
        error_append(error, ": if %s is meant, add the line %s = %s", other->name, missing,
                     other->name);
    else if (kinetic)
        error_append(error, ": add a line V = ..., or V = 0 if there is none");
    else
        error_append(
            error,
            ": define T and V, or the Lagrangian L; or give each body a mass, as in mass m at x");
}

static bool is_energy(Dimension dimension)
{
    return dimension_equal(dimension, dimension_energy);
}

static Dimension check_energies(Parser *parser, Value kinetic, Value potential)
{
    Dimension t = kinetic.dimension;
    Dimension v = potential.dimension;
    if (dimension_clashes(t, v)) {
        bool blame_v = is_energy(t);
        Value wrong = blame_v ? potential : kinetic;
        warn_at(parser, wrong.place, "the dimensions differ: %s = %s is %s, but %s is %s",
                blame_v ? "V" : "T", spell(parser, wrong.place), describe(parser, wrong.dimension),
                blame_v ? "T" : "V", describe(parser, blame_v ? t : v));
        return (Dimension){0};
    }
    /* With no mass in it, it may be an energy for each kilogram. */
    if (v.certainty != DIMENSION_KNOWN && t.powers[BASE_MASS] == 1 &&
        dimension_clashes(t, dimension_energy))
        warn_at(parser, kinetic.place, "the dimensions differ: T = %s is %s, but an energy is %s",
                spell(parser, kinetic.place), describe(parser, t),
                describe(parser, dimension_energy));
    return dimension_either(t, v);
}

/* V(x) = k x^2/2 defines a function, which acts only where it is called. */
static void check_uncalled_energies(Parser *parser)
{
    for (size_t i = 0; ENERGY_NAMES[i]; i++) {
        const Symbol *symbol = find_symbol(parser, (char[]){ENERGY_NAMES[i], '\0'});
        if (symbol && symbol->kind == SYMBOL_FUNCTION && !parser->called_energies[i])
            refuse(parser, symbol->function->parameters->place,
                   "this is a function that nothing uses: the energy itself takes no arguments, so "
                   "write %s = ...",
                   symbol->name);
    }
}

/* Beside masses, a T is more likely a tension or a period, and a U or an F is meant to act. */
static void check_names_beside_masses(Parser *parser)
{
    const Model *model = parser->model;
    const Symbol *kinetic = find_definition(parser, "T");
    const Symbol *other = find_definition(parser, "U");
    if (kinetic && kinetic->value.parts[0] != EXPR_ZERO &&
        !value_uses(parser, kinetic->value, USES_RATE))
        refuse(parser, kinetic->place,
               "a defined T is the kinetic energy, and this one has no rate in it: if it is a "
               "tension or a period, choose another name");
    bool has_force = find_definition(parser, "V") || find_definition(parser, "L");
    for (size_t i = 0; i < model->coordinates.count; i++)
        has_force |= model->coordinates.items[i].force != EXPR_ZERO;
    if (other && !has_force && value_uses(parser, other->value, USES_COORDINATE))
        warn_at(parser, other->place, "U is only a name: to make it act, add the line V = U");
    const Symbol *force = find_definition(parser, "force");
    force = force ? force : find_definition(parser, "F");
    if (force && !has_force && model->frictions.count + model->rules.count == 0)
        warn_at(parser, force->place,
                "%s is only a name: to make it act, add the line force %s = %s", force->name,
                spell(parser, parser->masses.items[0].point.place), force->name);
}

static Value energy_named(Parser *parser, const char *name, SourceSpan end)
{
    const Symbol *symbol = find_definition(parser, name);
    return symbol ? symbol->value : value_scalar(EXPR_ZERO, (Dimension){0}, end);
}

static void need_energy(Parser *parser, Value value, const char *name)
{
    need_scalar(parser, value, name);
    need_state(parser, value, name);
}

static Value with_masses(Parser *parser, Value own, Expr lagrangian)
{
    if (parser->failed)
        return own;
    Value masses = energy_of_masses(parser, lagrangian);
    if (own.parts[0] == EXPR_ZERO)
        return masses;
    Value sum = value_add(parser, own, masses);
    sum.place = own.place;
    return sum;
}

/* T and V are then only for show. */
static Dimension take_lagrangian(Parser *parser, const Symbol *symbol, Value kinetic,
                                 Value potential)
{
    Model *model = parser->building;
    need_energy(parser, symbol->value, "L");
    bool has_both = find_definition(parser, "T") && find_definition(parser, "V") &&
                    kinetic.size == 1 && potential.size == 1 &&
                    !value_uses(parser, kinetic, USES_ACCELERATION) &&
                    !value_uses(parser, potential, USES_ACCELERATION);
    if ((has_both || parser->masses.count > 0) && !value_uses(parser, symbol->value, USES_RATE))
        refuse(parser, symbol->place,
               "a defined L is the Lagrangian, and this one has no rate in it: if it is a length, "
               "write param L = ..., or choose another name");
    /* Nor is an angular momentum to be taken for one. */
    if (parser->masses.count > 0 && is_linear_in_rates(parser, symbol->value.parts[0]))
        refuse(
            parser, symbol->place,
            "a defined L is the Lagrangian: if this is an angular momentum, choose another name; "
            "a term that is to act beside masses goes in T or V");
    Value whole = symbol->value;
    if (parser->masses.count > 0) {
        Value masses = energy_of_masses(parser, whole.parts[0]);
        whole = value_add(parser, whole, masses);
        kinetic.parts[0] = graph_add(parser->graph, kinetic.parts[0], masses.parts[0]);
    }
    model->has_energies = has_both;
    if (has_both) {
        model->kinetic = kinetic.parts[0];
        model->potential = potential.parts[0];
    }
    model->lagrangian = whole.parts[0];
    model->lagrangian_place = symbol->value.place;
    return symbol->value.dimension;
}

Dimension choose_lagrangian(Parser *parser, SourceSpan end)
{
    Model *model = parser->building;
    check_uncalled_energies(parser);
    model->lagrangian_place = end;
    if (model->coordinates.count == 0)
        return (Dimension){0};
    Value kinetic = energy_named(parser, "T", end);
    Value potential = energy_named(parser, "V", end);
    if (find_definition(parser, "L"))
        return take_lagrangian(parser, find_definition(parser, "L"), kinetic, potential);
    if (parser->masses.count > 0)
        check_names_beside_masses(parser);
    else if (!find_definition(parser, "T") || !find_definition(parser, "V"))
        refuse_missing_energy(parser, end);
    need_energy(parser, kinetic, "T");
    need_energy(parser, potential, "V");
    if (parser->masses.count > 0)
        kinetic = with_masses(parser, kinetic,
                              graph_sub(parser->graph, kinetic.parts[0], potential.parts[0]));
    model->has_energies = true;
    model->kinetic = kinetic.parts[0];
    model->potential = potential.parts[0];
    model->lagrangian = graph_sub(parser->graph, model->kinetic, model->potential);
    model->lagrangian_place = kinetic.place;
    return check_energies(parser, kinetic, potential);
}
